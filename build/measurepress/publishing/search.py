"""The search index, made by Pagefind."""

import subprocess
import sys
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from measurepress.files import digest, write_whole
from measurepress.patterns import regex
from measurepress.problems import Problem, ProblemsFound
from measurepress.publishing.cache import Cache
from measurepress.publishing.outputs import Outputs
from measurepress.publishing.site import UNSEARCHED

UNUSED = ("pagefind-ui", "pagefind-modular-ui", "pagefind-component-ui", "pagefind-highlight")
UNSPACED_LANGUAGES = ("zh", "ja", "th")
UNSPACED_TEXT = regex("[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]{8}")


def search_index(outputs: Outputs, cache: Cache, language: str) -> Outputs:
    pages = {path: output for path, output in outputs.items() if path.endswith(".html")}
    is_extended = bool(find_spec("pagefind_bin_extended"))
    key = digest(repr((is_extended, [(path, page_key) for path, (page_key, _) in pages.items()])).encode())
    known_key, files, unspaced_page = cache.load("search") or ("", {}, "")
    if known_key != key:
        files, unspaced_page = _index(pages)
        cache.save("search", (key, files, unspaced_page))
    notice = _notice(language, unspaced_page, is_extended)
    if notice:
        print(Problem("pyproject.toml", 0, notice), file=sys.stderr)
    return {path: (digest(data), partial(bytes, data)) for path, data in files.items()}


def _notice(language: str, unspaced_page: str, is_extended: bool) -> str:
    """Only Pagefind's extended binary splits text without spaces, and only if told the language."""
    install = "run: pip install 'pagefind[extended]'"
    if language.lower().partition("-")[0] in UNSPACED_LANGUAGES:
        return "" if is_extended else f"search will find few or no words in '{language}'; {install}"
    if not unspaced_page:
        return ""
    advice = "set 'language' to zh, ja or th" + f", and {install}" * (not is_extended)
    return f"search will not find the Chinese, Japanese or Thai words in {unspaced_page}; {advice}"


def _index(pages: Outputs) -> tuple[dict[str, bytes], str]:
    """The index's files, and a page with a passage in a script without spaces, if there is one."""
    if not find_spec("pagefind"):
        raise ModuleNotFoundError(name="pagefind")
    with tempfile.TemporaryDirectory() as name:
        folder, unspaced_page = Path(name), ""
        for path, (_, make) in pages.items():
            html = make()
            assert isinstance(html, bytes)
            write_whole(folder / path, html)
            if not unspaced_page and UNSPACED_TEXT.search(html.decode()):
                unspaced_page = path
        return _run_pagefind(folder), unspaced_page


def _run_pagefind(folder: Path) -> dict[str, bytes]:
    command = [sys.executable, "-m", "pagefind", "--site", ".", "--exclude-selectors", UNSEARCHED, "--silent"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        reason = " ".join(done.stderr.split()[-40:])
        raise ProblemsFound(Problem("pyproject.toml", 0, f"search is on, but Pagefind failed: {reason}"))
    made = sorted(file for file in (folder / "pagefind").rglob("*") if file.is_file())
    return {f.relative_to(folder).as_posix(): f.read_bytes() for f in made if not f.name.startswith(UNUSED)}

"""`measurepress new`: a small working project."""

import json
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit

from measurepress.problems import Problem, ProblemsFound

FILES = Path(__file__).parent / "files"
NO_SOURCE = """\
# The publishing workflow installs what is listed here. Name the measurepress that it should use:
# a wheel that you commit (./measurepress-0.3.0-py3-none-any.whl), or measurepress @ git+https://...
"""


def create_project(folder: Path) -> None:
    # A leading _ stands for a dot, so that these files are not settings of our own repository.
    files = {
        "." + name[1:] if name.startswith("_") else name: file.read_bytes()
        for file in sorted(FILES.rglob("*"))
        if file.is_file() and "__pycache__" not in (name := file.relative_to(FILES).as_posix())
    }
    files["requirements.txt"] = _requirement().encode()
    if taken := [name for name in files if (folder / name).exists()]:
        message = "this already exists; choose a new or empty folder"
        raise ProblemsFound(*(Problem((folder / name).as_posix(), 0, message) for name in taken))
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    print(f"Made {folder}. In it, run 'measurepress build' once, then 'measurepress preview'.")


def _requirement() -> str:
    """The commit that this copy was installed from, if a workflow could fetch it."""
    found = next(iter(metadata.distributions(name="measurepress")), None)
    origin = json.loads((found and found.read_text("direct_url.json")) or "{}")
    address = urlsplit(origin.get("url", ""))
    if "vcs_info" in origin and address.scheme == "https" and not address.username:
        return f"measurepress @ git+{origin['url']}@{origin['vcs_info']['commit_id']}\n"
    return NO_SOURCE

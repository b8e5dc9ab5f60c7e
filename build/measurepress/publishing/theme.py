"""The theme's files: ours, overridden one by one by the project's templates/."""

import json
import os
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from rcssmin import cssmin
from rjsmin import jsmin

import measurepress
from measurepress.articles.project_files import is_publishable
from measurepress.articles.words import Words
from measurepress.files import digest
from measurepress.patterns import regex
from measurepress.problems import Problem, ProblemsFound, decode
from measurepress.project import Project
from measurepress.publishing.wording import checked_words, with_words

PACKAGE = Path(measurepress.__file__).parent
BUILT_IN = PACKAGE / "theme" if (PACKAGE / "theme").is_dir() else PACKAGE.parent.parent / "templates"
MODULE_SYNTAX = regex(r"""(?m)^(import\s*[{*"']|import\s+\w|export\s)""")
# The files that only a page with a certain feature gets, besides those in the subfolders of js/.
FEATURE_OF_FILE = {
    "css/19-lists.css": "list",
    "css/25-links.css": "links",
    "css/35-math.css": "math",
    "css/45-charts.css": "charts",
    "css/50-explorables.css": "controls",
    "css/55-play.css": "play",
    "css/80-right-to-left.css": "right-to-left",
    "js/math.js": "math",
}


class Script(NamedTuple):
    path: str
    data: bytes
    is_module: bool


@dataclass(frozen=True)
class Theme:
    files: dict[str, bytes]
    key: str
    added: set[str]  # by the project
    replaced: set[str]
    words: Words
    _scripts: dict[tuple[str, ...], tuple[str, bytes]] = field(default_factory=dict)
    _sheets: dict[tuple[str, ...], tuple[str, bytes]] = field(default_factory=dict)
    _published: dict[tuple[str, ...], tuple[str, bytes]] = field(default_factory=dict)

    def text(self, name: str) -> str:
        return decode(f"templates/{name}", self.files[name])

    def original(self, name: str) -> str | None:
        """Our file of that name, even if the project has replaced it."""
        is_ours = name in self.files and name not in self.added
        return (BUILT_IN / name).read_text(encoding="utf-8") if is_ours else None

    @cached_property
    def charts(self) -> dict[str, Any]:
        try:
            theme = json.loads(self.text("charts.json"))
            return {key: theme[key] for key in ("palette", "scale", "diverging", "layout", "still_style")}
        except (ValueError, KeyError, TypeError) as error:
            reason = (
                f"the key {error} is missing" if isinstance(error, KeyError) else "this is not valid JSON"
            )
            raise ProblemsFound(
                Problem("templates/charts.json", getattr(error, "lineno", 1), reason)
            ) from None

    def inline_style(self, features: tuple[str, ...]) -> str:
        """For a page at the top of the site that holds its style sheet inline."""
        return self._style("assets/", features)

    @cached_property
    def assets(self) -> dict[str, tuple[str, bytes]]:
        """By plain name: the published path, which changes with the content, and the bytes."""
        return {name: _hashed(name, self.files[name]) for name in self._within("assets/", "")}

    def sheet(self, features: tuple[str, ...]) -> tuple[str, bytes]:
        """The theme's style sheet for a page: the files of css/, less those for features that it lacks."""
        if features not in self._sheets:
            self._sheets[features] = _hashed("assets/theme.css", self._style("", features).encode())
        return self._sheets[features]

    def script(self, features: tuple[str, ...]) -> tuple[str, bytes]:
        """The theme's script for a page: the files of js/, and of the subfolder for each feature."""
        if features not in self._scripts:
            folders = {"js", *(f"js/{feature}" for feature in features)}
            ours = [name for name in self._within("js/", ".js", features) if name not in self.added]
            code = "\n".join(self.compact(name) for name in ours if posixpath.dirname(name) in folders)
            self._scripts[features] = _hashed("assets/theme.js", _in_a_scope(code).encode())
        return self._scripts[features]

    @cached_property
    def own_scripts(self) -> list[Script]:
        """Each that the project adds is a script of its own, so that not even bad syntax spreads."""
        scripts = []
        for name in filter(self.added.__contains__, self._within("js/", ".js")):
            text = self.text(name)
            is_module = bool(MODULE_SYNTAX.search(text))
            code = text if is_module else _in_a_scope(text)
            scripts.append(Script(*_hashed(f"assets/{os.path.basename(name)}", code.encode()), is_module))
        return scripts

    def with_additions(self, page: bytes, theme_script: str, root: str, block_files: Sequence[str]) -> bytes:
        """Adds the files of the page's blocks, and the project's scripts.

        They go after the theme's script, wherever a template has that, so no base.html can leave them out.
        """
        tags = [_tag(path, root) for path, _ in self.for_blocks(block_files)]
        tags += [_tag(script.path, root, script.is_module) for script in self.own_scripts]
        if not tags:
            return page
        before, path, after = page.partition(theme_script.encode())
        rest_of_tag, end_tag, after = after.partition(b"</script>")
        added = "".join(tags).encode() if end_tag else b""
        return before + path + rest_of_tag + end_tag + added + after

    def for_blocks(self, names: Sequence[str]) -> list[tuple[str, bytes]]:
        """One style sheet and one script for a page's blocks, since more would hold up its pictures."""
        if not names:
            return []
        kinds = (sorted(name for name in names if name.endswith(suffix)) for suffix in (".css", ".js"))
        return [self.published(*kind) for kind in kinds if kind]

    def published(self, *names: str) -> tuple[str, bytes]:
        """The path in the site and the bytes of scripts, or of styles, that only some pages load."""
        if names not in self._published:
            stems, suffixes = zip(
                *(posixpath.splitext(posixpath.basename(name)) for name in names), strict=True
            )
            texts = map(self.compact, names)
            text = "\n".join(map(_in_a_scope, texts) if suffixes[0] == ".js" else texts)
            self._published[names] = _hashed(f"assets/{'-'.join(stems)}{suffixes[0]}", text.encode())
        return self._published[names]

    def _style(self, way_to_assets: str, features: tuple[str, ...]) -> str:
        style = "\n".join(map(self.compact, self._within("css/", ".css", features)))
        for name, (path, _) in self.assets.items():
            style = style.replace(
                f'url("../{name}")', f'url("{way_to_assets}{path.removeprefix("assets/")}")'
            )
        return style

    def _within(self, folder: str, suffix: str, features: tuple[str, ...] = ()) -> list[str]:
        # A file that the project has replaced may hold something for any page.
        unwanted = {
            name for name, feature in FEATURE_OF_FILE.items() if feature not in features
        } - self.replaced
        names = (name for name in self.files if name not in unwanted)
        return [name for name in names if name.startswith(folder) and name.endswith(suffix)]

    def compact(self, name: str) -> str:
        """Our own files lose their comments and spaces. A project's are published as they were written."""
        text, is_style = self.text(name), name.endswith(".css")
        if name in self.added:
            return text
        if name not in self.replaced:
            text = cssmin(text) if is_style else jsmin(text)
        return with_words(text, self.words, is_style)


def load_theme(project: Project) -> Theme:
    ours, theirs = _files(BUILT_IN), _files(project.root / "templates")
    for name, path in theirs.items():
        if not is_publishable(project.root, path):
            raise ProblemsFound(
                Problem(f"templates/{name}", 1, "this links to outside the project; copy it in")
            )
    files = {name: Path(path).read_bytes() for name, path in sorted((ours | theirs).items())}
    key = digest(repr([(name, digest(data)) for name, data in files.items()]).encode())
    replaced = {name for name in theirs.keys() & ours.keys() if files[name] != Path(ours[name]).read_bytes()}
    words = Words({})
    if "words.toml" in replaced:
        words = checked_words(files["words.toml"], Path(ours["words.toml"]).read_bytes())
    return Theme(files, key, theirs.keys() - ours.keys(), replaced, words)


def _tag(path: str, root: str, is_module: bool = False) -> str:
    address = escape(root + quote(path))
    if path.endswith(".css"):
        return f'\n<link rel="stylesheet" href="{address}">'
    timing = 'type="module"' if is_module else "defer"
    return f'\n<script src="{address}" {timing}></script>'


def _in_a_scope(code: str) -> str:
    """On the code's first line, so that a browser's line numbers are the file's."""
    return f'(() => {{"use strict"; {code}\n}})();\n'


def _hashed(name: str, data: bytes) -> tuple[str, bytes]:
    stem, suffix = os.path.splitext(name)
    return f"{stem}-{digest(data)[:12]}{suffix}", data


def _files(folder: Path) -> dict[str, str]:
    found = {}
    for parent, _, names in os.walk(folder):
        for path in (os.path.join(parent, name) for name in names):
            name = path[len(str(folder)) :].replace(os.sep, "/")
            if "/." not in name and not name.endswith("~"):
                found[name[1:]] = path
    return found

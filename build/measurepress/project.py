"""A project's folders and its settings."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from measurepress.problems import Problem, ProblemsFound, decode, suggest

SOURCES = ("content", "measure", "templates", "build", "tests", "docs", ".cache", ".git", ".venv")


class Settings(NamedTuple):
    title: str = "Articles"
    description: str = ""
    language: str = "en"
    url: str = ""
    repository: str = ""
    branch: str = "main"
    command: str = "measurepress"
    output: str = "site"
    search: bool = False
    plotly_bundle: str = ""
    series: tuple[str, ...] = ()
    export: str = ""
    links: Mapping[str, str] = {}  # each link's words, and its address
    imports: Mapping[str, Any] = {}  # as typed; measuring/imports checks each entry


class Project(NamedTuple):
    root: Path
    settings: Settings
    settings_text: str = ""

    @property
    def content_dir(self) -> Path:
        return self.root / "content"

    @property
    def measure_dir(self) -> Path:
        return self.root / "measure"

    @property
    def cache_dir(self) -> Path:
        return self.root / ".cache"

    @property
    def site_dir(self) -> Path:
        return Path(os.path.realpath(self.root / self.settings.output))

    def contains(self, path: str | Path) -> bool:
        """Whether a path is still in the project once its symbolic links are followed."""
        return Path(os.path.realpath(path)).is_relative_to(self.root)

    def setting_line(self, *keys: str) -> int:
        """The line of a setting in pyproject.toml, as in `setting_line("imports", "runs")`."""
        return _line_of(self.settings_text, *keys)


def open_project(folder: Path) -> Project:
    root = folder.resolve()
    if not (root / "content").is_dir():
        message = "no such folder here; run this in a project, or start one with 'measurepress new DIR'"
        raise ProblemsFound(Problem("content", 0, message))
    file = root / "pyproject.toml"
    text = decode(file.name, file.read_bytes()) if file.exists() else ""
    project = Project(root, _read_settings(text) if text else Settings(), text)
    for name in SOURCES:
        source = (root / name).resolve()
        if source.is_relative_to(project.site_dir) or project.site_dir.is_relative_to(source):
            message = f"the output folder '{project.settings.output}' overlaps {name}/; give it its own"
            raise ProblemsFound(_problem(text, "output", message))
    return project


def _read_settings(text: str) -> Settings:
    import tomllib

    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r" \(at line (\d+).*", str(error))
        line = int(place[1]) if place else text.count("\n") + 1
        advice = 'write each setting as key = "text", with straight quotes'
        if "\u00a0" in text.split("\n")[line - 1]:
            advice = "this line holds a no-break space; type a plain one"
        message = f"this is not valid TOML: {str(error).split(' (at ')[0]}; {advice}"
        raise ProblemsFound(Problem("pyproject.toml", line, message)) from None
    table = _own_table(text, document)
    defaults = Settings._field_defaults
    settings: dict[str, Any] = {}
    problems = []
    for key, value in table.items():
        name = key.replace("-", "_")
        if name not in defaults:
            problems.append(_problem(text, key, f"unknown setting '{key}'{suggest(key, defaults)}"))
        elif expected := _expected(name, value, defaults[name]):
            problems.append(_problem(text, key, f"'{key}' must be {expected}"))
        else:
            settings[name] = tuple(value) if isinstance(value, list) else value
    if problems:
        raise ProblemsFound(*problems)
    return Settings(**settings)


def _own_table(text: str, document: dict[str, Any]) -> dict[str, Any]:
    tools = document.get("tool", {})
    if isinstance(tools, dict) and isinstance(tools.get("measurepress"), dict):
        return dict(tools["measurepress"])
    if misspelt := re.search(r"(?im)^[ \t]*(\[\s*(\w+\.)?measure[-_]?pres+\s*\])", text):
        line = text.count("\n", 0, misspelt.start()) + 1
        message = f"unknown table {misspelt[1]}; did you mean [tool.measurepress]?"
        raise ProblemsFound(Problem("pyproject.toml", line, message))
    return {}


def _expected(name: str, value: object, default: object) -> str:
    """What the setting should have been, or nothing if it is right."""
    if isinstance(default, bool):
        return "" if isinstance(value, bool) else "true or false, without quotes"
    if isinstance(default, tuple):
        is_names = isinstance(value, list) and all(isinstance(item, str) for item in value)
        return "" if is_names else 'a list of names, such as ["RoPE", "ALiBi"]'
    if name == "links":
        is_links = isinstance(value, dict) and all(isinstance(each, str) for each in value.values())
        return "" if is_links else 'words with their addresses, such as { Home = "https://example.org" }'
    if name == "imports":
        return "" if isinstance(value, dict) else 'names with their paths, such as { runs = "logs/*.csv" }'
    if not isinstance(value, str):
        return "text in quotes"
    if name in ("url", "repository") and value and not re.fullmatch(r"https?://[^\s/]+\S*", value):
        return "a whole address, such as https://example.org/blog"
    return ""


def _problem(text: str, key: str, message: str) -> Problem:
    return Problem("pyproject.toml", _line_of(text, key), message)


def _line_of(text: str, *keys: str) -> int:
    """Each key is sought after the one before it. The line is 0 if the first is not found."""
    place, line = max(text.find("[tool.measurepress"), 0), 0
    for key in keys:
        if found := re.compile(rf"(?m)(^|[.{{,])[ \t]*[\"']?{re.escape(key)}[\"']?[ \t]*[=.\]]").search(
            text, place
        ):
            place, line = found.end() - 1, text.count("\n", 0, found.start()) + 1
    return line

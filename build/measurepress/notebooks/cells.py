"""A notebook as its cells, whichever kind of file it came from, and what their options ask for."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from measurepress.patterns import regex

OPTION_LINE = regex(r"\s*# ?\|(?: ?(.*))")
OPTION = regex(r"\s*([\w.-]+)\s*(?::\s*(.*))?")
SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
# Jupyter Book's tags, as the options that mean the same.
TAGS = {
    "remove-cell": {"include": "false"},
    "remove-input": {"echo": "false"},
    "remove-output": {"output": "false"},
    "remove-stderr": {"warning": "false"},
    "remove-stdout": {"stdout": "false"},
    "hide-cell": {"cell-fold": "true"},
    "hide-input": {"code-fold": "true"},
    "hide-output": {"output-fold": "true"},
    "raises-exception": {"error": "true"},
    "skip-execution": {"eval": "false"},
}
Output = dict[str, Any]  # as in an .ipynb file


class Option(NamedTuple):
    line: int
    raw: str  # all after the colon, with the lines that continue it

    @property
    def word(self) -> str:
        return self.raw.partition("#")[0].strip().strip("\"'").lower()


class Cell(NamedTuple):
    """A line of an .ipynb file is counted as `problems.place` reads it."""

    language: str  # "markdown" for prose, and "text" for a raw cell
    lines: list[str]  # without the options
    line: int  # of the first of those
    options: Mapping[str, Option] = {}
    saved: Sequence[Output] = ()
    attachments: Mapping[str, dict[str, Any]] = {}
    indent: str = ""  # in a .qmd file, a cell can be part of a list

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def is_code(self) -> bool:
        return self.language not in ("markdown", "text")

    @property
    def runs(self) -> bool:
        """Whether there is anything to run. A cell of comments alone must not shift the others' outputs."""
        has_code = any(line.strip() and not line.lstrip().startswith("#") for line in self.lines)
        return self.is_code and has_code and self.is_on("eval", default=True)

    def is_on(self, option: str, default: bool = False) -> bool:
        return SWITCHES.get(self.options[option].word, default) if option in self.options else default


class Notebook(NamedTuple):
    front: Cell  # the front matter with its lines of ---, or no lines
    cells: list[Cell]

    @property
    def running(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.runs]

    @property
    def is_run(self) -> bool:
        given = settings_in(self.front) | settings_in(self.front, "execute")
        return all(SWITCHES.get(given[key].word, True) for key in ("run", "enabled") if key in given)

    @property
    def is_draft(self) -> bool:
        words = {key: SWITCHES.get(each.word, each.word) for key, each in settings_in(self.front).items()}
        hiding = {"draft": True, "private": True, "status": "draft", "published": False, "publish": False}
        return not hiding.items().isdisjoint(words.items())


def code_cell(language: str, lines: list[str], line: int, given: Mapping[str, Option]) -> Cell:
    """Takes the `#|` lines off its top. They have the last word over the options that are `given`."""
    options, name, start = dict(given), "", 0
    for text in lines:
        found = OPTION_LINE.fullmatch(text)
        if text.strip() and not found:
            break
        option = OPTION.fullmatch(found[1]) if found else None
        if option and not (name and option[0].startswith((" ", "-"))):
            name = option[1].lower().replace(".", "-").replace("_", "-")
            options[name] = Option(line + start, "true" if option[2] is None else option[2])
        elif found and name:
            options[name] = options[name]._replace(raw=f"{options[name].raw}\n {found[1]}")
        start += 1
    if tags := options.pop("tags", None):
        options |= options_of_tags(re.findall(r"\w[\w-]*", tags.raw), tags.line)
    if "hide" in options:  # nbdev's word
        options["include"] = options.pop("hide")._replace(raw="false")
    return Cell(language, "\n".join(lines[start:]).rstrip().split("\n"), line + start, options)


def options_of_tags(tags: Sequence[str], line: int) -> dict[str, Option]:
    meant = (TAGS.get(str(tag).lower().replace("_", "-"), {}) for tag in tags)
    return {name: Option(line, raw) for options in meant for name, raw in options.items()}


def defaults_in(front: Cell) -> dict[str, Option]:
    """The options for every cell, from where Quarto has them in the front matter."""
    anywhere = settings_in(front, "format") | settings_in(front) | settings_in(front, "execute")
    names = ("echo", "eval", "output", "include", "error", "warning", "code-fold", "code-summary")
    return {name: anywhere[name] for name in names if name in anywhere}


def settings_in(front: Cell, group: str = "") -> dict[str, Option]:
    """The plain `key: value` pairs at the top level of the front matter, or at any depth under one key."""
    found, within = {}, ""
    for line, text in enumerate(front.lines, front.line):
        if top := re.match(r"""["']?([\w-]+)["']?\s*:(.*)""", text):
            within = top[1].lower()
            if not group:
                found[within] = Option(line, top[2])
        if group and within == group:
            found |= {key: Option(line, raw) for key, raw in re.findall(r"([\w-]+): *([^\s,{}]+)", text)}
    return found

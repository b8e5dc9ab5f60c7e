"""From the bytes of an .ipynb or a .qmd file to its cells."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from measurepress.notebook_files import MAX_NOTEBOOK_BYTES
from measurepress.notebooks.cells import Cell, Notebook, Option, code_cell, defaults_in, options_of_tags
from measurepress.notebooks.old_format import upgraded
from measurepress.patterns import regex
from measurepress.problems import CELL, Problem, ProblemsFound, decode

FRONT_MATTER = regex(
    r"\s*---+[ \t]*\n(?:\s|#.*\n)*+[\"']?[\w-]+[\"']? *:(?s:.*?)\n(?:---+|\.\.\.)[ \t]*(?=\n|\Z)"
)
FENCE = regex(r"(\s*)(`{3,}(?=[^`]*$)|~{3,})\s*(.*)")
CHUNK = regex(r"\{(python3?|r|julia|bash|sh|sql|ojs)\b([^{}]*)\}\s*", re.IGNORECASE)
CHUNK_OPTION = regex(r"""([\w.-]+)\s*=\s*("[^"]*"|'[^']*'|[^\s,]+)""")
INLINE_CODE = regex(r"(?<!`)`\{python\} +([^`\n({]+)`")  # A call or an f-string is refused with advice.


@lru_cache(maxsize=4)  # A build reads each for its code, and then for its page.
def read_notebook(path: str, data: bytes) -> Notebook:
    def refusal(line: int, message: str) -> ProblemsFound:
        return ProblemsFound(Problem(path, line, message))

    if len(data) > MAX_NOTEBOOK_BYTES:
        raise refusal(1, "this notebook is over the limit of 100 MB; clear its outputs, or split it")
    if data.startswith(b"version https://git-lfs"):
        raise refusal(1, "this is only a pointer to the notebook; fetch that with 'git lfs pull'")
    text = decode(path, data)
    if "<<<<<<< " in text and (conflict := re.search(r"(?m)^<{7} .*\n(?s:.*?)^>{7} ", text)):
        raise refusal(text.count("\n", 0, conflict.start()) + 1, "this is a merge conflict; keep one side")
    if path.lower().endswith(".qmd"):
        front, rest = _split_front(Cell("markdown", text.split("\n"), 1))
        return Notebook(front, list(_quarto_cells(rest, defaults_in(front), path)))
    try:
        document = json.loads((text.strip() and text) or '{"cells": []}')
        return _jupyter_notebook(upgraded(document) if "worksheets" in document else document)
    except json.JSONDecodeError as error:
        raise refusal(error.lineno, f"this notebook is damaged ({error.msg}); restore it") from None
    except (KeyError, TypeError, AttributeError, RecursionError):
        raise refusal(1, "this is JSON, but not a notebook; open it in Jupyter and save it") from None


def numbered_lines(path: str, data: bytes) -> dict[int, str]:
    """The notebook's text, by the numbers that its problems and changes are given."""
    notebook = read_notebook(path, data)
    return dict(
        each for cell in (notebook.front, *notebook.cells) for each in enumerate(cell.lines, cell.line)
    )


def joined(text: str | list[str]) -> str:
    """An .ipynb file holds a text whole or as its lines."""
    return "".join(text)


def _split_front(first: Cell) -> tuple[Cell, Cell]:
    found = FRONT_MATTER.match(first.text)
    count = found[0].count("\n") + 1 if found else 0
    rest = first._replace(lines=first.lines[count:], line=first.line + count)
    return Cell("markdown", first.lines[:count], first.line), rest


def _prose(cell: Cell) -> Cell:
    """Quarto's `{python} x` would otherwise be published as code, in place of its value."""
    return cell._replace(lines=[INLINE_CODE.sub(r"{{ \1 }}", line) for line in cell.lines])


def _jupyter_notebook(document: dict[str, Any]) -> Notebook:
    about = document.get("metadata", {})
    named = about.get("kernelspec", {}).get("language") or about.get("language_info", {}).get("name")
    language = re.sub(r"^i?python\d*$", "python", str(named or "python").lower())
    front, cells = Cell("markdown", [], CELL + 1), list[Cell]()
    defaults: dict[str, Option] = {}
    for number, given in enumerate(document["cells"], 1):
        lines, line = re.split(r"\r\n?|\n", joined(given["source"])), number * CELL + 1
        metadata = given.get("metadata") or {}
        options = options_of_tags(metadata.get("tags") or (), line)
        if not any(map(str.strip, lines)):
            continue
        if given["cell_type"] == "code":
            cell = code_cell(language, lines, line, defaults | options)
            cells.append(cell._replace(saved=[dict(output) for output in given.get("outputs", ())]))
            continue
        cell = Cell("markdown", lines, line, options, attachments=dict(given.get("attachments") or {}))
        if not cells and not front.lines:
            front, cell = _split_front(cell)
            if not front.lines and re.match(
                r"(?:title|run|draft) *:", cell.text
            ):  # The page asks for its ---.
                front, cell = cell, cell._replace(lines=[])
            defaults = defaults_in(front)
        raw_format = metadata.get("raw_mimetype") or metadata.get("format") or ""
        if given["cell_type"] == "markdown" or raw_format.endswith(("markdown", "html")):
            cells.append(_prose(cell))
        elif not raw_format and cell.text.strip():  # Any other is for another kind of document.
            cells.append(cell._replace(language="text"))
    return Notebook(front, cells)


def _quarto_cells(body: Cell, defaults: dict[str, Option], path: str) -> Iterator[Cell]:
    lines, prose_from, index, is_in_comment = body.lines, 0, 0, False
    while index < len(lines):
        fence = None if is_in_comment else FENCE.fullmatch(lines[index])
        if not fence:
            for mark in re.findall(r"`[^`]*`|<!--|-->", lines[index]):
                is_in_comment = {"<!--": True, "-->": False}.get(mark, is_in_comment)
            index += 1
            continue
        indent, marks, label = fence.groups()
        closing = re.compile(rf"\s*{marks}{marks[0]}*\s*")
        end = next((at for at in range(index + 1, len(lines)) if closing.fullmatch(lines[at])), None)
        line = body.line + index
        if end is None:
            raise ProblemsFound(Problem(path, line, f"this fence is never closed; end it with {marks}"))
        if chunk := CHUNK.fullmatch(label):
            yield _prose(Cell("markdown", lines[prose_from:index], body.line + prose_from))
            code = [text.removeprefix(indent) for text in lines[index + 1 : end]]
            given = {key.replace(".", "-"): Option(line, raw) for key, raw in CHUNK_OPTION.findall(chunk[2])}
            cell = code_cell(chunk[1].lower().rstrip("3"), code, line + 1, defaults | given)
            yield cell._replace(indent=indent)
            prose_from = end + 1
        index = end + 1
    yield _prose(Cell("markdown", lines[prose_from:], body.line + prose_from))

"""A `listing` block: the project's real code."""

import textwrap
from functools import cache
from html import escape
from itertools import groupby
from typing import NamedTuple

from measurepress.articles.block import Block, Fragment
from measurepress.articles.blocks.caption import captioned
from measurepress.articles.blocks.code import highlighted
from measurepress.articles.blocks.listing.selection import named, numbered
from measurepress.articles.blocks.listing.source import Source
from measurepress.articles.blocks.named_files import FileField, NamedFile, needs_of
from measurepress.articles.context import Context
from measurepress.articles.mistakes import Mistake, on_line
from measurepress.articles.syntax.nodes import Fence
from measurepress.articles.values.scope import Needs, State
from measurepress.articles.values.wording import as_data, is_number, show

MAX_LINES = 5000


class Excerpt(NamedTuple):
    file: NamedFile
    numbers: tuple[int, ...]
    marked: frozenset[int]
    language: str


def render(node: Fence, context: Context) -> Fragment:
    caption = context.render(node.children)
    if "file" not in node.fields:
        raise Mistake("this block needs 'file:', such as 'file: measure/speed.py'")
    if "name" in node.fields and "lines" in node.fields:
        raise Mistake("a listing takes 'name' or 'lines', not both; remove one", node.line_of("lines"))
    field = FileField(node, "file", context, top="")
    needs = field.needs.plus(needs_of(node, context.scope, "name", "lines", "mark", "language"))
    source_of = cache(lambda file: Source(file, context.page.files))

    def excerpt(state: State) -> Excerpt:
        with on_line(field.line):
            file = field.at(state)
            return _excerpt(node, file, source_of(file), state, context)

    excerpts = context.in_each_state(needs, excerpt)
    distinct = dict.fromkeys(excerpts.values())
    html = {each: _html(each, source_of(each.file), context) for each in distinct}
    cells = {
        each: [["code"], *([source_of(each.file).lines[n - 1]] for n in each.numbers)] for each in distinct
    }
    content = context.slot(needs, {setting: html[each] for setting, each in excerpts.items()}, "div")
    measured = field.needs if any(each.file.is_measured for each in distinct) else Needs()
    label = context.page.anchors.labels[node]
    return Fragment(
        captioned(node, context, content, caption, measured),
        context.shown(node, label, needs, {setting: cells[each] for setting, each in excerpts.items()}),
        theme_files=("blocks/listings.css",),
    )


def _excerpt(node: Fence, file: NamedFile, source: Source, state: State, context: Context) -> Excerpt:
    def setting(key: str) -> str:
        value = context.scope.fill(node.fields[key].code(), state) if key in node.fields else ""
        items = value if isinstance(value, list) else [value]
        return ", ".join(f"{item:.12g}" if is_number(item) else as_data(item, f"'{key}'") for item in items)

    if not source.text.strip():
        raise Mistake(f"{file.path} is empty, so there is nothing to list")
    count, marked = len(source.lines), []
    numbers = list(range(1, count + 1))
    if "name" in node.fields:
        with on_line(node.line_of("name")):
            numbers = named(setting("name"), file.path, source.definitions)
    if "lines" in node.fields:
        with on_line(node.line_of("lines")):
            numbers = numbered(setting("lines"), file.path, count)
    if len(numbers) > MAX_LINES:
        raise Mistake(f"this is over the limit of {MAX_LINES:,} lines; choose some with 'name' or 'lines'")
    if "mark" in node.fields:
        with on_line(node.line_of("mark")):
            marked = _marked(setting("mark"), numbers, source)
    with on_line(node.line_of("language")):
        return Excerpt(
            file, tuple(numbers), frozenset(marked), setting("language").lower() or source.language
        )


def _marked(words: str, numbers: list[int], source: Source) -> list[int]:
    """By their words, since a number would point at another line after an edit."""
    marked = [number for number in numbers if words and words in source.lines[number - 1]]
    if words and not marked:
        raise Mistake(f"no line of this listing holds '{words}'; 'mark' takes words of the lines to mark")
    return marked


def _html(excerpt: Excerpt, source: Source, context: Context) -> str:
    lines, numbers = source.lines[: excerpt.numbers[-1]], excerpt.numbers
    dedented = textwrap.dedent("\n".join(lines[number - 1] for number in numbers)).split("\n")
    for number, line in zip(numbers, dedented, strict=True):
        lines[number - 1] = line
    # From the top of the file, so that lines within a string or a comment are coloured as such.
    coloured = highlighted("\n".join(lines) + "\n", excerpt.language, context).split("\n")
    rows: list[str] = []
    for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        for place, (_, number) in enumerate(run):
            classes = "line" + " marked" * (number in excerpt.marked) + " resumed" * bool(rows and not place)
            indent = len(lines[number - 1]) - len(lines[number - 1].lstrip())
            style = f' style="--indent:{indent}"' if indent else ""
            rows.append(
                f'<span class="{classes}" data-line="{number}"{style}>{coloured[number - 1]}\n</span>'
            )
    name = "" if excerpt.file.is_measured else f'<p class="file-name">{escape(show(excerpt.file.path))}</p>'
    digits = len(str(numbers[-1]))
    return f'{name}<pre tabindex="0" style="--digits:{digits}"><code>{"".join(rows)}</code></pre>'


FIELDS = ("file", "name", "lines", "mark", "language", "caption", "id", "source")
LISTING = Block("listing", render, fields=FIELDS, counter="Listing", fits_in_notes=False)

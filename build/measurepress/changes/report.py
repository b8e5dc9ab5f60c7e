"""Writes changes out: as lines for a terminal, and as Markdown for a pull request."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import NamedTuple

from measurepress.articles.article import Shown, When
from measurepress.changes.pages import Change, Changed, PageChanges, Version
from measurepress.patterns import regex
from measurepress.problems import place

Quote = Callable[[str], str]  # makes an article's or a measurement's text safe to print
MOST_LINES, MOST_ROWS = 60, 500  # on a terminal; in Markdown
LONGEST_VALUE, LONGEST_NAME = 160, 60
NOTHING_CHANGED = "No published value changed."
LABEL = regex(r"[A-Z][a-z]+( \d+)?")
NUMBER = regex(r"[-+]?\d[\d,]*(\.\d+)?%?")


class Row(NamedTuple):
    line: str
    what: str
    old: str
    new: str


def as_text(pages: list[PageChanges]) -> str:
    lines = []
    for page, rows in _within_bounds(pages, MOST_LINES, _printable):
        for row in rows:
            values = f": {row.old} -> {row.new}" if row.old or row.new else ""
            space = " " * row.line.startswith("cell")
            lines.append(f"  content/{_printable(page.source)}:{space}{row.line}: {row.what}{values}")
    if lines:
        return "\n".join(["Published values that changed:", *lines, *_beyond_bounds(pages, MOST_LINES)])
    is_known = all(page.new and page.new.complete for page in pages)
    return NOTHING_CHANGED if is_known else "No published value changed, of those that could be worked out."


def as_markdown(pages: list[PageChanges]) -> list[str]:
    """Its blocks."""
    blocks = []
    for page, rows in _within_bounds(pages, MOST_ROWS, _in_cell):
        blocks.append(f"### {code(f'content/{page.source}')}{_fate(page)}")
        if rows:
            lines = [("Line", "What", "Old", "New"), ("---",) * 4, *rows]
            blocks.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
    return blocks + _beyond_bounds(pages, MOST_ROWS)


def _fate(page: PageChanges) -> str:
    if not page.old or not page.new:
        return " (new page)" if page.new else " (no longer published)"
    return "" if page.old.source == page.new.source else f" (was {code(f'content/{page.old.source}')})"


def _sizes(page: PageChanges) -> list[int]:
    """The rows that each construct would take. A page that only came, went or moved takes one."""
    return [len(each.changes) for each in page.constructs] or [1] * bool(_fate(page))


def _within_bounds(
    pages: list[PageChanges], most: int, quote: Quote
) -> Iterator[tuple[PageChanges, list[Row]]]:
    """Every construct gets its turn before a large one gets all its rows."""
    sizes = [size for page in pages for size in _sizes(page)]
    fitting = bisect_right(
        range(1, most + 1), most, key=lambda share: sum(min(size, share) for size in sizes)
    )
    share, room = max(fitting, 1), most
    for page in pages:
        if room > 0 and _sizes(page):
            yield page, [row for each in page.constructs[:room] for row in _rows(page, each, share, quote)]
            room -= len(_sizes(page))


def _beyond_bounds(pages: list[PageChanges], most: int) -> list[str]:
    excess = sum(len(_sizes(page)) for page in pages) - most
    return [f"And {excess:,} more values, blocks or pages changed."] if excess > 0 else []


def _rows(page: PageChanges, changed: Changed, share: int, quote: Quote) -> Iterator[Row]:
    shown = changed.shown
    line = "was " * changed.is_gone + place(page.source, shown.line).removeprefix(page.source).lstrip(": ")
    name = _name(shown, quote)
    for change in changed.changes[:share]:
        old, new = change.difference.old, change.difference.new
        start = _alike(old or "", new or "")
        sides = [
            _absent(version) if text is None else quote(_clipped(text, start, LONGEST_VALUE))
            for text, version in ((old, page.old), (new, page.new))
        ]
        yield Row(line, name + _part(change, quote) + _state(change, changed, quote), *sides)
    more = sum(change.states for change in changed.changes[share:]) + changed.left_out
    if more:
        yield Row(line, f"{name}, and {more:,} more change{'s' * (more > 1)} to it", "", "")


def _name(shown: Shown, quote: Quote) -> str:
    if shown.fields and LABEL.fullmatch(shown.name):
        return shown.name
    expression = quote(_clipped(shown.name, longest=LONGEST_VALUE))
    return expression if shown.kind == "value" else f"{shown.kind} {expression}"


def _alike(old: str, new: str) -> int:
    """The length of their common start."""
    unlike = (at for at, (ours, theirs) in enumerate(zip(old, new, strict=False)) if ours != theirs)
    return next(unlike, min(len(old), len(new)))


def _absent(version: Version | None) -> str:
    return "(unknown)" if version and not version.complete else "(none)"


def _part(change: Change, quote: Quote) -> str:
    difference = change.difference
    names = ", ".join(quote(_clipped(name)) for name in difference.names)
    part = f", {difference.part}" if difference.part else ""
    column = f", {quote(_clipped(difference.column))}" if difference.column else ""
    return f"{part} ({names}){column}" if names else part + column


def _state(change: Change, changed: Changed, quote: Quote) -> str:
    if not change.when:
        return ""
    if change.states == changed.states > 1:
        return _when(changed.fixed, quote) if changed.fixed else " in every state"
    others = change.states - 1
    more = f", and in {others:,} more state{'s' * (others > 1)}" if others else ""
    return _when(change.when, quote) + more


def _when(when: When, quote: Quote) -> str:
    return " when " + ", ".join(f"{quote(_clipped(name))} is {quote(_clipped(word))}" for name, word in when)


def _clipped(text: str, around: int = 0, longest: int = LONGEST_NAME) -> str:
    if len(text) <= longest:
        return text
    start = around - longest // 4 if around > longest // 2 else 0
    return "…" * (start > 0) + text[start : start + longest] + "…" * (start + longest < len(text))


def _printable(text: str) -> str:
    """Line ends, a terminal's escapes and marks that turn text round are spelt out."""
    spaced = text.replace("\u00a0", " ")
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in spaced)


def code(text: str) -> str:
    """Only within code does GitHub leave @names, #numbers, addresses, math and tags alone."""
    text = _printable(text)
    if not text.strip():
        return f'`"{text}"`'
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " * (text[0] in "` " or text[-1] in "` ")
    return f"{fence}{padding}{text}{padding}{fence}"


def _in_cell(text: str) -> str:
    return text if NUMBER.fullmatch(text) else code(text).replace("|", "\\|")

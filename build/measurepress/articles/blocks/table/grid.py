"""A table's cells as text, and their HTML."""

import re
from collections.abc import Callable, Iterable
from html import escape
from itertools import groupby
from typing import Any, NamedTuple

from measurepress.articles.article import Cells
from measurepress.articles.values.rows import Rows
from measurepress.articles.values.wording import is_number, show

Format = Callable[[Any], Any]
Pieces = tuple[str, ...]  # of a heading. They stay apart, because one that was typed may hold math.
MISSING = "–"


class Cell(NamedTuple):
    text: str
    value: Any = None  # what `best` compares
    shown: str = ""  # that value as it is written, by which cells tie


class Table(NamedTuple):
    cells: Cells  # the headings first
    numeric: list[bool]  # for each column
    labels: int = 0  # how many of the first columns name their row
    groups: tuple[Pieces, ...] = ()  # with `across`, the heading above each column's own
    bold: frozenset[tuple[int, int]] = frozenset()  # the row and column of each best cell
    note: str = ""
    has_runs: bool = False  # Then a cell's uncertainty and count may stand under its mean.

    @property
    def is_results(self) -> bool:
        return bool(self.labels or self.groups or self.has_runs)

    def html(self, cell_html: Callable[[str], str] = escape) -> str:
        sides = [' class="right"' if numeric else "" for numeric in self.numeric]

        def cell(row: int, at: int, text: str) -> str:
            is_data, inner = row and at >= self.labels, cell_html(text)
            if is_data and self.has_runs:
                inner = re.sub(r"(?<= )(± [^(]*[^( ]|\(.*?\))", r"<span>\1</span>", inner)
            inner = f"<strong>{inner}</strong>" if (row, at) in self.bold else inner
            if is_data:
                return f"<td{sides[at]}>{inner}</td>"
            return f'<th scope="{"row" if row else "col"}"{sides[at]}>{inner}</th>'

        head, *rows = (
            f"<tr>{''.join(cell(row, at, text) for at, text in enumerate(texts))}</tr>"
            for row, texts in enumerate(self.cells)
        )
        kind, head = ' class="results"' * self.is_results, self._groups(cell_html) + head
        return f"<table{kind}><thead>{head}</thead><tbody>{''.join(rows)}</tbody></table>"

    def _groups(self, cell_html: Callable[[str], str]) -> str:
        spans = [
            f'<th scope="colgroup" colspan="{len(list(same))}" class="center">'
            f"{''.join(map(cell_html, pieces))}</th>"
            for pieces, same in groupby(self.groups[self.labels :])
        ]
        return f"<tr>{'<td></td>' * self.labels}{''.join(spans)}</tr>" if spans else ""

    def in_words(self) -> Cells:
        """For reports of what changed, which have neither bold nor headings over headings."""
        cells = [
            [f"{text} (best)" if (row, at) in self.bold else text for at, text in enumerate(texts)]
            for row, texts in enumerate(self.cells)
        ]
        for at, group in enumerate(self.groups):
            cells[0][at] = f"{''.join(group)}: {cells[0][at]}" if group else cells[0][at]
        return [*cells, [self.note, *[""] * (len(self.numeric) - 1)]] if self.note else cells


def tabulate(rows: Rows, headings: dict[str, str]) -> Table:
    cells = [[text_of(row.get(name), name) for name in headings] for row in rows]
    return Table(
        [[show(text, "a heading") for text in headings.values()], *cells], numeric_columns(rows, headings)
    )


def numeric_columns(rows: Rows, names: Iterable[str]) -> list[bool]:
    return [all(is_number(row.get(name)) or row.get(name) is None for row in rows) for name in names]


def text_of(value: Any, name: str) -> str:
    return MISSING if value is None else show(value, f"a cell of '{name}'")


def formatted(rows: Rows, formats: dict[str, Format]) -> Rows:
    return [row | {name: write(row.get(name)) for name, write in formats.items()} for row in rows]

"""A `table` block: rows as an HTML table."""

from collections.abc import Callable, Iterable
from functools import partial
from html import escape
from itertools import groupby
from typing import Any, NamedTuple

from jinja2 import nodes

from measurepress.articles.article import Cells
from measurepress.articles.block import Block, Fragment
from measurepress.articles.blocks.caption import captioned
from measurepress.articles.blocks.data import SHARED_KEYS, DataBlock, read_data_block
from measurepress.articles.blocks.elements import scrolling
from measurepress.articles.blocks.labels import Labels
from measurepress.articles.blocks.results_table import MISSING, Cell, Design, Format, results_of
from measurepress.articles.context import Context
from measurepress.articles.mistakes import Mistake, on_line
from measurepress.articles.syntax.nodes import Fence
from measurepress.articles.values import rows as tables
from measurepress.articles.values.arithmetic import numbers
from measurepress.articles.values.expressions import Expression, parse_format
from measurepress.articles.values.rows import Rows, as_table, column, column_names, require_column
from measurepress.articles.values.runs import read_uncertainty
from measurepress.articles.values.scope import State
from measurepress.articles.values.wording import is_number, show
from measurepress.articles.words import Words
from measurepress.problems import suggest

GROUPING = ("rows", "across", "spread")
CALCULATIONS = ("abs", "exp", "log", "sqrt")
BEST = {"max": max, "min": min}


class Table(NamedTuple):
    cells: Cells  # the headings first
    numeric: list[bool]  # for each column
    labels: int = 0  # how many of the first columns name their row
    groups: tuple[str, ...] = ()  # with `across`, the heading above each column's own
    bold: frozenset[tuple[int, int]] = frozenset()  # the row and column of each best cell
    note: str = ""

    def html(self, cell_html: Callable[[str], str] = escape) -> str:
        sides = [' class="right"' if numeric else "" for numeric in self.numeric]

        def cell(row: int, at: int, text: str) -> str:
            inner = f"<strong>{cell_html(text)}</strong>" if (row, at) in self.bold else cell_html(text)
            if row and at >= self.labels:
                return f"<td{sides[at]}>{inner}</td>"
            return f'<th scope="{"row" if row else "col"}"{sides[at]}>{inner}</th>'

        head, *rows = (
            f"<tr>{''.join(cell(row, at, text) for at, text in enumerate(texts))}</tr>"
            for row, texts in enumerate(self.cells)
        )
        return f"<table><thead>{self._groups(cell_html)}{head}</thead><tbody>{''.join(rows)}</tbody></table>"

    def _groups(self, cell_html: Callable[[str], str]) -> str:
        spans = [
            f'<th scope="colgroup" colspan="{len(list(same))}" class="center">{cell_html(text)}</th>'
            for text, same in groupby(self.groups[self.labels :])
        ]
        return f"<tr>{'<td></td>' * self.labels}{''.join(spans)}</tr>" if spans else ""

    def in_words(self) -> Cells:
        """For reports of what changed, which have neither bold nor headings over headings."""
        cells = [
            [f"{text} (best)" if (row, at) in self.bold else text for at, text in enumerate(texts)]
            for row, texts in enumerate(self.cells)
        ]
        for at, group in enumerate(self.groups):
            cells[0][at] = f"{group}: {cells[0][at]}" if group else cells[0][at]
        return [*cells, [self.note, *[""] * (len(self.numeric) - 1)]] if self.note else cells


def render(node: Fence, context: Context) -> Fragment:
    caption, block = context.render(node.children), read_data_block(node, context.scope)
    needs, labels = block.needs(), Labels(context)
    for key in ("columns", "rows"):
        labels.add(block.settings.get(key), block.line_of(key))
    labels.add(block.typed, block.data_line)
    found = context.in_each_state(needs, lambda state: _table_in(state, block, context.page.say))
    html = context.slot(needs, {setting: table.html(labels.html) for setting, table in found.items()}, "div")
    if note := context.slot(needs, {setting: escape(table.note) for setting, table in found.items()}):
        caption = f"{caption} {note}"
    cells = {setting: table.in_words() for setting, table in found.items()}
    shown = context.shown(node, context.page.anchors.labels[node], needs, cells)
    return Fragment(captioned(node, context, scrolling(html), caption, block.measured), shown)


def tabulate(rows: Rows, headings: dict[str, str]) -> Table:
    cells = [[_cell(row.get(name), name) for name in headings] for row in rows]
    return Table([[show(text, "a heading") for text in headings.values()], *cells], _numeric(rows, headings))


def _numeric(rows: Rows, names: Iterable[str]) -> list[bool]:
    return [all(is_number(row.get(name)) or row.get(name) is None for row in rows) for name in names]


def _cell(value: Any, name: str) -> str:
    return MISSING if value is None else show(value, f"a cell of '{name}'")


def _table_in(state: State, block: DataBlock, say: Words) -> Table:
    def read(key: str, reader: Callable[[Any], Any]) -> Any:
        with on_line(block.line_of(key)):
            return reader(block.setting(key, state))

    with on_line(block.data_line):
        data = as_table(block.data(state), block.expression)
        if isinstance(data, list) and not any(data):
            raise Mistake("this table has no rows")
        given = {key: read(key, partial(_headings, data, key)) for key in ("columns", *GROUPING)}
        formats = read("formats", partial(_formats, data, bool(given["spread"])))
        uncertainty = read("uncertainty", partial(_uncertainty, bool(given["spread"])))
        if any(given[key] for key in GROUPING):
            table, names, columns = _results(data, given, formats, uncertainty, say)
        else:
            with on_line(block.line_of("formats") if formats else block.data_line):
                table, names, columns = _listed(data, given["columns"], formats)
        bold = read("best", partial(_best_cells, names, columns))
        return (
            table._replace(bold=bold, note=f"{table.note} {say('The best is in bold.')}".strip())
            if bold
            else table
        )


# A table, and for each of its columns the name in the data and the cells that `best` may compare.
Made = tuple[Table, list[str], list[list[Cell]]]


def _listed(rows: tables.Table, headings: dict[str, str], formats: dict[str, Format]) -> Made:
    if not isinstance(rows, list):
        advice = "narrow it with '| where(...)', or sum it up with 'rows:' and 'spread:'"
        raise Mistake(f"a table of {len(rows):,} rows is too long to show; {advice}")
    headings = headings or {name: name for name in column_names(rows)}
    table = tabulate(_formatted(rows, formats), headings)._replace(numeric=_numeric(rows, headings))
    columns = [
        [Cell(texts[at], row.get(name), texts[at]) for row, texts in zip(rows, table.cells[1:], strict=True)]
        for at, name in enumerate(headings)
    ]
    return table, list(headings), columns


def _results(
    data: tables.Table,
    given: dict[str, dict[str, str]],
    formats: dict[str, Format],
    uncertainty: str,
    say: Words,
) -> Made:
    labels, across, spread = (list(given[key]) for key in GROUPING)
    grouping = [*labels, *across, *spread]
    if len(set(grouping)) < len(grouping):
        raise Mistake(f"'{max(grouping, key=grouping.count)}' can be only one of rows, across and spread")
    others = given["columns"] or {name: name for name in column_names(data) if _is_metric(data, name)}
    metrics = [name for name in others if name not in grouping]
    if not metrics:
        raise Mistake("this table has no numbers to show; name them, as in 'columns: [accuracy]'")
    results = results_of(data, Design(labels, across, spread, uncertainty, metrics, formats), say)
    row_headings = {name: given["columns"].get(name, given["rows"][name]) for name in labels}
    left = tabulate(_formatted(results.labels, formats), row_headings)
    above = [
        ", ".join(_cell(row[name], name) for name in across) for row in _formatted(results.groups, formats)
    ]
    right = [[show(others[name], "a heading") for name in metrics] * len(above)]
    right += [[cell.text for cell in row] for row in zip(*results.columns, strict=True)]
    table = Table(
        cells=[[*names, *texts] for names, texts in zip(left.cells, right, strict=True)],
        numeric=[False] * len(labels) + [True] * len(results.columns),
        labels=len(labels),
        groups=(*[""] * len(labels), *(text for text in above for _ in metrics)) if across else (),
        note=results.note,
    )
    return table, [""] * len(labels) + metrics * len(above), [[] for _ in labels] + results.columns


def _is_metric(data: tables.Table, name: str) -> bool:
    cells = [cell for cell in column(data, name) if cell is not None]
    return name != "step" and bool(cells) and all(map(is_number, cells))


def _headings(data: tables.Table, key: str, columns: Any) -> dict[str, str]:
    if isinstance(columns, str) and columns:
        columns = [name.strip() for name in columns.split(",")]
    if not isinstance(columns := columns or [], list | dict):
        raise Mistake(f"'{key}' must be a list of names, or names with their headings")
    given = columns if isinstance(columns, dict) else dict.fromkeys(map(str, columns))
    headings = {name: name if heading is None else heading for name, heading in given.items()}
    for name in headings:
        require_column(data, name)
    return headings


def _uncertainty(has_spread: bool, given: Any) -> str:
    if given is not None and not has_spread:
        raise Mistake("'uncertainty' needs runs to be taken over; name their column, as in 'spread: seed'")
    return read_uncertainty(given, "sd")


def _formats(data: tables.Table, has_spread: bool, formats: Any) -> dict[str, Format]:
    formats = formats or {}
    if not isinstance(formats, dict) or not all(isinstance(each, str) for each in formats.values()):
        raise Mistake("'formats' must give a filter for each column, such as {rate: round(1)}")
    parsed = {name: parse_format(filters) for name, filters in formats.items()}
    for name, filters in parsed.items():
        require_column(data, name)
        if has_spread and (
            not isinstance(filters.tree, nodes.Filter) or any(map(filters.from_filter, CALCULATIONS))
        ):
            advice = "calculate it for each run in a script, and only round it here"
            raise Mistake(
                f"the format of '{name}' calculates, which would make its uncertainty wrong; {advice}"
            )
    return {name: partial(_formatted_cell, filters) for name, filters in parsed.items()}


def _formatted(rows: Rows, formats: dict[str, Format]) -> Rows:
    return [row | {name: write(row.get(name)) for name, write in formats.items()} for row in rows]


def _formatted_cell(filters: Expression, cell: Any) -> Any:
    """An empty cell passes by the filters up to a `default`, so that `round(1) | default('n/a')` works."""
    remaining = filters.from_filter("default") if cell is None else filters
    return remaining.applied_to(cell) if remaining else None


def _best_cells(names: list[str], columns: list[list[Cell]], best: Any) -> frozenset[tuple[int, int]]:
    """All that read the same as the best one, for a reader cannot tell them from it."""
    if isinstance(best, str):
        ranked = (
            name for name, cells in zip(names, columns, strict=True) if any(is_number(c.value) for c in cells)
        )
        best = dict.fromkeys(ranked, best)
    if not isinstance(best := best or {}, dict) or not all(str(each) in BEST for each in best.values()):
        raise Mistake("'best' must give max or min for each column, such as {accuracy: max, loss: min}")
    for name in best.keys() - names:
        raise Mistake(
            f"'best' names '{name}', which the table does not show{suggest(name, filter(None, names))}"
        )
    bold = set()
    for at, (name, cells) in enumerate(zip(names, columns, strict=True)):
        if name in best and (known := [cell for cell in cells if cell.value is not None]):
            numbers([cell.value for cell in known], f"the best of '{name}'")
            winner = BEST[best[name]](known, key=lambda cell: cell.value)
            bold |= {(row, at) for row, cell in enumerate(cells, 1) if cell.shown == winner.shown}
    return frozenset(bold)


TABLE = Block(
    "table",
    render,
    fields=(*SHARED_KEYS, "columns", "formats", *GROUPING, "uncertainty", "best"),
    counter="Table",
)

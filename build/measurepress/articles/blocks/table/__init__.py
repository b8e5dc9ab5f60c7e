"""A `table` block: rows as an HTML table."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

from jinja2 import nodes

from measurepress.articles.block import Block, Fragment
from measurepress.articles.blocks.caption import captioned
from measurepress.articles.blocks.data import SHARED_KEYS, DataBlock, read_data_block
from measurepress.articles.blocks.elements import scrolling
from measurepress.articles.blocks.labels import Labels
from measurepress.articles.blocks.table.grid import Cell, Format, Table, formatted, numeric_columns, tabulate
from measurepress.articles.blocks.table.results import Design, Made, results_table
from measurepress.articles.context import Context
from measurepress.articles.mistakes import Mistake, on_line
from measurepress.articles.syntax.nodes import Fence
from measurepress.articles.values import rows as tables
from measurepress.articles.values.arithmetic import numbers
from measurepress.articles.values.expressions import Expression, parse_format
from measurepress.articles.values.rows import as_table, column_names, require_column
from measurepress.articles.values.runs import read_uncertainty
from measurepress.articles.values.scope import State
from measurepress.articles.values.wording import is_number
from measurepress.articles.words import Words
from measurepress.problems import suggest

__all__ = ["TABLE", "Table", "tabulate"]

STYLE = "blocks/results-table.css"
GROUPING = ("rows", "across", "spread")
CALCULATIONS = ("abs", "exp", "log", "sqrt")
BEST = {"max": max, "min": min}


def render(node: Fence, context: Context) -> Fragment:
    caption, block = context.render(node.children), read_data_block(node, context.scope)
    needs, labels = block.needs(), Labels(context)
    for key in ("columns", "rows", "across"):
        labels.add(block.settings.get(key), block.line_of(key))
    labels.add(block.typed, block.data_line)
    found = context.in_each_state(needs, lambda state: _table_in(state, block, context.page.say))
    html = context.slot(needs, {setting: table.html(labels.html) for setting, table in found.items()}, "div")
    if note := context.slot(needs, {setting: escape(table.note) for setting, table in found.items()}):
        caption = f"{caption} {note}"
    cells = {setting: table.in_words() for setting, table in found.items()}
    shown = context.shown(node, context.page.anchors.labels[node], needs, cells)
    shown = shown._replace(note=next(iter(found.values())).note)
    style = (STYLE,) if any(table.is_results for table in found.values()) else ()
    return Fragment(
        captioned(node, context, scrolling(html), caption, block.measured), shown, theme_files=style
    )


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
            design = Design(
                given["rows"], given["across"], list(given["spread"]), given["columns"], uncertainty, formats
            )
            table, names, columns = results_table(data, design, say)
        else:
            table, names, columns = _listed(data, given["columns"], formats, block.line_of("formats"))
        bold = read("best", partial(_best_cells, names, columns))
        return (
            table._replace(bold=bold, note=f"{table.note} {say('The best is in bold.')}".strip())
            if bold
            else table
        )


def _listed(
    rows: tables.Table, headings: dict[str, str], formats: dict[str, Format], formats_line: int
) -> Made:
    if not isinstance(rows, list):
        advice = "narrow it with '| where(...)', or sum it up with 'rows:' and 'spread:'"
        raise Mistake(f"a table of {len(rows):,} rows is too long to show; {advice}")
    headings = headings or {name: name for name in column_names(rows)}
    with on_line(formats_line):
        written = formatted(rows, formats)
    table = tabulate(written, headings)._replace(numeric=numeric_columns(rows, headings))
    columns = [
        [Cell(texts[at], row.get(name), texts[at]) for row, texts in zip(rows, table.cells[1:], strict=True)]
        for at, name in enumerate(headings)
    ]
    return Made(table, list(headings), columns)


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

"""A `table` block: rows as an HTML table."""

from collections.abc import Callable, Iterable
from html import escape
from typing import Any, NamedTuple

from measurepress.articles.block import Block, Fragment
from measurepress.articles.blocks.caption import captioned
from measurepress.articles.blocks.data import SHARED_KEYS, DataBlock, read_data_block
from measurepress.articles.blocks.elements import scrolling
from measurepress.articles.blocks.labels import Labels
from measurepress.articles.context import Context
from measurepress.articles.grid import Grid
from measurepress.articles.mistakes import Mistake, on_line
from measurepress.articles.syntax.nodes import Fence
from measurepress.articles.values.expressions import Expression, parse_format
from measurepress.articles.values.rows import Rows, as_rows, column_names, require_column
from measurepress.articles.values.scope import State
from measurepress.articles.values.wording import is_number, show


class Table(NamedTuple):
    cells: list[list[str]]  # the headings first
    numeric: list[bool]  # for each column

    def html(self, cell_html: Callable[[str], str] = escape) -> str:
        sides = [' class="right"' if numeric else "" for numeric in self.numeric]
        headings, *rows = (zip(sides, map(cell_html, row), strict=True) for row in self.cells)
        head = "".join(f'<th scope="col"{side}>{text}</th>' for side, text in headings)
        body = "</tr><tr>".join("".join(f"<td{side}>{text}</td>" for side, text in row) for row in rows)
        return f"<table><thead><tr>{head}</tr></thead><tbody><tr>{body}</tr></tbody></table>"


def render(node: Fence, context: Context) -> Fragment:
    caption, block = context.render(node.children), read_data_block(node, context.scope)
    needs, labels = block.needs(), Labels(context)
    labels.add(block.settings.get("columns"), block.line_of("columns"))
    labels.add(block.typed, block.data_line)
    tables = context.in_each_state(needs, lambda state: _table_in(state, block))
    html = context.slot(needs, {setting: table.html(labels.html) for setting, table in tables.items()}, "div")
    cells = {setting: Grid(*table) for setting, table in tables.items()}
    shown = context.shown(node, context.page.anchors.labels[node], needs, cells)
    return Fragment(captioned(node, context, scrolling(html), caption, block.measured), shown)


def tabulate(rows: Rows, headings: dict[str, str]) -> Table:
    cells = [[_cell(row.get(name), name) for name in headings] for row in rows]
    return Table([[show(text, "a heading") for text in headings.values()], *cells], _numeric(rows, headings))


def _numeric(rows: Rows, names: Iterable[str]) -> list[bool]:
    return [all(is_number(row.get(name)) or row.get(name) is None for row in rows) for name in names]


def _cell(value: Any, name: str) -> str:
    return "–" if value is None else show(value, f"a cell of '{name}'")


def _table_in(state: State, block: DataBlock) -> Table:
    with on_line(block.data_line):
        rows = as_rows(block.data(state), block.expression)
        if not any(rows):
            raise Mistake("this table has no rows")
        with on_line(block.line_of("columns")):
            headings = _headings(rows, block.setting("columns", state) or column_names(rows))
        with on_line(block.line_of("formats")):
            formatted = _formatted(rows, block.setting("formats", state) or {})
        return tabulate(formatted, headings)._replace(numeric=_numeric(rows, headings))


def _headings(rows: Rows, columns: Any) -> dict[str, str]:
    if isinstance(columns, str):
        columns = [name.strip() for name in columns.split(",")]
    if not isinstance(columns, list | dict):
        raise Mistake("'columns' must be a list of names, or names with their headings")
    given = columns if isinstance(columns, dict) else dict.fromkeys(map(str, columns))
    headings = {name: name if heading is None else heading for name, heading in given.items()}
    for name in headings:
        require_column(rows, name)
    return headings


def _formatted(rows: Rows, formats: Any) -> Rows:
    if not isinstance(formats, dict) or not all(isinstance(each, str) for each in formats.values()):
        raise Mistake("'formats' must give a filter for each column, such as {rate: round(1)}")
    rows = [dict(row) for row in rows]
    for name, filters in formats.items():
        require_column(rows, name)
        for_value = parse_format(filters)
        for row in rows:
            row[name] = _formatted_cell(row.get(name), for_value)
    return rows


def _formatted_cell(cell: Any, filters: Expression) -> Any:
    """An empty cell passes by the filters up to a `default`, so that `round(1) | default('n/a')` works."""
    remaining = filters.from_filter("default") if cell is None else filters
    return remaining.applied_to(cell) if remaining else None


TABLE = Block("table", render, fields=(*SHARED_KEYS, "columns", "formats"), counter="Table")

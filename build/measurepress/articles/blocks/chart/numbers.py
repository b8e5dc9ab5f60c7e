"""A chart's data for readers: a table, which a keyboard and a screen reader can use, and downloads."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from html import escape
from typing import Any, TypeVar

from measurepress.articles.article import Asset, Cells
from measurepress.articles.block import Fragment
from measurepress.articles.blocks.chart.downloads import downloads_of
from measurepress.articles.blocks.chart.plot import Plot
from measurepress.articles.blocks.elements import scrolling
from measurepress.articles.blocks.table import Table, tabulate
from measurepress.articles.context import Context, Setting
from measurepress.articles.page import Page
from measurepress.articles.values.rows import Rows
from measurepress.articles.values.scope import Needs
from measurepress.articles.values.wording import Worded, is_number, plainly, show
from measurepress.articles.words import Words
from measurepress.files import digest

T = TypeVar("T")
MAX_ROWS, MAX_COLUMNS = 200, 24  # of a table that the page holds whole
SAMPLE_ROWS, SAMPLE_COLUMNS = 10, 8  # of a larger one
FEWEST_DIGITS, MOST_DIGITS = 3, 9


def numbers_of(plots: dict[str, Plot], keys: dict[Setting, str], needs: Needs, context: Context) -> Fragment:
    """`keys` says which plot each setting shows. The page opens with the first."""
    page, whens = context.page, [(context.when(needs, setting), key) for setting, key in keys.items()]
    name = digest(repr(whens).encode())
    assets = [*page.memo.get(f"downloads {name}", lambda: downloads_of(plots, whens))]
    links = _links(assets, any("is_thinned" in plot.options for plot in plots.values()), page)
    tables = {
        key: _remembered("table", key, page, partial(_html, key, plot, page)) for key, plot in plots.items()
    }
    if all(tables.values()):
        table = scrolling(context.slot(needs, {setting: tables[key] for setting, key in keys.items()}, "div"))
    else:
        lookup, _ = context.lookup(needs, keys)
        assets.append(
            _remembered("values", f"{name} {lookup}", page, lambda: _values_script(plots, lookup, page.say))
        )
        key, opening = next(iter(plots.items()))
        sample = tables[key] or _remembered("sample", key, page, lambda: _sample(opening, page.say))
        table = f'<div data-values="{page.root}{assets[-1].name}">{scrolling(sample)}</div>'
    summary = page.say.html("Data and downloads")
    return Fragment(
        f'<details class="data"><summary>{summary}</summary>{table}{links}</details>', assets=assets
    )


def cells_of(key: str, plot: Plot, page: Page) -> Cells:
    """Those of its table, if the page holds that whole."""
    table = _whole_table(key, plot, page)
    return table.cells if table else []


def stand_in_for(key: str, plot: Plot, page: Page) -> str:
    """What takes the place of a missing still."""
    return _remembered("stand-in", key, page, lambda: _html(key, plot, page) or _sample(plot, page.say))


def _remembered(what: str, key: str, page: Page, make: Callable[[], T]) -> T:
    return page.memo.get(f"{what} {key} {page.say.replaced and digest(repr(page.say).encode())}", make)


def _links(files: list[Asset], is_thinned: bool, page: Page) -> str:
    say, form = page.say, "JSON"
    if files[0].name.endswith(".gz"):
        form = say("JSON, gzipped")
    whole = say("Download the full values ({form})", form=form)
    words = (
        say("Download the drawn values ({form})", form=form) if is_thinned else whole,
        say("Download as CSV"),
    )
    links = (
        f'<a href="{page.root}{file.name}" download>{escape(text)}</a>'
        for file, text in zip(files, words, strict=True)
    )
    return f'<p class="downloads">{" ".join(links)}</p>'


def _whole_table(key: str, plot: Plot, page: Page) -> Table | None:
    def make() -> Table | None:
        names, rows = plot.grid(MAX_ROWS + 1)
        return (
            _table(plot, names, rows, page.say)
            if len(rows) <= MAX_ROWS and len(names) <= MAX_COLUMNS
            else None
        )

    return _remembered("cells", key, page, make)


def _html(key: str, plot: Plot, page: Page) -> str:
    table = _whole_table(key, plot, page)
    return table.html() if table else ""


def _sample(plot: Plot, say: Words) -> str:
    """Rows and columns from one end of the data to the other, for a reader without scripts."""
    names, rows = plot.grid()
    columns = _spaced(range(len(names)), SAMPLE_COLUMNS if len(names) > MAX_COLUMNS else MAX_COLUMNS)
    some = [[row[index] for index in columns] for row in _spaced(rows, SAMPLE_ROWS)]
    table = _table(plot, [names[index] for index in columns], some, say).html()
    size = {"rows": show(len(rows)), "columns": show(len(names))}
    return f"<p>{say.html('A sample of a table with {rows} rows and {columns} columns.', **size)}</p>{table}"


def _spaced(items: Sequence[T], most: int) -> Sequence[T]:
    if len(items) <= most:
        return items
    return [items[index * (len(items) - 1) // (most - 1)] for index in range(most)]


def _table(plot: Plot, names: list[str], grid: list[list[Any]], say: Words) -> Table:
    rows = [dict(zip(names, map(_cell, cells), strict=True)) for cells in grid]
    digits = _digits_needed(rows, names)
    rows = [{name: _worded(cell, digits) for name, cell in row.items()} for row in rows]
    return tabulate(rows, plot.headings(names, say))


def _cell(value: Any) -> Any:
    return json.dumps(value) if isinstance(value, list | dict) else value


def _worded(cell: Any, digits: int) -> Any:
    return Worded(cell, plainly(cell, digits)) if type(cell) is float else cell


def _digits_needed(rows: Rows, names: list[str]) -> int:
    """The fewest at which the values that differ within a row, or within a column, look different."""
    groups = [_floats(row.values()) for row in rows] + [_floats(row[name] for row in rows) for name in names]
    digits = FEWEST_DIGITS
    for group in groups:
        wanted = len({f"{value:.{MOST_DIGITS}g}" for value in group})
        while len({f"{value:.{digits}g}" for value in group}) < wanted:
            digits += 1
    return digits


def _floats(cells: Iterable[Any]) -> list[float]:
    return [cell for cell in cells if type(cell) is float]


def _values_script(plots: dict[str, Plot], lookup: dict[str, Any], say: Words) -> Asset:
    """Tables for chart-data.js to leaf through. A page opened from a file could not fetch JSON."""
    tables = []
    for plot in plots.values():
        names, rows = plot.grid()
        numeric = [
            all(cell is None or is_number(cell) for cell in cells[:MAX_ROWS])
            for cells in zip(*rows, strict=True)
        ]
        texts = [
            [f"{cell:.6g}" if type(cell) is float and abs(cell) < 1e6 else _text(cell) for cell in row]
            for row in rows
        ]
        tables.append({"headings": [*plot.headings(names, say).values()], "numeric": numeric, "rows": texts})
    exports = json.dumps(lookup | {"tables": tables}, separators=(",", ":"))
    return Asset.of("values", ".js", f"document.currentScript.exports = {exports};\n".encode())


def _text(cell: Any) -> str:
    return "–" if cell is None else show(_cell(cell))

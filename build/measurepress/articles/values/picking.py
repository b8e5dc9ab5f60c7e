"""`where` and `one`. They use an index, for a page asks the same table in each state of its controls."""

from typing import Any

from measurepress.articles.mistakes import Mistake
from measurepress.articles.values.comparisons import identity, require_held
from measurepress.articles.values.rows import (
    Rows,
    Table,
    as_rows,
    as_table,
    column,
    require_column,
    varying_columns,
)
from measurepress.articles.values.wording import InUnits, briefly
from measurepress.measuring.imports.columns import Columns
from measurepress.problems import suggest

MAX_TABLES = 16


class Index:
    def __init__(self, table: Any) -> None:
        self.table, self.rows = table, as_table(table)
        self._present: dict[str, set[Any]] = {}
        self._groups: dict[tuple[str, ...], dict[Any, Rows]] = {}

    def matching(self, wanted: dict[str, Any]) -> Rows:
        names = tuple(wanted)
        if names not in self._groups:
            groups = self._groups[names] = {}
            for row in self.rows:
                groups.setdefault(tuple(identity(row.get(name)) for name in names), []).append(row)
        return self._groups[names].get(tuple(map(identity, wanted.values())), [])

    def require_present(self, name: str, options: list[Any]) -> None:
        """A misspelt name would otherwise leave a series out of a chart without a word."""
        if name not in self._present:
            self._present[name] = set(map(identity, self._cells(name)))
        for option in options:
            if self.rows and (identity(option) not in self._present[name] or isinstance(option, InUnits)):
                cells = self._cells(name)
                require_held(cells, [option], f"the column '{name}'")
                raise Mistake(
                    f"no row has {name} = {briefly(option)}{suggest(str(option), set(map(str, cells)))}"
                )

    def _cells(self, name: str) -> list[Any]:
        require_column(self.rows, name)
        return self.rows.distinct(name) if isinstance(self.rows, Columns) else column(self.rows, name)


class Indexes:
    """Of the tables that were asked last. Each index holds its table, so no other can take that id."""

    def __init__(self) -> None:
        self._by_id: dict[int, Index] = {}

    def of(self, table: Any) -> Index:
        index = self._by_id.pop(id(table), None) or Index(table)
        self._by_id[id(table)] = index
        if len(self._by_id) > MAX_TABLES:
            del self._by_id[next(iter(self._by_id))]
        return index


def where(table: Any, /, **wanted: Any) -> Table:
    """A list of wanted values means any of them."""
    index = table if isinstance(table, Index) else Index(table)
    for name, value in wanted.items():
        index.require_present(name, value if isinstance(value, list) else [value])
    if isinstance(index.rows, Columns):
        return _long_where(index.rows, wanted)
    rows = index.matching({name: value for name, value in wanted.items() if not isinstance(value, list)})
    for name, options in wanted.items():
        if isinstance(options, list):
            identities = set(map(identity, options))
            rows = [row for row in rows if identity(row.get(name)) in identities]
    return rows


def _long_where(table: Columns, wanted: dict[str, Any]) -> Table:
    mask: Any = True
    for name, value in wanted.items():
        identities = set(map(identity, value if isinstance(value, list) else [value]))
        mask &= table.marked(name, [identity(cell) in identities for cell in table.distinct(name)])
    return table.taken(mask).as_value() if wanted else table


def one(table: Any, /, **wanted: Any) -> dict[str, Any]:
    rows = where(table, **wanted)
    if len(rows) != 1:
        varying = varying_columns(rows)
        advice = f"; they differ in {', '.join(varying[:6])}" if varying else ""
        raise Mistake(f"'one' needs exactly one row, but {len(rows)} match{advice}")
    return as_rows(rows)[0]

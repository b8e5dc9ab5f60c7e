"""Tables of measured rows, and the filters that cut them."""

from collections.abc import Iterable
from typing import Any

from measurepress.articles.mistakes import Mistake
from measurepress.articles.values.arithmetic import mean
from measurepress.articles.values.comparisons import identity
from measurepress.articles.values.wording import briefly, kind_of
from measurepress.measuring.imports.columns import Columns
from measurepress.problems import suggest

Rows = list[dict[str, Any]]


def look_up(holder: Any, key: Any, source: str = "this") -> Any:
    """Keys and indexes only: `result.values` is data and never a method."""
    if isinstance(holder, dict) and isinstance(key, str | int | float):
        if str(key) not in holder:
            raise Mistake(f"{source} has no '{key}'{suggest(str(key), holder)}")
        return holder[str(key)]
    if isinstance(holder, list | str) and isinstance(key, int | slice):
        if isinstance(key, int) and not -len(holder) <= key < len(holder):
            raise Mistake(f"{source} has no item {key}; it has {len(holder)}, counted from 0")
        return holder[key]
    is_table = kind_of(holder) == "a whole table"
    advice = f"; pick a row with '| one(...)', or take '| column({briefly(key)})'" if is_table else ""
    raise Mistake(f"{source} is {kind_of(holder)}, which has no {briefly(key)}{advice}")


def as_rows(table: Any, source: str = "this") -> Rows:
    if isinstance(table, Columns):
        return list(table.rows)
    if isinstance(table, list | tuple) and all(isinstance(row, dict) for row in table):
        return list(table)
    if isinstance(table, dict) and table and all(isinstance(cells, list) for cells in table.values()):
        if len(set(map(len, table.values()))) > 1:
            lengths = ", ".join(f"{name} has {len(cells)}" for name, cells in table.items())
            raise Mistake(f"the columns of {source} differ in length: {lengths}")
        return [dict(zip(table, cells, strict=True)) for cells in zip(*table.values(), strict=True)]
    inner = [key for key, item in table.items() if isinstance(item, list)] if isinstance(table, dict) else []
    advice = f"did you mean its '{inner[0]}'?" if inner else "give a list of rows, or a dict of columns"
    raise Mistake(f"{source} is {kind_of(table)}, not a table; {advice}")


def as_table(table: Any, source: str = "this") -> Rows | Columns:
    """As `as_rows`, but a long table stays in its columns."""
    return table if isinstance(table, Columns) else as_rows(table, source)


def as_columns(table: Rows | Columns, names: Iterable[str]) -> Columns:
    names = list(names)
    for name in names:
        require_column(table, name)
    if isinstance(table, Columns):
        return Columns({name: table.by_name[name] for name in names})
    return Columns.of(table, names)


def column_names(rows: Rows | Columns) -> list[str]:
    if isinstance(rows, Columns):
        return list(rows.by_name)
    return list(dict.fromkeys(name for row in rows for name in row))


def require_column(rows: Rows | Columns, name: object) -> None:
    if rows and not (name in rows.by_name if isinstance(rows, Columns) else any(name in row for row in rows)):
        raise Mistake(f"there is no column '{name}'{suggest(str(name), column_names(rows))}")


def column(table: Any, name: str) -> list[Any]:
    rows = as_table(table)
    require_column(rows, name)
    return rows.by_name[name].cells() if isinstance(rows, Columns) else [row.get(name) for row in rows]


def unnest(table: Any, name: str) -> Rows:
    """The rows of the tables in one column, each with the other cells of the row that held it."""
    rows = as_rows(table)
    require_column(rows, name)
    unnested = []
    for row in rows:
        outer = {key: cell for key, cell in row.items() if key != name}
        unnested += [outer | inner for inner in as_rows(row.get(name), f"'{name}'")]
    return unnested


def summarise(table: Any, name: str, by: str | list[str] | tuple[str, ...] = ()) -> Rows:
    """One row for each group, with the column's mean (under its own name), min and max."""
    rows, keys = as_rows(table), [by] if isinstance(by, str) else list(by)
    for key in (name, *keys):
        require_column(rows, key)
    if len({name, *keys, "min", "max"}) < len(set(keys)) + 3:
        raise Mistake(
            f"'summarise' makes the columns '{name}', 'min' and 'max'; those and 'by' must all differ"
        )
    groups: dict[Any, Rows] = {}
    for row in rows:
        groups.setdefault(tuple(identity(row.get(key)) for key in keys), []).append(row)
    return [_summary(group, name, keys) for group in groups.values()]


def _summary(group: Rows, name: str, keys: list[str]) -> dict[str, Any]:
    cells: list[Any] = [row.get(name) for row in group]
    return {key: group[0].get(key) for key in keys} | {
        name: mean(cells),
        "min": min(cells),
        "max": max(cells),
    }

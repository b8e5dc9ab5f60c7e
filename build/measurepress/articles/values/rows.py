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
Table = Rows | Columns


def look_up(holder: Any, key: Any, source: str = "this") -> Any:
    """Keys and indexes only: `result.values` is data and never a method."""
    if isinstance(holder, dict) and isinstance(key, str | int | float):
        if str(key) not in holder:
            raise Mistake(f"{source} has no '{key}'{suggest(str(key), holder)}")
        return holder[str(key)]
    if isinstance(holder, list | str | Columns) and isinstance(key, int | slice):
        if isinstance(key, int) and not -len(holder) <= key < len(holder):
            raise Mistake(f"{source} has no item {key}; it has {len(holder)}, counted from 0")
        if isinstance(holder, Columns):
            return holder.taken([key]).rows[0] if isinstance(key, int) else holder.taken(key).as_value()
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


def as_table(table: Any, source: str = "this") -> Table:
    """As `as_rows`, but a long table stays in its columns."""
    return table if isinstance(table, Columns) else as_rows(table, source)


def as_columns(table: Table, names: Iterable[str]) -> Columns:
    names = list(names)
    for name in names:
        require_column(table, name)
    if isinstance(table, Columns):
        return Columns({name: table.by_name[name] for name in names})
    return Columns.of(table, names)


def column_names(rows: Table) -> list[str]:
    if isinstance(rows, Columns):
        return list(rows.by_name)
    return list(dict.fromkeys(name for row in rows for name in row))


def require_column(rows: Table, name: object) -> None:
    if rows and not (name in rows.by_name if isinstance(rows, Columns) else any(name in row for row in rows)):
        raise Mistake(f"there is no column '{name}'{suggest(str(name), column_names(rows))}")


def column(table: Any, name: str) -> list[Any]:
    rows = as_table(table)
    require_column(rows, name)
    return cells_in(rows, name)


def unnest(table: Any, name: str) -> Rows:
    """The rows of the tables in one column, each with the other cells of the row that held it."""
    rows = as_rows(table)
    require_column(rows, name)
    unnested = []
    for row in rows:
        outer = {key: cell for key, cell in row.items() if key != name}
        unnested += [outer | inner for inner in as_rows(row.get(name), f"'{name}'")]
    return unnested


def names_in(given: Any, what: str) -> list[str]:
    """One column's name, or a list of them."""
    names = list(given) if isinstance(given, list | tuple) else [given]
    if not all(isinstance(name, str) for name in names):
        raise Mistake(f"{what} must be the name of a column or a list of them, not {briefly(given)}")
    return names


def groups_of(table: Table, keys: list[str]) -> list[tuple[dict[str, Any], Table]]:
    """Each combination of these columns' cells, in order of appearance, with its rows."""
    for key in keys:
        require_column(table, key)
    if isinstance(table, Columns):
        return [(key, table.taken(places)) for key, places in table.groups(keys)]
    return [({key: rows[0].get(key) for key in keys}, rows) for rows in grouped(table, keys)]


def grouped(rows: Rows, keys: list[str]) -> list[Rows]:
    groups: dict[Any, Rows] = {}
    for row in rows:
        groups.setdefault(tuple([identity(row.get(key)) for key in keys]), []).append(row)
    return list(groups.values())


def cells_in(group: Table, name: str) -> list[Any]:
    """As `column`, of a part of a table, in which no row need have the name."""
    return group.by_name[name].cells() if isinstance(group, Columns) else [row.get(name) for row in group]


def varying_columns(rows: Table) -> list[str]:
    return [name for name in column_names(rows) if len(set(map(identity, cells_in(rows, name)))) > 1]


def at_end(index: int, values: Any, by: Any = None) -> Any:
    """`first` and `last`. With `by`, that row of each group, such as the last step of each run."""
    if by is not None:
        return [look_up(rows, index) for _, rows in groups_of(as_table(values), names_in(by, "'by'"))]
    items = values if isinstance(values, Columns | list) else list(values)
    if not items:
        raise Mistake(f"'{'last' if index else 'first'}' found nothing, for the list is empty")
    return look_up(items, index)


def summarise(table: Any, name: Any, by: Any = ()) -> Rows:
    """One row for each group, with the mean of each column under its own name, and its extremes."""
    table, names, keys = as_table(table), names_in(name, "what to summarise"), names_in(by, "'by'")
    made = {
        each: (each, *(f"{each}_{end}" if name != each else end for end in ("min", "max"))) for each in names
    }
    new = [title for titles in made.values() for title in titles]
    for each in names:
        require_column(table, each)
    if len({*new, *keys}) < len(set(keys)) + len(new) or not names:
        listed = ", ".join(f"'{title}'" for title in new[:-1]) + f" and '{new[-1]}'" if new else "of none"
        raise Mistake(f"'summarise' makes the columns {listed}; those and 'by' must all differ")
    summaries = []
    for key, group in groups_of(table, keys):
        for each, titles in made.items():
            if None in (cells := cells_in(group, each)):
                advice = f"to average the others, leave them out with '| rejectattr({each!r}, \"none\")'"
                raise Mistake(f"a mean needs numbers, but found null in some rows of '{each}'; {advice}")
            key |= zip(titles, (mean(cells), min(cells), max(cells)), strict=True)
        summaries.append(key)
    return summaries

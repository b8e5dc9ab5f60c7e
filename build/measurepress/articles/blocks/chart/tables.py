"""From a table, and the options that name its columns, to a plot."""

from typing import Any

from measurepress.articles.blocks.chart.choices import with_exact_choices
from measurepress.articles.blocks.chart.dates import in_one_zone
from measurepress.articles.blocks.chart.heatmaps import pivot
from measurepress.articles.blocks.chart.misleading import refuse_misleading
from measurepress.articles.blocks.chart.plot import GROUPING, MOST_POINTS, Plot, amount_axis, place_axis
from measurepress.articles.blocks.chart.series import name_wide_series, with_text_labels
from measurepress.articles.blocks.chart.spread import (
    MAX_ROWS,
    Statistics,
    Worked,
    are_even,
    in_order,
    means_at_places,
    too_many_rows,
)
from measurepress.articles.blocks.data import DataBlock
from measurepress.articles.mistakes import Mistake, on_line, raise_all, refuse_unknown
from measurepress.articles.values.rows import Rows, as_rows, column_names, require_column
from measurepress.articles.values.wording import is_number
from measurepress.measuring.imports.columns import Columns

COLUMN_OPTIONS = (
    *GROUPING,
    *"x y z r theta a b c size text base names values parents ids path dimensions x_start x_end hover_name"
    " hover_data custom_data error_x error_x_minus error_y error_y_minus error_z error_z_minus band".split(),
)
IMPLIED_COLUMNS = (
    "value",
    "variable",
    "index",
    "count",
    "min",
    "max",
    "low",
    "high",
    "runs",
)  # Plotly or we make these


def plot_of_table(
    block: DataBlock, kind: str, table: Rows | Columns, options: dict[str, Any], wanted: Statistics
) -> Plot:
    used = _used_columns(block, table, options)
    if not options.get("labels", {}).keys() <= set(used):
        implied = ("x", "y", "color") if kind == "imshow" else IMPLIED_COLUMNS
        refuse_unknown_labels(block, options, [*column_names(table), *implied])
    if wanted.spread:
        with on_line(block.line_of("spread")):
            require_column(table, wanted.spread)
    with on_line(block.line_of("spread") if wanted.spread else block.data_line):
        worked = _as_curves(table, used, options, wanted) if kind == "line" else None
    with on_line(block.data_line):
        rows = worked.rows if worked else _few_enough(kind, table, used, options)
    _refuse_undrawable(block, kind, rows, used, worked.options if worked else options)
    if kind == "imshow":
        return pivot(block, rows, options)
    if "orientation" not in options and kind in ("bar", "scatter") and _is_sideways(rows, options):
        options["orientation"] = "h"
    if wanted.spread and not worked:
        with on_line(block.line_of("spread")):
            means = means_at_places(rows, used, options, wanted)
        rows, used, options, notes = (
            means._replace(rows=in_order(means.rows, options)) if kind == "line" else means
        )
    else:
        rows, used, options, notes = worked or (rows, used, options, [])
    with on_line(block.data_line):
        plot = _checked(kind, rows, used, options)
    if wanted.smooth and not worked:
        advice = "give it numbers as 'y', and sort the rows with '| sort(attribute=...)'"
        raise Mistake(f"'smooth' needs a line whose 'x' rises; {advice}", block.line_of("smooth"))
    with on_line(block.line_of("category_orders")):
        return name_wide_series(with_exact_choices(plot))._replace(notes=tuple(notes))


def _checked(kind: str, rows: Rows, used: list[str], options: dict[str, Any]) -> Plot:
    plot = Plot(kind, {name: [row.get(name) for row in rows] for name in used}, options)
    plot = in_one_zone(with_text_labels(plot))
    refuse_misleading(plot, rows)
    return plot


def _as_curves(
    table: Rows | Columns, used: list[str], options: dict[str, Any], wanted: Statistics
) -> Worked | None:
    """None for the rows of a tidy sweep, which are spared the wait for NumPy."""
    place, given = options.get(place_axis(options)), options.get(amount_axis(options))
    if not isinstance(place, str) or not isinstance(given, str | list):
        return None
    if isinstance(table, list) and len(table) <= MOST_POINTS and not wanted.smooth:
        names = given if isinstance(given, list) else [given]
        is_whole = all(row.get(name) is not None for name in names for row in table)
        if is_whole and (not wanted.spread or (names != given and are_even(table, options, wanted.spread))):
            return None
    from measurepress.articles.blocks.chart.lines import lines_of

    return lines_of(table, used, options, wanted)


def _few_enough(kind: str, table: Rows | Columns, used: list[str], options: dict[str, Any]) -> Rows:
    if isinstance(table, list) or len(table) <= MAX_ROWS:
        return as_rows(table)
    if kind == "line" and isinstance(place := options.get(place_axis(options)), str):
        # Most likely several runs share a line, which their first steps are enough to show.
        firsts = table.marked(place, [index < 20 for index in range(len(table.distinct(place)))])
        _checked(kind, table.taken(firsts).taken(slice(MAX_ROWS)).rows, used, options)
    raise too_many_rows(len(table))


def _used_columns(block: DataBlock, rows: Rows | Columns, options: dict[str, Any]) -> list[str]:
    used: dict[str, None] = {}
    mistakes = []
    for key in [key for key in options if key in COLUMN_OPTIONS and options[key] is not None]:
        given = options[key]
        names = [str(name) for name in (given if isinstance(given, list | dict) else [given])]
        if not isinstance(given, dict):
            options[key] = names if isinstance(given, list) else names[0]
        for name in names:
            try:
                require_column(rows, name)
            except Mistake as mistake:
                mistakes.append(Mistake(mistake.message, block.line_of(key)))
        used |= dict.fromkeys(names)
    raise_all(mistakes)
    if not used:
        raise Mistake("this chart needs columns to show, such as 'x:' and 'y:'")
    return list(used)


def _refuse_undrawable(
    block: DataBlock, kind: str, rows: Rows, used: list[str], options: dict[str, Any]
) -> None:
    for name in used:
        if any(type(row.get(name)) in (list, dict) for row in rows):
            advice = f"open it with '| unnest({name!r})'"
            raise Mistake(f"the column '{name}' holds lists; {advice}", block.data_line)
    for key in GROUPING if kind != "imshow" else ():
        group = options.get(key)
        if isinstance(group, str) and any(row.get(group) is None for row in rows):  # Plotly would drop them
            raise Mistake(
                f"some rows have no '{group}'; give them one, or leave them out", block.line_of(key)
            )


def _is_sideways(rows: Rows, options: dict[str, Any]) -> bool:
    x, y = options.get("x"), options.get("y")
    if not isinstance(x, str) or not isinstance(y, str):
        return False
    has_names = any(isinstance(row.get(y), str | bool) for row in rows)
    has_amounts = any(isinstance(row.get(y), float) for row in rows)
    return has_names and not has_amounts and all(is_number(row.get(x)) or row.get(x) is None for row in rows)


def refuse_unknown_labels(block: DataBlock, options: dict[str, Any], known: list[str]) -> None:
    refuse_unknown(
        "column in 'labels',", options.get("labels") or (), known, lambda _: block.line_of("labels")
    )

"""Rows that Plotly would draw without complaint, and wrongly."""

from collections import Counter
from itertools import pairwise
from typing import Any

from measurepress.articles.blocks.chart.plot import GROUPING, Plot, amount_axis, place_axis
from measurepress.articles.blocks.chart.series import BARS, first_twins, is_text, place_column
from measurepress.articles.blocks.chart.text import reads_as_number
from measurepress.articles.blocks.chart.trees import refuse_broken_tree
from measurepress.articles.mistakes import Mistake
from measurepress.articles.values.moments import is_date
from measurepress.articles.values.rows import Rows, column_names
from measurepress.articles.values.wording import briefly, is_number

STACKING = ("stack", "relative", "overlay")
SLICED = ("pie", "funnel_area")
JOINED = ("line", "area")
SHARES = ("values", "a", "b", "c")
AMOUNTS = (*SHARES, "r", "size", *(f"error_{letter}{side}" for letter in "xyz" for side in ("", "_minus")))
MEASURING = (*JOINED, "bar", "scatter", "box", "violin", "strip")
DRAW_THE_MEAN = "work out their mean first"


class Misleading(Mistake):
    """A script that returns a whole figure needs other advice than a block does."""

    def __init__(self, fault: str, for_a_block: str, for_a_script: str = "") -> None:
        super().__init__(f"{fault}; {for_a_block}")
        self.fault, self.for_a_script = fault, for_a_script or for_a_block

    def __reduce__(self) -> tuple[Any, ...]:
        return Mistake, (self.message, self.line)  # for its way back from another process


def refuse_misleading(plot: Plot, rows: Rows) -> None:
    """`rows` are the plot's, with their other columns, and with cells that are not yet labels."""
    _refuse_text_as_amount(plot, rows)
    _refuse_text_in_sums(plot, rows)
    _refuse_lost_values(plot)
    _refuse_summed_bars(plot, rows)
    _refuse_summed_slices(plot)
    _refuse_joined_repeats(plot, rows)
    refuse_broken_tree(plot)


def _refuse_text_as_amount(plot: Plot, rows: Rows) -> None:
    """One text makes a whole axis one of labels, on which numbers stand in the order of their rows."""
    options = plot.options
    place, amount = options.get(place_axis(options)), options.get(amount_axis(options))
    if plot.kind not in MEASURING or not place or not is_text(plot, amount):
        return
    cells = [row.get(str(amount)) for row in rows if row.get(str(amount)) is not None]
    is_mixed = any(isinstance(cell, float) or (plot.kind in JOINED and is_number(cell)) for cell in cells)
    are_numerals = plot.kind in JOINED and all(map(reads_as_number, cells))
    if is_mixed or (is_text(plot, place) and (are_numerals or plot.kind == "bar")):
        text = next(cell for cell in cells if not is_number(cell))
        orientation = "v" if options.get("orientation") == "h" else "h"
        advice = "give numbers, with None for a missing one, or say {} if these are labels"
        raise Misleading(
            f"'{amount}' holds {text!r}, so its values would not be drawn to scale",
            advice.format(f"'orientation: {orientation}'"),
            advice.format(f"orientation='{orientation}'"),
        )


def _refuse_text_in_sums(plot: Plot, rows: Rows) -> None:
    """Where Plotly can only calculate, it reads "3.10" as 3.1 and leaves other text out."""
    for name in plot.columns(_calculated(plot)):
        for cell in (row.get(name) for row in rows):
            if cell is not None and not is_number(cell) and not (plot.kind == "ecdf" and is_date(cell)):
                advice = "give numbers, with None for a missing one"
                raise Mistake(f"'{name}' holds {briefly(cell)}, which cannot be drawn to scale; {advice}")
    for name in plot.columns(("x_start", "x_end")):
        if not all(map(is_date, plot.data[name])):
            advice = "for numbers, draw 'kind: bar' with the start as 'base' and the length as 'x'"
            raise Mistake(f"a timeline needs a date such as 2024-03-01 in each '{name}'; {advice}")


def _calculated(plot: Plot) -> list[str]:
    """The options whose columns must hold numbers."""
    options = plot.options
    wide = [axis for axis in "xy" if isinstance(options.get(axis), list)] if plot.kind in MEASURING else []
    keys = [*AMOUNTS, *wide]
    if plot.kind == "ecdf":
        return [*keys, "x", "y"]
    if options.get("histfunc") == "count":
        return keys
    if plot.kind == "histogram" and is_text(plot, options.get("x")) and is_text(plot, options.get("y")):
        return [*keys, amount_axis(options)]
    return [*keys, "z"] if plot.kind.startswith("density") else keys


def _refuse_lost_values(plot: Plot) -> None:
    options = plot.options
    for name in plot.columns(SHARES):
        if (lost := _lowest(plot.data[name])) < 0:
            raise Mistake(f"{name} = {lost:g} cannot be a share of a whole; draw bars instead")
    for name in plot.columns([amount_axis(options)]):
        if plot.kind == "area" and None in plot.data[name]:
            raise Mistake(f"an area would show a missing '{name}' as zero; draw a line, which leaves a gap")


def _lowest(cells: list[Any]) -> float:
    return float(min((cell for cell in cells if isinstance(cell, int | float)), default=1))


def _refuse_summed_bars(plot: Plot, rows: Rows) -> None:
    options, place = plot.options, place_column(plot)
    if plot.kind not in BARS or not place or options.get("barmode") in STACKING or "base" in options:
        return
    if plot.kind == "bar" and not (options.get("x") and options.get("y")):  # its bars count the rows
        return
    groups = [name for name in plot.columns(GROUPING) if name != options.get("color") or is_text(plot, name)]
    twins = first_twins(plot, [place, *groups])
    if twins:
        first, second = (rows[index] for index in twins)
        unused = [name for name in column_names([first, second]) if name not in plot.data]
        varying = next((name for name in unused if first.get(name) != second.get(name)), "seed")
        raise Misleading(
            f"several rows have {place} = {first.get(place)!r}, and their bars would be added up",
            f"draw their mean with 'spread: {varying}', tell them apart with 'color:',"
            " or ask for 'barmode: stack'",
            f"{DRAW_THE_MEAN}, or set barmode='stack' if their sum is meant",
        )


def _refuse_summed_slices(plot: Plot) -> None:
    if plot.kind not in SLICED or len(plot.columns(("names", "values"))) < 2:  # or it counts the rows
        return
    names, values = plot.options["names"], plot.options["values"]
    twins = first_twins(plot, plot.columns(("names", "facet_row", "facet_col")))
    if twins:
        raise Misleading(
            f"several rows have {names} = {plot.data[names][twins[0]]!r}, and would be added up",
            f"draw their mean with '| summarise({values!r}, by={names!r})', or their sum as a sunburst with"
            f" 'path: [{names}]'",
            "work out their mean or their sum first",
        )


def _refuse_joined_repeats(plot: Plot, rows: Rows) -> None:
    """A path may pass an x twice, so only what looks like several runs over the same places is refused."""
    place = plot.options.get(place_axis(plot.options))
    if plot.kind not in JOINED or not isinstance(place, str) or "line_shape" in plot.options:
        return
    groups = plot.columns(GROUPING)
    if not first_twins(plot, [place, *groups]):
        return
    series: dict[tuple[Any, ...], Rows] = {}
    for index, row in enumerate(rows):
        series.setdefault(tuple(plot.data[name][index] for name in groups), []).append(row)
    amounts = [name for name in plot.columns("xy") if name != place]
    for some in series.values():
        counts = Counter(row.get(place) for row in some)
        if len(counts) == len(some) or _is_staircase(some, place, amounts):
            continue
        unused = (name for name in column_names(some) if name not in plot.data)
        run = next((name for name in unused if _names_runs(name, some, place)), None)
        if run or min(counts.values()) >= 3:
            raise Misleading(
                f"several rows have {place} = {counts.most_common(1)[0][0]!r}, and one {plot.kind} would"
                " zigzag through them",
                _how_to_part(plot, run, amounts, [place, *groups]),
                f"{DRAW_THE_MEAN}, give each run a line of its own,"
                " or set line_shape='linear' if it is a path",
            )


def _is_staircase(rows: Rows, place: str, amounts: list[str]) -> bool:
    """It never turns back, and goes straight up or straight along, as a ROC curve does."""
    stops = [rows[0].get(place)]
    for before, after in pairwise(rows):
        if before.get(place) != after.get(place):
            stops.append(after.get(place))
            if any(before.get(name) != after.get(name) for name in amounts):
                return False
    return len(set(stops)) == len(stops) > 1


def _names_runs(name: str, rows: Rows, place: str) -> bool:
    """Whether each of its values, as each seed does, comes once at most of the places."""
    pairs = {(row.get(place), repr(row.get(name))) for row in rows}
    places, runs = (len(set(each)) for each in zip(*pairs, strict=True))
    return len(pairs) == len(rows) and len(rows) >= 2 / 3 * places * runs


def _how_to_part(plot: Plot, run: str | None, amounts: list[str], by: list[str]) -> str:
    if run and plot.kind == "line" and len(amounts) == 1:
        mean = f"spread: {run}"
    else:
        mean = f"| summarise({next(iter(amounts), 'y')!r}, by={by})"
    apart = f"'color: {run}'" if run and not plot.options.get("color") else "'line_group:'"
    return (
        f"draw their mean with '{mean}', tell them apart with {apart},"
        " or say 'line_shape: linear' if they are one path"
    )

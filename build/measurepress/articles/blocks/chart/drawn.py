"""What Plotly would draw without complaint, and wrongly, whether a block or a script described it."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any

from measurepress.articles.blocks.chart.axes import Trace, axis_name, labels_on, values_by_axis
from measurepress.articles.blocks.chart.misleading import Misleading, refuse_misleading
from measurepress.articles.blocks.chart.plot import Plot, amount_axis, place_axis
from measurepress.articles.blocks.chart.text import as_seen
from measurepress.articles.mistakes import Mistake
from measurepress.articles.values.moments import moment_of
from measurepress.articles.values.wording import is_number
from measurepress.patterns import regex

NAMES_RUNS = regex(r"(?i)(\w+[ _])?(seed|run|trial|fold|repeat|replicate)s?([ _]?id)?")
# For each type of trace: the kind of chart that draws it, and which of its lists each option names.
UPRIGHT = {"x": "x", "y": "y"}
TREE = {"names": "labels", "values": "values", "parents": "parents", "ids": "ids"}
KINDS = {
    "bar": ("bar", UPRIGHT),
    "funnel": ("funnel", UPRIGHT),
    "scatter": ("scatter", UPRIGHT),
    "box": ("box", UPRIGHT),
    "violin": ("violin", UPRIGHT),
    "barpolar": ("bar_polar", {"r": "r", "theta": "theta"}),
    "scatterternary": ("scatter_ternary", {"a": "a", "b": "b", "c": "c"}),
    "pie": ("pie", {"names": "labels", "values": "values"}),
    "funnelarea": ("funnel_area", {"names": "labels", "values": "values"}),
    **{kind: (kind, TREE) for kind in ("treemap", "sunburst", "icicle")},
}


def refuse_misdrawn(plot: Plot, traces: list[Trace], layout: dict[str, Any]) -> None:
    """The axes have their types by now. A block's own rows were checked before, with their other columns."""
    values = values_by_axis(traces)
    try:
        if plot.kind == "figure":
            _refuse_stacked_runs(traces, layout)
        for trace in traces:
            if plot.kind == "figure" and (as_plot := _plot_of(trace, layout)):
                refuse_misleading(as_plot, as_plot.rows())
            if _is_curve(trace):
                _refuse_scribble(plot, trace, layout, values)
            _refuse_lost_on_log(plot, trace, layout)
    except Misleading as found:
        if plot.kind != "figure":
            raise
        raise Mistake(f"in this figure, {as_seen(found.fault)}; {found.for_a_script}") from None


def _refuse_stacked_runs(traces: list[Trace], layout: dict[str, Any]) -> None:
    """Plotly Express stacks colours unasked. That is right for the parts of a whole, which runs are not."""
    column = layout.get("legend", {}).get("title", {}).get("text") or ""
    if layout.get("barmode") != "relative" or not NAMES_RUNS.fullmatch(column):
        return
    places = [
        (trace.get("xaxis"), trace.get("yaxis"), repr(place))
        for trace in traces
        if trace["type"] == "bar"
        for place in trace.get(place_axis(trace)) or ()
    ]
    if len(set(places)) < len(places):
        advice = "work out their mean first, or set barmode='group' to show each"
        raise Misleading(f"the bars for each {column} would be added up", advice)


def _is_curve(trace: Trace) -> bool:
    """A line that is not said to be a path or an outline."""
    is_line = trace["type"].removesuffix("gl") == "scatter" and "lines" in trace.get("mode", "lines")
    is_path = trace.get("line", {}).get("shape") == "linear" or trace.get("fill") in ("toself", "tonext")
    return is_line and not is_path and "x" in trace and "y" in trace


def _plot_of(trace: Trace, layout: dict[str, Any]) -> Plot | None:
    """The block that would draw the same."""
    kind, lists = KINDS.get(trace["type"].removesuffix("gl"), ("", {}))
    options: dict[str, Any] = {option: key for option, key in lists.items() if trace.get(key)}
    count = min((len(trace[key]) for key in options.values()), default=0)
    data = {key: trace[key][:count] for key in options.values()}
    if not count or any(isinstance(cells[0], list) for cells in data.values()):  # labels in two levels
        return None
    options |= {key: trace[key] for key in ("orientation", "base", "branchvalues") if key in trace}
    counts_rows = kind == "bar" and set(data.get(amount_axis(trace), ())) == {1}
    # "relative" is what Plotly Express sets unasked, so only the other modes say that a sum is meant.
    if counts_rows or layout.get("polar" if kind == "bar_polar" else "", layout).get("barmode") in (
        "stack",
        "overlay",
    ):
        options["barmode"] = "stack"
    if _is_curve(trace) and None not in data[place_axis(trace)]:  # those part one trace into several lines
        kind = "area" if "stackgroup" in trace else "line"
        options |= {"line_shape": trace["line"]["shape"]} if "shape" in trace.get("line", {}) else {}
    return Plot(kind, data, options)


def _refuse_scribble(plot: Plot, trace: Trace, layout: dict[str, Any], values: dict[str, list[Any]]) -> None:
    """An orbit turns back gently. Rows that are out of order turn back at a sharp corner."""
    along = place_axis(trace)
    xs = _positions(trace, along, layout, values)
    # Plotly Express calls any line with text as its y sideways, even yes and no over rising steps.
    if _goes_one_way(xs) or (along == "y" and _goes_one_way(_positions(trace, "x", layout, values))):
        return
    ys = _positions(trace, amount_axis(trace), layout, values)
    width, height = (_extent(each) for each in (xs, ys))
    points = enumerate(zip(xs, ys, strict=False))
    for is_gap, stroke in groupby(points, lambda point: None in point[1]):
        steps = [
            (index, (x1 - x0) / width, (y1 - y0) / height)
            for (index, (x0, y0)), (_, (x1, y1)) in pairwise([] if is_gap else stroke)
            if x1 != x0
        ]
        for (_, across, up), (index, next_across, next_up) in pairwise(steps):
            if across * next_across < 0 and across * next_across + up * next_up < -1e-12:
                name, (turn, after) = _column(plot, along), trace[along][index : index + 2]
                raise Misleading(
                    f"{name} goes back and forth, as from {turn!r} to {after!r}, so its line would zigzag",
                    f"sort the rows with '| sort(attribute={name!r})', or say 'line_shape: linear' if they"
                    " are one path",
                    "sort its points, give each run a line of its own, or set line_shape='linear' if it is"
                    " a path",
                )


def _goes_one_way(positions: list[Any]) -> bool:
    known = [each for each in positions if each is not None]
    return known == sorted(known) or known == sorted(known, reverse=True)


def _positions(trace: Trace, letter: str, layout: dict[str, Any], values: dict[str, list[Any]]) -> list[Any]:
    name, cells = axis_name(trace, letter), trace[letter]
    axis = layout.get(name, {})
    if any(isinstance(cell, list) for cell in cells[:1]):
        return []
    if axis.get("type") == "category":
        order = {label: place for place, label in enumerate(labels_on(name, values, layout))}
        return list(map(order.get, cells))
    if axis.get("type") == "date":
        return [cell if is_number(cell) else _seconds(cell) for cell in cells]
    return [cell if is_number(cell) else None for cell in cells]


def _seconds(date: Any) -> float | None:
    moment = moment_of(date)
    return (moment.replace(tzinfo=None) - moment.min).total_seconds() if moment else None


def _extent(positions: list[Any]) -> float:
    known = [each for each in positions if each is not None]
    return max(known, default=0) - min(known, default=0) or 1


def _refuse_lost_on_log(plot: Plot, trace: Trace, layout: dict[str, Any]) -> None:
    for letter in "xyzr":
        if letter == "r":
            axis = layout.get(trace.get("subplot", "polar"), {}).get("radialaxis", {})
        elif trace["type"].endswith("3d") or trace["type"] == "surface":
            axis = layout.get(trace.get("scene", "scene"), {}).get(f"{letter}axis", {})
        else:
            axis = layout.get(axis_name(trace, letter), {})
        is_share = plot.kind == "ecdf" and letter == amount_axis(trace)  # one that counts down ends at zero
        if axis.get("type") != "log" or "range" in axis or is_share:
            continue
        name, ranged = _column(plot, letter), "set the axis's range"
        for what, cells in _amounts(plot, trace, letter):
            if (lowest := min(filter(is_number, cells), default=1)) > 0:
                continue
            if what:
                other = "show 'uncertainty: range', or " * ("band_name" in plot.options)
                fault = f"a log axis has no place for {what} that reaches {name} = {lowest:g}"
                raise Misleading(
                    fault, f"{other}set 'range_{letter}' to cut it off", f"{ranged} to cut it off"
                )
            advice = f"leave such rows out with '| selectattr({name!r}, 'gt', 0)', or set 'range_{letter}'"
            fault = f"a log axis has no place for {name} = {lowest:g}"
            raise Misleading(fault, advice, f"leave such points out, or {ranged}")


def _amounts(plot: Plot, trace: Trace, letter: str) -> Iterator[tuple[str, list[Any]]]:
    """The trace's own values along one axis, and then the lower ends of what is drawn around them."""
    cells = trace.get(letter) or []
    yield "", cells
    if plot.options.get("band") and letter == amount_axis(trace):
        yield "a band", [end for point in trace.get("customdata", ()) for end in point[:2]]
    error = trace.get(f"error_{letter}", {})
    below = zip(cells, error.get("arrayminus") or error.get("array") or (), strict=False)
    yield "an error bar", [cell - reach for cell, reach in below if is_number(cell) and is_number(reach)]


def _column(plot: Plot, letter: str) -> str:
    given = plot.options.get(letter)
    return as_seen(given) if isinstance(given, str) else letter

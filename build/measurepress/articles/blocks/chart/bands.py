"""What is drawn with a series: its band, the runs behind it, and dots where its line would show nothing."""

from typing import Any

from measurepress.articles.blocks.chart.axes import Trace
from measurepress.articles.blocks.chart.marks import GREY
from measurepress.articles.blocks.chart.plot import amount_axis, place_axis
from measurepress.articles.values.arithmetic import numbers

SHARED = ("type", "xaxis", "yaxis", "legendgroup")
SILENT = {"showlegend": False, "hoverinfo": "skip"}
OPACITIES = {"raw": 0.25, "alone": 0.75}


def set_apart(traces: list[Trace], roles: dict[str, str], may_join: bool) -> tuple[list[Trace], list[Trace]]:
    """The single runs that stand behind the series, and then the rest. `roles` are those of `lines`."""
    behind: list[Trace] = []
    series: list[Trace] = []
    raw: dict[str, Trace] = {}
    for trace in traces:
        role = roles.get(trace["customdata"][0][-1]) if roles else None
        if role is None:
            series.append(trace)
            continue
        run = (
            _companion(trace)
            | {letter: trace[letter] for letter in "xy"}
            | {"orientation": trace["orientation"]}
        )
        colour = trace["line"]["color"]
        if role == "end":
            cross = {"symbol": "x", "size": 11, "color": colour, "line": {"width": 1, "color": "#fff"}}
            run |= {"mode": "markers", "marker": cross}
        else:
            run |= {"mode": "lines", "line": trace["line"] | {"width": 1}, "opacity": OPACITIES[role]}
        if role != "raw":  # raw values would get in the way of pointing at the smoothed line
            run |= {"hoverinfo": "all", "hovertemplate": trace.get("hovertemplate")}
        elif may_join and (first := raw.setdefault(repr([trace.get(key) for key in SHARED]), run)) is not run:
            # As one trace, ten runs are as faint where they overlap as a lone spike is.
            first |= {letter: [*first[letter], None, *run[letter]] for letter in "xy"}
            continue
        (series if role == "end" else behind).append(run)
    return behind, series


def with_bands(traces: list[Trace]) -> list[Trace]:
    """Lines get a band; points and bars, whiskers. Each trace has its two ends as custom data."""
    bands = []
    for trace in filter(lambda each: "customdata" in each, traces):
        lows, highs = ([point[end] for point in trace["customdata"]] for end in (0, 1))
        along, up = place_axis(trace), amount_axis(trace)
        numbers((value for value in (*lows, *highs, *trace.get(up, [""]), 0) if value is not None), "a band")
        if "lines" in trace.get("mode", ""):
            edge = _companion(trace) | {along: trace[along], "mode": "lines", "line": {"width": 0}}
            colour = trace["line"]["color"]
            faint = (colour if colour.startswith("#") and len(colour) == 7 else GREY) + "33"
            bands += [edge | {up: lows}, edge | {up: highs, "fill": f"tonext{up}", "fillcolor": faint}]
        else:
            _add_whiskers(trace, up, lows, highs)
    return bands + traces


def _add_whiskers(trace: Trace, axis: str, lows: list[Any], highs: list[Any]) -> None:
    above, below = (
        [None if None in (a, b) else abs(a - b) for a, b in zip(ends, trace[axis], strict=True)]
        for ends in (highs, lows)
    )
    trace[f"error_{axis}"] = {"array": above, "arrayminus": below, "thickness": 1.5, "width": 4}
    if trace["type"] == "bar":
        trace[f"error_{axis}"]["color"] = GREY
        trace.setdefault("insidetextanchor", "middle")  # clear of the whisker


def dots_for(traces: list[Trace], is_revealed: bool) -> list[Trace]:
    """A point with no neighbour makes no line, and neither does the first of a line that is revealed."""
    dots = []
    for trace in traces:
        if trace["type"] != "scatter" or trace.get("mode") != "lines" or "x" not in trace or "y" not in trace:
            continue
        if "stackgroup" in trace or trace.get("hoverinfo") == "skip":
            continue
        present = [False, *(None not in point for point in zip(trace["x"], trace["y"], strict=False)), False]
        starts = [index for index in range(len(present) - 2) if present[index + 1] and not present[index]]
        lonely = [index for index in starts if is_revealed or not present[index + 2]]
        if lonely:
            points = {letter: [trace[letter][index] for index in lonely] for letter in "xy"}
            marker = {"size": 6, "color": trace.get("line", {}).get("color", GREY)}
            dots.append(_companion(trace) | points | {"mode": "markers", "marker": marker})
    return dots


def _companion(trace: Trace) -> Trace:
    return {key: trace[key] for key in SHARED if key in trace} | SILENT

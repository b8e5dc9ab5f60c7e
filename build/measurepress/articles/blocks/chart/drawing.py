"""From a plot to Plotly's description of a figure."""

import base64
import json
from functools import partial
from typing import Any, NamedTuple

from measurepress.articles.blocks.chart.axes import Trace, set_axis_types
from measurepress.articles.blocks.chart.bands import dots_for, set_apart, with_bands
from measurepress.articles.blocks.chart.choices import choices_as_labels
from measurepress.articles.blocks.chart.dimensions import set_dimensions
from measurepress.articles.blocks.chart.drawn import refuse_misdrawn
from measurepress.articles.blocks.chart.facets import PANEL_HEIGHT, facet_grid, title_facets
from measurepress.articles.blocks.chart.fitting import WIDTHS, Fit, fit
from measurepress.articles.blocks.chart.hover import HOVER_PHRASES, word_hover_labels
from measurepress.articles.blocks.chart.marks import Axes, axes_of
from measurepress.articles.blocks.chart.outside import make_room_outside
from measurepress.articles.blocks.chart.places import arrange_places
from measurepress.articles.blocks.chart.plot import PART, Plot
from measurepress.articles.blocks.chart.text import BLANK, as_labels, as_text, wrapped
from measurepress.articles.blocks.data import DataBlock
from measurepress.articles.colours import series_in
from measurepress.articles.mistakes import Mistake, on_line
from measurepress.articles.page import Page
from measurepress.articles.words import Words
from measurepress.files import digest
from measurepress.parallel import in_batches
from measurepress.patterns import regex

DESIGN = 4  # raise this when our code draws the same plot differently, to retire what is in content/.stills/
REMOTE_TRACES = regex(r".*(geo|map|mapbox)$(?<!heatmap)(?<!treemap)|choropleth.*")
MAX_SVG_POINTS = 20_000
MAX_CELLS_AS_TEXT = 20_000
PLOTS_WORTH_A_PROCESS = 12
NOT_FOR_EXPRESS = ("band", "band_name", "is_thinned", "layout", "reveal", "roles", "traces")


class Drawing(NamedTuple):
    figure: str  # as JSON
    series: dict[int, str]  # those that need a colour, by the number of their marker
    traces: list[str]  # their types
    axes: Axes
    fits: list[Fit]  # for each width


def look_of(page: Page) -> str:
    """A digest of what decides how a plot is drawn, besides the plot."""
    reworded = [page.say.replaced[phrase] for phrase in HOVER_PHRASES if page.say.wording(phrase) != phrase]
    return digest(json.dumps([DESIGN, page.materials.chart_theme, *reworded]).encode())


def draw_all(plots: dict[str, Plot], block: DataBlock, page: Page) -> dict[str, Drawing]:
    """By key. Plotly is slow, so it is asked only about new plots, and on several cores if they are many."""
    theme = page.materials.chart_theme
    lines = {name: field.line for name, field in block.node.fields.items()} | {"data": block.data_line}
    suffix = look_of(page)
    new = [key for key in plots if key + suffix not in page.memo]
    if new and page.materials.on_new_chart:
        page.materials.on_new_chart()
    workers = min(page.materials.jobs, len(new) // PLOTS_WORTH_A_PROCESS)
    drawn = in_batches(partial(_draw_each, lines, theme, page.say), [plots[key] for key in new], workers)
    by_key = dict(zip(new, drawn, strict=True))
    return {key: page.memo.get(key + suffix, partial(by_key.get, key)) for key in plots}


def _draw_each(lines: dict[str, int], theme: dict[str, Any], say: Words, plots: list[Plot]) -> list[Drawing]:
    """`lines` locates each option."""
    from measurepress.articles.blocks.chart.express import ask_plotly, refusable

    drawings = []
    for plot in map(_as_text, plots):
        with on_line(lines["data"]), refusable(lines["data"]):
            updates = {key: plot.options.get(key) for key in ("layout", "traces")}
            traces, layout, series = ask_plotly(_for_express(plot), updates, theme, lines)
            drawings.append(_finish(plot, traces, layout, series, theme, say))
    return drawings


def _as_text(plot: Plot) -> Plot:
    options = as_text(plot.options)
    if plot.kind == "figure":
        return Plot(plot.kind, as_text(plot.data), options)
    if plot.kind == "imshow":
        labels = {axis: as_labels(plot.options[axis]) for axis in "xy" if options.get(axis)}
        return Plot(plot.kind, as_text(plot.data), options | labels)
    data = {name: as_labels(cells) for name, cells in plot.data.items()}
    for name in plot.columns(["parents"]):  # a root's is empty
        data[name] = ["" if cell == BLANK else cell for cell in data[name]]
    for name in plot.columns(["path"]):  # Plotly tells branches apart by joining their names with slashes
        data[name] = [cell and cell.replace("/", "&#47;") for cell in data[name]]
    options |= choices_as_labels(plot.options)
    return Plot(plot.kind, {as_text(name): cells for name, cells in data.items()}, options)


def _for_express(plot: Plot) -> Plot:
    options = {key: value for key, value in plot.options.items() if key not in NOT_FOR_EXPRESS}
    band = plot.options.get("band")
    if band:
        if not (isinstance(band, list) and len(band) == 2 and plot.kind in ("line", "scatter", "bar")):
            raise Mistake("a band needs two columns, such as [low, high], on a line, scatter or bar chart")
        options["custom_data"] = band
    if "roles" in plot.options:
        options["custom_data"] = [*(band or ()), PART]
    return plot._replace(options=options)


def _finish(
    plot: Plot,
    traces: list[Trace],
    layout: dict[str, Any],
    series: list[str],
    theme: dict[str, Any],
    say: Words,
) -> Drawing:
    if "images" in layout or any(REMOTE_TRACES.fullmatch(t["type"]) or "source" in t for t in traces):
        raise Mistake("a chart cannot hold maps or images, which Plotly fetches from other hosts")
    _choose_renderer(traces, may_use_webgl="reveal" not in plot.options)
    set_axis_types(traces, layout)
    set_dimensions(plot, traces, layout)
    arrange_places(plot, traces, layout)
    refuse_misdrawn(plot, traces, layout)
    title_facets(plot, layout)
    word_hover_labels(traces, layout, plot.options, say)
    for trace in traces:
        if "markers" in trace.get("mode", "") and "text" in trace["mode"]:
            trace.setdefault("textposition", "top center")  # Plotly would write over the marker
        if trace.get("name"):
            trace["name"] = "<br>".join(wrapped(trace["name"], 40, 3))
    make_room_outside(traces, layout)
    panels = facet_grid(plot)[1] * PANEL_HEIGHT + 60
    fits = [fit(traces, layout, width) for width in WIDTHS]
    fits = [each._replace(rows_height=max(each.rows_height, min(panels, 2000))) for each in fits]
    behind, traces = set_apart(
        traces, dict(plot.options.get("roles", ())), may_join="reveal" not in plot.options
    )
    dots = dots_for(traces, is_revealed="reveal" in plot.options)
    traces = [*behind, *(with_bands(traces) if plot.options.get("band") else traces), *dots]
    layout = {key: value for key, value in layout.items() if key not in ("width", "height")}
    layout["template"] = _template(theme, traces)
    figure = {"data": list(map(_compact, traces)), "layout": layout}
    text = json.dumps(figure, separators=(",", ":"), allow_nan=False)
    axes = axes_of(traces, layout)
    return Drawing(text, series_in(text, series), sorted({trace["type"] for trace in traces}), axes, fits)


def _template(theme: dict[str, Any], traces: list[Trace]) -> dict[str, Any]:
    template = {"layout": theme["layout"] | {"colorway": theme["palette"]}}
    if any(trace["type"] == "table" for trace in traces):  # white cells would hide dark mode's text
        clear = {"fill": {"color": "rgba(0,0,0,0)"}}
        template["data"] = {"table": [{"header": clear, "cells": clear}]}
    return template


def _choose_renderer(traces: list[Trace], may_use_webgl: bool) -> None:
    """WebGL needs `eval`, which a strict host forbids, so it is kept for more dots than SVG can bear."""
    scatters = [trace for trace in traces if trace["type"].removesuffix("gl") in ("scatter", "scatterpolar")]
    dots = sum(len(t.get("y") or t.get("r") or ()) for t in scatters if t.get("mode") == "markers")
    for trace in scatters:
        needs_webgl = may_use_webgl and dots > MAX_SVG_POINTS and trace.get("mode") == "markers"
        trace["type"] = trace["type"].removesuffix("gl") + ("gl" if needs_webgl else "")


def _compact(trace: Trace) -> Trace:
    """A large matrix goes as bytes, in single precision where that shows the same."""
    z = trace.get("z")
    if (
        trace["type"] != "heatmap"
        or not z
        or not isinstance(z[0], list)
        or len(z) * len(z[0]) < MAX_CELLS_AS_TEXT
    ):
        return trace
    import numpy

    cells = numpy.array(z, dtype="<f8")
    finite = cells[numpy.isfinite(cells)]
    largest = abs(finite).max(initial=0)
    if 1e-30 < largest < min(1e7, 100 * numpy.ptp(finite) if finite.size else 0):
        cells = cells.astype("<f4")
    data = base64.b64encode(cells.tobytes()).decode()
    return trace | {"z": {"dtype": f"f{cells.itemsize}", "bdata": data, "shape": f"{len(z)},{len(z[0])}"}}

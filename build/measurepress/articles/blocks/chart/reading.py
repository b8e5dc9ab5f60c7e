"""From a chart block in one state to its plot. This needs no Plotly unless it fails."""

from functools import partial
from typing import Any

from measurepress.articles.blocks.chart.heatmaps import matrix_plot
from measurepress.articles.blocks.chart.plot import OWN_KEYS, Plot
from measurepress.articles.blocks.chart.spread import Statistics
from measurepress.articles.blocks.chart.tables import plot_of_table, refuse_unknown_labels
from measurepress.articles.blocks.chart.tex import in_unicode
from measurepress.articles.blocks.chart.text import with_wording
from measurepress.articles.blocks.data import DataBlock
from measurepress.articles.memo import Memo
from measurepress.articles.mistakes import Mistake, on_line
from measurepress.articles.page import Page
from measurepress.articles.values.rows import as_table
from measurepress.articles.values.runs import read_uncertainty
from measurepress.articles.values.scope import State
from measurepress.articles.values.wording import is_number, kind_of, show
from measurepress.articles.words import Words
from measurepress.files import digest
from measurepress.problems import suggest

# Maps are left out: Plotly fetches their shapes and tiles from other hosts.
KINDS = (
    "line scatter bar area histogram box violin strip ecdf imshow density_heatmap density_contour pie funnel"
    " funnel_area treemap sunburst icicle timeline line_polar scatter_polar bar_polar line_ternary"
    " scatter_ternary line_3d scatter_3d scatter_matrix parallel_coordinates parallel_categories".split()
)
STATISTICS = ("spread", "uncertainty", "smooth")


def read_plot(block: DataBlock, state: State, page: Page) -> Plot:
    options = with_wording({key: block.setting(key, state) for key in block.settings if key not in OWN_KEYS})
    if "reveal" in block.settings:
        options["reveal"] = True
    with on_line(block.line_of("labels")):
        _read_labels(options)
    data, kind = block.data(state), block.setting("kind", state)
    is_figure = _is_figure(data, kind)
    if "figure" in block.node.fields and not is_figure:
        raise Mistake(f"{block.expression} is {kind_of(data)}, not a Plotly figure", block.data_line)
    with on_line(block.line_of("kind")):
        kind = "figure" if is_figure else _read_kind(kind)
    try:
        return _plot_of(block, kind, data, options, _read_statistics(block, kind, state, page.say), page.memo)
    except Mistake:
        # A misspelt option is the likelier cause. Only Plotly knows them all, so it is asked no sooner.
        from measurepress.articles.blocks.chart.express import refuse_unknown_options

        own = ("z", "color") if kind == "imshow" else ()
        refuse_unknown_options(kind, [key for key in block.settings if key not in own], block.line_of)
        raise


def _plot_of(
    block: DataBlock, kind: str, data: Any, options: dict[str, Any], wanted: Statistics, memo: Memo
) -> Plot:
    if kind == "imshow" and isinstance(data, list) and data and all(isinstance(row, list) for row in data):
        refuse_unknown_labels(block, options, ["x", "y", "color"])
        return matrix_plot(block, data, options)
    with on_line(block.data_line):
        if kind == "figure":
            return _figure_plot(data, options)
        table = as_table(data, block.expression)
        if not table:
            raise Mistake("this chart has no rows to show")
    make = partial(plot_of_table, block, kind, table, options, wanted)
    if isinstance(table, list):
        return make()
    # A long log's curves take seconds, which an edit of the prose need not wait for.
    columns = [(name, digest(column.values.tobytes()), column[1:]) for name, column in table.by_name.items()]
    return memo.get(digest(repr((kind, columns, options, wanted)).encode()), make)


def _read_labels(options: dict[str, Any]) -> None:
    if not (labels := options.get("labels")):
        options.pop("labels", None)
        return
    if not isinstance(labels, dict):
        raise Mistake("'labels' must give a label for each column, such as {rate: Rate}")
    options["labels"] = {name: "" if text is None else show(text, "a label") for name, text in labels.items()}


def _read_kind(kind: Any) -> str:
    if kind is None:
        raise Mistake("this chart needs a 'kind:', such as line, bar or scatter")
    name = str(kind).lower()
    if name not in (*KINDS, "heatmap"):
        raise Mistake(f"unknown chart kind '{name}'{suggest(name, [*KINDS, 'heatmap'])}")
    return "imshow" if name == "heatmap" else name


def _is_figure(data: Any, kind: Any) -> bool:
    traces = data.get("data") if isinstance(data, dict) else None
    if not isinstance(traces, list) or not all(isinstance(trace, dict) for trace in traces):
        return False
    return (kind is None or "layout" in data) and isinstance(data.get("layout") or {}, dict)


def _figure_plot(figure: dict[str, Any], options: dict[str, Any]) -> Plot:
    layout = {key: value for key, value in (figure.get("layout") or {}).items() if key != "template"}
    if figure.get("frames"):
        advice = "return the rows, and let a slider choose among them, as in 'data: rows | where(step=step)'"
        raise Mistake(f"this figure is an animation, which a chart cannot play; {advice}")
    for key, part in layout.items():
        if key in ("title", "annotations"):
            layout[key] = in_unicode(part, is_strict=key == "title")
        elif isinstance(part, dict) and "title" in part:
            layout[key] = part | {"title": in_unicode(part["title"])}
    traces = [
        trace | {"name": in_unicode(trace["name"], is_strict=False)} if "name" in trace else trace
        for trace in figure["data"]
    ]
    return Plot("figure", {"data": traces, "layout": layout}, options)


def _read_statistics(block: DataBlock, kind: str, state: State, say: Words) -> Statistics:
    spread, uncertainty, smooth = (block.setting(key, state) for key in STATISTICS)
    for key in STATISTICS if kind in ("figure", "imshow") else ():
        if key in block.settings:
            advice = "draw rows with 'kind:'" if kind == "figure" else "use '| summarise(...)' first"
            name = "whole figure" if kind == "figure" else "heatmap"
            raise Mistake(f"a {name} cannot take '{key}'; {advice}", block.line_of(key))
    with on_line(block.line_of("uncertainty")):
        if uncertainty is not None and not spread:
            raise Mistake("'uncertainty' needs the column that tells runs apart, such as 'spread: seed'")
        uncertainty = read_uncertainty(uncertainty, default="range")
    with on_line(block.line_of("smooth")):
        if smooth is not None and not (is_number(smooth) and 0 <= smooth < 1):
            raise Mistake("'smooth' must be a weight from 0 to below 1, such as 0.9")
        if smooth and kind != "line":
            raise Mistake("'smooth' needs 'kind: line'")
    return Statistics(str(spread or ""), uncertainty, float(smooth or 0), say)

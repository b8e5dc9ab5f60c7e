"""A chart's figures with the site's colours: for Plotly in the reader's browser, and for drawing stills."""

import json
from typing import Any, NamedTuple

from measurepress.articles.charts import Chart, ChartData, Figure, View
from measurepress.articles.colours import coloured
from measurepress.articles.packing import pack


class Colours(NamedTuple):
    by_series: dict[str, str]
    unnamed: str

    def of(self, chart: Chart) -> list[str]:
        return [self.by_series[name] for name in chart.series]

    def applied(self, figure: Figure) -> str:
        colours = {number: self.by_series[name] for number, name in figure.series.items()}
        return coloured(figure.text, colours, self.unnamed)


def figures_script(chart: Chart, data: ChartData, colours: Colours) -> bytes:
    """A script rather than JSON, which a page opened from a file could not fetch."""
    marks = {text: number for number, text in enumerate(dict.fromkeys(view.marks for view in data.views))}
    live = {
        "figures": pack([colours.applied(figure) for figure in data.figures]),
        "fits": [figure.fits for figure in data.figures],
        "marks": pack(list(marks)),
        "views": [(view.figure, marks[view.marks], view.cut and view.cut.following) for view in data.views],
        "sizes": chart.sizes,
    }
    return f"document.currentScript.exports = {json.dumps(live, separators=(',', ':'))};\n".encode()


def whole_figure(view: View, size: int, data: ChartData, colours: Colours) -> dict[str, Any]:
    """As live-chart.js puts it together, but with every point."""
    figure = data.figures[view.figure]
    whole = json.loads(colours.applied(figure))
    layout = whole["layout"]
    for name, settings in figure.fits[size].items():
        layout[name] = layout.get(name, {}) | settings
    for name, marks in json.loads(view.marks).items():
        layout[name] = layout.get(name, []) + marks
    return whole

"""A chart's title is set as HTML. Plotly would not wrap it on a phone, and would draw it over the legend."""

from html import escape
from typing import Any

from measurepress.articles.blocks.chart.plot import Plot, title_text
from measurepress.articles.values.wording import show


def lift_title(plot: Plot) -> tuple[Plot, str]:
    """The plot without its title, and that title's HTML. The block's own wins over a layout's."""
    options, from_layout = _split(plot.options)
    data, from_figure = _split(plot.data) if plot.kind == "figure" else (plot.data, {})
    html = ""
    for key in ("title", "subtitle"):
        if (text := options.pop(key, from_layout.get(key) or from_figure.get(key))) not in (None, ""):
            html += f'<p class="chart-{key}">{escape(show(text))}</p>'
    return plot._replace(data=data, options=options), html


def _split(holder: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """A copy whose layout has no title, and the title and subtitle that it had."""
    if not isinstance(holder.get("layout"), dict):
        return dict(holder), {}
    layout = dict(holder["layout"])
    title = layout.pop("title", None) or layout.pop("title_text", None)
    subtitle = title.get("subtitle") if isinstance(title, dict) else None
    return holder | {"layout": layout}, {"title": title_text(title), "subtitle": title_text(subtitle)}

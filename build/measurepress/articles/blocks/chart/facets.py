"""Panels, as Plotly Express lays them out, made to fit a phone."""

import math
from typing import Any

from measurepress.articles.blocks.chart.plot import Plot
from measurepress.articles.blocks.chart.text import wrapped

MOST_COLUMNS = 3
LETTERS_ACROSS = 40  # of a narrow chart
PANEL_HEIGHT = 150


def facet_defaults(plot: Plot) -> dict[str, Any]:
    columns, rows = facet_grid(plot)
    defaults = {"facet_col_spacing": min(0.09, 0.3 / columns)}  # keeps the end ticks of two axes apart
    if rows > 1 and "facet_row" not in plot.options:  # room for the titles of each row
        return defaults | {"facet_col_wrap": columns, "facet_row_spacing": 0.3 / rows}
    return defaults


def facet_grid(plot: Plot) -> tuple[int, int]:
    """The numbers of columns and rows."""
    across, down = (_count(plot, key) for key in ("facet_col", "facet_row"))
    if "facet_row" in plot.options or any(key.startswith("marginal") for key in plot.options):
        return across, down
    usual = 2 if across == 4 else MOST_COLUMNS
    columns = min(int(plot.options.get("facet_col_wrap", usual) or across), across)
    return columns, math.ceil(across / columns)


def title_facets(plot: Plot, layout: dict[str, Any]) -> None:
    """Plotly writes "column=value" on one line."""
    if plot.kind == "figure":
        _make_room_for_titles(layout)
    if plot.kind == "figure" or not plot.options.keys() & {"facet_col", "facet_row"}:
        return
    most_lines = {"t": 0, "r": 0}
    for title in layout.get("annotations", []):
        side = "r" if title.get("textangle") else "t"
        letters = 18 if side == "r" else max(LETTERS_ACROSS // facet_grid(plot)[0], 6)
        label, equals, value = title.get("text", "").partition("=")
        parts = [f"{label}: ", value] if label and equals else [label + value]
        lines = wrapped("".join(parts), letters)
        if len(lines) > 1:
            lines = [line for part in parts for line in wrapped(part, letters, 3)]
        title |= {"text": "<br>".join(lines), "font": {"size": 12}}
        most_lines[side] = max(most_lines[side], len(lines))
    margin = layout.setdefault("margin", {})
    margin.setdefault("t", 12 + 16 * most_lines["t"])
    if most_lines["r"]:
        margin.setdefault("r", 4 + 16 * most_lines["r"])
    for name in [name for name in layout if name.startswith("xaxis")]:
        layout[name].setdefault("minorloglabels", "none")


def _make_room_for_titles(layout: dict[str, Any]) -> None:
    """Those of `make_subplots` are annotations above the plot, where our theme has no margin."""
    for title in layout.get("annotations", []):
        if (title.get("yref"), title.get("y"), title.get("yanchor")) == ("paper", 1, "bottom"):
            layout.setdefault("margin", {}).setdefault("t", 30)
            title["font"] = title.get("font", {}) | {"size": 12}


def _count(plot: Plot, key: str) -> int:
    name = plot.options.get(key)
    return len(set(plot.data[name])) if isinstance(name, str) and isinstance(plot.data, dict) else 1

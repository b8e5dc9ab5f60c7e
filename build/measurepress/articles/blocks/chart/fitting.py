"""Makes room for a figure's text at each of the widths that it is drawn at."""

import math
from typing import Any, NamedTuple

from measurepress.articles.blocks.chart.axes import Trace, labels_on, values_by_axis
from measurepress.articles.blocks.chart.places import TICK_SETTINGS
from measurepress.articles.blocks.chart.text import as_seen, wrapped
from measurepress.articles.values.wording import is_number

WIDTHS = (340, 760)  # the page scales a chart from the nearer one
HEIGHTS = (330, 370)
LETTER, LINE = 6.8, 17  # pixels, in the theme's font
MARGINS = 70  # what a usual axis takes from the width or the height
COLOUR_BAR, LEGEND_ROW = 50, 19
SHORT, LONG = 16, 40  # letters in a line: a label up to the first is never broken, and none passes the second
MOST_ROWS_HEIGHT = 900


class Fit(NamedTuple):
    settings: dict[str, dict[str, Any]]  # to add to the layout's axes and margin
    text_height: int  # what long labels and legends take beyond the usual
    rows_height: int  # what lets every label of the y axis show


def fit(traces: list[Trace], layout: dict[str, Any], width: int) -> Fit:
    axes: dict[str, dict[str, Any]] = {}
    below = rows_height = 0
    values = values_by_axis(traces)
    for name in values:
        axis = layout.get(name, {})
        start, end = axis.get("domain", (0, 1))
        room = (width - MARGINS - COLOUR_BAR * ("coloraxis" in layout)) * (end - start)
        labels = list(map(str, labels_on(name, values, layout))) if axis.get("type") == "category" else []
        settings: dict[str, Any] = {}
        if labels and name.startswith("x"):
            settings, height = _fit_across(labels, room)
            below = max(below, height)
        elif labels:
            settings, height = _fit_down(labels, width)
            rows_height = max(rows_height, int(height / (end - start)) + MARGINS)
        elif name.startswith("x") and end - start < 0.6:  # Plotly would put five ticks on a panel of any size
            settings = {"nticks": max(3, int(room / 40) + 1)}
        elif (
            name.startswith("y") and axis.get("type") == "log" and not axis.keys() & {"range", *TICK_SETTINGS}
        ):
            settings = _fit_decades(values[name])
        if axis.keys() & {"tickvals", "tickmode", "nticks"}:
            settings.pop("dtick", None)
        axes[name] = {
            key: value for key, value in settings.items() if value not in ({}, None) and key not in axis
        }
    legend_rows = _legend_rows(traces, layout, width)
    title = layout.get("legend", {}).get("title", {})
    if legend_rows > 1 and title.get("text") and "side" not in title:  # beside it, entries are cut off
        axes["legend"] = {"title": title | {"side": "top"}}
        legend_rows += 1
    if legend_rows and layout.get("annotations") and "t" in layout.get("margin", {}):  # above facets' titles
        axes["margin"] = {"t": layout["margin"]["t"] + legend_rows * LEGEND_ROW}
    text_height = below + max(legend_rows - 3, 0) * LEGEND_ROW
    return Fit(
        {name: each for name, each in axes.items() if each}, text_height, min(rows_height, MOST_ROWS_HEIGHT)
    )


def _fit_decades(values: list[Any]) -> dict[str, Any]:
    """Given room for over three ticks a decade, Plotly labels all nine digits, and 8, 9 and 10 collide."""
    positive = [value for value in values if is_number(value) and value > 0] or [1]
    decades = math.log10(max(positive)) - math.log10(min(positive))
    return {"nticks": int(decades / 0.3)} if 0.9 < decades < 2.7 else {}


def height_for(fits: list[Fit], usual: int, asked: int | None) -> int:
    """The height that an editor asks for stands, unless the text would leave no room for the data."""
    text, rows = max(each.text_height for each in fits), max(each.rows_height for each in fits)
    if asked:
        return max(asked, text + 200) if text else asked
    return max(usual, rows) + text


def _fit_across(labels: list[str], room: float) -> tuple[dict[str, Any], int]:
    """Labels are broken to stand level if they can. Otherwise Plotly turns them, and they need height."""
    slot, longest = room / len(labels), max(len(as_seen(label)) for label in labels)
    settings: dict[str, Any] = {}
    if 9 <= slot < 2 * LINE:  # Plotly would leave every other label out
        settings = {"dtick": 1, "tickfont": {"size": min(int(slot), 13)}}
    level = min(int(slot / LETTER) - 1, LONG)
    if longest <= max(level, SHORT):
        return settings, 0
    if level >= 8 and longest <= 3 * level:
        aliases, lines = _broken(labels, level, 4)
        return settings | {"labelalias": aliases, "tickangle": 0}, (lines - 1) * LINE
    lines = min(max(int(slot / LINE), 1), 3)
    letters = min(max(math.ceil(longest / lines) + 3, SHORT), LONG)
    settings |= {"labelalias": _broken(labels, letters, lines)[0], "tickangle": -90}
    return settings, int(min(letters, longest) * LETTER) - LINE


def _fit_down(labels: list[str], width: int) -> tuple[dict[str, Any], int]:
    most_lines = 4 if len(labels) * 4 * LINE < MOST_ROWS_HEIGHT else 2
    aliases, lines = _broken(labels, min(int(0.42 * width / LETTER), LONG), most_lines)
    height = len(labels) * (lines * LINE + 2)
    if height > MOST_ROWS_HEIGHT:  # too many to name each one
        return {"labelalias": aliases, "nticks": HEIGHTS[0] // (2 * lines * LINE) if aliases else None}, 0
    return {"labelalias": aliases}, height


def _broken(labels: list[str], letters: int, most_lines: int) -> tuple[dict[str, str], int]:
    """The labels that change, and how many lines the longest has."""
    lines = {label: wrapped(label, letters, most_lines) for label in labels}
    aliases = {label: "<br>".join(some) for label, some in lines.items() if some != [label]}
    return aliases, max(map(len, lines.values()))


def _legend_rows(traces: list[Trace], layout: dict[str, Any], width: int) -> int:
    names = {trace["name"] for trace in traces if trace.get("name") and trace.get("showlegend", True)}
    names |= {str(label) for trace in traces if trace["type"] == "pie" for label in trace.get("labels") or ()}
    if not names or layout.get("showlegend") is False:
        return 0
    entries = [name.split("<br>") for name in names]
    widest = max(len(as_seen(line)) for entry in entries for line in entry) * LETTER + 45
    title = layout.get("legend", {}).get("title", {}).get("text", "")
    if sum(len(as_seen(name)) * LETTER + 45 for name in names) + len(title) * LETTER < width:
        return 1
    rows = math.ceil(len(entries) / max(width // widest, 1)) * max(map(len, entries))
    return min(max(rows, 2), 15)

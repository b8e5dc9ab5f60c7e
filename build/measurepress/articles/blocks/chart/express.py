"""The one module that calls Plotly, which is slow to import."""

import inspect
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import plotly.express as px
import plotly.graph_objects as go
import plotly.io

from measurepress.articles.blocks.chart.facets import facet_defaults
from measurepress.articles.blocks.chart.hover import names_itself
from measurepress.articles.blocks.chart.plot import OWN_KEYS, Plot
from measurepress.articles.blocks.chart.series import place_column, shares_places
from measurepress.articles.blocks.chart.text import as_seen
from measurepress.articles.colours import MOST_SERIES, UNNAMED, marker
from measurepress.articles.mistakes import Mistake, raise_all, refuse_unknown
from measurepress.articles.syntax.fields import SWITCHES
from measurepress.patterns import regex

# Animation is what an explorable does, trend lines are unmeasured numbers, and the theme sets the size.
WITHHELD = regex(r"data_frame|img|template|width|animation_.*|trendline.*|binary_.*")
OTHER_KEYS = ("band", "layout", "traces", "data", "caption", "id", "source", *OWN_KEYS)
SECTORS = ("pie", "funnel_area", "treemap", "sunburst", "icicle")  # only colour tells their parts apart

plotly.io.templates.default = None  # Plotly would copy its own into every figure, only for ours to replace it


def ask_plotly(plot: Plot, updates: Any, theme: Any, lines: dict[str, int]) -> list[Any]:
    """The traces, the layout and the names of the series, as plain values."""
    plot = plot._replace(options=_checked(plot, lines))
    with refusable(lines["data"]):
        figure, series = _whole(plot.data) if plot.kind == "figure" else _express(plot, theme)
    for key, update in (("layout", figure.update_layout), ("traces", figure.update_traces)):
        if updates[key]:
            with refusable(lines[key]):
                update(updates[key])
    traces = [trace.to_plotly_json() for trace in figure.data]
    return [_plain(traces), _plain(figure.layout.to_plotly_json()), [as_seen(str(name)) for name in series]]


@contextmanager
def refusable(line: int) -> Iterator[None]:
    try:
        yield
    except Mistake:
        raise
    except Exception as error:  # Plotly answers bad arguments with every kind of exception
        lines = [line.strip() for line in str(error).splitlines() if line.strip()] or [type(error).__name__]
        nearest = next((f"; {line.lower()}" for line in lines if line.startswith("Did you mean")), "")
        raise Mistake(f"Plotly cannot draw this: {lines[0][:200]}{nearest}", line) from None


@cache
def _parameters(kind: str) -> dict[str, Any]:
    found = inspect.signature(getattr(px, kind)).parameters if kind != "figure" else {}
    return {name: parameter.default for name, parameter in found.items() if not WITHHELD.fullmatch(name)}


def refuse_unknown_options(kind: str, keys: Iterable[str], line_of: Callable[[str], int]) -> None:
    refuse_unknown("chart option", keys, [*_parameters(kind), *OTHER_KEYS], line_of)


def _checked(plot: Plot, lines: dict[str, int]) -> dict[str, Any]:
    def line_of(key: str) -> int:
        return lines.get(key, lines["data"])

    accepted, options, mistakes = _parameters(plot.kind), dict(plot.options), []
    refuse_unknown_options(plot.kind, options, line_of)
    for key, value in plot.options.items():
        if isinstance(accepted.get(key), bool) and isinstance(value, str):
            options[key] = SWITCHES.get(value.lower(), value)
            if key != "text_auto" and value.lower() not in SWITCHES:
                mistakes.append(Mistake(f"'{key}' must be true or false", line_of(key)))
        elif key.startswith("range_") and not (isinstance(value, list) and len(value) == 2):
            mistakes.append(Mistake(f"'{key}' must be two values, such as [0, 10]", line_of(key)))
    raise_all(mistakes)
    return options


def _express(plot: Plot, theme: dict[str, Any]) -> tuple[Any, list[Any]]:
    kind, options, series = plot.kind, dict(plot.options), _series(plot)
    defaults = facet_defaults(plot) | {
        "aspect": "auto",
        "render_mode": "svg",  # Plotly would turn to WebGL at 1,000 points
        "color_continuous_scale": theme["scale"],
        "color_discrete_sequence": theme["palette"] if series or kind in SECTORS else [UNNAMED],
        "barmode": "group" if kind == "bar" and shares_places(plot) else "relative",
    }
    if kind == "density_contour" and "z" in options:  # or Plotly would count the rows and ignore their z
        defaults["histfunc"] = "sum"
    if "color_discrete_sequence" not in options:
        markers = {name: marker(index) for index, name in enumerate(series)}
        chosen = options.pop("color_discrete_map", None) or {}
        defaults["color_discrete_map"] = markers | dict(chosen)
    if options.get("color_continuous_scale") == "diverging":
        options |= {"color_continuous_scale": theme["diverging"], "color_continuous_midpoint": 0}
    # In hover labels and the titles of facets, the first = must be the one that Plotly puts after the label.
    names = {name: name for name in plot.data if "=" in name} if kind != "imshow" else {}
    options["labels"] = {name: text.replace("=", "&#61;") for name, text in (names | plot.labels).items()}
    defaults = {key: value for key, value in defaults.items() if key in _parameters(kind)}
    figure = getattr(px, kind)(plot.data, template=go.layout.Template(), **(defaults | options))
    if all(names_itself(as_seen(name)) for trace in figure.data for name in (trace.name or "a").split(", ")):
        figure.layout.legend.title = None
    if kind == "bar" and options.get("color") and options["color"] == place_column(plot):
        figure.layout.showlegend = False  # it would repeat the axis
    if kind == "imshow":
        figure.layout.yaxis.showgrid = False  # it would show through the cells near zero
    figure.layout.margin = None
    return figure, series


def _series(plot: Plot) -> list[Any]:
    if plot.kind == "imshow":
        return []
    options = plot.options
    wide: list[str] = next((options[axis] for axis in "yx" if isinstance(options.get(axis), list)), [])
    return list(dict.fromkeys(plot.data[options["color"]] if options.get("color") else wide))[:MOST_SERIES]


def _whole(given: dict[str, Any]) -> tuple[Any, list[Any]]:
    """Named traces join the site's colours, unless the script chose its own."""
    names = [str(trace.get("name") or "") for trace in given["data"]]
    series = list(dict.fromkeys(filter(None, names)))[:MOST_SERIES]
    stock = re.compile("|".join(px.colors.qualitative.Plotly), re.IGNORECASE)
    markers = [marker(series.index(name)) if name in series else "" for name in names]
    traces = [
        json.loads(stock.sub(own or UNNAMED, json.dumps(trace)))
        for trace, own in zip(given["data"], markers, strict=True)
    ]
    layout = given["layout"] | {"template": go.layout.Template()}
    if all(markers):
        layout.setdefault("colorway", markers)
    return go.Figure(traces, layout), series


def _plain(value: Any) -> Any:
    """Lists in place of arrays, and null for the NaN that stands for a missing cell."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if getattr(getattr(value, "dtype", None), "kind", "") == "M":
        value = value.astype(str)  # dates, which `tolist` would turn into numbers
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [item if type(item) in (int, str, float) and item == item else _plain(item) for item in value]
    if hasattr(value, "isoformat"):
        return value.isoformat()
    return None if value != value else value

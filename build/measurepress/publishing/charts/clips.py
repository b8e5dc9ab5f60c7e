"""Lets one still show a figure up to any of several points: `still.svg#3` clips it at the fourth cut.

Where Plotly puts an x is read from unseen shapes, which it draws with the figure.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from measurepress.articles.charts import Cut
from measurepress.patterns import regex

PROBE = regex(rb'<path[^>]* d="M([-\d.]+),([-\d.]+)L([-\d.]+),([-\d.]+)"[^>]*stroke: rgb\(1, 2, 3\)[^>]*/>')
FAR = 9999
DOT = 4  # pixels past the last point, so that its marker is whole


class Panel(NamedTuple):
    name: str  # its class in the SVG
    pixel_of: Callable[[float], float]  # from its left edge


def with_probes(figure: dict[str, Any]) -> dict[str, Any]:
    """Each panel gets its diagonal, and a line from its lowest x to its highest."""
    unseen = {"type": "line", "opacity": 0, "line": {"color": "rgb(1,2,3)", "width": 0.01}, "y0": 0, "y1": 1}
    probes = []
    for (x, y), (low, high) in _extents(figure).items():
        probes.append(unseen | {"xref": f"{x} domain", "yref": f"{y} domain", "x0": 0, "x1": 1})
        probes.append(unseen | {"xref": x, "yref": f"{y} domain", "x0": low, "x1": high})
    return figure | {"layout": figure["layout"] | {"shapes": [*figure["layout"].get("shapes", []), *probes]}}


def with_clips(svg: bytes, figure: dict[str, Any], cuts: list[Cut], always: Cut | None = None) -> bytes:
    """`svg` is the figure drawn `with_probes`. The cut `always` applies whatever the file's address."""
    lines = [[float(number) for number in found] for found in PROBE.findall(svg)]
    panels = []
    for ((x, y), extent), box, span in zip(_extents(figure).items(), lines[::2], lines[1::2], strict=True):
        panels.append(Panel(x + y, _scale(extent, (span[0] - box[0], span[2] - box[0]), _is_log(figure, x))))
    reach = math.inf if any(trace["type"] == "bar" for trace in figure["data"]) else DOT
    clips: dict[str, int] = {}  # shape -> number
    rules = []
    for number, cut in enumerate(cuts):
        when = "" if cut == always else f'[id="{number}"]:target~g '
        for panel in panels:
            for parts, beyond in ((".lines,.fills", 0), (".points,.errorbars,.text", reach)):
                clip = clips.setdefault(_shown(panel, cut, beyond), len(clips))
                rules.append(f"{when}.{panel.name} :is({parts}){{clip-path:url(#c{clip})}}")
    targets = "".join(f'<g id="{number}"/>' for number in range(len(cuts)))
    shapes = "".join(f'<clipPath id="c{number}">{shape}</clipPath>' for shape, number in clips.items())
    added = f"{targets}{shapes}<style>{''.join(rules)}</style>"
    return PROBE.sub(b"", svg).replace(b">", b">" + added.encode(), 1)


def _shown(panel: Panel, cut: Cut, beyond: float) -> str:
    """All up to the last point and some pixels beyond it, but never past halfway to the next."""
    if cut.last is None:
        return '<rect width="0" height="0"/>'
    last = panel.pixel_of(cut.last)
    halfway = (panel.pixel_of(cut.following) - last) / 2
    edge = last + max(-beyond, min(halfway, beyond))
    left = edge - FAR if halfway >= 0 else edge  # an axis can be reversed
    return f'<rect x="{left:.1f}" y="-99" width="{FAR}" height="{FAR}"/>'


def _scale(
    extent: tuple[float, float], pixels: tuple[float, float], is_log: bool
) -> Callable[[float], float]:
    def linear(x: float) -> float:
        return math.log(max(x, 1e-300)) if is_log else x

    low, high = map(linear, extent)
    slope = (pixels[1] - pixels[0]) / (high - low) if high > low else 1e9
    return lambda x: pixels[0] + slope * (linear(x) - low)


def _extents(figure: dict[str, Any]) -> dict[tuple[str, str], tuple[float, float]]:
    places: dict[tuple[str, str], list[float]] = {}
    for trace in figure["data"]:
        axes = trace.get("xaxis", "x"), trace.get("yaxis", "y")
        places.setdefault(axes, []).extend(x for x in trace["x"] if x > 0 or not _is_log(figure, axes[0]))
    return {axes: (min(xs), max(xs)) for axes, xs in places.items() if xs}


def _is_log(figure: dict[str, Any], axis: str) -> bool:
    return bool(figure["layout"].get(f"xaxis{axis[1:]}", {}).get("type") == "log")

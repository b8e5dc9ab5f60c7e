"""Has Plotly itself draw figures as SVG, in Chrome."""

import json
import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any, NamedTuple

from measurepress.articles.charts import Cut
from measurepress.cores import count_cores
from measurepress.publishing.charts.clips import with_clips, with_probes
from measurepress.publishing.charts.plotly_script import installed_plotly
from measurepress.publishing.charts.png import with_smaller_pngs
from measurepress.publishing.chrome import Chrome, PageFailed, Tab

MAX_SVG_BYTES = 150_000  # above this a bitmap arrives sooner
STILLS_PER_TAB = 60


class Order(NamedTuple):
    name: str
    place: str  # the chart's file and line
    size: tuple[int, int]
    figure: Callable[[], dict[str, Any]]
    cuts: list[Cut]


def plotly_tab(chrome: Chrome) -> Tab:
    return chrome.open(f'<script src="{installed_plotly().as_uri()}"></script>')


def svg_of(tab: Tab, figure: dict[str, Any], size: tuple[int, int]) -> bytes:
    """`tab` is a `plotly_tab`."""
    return with_smaller_pngs(_tidy(_image(tab, figure, size, format="svg").encode()))


def draw_svgs(
    chrome: Chrome, first_tab: Tab, orders: Iterable[Order], keep: Callable[[str, bytes], None]
) -> dict[str, str]:
    """Returns the place of each chart that Plotly could not draw, and why."""
    orders, failures = list(orders), {}
    count = min(count_cores(), len(orders) // STILLS_PER_TAB + 1, 4)
    idle: SimpleQueue[Tab] = SimpleQueue()
    for tab in (first_tab, *(plotly_tab(chrome) for _ in range(count - 1))):
        idle.put(tab)

    def work(order: Order) -> None:
        tab = idle.get()
        try:
            keep(order.name, _draw(tab, order))
        except PageFailed as error:  # the other charts can still be drawn
            failures[order.place] = str(error)
        finally:
            idle.put(tab)

    with ThreadPoolExecutor(count) as threads:
        list(threads.map(work, orders))
    return failures


def _draw(tab: Tab, order: Order) -> bytes:
    figure = order.figure()
    if order.cuts:  # a bitmap's points could not be clipped apart from its axes
        return with_clips(svg_of(tab, with_probes(figure), order.size), figure, order.cuts)
    svg = svg_of(tab, figure, order.size)
    return _as_bitmap(tab, figure, order.size) if len(svg) > MAX_SVG_BYTES else svg


def _image(tab: Tab, figure: dict[str, Any], size: tuple[int, int], **options: Any) -> str:
    options |= {"width": size[0], "height": size[1], "imageDataOnly": True}
    # JSON.parse is quicker than reading the figure as code, in which "__proto__" would be no plain key.
    given = json.dumps(json.dumps(figure | {"config": {"plotGlPixelRatio": 2.5}}))
    return tab.evaluate(f"Plotly.toImage(JSON.parse({given}), {json.dumps(options)})")


def _tidy(svg: bytes) -> bytes:
    """Plotly's ids are random, and the same chart should give the same file."""
    if uid := re.search(rb'id="defs-(\w+)"', svg):
        svg = svg.replace(uid[1], b"s")
    return re.sub(rb' (class|style)=""|<g class="[\w -]*"/>| data-\w+="[^"]*"| trace[0-9a-f]{6}\b', b"", svg)


def _as_bitmap(tab: Tab, figure: Any, size: tuple[int, int]) -> bytes:
    """Its text takes a grey that reads on both backgrounds, since no style can recolour a bitmap."""
    grey = figure | {"layout": figure["layout"] | {"font": {"color": "#7d838c"}}}
    image = _image(tab, grey, size, format="webp", scale=1.5)
    box = f'width="{size[0]}" height="{size[1]}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {box} viewBox="0 0 {size[0]} {size[1]}">'
    return f'{opening}<image {box} href="data:image/webp;base64,{image}"/></svg>'.encode()

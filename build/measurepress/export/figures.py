"""A chart or a picture as a page of its own, the size of a paper's column, for Chrome to print."""

import base64
import math
import mimetypes
import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from measurepress.articles.article import Shown
from measurepress.articles.markup.svg import size_of
from measurepress.files import digest
from measurepress.publishing.charts.easel import Easel
from measurepress.publishing.charts.png import png_chunk
from measurepress.publishing.chrome import PIXELS_PER_INCH, Tab
from measurepress.publishing.covers import drawing_style
from measurepress.publishing.site import Site

COLUMN, TWO_COLUMNS, TALLEST = 312, 648, 816  # in pixels: 3.25, 6.75 and 8.5 inches
CHART_WIDTH = 380  # which makes its letters 8 points in a column
WIDEST_IN_A_COLUMN = 600  # a wider picture's letters would be under 5 points there
SHARPNESS = 4  # a PNG's pixels for each of the page's
PNG_HEAD_BYTES = 33
STYLE = Path(__file__).with_name("sheet.css")
OPENING_FRAME = Path(__file__).with_name("opening-frame.js")


class Sheet(NamedTuple):
    key: str  # changes with all that is drawn, and is the same on every machine
    width: int
    html: Callable[[Easel], str]


def chart_sheet(shown: Shown, source: str, site: Site) -> Sheet:
    above, _, box = shown.html.partition(' data-chart="')
    chart = site.charts.opening(source, int(box.partition('"')[0]))
    titles = "".join(re.findall(r'<p class="chart-(?:sub)?title">.*?</p>', above, re.DOTALL))
    size = CHART_WIDTH, chart.size[1]
    width = _fitted(COLUMN, size)
    key = digest(repr((chart.key, titles, width)).encode())
    return Sheet(key, width, lambda easel: titles + _image(chart.svg(easel, size), "image/svg+xml"))


def picture_sheet(shown: Shown, source: str, site: Site) -> Sheet:
    html = re.split("<script|<figcaption", shown.html)[0]
    frame = re.search(r'class="picture ([^"]*)" style="--width:([^"]*)"[^>]*>', html)
    assert frame
    opening = next(cells for cells in shown.states.values() if isinstance(cells, list))
    drawn = [row for row in opening if row[0] != "alt"]  # the file's digest, and each value in it
    if image := re.match(
        r'<img src="(?:\.\./)*([^"]*)".* width="(\d+)" height="(\d+)"', html[frame.end() :], re.DOTALL
    ):
        size, style = (float(image[2]), float(image[3])), ""
        natural = float(frame[2][:-2]) if frame[2].endswith("px") else size[0]
        origin = site.body(source).assets[image[1]].source
        data = origin if isinstance(origin, bytes) else (site.project.root / origin).read_bytes()
        picture = _image(data, mimetypes.guess_type(image[1])[0] or "image/png")
    else:
        picture = html[frame.end() : html.rindex("</svg>")] + "</svg>"
        size = size_of(picture) or (300, 150)  # as a browser assumes
        natural, style = size[0], drawing_style(site.theme, "blocks/pictures.css")
    width = _fitted(COLUMN if natural <= WIDEST_IN_A_COLUMN else TWO_COLUMNS, size)
    page = f'<style>{style}</style><div class="picture {frame[1]}">{picture}</div>'
    return Sheet(digest(repr((drawn, style, width)).encode()), width, lambda _: page)


def _fitted(width: int, size: tuple[float, float]) -> int:
    """Narrower, if the figure would be taller than a page."""
    return max(min(width, int(TALLEST * size[0] / max(size[1], 1))), 1)


def _image(data: bytes, kind: str) -> str:
    return f'<img src="data:{kind};base64,{base64.b64encode(data).decode()}">'


class Press:
    """Prints sheets, one after another in one tab. Each method raises what a `Tab` does."""

    def __init__(self, easel: Easel) -> None:
        self._easel = easel
        self._shown: tuple[str, int] = ("", 0)  # the key and the height of the sheet in the tab

    def pdf(self, sheet: Sheet) -> bytes:
        return self._tab.pdf(sheet.width, self._height(sheet))

    def png(self, sheet: Sheet) -> bytes:
        """It says how large its pixels are, so that LaTeX gives it the size of the PDF."""
        png = self._tab.png(sheet.width, self._height(sheet), SHARPNESS)
        per_metre = round(SHARPNESS * PIXELS_PER_INCH / 0.0254).to_bytes(4)
        return png[:PNG_HEAD_BYTES] + png_chunk(b"pHYs", per_metre * 2 + b"\1") + png[PNG_HEAD_BYTES:]

    @cached_property
    def _tab(self) -> Tab:
        tab = self._easel.chrome.open("")
        light = {"name": "prefers-color-scheme", "value": "light"}
        tab.send("Emulation.setEmulatedMedia", media="screen", features=[light])
        return tab

    def _height(self, sheet: Sheet) -> int:
        """Shows the sheet, unless the tab has it already."""
        if self._shown[0] != sheet.key:
            style = STYLE.read_text(encoding="utf-8")
            content = f'<div id="sheet:" style="width:{sheet.width}px">{sheet.html(self._easel)}</div>'
            self._tab.show(f"{content}<style>{style}</style>")
            self._shown = sheet.key, math.ceil(self._tab.evaluate(OPENING_FRAME.read_text(encoding="utf-8")))
        return self._shown[1]

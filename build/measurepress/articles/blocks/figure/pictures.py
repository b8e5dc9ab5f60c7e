"""A picture as it stands in a page: an image by its address, or a drawing in full."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from measurepress.articles.article import Asset
from measurepress.articles.blocks.named_files import NamedFile
from measurepress.articles.context import Context
from measurepress.articles.images import SUFFIXES, read_raster
from measurepress.articles.markup.svg import Drawing, clean_svg, size_of
from measurepress.articles.mistakes import Mistake
from measurepress.files import digest
from measurepress.patterns import regex
from measurepress.problems import Problem, ProblemsFound, decode

MAX_DRAWING_BYTES = 5_000_000
SMALLEST, ENLARGED = 160, 320  # a map with a pixel for each cell would otherwise be a dot
ACTIVE = regex(rb"<(?:\w+:)?(?:a|script|foreignObject|set|animate)\b|<[^<>]*\son\w+\s*=")


class Picture(NamedTuple):
    path: str
    key: str
    size: tuple[float, float] | None
    shown_width: float  # 0 for all that there is
    looks: str  # classes: "on-light" if it was made for a light page, "coarse" if its pixels are cells
    asset: Asset | None = None
    drawing: Drawing | None = None


def read_picture(file: NamedFile, line: int, context: Context) -> Picture:
    files = context.page.files
    if file.suffix not in (".svg", *SUFFIXES):
        name = f"this measured {file.suffix} file" if file.is_measured else file.path
        raise Mistake(f"{name} is not a picture that browsers show; save it as SVG, PNG, JPEG or WebP")
    data = files.read(file.path)
    if file.suffix != ".svg":
        raster = read_raster(file.path, data)
        size, looks = (raster.width, raster.height), "on-light" if raster.is_transparent else "opaque"
        if max(size) < SMALLEST:
            width, looks = raster.width * (ENLARGED // max(size)), f"{looks} coarse"
            return Picture(file.path, digest(data), size, width, looks, files.asset(file.path))
        return Picture(file.path, digest(data), size, raster.shown_width, looks, files.asset(file.path))
    if file.is_measured and (plot := _as_plot(file, data, context)):
        return plot
    return _as_drawing(file, data, line, context)


def _as_plot(file: NamedFile, data: bytes, context: Context) -> Picture | None:
    """Matplotlib's drawings are large and have fixed colours, so they are better off as files."""
    if b'<g id="figure_1">' not in data or ACTIVE.search(data):
        return None
    size = size_of(data.decode(errors="replace"))
    asset = context.page.files.asset(file.path)
    return Picture(file.path, digest(data), size, size[0], "on-light", asset) if size else None


def _as_drawing(file: NamedFile, data: bytes, line: int, context: Context) -> Picture:
    if len(data) > MAX_DRAWING_BYTES:
        raise Mistake(f"{file.path} is over the limit of 5 MB for a drawing; save it as a PNG")
    text = decode(file.path, data)  # so that its key is the same with Windows' line ends
    with in_file(file.path):
        drawing = clean_svg(
            text,
            lambda name: context.page.anchors.free_id(name, line),
            has_values=not file.is_measured,
        )
    width = drawing.size[0] if drawing.size else 0
    has_own_size = re.match(r'<svg[^>]*\s(?:width|height)="[\d.]+[a-z]*"', drawing.markup)
    if drawing.size and max(drawing.size) < ENLARGED and not has_own_size:  # its units are not pixels
        width *= ENLARGED / max(drawing.size)
    looks = "themed" if drawing.follows_theme else "on-light"
    return Picture(file.path, digest(text.encode()), drawing.size, width, looks, drawing=drawing)


@contextmanager
def in_file(path: str) -> Iterator[None]:
    """For mistakes whose lines are this file's, not the article's."""
    try:
        yield
    except Mistake as mistake:
        if not mistake.message:
            raise
        found = (mistake, *mistake.others)
        raise ProblemsFound(*(Problem(path, each.line or 1, each.message) for each in found)) from None

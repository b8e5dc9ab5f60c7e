"""The size of an image file, and whether it can stand on a dark page."""

import io
from typing import NamedTuple

from measurepress.articles.mistakes import Mistake
from measurepress.patterns import regex

SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif")
CSS_DPI = 96
DARK_RULES = regex(rb"prefers-color-scheme\s*:\s*dark")  # an SVG that has these brings its own dark look


class Raster(NamedTuple):
    width: int
    height: int
    shown_width: float  # less than `width` if it was saved for a sharp screen
    is_transparent: bool


def read_raster(path: str, data: bytes) -> Raster:
    import imagesize

    if data.startswith(b"version https://git-lfs"):
        raise Mistake(f"{path} is only a pointer to the image; fetch that with 'git lfs pull'")
    try:
        info = imagesize.get_info(io.BytesIO(data))
    except Exception:  # the library lets through whatever its parsers raise
        info = None
    if not info or min(info.width, info.height) <= 0:
        raise Mistake(f"{path} is damaged, or is not the image that its name says; save it again")
    is_png = data.startswith(b"\x89PNG")
    scale = CSS_DPI / info.xdpi if is_png and info.xdpi > CSS_DPI else 1
    return Raster(info.width, info.height, info.width * scale, is_png and info.channels in (2, 4))

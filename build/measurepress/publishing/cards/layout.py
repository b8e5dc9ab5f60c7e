"""Puts a title and a picture together as a PNG."""

import io
from functools import cache
from typing import NamedTuple

from PIL import Image, ImageColor, ImageOps

from measurepress.articles.article import Cover
from measurepress.publishing.cards import SIZE
from measurepress.publishing.cards.lettering import Box, write
from measurepress.publishing.cards.vectors import light_variables, rasterised

INK, SOFT_INK, ACCENT = 254, 185, 255  # in a palette that goes from the paper's colour to the ink's
STRIPE = 0, 0, SIZE[0], 14
BYLINE = Box(64, 544, 1072, 64)
WIDE = 1.9  # a picture of this shape or flatter goes under the title, and any other beside it


class Layout(NamedTuple):
    title: Box
    picture: Box


ALONE = Layout(Box(64, 70, 1072, 450), Box(64, 60, 1072, 480))
BESIDE = Layout(Box(64, 60, 470, 470), Box(566, 54, 580, 486))
STACKED = Layout(Box(64, 44, 1072, 140), Box(64, 196, 1072, 340))


def draw_card(title: str, byline: str, picture: bytes, cover: Cover, style: str) -> bytes:
    """A card of words alone keeps its palette, with which it is saved several times as fast."""
    image = _opened(picture, cover, style) if picture else None
    layout = ALONE if not image else STACKED if image.width / image.height >= WIDE else BESIDE
    card = Image.new("L", SIZE)
    card.paste(ACCENT, STRIPE)
    has_title = write(card, title, layout.title, range(88 if layout is ALONE else 68, 34, -6), INK)
    if not has_title:
        print(f"No font here can write '{title[:40]}', so its card lacks it; install one, such as Noto Sans.")
    write(card, byline, BYLINE, range(34, 25, -4), SOFT_INK)
    card.putpalette(_palette(style))
    if image:
        box = layout.picture if has_title else ALONE.picture
        sampling = Image.Resampling.NEAREST if "coarse" in cover.looks else Image.Resampling.LANCZOS
        image = ImageOps.contain(image, box[2:], sampling)
        card = card.convert("RGB")
        corner = box.left + (box.width - image.width) // 2, box.top + (box.height - image.height) // 2
        card.paste(image, corner, image)
    file = io.BytesIO()
    card.save(file, "PNG", compress_level=2)
    return file.getvalue()


def _opened(picture: bytes, cover: Cover, style: str) -> Image.Image | None:
    """A picture that only a browser can read is left out, since the page itself is sound."""
    try:
        if cover.address.endswith(".svg"):
            svg = picture.decode(errors="replace")
            picture = rasterised(
                svg, style, "themed" in cover.looks, (BESIDE.picture[2:], STACKED.picture[2:])
            )
        image = Image.open(io.BytesIO(picture))
        image.draft(None, SIZE)  # a large JPEG is decoded at a fraction of its size
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
    return upright if min(upright.size) * min(SIZE) > max(upright.size) * 2 else None  # not a mere line


@cache
def _palette(style: str) -> bytes:
    variables = light_variables(style)

    def colour(name: str, usual: str) -> tuple[int, ...]:
        try:
            return ImageColor.getrgb(variables.get(name, usual))[:3]
        except ValueError:  # a project's colour in a notation that Pillow lacks
            return ImageColor.getrgb(usual)

    ends = list(zip(colour("--paper", "white"), colour("--ink", "black"), strict=True))
    shades = (round(paper + (ink - paper) * step / INK) for step in range(INK + 1) for paper, ink in ends)
    return bytes([*shades, *colour("--accent", "gray")])

"""Sets a text as large as its box allows.

The theme's own font gives the same card on every machine. A script that it lacks, such as Arabic or Chinese,
is set by resvg, which finds the machine's fonts and joins the letters.
"""

import io
import re
import unicodedata
from collections.abc import Callable
from functools import cache, partial
from html import escape
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from measurepress.publishing.cards.vectors import FAMILIES, as_png
from measurepress.publishing.theme import BUILT_IN

LEADING = 1.18
LONGEST = 300  # characters; no more could fit
IN_NO_FONT = "\U0010fffd"


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int


def write(card: Image.Image, text: str, box: Box, sizes: range, colour: int) -> bool:
    """In the middle of the box's height. Writes nothing, and says so, if some letters would be boxes."""
    text = unicodedata.normalize("NFC", text[:LONGEST] + "…" * (len(text) > LONGEST))
    missing = _in_no_font([each for each in text if not _is_ours(each)])
    text = " ".join("".join(each for each in text if each not in missing).split())
    if not text or any(map(str.isalnum, missing)):
        return False
    is_ours = all(map(_is_ours, text))
    for size in sizes:
        length = _font(size).getlength if is_ours else partial(_guessed_length, size)
        lines, most = _wrapped(text, box.width, length), max(int(box.height / (size * LEADING)), 1)
        if len(lines) <= most:
            break
    else:
        lines = [*lines[: most - 1], lines[most - 1][:-2] + "…"]
    first = box.top + (box.height - len(lines) * size * LEADING) / 2 + size * 0.9
    baselines = {round(first + number * size * LEADING): line for number, line in enumerate(lines)}
    if not is_ours:
        card.paste(colour, mask=_in_any_script(baselines, box, size, card.size))
        return True
    for baseline, line in baselines.items():
        ImageDraw.Draw(card).text((box.left, baseline), line, colour, _font(size), anchor="ls")
    return True


def _wrapped(text: str, width: int, length: Callable[[str], float]) -> list[str]:
    """A word that is longer than a line, as a Chinese sentence is, breaks anywhere."""
    lines = [""]
    for word in re.findall(r"[^ -]*-+ ?|[^ ]+ ?", text):
        for piece in [word] if length(word.strip()) <= width else word:
            if lines[-1] and length(lines[-1] + piece.strip()) > width:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]


def _guessed_length(size: int, text: str) -> float:
    """On the wide side."""
    is_wide = (unicodedata.east_asian_width(each) in "WF" for each in text)
    return size * sum(
        1 if wide else 0.8 if each.isupper() else 0.62 for each, wide in zip(text, is_wide, strict=True)
    )


def _in_any_script(baselines: dict[int, str], box: Box, size: int, whole: tuple[int, int]) -> Image.Image:
    directions = map(unicodedata.bidirectional, "".join(baselines.values()))
    is_leftward = next((each for each in directions if each in ("L", "R", "AL")), "L") != "L"
    place = f'x="{box.left + box.width}" text-anchor="end"' if is_leftward else f'x="{box.left}"'
    lines = (f"\u202b{line}\u202c" if is_leftward else line for line in baselines.values())
    texts = (f'<text {place} y="{y}">{escape(line)}</text>' for y, line in zip(baselines, lines, strict=True))
    return Image.open(io.BytesIO(_drawn("".join(texts), size, whole))).getchannel("A")


def _drawn(texts: str, size: int, whole: tuple[int, int]) -> bytes:
    frame = f'xmlns="http://www.w3.org/2000/svg" width="{whole[0]}" height="{whole[1]}"'
    # The font with the most signs comes first, for resvg changes the font of a whole line over one sign.
    return as_png(f'<svg {frame} font-size="{size}" font-family="DejaVu Sans, {FAMILIES}">{texts}</svg>')


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(BUILT_IN / "assets/math.woff2", size, layout_engine=ImageFont.Layout.BASIC)


@cache
def _is_ours(character: str) -> bool:
    """A font draws every character that it lacks as the same box."""
    return character.isascii() or bytes(_font(34).getmask(character)) != bytes(_font(34).getmask(IN_NO_FONT))


def _in_no_font(characters: list[str]) -> set[str]:
    """One character stands for its script, which is the first word of its name."""
    scripts = {each: unicodedata.name(each, "?").split()[0] for each in characters}
    samples = {script: each for each, script in scripts.items()}
    return {each for each, script in scripts.items() if _alone(samples[script]) == _alone(IN_NO_FONT)}


@cache
def _alone(character: str) -> bytes:
    return _drawn(f'<text y="20">{escape(character)}</text>', 20, (30, 30))

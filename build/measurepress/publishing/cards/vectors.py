"""An SVG as pixels, drawn by resvg. That knows SVG but little CSS and no HTML, so those are written out."""

import re
from collections.abc import Iterable
from functools import cache
from html import escape, unescape

import tinycss2

from measurepress.articles.markup.svg import size_of
from measurepress.patterns import regex

FAMILIES = "Arial, Helvetica, Liberation Sans, DejaVu Sans, Noto Sans"  # most machines have one
INNERMOST = r"((?:[^(),]|\((?:[^()]|\([^()]*\))*\))*)"
VARIABLE = regex(r"var\(\s*(--[\w-]+)\s*(?:,((?:[^()]|\([^()]*\))*))?\)")
LIGHT_DARK = regex(rf"light-dark\({INNERMOST},{INNERMOST}\)")
SCOPED = regex(r":(?:where|is)\(\.drawing-\w+,[^)]*\):is\((.*?)\)(?=,:|\{)")
FAMILY = regex(r"""(font-family="[^"]*|font-family:(?:&quot;|[^;"}!<])*)""")
LABEL = regex(r"<foreignObject([^>]*?)(?<!/)>(.*?)</foreignObject>", re.DOTALL)
APOLOGY = regex(
    r"<switch>\s*<g requiredFeatures[^>]*/>.*?</switch>", re.DOTALL
)  # draw.io's, for lacking HTML
MOST_INDIRECTIONS = 4


def rasterised(svg: str, style: str, follows_theme: bool, boxes: Iterable[tuple[int, ...]]) -> bytes:
    """A PNG that is large enough for any of these boxes. Raises ValueError if it cannot be drawn."""
    width, height = size_of(svg) or (300, 150)
    variables = light_variables(style) | dict(re.findall(r'(--[\w-]+):([^;"}]*)', svg))
    ink = 'color="var(--ink)" fill="currentColor"' if follows_theme else ""
    page = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-size="14" {ink}'
        f' font-family="sans-serif">{svg[svg.index("<svg") :]}</svg>'
    )
    for _ in range(MOST_INDIRECTIONS):
        page = VARIABLE.sub(lambda found: variables.get(found[1], found[2] or "").replace('"', "'"), page)
    page = APOLOGY.sub("", page)
    page = LABEL.sub(_as_text, SCOPED.sub(r"\1", LIGHT_DARK.sub(r"\1", page)))
    zoom = max(min(box[0] / width, box[1] / height) for box in boxes)
    return as_png(FAMILY.sub(rf"\1, {FAMILIES}", page), zoom)


def as_png(svg: str, zoom: float = 1) -> bytes:
    import resvg_py

    return resvg_py.svg_to_bytes(svg, zoom=zoom, dpi=96)


@cache
def light_variables(style: str) -> dict[str, str]:
    """Those of a dark page are within a media query, and so are not among them."""
    return {
        each.name: tinycss2.serialize(each.value).strip()
        for rule in tinycss2.parse_stylesheet(style)
        if rule.type == "qualified-rule" and tinycss2.serialize(rule.prelude).strip() in (":root", "html")
        for each in tinycss2.parse_blocks_contents(rule.content)
        if each.type == "declaration"
    }


def _as_text(label: re.Match[str]) -> str:
    """An HTML label as plain lines, in the middle of its box."""
    if "requiredFeatures" in label[1]:  # draw.io gives a plain label after each, for programs such as resvg
        return ""
    box = {name: float(size) for name, size in re.findall(r'\s(x|y|width|height)="(-?\d*\.?\d+)', label[1])}
    words = (
        unescape(re.sub("<[^>]*>", "", line)).strip() for line in re.split(r"<(?:br|p|div)\b[^>]*>", label[2])
    )
    lines = [line for line in words if line]
    x, top, step = (
        box.get("x", 0) + box.get("width", 0) / 2,
        box.get("y", 0),
        box.get("height", 0) / max(len(lines), 1),
    )
    looks = "fill:#333;stroke:none;text-anchor:middle;dominant-baseline:central"
    return "".join(
        f'<text x="{x}" y="{top + (number + 0.5) * step}" style="{looks}">{escape(line)}</text>'
        for number, line in enumerate(lines)
    )

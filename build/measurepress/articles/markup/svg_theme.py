"""Whether a drawing can stand on a dark page. Any other picture is shown there on a light ground.

The ground is always legible, so a drawing gets it whenever there is doubt.
"""

import re
from collections.abc import Iterator

from tinycss2.color3 import RGBA, parse_color

from measurepress.articles.images import DARK_RULES
from measurepress.articles.markup.svg_reader import Tag
from measurepress.patterns import regex

DECLARATION = regex(r"(?<![\w-])([\w-]+)\s*:([^;{}!]*)(?=[;}!]|$)")
VARIABLE = regex(r"var\(\s*(--[\w-]+)\s*(?:,(.*))?\)")
THEME_COLOURS = regex(
    r"--(?:paper|panel|raised|(?:soft-|chart-)?ink|rule|(?:on-)?accent|checked|warm|violet)"
)
GROUNDS = ("fill", "background", "background-color")
NOT_PAINTED = ("mask", "clippath", "filter", "metadata")
DARKEST, LIGHTEST = (
    0.1,
    0.6,
)  # luminances: of a mark that shows on a dark page, and of a ground for light text


def follows_theme(root: Tag) -> bool:
    """It must have a dark look of its own, or use the theme's colours and no fixed ones that fight them."""
    css = "".join(tag.words() for tag in root.walk() if tag.name == "style")
    if DARK_RULES.search(css.encode()):
        return True
    styles = [(True, dict([pair])) for pair in DECLARATION.findall(css)]
    for tag in root.walk(without=NOT_PAINTED):
        if tag.name in ("image", "img"):
            return False
        style = tag.attributes | dict(DECLARATION.findall(tag.attributes.get("style", "")))
        styles.append((tag.name not in ("text", "tspan"), style))
    variables = {name: value for _, style in styles for name, value in style.items() if name.startswith("--")}
    uses_theme = False
    for is_shape, style in styles:
        if not {"light", "dark"} <= set(style.get("color-scheme", "light dark").split()):
            return False
        for name, colour in _colours(style, variables):
            uses_theme |= bool(re.search(r"(?i)currentcolor|var\(|light-dark\(", colour))
            luminance = _luminance(colour, style.get(f"{name}-opacity", style.get("opacity", "")))
            hides_text = is_shape and name in GROUNDS and luminance > LIGHTEST
            if luminance < DARKEST or hides_text:
                return False
    return uses_theme


def _colours(style: dict[str, str], variables: dict[str, str]) -> Iterator[tuple[str, str]]:
    """With the drawing's own variables replaced, so that any `var()` that is left is the page's."""
    for name in (*GROUNDS, "stroke", "color", "stop-color"):
        colour, unused = style.get(name, "").strip(), dict(variables) if name in style else {}
        while found := VARIABLE.fullmatch(colour):
            fallback = None if THEME_COLOURS.fullmatch(found[1]) else found[2]
            if (meant := unused.pop(found[1], fallback)) is None:
                break
            colour = meant.strip()
        if colour:
            yield name, colour


def _luminance(colour: str, opacity: str) -> float:
    """A colour that is faint, or is not a fixed one, counts as a middle one."""
    parsed = parse_color(colour)
    if not isinstance(parsed, RGBA) or parsed.alpha < 0.5 or re.fullmatch(r"\s*(0|0?\.[0-4]\d*)\s*", opacity):
        return (DARKEST + LIGHTEST) / 2
    red, green, blue = (max(part, 0) ** 2.2 for part in parsed[:3])
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue

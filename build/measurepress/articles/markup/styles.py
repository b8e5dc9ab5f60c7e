"""CSS that can set how its own element looks, and can neither leave its place nor fetch anything."""

import re
from collections.abc import Iterator
from typing import Any

import tinycss2

from measurepress.articles.mistakes import Mistake
from measurepress.patterns import regex
from measurepress.problems import suggest

SIDES = ("", "-top", "-right", "-bottom", "-left", "-inline", "-block")
HARMLESS = frozenset(
    """width height min-width min-height max-width max-height aspect-ratio object-fit box-sizing zoom
    text-align vertical-align float clear display align-items align-self justify-content justify-items gap
    row-gap column-gap flex flex-basis flex-direction flex-grow flex-shrink flex-wrap grid-template-columns
    color background background-color opacity box-shadow
    font font-family font-size font-style font-variant font-weight letter-spacing word-spacing line-height
    text-decoration text-indent text-transform white-space word-break word-wrap overflow-wrap direction
    list-style list-style-type border-collapse border-spacing border-radius table-layout caption-side
    overflow overflow-x overflow-y text-shadow cursor
    image-rendering break-inside page-break-inside""".split()
    + [f"{name}{side}" for name in ("margin", "padding", "border") for side in SIDES]
    + [f"border{side}-{part}" for side in SIDES for part in ("width", "style", "color")]
)
FUNCTIONS = regex(
    r"rgba?|hsla?|hwb|(?:ok)?l(?:ab|ch)|color(?:-mix)?|light-dark|var|calc|min|max|clamp|minmax|repeat"
    r"|fit-content|(?:repeating-)?(?:linear|radial|conic)-gradient|matrix|(?:translate|scale|skew|rotate)[xy]?"
    r"|blur|drop-shadow|brightness|contrast|grayscale|hue-rotate|invert|opacity|saturate|cubic-bezier|steps"
)
NO_COLOUR = regex(r"none|transparent|inherit|initial|unset|currentcolor|.*(?:var|gradient)\(.*", re.I)


def checked_style(text: str) -> str:
    """The `style` of an HTML tag. What is not harmless is refused, since the writer meant it to show."""
    kept, for_theme = [], []
    for declaration in tinycss2.parse_blocks_contents(text, skip_comments=True, skip_whitespace=True):
        if declaration.type != "declaration":
            raise Mistake(f"cannot read the style '{text}'; write it as 'name: value; name: value'")
        name, value = declaration.lower_name, tinycss2.serialize(declaration.value).strip()
        if name not in HARMLESS:
            advice = suggest(name, HARMLESS)
            advice = advice if "did you mean" in advice else "; put it in a class in templates/css/"
            raise Mistake(f"a style can set size, alignment, colour and margins, but not '{name}'{advice}")
        if not _is_harmless(declaration.value):
            raise Mistake(f"a style cannot hold '{value[:60]}'; put it in a class in templates/css/")
        if name == "max-width" and value != "none" and not value.endswith("%"):
            value = f"min({value}, 100%)"  # it replaces the theme's, which keeps a picture within a phone
        kept.append(f"{name}: {value}")
        # On a dark page the theme adapts these colours, which were chosen for a light one.
        if name in ("color", "background", "background-color") and not NO_COLOUR.fullmatch(value):
            for_theme.append(f"{'--tint' if name == 'color' else '--ground'}: {value}")
    return "; ".join(kept + for_theme)


def _is_harmless(value: list[Any]) -> bool:
    return not any(
        token.type == "url"
        or is_error(token)
        or (token.type == "function" and not FUNCTIONS.fullmatch(token.lower_name))
        for token in walk_tokens(value)
    )


def is_error(token: Any) -> bool:
    return token.type in ("error", "{} block")


def walk_tokens(tokens: list[Any]) -> Iterator[Any]:
    for token in tokens:
        yield token
        yield from walk_tokens(getattr(token, "arguments", None) or getattr(token, "content", None) or [])

"""An SVG drawing, made safe to place in a page, where it can follow the theme and hold values."""

import re
from collections.abc import Callable, Sequence
from html import escape
from typing import NamedTuple

import nh3

from measurepress.articles.markup.svg_names import (
    ANIMATIONS,
    ATTRIBUTES,
    ELEMENTS,
    GEOMETRY,
    HEADINGS,
    LABEL_BLOCKS,
    LABEL_ELEMENTS,
    LIVE_PARTS,
    PAINTING,
    UNSEEN,
)
from measurepress.articles.markup.svg_reader import VOID, Tag, read_svg
from measurepress.articles.markup.svg_styles import OWN_DATA, Styles, refuse_other_file
from measurepress.articles.markup.svg_theme import follows_theme
from measurepress.articles.mistakes import Mistake, on_line
from measurepress.articles.placeholders import MARKS, PLACEHOLDER, fill_placeholders, placeholder
from measurepress.articles.syntax.spans import VALUE
from measurepress.articles.values.wording import refuse_merging
from measurepress.files import digest
from measurepress.patterns import regex

SPELLINGS = {name.lower(): name for name in ELEMENTS | ATTRIBUTES}
PICTURES = ("image", "img", "feimage")
BRACES = regex(rf"\\\{{\{{|{VALUE.pattern}|\{{\{{")  # written to be shown, around a value, or left open
TIMED_BY = regex(r"[\w-]+(?=\.[a-z])")  # the id in begin="first.end"
PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
UNSAFE_VALUE = {"style": regex(r"(?i)[;{}\\]|url|image-set"), "attribute": regex(r"(?i)url\(")}


class Hole(NamedTuple):
    """A `{{ }}` in a drawing."""

    expression: str
    line: int
    place: str  # "text", "attribute" or "style"


class Drawing(NamedTuple):
    markup: str  # with a placeholder for each hole
    holes: list[Hole]
    size: tuple[float, float] | None  # in pixels
    follows_theme: bool  # if not, it was drawn for a light page

    def html(self, texts: Sequence[str] = ()) -> str:
        """With a text for each hole."""
        for hole, text in zip(self.holes, texts, strict=True):
            if hole.place in UNSAFE_VALUE and UNSAFE_VALUE[hole.place].search(text):
                raise Mistake(f"'{text[:60]}' cannot stand in a drawing's {hole.place}", hole.line)
        pieces = PLACEHOLDER.split(self.markup)
        for at in range(1, len(pieces), 2):
            hole, pieces[at] = self.holes[int(pieces[at])], texts[int(pieces[at])]
            if hole.place == "text":
                with on_line(hole.line):
                    refuse_merging([pieces[at - 1] or pieces[at - 2], *pieces[at : at + 2]])
        return fill_placeholders(self.markup, [escape(text) for text in texts])


def clean_svg(
    text: str, free_id: Callable[[str], str], *, has_values: bool = True, typed_at: int = 0
) -> Drawing:
    """`free_id` takes an id for the page, and returns it or, if it is in use, another.

    A file loses what it would lose in an `<img>`, which is its scripts and what it fetches from the web,
    and its mistakes have its own lines. SVG that is typed into an article, from the line `typed_at`, is
    refused for them, like any other tag there. Anything else is kept or refused, and words are always kept.
    """
    text = re.sub(f"[{MARKS}]", "", text)
    cleaner = Cleaner(typed_at, f"drawing-{digest(text.encode())[:8]}")
    root = read_svg(cleaner.hide_values(text) if has_values else text, typed_at or 1)
    size = _make_scalable(root)
    cleaner.name_ids(root, free_id)
    return Drawing(cleaner.clean(root), cleaner.holes, size, follows_theme(root))


class Cleaner:
    def __init__(self, typed_at: int, scope: str) -> None:
        self.typed_at = typed_at
        self.holes: list[Hole] = []
        self._values: list[tuple[str | None, int]] = []  # those in comments too; None for one left open
        self._ids: dict[str, str] = {}
        self._styles = Styles(scope, self._rename)

    def hide_values(self, text: str) -> str:
        line, counted = self.typed_at or 1, 0

        def hide(value: re.Match[str]) -> str:
            nonlocal line, counted
            if value[0].startswith("\\"):
                return "{{"
            line, counted = line + text.count("\n", counted, value.start()), value.start()
            self._values.append((value[1] and value[1].strip(), line))
            return placeholder(len(self._values) - 1)

        return BRACES.sub(hide, text)

    def name_ids(self, root: Tag, free_id: Callable[[str], str]) -> None:
        for tag in root.walk():
            name = tag.attributes.get("id", "")
            if name and name not in self._ids:
                self._ids[name] = free_id(_plain_id(name))

    def clean(self, root: Tag) -> str:
        css = self._styles.sheet(
            [
                (self._with_holes(tag.words(), "style"), tag.line)
                for tag in root.walk()
                if tag.name == "style"
            ],
            has_labels=any(tag.name == "foreignobject" for tag in root.walk()),
        )
        if css:
            root.attributes["class"] = f"{root.attributes.get('class', '')} {self._styles.scope}".strip()
        # What was kept above is all that should be left. nh3 parses as a browser does, and has the last word.
        markup = nh3.clean(
            self._element(root, "svg"),
            tags=set(ELEMENTS | LABEL_ELEMENTS),
            attributes={"*": set(ATTRIBUTES)},
            generic_attribute_prefixes={OWN_DATA},
            url_schemes={"http", "https", "mailto", "data"},
            link_rel=None,
        )
        sheet = f"<style>{escape(css, quote=False)}</style>" if css else ""
        return f"{markup.removesuffix('</svg>')}{sheet}</svg>"

    def _rename(self, name: str) -> str:
        return self._ids.get(name) or _plain_id(name)

    def _with_holes(self, text: str, place: str) -> str:
        def add(found: re.Match[str]) -> str:
            expression, line = self._values[int(found[1])]
            if expression is None:
                raise Mistake(
                    "this {{ is never closed; end it with }}, or write \\{{ for the characters", line
                )
            self.holes.append(Hole(expression, line, place))
            return placeholder(len(self.holes) - 1)

        return PLACEHOLDER.sub(add, text)

    def _refuse_if_typed(self, what: str, tag: Tag) -> None:
        if self.typed_at:
            raise Mistake(f"an article's <svg> cannot hold {what}; remove it", tag.line)

    def _element(self, tag: Tag, within: str) -> str:
        """It stands within an "svg", a "text" or a "foreignObject", whichever of these is nearest."""
        name = self._name(tag, within)
        if not name:
            return ""
        with on_line(tag.line):
            attributes = "".join(f' {key}="{escape(value)}"' for key, value in self._attributes(tag).items())
        inside = "".join(
            self._element(child, name if name in ("svg", "text", "foreignObject") else within)
            if isinstance(child, Tag)
            else escape(self._with_holes(child, "text"), quote=False)
            for child in tag.children
        )
        return f"<{name}{attributes}>" if name in VOID else f"<{name}{attributes}>{inside}</{name}>"

    def _name(self, tag: Tag, within: str) -> str:
        """What the element is in the page, or nothing if no browser would draw it."""
        name, in_label = SPELLINGS.get(tag.name, tag.name), within == "foreignObject"
        animated = tag.attributes.get("attributename", "transform")
        if name in ANIMATIONS and animated not in PAINTING | GEOMETRY:
            self._refuse_if_typed(f"an animation of '{animated}'", tag)
            return ""
        if name in (LABEL_ELEMENTS if in_label else ELEMENTS):
            return name
        if name != "metadata" and ":" not in name:  # an editor's own notes
            self._refuse_if_typed(f"<{name}>", tag)
        if in_label and name in LIVE_PARTS:
            raise Mistake(f"a drawing's label cannot hold <{name}>; remove it, or save a PNG", tag.line)
        if name == "flowroot" and (words := " ".join(tag.words().split())):
            advice = "in Inkscape, select it and choose Text > Convert to Text"
            raise Mistake(f"browsers do not show the flowed text '{words[:40]}'; {advice}", tag.line)
        if name in UNSEEN or within == "svg":
            return ""
        return "tspan" if within == "text" else "div" if name in LABEL_BLOCKS else "span"

    def _attributes(self, tag: Tag) -> dict[str, str]:
        kept = {}
        for written, value in tag.attributes.items():
            name = SPELLINGS.get(written, written)
            if name.startswith("on"):
                self._refuse_if_typed(f"'{name}'", tag)
            if name in ATTRIBUTES and (value := self._value(name, value, tag)):
                kept[name] = value
            elif name in self._styles.selected_data:
                kept[OWN_DATA + name.removeprefix("data-")] = self._with_holes(value, "attribute")
        if tag.name in ("text", "tspan") and tag.attributes.get("xml:space") == "preserve":
            kept["style"] = f"white-space:pre;{kept.get('style', '')}"
        if tag.name in HEADINGS:
            kept["role"] = "none"  # it is no part of the article's outline
        return {"alt": ""} | kept if tag.name == "img" else kept

    def _value(self, name: str, value: str, tag: Tag) -> str:
        if name == "id":
            return self._rename(value)
        if name in ("aria-labelledby", "aria-describedby"):
            return " ".join(map(self._rename, value.split()))
        if name in ("href", "src"):
            return self._address(value.strip(), tag)
        if name in ("aria-label", "alt"):
            return self._with_holes(value, "text")
        if name == "style":
            return self._styles.declarations(self._with_holes(value, "style"))
        if name in ("begin", "end"):
            value = TIMED_BY.sub(lambda found: self._rename(found[0]), value)
        return self._styles.attribute(name, self._with_holes(value, "attribute"))

    def _address(self, address: str, tag: Tag) -> str:
        if PLACEHOLDER.search(address):
            raise Mistake("an address in a drawing cannot hold a value; write it out")
        if address.startswith("#"):
            return f"#{self._rename(address[1:])}"
        if tag.name in PICTURES and address:
            if not address.startswith(("data:", "https://")):
                raise Mistake(f"this drawing links to the picture '{address[:60]}'; embed it instead")
            return address
        if tag.name == "a" and re.match(r"https?://|mailto:", address):
            return address
        self._refuse_if_typed(f"the address '{address[:60]}'", tag)
        if tag.name != "a":
            refuse_other_file(address)
        return ""


def _plain_id(name: str) -> str:
    return re.sub(r"[^\w.-]", "-", name)


def size_of(markup: str) -> tuple[float, float] | None:
    """In pixels. Only its opening tag is read."""
    opening = re.search(r"<svg\s[^<>]*[^/]>", markup)
    return _make_scalable(read_svg(f"{opening[0]}</svg>", 1)) if opening else None


def _make_scalable(root: Tag) -> tuple[float, float] | None:
    """Without a viewBox, a narrow page would crop the drawing. Returns its size."""
    width, height = (_pixels(root.attributes.get(side, "")) for side in ("width", "height"))
    if width and height:
        root.attributes.setdefault("viewbox", f"0 0 {width:g} {height:g}")
        return width, height
    box = [_pixels(number) for number in root.attributes.get("viewbox", "").replace(",", " ").split()[2:]]
    if len(box) != 2 or not all(box):
        return None
    scale = width / box[0] or height / box[1] or 1
    return box[0] * scale, box[1] * scale


def _pixels(length: str) -> float:
    found = re.fullmatch(r"\s*(\d*\.?\d+)\s*([a-z]*)\s*", length)
    return float(found[1]) * PIXELS.get(found[2], 0) if found else 0

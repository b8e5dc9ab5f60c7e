"""A drawing's CSS, rewritten to look the same in a page, to reach nothing else and to fetch nothing."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from typing import Any

import tinycss2

from measurepress.articles.markup.styles import is_error, walk_tokens
from measurepress.articles.mistakes import Mistake, on_line

OWN_DATA = "data-drawn-"  # in place of "data-", by which the theme's scripts find their elements
FETCHING = ("src", "image", "image-set", "-webkit-image-set")  # functions that take an address as a string
FONT_NAMES = ("font", "font-family", "face")
FONT_TRAITS = ("font-style", "font-weight", "font-stretch", "unicode-range", "size-adjust")
GROUPS = ("media", "supports", "container", "layer")
OLD_PSEUDO_ELEMENTS = ("before", "after", "first-line", "first-letter")


class Styles:
    def __init__(self, scope: str, rename: Callable[[str], str]) -> None:
        """`scope` is a class of the drawing's root, and `rename` gives an id of the drawing in the page."""
        self.scope, self._rename = scope, rename
        self.selected_data: set[str] = set()  # the data attributes that its rules look for
        self._fonts: dict[str, str] = {}  # the embedded ones, by their names in lower case
        self._within = f":where(.{scope},.{scope} *)"

    def sheet(self, sheets: list[tuple[str, int]], has_labels: bool) -> str:
        """Takes the text and the line of each `<style>`. Call it first, for it finds the fonts."""
        parsed = [(_rules(text), line) for text, line in sheets]
        css = []
        for rules, line in parsed:
            with on_line(line):
                css += [self._font(rule) for rule in rules if _keyword(rule) == "font-face"]
        if has_labels:
            # The page's rules for paragraphs and tables must not reach the labels. An id that nothing has
            # makes this rule outweigh those, and the drawing's own rules outweigh this one.
            self._within = f":is(.{self.scope},.{self.scope} *,#_)"
            css.append(f"{self._within}:where(foreignObject *){{all:revert-layer}}")
            css.append(f"{self._within}:where(foreignObject){{line-height:normal;overflow-wrap:normal}}")
        for rules, line in parsed:
            with on_line(line):
                css += self._scoped_rules(rules)
        return "".join(css)

    def declarations(self, content: Any) -> str:
        """A `position` is never important, so that the theme's rule keeps the drawing in its place."""
        kept = []
        for each in tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True):
            if each.type in ("qualified-rule", "at-rule"):
                raise Mistake(
                    "a drawing's style cannot hold one rule inside another; write them side by side"
                )
            if each.type == "declaration" and (value := self._value(each.lower_name, each.value)):
                kept.append(f"{tinycss2.serializer.serialize_identifier(each.name)}:{value}")
                kept[-1] += "!important" * (each.important and each.lower_name != "position")
        return ";".join(kept)

    def attribute(self, name: str, text: str) -> str:
        """Its value in the page, or nothing if it would fetch something."""
        if re.search(r"(?i)url\(|image-set\(|\\", text) or (self._fonts and name in FONT_NAMES):
            return self._value(name, tinycss2.parse_component_value_list(text))
        return text

    def _value(self, name: str, tokens: list[Any]) -> str:
        if name.startswith("-inkscape") or not all(map(self._keeps, walk_tokens(tokens))):
            return ""
        text = tinycss2.serialize(tokens).strip()
        if name == "position" and text.lower() not in ("relative", "absolute", "static"):
            return ""
        if name == "color-scheme" and {"light", "dark"} <= set(text.split()):
            return ""  # the page chooses between the two
        if self._fonts and (name in FONT_NAMES or name.startswith("--")):
            return ",".join(map(self._with_own_font, _between_commas(tokens))).strip()
        return text

    def _keeps(self, token: Any) -> bool:
        """Whether a value may hold this token. A reference to an id is renamed in place."""
        address = _address_in(token)
        if address is None:
            return not is_error(token) and not (token.type == "function" and token.lower_name in FETCHING)
        if address.value.startswith("#"):
            name = self._rename(address.value[1:])
            address.representation = f"url(#{name})" if token.type == "url" else f'"#{name}"'
            return True
        refuse_other_file(address.value)
        return address.value.startswith("data:")

    def _font(self, rule: Any) -> str:
        """A page has one set of font names, so an embedded font gets a name that is the drawing's own."""
        found = tinycss2.parse_blocks_contents(rule.content or "", skip_comments=True, skip_whitespace=True)
        given = {each.lower_name: each.value for each in found if each.type == "declaration"}
        addresses = [each.value for each in map(_address_in, given.pop("src", [])) if each]
        embedded = [address for address in addresses if address.startswith("data:")]
        family = _family(given.pop("font-family", []))
        if not embedded:
            for address in addresses:
                refuse_other_file(address)
            return ""
        name = self._fonts.setdefault(family, f"{self.scope}-{len(self._fonts)}")
        sources = ",".join(f'url("{tinycss2.serializer.serialize_string_value(each)}")' for each in embedded)
        rest = "".join(f";{key}:{self._value(key, given[key])}" for key in FONT_TRAITS if key in given)
        return f"@font-face{{font-family:{name};src:{sources}{rest}}}"

    def _with_own_font(self, tokens: list[Any]) -> str:
        """In `font`, the first family follows a style and a size."""
        for start, token in enumerate(tokens):
            if token.type in ("ident", "string") and (name := self._fonts.get(_family(tokens[start:]))):
                return f"{tinycss2.serialize(tokens[:start])}{name}"
        return tinycss2.serialize(tokens)

    def _scoped_rules(self, rules: list[Any], are_frames: bool = False) -> Iterator[str]:
        for rule in rules:
            if rule.type == "error" or rule.content is None or any(map(is_error, walk_tokens(rule.prelude))):
                continue
            prelude, keyword = tinycss2.serialize(rule.prelude), _keyword(rule)
            if not keyword:
                selectors = [prelude] if are_frames else map(self._selector, _between_commas(rule.prelude))
                yield f"{','.join(selectors)}{{{self.declarations(rule.content)}}}"
            elif keyword in (*GROUPS, "keyframes"):
                inner = "".join(self._scoped_rules(_rules(rule.content), keyword == "keyframes"))
                yield inner if keyword == "layer" else f"@{keyword}{prelude}{{{inner}}}"

    def _selector(self, tokens: list[Any]) -> str:
        for token in walk_tokens(tokens):
            if token.type == "hash":
                token.value = self._rename(token.value)
            elif token.type == "[] block" and token.content and token.content[0].type == "ident":
                name = token.content[0]
                if re.fullmatch(r"data-[\w-]+", name.lower_value):
                    self.selected_data.add(name.lower_value)
                    name.value = OWN_DATA + name.lower_value.removeprefix("data-")
        pseudo_elements = (
            index
            for index, (token, following) in enumerate(pairwise(tokens))
            if token == ":" and (following == ":" or getattr(following, "value", "") in OLD_PSEUDO_ELEMENTS)
        )
        end = next(pseudo_elements, len(tokens))
        subject = tinycss2.serialize(tokens[:end]).strip().replace(":root", f".{self.scope}")
        return f"{self._within}:is({subject or '*'}){tinycss2.serialize(tokens[end:])}"


def refuse_other_file(address: str) -> None:
    """A file beside the drawing is not published with it, and the drawing would look different without."""
    if address and not re.match(r"[A-Za-z][\w+.-]*:|/", address):
        raise Mistake(
            f"this drawing needs the file '{address[:60]}'; embed that, or save the drawing as a PNG"
        )


def _rules(content: Any) -> list[Any]:
    return tinycss2.parse_stylesheet(content, skip_comments=True, skip_whitespace=True)


def _keyword(rule: Any) -> str:
    return rule.lower_at_keyword if rule.type == "at-rule" else ""


def _between_commas(tokens: list[Any]) -> list[list[Any]]:
    return [list(some) for is_comma, some in groupby(tokens, lambda token: token == ",") if not is_comma]


def _family(tokens: list[Any]) -> str:
    return " ".join(token.value for token in tokens if token.type in ("ident", "string")).lower()


def _address_in(token: Any) -> Any:
    """The token whose value is the address, if this is a `url()`."""
    if token.type == "function" and token.lower_name == "url":
        blank = tinycss2.parse_one_component_value('""')
        return next((each for each in token.arguments if each.type == "string"), blank)
    return token if token.type == "url" else None

"""The opening of a call-out, as GitHub, Obsidian, Quarto, MyST and Docusaurus write it."""

import re
from typing import NamedTuple

from measurepress.articles.mistakes import Mistake
from measurepress.articles.syntax.attribute_lists import ATTRIBUTE_LIST, read_attribute_list
from measurepress.articles.syntax.nodes import Element
from measurepress.patterns import regex
from measurepress.problems import suggest

KINDS = ("note", "tip", "important", "warning", "caution")
STYLES = {  # each name that a call-out can have -> the kind that it looks like
    **{kind: kind for kind in KINDS},
    **dict.fromkeys(
        "info abstract summary tldr todo question faq help example quote cite seealso".split(), "note"
    ),
    **dict.fromkeys(("admonition", "callout"), "note"),
    **dict.fromkeys("hint success check done".split(), "tip"),
    "attention": "warning",
    **dict.fromkeys("danger error failure fail missing bug".split(), "caution"),
}
TITLES = {name: name.title() for name in STYLES}
TITLES |= {"tldr": "TL;DR", "faq": "FAQ", "seealso": "See also", "admonition": "Note", "callout": "Note"}
IN_QUOTE = regex(r"\[!(?P<name>[A-Za-z-]+)(?:\|[\w -]*)?\](?![(\[])(?P<fold>[-+]?)\s*(?P<title>.*)")
AFTER_COLONS = regex(r"\{?(?:callout-)?(?P<name>[A-Za-z]+)\}?(?:\[(?P<bracketed>.*)\]|\s+(?P<title>.*)|)")


class Opening(NamedTuple):
    name: str
    title: str = ""  # Markdown
    fold: str = ""  # "-" if it starts folded, "+" if it can be folded
    anchor: str = ""
    titled_by_heading: bool = False  # Quarto takes a heading on its first line as its title

    def elements(self, line: int) -> tuple[Element, Element]:
        """The box, and its title."""
        box = Element(line, "details" if self.fold else "div", {"class": [f"callout {STYLES[self.name]}"]})
        if not self.fold:
            box.attributes["role"] = ["note"]
        if self.fold == "+":
            box.attributes["open"] = []
        if self.anchor:
            box.attributes["id"] = [self.anchor]
        return box, Element(line, "summary" if self.fold else "p", {"class": ["callout-title"]})

    @property
    def default_title(self) -> str:
        return TITLES[self.name]


def in_quote(first_line: str) -> Opening | None:
    found = IN_QUOTE.fullmatch(first_line.strip())
    if not found:
        return None
    name = found["name"].lower()
    if name not in STYLES:
        raise Mistake(f"unknown call-out '[!{found['name']}]'{suggest(name, KINDS)}")
    return Opening(name, found["title"], found["fold"])


def after_colons(label: str) -> Opening | None:
    if re.fullmatch(ATTRIBUTE_LIST, label):
        return _with_attributes(read_attribute_list(label))
    found = AFTER_COLONS.fullmatch(label)
    if not found or found["name"].lower() not in STYLES:
        return None
    title = (found["bracketed"] or found["title"] or "").strip()
    title = re.sub(r'^(?:title=)?"([^"]*)"$', r"\1", title)
    return Opening(found["name"].lower(), title, titled_by_heading=label.startswith("callout-") and not title)


def _with_attributes(attributes: dict[str, str]) -> Opening | None:
    names = [name.removeprefix("callout-") for name in attributes.get("class", "").split()]
    if not names or not all(name in STYLES for name in names):
        return None
    title, fold = (
        attributes.get("title", ""),
        {"true": "-", "false": "+"}.get(attributes.get("collapse", ""), ""),
    )
    return Opening(names[-1], title, fold, attributes.get("id", ""), titled_by_heading=not title)

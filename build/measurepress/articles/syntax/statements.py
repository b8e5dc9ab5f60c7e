"""The opening of a theorem, a proof and their like, as we and Quarto write it."""

import re
from typing import NamedTuple

from measurepress.articles.syntax.attribute_lists import ATTRIBUTE_LIST, read_attribute_list
from measurepress.patterns import regex

# Quarto tells the kind by how the id begins, as in {#thm-line}.
BY_PREFIX = {
    "thm": "theorem",
    "lem": "lemma",
    "prp": "proposition",
    "cor": "corollary",
    "def": "definition",
    "exm": "example",
}
KINDS = (*BY_PREFIX.values(), "proof")
OURS = regex(r"\{?(?P<kind>[A-Za-z]+)\}?(?::?\s+|(?=[\[{])|$)(?P<title>.*)")
ID = regex(r"\{ ?#([^\s{}]+) ?\}")
ENCLOSED = regex(r"""\[([^\[\]]*)\]|\(([^()]*)\)|(?:title=)?"([^"]*)["]""")  # the page adds its own brackets


class Opening(NamedTuple):
    kind: str
    title: str  # Markdown
    anchor: str
    titled_by_heading: bool = False  # Quarto takes a heading on its first line as its title


def after_colons(label: str) -> Opening | None:
    if re.fullmatch(ATTRIBUTE_LIST, label):
        return _with_attributes(read_attribute_list(label))
    found = OURS.fullmatch(label)
    if not found or found["kind"].lower() not in KINDS:
        return None
    anchor, title = ID.search(found["title"]), ID.sub("", found["title"], count=1).strip()
    enclosed = ENCLOSED.fullmatch(title)
    title = "".join(filter(None, enclosed.groups())) if enclosed else title
    return Opening(found["kind"].lower(), title, anchor[1] if anchor else "")


def _with_attributes(attributes: dict[str, str]) -> Opening | None:
    anchor, title = attributes.get("id", ""), attributes.get("name") or attributes.get("title", "")
    classes = attributes.get("class", "").split() or [BY_PREFIX.get(anchor.partition("-")[0], "")]
    kind = next((name for name in classes if name in KINDS), None)
    return Opening(kind, title, anchor, titled_by_heading=not title) if kind else None

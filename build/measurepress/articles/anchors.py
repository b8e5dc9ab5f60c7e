"""The ids of one page, and the numbers of its figures and tables."""

import re
from collections import Counter
from collections.abc import Mapping
from html import escape, unescape
from typing import NamedTuple

from measurepress.articles.links import slug
from measurepress.articles.mistakes import Mistake, Mistakes
from measurepress.articles.syntax.nodes import (
    Container,
    Element,
    Fence,
    Heading,
    Math,
    Mention,
    Node,
    Parts,
    Section,
)
from measurepress.articles.words import Words
from measurepress.patterns import regex

MATHML = regex(r"<math[ >].*?</math>")
LABEL = regex(r"\\label\{([^{}#]+)\}")
ID = regex(r"(?!(?:note|ref|check|source|page):)[\w.:-]+")  # those are the theme's


def anchor_of_label(label: str) -> str:
    return re.sub(r"[^\w.:-]", "-", label.strip())


def without_tags(html: str) -> str:
    if "</math>" in html:
        from measurepress.articles.tex.mathml import parse, plain_text

        html = MATHML.sub(lambda formula: escape(plain_text(parse(formula[0]))), html)
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


class Numbered(NamedTuple):
    number: str
    label: str  # such as "Figure 2", for a link that has no words


class Anchors:
    def __init__(self) -> None:
        self.taken: dict[str, int] = {}  # id -> line
        self.ids: dict[Node, str] = {}
        self.labels: dict[Node, str] = {}  # such as "Figure 2"
        self.numbered: dict[str, Numbered] = {}  # by id
        self._owners: dict[str, Node] = {}
        self._repeats = Counter[str]()

    def claim(self, node: Node, name: str) -> None:
        if self._owners.get(name) is node:
            return
        if not ID.fullmatch(name):
            raise Mistake(f"'{name}' cannot be an id; use letters, digits and hyphens")
        if name in self.taken:
            raise Mistake(f"the id '{name}' is already used on line {self.taken[name]}; rename one")
        self.taken[name], self.ids[node], self._owners[name] = node.line, name, node

    def owner(self, name: str) -> Node | None:
        return self._owners.get(name)

    def invent(self, node: Node, words: str) -> str:
        """The node's id, which is made from these words unless it has one."""
        if node not in self.ids:
            self.ids[node] = self.free_id(slug(words), node.line)
            self._owners[self.ids[node]] = node
        return self.ids[node]

    def free_id(self, stem: str, line: int) -> str:
        """Takes this id or, if it is in use, the next like it."""
        name = stem
        while name in self.taken:
            self._repeats[stem] += 1
            name = f"{stem}-{self._repeats[stem]}"
        self.taken[name] = line
        return name


def assign_anchors(counters: Mapping[Node, str], mistakes: Mistakes, say: Words) -> Anchors:
    """`counters` has every node, in order. Done before rendering, so that prose can refer ahead."""
    anchors, counts = Anchors(), Counter[str]()
    for node, counter in counters.items():
        for given in filter(None, _labels(node) if isinstance(node, Math) else [_given_id(node, counter)]):
            with mistakes.at(node.line):
                anchors.claim(node, given)
    for node, counter in counters.items():
        if counter:
            counts[counter] += 1
            number = str(counts[counter])
            label = anchors.labels[node] = say(f"{counter} {{number}}", number=number)
            # The id stays English, so that a change of wording breaks no link.
            anchors.numbered[anchors.invent(node, f"{counter} {number}")] = Numbered(number, label)
        elif isinstance(node, Heading):
            anchors.invent(node, fixed_text(node.children))
    return anchors


def _labels(node: Math) -> list[str]:
    """Taken before any heading's, which could be made from the same word."""
    uncommented = re.sub(r"(?m)(?<![^\s])%.*", "", node.tex) if node.display else node.tex
    return [anchor_of_label(label) for label in (node.label, *LABEL.findall(uncommented))]


def _given_id(node: Node, counter: str) -> str:
    match node:
        case Heading():
            return node.anchor
        case Element():
            return fixed_text(node.attributes.get("id") or node.attributes.get("name") or [])
        case Fence() if counter and "id" in node.fields:
            return node.fields["id"].code().lstrip("#")
        case Section() if counter or node.name == "proof":
            return node.argument
    return ""


def fixed_text(parts: Parts) -> str:
    """Values are left out, so that measuring again breaks no link."""
    texts = []
    for part in parts:
        match part:
            case str():
                texts.append(part)
            case Math():
                texts.append(part.tex)
            case Mention():
                texts.append(part.name)
            case Container():
                texts.append(fixed_text(part.children))
    return without_tags("".join(texts))

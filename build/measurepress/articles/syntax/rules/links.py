"""Brackets, and the addresses of links and images."""

import re
from html import escape

from measurepress.articles.syntax.attribute_lists import ATTRIBUTE_LIST, read_attribute_list
from measurepress.articles.syntax.nodes import Element
from measurepress.articles.syntax.raw_html import accept_attributes
from measurepress.articles.syntax.rules import foreign
from measurepress.articles.syntax.spans import VALUE, Bracket, Rule, Spans
from measurepress.articles.syntax.statements import BY_PREFIX
from measurepress.patterns import regex

DESTINATION = r"(?:\{\{.*?\}\}|\\\S|[^ \t\n()]|\((?:[^\s()]|\([^\s()]*\))*\))*+"
IN_ANGLES = r"<(?:\\.|[^<>\n\\])*+>"
SPACED_FILE = r'[^()\n"]+\.\w+(?:#\S*?)?'
TITLE = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\((?:\\.|[^()\\])*\)"""
LIQUID = r"[^()\n]*\{%"  # it is left to be refused
ADDRESS = rf"{IN_ANGLES}|(?!<)(?:{DESTINATION}|{SPACED_FILE})"
TARGET = regex(rf"\((?!{LIQUID})\s*(?P<to>{ADDRESS})(?:[ \t\n]+(?P<title>{TITLE}))?\s*\)")
DEFINITION = regex(
    r"\[(?!\s*\])(?P<name>(?:\\.|[^\[\]\\])++)\]:[ \t]*\n?"
    rf"(?P<to>{IN_ANGLES}|(?!<)(?:\{{\{{.*?\}}\}}|[^ \t\n])++)"
    rf"(?:(?:[ \t]*\n|[ \t]+)(?P<title>{TITLE}))?[ \t]*(?:\n|\Z)"
)
# Windows' way to the folder above, as in ..\..\a.png, is no escape.
ESCAPE = regex(r"\{\{.*?\}\}|\\(?!\.\.\\)([!-/:-@\[-`{-~])")
NAME = regex(r"\[(?![@^])((?:\\.|[^\[\]\\])*+)\]")  # and not a citation or a note
OBSIDIAN_WIDTH = regex(r" ?\| ?([1-9]\d{1,3})(?:x\d+)?$")  # ![what it shows|300](a.png)
URL = r"(?<![\w/.@-])(?:https?://|www\.)[\w-]+(?:[^\s<>\[\]|`()]|\([^\s<>()]*\))*(?<![?!.,:;*_~'\"”’])"
ATTRIBUTES = regex(rf"(?!\{{[^{{}}\n]*\b(?:check|claim)\s*=){ATTRIBUTE_LIST}")
WIKI_LINK = r"(?<![\w\]])\[\[(?![\d\s,.–-]+\]|[@^'\"])([^\[\]\n]+)\]\](?![(\[])"


def take_definitions(spans: Spans, text: str, line: int) -> tuple[str, int]:
    """Notes each `[name]: address` that a paragraph begins with. Gives the rest, and its line."""
    start = 0
    while found := DEFINITION.match(text, start):
        spans.line = line
        spans.definitions.setdefault(_folded(found["name"]), _link_to(spans, found))
        start, line = found.end(), line + found[0].count("\n")
    return text[start:], line


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())


def _link_to(spans: Spans, found: re.Match[str]) -> Element:
    node, title = Element(spans.line, "a"), (found["title"] or "")[1:-1]
    destination = found["to"][1:-1] if found["to"].startswith("<") else found["to"]
    for name, text in {"href": destination, **({"title": title} if title else {})}.items():
        unescaped = ESCAPE.sub(lambda sign: f"&#{ord(sign[1])};" if sign[1] else sign[0], text)
        node.attributes[name] = spans.stash.restore(spans.attribute(name, unescaped))
    return node


def _bracket(spans: Spans, match: re.Match[str]) -> str:
    spans.brackets.append(Bracket(len(spans.pieces), match.start()))
    return "["


def _wiki_link(spans: Spans, match: re.Match[str]) -> str | None:
    if _folded(match[1]) in spans.definitions:
        return None
    return spans.refuse(foreign.refusal(match[0], "a wiki link", foreign.LINK))


def _closing_bracket(spans: Spans, match: re.Match[str]) -> str | None:
    if not spans.brackets:
        return None
    bracket = spans.brackets.pop()
    is_image = spans.pieces[bracket.piece - 1].endswith("!")
    if bracket.position < spans.last_link and not is_image:  # a link cannot hold another
        return None
    node = _written_out(spans) or _defined(spans, bracket)
    if not node:
        return None
    words = spans.take_since(bracket)
    if is_image:
        spans.pieces[-1] = spans.pieces[-1].removesuffix("!")
        return spans.stash.token(_as_image(spans, node, words))
    spans.last_link = bracket.position
    return spans.stash.holding(node, spans.html(words, spans.line))


def _written_out(spans: Spans) -> Element | None:
    found = spans.take(TARGET)
    if not found:
        return None
    node = _link_to(spans, found)
    if spans.text.startswith("{", spans.end) and (listed := spans.take(ATTRIBUTES)):
        given = {name: spans.attribute(name, text) for name, text in read_attribute_list(listed[0]).items()}
        if given.get("id", "").startswith("fig-"):  # its caption would become a description that nobody sees
            spans.refuse("this is a figure of Quarto's; write a ```figure block with file, caption and id")
        accept_attributes(node, given, spans.stash, spans.mistakes)
    return node


def _defined(spans: Spans, bracket: Bracket) -> Element | None:
    """`[words][name]`, `[name][]` or `[name]`."""
    label = NAME.match(spans.text, spans.end)
    own = NAME.match(spans.text, bracket.position)
    name = (label and label[1]) or (own[1] if own and own.end() == spans.end else "")
    definition = spans.definitions.get(_folded(name))
    if not definition:
        return None
    spans.end = label.end() if label else spans.end
    return Element(definition.line, "a", dict(definition.attributes))


def _as_image(spans: Spans, link: Element, words: str) -> Element:
    attributes = {"src" if name == "href" else name: parts for name, parts in link.attributes.items()}
    alt, *width = OBSIDIAN_WIDTH.split(words)
    attributes.setdefault("alt", spans.stash.restore(spans.html(alt, spans.line)))
    if width:
        attributes.setdefault("width", [width[0]])
    return Element(link.line, "img", attributes)


def _autolink(spans: Spans, match: re.Match[str]) -> str | None:
    address = match[0][1:-1]
    if ":" in address and not re.match(r"(?i)\w+://|mailto:|tel:", address):
        return None  # a token such as <image:3>
    return _shown_address(spans, address, "" if ":" in address else "mailto:")


def _url(spans: Spans, match: re.Match[str]) -> str:
    if "{{" in match[0] and VALUE.search(match.string, match.start(), match.end() + 200):
        return spans.refuse("a value in an address needs the form [text](address)")
    return _shown_address(spans, match[0], "http://" if match[0].startswith("www.") else "")


def _shown_address(spans: Spans, address: str, scheme: str) -> str:
    node = Element(spans.line, "a", {"href": [escape(scheme + address)]})
    return spans.stash.holding(node, escape(address))


def _numbered(spans: Spans, match: re.Match[str]) -> str:
    """A link without words, which gets those of what it names."""
    return spans.stash.token(Element(spans.line, "a", {"href": [escape(f"#{match[1]}")]}))


# A year after one of the second group, as in @lem-1961, makes the key of a work.
NUMBERED = rf"((?:(?:eq|fig|tbl|lst)[-:]|(?:sec|{'|'.join(BY_PREFIX)})[-:](?!\d{{4}}))\w+(?:[.:-]\w+)*)"
NUMBERED_RULES = [  # as Quarto and LaTeX write [](#id)
    Rule("@", rf"(?<![\w/.])@{NUMBERED}", _numbered),
    Rule("[@", rf"\[@{NUMBERED}\](?![(\[{{])", _numbered),
    Rule("\\", r"\\(?:auto|[cC])ref\{([^{}\s]+)\}", _numbered),
]
RULES = [
    Rule("[[", WIKI_LINK, _wiki_link),
    Rule("[", r"\[", _bracket),
    Rule("]", r"\]", _closing_bracket),
    Rule("<", r"<(?:[A-Za-z][\w+.-]+:[^\s<>]*|[\w.+-]+@[\w-]+(?:\.[\w-]+)+)>", _autolink),
    Rule("http", URL, _url),
    Rule("www.", URL, _url),
]

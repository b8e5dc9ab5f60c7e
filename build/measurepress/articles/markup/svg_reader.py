"""Reads SVG into a tree. It takes both an editor's XML and the looser SVG that people type into HTML."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from html.parser import HTMLParser

from measurepress.articles.mistakes import Mistake
from measurepress.patterns import regex

MAX_DEPTH = 100
PROLOGUE = regex(r"<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>", re.DOTALL | re.IGNORECASE)
CDATA = regex(r"<!\[CDATA\[(.*?)\]\]>", re.DOTALL)
ENTITY = regex(r"""<!ENTITY\s+([\w.-]+)\s+(["'])(.*?)\2\s*>""", re.DOTALL)
MAX_EXPANSION = 5_000_000  # characters that a drawing's own entities may come to
VOID = ("br", "hr", "img", "col", "wbr")
OUR_NAMESPACES = regex(r"http://www\.w3\.org/(?:2000/svg|1999/xhtml|1999/xlink|1998/Math/MathML)")


@dataclass
class Tag:
    name: str  # in lower case, as are the attributes' names
    line: int
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Tag | str"] = field(default_factory=list)

    def walk(self, without: tuple[str, ...] = ()) -> Iterator["Tag"]:
        yield self
        for child in self.children:
            if isinstance(child, Tag) and child.name not in without:
                yield from child.walk(without)

    def words(self) -> str:
        return "".join(child if isinstance(child, str) else child.words() for child in self.children)


class Reader(HTMLParser):
    CDATA_CONTENT_ELEMENTS = ("script",)  # type: ignore[misc]  # in SVG, a <style> can hold entities

    def __init__(self, first_line: int) -> None:
        super().__init__()
        self.first_line, self.open = first_line, [Tag("", first_line)]
        self.prefixes = {"svg", "xhtml", "xlink"}  # a page needs none of these before a name

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        line = self.first_line + self.getpos()[0] - 1
        for name, value in attrs:
            if name.startswith("xmlns:") and OUR_NAMESPACES.fullmatch(value or ""):
                self.prefixes.add(name.removeprefix("xmlns:"))
        element = Tag(self._local(tag), line, {self._local(name): value or "" for name, value in attrs})
        self.open[-1].children.append(element)
        if element.name not in VOID:
            self.open.append(element)
        if len(self.open) > MAX_DEPTH:
            raise Mistake(f"this drawing is nested over the limit of {MAX_DEPTH} levels; flatten it", line)

    def handle_endtag(self, tag: str) -> None:
        name = self._local(tag)
        if all(element.name != name for element in self.open):
            return
        unclosed = self.open.pop()
        if unclosed.name != name:
            raise _never_closed(unclosed)

    def handle_data(self, data: str) -> None:
        self.open[-1].children.append(data)

    def _local(self, name: str) -> str:
        prefix, _, local = name.partition(":")
        return local if local and prefix in self.prefixes else name


def read_svg(text: str, first_line: int) -> Tag:
    if prologue := PROLOGUE.search(text):
        blank = "\n" * prologue[0].count("\n")
        text = text[: prologue.start()] + blank + _expanded(text[prologue.end() :], prologue[0], first_line)
    root = read_tags(text, first_line)
    if root.name != "svg":
        raise Mistake("this is not an SVG drawing, for it does not begin with <svg>", first_line)
    return root


def read_tags(text: str, first_line: int) -> Tag:
    """The first element of any markup that closes its tags, or else one without a name."""
    reader = Reader(first_line)
    try:
        reader.feed(CDATA.sub(lambda found: escape(found[1], quote=False), text))
        reader.close()
    except AssertionError:  # how the library refuses a broken <![ … ]>
        raise Mistake("this is not valid SVG; export it again", first_line + reader.getpos()[0] - 1) from None
    if len(reader.open) > 1:
        raise _never_closed(reader.open[-1])
    return next((child for child in reader.open[0].children if isinstance(child, Tag)), reader.open[0])


def _expanded(text: str, prologue: str, line: int) -> str:
    """Illustrator names its styles and namespaces in the prologue, and refers to them as `&st0;`."""
    entities = {f"&{name};": value.replace("\n", " ") for name, _, value in ENTITY.findall(prologue)}
    written: list[str] = re.split(r"(&[\w.-]+;)", text)
    pieces = [entities.get(piece, piece) for piece in written]
    if sum(map(len, pieces)) > len(text) + MAX_EXPANSION:
        raise Mistake("this drawing's entities are over the limit of 5 MB; save it as plain SVG", line)
    return "".join(pieces)


def _never_closed(tag: Tag) -> Mistake:
    return Mistake(f"this <{tag.name}> is never closed; end it with /> or </{tag.name}>", tag.line)

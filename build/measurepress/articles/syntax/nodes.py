"""The constructs that an article is parsed into. They compare by identity."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from measurepress.articles.syntax.fields import Field

MAX_DEPTH = 40
TOO_DEEP = f"this is nested over the limit of {MAX_DEPTH} levels; flatten it"


class Vocabulary(NamedTuple):
    """The blocks that a parser is to recognise."""

    fences: Collection[str]
    sections: Collection[str]
    defining: Collection[str]  # the fences whose keys are the writer's own names, so that their case matters


@dataclass(eq=False)
class Node:
    line: int


Parts = list[str | Node]  # the strings are finished HTML


@dataclass(eq=False)
class Container(Node):
    children: Parts = field(default_factory=list, kw_only=True)


@dataclass(eq=False)
class Value(Node):
    source: str
    is_data: bool = False  # it is part of an address or a style, and no reader sees it
    before: str = ""  # a digit, or the expression of another value, that touches it
    after: str = ""  # a digit that does


@dataclass(eq=False)
class Math(Node):
    tex: str
    display: bool = False
    label: str = ""


@dataclass(eq=False)
class Svg(Node):
    text: str


@dataclass(eq=False)
class Mention(Node):
    """`@name`, which is text unless it is a citation that lacks its brackets."""

    name: str


@dataclass(eq=False)
class Code(Node):
    text: str
    language: str = ""
    label: str = ""  # all that follows the opening fence


@dataclass(eq=False)
class NoteMark(Node):
    name: str


class Cited(NamedTuple):
    key: str
    lead: str = ""  # such as "see"
    place: str = ""  # in that work


@dataclass(eq=False)
class Citation(Node):
    cited: list[Cited]


@dataclass(eq=False)
class Element(Container):
    tag: str
    attributes: dict[str, Parts] = field(default_factory=dict)
    has_end_tag: bool = True  # the browser finds the end of a <p> or an <li> that has none


@dataclass(eq=False)
class Claim(Container):
    check: str


@dataclass(eq=False)
class Heading(Container):
    level: int
    anchor: str = ""


@dataclass(eq=False)
class Note(Container):
    name: str


class PipeTable(Container):
    pass


@dataclass(eq=False)
class Fence(Container):
    """A fenced block of `key: value` lines. Its children are its caption."""

    name: str
    fields: dict[str, "Field"]

    def line_of(self, key: str) -> int:
        return self.fields[key].line if key in self.fields else self.line


@dataclass(eq=False)
class Section(Container):
    """`::: name argument`, and all up to the next `:::`."""

    name: str
    argument: str


def walk(parts: Parts) -> Iterator[Node]:
    for part in parts:
        if isinstance(part, Node):
            yield part
            if isinstance(part, Container):
                yield from walk(part.children)

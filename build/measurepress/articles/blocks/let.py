"""A `let` block: names for expressions."""

from collections.abc import Iterator
from contextlib import suppress

from measurepress.articles.block import Block, Fragment
from measurepress.articles.context import Context
from measurepress.articles.mistakes import Mistake, Mistakes
from measurepress.articles.syntax.fields import Field
from measurepress.articles.syntax.nodes import Container, Fence, Parts, Section
from measurepress.articles.values.scope import Needs
from measurepress.articles.values.wording import show


def definitions(parts: Parts, block_name: str, mistakes: Mistakes) -> dict[str, Field]:
    """The fields of every block of that name, apart from those within a deeper explorable."""
    found: dict[str, Field] = {}
    for fence in _fences(parts, block_name):
        for name, field in fence.fields.items():
            first = found.setdefault(name, field)
            if first is not field:
                mistakes.add(field.line, f"'{name}' is already defined on line {first.line}; rename one")
    return found


def _fences(parts: Parts, name: str) -> Iterator[Fence]:
    for part in parts:
        if isinstance(part, Fence) and part.name == name:
            yield part
        elif isinstance(part, Container) and not (isinstance(part, Section) and part.name == "explorable"):
            yield from _fences(part.children, name)


def require_spellable(name: str) -> None:
    if not name.isidentifier():
        raise Mistake(f"an expression cannot spell '{name}'; use letters, digits and _")


def render(node: Fence, context: Context) -> Fragment:
    """It shows nothing, but says how each name reads when the page opens, for the export to a paper."""
    cells = [["name", "text"]]
    for name, field in node.fields.items():
        with context.page.mistakes.at(field.line):
            require_spellable(name)
            context.scope.needs_of_name(name)
            with suppress(Mistake):  # it may be a table, or have a value only in other states
                cells.append([name, show(context.scope.evaluate(name, context.opening))])
    return Fragment("", context.shown(node, "let", Needs(), {(): cells}))


LET = Block("let", render)

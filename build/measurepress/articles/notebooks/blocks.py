"""The blocks that only a notebook has, and the use of our figures, charts and tables for its outputs."""

from dataclasses import dataclass, field
from functools import cache
from html import escape
from typing import Any

from measurepress.articles import blocks
from measurepress.articles.block import Block, Fragment
from measurepress.articles.blocks.caption import captioned
from measurepress.articles.blocks.code import highlighted
from measurepress.articles.blocks.elements import scrolling
from measurepress.articles.context import Context
from measurepress.articles.manuscript import printable
from measurepress.articles.notebooks.frames import Frame
from measurepress.articles.notebooks.variables import NoValueYet
from measurepress.articles.syntax.fields import Field
from measurepress.articles.syntax.nodes import Container, Fence, Node, Parts
from measurepress.articles.values.scope import Needs

MOST_LINES, ENDS = 24, 6  # The middle of a longer text is folded. A log's last lines hold its result.
MOST_ROWS = 24
LONGEST_ALIGNED = 160  # Shorter lines may be the rows of a table, so they scroll and do not wrap.


@dataclass(eq=False)
class CellCode(Node):
    text: str
    language: str
    is_folded: bool
    summary: str


@dataclass(eq=False)
class Folded(Container):
    what: str  # "output" or "cell"


class RichOutput(Container):
    """HTML, Markdown or math. It is the last child of its output, so that the page finds what is in it."""


@dataclass(eq=False)
class Shows(Fence):
    """An output. Its name is "figure", "chart", "table", or "output" for text."""

    content: str | Frame = field(default="", kw_only=True)
    source: str = field(default="", kw_only=True)  # the end of its cell, by which reports of changes name it
    looks: str = field(default="", kw_only=True)
    counter: str = field(default="", kw_only=True)  # as a block's, if it is numbered

    @property
    def rich(self) -> Parts:
        return [part for part in self.children if isinstance(part, RichOutput)]

    @property
    def caption(self) -> Parts:
        return [part for part in self.children if not isinstance(part, RichOutput)]


def block_of(node: Node) -> Block[Any] | None:
    if isinstance(node, Shows):
        return _output_block(node.name, node.counter)
    return OWN_BLOCKS.get(type(node))


@cache
def patient(block: Block[Any]) -> Block[Any]:
    """For the preview, which shows the rest of a page although no run has given a variable yet."""

    def render(node: Node, context: Context) -> Fragment:
        try:
            return block.render(node, context)
        except NoValueYet:
            return _waiting(node, context)

    return block._replace(render=render)


def _waiting(node: Node, context: Context) -> Fragment:
    title = escape(context.page.say("This has no value until the notebook is run"))
    words = (
        context.render(node.children) if isinstance(node, Container) and not isinstance(node, Fence) else ""
    )
    return Fragment(f'<span class="waiting" title="{title}">{words or "…"}</span>')


def _code(node: CellCode, context: Context) -> Fragment:
    code = printable(node.text)
    if node.language == "text":
        return Fragment(f'<pre class="raw-cell"><code>{escape(code)}</code></pre>')
    summary = escape(node.summary or context.page.say("Code"))
    return Fragment(
        f'<details class="cell-code"{"" if node.is_folded else " open"}>'
        f"<summary data-pagefind-ignore>{summary}</summary>"
        f'<pre tabindex="0"><code>{highlighted(code, node.language, context)}</code></pre></details>'
    )


def _folded(node: Folded, context: Context) -> Fragment:
    say = context.page.say
    summary = escape(say("Output") if node.what == "output" else say("Code and output"))
    return Fragment(
        f'<details class="cell-fold"><summary>{summary}</summary>{context.render(node.children)}</details>'
    )


@cache
def _output_block(name: str, counter: str) -> Block[Shows]:
    return Block(name, _output, counter=counter, fits_in_notes=False)


def _output(node: Shows, context: Context) -> Fragment:
    page, needs = context.page, context.scope.needs("_output")
    name = page.anchors.labels.setdefault(node, "") or node.source
    if node.name in ("figure", "chart"):
        if node.name == "figure" and not node.children:
            node.fields.setdefault("alt", Field(node.line, page.say("A picture that the notebook drew")))
        fragment = blocks.block_of(node).render(node, context)
        return fragment._replace(shown=fragment.shown and fragment.shown._replace(name=name))
    html = _table(node.content, context) if isinstance(node.content, Frame) else _text(node, context)
    if node.counter or node.name == "table":
        html = captioned(node, context, html, context.render(node.caption), needs)
    content = node.content.cells if isinstance(node.content, Frame) else node.content
    return Fragment(html, context.shown(node, name, Needs(), {(): content}))


def _table(frame: Frame, context: Context) -> str:
    table = scrolling(printable(frame.html()))
    if len(frame.cells) > MOST_ROWS:
        table = f'<div class="long-output">{table}</div>'
    return table + (f'<p class="table-size">{escape(frame.size)}</p>' if frame.size else "")


def _rich(node: RichOutput, context: Context) -> Fragment:
    return Fragment(f'<div class="output rich">{context.render(node.children)}</div>')


def _text(node: Shows, context: Context) -> str:
    if node.rich:
        return context.render(node.rich)
    lines = printable(str(node.content)).strip("\n").rstrip().split("\n")
    if lines == [""]:
        return ""

    def block(some: list[str]) -> str:
        return '<pre tabindex="0"><samp>{}</samp></pre>'.format(escape("\n".join(some), quote=False))

    if len(lines) <= MOST_LINES:
        html = block(lines)
    else:
        first, middle, last = lines[:ENDS], lines[ENDS:-ENDS], lines[-ENDS:]
        more = escape(context.page.say("{count} more lines", count=f"{len(middle):,}"))
        html = f"{block(first)}<details><summary>{more}</summary>{block(middle)}</details>{block(last)}"
    is_running_text = len(lines) <= 2 or max(map(len, lines)) > LONGEST_ALIGNED
    looks = " ".join(filter(None, ["output", node.looks, "wraps" * is_running_text]))
    return f'<div class="{looks}">{html}</div>'


OWN_BLOCKS: dict[type[Node], Block[Any]] = {
    CellCode: Block("code", _code),
    Folded: Block("folded cell", _folded),
    RichOutput: Block("rich output", _rich),
}

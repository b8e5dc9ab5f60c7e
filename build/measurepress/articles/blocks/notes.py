"""`[^name]` and its definition, `[^name]: text`."""

from itertools import pairwise

from measurepress.articles.block import Block, Fragment
from measurepress.articles.context import Context
from measurepress.articles.end_matter import mention
from measurepress.articles.mistakes import Mistake
from measurepress.articles.page import Page
from measurepress.articles.syntax.nodes import Container, Node, Note, NoteMark, Parts, walk
from measurepress.problems import suggest


class Definitions:
    """A page's notes, and the context of its top, in which all of them are rendered."""

    top: Context

    def __init__(self) -> None:
        self.by_name: dict[str, Note] = {}
        self.crowded: set[str | Node] = set()  # the marks that come straight after another
        self.pins: dict[str, dict[int, int]] = {}  # what the step around each note's first mark has fixed


def gather(notes: list[Note], top: Context) -> None:
    definitions = top.page.own(Definitions)
    definitions.top = top
    for note in notes:
        first = definitions.by_name.setdefault(note.name, note)
        if first is not note:
            message = f"the note [^{note.name}] is already defined on line {first.line}; rename one"
            top.page.mistakes.add(note.line, message)
    top.page.last_steps.append(lambda: _refuse_unused(top.page))


def find_crowded(marks: list[NoteMark], top: Context) -> None:
    """Side by side, the marks 2 and 3 would read as 23."""
    inner = (node.children for node in walk(top.page.parts) if isinstance(node, Container))
    for parts in (top.page.parts, *inner):
        pairs = (
            pair for pair in pairwise(filter(None, parts)) if all(isinstance(each, NoteMark) for each in pair)
        )
        top.page.own(Definitions).crowded.update(second for _, second in pairs)


def render_definition(node: Note, context: Context) -> Fragment:
    for inner in walk(node.children):
        block = context.page.block_of(inner)
        if not block.fits_in_notes:
            raise Mistake(f"a note cannot hold this {block.name}; unindent it", inner.line)
    return Fragment("")


def render_mark(node: NoteMark, context: Context) -> Fragment:
    if context.flat:
        return Fragment("")
    definitions, notes = context.page.own(Definitions), context.page.end_matter.notes
    if node.name not in definitions.by_name:
        advice = suggest(node.name, definitions.by_name) or f"; define it as '[^{node.name}]: text'"
        raise Mistake(f"unknown note '{node.name}'{advice}")
    is_new = node.name not in notes
    note = notes.setdefault(node.name, {"number": len(notes) + 1, "uses": 0})
    mark = mention("note", note, "doc-noteref", linked=not context.in_link)
    text, top = definitions.by_name[node.name].children, definitions.top
    pins = {index: option for index, option in context.scope.pins.items() if index < len(top.scope.controls)}
    first = definitions.pins.setdefault(node.name, pins)
    if is_new:
        note["html"] = _with_pins(top, pins).render(text)
    elif pins != first and _words(text, top, pins) != _words(text, top, first):
        raise Mistake(
            f"the note [^{node.name}] would read otherwise here than at its first mark; add another"
        )
    comma = ",&thinsp;" if node in definitions.crowded else ""
    return Fragment(f'<sup class="note-mark">{comma}{mark}</sup>')


def _with_pins(top: Context, pins: dict[int, int]) -> Context:
    """A step's note holds for what the step sets, as its text does."""
    return top._replace(scope=top.scope.pinned(pins)) if pins else top


def _words(text: Parts, top: Context, pins: dict[int, int]) -> str:
    return _with_pins(top, dict(enumerate(top.opening)) | pins).plain(text)


def _refuse_unused(page: Page) -> None:
    for name, note in page.own(Definitions).by_name.items():
        if name not in page.end_matter.notes:
            page.mistakes.add(note.line, f"the note [^{name}] is never used; cite it or remove it")


NOTE = Block("note", render_definition, prepare=gather)
NOTE_MARK = Block("note mark", render_mark, prepare=find_crowded)

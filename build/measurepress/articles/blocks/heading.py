"""A heading, its line in the contents, and its words for a link to it."""

from measurepress.articles.anchors import without_tags
from measurepress.articles.block import Block, Fragment
from measurepress.articles.context import Context
from measurepress.articles.mistakes import Mistake
from measurepress.articles.page import Page
from measurepress.articles.syntax.nodes import Heading, Math, Section, Value, walk

FOLLOW_CONTROLS = ("explorable", "step", "when")


class Quoting:
    """What a page needs to put a heading's words into a link."""

    top: Context
    is_busy = False


class Html(str):
    """Text that a template does not escape."""

    def __html__(self) -> str:
        return self


def render(node: Heading, context: Context) -> Fragment:
    html, anchor = context.render(node.children), context.page.anchors.ids[node]
    if node.level in (2, 3) and not context.within and not context.condition:
        slots = len(context.slots)
        entry = context._replace(flat=True, in_link=True).render(node.children)
        follows_controls = len(context.slots) > slots
        text = Html(entry) if follows_controls else without_tags(entry)
        context.page.contents.append((node.level, anchor, text))
    return Fragment(f'<h{node.level} id="{anchor}">{html}</h{node.level}>')


def words_of(node: Heading, page: Page) -> str:
    """For a link that has none. Wherever that stands, a value in them reads as when the page opens."""
    quoting = page.own(Quoting)
    if quoting.is_busy:
        raise Mistake("another link takes its words from this one, so type them between its brackets")
    if _holds_values(node) and _is_among_controls(node, page):
        raise Mistake("that heading's words follow the controls around it; give this link words of its own")
    quoting.is_busy = True
    try:
        return quoting.top.at_opening()._replace(flat=True, in_link=True).render(node.children)
    finally:
        quoting.is_busy = False


def _is_among_controls(node: Heading, page: Page) -> bool:
    sections = (part for part in walk(page.parts) if isinstance(part, Section))
    return any(section.name in FOLLOW_CONTROLS and node in walk(section.children) for section in sections)


def _holds_values(node: Heading) -> bool:
    return any(
        isinstance(each, Value) or (isinstance(each, Math) and "{{" in each.tex)
        for each in walk(node.children)
    )


def _keep_top(nodes: list[Heading], top: Context) -> None:
    top.page.own(Quoting).top = top


HEADING = Block("heading", render, fits_in_notes=False, prepare=_keep_top)

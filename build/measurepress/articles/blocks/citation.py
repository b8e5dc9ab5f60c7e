"""`[@key]`: a numbered reference to a work in the bibliography."""

from html import escape

from measurepress.articles.block import Block, Fragment
from measurepress.articles.context import Context
from measurepress.articles.end_matter import mention
from measurepress.articles.mistakes import Mistake
from measurepress.articles.page import Page
from measurepress.articles.references.bibliography import PATH, read_bibliography
from measurepress.articles.syntax.nodes import Citation, Mention
from measurepress.problems import suggest


class BibliographyFile:
    """Read when a page first cites something."""

    data: bytes | None = None


def render(node: Citation, context: Context) -> Fragment:
    if context.flat:
        return Fragment("")
    page, marks = context.page, []
    works, references = read_bibliography(_data(page)), page.end_matter.references
    for key, lead, place in node.cited:
        if key in works.entries:
            entry = references.setdefault(
                key, {**works.describe(key, page.say), "number": len(references) + 1, "uses": 0}
            )
            mark = mention("ref", entry, "doc-biblioref", linked=not context.in_link)
            mark = f"{escape(lead)} {mark}" if lead else mark
            marks.append(f"{mark}, {escape(place)}" if place else mark)
        else:
            advice = suggest(key, works.entries) or f"; add it to {PATH}"
            page.mistakes.add(node.line, f"unknown citation '{key}'{advice}")
    separator = "; " if any(each.place for each in node.cited) else ", "
    return Fragment(f'<span class="citation">[{separator.join(marks)}]</span>')


def render_mention(node: Mention, context: Context) -> Fragment:
    data = b"" if context.in_link else _data(context.page)
    if node.name.encode() in data and node.name in read_bibliography(data).entries:
        raise Mistake(f"write a citation as [@{node.name}], or \\@{node.name} for the characters")
    return Fragment(f"@{node.name}")


def _data(page: Page) -> bytes:
    file = page.own(BibliographyFile)
    if file.data is None:
        file.data = page.files.read(PATH) if page.files.exists(PATH) else b""
    return file.data


CITATION = Block("citation", render)
MENTION = Block("mention", render_mention)

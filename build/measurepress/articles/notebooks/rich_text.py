"""Outputs of HTML, Markdown and LaTeX as nodes. Nothing in them is ever a value, a claim or a script."""

import base64
import re
from html import escape
from html.parser import HTMLParser

from measurepress.articles.manuscript import printable
from measurepress.articles.mistakes import Mistake, Mistakes
from measurepress.articles.notebooks.results import HeldFiles
from measurepress.articles.syntax import nodes
from measurepress.articles.syntax.document import Document
from measurepress.articles.syntax.nodes import MAX_DEPTH, Container, Element, Math, Parts, Vocabulary
from measurepress.articles.syntax.raw_html import BLOCK_TAGS, INLINE_TAGS, MEDIA_TAGS, VOID_TAGS
from measurepress.patterns import regex

ATTRIBUTES = "align alt colspan color controls height href loop open rowspan src start style title type width"
STYLES = "color background-color font-weight font-style text-align text-decoration white-space"
SHOWN = (Element, Math, nodes.Code, nodes.Heading, nodes.PipeTable)
HELD_FILE = regex(r"data:(?:image|audio|video)/(?:x-)?([a-z0-9]{2,5}|svg\+xml);base64,([\w+/=\s]+)")
SUFFIXES = {"svg+xml": ".svg", "mpeg": ".mp3"}
LEADS_NOWHERE = regex(r"(?i)\s*(?:#|data:|$)")  # The ids within an output are removed.
ONE_FORMULA = regex(r"(?s)\s*(\$\$?)\s*(?:\\displaystyle\b)?([^$]+)\1\s*")


def html_parts(html: str, line: int, files: HeldFiles) -> Parts:
    import nh3

    tree = _Tree(line, files)
    tree.feed(
        nh3.clean(
            re.sub(r"(?i)\bbackground\s*:(?=\s*(?:#|rgb|hsl|[a-z]+\s*[;\"']))", "background-color:", html),
            tags=set(BLOCK_TAGS | INLINE_TAGS | MEDIA_TAGS),
            attributes={"*": set(ATTRIBUTES.split())},
            filter_style_properties=set(STYLES.split()),
            url_schemes={"http", "https", "mailto", "data"},
            link_rel=None,
        )
    )
    tree.close()
    return tree.open[0].children


class _Tree(HTMLParser):
    """For what nh3 wrote, in which every tag is closed."""

    def __init__(self, line: int, files: HeldFiles) -> None:
        super().__init__()
        self.line, self.files, self.open = line, files, [Container(line)]

    def handle_starttag(self, tag: str, attributes: list[tuple[str, str | None]]) -> None:
        name = "h2" if tag == "h1" else tag  # The page has its title.
        node = Element(self.line, name, {})
        for key, value in attributes:
            if key == "src" and (held := HELD_FILE.fullmatch(value or "")):
                data = base64.b64decode(held[2])
                node.attributes[key] = [
                    nodes.Value(self.line, self.files.name_for(data, SUFFIXES.get(held[1], f".{held[1]}")))
                ]
            elif key not in ("href", "src") or not LEADS_NOWHERE.match(value or ""):
                node.attributes[key] = [escape(printable(value or ""))]
        self.open[-1].children.append(node)
        if tag not in VOID_TAGS:
            self.open.append(node)
        if len(self.open) > MAX_DEPTH:
            raise Mistake(nodes.TOO_DEEP, self.line)

    def handle_endtag(self, tag: str) -> None:
        self.open.pop()

    def handle_data(self, text: str) -> None:
        self.open[-1].children.append(escape(printable(text), quote=False))


def markdown_parts(text: str, line: int, page: Document) -> Parts:
    """Nothing, if it holds what an article's Markdown refuses. It is then shown as text."""
    mistakes, parts = Mistakes(), Parts()
    with mistakes.at(line):
        document = Document(Vocabulary((), (), ()), page.spans.emphasis, mistakes, page.say)
        parts = _inert(document.read(printable(text).split("\n"), line), line)
    return [] if mistakes.found else parts


def _inert(parts: Parts, line: int) -> Parts:
    kept: Parts = []
    for part in parts:
        match part:
            case nodes.Value():
                part = escape(f"{{{{ {part.source} }}}}")
            case nodes.Mention():
                part = escape(f"@{part.name}")
            case Math():
                part.tex = re.sub(r"\{(?=\{)", "{ ", part.tex)
            case Element():
                part.attributes = {name: _inert(value, line) for name, value in part.attributes.items()}
        if not isinstance(part, (str, *SHOWN)):
            raise Mistake
        if isinstance(part, Container):
            part.children = _inert(part.children, line)
        if not isinstance(part, str):
            part.line = line
        kept.append(part)
    return kept


def latex_parts(text: str, line: int, page: Document, has_other: bool) -> Parts:
    """Nothing, if it cannot be set and the output can be shown in another way."""
    formula = ONE_FORMULA.fullmatch(text)
    parts = (
        _inert([Math(line, printable(formula[2]), True)], line)
        if formula
        else markdown_parts(text, line, page)
    )
    if has_other:
        from measurepress.articles.tex.equations import Typesetter

        formulas = [node for node in nodes.walk(parts) if isinstance(node, Math)]
        try:
            typesetter = Typesetter(node.tex for node in formulas)
            for node in formulas:
                typesetter.set(node.tex, node.display, line, node.label)
        except Mistake:
            return []
    return parts

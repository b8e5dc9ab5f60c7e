"""Joins the outline and the spans: from Markdown to HTML with a node for each construct."""

import re

from measurepress.articles.mistakes import Mistakes
from measurepress.articles.placeholders import PLACEHOLDER
from measurepress.articles.syntax import callouts, nodes, statements
from measurepress.articles.syntax.directives import plain_label
from measurepress.articles.syntax.emphasis import Emphasis
from measurepress.articles.syntax.fields import split_fields
from measurepress.articles.syntax.nodes import Parts, Vocabulary
from measurepress.articles.syntax.outline import Block, Outline
from measurepress.articles.syntax.pipe_tables import read_table
from measurepress.articles.syntax.raw_html import OpenTags
from measurepress.articles.syntax.rules import GRAMMAR, links
from measurepress.articles.syntax.spans import Spans
from measurepress.articles.words import Words
from measurepress.patterns import regex
from measurepress.problems import suggest

UNNUMBERED = r"(?: ?(?:-|\.unnumbered|\.unlisted))*"  # Pandoc's, and no heading here has a number
HEADING_ID = regex(rf"\s*\{{(?=[:#. -]\S*[\w-]|-\}}|: #):?{UNNUMBERED}(?: ?#([^\s{{}}]+))?{UNNUMBERED} ?\}}$")
ONLY_PLACEHOLDERS = regex(rf"(?:\s|{PLACEHOLDER.pattern})*+")
QUARTO_SECTION = regex(r"""\{\.(\w+)(?: width=["']?\d+%["']?)?\}""")  # columns here share their room evenly
TASKS = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}


class Document:
    def __init__(self, vocabulary: Vocabulary, emphasis: Emphasis, mistakes: Mistakes, say: Words) -> None:
        self.vocabulary, self.mistakes, self.say = vocabulary, mistakes, say
        self.spans = Spans(GRAMMAR, mistakes, emphasis)
        self.stash = self.spans.stash

    def read(self, lines: list[str], first_line: int) -> Parts:
        top = Outline(first_line, self.mistakes).read(lines)
        self._take_definitions(top)
        return self.stash.restore(self._inside(top).strip())

    def read_line(self, text: str, line: int) -> Parts:
        return self.stash.restore(self._inline(text, line).strip())

    def _take_definitions(self, block: Block) -> None:
        """First of all, since a link can come before its `[name]: address`."""
        for child in block.children:
            self._take_definitions(child)
        if block.kind == "text" and block.lines and block.lines[0].startswith("["):
            text, block.line = links.take_definitions(self.spans, "\n".join(block.lines).rstrip(), block.line)
            block.lines = text.split("\n")

    def _inline(self, text: str, line: int, is_title: bool = False) -> str:
        return self.spans.html(self.spans.protect(text, line, is_title=is_title), line)

    def _inside(self, container: Block, tight: bool = False) -> str:
        outer, self.spans.block_tags = self.spans.block_tags, OpenTags(self.stash, self.mistakes)
        blocks = [self._block(block, tight) for block in container.children]
        self.spans.block_tags.finish()
        self.spans.block_tags = outer
        return "".join(f"{html}\n" for html in blocks if html)

    def _block(self, block: Block, tight: bool) -> str:
        match block.kind:
            case "text":
                return self._text(block.lines, block.line, tight)
            case "note":
                return self.stash.holding(nodes.Note(block.line, block.label), self._inside(block))
            case "heading":
                return self._heading(block)
            case "list":
                return self._list(block)
            case "quote":
                return self._quote(block)
            case "code":
                return self._code(block)
            case "fence":
                return self._fence(block)
            case "table":
                return read_table(block, self.spans)
            case "section":
                return self._section(block)
        return "<hr>"

    def _text(self, lines: list[str], line: int, tight: bool) -> str:
        html = self._inline("\n".join(lines).rstrip(), line)
        is_only_comments = ONLY_PLACEHOLDERS.fullmatch(html) and not any(
            self.stash.items[int(index)] for index in PLACEHOLDER.findall(html)
        )
        if is_only_comments:
            return ""
        return html if tight or self.spans.saw_block_tag else f"<p>{html}</p>"

    def _heading(self, block: Block) -> str:
        text = "\n".join(block.lines).rstrip()
        given = HEADING_ID.search(text[-200:]) if text.endswith("}") else None
        node = nodes.Heading(block.line, int(block.label[1]), (given[1] or "") if given else "")
        title = self._inline(text.removesuffix(given[0] if given else ""), block.line, is_title=True)
        return self.stash.holding(node, title)

    def _quote(self, block: Block) -> str:
        first, opening = _first_lines(block), None
        with self.mistakes.at(block.line):
            opening = callouts.in_quote(first[0]) if first else None
        if not opening:
            return f"<blockquote>{self._inside(block)}</blockquote>"
        del first[0]
        block.children[0].line += 1
        return self._callout(block, opening)

    def _callout(self, block: Block, opening: callouts.Opening) -> str:
        box, title = opening.elements(block.line)
        heading = self.stash.holding(
            title, self._title(block, opening) or self.say.html(opening.default_title)
        )
        return self.stash.holding(box, f"{heading}\n{self._inside(block)}")

    def _statement(self, block: Block, opening: statements.Opening) -> str:
        title = self.stash.holding(nodes.Element(block.line, "span"), self._title(block, opening))
        section = nodes.Section(block.line, opening.kind, opening.anchor)
        return self.stash.holding(section, title + self._inside(block))

    def _title(self, block: Block, opening: callouts.Opening | statements.Opening) -> str:
        if opening.titled_by_heading and block.children and block.children[0].kind == "heading":
            heading = block.children.pop(0)
            return self._inline(" ".join(heading.lines), heading.line, is_title=True)
        return self._inline(opening.title, block.line, is_title=True)

    def _list(self, block: Block) -> str:
        for first in filter(None, map(_first_lines, block.children)):
            if first[0][:4] in TASKS:
                first[0] = TASKS[first[0][:4]] + first[0][4:]
        items = "".join(f"<li>{self._inside(item, tight=not block.loose)}</li>\n" for item in block.children)
        if not block.label[0].isdecimal():
            return f"<ul>{items}</ul>"
        start = int(block.label[:-1])
        return f"<ol>{items}</ol>" if start == 1 else f'<ol start="{start}">{items}</ol>'

    def _code(self, block: Block) -> str:
        if self.spans.block_tags.holds_indented(block.lines[0]):
            return self._text([line.lstrip() for line in block.lines], block.line, tight=True)
        return self.stash.token(nodes.Code(block.line, "\n".join(block.lines).rstrip() + "\n"))

    def _fence(self, block: Block) -> str:
        label, fences = "", self.vocabulary.fences
        with self.mistakes.at(block.line):
            label = plain_label(block.label, block.lines, block.line, fences)
        language = (re.findall(r"[\w+#-]+", label) or [""])[0].lower()
        text = "".join(line + "\n" for line in block.lines)
        if language == "math":
            formula = nodes.Math(block.line, "\n" + text, display=True)
            return f"<p>{self.stash.token(formula)}</p>"
        if language not in fences:
            return self.stash.token(nodes.Code(block.line, text, language, block.label))
        fold = language not in self.vocabulary.defining
        fields = split_fields(block.lines, block.line + 1, self.mistakes, fold)
        caption = fields.get("caption")
        html = self._inline(caption.text(), caption.line) if caption else ""
        return self.stash.holding(nodes.Fence(block.line, language, fields), html)

    def _section(self, block: Block) -> str:
        statement = statements.after_colons(block.label)
        if statement and statement.kind in self.vocabulary.sections:
            return self._statement(block, statement)
        as_class = QUARTO_SECTION.fullmatch(block.label)
        kind, _, rest = (as_class[1] if as_class else block.label).replace("\t", " ").partition(" ")
        kind, known = kind.lower(), self.vocabulary.sections
        if kind in known:
            return self.stash.holding(nodes.Section(block.line, kind, rest.strip()), self._inside(block))
        if opening := callouts.after_colons(block.label):
            return self._callout(block, opening)
        advice = suggest(kind.strip("{.}").removeprefix("callout-"), [*known, *callouts.KINDS])
        self.mistakes.add(block.line, f"unknown block '::: {kind}'{advice}")
        return ""


def _first_lines(block: Block) -> list[str]:
    return block.children[0].lines if block.children and block.children[0].kind == "text" else []

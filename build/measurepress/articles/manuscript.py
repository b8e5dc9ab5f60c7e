"""What an article is read from. A Markdown file is its lines; a notebook adds to each step below."""

from typing import Any

from measurepress.articles.article import Body, Materials, Summary
from measurepress.articles.block import Block
from measurepress.articles.blocks import VOCABULARY, block_of
from measurepress.articles.context import Context
from measurepress.articles.placeholders import MARKS
from measurepress.articles.project_files import ProjectFiles
from measurepress.articles.syntax.document import Document
from measurepress.articles.syntax.nodes import Node, Parts
from measurepress.articles.variables import Variables
from measurepress.patterns import regex

UNPRINTABLE = regex(f"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff{MARKS}]")


def printable(text: str) -> str:
    return UNPRINTABLE.sub("", text)


class Manuscript:
    vocabulary = VOCABULARY

    def __init__(self, lines: list[str], materials: Materials) -> None:
        self.lines, self.materials = lines, materials
        self.files, self.variables = ProjectFiles(materials.root), Variables()

    def parse(self, document: Document, start: int) -> Parts:
        """From the line with this index on."""
        return document.read(self.lines[start:], start + 1)

    def block_of(self, node: Node) -> Block[Any]:
        return block_of(node)

    def preface(self, top: Context) -> str:
        """HTML that goes before the text. It is asked for when anchors are known and nothing is rendered."""
        return ""

    def finish(self, summary: Summary, body: Body) -> tuple[Summary, Body]:
        """Has the last word on what was rendered."""
        return summary, body

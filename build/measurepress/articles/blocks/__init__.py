"""Every construct that an article can hold. A new one is a module here and a line in a table.

A module is imported when a page first uses it, so that a page of prose waits for no chart code.
"""

from functools import cache
from pkgutil import resolve_name
from typing import Any

from measurepress.articles.block import Block
from measurepress.articles.syntax import nodes
from measurepress.articles.syntax.nodes import Fence, Node, Section, Vocabulary

FENCES = {  # ```name
    "chart": "chart:CHART",
    "controls": "controls:CONTROLS",
    "figure": "figure:FIGURE",
    "let": "let:LET",
    "listing": "listing:LISTING",
    "table": "table:TABLE",
    "tokens": "tokens:TOKENS",
    "widget": "widget:WIDGET",
}
SECTIONS = {  # ::: name
    "appendix": "appendix:APPENDIX",
    "columns": "columns:COLUMNS",
    "column": "columns:COLUMN",
    "explorable": "explorable:EXPLORABLE",
    "step": "step:STEP",
    "when": "when:WHEN",
    "theorem": "statement:THEOREM",
    "lemma": "statement:LEMMA",
    "proposition": "statement:PROPOSITION",
    "corollary": "statement:COROLLARY",
    "definition": "statement:DEFINITION",
    "example": "statement:EXAMPLE",
    "proof": "statement:PROOF",
}
OTHERS: dict[type[Node], str] = {
    nodes.Citation: "citation:CITATION",
    nodes.Claim: "claim:CLAIM",
    nodes.Code: "code:CODE",
    nodes.Element: "elements:ELEMENT",
    nodes.Heading: "heading:HEADING",
    nodes.Math: "formula:FORMULA",
    nodes.Mention: "citation:MENTION",
    nodes.Note: "notes:NOTE",
    nodes.NoteMark: "notes:NOTE_MARK",
    nodes.PipeTable: "elements:PIPE_TABLE",
    nodes.Svg: "drawing:DRAWING",
    nodes.Value: "value:VALUE",
}
VOCABULARY = Vocabulary(FENCES, SECTIONS, defining=("controls", "let"))


def block_of(node: Node) -> Block[Any]:
    if isinstance(node, Fence):
        return _load(FENCES[node.name])
    return _load(SECTIONS[node.name] if isinstance(node, Section) else OTHERS[type(node)])


@cache
def _load(name: str) -> Block[Any]:
    return resolve_name(f"{__name__}.{name}")

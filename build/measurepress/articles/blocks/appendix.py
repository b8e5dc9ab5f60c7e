"""`::: appendix`: material that a reader may skip, set apart from the text."""

from html import escape

from measurepress.articles.anchors import fixed_text
from measurepress.articles.block import Block, Fragment
from measurepress.articles.blocks.labels import read_label
from measurepress.articles.context import Context
from measurepress.articles.mistakes import Mistake
from measurepress.articles.syntax.nodes import Section


def render(node: Section, context: Context) -> Fragment:
    if context.within:
        raise Mistake("an explorable cannot hold an appendix; close it with ::: first")
    parts, contents = read_label(node.argument, node.line, context), context.page.contents
    stem = (
        fixed_text(parts) if node.argument else "appendix"
    )  # in English, so that translating breaks no link
    parts = parts if node.argument else [context.page.say.html("Appendix")]
    label, label_html = context.at_opening().plain(parts), context.render(parts)
    anchor, start = context.page.anchors.invent(node, stem), len(contents)
    html = context.render(node.children)
    below = [(3, target, text) for level, target, text in contents[start:] if level == 2]
    contents[start:] = [(2, anchor, label), *below]
    opening = f'<section class="appendix" id="{anchor}" role="doc-appendix" aria-label="{escape(label)}">'
    return Fragment(
        f'{opening}<p class="appendix-label">{label_html}</p>{html}</section>',
        theme_files=("blocks/scholarly.css",),
    )


APPENDIX = Block("appendix", render, fits_in_notes=False)

"""`::: theorem Title {#id}` and its like, which are numbered, and `::: proof`, which is not."""

from html import escape

from measurepress.articles.anchors import without_tags
from measurepress.articles.block import Block, Fragment
from measurepress.articles.context import Context
from measurepress.articles.syntax.nodes import Section


def render(node: Section, context: Context) -> Fragment:
    """The parser makes the title its first child, and the id its argument."""
    title, body = context.render(node.children[:1]), context.render(node.children[1:]).strip()
    anchors = context.page.anchors
    if node in anchors.labels:
        lead = _lead(f"<b>{escape(anchors.labels[node])}</b>", title)
    else:
        lead, body = _lead_of_proof(title, context), _with_end_mark(body, context)
    opening = f'<span class="statement-name">{lead}</span>'
    body = f"<p>{opening} {body[3:]}" if body.startswith("<p>") else f"<p>{opening}</p>\n{body}"
    own_id = f' id="{anchors.ids[node]}"' if node in anchors.ids else ""
    html = f'<div class="statement {node.name}"{own_id}>{body}</div>'
    return Fragment(html, theme_files=("blocks/statements.css",))


def _lead(name: str, title: str) -> str:
    return f"{name} ({title})." if without_tags(title) else f"{name}."


def _lead_of_proof(title: str, context: Context) -> str:
    """A title may go on from the word, as "of Theorem 1" does, or begin with it."""
    name, words = context.page.say("Proof"), without_tags(title)
    if words.startswith(name):
        return f"{title}."
    return f"{escape(name)} {title}." if words.startswith("of ") else _lead(escape(name), title)


def _with_end_mark(body: str, context: Context) -> str:
    mark = f'<span class="proof-end" role="img" aria-label="{context.page.say.html("End of proof")}"></span>'
    return f"{body[:-4]}{mark}</p>" if body.endswith("</p>") else f"{body}<p>{mark}</p>"


def _block(name: str) -> Block[Section]:
    return Block(name, render, counter=name.title(), fits_in_notes=False)


THEOREM, LEMMA, PROPOSITION = _block("theorem"), _block("lemma"), _block("proposition")
COROLLARY, DEFINITION, EXAMPLE = _block("corollary"), _block("definition"), _block("example")
PROOF = Block("proof", render)

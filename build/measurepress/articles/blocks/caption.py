"""The frame of a numbered block: its label, its caption and where its content comes from."""

import re
from html import escape

from measurepress.articles.context import Context
from measurepress.articles.syntax.nodes import Citation, Cited, Fence
from measurepress.articles.values.scope import Needs

ORIGINS = {"measured": "Measured", "imported": "Imported", "saved": "As saved"}
ORIGINS_OF_PART = {
    "measured": "Measured in part",
    "imported": "Imported in part",
    "saved": "As saved in part",
}


def captioned(node: Fence, context: Context, content: str, caption: str, measured: Needs) -> str:
    """`caption` is the node's rendered children, and `measured` names the results that it shows.

    A node that the page has not numbered, such as a notebook's output without a caption, gets no label,
    and no word on its origin, which its page gives once at the top.
    """
    anchors, keys = context.page.anchors, cited_keys(node)
    origin = _origin(node, keys, measured, context._replace(in_link=False))  # also lists its sources
    classes = f"{node.name} published" if keys and not measured.results else node.name
    anchor = f' id="{anchors.ids[node]}"' if node in anchors.ids else ""
    if label := anchors.labels.get(node):
        caption = f'<b>{escape(label)}.</b> {caption} <span class="origin">{origin}</span>'
    below = f"<figcaption>{caption}</figcaption>" if caption.strip() else ""
    return f'<figure class="{classes}"{anchor}>{content}{below}</figure>'


def _origin(node: Fence, keys: list[str], measured: Needs, context: Context) -> str:
    words, say = _words_for(measured, context), context.page.say
    if not keys:
        return words
    cited = context.render([Citation(node.line_of("source"), list(map(Cited, keys)))])
    if measured.results:
        return f"{words} {say.html('See {sources}', sources=cited)}"
    return say.html("Published, not measured here {sources}", sources=cited)


def _words_for(measured: Needs, context: Context) -> str:
    """A word for each way in which the results came about, as a link to those results."""
    results, links = context.page.materials.results, []
    for origin, phrase in (ORIGINS_OF_PART if measured.has_typed_cells else ORIGINS).items():
        if names := frozenset(name for name in measured.results if results[name].origin == origin):
            links.append(context.sourced(context.page.say.html(phrase), Needs(results=names)))
    return ", ".join(links)


def cited_keys(node: Fence) -> list[str]:
    return re.findall(r"[^\s@\[\],;]+", node.fields["source"].code()) if "source" in node.fields else []

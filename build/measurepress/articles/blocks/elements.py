"""Links, images, tables of pipes, and the HTML that an article holds."""

import re
from contextlib import suppress
from html import escape

from measurepress.articles import links
from measurepress.articles.article import page_of
from measurepress.articles.block import Block, Fragment
from measurepress.articles.blocks.controls.settings import with_settings
from measurepress.articles.blocks.heading import words_of
from measurepress.articles.blocks.measured_address import measured_address
from measurepress.articles.context import Context
from measurepress.articles.images import DARK_RULES, SUFFIXES, read_raster
from measurepress.articles.markup.tags import finished
from measurepress.articles.mistakes import Mistake
from measurepress.articles.page import Page
from measurepress.articles.syntax.nodes import Element, Heading, Parts, PipeTable
from measurepress.articles.syntax.raw_html import VOID_TAGS
from measurepress.patterns import regex
from measurepress.problems import suggest

INTERACTIVE = ("a", "summary")  # a link may not stand within these
SOURCE = regex(r"(\S*[^\s,])([^,]*,?\s*)")  # in a srcset: an address, and its size
NO_PICTURES = {
    r"^[^?]*\.(mp4|webm|mov)$": 'write <video src="…"></video>',
    r"^[^?]*\.(mp3|wav|ogg|m4a|flac)$": 'write <audio src="…"></audio>',
    r"^[^?]*\.(pdf|eps|tiff?)($|#)": "save it as SVG or PNG, or link to it",
    r"//(www\.)?(youtube\.com/(watch|embed)|youtu\.be/)": 'write <iframe src="https://www.youtube.com/embed/…">',
}


def render(node: Element, context: Context) -> Fragment:
    measured = measured_address(node, context)
    written = {
        name: _attribute(parts, context)
        for name, parts in node.attributes.items()
        if not measured or name != measured.attribute
    }
    inside = context._replace(in_link=context.in_link or node.tag in INTERACTIVE).render(node.children)
    tag, attributes = finished(node.tag, written)
    if tag == "img":
        source = measured.path if measured else attributes.get("src", "")
        _require_picture(source)
        path = measured.path if measured else source and _path_of(source, context.page)
        if not attributes.keys() & {"height", "style"}:
            attributes |= _size(path, attributes.get("width", ""), context.page)
        if _has_dark_look(path, context.page):
            attributes["class"] = f"{attributes.get('class', '')} themed".strip()
    for name in ("src", "poster"):
        if name in attributes:
            attributes[name] = _address(attributes[name], node, context.page)[0]
    if "srcset" in attributes:
        attributes["srcset"] = SOURCE.sub(
            lambda source: _address(source[1], node, context.page)[0] + source[2], attributes["srcset"]
        )
    if "href" in attributes:
        attributes["href"], target = _address(attributes["href"], node, context.page)
        if target:
            attributes["href"] = with_settings(attributes["href"], target[0], node.line, context)
        if target and not inside:
            inside = _label_of(*target, context.page)
    if tag == "a" and (context.flat or (context.in_link and "href" in attributes)):
        return Fragment(inside)
    if measured:
        attributes[measured.attribute] = context.page.root + measured.asset.name
    html = "".join([f"<{tag}", *(f' {name}="{escape(value)}"' for name, value in attributes.items()), ">"])
    if tag not in VOID_TAGS and node.has_end_tag:
        html = f"{html}{inside}</{tag}>"
    html = scrolling(html) if tag == "table" else html
    return Fragment(html, measured.shown, [measured.asset]) if measured else Fragment(html)


def _address(written: str, node: Element, page: Page) -> tuple[str, tuple[str, str] | None]:
    address, target = links.resolve(written, page.source)
    if not target:
        return address, None
    path, anchor = target
    if path in (page.source, page_of(page.source)) and links.as_found(anchor, page.anchors.taken) != anchor:
        address, anchor = links.with_anchor(address, anchor.lower()), anchor.lower()
    page.links.append((node.line, "/" * written.lstrip().startswith("/") + path, anchor))
    return address, (path, anchor)


def _require_picture(source: str) -> None:
    """Quarto and Obsidian take these in an image's place. A browser would show a broken image."""
    for pattern, advice in NO_PICTURES.items():
        if re.search(pattern, source, re.IGNORECASE):
            raise Mistake(f"'{source[:60]}' is not a picture that browsers show; {advice}")


def _path_of(source: str, page: Page) -> str:
    _, target = links.resolve(source, page.source)
    return f"content/{target[0]}" if target else ""


def _size(path: str, given_width: str, page: Page) -> dict[str, str]:
    """Keeps an image's place free while it loads. A missing file is reported with the broken links."""
    if not path.lower().endswith(SUFFIXES):
        return {}
    try:
        raster = read_raster(path, page.files.read(path))
    except Mistake:
        return {}
    width = int(given_width or raster.width)
    return {"width": str(width), "height": str(round(width * raster.height / raster.width))}


def _has_dark_look(path: str, page: Page) -> bool:
    """Such a drawing needs no light ground on a dark page."""
    with suppress(Mistake):
        return path.lower().endswith(".svg") and bool(DARK_RULES.search(page.files.read(path)))
    return False


def render_pipe_table(node: PipeTable, context: Context) -> Fragment:
    return Fragment(scrolling(context.render(node.children)))


def scrolling(table: str) -> str:
    return f'<div class="scrolls" tabindex="0">{table}</div>'


def _label_of(path: str, anchor: str, page: Page) -> str:
    anchors, is_here = page.anchors, path in (page.source, page_of(page.source))
    if is_here and anchor in anchors.numbered:
        return escape(anchors.numbered[anchor].label).replace(" ", "\u00a0")
    if is_here and isinstance(heading := anchors.owner(anchor), Heading):
        return words_of(heading, page)
    if is_here and anchor in anchors.taken and page.mistakes.found:
        return ""  # its formula could not be set
    named = [name for node, name in anchors.ids.items() if isinstance(node, Heading)]
    advice = suggest(anchor, [*anchors.numbered, *named]) if is_here else ""
    raise Mistake(f"a link without words must name a heading or something numbered on this page{advice}")


def _attribute(parts: Parts, context: Context) -> str:
    apart = context._replace(slots=[])
    text = apart.plain(parts)
    if apart.slots:
        raise Mistake("an address or a description cannot follow a control; use '::: when' for each case")
    return text


ELEMENT = Block("element", render)
PIPE_TABLE = Block("pipe table", render_pipe_table)

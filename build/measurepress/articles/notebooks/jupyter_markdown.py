"""What Jupyter forgives in a Markdown cell and an article does not, written as an article would have it."""

import re
from collections.abc import Iterator
from html import unescape
from urllib.parse import unquote

from measurepress.articles.links import slug
from measurepress.articles.page import Page
from measurepress.articles.syntax.nodes import Element, walk
from measurepress.articles.syntax.raw_html import (
    BLOCK_TAGS,
    END_IS_OPTIONAL,
    INLINE_TAGS,
    TAG,
    VOID_TAGS,
)
from measurepress.notebooks.reading import FENCE
from measurepress.patterns import regex

VERBATIM = r"(?ms:^[ \t>]*(?P<fence>`{3,}|~{3,}).*?(?:^[ \t>]*(?P=fence)|\Z))|(?P<ticks>`+)[^`]+?(?P=ticks)"
VERBATIM += r"|(?s:<!--.*?-->|\$\$.*?\$\$)|\$[^$\n]+\$|\\."
STYLE = regex(rf"{VERBATIM}|(?P<style>(?is:<style\b.*?(?:</style>|\Z)))")
HTML_TITLE = r"(?P<centred><center> *)?<h1(?![^>]*\bid=)[^>]*>(?P<title>.+)</h1> *(?(centred)</center>)"
TITLE = regex(rf"{VERBATIM}|(?im:^{HTML_TITLE} *$)")
TAGS = regex(rf"{VERBATIM}|{TAG}")
# A bare <s> is more likely a model's token than the start of struck-out text.
PAIRED = (BLOCK_TAGS | INLINE_TAGS) - END_IS_OPTIONAL - {*VOID_TAGS, "s"}


def mended(text: str, later: str) -> list[str]:
    """The cell's lines, and any that close what it left open. A tag may also end in the `later` cells."""
    if "<" in text:
        text = STYLE.sub(lambda found: "\n" * found[0].count("\n") if found["style"] else found[0], text)
        text = TITLE.sub(lambda found: f"# {found['title']}" if found["title"] else found[0], text)
        for position, name in reversed(list(_never_closed(text))):
            if name in INLINE_TAGS:
                end = re.compile(r"\n\s*\n|\Z").search(text, position)
                text = f"{text[: end.start()]}</{name}>{text[end.start() :]}" if end else text
            elif later.count(f"</{name}>") <= later.count(f"<{name}"):
                text += f"\n\n</{name}>"
    lines = text.split("\n")
    return [*lines, *_end_of_fence(lines)]


def mend_links(page: Page) -> None:
    """Jupyter's anchor for a heading keeps its capitals and punctuation. A link may have no address."""
    for link in (node for node in walk(page.parts) if isinstance(node, Element)):
        match link.attributes.get("href"):
            case []:
                del link.attributes["href"]
            case [str(address)] if address.startswith("www."):
                link.attributes["href"] = [f"https://{address}"]
            case [str(address)] if "#" in address and "//" not in address:
                path, _, anchor = address.partition("#")
                anchor = unquote(unescape(anchor))
                is_here = not path and anchor not in page.anchors.taken and slug(anchor) in page.anchors.taken
                if anchor and (is_here or (path.endswith(".ipynb") and anchor != anchor.lower())):
                    link.attributes["href"] = [f"{path}#{slug(anchor)}"]


def _never_closed(text: str) -> Iterator[tuple[int, str]]:
    waiting: list[tuple[int, str]] = []
    for tag in TAGS.finditer(text):
        name = (tag["name"] or "").lower()
        if (
            name not in PAIRED
            or tag[0].endswith("/>")
            or (name == "a" and "href" not in tag[0] and tag["attributes"])
        ):
            continue
        if not tag[0].startswith("</"):
            waiting.append((tag.end(), name))
        elif opening := next((each for each in reversed(waiting) if each[1] == name), None):
            waiting.remove(opening)
    yield from waiting


def _end_of_fence(lines: list[str]) -> list[str]:
    opening = None
    for fence in filter(None, map(FENCE.fullmatch, lines)):
        if not opening:
            opening = fence
        elif fence[2].startswith(opening[2]) and not fence[3].strip():
            opening = None
    return [opening[1] + opening[2]] if opening else []

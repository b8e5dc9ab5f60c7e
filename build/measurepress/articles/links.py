"""Where a link or an image points. Whether it is there is checked when the site is put together."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Collection
from urllib.parse import quote, unquote

from measurepress.articles.article import is_article, page_of
from measurepress.articles.mistakes import Mistake
from measurepress.patterns import regex

SAFE_SCHEMES = ("http", "https", "mailto", "tel", "ftp")
ACTIVE_FILES = (".html", ".htm", ".xhtml", ".js", ".mjs")
ACTIVE_SVG = regex(rb"<(\w+:)?script|\son\w+\s*=|javascript:", re.IGNORECASE)


def can_run_script(path: str, read: Callable[[str], bytes]) -> bool:
    name = path.lower()
    return name.endswith(ACTIVE_FILES) or (name.endswith(".svg") and bool(ACTIVE_SVG.search(read(path))))


def slug(text: str) -> str:
    """GitHub's anchor for a heading."""
    text = unicodedata.normalize("NFC", text.strip().lower())
    kept = (c for c in text if c in " -_\n" or unicodedata.category(c)[0] in "LNM")
    return re.sub(r"\s", "-", "".join(kept)).strip("-") or "section"


def as_found(anchor: str, ids: Collection[str]) -> str:
    """As on GitHub, #Mixed-Case finds a heading, whose id is in lower case."""
    return anchor if anchor in ids or anchor.lower() not in ids else anchor.lower()


def resolve(address: str, source: str) -> tuple[str, tuple[str, str] | None]:
    """The address for the page and, if it is within the site, the path in content/ and the anchor."""
    address = re.sub(r"[\x00-\x1f]", "", address).strip()
    if scheme := re.match(r"([A-Za-z][\w+.-]*):", address):
        if scheme[1].lower() not in SAFE_SCHEMES and not address.startswith("data:image/"):
            raise Mistake(f"'{address[:60]}' cannot be published; use a web address or a file in content/")
        return address.replace(" ", "%20"), None
    if address.startswith("//"):
        return address, None
    if address.startswith("www."):
        raise Mistake(f"'{address}' would be a file; did you mean 'https://{address}'?")
    if not address:
        raise Mistake("this link has no address; put one between the parentheses")
    path, _, anchor = address.partition("#")
    path, mark, query = path.partition("?")
    path, anchor = (unicodedata.normalize("NFC", unquote(part)) for part in (path.replace("\\", "/"), anchor))
    folder = posixpath.dirname(source)
    target = posixpath.normpath(posixpath.join(folder, path)).lstrip("/") if path else source
    if target.startswith("../") or target == "..":
        raise Mistake(f"'{address}' is outside content/; move the file into it")
    if path.endswith("/") or target == ".":
        target = posixpath.normpath(posixpath.join(target, "index.html"))
    published = page_of(target) if is_article(target) else target
    relative = quote(posixpath.relpath("/" + published, "/" + folder)) if path else ""
    return with_anchor(relative + mark + query, anchor), (target, anchor)


def with_anchor(address: str, anchor: str) -> str:
    return address.partition("#")[0] + (f"#{quote(anchor, ':')}" if anchor else "")

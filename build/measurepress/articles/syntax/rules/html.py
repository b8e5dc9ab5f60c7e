"""Tags, and `==highlights==`."""

import re
from html import escape, unescape

from measurepress.articles.syntax.nodes import MAX_DEPTH, TOO_DEEP, Svg
from measurepress.articles.syntax.raw_html import (
    ATTRIBUTE,
    BLOCK_TAGS,
    INLINE_TAGS,
    MEDIA_TAGS,
    TAG,
    UNSUPPORTED,
    OpenTags,
    Tag,
)
from measurepress.articles.syntax.spans import Rule, Spans
from measurepress.patterns import regex

THEME_FOLDERS = {"script": "js", "style": "css"}
DISTILL = {"d-cite": "write [@key]", "d-footnote": "write [^name]", "d-math": "write $…$"}
SVG_TAG = regex(r"(?i)<(/?)svg(?![\w-])[^<>]*>")
IN_PRE = regex(rf"<!--(?s:.*?)-->|{TAG}")
HIGHLIGHT_START = regex(r"(?<![\w=)\]])==(?=[^\s=])")
HIGHLIGHT_END = regex(r"(?<=[^\s=])==(?![\w=])")
MENTION_BEFORE = regex(r"[^\s>][ (]\Z")
MENTION_AFTER = regex(r"[ \n]+[^\s<]|[.,;:)?!]")


def _code_of_the_theme(spans: Spans, match: re.Match[str]) -> str:
    name = match[1].lower()
    return spans.refuse(
        f"an article cannot hold a {name}; {name}s belong to the theme, in templates/{THEME_FOLDERS[name]}/"
    )


def _read_tag(spans: Spans, match: re.Match[str], line: int) -> Tag:
    text, start = match.string, match.start()
    written = ATTRIBUTE.findall(match["attributes"].removesuffix("/"))
    attributes = {name.lower(): spans.attribute(name, "".join(values)) for name, *values in written}
    is_mention = MENTION_BEFORE.search(text[max(0, start - 2) : start]) and MENTION_AFTER.match(
        text, match.end()
    )
    return Tag(match[0], match["name"].lower(), attributes, line, spans.paragraph, bool(is_mention))


def _tag(spans: Spans, match: re.Match[str]) -> str | None:
    name, is_end = match["name"].lower(), match[0].startswith("</")
    if name not in BLOCK_TAGS and name not in INLINE_TAGS and name not in MEDIA_TAGS:
        is_html = UNSUPPORTED.fullmatch(name) and "=" in match[0]
        if is_html or (name.startswith("d-") and not is_end):
            advice = DISTILL.get(name, "remove it, or put it in backticks to show it")
            return spans.refuse(f"an article cannot hold <{name}>; {advice}")
        return None
    if "{%" in match[0]:
        return None  # so that the Liquid in it is found
    tag = _read_tag(spans, match, spans.line)
    begins_line = spans.text[match.start() - 1 : match.start()] in ("", "\n")
    spans.saw_block_tag |= not tag.is_mention if name in BLOCK_TAGS else name in MEDIA_TAGS and begins_line
    tags = spans.inline_tags if name in INLINE_TAGS else spans.block_tags
    return tags.end(tag) if is_end else tags.start(tag)


def _pre(spans: Spans, match: re.Match[str]) -> str:
    """It holds text and tags, and no Markdown."""
    whole, tags = match[0], OpenTags(spans.stash, spans.mistakes)
    pieces, done = [], 0
    for found in IN_PRE.finditer(whole):
        name = (found["name"] or "").lower()
        is_outermost = name == "pre" and (found.start() == 0 or found.end() == len(whole))
        if name and name not in INLINE_TAGS and not is_outermost:
            continue
        pieces.append(spans.stash.token(escape(unescape(whole[done : found.start()]), quote=False)))
        done = found.end()
        if name:
            tag = _read_tag(spans, found, spans.line)._replace(is_mention=False)
            pieces.append(tags.end(tag) if found[0].startswith("</") else tags.start(tag))
    tags.finish()
    spans.saw_block_tag = True
    return "".join(pieces)


def _svg(spans: Spans, match: re.Match[str]) -> str | None:
    depth = 0
    for tag in SVG_TAG.finditer(spans.text, match.start()):
        depth += -1 if tag[1] else not tag[0].endswith("/>")
        if depth > MAX_DEPTH:
            spans.end = len(spans.text)
            return spans.refuse(TOO_DEEP)
        if not depth:
            spans.end = tag.end()
            return spans.stash.token(Svg(spans.line, spans.text[match.start() : tag.end()]))
    if "=" not in match[0]:
        return None
    spans.end = len(spans.text)
    return spans.refuse("this <svg> is never closed; end it with </svg>")


def _highlight(spans: Spans, match: re.Match[str]) -> str | None:
    tag = Tag("==", "mark", {}, spans.line, spans.paragraph, is_mention=True)
    if spans.inline_tags.waiting.get("mark") and HIGHLIGHT_END.match(spans.text, match.start()):
        return spans.inline_tags.end(tag)
    return spans.inline_tags.start(tag) if HIGHLIGHT_START.match(spans.text, match.start()) else None


RULES = [
    Rule("<", r"(?i)<(script|style)(?![\w-])(?s:.*?</\1>|)", _code_of_the_theme),
    Rule("<", r"(?i)<pre(?:\s[^<>]*)?>(?:(?!<pre\b)(?s:.))*?</pre>", _pre),
    Rule("<", r"(?i)<svg(?![\w-])[^<>]*>", _svg),
    Rule("<", TAG, _tag),
    Rule("==", "==", _highlight),
]

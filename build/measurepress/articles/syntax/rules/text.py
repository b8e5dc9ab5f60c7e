"""Escapes, code, comments, values, claims, notes and citations."""

import re
from html import escape, unescape

from measurepress.articles.placeholders import PLACEHOLDER
from measurepress.articles.syntax.nodes import Citation, Cited, Claim, Mention, NoteMark
from measurepress.articles.syntax.spans import EXPRESSION, Rule, Spans
from measurepress.patterns import regex

CLAIM_FORM = 'write a claim as [words]{check="expression"}, with straight quotes'
CHECK = regex(r""" ?\{\s*(?i:check)\s*[=:]\s*(?:"([^"]+)"|'([^']+)')\s*\}""")
# After ], these can only be attempts at a claim. "[a-z]{3}" is none, and nor is Pandoc's "{.class}".
ATTEMPT = r"""\](?: ?\{\s*(?i:che\w+|claim\w*)\s*[=:]|\{(?![{.#:%])[^{}\n]*[=:<>"“'])"""


def _code(spans: Spans, match: re.Match[str]) -> str:
    if match["content"] is None:
        return match[0]
    content = match["content"].replace("\n", " ")
    if spans.in_table:
        content = content.replace("\\|", "|")
    if content[0] == content[-1] == " " and content.strip():
        content = content[1:-1]
    return spans.stash.token(f"<code>{escape(content, quote=False)}</code>")


def _comment(spans: Spans, match: re.Match[str]) -> str:
    if not match[0].endswith("-->"):
        return spans.refuse("this comment is never closed; end it with -->")
    return spans.stash.token("")


def _value(spans: Spans, match: re.Match[str]) -> str:
    if match[0] == "{{":
        return spans.refuse("this {{ is never closed; end it with }}, or write \\{{ for the characters")
    return spans.value(match[0][2:-2])


def entity(spans: Spans, match: re.Match[str]) -> str:
    character = unescape(match[0])
    is_known = len(character) <= 2 and not PLACEHOLDER.search(character)
    return spans.literal(character if is_known else match[0])


def _note(spans: Spans, match: re.Match[str]) -> str:
    return spans.stash.token(NoteMark(spans.line, match[1].lower()))


def _citation(spans: Spans, match: re.Match[str]) -> str:
    *items, last = re.split(r"(?<=[;,\s])-?(?=@)", match["keys"])
    cited, lead = [], match["lead"] or ""
    for item in items:
        own, _, next_lead = item.rpartition(";") if ";" in item else (item.removesuffix(" and "), "", "")
        cited.append(_cited(own, lead))
        lead = next_lead
    return spans.stash.token(Citation(spans.line, [*cited, _cited(last, lead)]))


def _cited(item: str, lead: str) -> Cited:
    key, *place = re.split(r"[,;\s]+", item[1:].strip(" ;,\n"), maxsplit=1)
    return Cited(key, lead.strip(), "".join(place))


def _mention(spans: Spans, match: re.Match[str]) -> str:
    return spans.stash.token(Mention(spans.line, match[1]))


def _claim(spans: Spans, match: re.Match[str]) -> str:
    check = CHECK.match(spans.text, match.start() + 1)
    if not check or not spans.brackets:
        return spans.refuse(CLAIM_FORM)
    node = Claim(spans.line, " ".join((check[1] or check[2]).replace("\\|", "|").split()))
    spans.end = check.end()
    return spans.stash.holding(node, spans.html(spans.take_since(spans.brackets.pop()), spans.line))


CLAIM_RULES = [
    Rule("]", ATTEMPT, _claim),
    Rule("{", r"\{(?!\{)[^{}\n]{0,30}\b(?:check|claim)\s*=", lambda spans, _: spans.refuse(CLAIM_FORM)),
]
CODE_RULE = Rule("`", r"(?P<ticks>`++)(?:(?P<content>(?s:.+?))(?<!`)(?P=ticks)(?!`))?", _code)
COMMENT_RULE = Rule("<!--", r"<!--(?s:.*?)(?:-->|\Z)", _comment)
VALUE_RULE = Rule("{{", rf"\{{\{{(?:{EXPRESSION}\}}\}})?", _value)
RULES = [
    Rule("\\", r"\\[!-/:-@\[-`{-~]", lambda spans, match: spans.literal(match[0][1])),
    Rule("\\", r"\\\n", lambda spans, _: "  \n"),
    CODE_RULE,
    COMMENT_RULE,
    VALUE_RULE,
    Rule("&", r"&#?\w+;", entity),
    Rule("[^", r"\[\^([^\s\[\]]+)\]", _note),
    Rule("[", r"\[(?P<lead>[a-z. ]{1,12} |See |Cf\. )?-?(?P<keys>@[^\[\]]+)\](?![({])", _citation),
    Rule("@", r"(?<![\w/.])@([^\W_]+(?:[_:.-][^\W_]+)*)", _mention),
]

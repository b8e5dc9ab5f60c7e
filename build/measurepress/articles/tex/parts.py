"""Finds the environments in a formula that stand on lines of their own, such as `align`."""

from typing import NamedTuple

from measurepress.articles.tex import environments
from measurepress.articles.tex.environments import NUMBERED
from measurepress.articles.tex.tokens import Reader, Token, Tokens, bad_math, braced, spelling
from measurepress.patterns import regex

ONE_TABLE = regex(r"\\begin\{(aligned|gathered|split)\}((?:(?!\\end\{\1\}).)*)\\end\{\1\}")
ASIDE = regex(r"(?:[ .,;]|\\\\|\\(?:label|tag\*?) ?\{[^{}]*\}|\\(?:nonumber|displaystyle|\w*size|small))*+")
AS_NUMBERED = {"aligned": "align", "split": "align", "gathered": "gather"}


class Group(NamedTuple):
    """What `subequations` holds."""

    labels: list[Token]
    parts: list[tuple[str, Tokens]]


def subequations(tokens: Tokens) -> Group | None:
    if r"\begin{subequations}" not in spelling(tokens):
        return None
    reader = Reader(tokens)
    reader.skip_spaces()
    begin = reader.take()
    if begin.text != r"\begin" or spelling(reader.argument(begin)) != "subequations":
        raise bad_math("subequations must be a formula of its own; move what comes before it", begin.line)
    labels, body = _own_labels(_body("subequations", begin, reader))
    while reader:
        body.append(reader.take())
    parts = split(body)
    for name, part in parts:
        if not name and spelling(part):
            advice = "move other text and math out of it"
            line = next(token.line for token in part if token.text != " ")
            raise bad_math(f"subequations holds only environments such as align; {advice}", line)
    return Group(labels, parts)


def _own_labels(tokens: Tokens) -> tuple[list[Token], Tokens]:
    """The labels that stand in no inner environment, and all else."""
    reader, labels, rest, depth = Reader(tokens), [], [], 0
    while reader:
        token = reader.take()
        depth += (token.text == r"\begin") - (token.text == r"\end")
        if token.text == r"\label" and not depth:
            labels.append(Token(spelling(reader.argument(token)), token.line))
        else:
            rest.append(token)
    return labels, rest


def split(tokens: Tokens) -> list[tuple[str, Tokens]]:
    """Each environment that stands on its own lines, by name, and what lies between them, without one."""
    whole = ONE_TABLE.fullmatch(spelling(tokens))
    if whole and max(whole[2].count(r"\tag"), whole[2].count(r"\label")) > 1:
        reader = Reader(tokens)
        reader.skip_spaces()
        begin = reader.take()
        reader.argument(begin)
        return [(f"{AS_NUMBERED[whole[1]]}*", _body(whole[1], begin, reader))]
    reader, depth = Reader(tokens), 0
    parts: list[tuple[str, Tokens]] = [("", [])]
    while reader:
        token = reader.take()
        if token.text == r"\begin" and not depth:
            name = reader.argument(token)
            if spelling(name).rstrip("*") in NUMBERED:
                parts += [(spelling(name), _body(spelling(name), token, reader)), ("", [])]
                continue
            reader.put_back(braced(name, token.line))
        depth += (token.text in ("{", r"\begin", r"\left")) - (token.text in ("}", r"\end", r"\right"))
        parts[-1][1].append(token)
    return _with_asides_joined(parts)


def _with_asides_joined(parts: list[tuple[str, Tokens]]) -> list[tuple[str, Tokens]]:
    """A full stop, a \\tag or a \\small beside an environment belongs to it."""
    if len(parts) > 1 and ASIDE.fullmatch(spelling(parts[0][1])):
        (_, aside), (name, body), *rest = parts
        parts = [(name, aside + body), *rest]
    kept = parts[:1]
    for name, tokens in parts[1:]:
        if not name and ASIDE.fullmatch(spelling(tokens)):
            body = kept[-1][1]
            while body and body[-1].text in (" ", "\\\\"):
                body.pop()
            body += tokens
        else:
            kept.append((name, tokens))
    return kept


def _body(name: str, begin: Token, reader: Reader) -> Tokens:
    environments.inner_form(name, begin, reader)
    body: Tokens = []
    depth = 0
    while reader:
        token = reader.take()
        depth += (token.text == r"\begin") - (token.text == r"\end")
        if depth < 0:
            environments.expect_end(name, begin, reader)
            return body
        body.append(token)
    raise bad_math(rf"\begin{{{name}}} is never closed; end it with \end{{{name}}}", begin.line)

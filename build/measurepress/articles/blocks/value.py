"""`{{ expression }}`: a value, written out."""

from html import escape

from measurepress.articles.block import Block, Fragment
from measurepress.articles.context import Context
from measurepress.articles.syntax.nodes import Value
from measurepress.articles.values.scope import Needs
from measurepress.articles.values.wording import as_data, show
from measurepress.patterns import regex

PLAIN = regex(r"\|\s*plain\b")


def render(node: Value, context: Context) -> Fragment:
    scope, source = context.scope, node.source
    needs, write = scope.needs(source), as_data if node.is_data else show
    texts = context.in_each_state(needs, lambda state: write(scope.evaluate(source, state), source))
    html = context.slot(needs, {setting: escape(text) for setting, text in texts.items()})
    return Fragment(
        context.sourced(html, needs, _is_plain(source, needs)), context.shown(node, source, needs, texts)
    )


def _is_plain(source: str, needs: Needs) -> bool:
    """Whether its writer has marked it as a setting, here or where its name is defined."""
    return bool(PLAIN.search(dict(needs.lets).get(source, source)))


VALUE = Block("value", render)

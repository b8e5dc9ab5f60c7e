"""`{{ expression }}`: a value, written out."""

from html import escape

from measurepress.articles.block import Block, Fragment
from measurepress.articles.context import Context
from measurepress.articles.syntax.nodes import Value
from measurepress.articles.values.scope import Needs
from measurepress.articles.values.wording import as_data, refuse_merging, show
from measurepress.patterns import regex

PLAIN = regex(r"\|\s*plain\b")


def render(node: Value, context: Context) -> Fragment:
    scope, source = context.scope, node.source
    needs, write = scope.needs(source), as_data if node.is_data else show
    texts = context.in_each_state(needs, lambda state: write(scope.evaluate(source, state), source))
    if node.before or node.after:
        _refuse_merging(node, context)
    html = context.slot(needs, {setting: escape(text) for setting, text in texts.items()})
    return Fragment(
        context.sourced(html, needs, not is_underlined(source, needs)),
        context.shown(node, source, needs, texts),
    )


def _refuse_merging(node: Value, context: Context) -> None:
    scope = context.scope
    sources = [each for each in (node.before, node.source, node.after) if each]
    context.in_each_state(
        Needs().plus(*map(scope.needs, sources)),
        lambda state: refuse_merging(show(scope.evaluate(source, state), source) for source in sources),
    )


def is_underlined(source: str, needs: Needs) -> bool:
    """What was measured is, unless its writer marks it as a setting, here or where its name is defined."""
    return bool(needs.results) and not PLAIN.search(dict(needs.lets).get(source, source))


VALUE = Block("value", render)

"""`{{ expression }}`: a value, written out."""

from html import escape
from itertools import pairwise

from measurepress.articles.block import Block, Fragment
from measurepress.articles.context import Context
from measurepress.articles.mistakes import Mistake
from measurepress.articles.syntax.nodes import Value
from measurepress.articles.values.scope import Needs, State
from measurepress.articles.values.wording import as_data, show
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
    """2{{ rate }} would read 241.5, which nobody measured."""
    scope = context.scope
    sources = [each for each in (node.before, node.source, node.after) if each]

    def check(state: State) -> None:
        for left, right in pairwise(show(scope.evaluate(source, state), source) for source in sources):
            if left[-1:].isdecimal() and right[:1].isdecimal():
                raise Mistake(
                    f"{left} and {right} would read as one number, {left}{right}; put a space or a sign"
                    " between them, or join them on purpose, as in {{ a ~ b }}"
                )

    context.in_each_state(Needs().plus(*map(scope.needs, sources)), check)


def is_underlined(source: str, needs: Needs) -> bool:
    """What was measured is, unless its writer marks it as a setting, here or where its name is defined."""
    return bool(needs.results) and not PLAIN.search(dict(needs.lets).get(source, source))


VALUE = Block("value", render)

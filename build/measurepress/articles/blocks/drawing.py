"""An `<svg>` typed into an article."""

from typing import Any

from measurepress.articles.block import Block, Fragment
from measurepress.articles.context import Context, Setting
from measurepress.articles.markup.svg import Drawing, Hole, clean_svg
from measurepress.articles.mistakes import on_line
from measurepress.articles.syntax.nodes import Svg
from measurepress.articles.values.scope import Needs, State
from measurepress.articles.values.wording import Worded, as_data, is_number, show


def render(node: Svg, context: Context) -> Fragment:
    if context.flat:
        return Fragment("")
    drawing = clean_svg(
        node.text, lambda name: context.page.anchors.free_id(name, node.line), typed_at=node.line
    )
    needs, texts = hole_texts(drawing, context)
    html = context.slot(needs, {setting: drawing.html(some) for setting, some in texts.items()})
    html = f'<span class="drawing{"" if drawing.follows_theme else " on-light"}">{html}</span>'
    if not drawing.holes:
        return Fragment(html)
    name = ", ".join(hole.expression for hole in drawing.holes)
    shown = context.shown(node, name, needs, {setting: ", ".join(some) for setting, some in texts.items()})
    may_link = not context.in_link and "<a " not in drawing.markup
    return Fragment(context._replace(in_link=not may_link).sourced(html, needs), shown)


def hole_texts(drawing: Drawing, context: Context) -> tuple[Needs, dict[Setting, list[str]]]:
    """What a drawing's values depend on, and their texts at each setting of the controls."""
    needs, scope = Needs(), context.scope
    for hole in drawing.holes:
        with on_line(hole.line):
            needs = needs.plus(scope.needs(hole.expression))

    def text_of(hole: Hole, state: State) -> str:
        with on_line(hole.line):
            return _written(scope.evaluate(hole.expression, state), hole)

    return needs, context.in_each_state(needs, lambda state: [text_of(hole, state) for hole in drawing.holes])


def _written(value: Any, hole: Hole) -> str:
    """A browser cannot read 12,000 or 3 × 10⁻⁵ as a length."""
    is_percentage = isinstance(value, Worded) and value.text.endswith("%")
    if hole.place == "text":
        return show(value, hole.expression)
    return f"{value:.6g}" if is_number(value) and not is_percentage else as_data(value, hole.expression)


DRAWING = Block("drawing", render)

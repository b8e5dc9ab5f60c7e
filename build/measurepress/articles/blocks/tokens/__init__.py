"""A `tokens` block: text, with each token coloured by a value."""

from collections.abc import Callable
from functools import cache
from html import escape
from typing import Any, NamedTuple

from measurepress.articles.block import Block, Fragment
from measurepress.articles.blocks.caption import captioned
from measurepress.articles.blocks.data import SHARED_KEYS, DataBlock, read_data_block
from measurepress.articles.blocks.labels import Labels
from measurepress.articles.blocks.stencils import Filled, stencilled
from measurepress.articles.blocks.tokens.glyphs import token_html
from measurepress.articles.blocks.tokens.scale import Scale, scale_for
from measurepress.articles.context import Context
from measurepress.articles.mistakes import Mistake, on_line
from measurepress.articles.placeholders import placeholder
from measurepress.articles.syntax.nodes import Fence
from measurepress.articles.values.expressions import parse_format
from measurepress.articles.values.rows import Rows, as_rows, column, column_names
from measurepress.articles.values.scope import State
from measurepress.articles.values.wording import is_number, kind_of, show

MAX_TOKENS = 20_000
MAX_IN_ALL_STATES = 500_000
THEME_FILES = ("blocks/tokens.css", "blocks/tokens.js")
Wording = Callable[[float], str]


class Passage(NamedTuple):
    """The block in one state."""

    texts: list[str]
    values: list[float | None]
    marked: int | None
    range: Any
    label: str
    alt: str


def render(node: Fence, context: Context) -> Fragment:
    caption, label = context.render(node.children), context.page.anchors.labels[node]
    block, say = read_data_block(node, context.scope), context.page.say
    needs, word, labels = block.needs(), _wording(block), Labels(context)
    labels.add(block.settings.get("label"), block.line_of("label"))
    passages = context.in_each_state(needs, _reader(block))
    values = [value for passage in passages.values() for value in passage.values if value is not None]
    ends = [min(values), max(values)] if values else []
    filled, cells, stencil, html_of = {}, {}, cache(_stencil), cache(token_html)
    for setting, passage in passages.items():
        with on_line(block.line_of("range")):
            scale = scale_for(ends, passage.range)
        with on_line(block.line_of("format")):
            words = [say("no value") if value is None else word(value) for value in passage.values]
            fillings = [escape(passage.alt or label), scale.legend(labels.html(passage.label), word, say)]
        for index, (text, value) in enumerate(zip(passage.texts, passage.values, strict=True)):
            fillings += [*_looks(value, scale, index == passage.marked), escape(words[index]), html_of(text)]
        filled[setting] = Filled(stencil(len(words)), tuple(fillings))
        cells[setting] = [["token", passage.label], *map(list, zip(passage.texts, words, strict=True))]
    html, scripts = stencilled(filled, needs, context)
    return Fragment(
        captioned(node, context, html, caption, block.measured),
        context.shown(node, label, needs, cells),
        theme_files=(*scripts, *THEME_FILES),
    )


def _stencil(count: int) -> str:
    """Its gaps are the description, the legend, and four for each token."""
    tokens = [
        '<span class="{}" style="--level:{}" data-value="{}">{}</span>'.format(
            *map(placeholder, range(n, n + 4))
        )
        for n in range(2, 2 + 4 * count, 4)
    ]
    opening = f'<div class="passage" dir="auto" role="group" aria-label="{placeholder(0)}">'
    return f"{opening}{'<wbr>'.join(tokens)}</div>{placeholder(1)}"


def _looks(value: float | None, scale: Scale, is_marked: bool) -> tuple[str, str]:
    """A token's classes, and how much colour it has."""
    level = 0 if value is None else scale.level(value)
    classes = "token" + " below" * (level < 0) + " missing" * (value is None) + " marked" * is_marked
    return classes, f"{round(abs(level), 2):g}"


def _wording(block: DataBlock) -> Wording:
    if "format" not in block.settings:
        return show
    with on_line(block.line_of("format")):
        expression = parse_format(block.node.fields["format"].code())
    return lambda value: show(expression.applied_to(value))


def _reader(block: DataBlock) -> Callable[[State], Passage]:
    total = 0

    def read(state: State) -> Passage:
        nonlocal total
        with on_line(block.data_line):
            rows = as_rows(block.data(state), block.expression)
            total += len(rows)
            if not rows:
                raise Mistake("this table has no rows, so there are no tokens to show")
            if len(rows) > MAX_TOKENS or total > MAX_IN_ALL_STATES:
                limits = f"{MAX_TOKENS:,} tokens, or {MAX_IN_ALL_STATES:,} in all states together"
                raise Mistake(f"this is over the limit of {limits}; show a shorter passage")
        texts, values = (_cells(block, key, rows, state) for key in ("text", "value"))
        with on_line(block.line_of("text")):
            texts = [text if isinstance(text, str) else show(text, "a token") for text in texts]
        with on_line(block.line_of("value")):
            values = [_number(value) for value in values]
        label = show(block.setting("label", state) or block.setting("value", state), "'label'")
        alt = show(block.setting("alt", state) or "", "'alt'")
        return Passage(
            texts, values, _marked(block, state, len(rows)), block.setting("range", state), label, alt
        )

    return read


def _cells(block: DataBlock, key: str, rows: Rows, state: State) -> list[Any]:
    name = block.setting(key, state)
    with on_line(block.line_of(key)):
        if name is None or isinstance(name, list | dict):
            raise Mistake(
                f"this block needs '{key}:' with one of the columns {', '.join(column_names(rows)[:8])}"
            )
        return column(rows, str(name))


def _number(value: Any) -> float | None:
    if isinstance(value, bool):
        return int(value)
    if value is not None and not is_number(value):
        raise Mistake(f"a token's colour needs a number, but this column holds {kind_of(value)}")
    return value


def _marked(block: DataBlock, state: State, count: int) -> int | None:
    place = block.setting("mark", state)
    if place is None:
        return None
    if not is_number(place) or place != int(place) or not -count <= place < count:
        raise Mistake(f"'mark' must be a token's place, from 0 to {count - 1}", block.line_of("mark"))
    return int(place) % count


FIELDS = (*SHARED_KEYS, "text", "value", "label", "format", "range", "mark", "alt")
TOKENS = Block("tokens", render, fields=FIELDS, counter="Figure", fits_in_notes=False)

"""A `widget` block: the author's own script, with measured data."""

import json
from collections.abc import Mapping
from html import escape

from measurepress.articles.article import Shown
from measurepress.articles.block import Block, Fragment
from measurepress.articles.blocks import figure
from measurepress.articles.blocks.caption import captioned
from measurepress.articles.blocks.controls import publish_values
from measurepress.articles.blocks.data import SHARED_KEYS
from measurepress.articles.blocks.figure.covers import offer_as_cover
from measurepress.articles.blocks.figure.views import Views, read_views
from measurepress.articles.blocks.named_files import needs_of
from measurepress.articles.blocks.stencils import Stencilled
from measurepress.articles.blocks.widget.data import WidgetData, read_data, require_exact
from measurepress.articles.blocks.widget.scripts import libraries, own_script, script_path
from measurepress.articles.blocks.widget.style import own_style
from measurepress.articles.context import Context, setting_of
from measurepress.articles.mistakes import Mistake, on_line
from measurepress.articles.syntax.nodes import Fence
from measurepress.articles.values.scope import State
from measurepress.articles.values.wording import show

THEME_FILES = (figure.STYLE, "blocks/widgets.css", "blocks/widgets.js")


def render(node: Fence, context: Context) -> Fragment:
    page, caption = context.page, context.render(node.children)
    anchor, label = page.anchors.ids[node], page.anchors.labels[node]
    if "script" not in node.fields:
        raise Mistake("this block needs 'script:', such as 'script: typing.js'")
    with on_line(node.line_of("script")):
        script = own_script(node.fields["script"], anchor, context)
    with on_line(node.line_of("libraries")):
        needed = libraries(node.fields.get("libraries"), context)
    with on_line(node.line_of("style")):
        styles = [own_style(node.fields["style"], anchor, context)] if "style" in node.fields else []
    with on_line(node.line_of("data")):
        data = read_data(node.fields.get("data"), context)
    poster = read_views(node, "poster", context, label) if "poster" in node.fields else None
    stand_in, poster_files = _stand_in(node, poster, context)
    for control in context.scope.controls:
        require_exact(json.dumps(control.options), control.name)
    publish_values(context)
    addresses: dict[str, object] = {
        "libraries": [page.root + library.name for library in needed],
        "styles": [page.root + style.name for style in styles],
        "script": page.root + script.name,
        "data": page.root + data.script.name,
    }
    if page.materials.drafts:  # in the preview, an error names its place
        addresses["source"] = script_path(node.fields["script"].code(), context)
    stage = f'<div class="stage" role="group" aria-label="{escape(label)}"></div>'
    frame = f"<div {_attributes(node, addresses, context)}>{stand_in}{stage}</div>"
    measured = data.needs.plus(poster.measured) if poster else data.needs
    return Fragment(
        captioned(node, context, f'{frame}<p class="failure" role="status"></p>', caption, measured),
        _shown(node, data, poster, context),
        [script, *needed, *styles, data.script, *data.files, *(poster.assets if poster else ())],
        (*poster_files, *THEME_FILES),
    )


def _stand_in(node: Fence, poster: Views | None, context: Context) -> Stencilled:
    """What a reader gets while the widget is not there."""
    written = node.fields["alt"].text() if "alt" in node.fields else ""

    def description(state: State) -> str:
        with on_line(node.line_of("alt")):
            return escape(show(context.scope.fill(written, state), "'alt'"))

    needs = needs_of(node, context.scope, "alt")
    alt = context.slot(needs, context.in_each_state(needs, description))
    excuse = context.page.say.html("This figure needs JavaScript.")
    words = f'<p class="description">{alt} <noscript>{excuse}</noscript></p>'
    if not poster:
        return Stencilled(words)
    offer_as_cover(poster, context)
    html, scripts = poster.in_page(context)
    return Stencilled(f'<div class="poster">{html}</div>{words}', scripts)


def _shown(node: Fence, data: WidgetData, poster: Views | None, context: Context) -> Shown:
    alt = node.fields["alt"].text() if "alt" in node.fields else ""

    def cells(state: State) -> list[list[str]]:
        rows = data.cells[setting_of(state, sorted(data.needs.controls))]
        if poster:
            return rows + poster.by_setting[setting_of(state, sorted(poster.needs.controls))].cells[1:]
        return [*rows, ["alt", show(context.scope.fill(alt, state))]] if "{{" in alt else rows

    needs = data.needs.plus(poster.needs if poster else needs_of(node, context.scope, "alt"))
    return context.shown(node, context.page.anchors.labels[node], needs, context.in_each_state(needs, cells))


def _attributes(node: Fence, addresses: Mapping[str, object], context: Context) -> str:
    attributes = f'data-widget="{escape(json.dumps(addresses))}"{_height(node)}'
    if context.scope.controls:
        attributes += f' data-follows="{list(range(len(context.scope.controls)))}"'
    if "wide" in node.fields and node.fields["wide"].switch():
        attributes += ' class="wide"'
    return attributes


def _height(node: Fence) -> str:
    if "height" not in node.fields:
        return ""
    height = node.fields["height"].code().removesuffix("px").strip()
    if not (height.isascii() and height.isdecimal() and len(height) <= 4):
        raise Mistake("'height' must be a number of pixels, such as 300", node.line_of("height"))
    return f' style="--height:{height}px"'


FIELDS = (*SHARED_KEYS, "script", "libraries", "style", "poster", "alt", "height", "wide")
WIDGET = Block("widget", render, fields=FIELDS, counter="Figure", fits_in_notes=False)

"""`::: step layer=3`: a passage that sets controls as it scrolls into view."""

import json
from html import escape

from measurepress.articles.block import Block, Fragment
from measurepress.articles.blocks.controls.settings import option_for
from measurepress.articles.context import Context
from measurepress.articles.mistakes import Mistake
from measurepress.articles.syntax.nodes import Section, walk
from measurepress.articles.values.scope import Scope
from measurepress.patterns import regex
from measurepress.problems import suggest

SETTING = regex(
    r"""(\w+)\s*=\s*(?:(\{\{.*?\}\})|"([^"]*)"|“([^”]*)”|'([^']*)'|((?:[^\s,&="]|,(?=\d))+))[\s,&]*"""
)
HOW = 'a step names the controls that it sets, as in ::: step layer=3 word="two words"'


def render(node: Section, context: Context) -> Fragment:
    """Its own numbers and claims hold for what it sets, so they are right in print and without script too."""
    for inner in walk(node.children):
        if isinstance(inner, Section) and inner.name in ("step", "explorable"):
            raise Mistake(f"a step cannot hold this {inner.name}; close the step with ::: first", inner.line)
    scope = context.scope
    pins = dict(_pin(name, text, scope) for name, text in _settings(node.argument).items())
    html = context._replace(scope=scope.pinned(pins)).render(node.children)
    # The options' numbers, since a label could be taken for another option's value.
    sets = escape(json.dumps(pins, separators=(",", ":")))
    return Fragment(
        f'<div class="step" data-sets="{sets}"><div>{html}</div></div>',
        theme_files=("blocks/steps.css", "blocks/steps.js"),
    )


def _settings(argument: str) -> dict[str, str]:
    if not argument or SETTING.sub("", argument).strip():
        raise Mistake(HOW)
    settings: dict[str, str] = {}
    for name, *spellings in SETTING.findall(argument):
        if name in settings:
            raise Mistake(f"this step sets '{name}' twice; keep one")
        settings[name] = "".join(spellings)
    return settings


def _pin(name: str, text: str, scope: Scope) -> tuple[int, int]:
    """The numbers of the control and of its option."""
    names = [control.name for control in scope.controls]
    if name in scope.unreadable:
        raise Mistake
    if name not in names:
        advice = suggest(name, names) or "; add a ```controls block, or move the step into its explorable"
        raise Mistake(f"there is no control '{name}' here{advice}")
    if scope.needs_within(text).controls:
        raise Mistake(f"what a step sets cannot follow a control; give '{name}' one of its options")
    control, wanted = scope.controls[names.index(name)], scope.fill(text)
    option = option_for(control, wanted)
    if option is None:
        raise Mistake(f"'{wanted}' is not an option of {name}{suggest(str(wanted), control.words)}")
    return names.index(name), option


STEP = Block("step", render, fits_in_notes=False)

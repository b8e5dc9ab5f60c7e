"""A `controls` block: switches, choices and sliders, for an explorable or for the whole page."""

from measurepress.articles.block import Block, Fragment
from measurepress.articles.blocks.controls.inputs import control_html, controls_html
from measurepress.articles.blocks.controls.options import plays, read_control
from measurepress.articles.blocks.labels import Labels
from measurepress.articles.blocks.let import definitions
from measurepress.articles.context import Context
from measurepress.articles.mistakes import Mistake
from measurepress.articles.syntax.nodes import Fence, Parts
from measurepress.articles.values.scope import Needs, Scope


def add_controls(parts: Parts, context: Context) -> None:
    """Gives the context's scope the controls that these parts define, and tells the browser of them."""
    page, scope = context.page, context.scope
    inherited = len(scope.controls)
    for name, field in definitions(parts, "controls", page.mistakes).items():
        scope.unreadable.add(name)
        with page.mistakes.at(field.line):
            _require_new(name, scope)
            scope.controls.append(read_control(name, field, _scope_for_settings(scope, name)))
            scope.unreadable.remove(name)
    taken = {control["name"] for each in page.explorables.values() for control in each["controls"]}
    # In the page's address, a control goes by its own name unless an earlier explorable has that.
    controls = [
        {"name": f"{context.within}.{name}" if name in taken else name, "words": words, "start": start}
        for name, _, _, _, words, start in scope.controls[inherited:]
    ]
    if controls or context.within:
        page.explorables[context.within] = {"controls": controls, "slots": context.slots}


def add_to_page(nodes: list[Fence], top: Context) -> None:
    add_controls(top.page.parts, top)


def _require_new(name: str, scope: Scope) -> None:
    if name in scope.lets:
        raise Mistake(f"'{name}' is also defined on line {scope.lets[name].line}; rename one")
    if any(control.name == name for control in scope.controls):
        raise Mistake(f"'{name}' is already a control of the whole page; remove it here, or rename one")


def _scope_for_settings(scope: Scope, name: str) -> Scope:
    """Where the control's name still means what it did before, such as a measurement."""
    if scope.outer:
        return scope.outer
    before = Scope(scope.results, scope.lets, variables=scope.variables)
    before.controls, before.used, before.unreadable = scope.controls, scope.used, scope.unreadable - {name}
    return before


def publish_values(context: Context) -> None:
    """Lets scripts read the exact values of the controls in scope. Otherwise only labels are published."""
    for control, spec in zip(context.scope.controls, context.control_specs, strict=True):
        spec["values"] = control.options


def render(node: Fence, context: Context) -> Fragment:
    if context.scope.pins:
        raise Mistake("a step cannot hold controls; move them above it")
    inputs, cells, labels = [], [["control", "label", "options", "start"]], Labels(context)
    say, features = context.page.say, {"controls"}
    for index, control in enumerate(context.scope.controls):
        if control.name in node.fields:
            field, name = node.fields[control.name], context.control_specs[index]["name"]
            spec = field.structure()
            labels.add(spec.get("label"), field.line)
            play = say.html("Play") if plays(spec) else ""
            if play:
                features.add("play")
            inputs.append(control_html(control, index, name, labels.html(control.label), play))
            cells.append(
                [control.name, control.label, ", ".join(control.words), control.words[control.start]]
            )
    shown = context.shown(node, "Controls", Needs(), {(): cells})
    return Fragment(controls_html(inputs, say), shown, features=sorted(features))


CONTROLS = Block("controls", render, fits_in_notes=False, prepare=add_to_page)

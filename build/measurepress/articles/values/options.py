"""The one check of what a control is compared with. With a misspelt option, `scheme != "RoEP"` always holds.

It reads the expression and not its values, so it also covers a branch that no state takes.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from jinja2 import nodes
from jinja2.filters import do_title

from measurepress.articles.mistakes import Mistake
from measurepress.articles.values.wording import as_data, briefly, is_number
from measurepress.problems import suggest

EQUALITIES = ("eq", "ne", "equalto", "sameas")
MEMBERSHIPS = ("in", "notin")
TEXT_FILTERS: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "upper": str.upper,
    "capitalize": str.capitalize,
    "title": do_title,
    "trim": str.strip,
    "string": str,
}


class Comparison(NamedTuple):
    left: nodes.Node
    right: nodes.Node
    is_membership: bool


class Options(NamedTuple):
    control: str
    values: list[Any]


Meaning = Callable[[str], Any]  # of a name, in the terms of `followed`


def comparisons_in(found: Iterable[nodes.Node]) -> Iterator[Comparison]:
    for node in found:
        if isinstance(node, nodes.Compare):
            sides = [node.expr, *(step.expr for step in node.ops)]
            steps = list(zip(sides, sides[1:], (step.op for step in node.ops), strict=False))
        elif isinstance(node, nodes.Test):
            steps = [(node.node, argument, node.name) for argument in node.args]
        else:
            continue
        for left, right, test in steps:
            if test in (*EQUALITIES, *MEMBERSHIPS):
                yield Comparison(left, right, test in MEMBERSHIPS)


def require_options(comparison: Comparison, meaning: Meaning) -> None:
    """Only what was typed is checked. A measured value may well be none of the options."""
    left, right = followed(comparison.left, meaning), followed(comparison.right, meaning)
    if not comparison.is_membership:
        _require_may_equal(left, right)
    elif isinstance(right, list):
        for item in right:
            _require_may_equal(left, item)
    elif isinstance(left, Options) and isinstance(right, str):
        if not any(isinstance(each, str) and each in right for each in left.values):
            _require_option(left, right)
    elif isinstance(right, Options) and isinstance(left, str):
        texts = [each for each in right.values if isinstance(each, str)]
        if texts and not any(left in text for text in texts):
            raise Mistake(f"'{left}' is in no option of {right.control}{suggest(left, texts)}")


def _require_may_equal(left: Any, right: Any) -> None:
    are_lists = isinstance(left, list) and isinstance(right, list)
    for first, second in zip(left, right, strict=False) if are_lists else [(left, right)]:
        _require_option(first, second)
        _require_option(second, first)


def _require_option(options: Any, typed: Any) -> None:
    """Where no option is of that type, the comparison itself says what is wrong."""
    if not isinstance(options, Options) or not (isinstance(typed, str) or is_number(typed)):
        return
    alike = [
        each
        for each in options.values
        if (isinstance(each, str) if isinstance(typed, str) else is_number(each))
    ]
    if alike and typed not in alike:
        listed = f"; it has {', '.join(map(briefly, alike[:8]))}{', …' * (len(alike) > 8)}"
        advice = suggest(typed, alike) if isinstance(typed, str) else listed
        raise Mistake(f"{briefly(typed)} is not an option of {options.control}{advice}")


def followed(node: nodes.Node, meaning: Meaning) -> Any:
    """A control's options, a typed value, or a list of those. None stands for anything else."""
    match node:
        case nodes.Name():
            return meaning(node.name)
        case nodes.Const():
            return node.value
        case nodes.Neg(node=nodes.Const(value=value)) if is_number(value):
            return -value
        case nodes.List() | nodes.Tuple():
            return [followed(item, meaning) for item in node.items]
        case nodes.Dict():
            return [followed(pair.key, meaning) for pair in node.items]
        case nodes.Filter() if node.name in TEXT_FILTERS and node.node:
            options = followed(node.node, meaning)
            if isinstance(options, Options):
                written = [each for each in options.values if isinstance(each, str | int | float)]
                return options._replace(values=[TEXT_FILTERS[node.name](as_data(each)) for each in written])
    return None

"""Comparisons that mean what they seem to. Python also answers [1, 9] < [2, 3] and null != 0."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from measurepress.articles.mistakes import Mistake
from measurepress.articles.values.arithmetic import numbers
from measurepress.articles.values.moments import is_date, moments_of
from measurepress.articles.values.wording import InUnits, briefly

NUMBER, TEXT, TRUTH, NULL, LIST, GROUP = "a number", "text", "true or false", "null", "a list", "a group"
FORMATTED = "formatted"
OVERLAP = "their ranges overlap"
ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
# The first of these types that a failed comparison holds is the one to explain.
ADVICE = {
    FORMATTED: "compare the number itself, without its filter, as in 'x < 0.05' for 5%",
    NULL: "ask with 'is none', or give it a value with '| default(...)'",
    GROUP: "pick one of its values",
    LIST: "write 'a is below(b)' or 'a is above(b)' for all its items, or take its '| mean' or '| max'",
    TEXT: "write numbers without quotes and compare them before any format, or convert text with '| float'",
    TRUTH: "use it as it is, or with 'not'",
}


def type_of(value: object) -> str:
    match value:
        case bool():
            return TRUTH
        case InUnits():
            return FORMATTED
        case int() | float():
            return NUMBER
        case str():
            return TEXT
        case list() | tuple():
            return LIST
    return NULL if value is None else GROUP


def types_in(values: Sequence[Any]) -> set[str]:
    one_of_each = dict(zip(map(type, values), values, strict=True))
    return set(map(type_of, one_of_each.values()))


def identity(value: Any) -> Any:
    """Can be hashed, and is equal where the values are. Here true is not 1."""
    if type(value) in (int, str, float):
        return value
    if isinstance(value, list | tuple):
        return LIST, tuple(map(identity, value))
    if isinstance(value, dict):
        return GROUP, frozenset((key, identity(item)) for key, item in value.items())
    return (TRUTH, value) if isinstance(value, bool) else value


def equal(left: Any, right: Any) -> bool:
    if type_of(left) != type_of(right) or type_of(left) in (NULL, FORMATTED):
        raise refusal(left, right)
    if isinstance(left, list):
        for ours, theirs in zip(left, right, strict=False):
            if ours is not None and theirs is not None and type_of(ours) != type_of(theirs):
                raise refusal(ours, theirs)
    return bool(identity(left) == identity(right))


def in_order(symbol: str, left: Any, right: Any) -> bool:
    if is_date(left) and is_date(right):
        return ORDERS[symbol](*moments_of([left, right]))
    if not type_of(left) == type_of(right) == NUMBER:
        raise refusal(left, right)
    return ORDERS[symbol](left, right)


def contains(item: Any, holder: Any) -> bool:
    if isinstance(holder, list):
        require_held(holder, [item], "the list")
        return identity(item) in map(identity, holder)
    if isinstance(holder, dict) and type_of(item) in (TEXT, NUMBER):
        return str(item) in holder
    if isinstance(holder, str) and isinstance(item, str):
        return item in holder
    raise Mistake(f"cannot look for {_named(item)} in {_named(holder)}; look in a list, or for text in text")


def require_held(cells: Sequence[Any], wanted: Sequence[Any], holder: str) -> None:
    """A search for a type that is not there would find nothing, and seem to prove something."""
    held = types_in(cells)
    for value in wanted:
        if cells and value is not None and (type_of(value) not in held or isinstance(value, InUnits)):
            example = next((cell for cell in cells if cell is not None), None)
            raise Mistake(
                f"{_named(value)} is of a type that {holder} never holds;"
                f" write it like {briefly(example)}, which is {type_of(example)}"
            )


def refusal(left: Any, right: Any) -> Mistake:
    advice = next(ADVICE[name] for name in ADVICE if name in (type_of(left), type_of(right)))
    return Mistake(f"cannot compare {_named(left)} with {_named(right)}; {advice}")


def _named(value: Any) -> str:
    lead = {TEXT: "the text ", NUMBER: "the number ", FORMATTED: "the formatted "}.get(type_of(value), "")
    return lead + briefly(value)


def below(first: Any, second: Any) -> bool:
    return _range(first)[1] < _range(second)[0]


def above(first: Any, second: Any) -> bool:
    return below(second, first)


def overlapping(first: Any, second: Any) -> bool:
    return not below(first, second) and not above(first, second)


def fails_by_overlap(test: str, sides: list[Any]) -> bool:
    """Whether a claim about runs is false only for their spread, so that their means might still differ."""
    are_runs = any(isinstance(side, list) and len(side) > 1 for side in sides)
    return test in ("below", "above") and are_runs and len(sides) == 2 and overlapping(*sides)


def _range(side: Any) -> tuple[float, float]:
    values = numbers(side if isinstance(side, list) else [side], "a comparison")
    if TRUTH in types_in(values):
        raise Mistake("a comparison needs numbers, but found true or false; take their '| mean' or '| sum'")
    return min(values), max(values)

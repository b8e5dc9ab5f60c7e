"""The tests, and the filters that pick from a list or order it. Jinja's names, with our comparisons."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import partial
from typing import Any

from jinja2 import tests as jinja_tests

from measurepress.articles.mistakes import Mistake
from measurepress.articles.values import comparisons
from measurepress.articles.values.arithmetic import calculate
from measurepress.articles.values.comparisons import GROUP, LIST, NULL, TEXT, identity, in_order, types_in
from measurepress.articles.values.moments import is_date, moments_of
from measurepress.articles.values.rows import look_up, require_column
from measurepress.articles.values.wording import briefly, is_number, kind_of
from measurepress.measuring.imports.columns import Columns
from measurepress.patterns import regex
from measurepress.problems import suggest

EQUAL, UNEQUAL = ("==", "eq", "equalto"), ("!=", "ne")
ORDER_NAMES = {"<": ("lt", "lessthan"), "<=": ("le",), ">": ("gt", "greaterthan"), ">=": ("ge",)}
JINJA_TESTS = (
    "boolean defined false float integer iterable lower mapping none sequence string true undefined upper"
)
NUMERAL = regex(r"\s*[-+]?\d{1,99}(\.\d+)?(e[-+]?\d{1,3})?\s*")

TESTS: dict[str, Callable[..., bool]] = {
    **{name: jinja_tests.TESTS[name] for name in JINJA_TESTS.split()},  # type: ignore[misc]
    **dict.fromkeys(EQUAL, comparisons.equal),
    **dict.fromkeys(UNEQUAL, lambda left, right: not comparisons.equal(left, right)),
    **{name: partial(in_order, symbol) for symbol, names in ORDER_NAMES.items() for name in (symbol, *names)},
    "in": comparisons.contains,
    "sameas": lambda left, right: identity(left) == identity(right),
    "number": is_number,
    "even": lambda value: calculate("%", value, 2) == 0,
    "odd": lambda value: calculate("%", value, 2) == 1,
    "divisibleby": lambda value, num: calculate("%", value, num) == 0,
    "below": comparisons.below,
    "above": comparisons.above,
    "overlapping": comparisons.overlapping,
}


def passes(cells: Sequence[Any], holder: str, test: Any = None, *arguments: Any) -> list[bool]:
    """For each cell of a column. Cells of other types may stand among those that are looked for."""
    if test is None:
        return list(map(bool, cells))
    if not isinstance(test, str) or test not in TESTS:
        raise Mistake(f"unknown test {briefly(test)}{suggest(str(test), TESTS)}")
    if len(arguments) == 1 and (test in (*EQUAL, *UNEQUAL) or (test == "in" and type(arguments[0]) is list)):
        wanted = arguments[0] if test == "in" else arguments
        comparisons.require_held(cells, wanted, holder)
        identities = set(map(identity, wanted))
        return [(identity(cell) in identities) != (test in UNEQUAL) for cell in cells]
    return [TESTS[test](cell, *arguments) for cell in cells]


def select(keep: bool, values: Any, *test: Any) -> list[Any]:
    items = _items(values)
    return [
        item for item, passed in zip(items, passes(items, "the list", *test), strict=True) if passed == keep
    ]


def select_by(keep: bool, values: Any, attribute: Any, *test: Any) -> list[Any] | Columns:
    if isinstance(values, Columns):
        require_column(values, attribute)
        distinct = values.distinct(attribute)
        kept = [passed == keep for passed in passes(distinct, f"the column '{attribute}'", *test)]
        return values.taken(values.marked(attribute, kept)).as_value()
    items = _items(values)
    verdicts = passes(cells_of(items, attribute), f"the column '{attribute}'", *test)
    return [item for item, passed in zip(items, verdicts, strict=True) if passed == keep]


def sort(
    values: Any, reverse: bool = False, case_sensitive: bool = False, attribute: Any = None
) -> list[Any]:
    items = list(values) if isinstance(values, dict) else _items(values)
    names = attribute.split(",") if isinstance(attribute, str) else [attribute]
    keys = list(zip(*(_sort_keys(cells_of(items, name), case_sensitive) for name in names), strict=True))
    return [items[index] for index in sorted(range(len(items)), key=keys.__getitem__, reverse=bool(reverse))]


def dictsort(group: Any, case_sensitive: bool = False, by: str = "key", reverse: bool = False) -> list[Any]:
    if not isinstance(group, dict) or by not in ("key", "value"):
        raise Mistake("'dictsort' sorts a group of values, with by='key' or by='value'")
    return sort([list(pair) for pair in group.items()], reverse, case_sensitive, int(by == "value"))


def unique(values: Any, case_sensitive: bool | None = None, attribute: Any = None) -> list[Any]:
    items = list(values) if isinstance(values, dict | str) else _items(values)
    firsts: dict[Any, tuple[Any, Any]] = {}
    for item, cell in zip(items, cells_of(items, attribute), strict=True):
        key = cell.lower() if isinstance(cell, str) and not case_sensitive else identity(cell)
        _, first = firsts.setdefault(key, (item, cell))
        if isinstance(cell, str) and first != cell and case_sensitive is None:
            advice = "say whether they count as one, with unique(case_sensitive=true) or false"
            raise Mistake(f"{briefly(first)} and {briefly(cell)} differ only in case; {advice}")
    return [item for item, _ in firsts.values()]


def extreme(
    pick: Callable[..., int], values: Any, case_sensitive: bool = False, attribute: Any = None
) -> Any:
    items = _items(values)
    cells = cells_of(items, attribute)
    if not cells or LIST in types_in(cells):
        found = "lists; take it of each with '| map(...)' first" if cells else "none"
        raise Mistake(f"'{pick.__name__}' needs at least one number, but found {found}")
    return items[pick(range(len(items)), key=_sort_keys(cells, case_sensitive).__getitem__)]


def cells_of(items: list[Any], attribute: Any) -> list[Any]:
    """The attribute can be a path, as in 'scores.0', unless a column has that very name."""
    if attribute is None:
        return items
    is_path = isinstance(attribute, str) and not (
        items and isinstance(items[0], dict) and attribute in items[0]
    )
    for step in attribute.split(".") if is_path else [attribute]:
        key = int(step) if isinstance(step, str) and step.isdecimal() else step
        items = [look_up(item, key, "a row") for item in items]
    return items


def _items(values: Any) -> list[Any]:
    if not isinstance(values, list):
        is_group = isinstance(values, dict)
        advice = "; take its values with '| items | map(\"last\")', or its keys with '| list'" * is_group
        raise Mistake(f"this filter needs a list, but found {kind_of(values)}{advice}")
    return values


def _sort_keys(cells: list[Any], case_sensitive: bool) -> Sequence[Any]:
    types = {comparisons.NUMBER if name == comparisons.FORMATTED else name for name in types_in(cells)}
    if NULL in types:
        raise Mistake("null has no place in an order; leave it out with '| reject(\"none\")' or 'rejectattr'")
    if GROUP in types:
        raise Mistake("rows have no order; name a column, as in '| max(attribute=\"rate\")'")
    if len(types) > 1:
        raise Mistake(f"cannot put these in order, for they mix {' with '.join(sorted(types))}")
    if types == {LIST}:
        columns = [_sort_keys(list(column), case_sensitive) for column in zip(*cells, strict=False)]
        return list(zip(*columns, map(len, cells), strict=True))
    if types != {TEXT}:
        return cells
    if all(map(is_date, cells)):
        return moments_of(cells)
    if all(map(NUMERAL.fullmatch, cells)):
        return _numerals(cells)
    return cells if case_sensitive else [cell.lower() for cell in cells]


def _numerals(texts: list[str]) -> list[Decimal]:
    """The keys of a result are always text, and "10" comes after "9". But does "3.10" come after "3.9"?"""
    by_places = {len(text.strip().partition(".")[2]): text for text in texts}
    if len(by_places) > 1:
        first, second, *_ = by_places.values()
        raise Mistake(
            f"the texts {first!r} and {second!r} could be in the order of numbers or of versions;"
            " convert them with '| map(\"float\")', or measure them as numbers"
        )
    return list(map(Decimal, texts))

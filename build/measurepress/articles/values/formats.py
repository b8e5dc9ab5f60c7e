"""The filters that say how a number is written."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import Any

from measurepress.articles.mistakes import Mistake
from measurepress.articles.values.arithmetic import number
from measurepress.articles.values.limits import require_short
from measurepress.articles.values.rounding import (
    EXACT,
    MAX_DIGITS,
    count_of,
    decimal_of,
    shifted,
    to_digits,
    to_percent,
    to_places,
)
from measurepress.articles.values.wording import (
    WORDS,
    InUnits,
    Worded,
    as_data,
    in_full,
    is_plain,
    phrase,
    with_power,
    written,
)
from measurepress.patterns import regex

LARGE_NUMBERS = ((12, "trillion"), (9, "billion"), (6, "million"))
# Each unit, its length in seconds, and the count from which the next takes over.
TIME_UNITS = (
    ("ns", "1e-9", 1000),
    ("µs", "1e-6", 1000),
    ("ms", "1e-3", 1000),
    ("s", "1", 120),
    ("min", "60", 120),
)
PRINTF = regex(r"%[-#0 +]*\d*(?:\.(\d*))?[hlL]?(.?)", re.DOTALL)
SPECIFICATION = regex(r"(.*?)(?:\.(\d+))?([a-zA-Z%]?)", re.DOTALL)


def rounded(value: Any, precision: int = 0, method: str = "common") -> Worded:
    result = to_places(number(value, "'round'"), count_of(precision, "places", -MAX_DIGITS), method)
    return Worded(result, written(result))


def significant(value: Any, digits: int = 3, method: str = "common") -> Worded:
    result = to_digits(number(value, "'significant'"), count_of(digits, "digits", 1), method)
    return Worded(result, in_full(result))


def scientific(value: Any, digits: int = 2, method: str = "common") -> Worded:
    result = to_digits(number(value, "'scientific'"), count_of(digits, "digits", 1), method)
    return Worded(result, with_power(result))


def percent(value: Any, places: int = 0, method: str = "common") -> InUnits:
    places = count_of(places, "places", -MAX_DIGITS)
    result = to_percent(number(value, "'percent'"), places, method)
    is_tiny = not is_plain(result) and result.adjusted() < -places
    return InUnits(value, (with_power(result) if is_tiny else written(result)) + "%")


def signed(value: Any) -> Worded:
    kind = type(value) if isinstance(value, Worded) else Worded
    size = value if isinstance(value, Worded) else number(value, "'signed'") + 0
    return kind(size, ("+" if size > 0 else "") + as_data(size).removeprefix("+"))


def compact(value: Any, digits: int = 2, method: str = "common") -> Worded:
    result = to_digits(number(value, "'compact'"), count_of(digits, "digits", 1), method).normalize(EXACT)
    for power, name in LARGE_NUMBERS:
        if result.adjusted() >= power:
            return InUnits(result, with_unit(in_full(shifted(result, -power)), name))
    return Worded(result, in_full(result))


def duration(value: Any) -> InUnits:
    seconds = decimal_of(number(value, "'duration'"))
    for unit, length, limit in TIME_UNITS:
        exact = EXACT.divide(seconds, Decimal(length))
        has_fraction = exact.copy_abs() < 10 and unit != "min"
        count = to_digits(exact, 2) if has_fraction else to_places(exact, 0)
        if count.copy_abs() < limit:
            return InUnits(value, with_unit(in_full(count), unit if seconds else "s"))
    return InUnits(value, with_unit(written(to_places(EXACT.divide(seconds, 3600), 1)), "h"))


def with_unit(count: str, unit: str) -> str:
    return WORDS.get()(f"{{count}} {unit}", count=count).replace(" ", "\u00a0")


def formatted(first: Any, *values: Any) -> str:
    """Both `'%.2f' | format(x)`, as in Jinja, and `x | format('.2f')`, as in Python."""
    if isinstance(first, str):
        return _like_printf(first, list(values))
    if len(values) != 1 or not isinstance(values[0], str):
        raise Mistake("'format' needs one pattern, as in x | format('.2f')")
    _require_narrow(values[0])
    parts = SPECIFICATION.fullmatch(values[0])
    assert parts
    flags, precision, letter = parts.groups()
    value = number(first, "'format'")
    if letter == "%":
        result = to_percent(value, int(precision or 6))
        text = format(result, f"{flags}f") + "%"
    else:
        text = format(_for_pattern(value, precision, letter or ("g" if precision else "")), values[0])
    return phrase(lambda write: write(Worded(value, text)))


def _like_printf(pattern: str, values: list[Any]) -> str:
    places = [match for match in PRINTF.finditer(pattern) if match[2] != "%"]
    if len(places) != len(values):
        raise Mistake(
            f"the pattern {pattern[:80]!r} has places for {len(places)} values, not {len(values)};"
            " write it as '%.2f' | format(x)"
        )
    for place, value in zip(places, values, strict=True):
        _require_narrow(place[0])
        require_short(len(as_data(value)) * len(values))
    frame = PRINTF.sub(lambda place: place[0] if place[2] == "%" else "%s", pattern)
    return phrase(lambda write: frame % tuple(map(partial(_in_place, write), places, values)))


def _in_place(write: Callable[[Any], str], place: re.Match[str], value: Any) -> str:
    if place[2] not in "sra":
        return write(Worded(0, place[0] % _for_pattern(number(value, f"'{place[0]}'"), place[1], place[2])))
    if isinstance(value, Worded | str):
        return place[0] % write(value)
    return write(Worded(0, place[0] % value))


def _for_pattern(value: float, precision: str | None, letter: str) -> float:
    """Rounded beforehand, for Python would round the binary fraction, and halves to even."""
    count = 6 if precision is None else int(precision or 0)
    match letter.lower():
        case "d" | "i" | "u":
            return int(to_places(value, 0))
        case "f":
            return float(to_places(value, count))
        case "e":
            return float(to_digits(value, count + 1))
        case "g":
            return float(to_digits(value, max(count, 1)))
    return value


def _require_narrow(pattern: str) -> None:
    if re.search(r"\d{3}|\*", pattern):
        raise Mistake("this format is too wide")

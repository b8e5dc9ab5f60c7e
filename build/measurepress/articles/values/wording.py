"""How a value is written on a page, and what it is called in a message."""

import math
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from decimal import Decimal
from itertools import pairwise
from typing import Any, Self

from measurepress.articles.mistakes import Mistake
from measurepress.articles.placeholders import MARKS
from measurepress.articles.values.rounding import EXACT, decimal_of, shifted, to_digits, to_places
from measurepress.articles.words import Words
from measurepress.measuring.imports.columns import Columns
from measurepress.measuring.results import measured_file
from measurepress.patterns import regex

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
# HTML, XML and UTF-8 cannot hold these.
CONTROL = regex(f"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff{MARKS}]")
FIGURE = regex(r"\W{0,3}\d[\d.,\s]*+(?:±[\d.\s]++)?\D{0,3}")
SIGN = regex(r"(?<![eE])-")  # 1e-5 is a programmer's spelling, and keeps its hyphen
NOT_NUMERAL = regex(r"[^\d.,]")
SMALLEST_PLAIN, LARGEST_PLAIN = Decimal("1e-4"), Decimal("1e15")
DEFAULT_DIGITS = 3
# The project's wording of yes, no and the units. It is set while an article is read.
WORDS: ContextVar[Words] = ContextVar("words", default=Words({}))  # noqa: B039 (nothing changes it)


class Worded(float):
    """A number whose spelling is settled. It still calculates and compares as a number."""

    text: str

    def __new__(cls, value: float | Decimal, text: str = "") -> Self:
        self = super().__new__(cls, value)
        self.text = text
        return self


class InUnits(Worded):
    """Shown as another number than it is, as 0.9 is 90%. So nothing may calculate or compare with it."""


class Phrase(str):
    """Text made of values. As a key or a file's name it has a hyphen, and on a page a minus."""

    text: str
    merged: tuple[str, ...] = ()  # two numbers that touch, as they may in a file's name but not on a page


def as_typed(text: str) -> Worded:
    return Worded(float(text), text)


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_figure(value: object) -> bool:
    """A number, or text that is one with a sign or a short unit, such as "90%" or "$1.5M"."""
    return is_number(value) or (isinstance(value, str) and bool(FIGURE.fullmatch(value)))


def kind_of(value: object) -> str:
    if isinstance(value, Columns):
        return "a whole table"
    if isinstance(value, list | tuple):
        is_table = value and isinstance(value[0], dict) and not measured_file(value[0])
        return "a whole table" if is_table else "a whole list"
    if isinstance(value, dict):
        return "a measured file" if measured_file(value) else "a whole group of values"
    return "null" if value is None else "text" if isinstance(value, str) else "a single value"


def briefly(value: Any) -> str:
    """For messages."""
    if isinstance(value, list) and len(value) <= 8 and not any(isinstance(item, list) for item in value):
        return f"[{', '.join(map(briefly, value))}]"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Worded):
        return value.text
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return repr(value)[:80] if isinstance(value, int | str) else kind_of(value)


def show(value: Any, source: str = "this") -> str:
    """For readers, who get a true minus."""
    if isinstance(value, Phrase):
        refuse_merging(value.merged)
        return as_data(value.text)
    if isinstance(value, bool):
        say = WORDS.get()
        return say("yes") if value else say("no")
    text = as_data(value, source)
    return text if isinstance(value, str) else with_minus(text)


def _merged(texts: Iterable[str]) -> tuple[str, ...]:
    pairs = pairwise(filter(None, texts))
    return next(((a, b) for a, b in pairs if a[-1].isdecimal() and b[0].isdecimal()), ())


def refuse_merging(texts: Iterable[str]) -> None:
    """Of texts that stand side by side. 2{{ rate }} would read 241.5, which nobody measured."""
    if pair := _merged(texts):
        left, right = NOT_NUMERAL.split(pair[0])[-1], NOT_NUMERAL.split(pair[1])[0]
        raise Mistake(
            f"{left} and {right} would read as one number, {left}{right}; put a space or a sign"
            " between them, or join them on purpose, as in {{ a ~ b }}"
        )


def with_minus(numeral: str) -> str:
    return SIGN.sub("−", numeral) if "-" in numeral else numeral


def phrase(build: Callable[[Callable[..., str]], str], pieces: Iterable[str] = ()) -> str:
    """Text made of values, whose use is not known yet. `build` writes them with the function that it gets.

    `pieces` are its parts, if they were not joined on purpose.
    """
    data = build(as_data)
    text = build(show) if "-" in data or WORDS.get().replaced else data
    merged = _merged(pieces)
    if text == data and not merged:
        return data
    both = Phrase(data)
    both.text, both.merged = text, merged
    return both


def as_data(value: Any, source: str = "this") -> str:
    """For an address, a key, a style or anything else that a program reads. A minus is a hyphen there."""
    if isinstance(value, str):
        return CONTROL.sub("\ufffd", value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Worded):
        return value.text
    if isinstance(value, int):
        return written(Decimal(value))
    if isinstance(value, float):
        return plainly(value)
    raise Mistake(f"{source} is {kind_of(value)}, where a single value is expected; {_advice(value)}")


def _advice(value: Any) -> str:
    if value is None:
        return "measure it, or use '| default(...)'"
    if measured_file(value):
        return "show it in a figure block, or make it the whole address of a link"
    if isinstance(value, dict) and value:
        return f"pick one of {', '.join(list(value)[:6])}"
    return "pick one value from it, or show it in a table block"


def plainly(value: float, digits: int = DEFAULT_DIGITS) -> str:
    """The whole part is never cut. Zeros at the end appear only where rounding made them."""
    exact = decimal_of(value)
    rounded = to_digits(exact, digits)
    if not is_plain(rounded):
        return with_power(rounded.normalize(EXACT))
    if rounded.adjusted() >= digits - 1:
        return written(to_places(exact, 0))
    return written(rounded.normalize(EXACT) if math.isclose(value, rounded, rel_tol=1e-9) else rounded)


def is_plain(number: Decimal) -> bool:
    return not number or SMALLEST_PLAIN <= number.copy_abs() < LARGEST_PLAIN


def in_full(number: Decimal) -> str:
    return written(number) if is_plain(number) else with_power(number)


def written(number: Decimal) -> str:
    """Four digits stay together, so that a year or a size of 1024 looks as usual."""
    return f"{number:,f}" if number.copy_abs() >= 10_000 else f"{number:f}"


def with_power(number: Decimal) -> str:
    power = number.adjusted()
    return (
        f"{shifted(number, -power):f}\u00a0×\u00a010{str(power).translate(SUPERSCRIPTS)}" if number else "0"
    )

"""Roots, logarithms and powers of e. They are exact where the answer is: 1000 | log(10) is 3."""

import math
from decimal import Context
from typing import Any

from measurepress.articles.mistakes import Mistake
from measurepress.articles.values.arithmetic import number
from measurepress.articles.values.rounding import decimal_of
from measurepress.articles.values.wording import briefly

FINE = Context(prec=30)  # So much finer than a float that the last rounding hides this one.


def sqrt(value: Any) -> float:
    if number(value, "'sqrt'") < 0:
        raise Mistake(f"'sqrt' needs a number of 0 or more, but found {briefly(value)}")
    return float(FINE.sqrt(decimal_of(value)))


def log(value: Any, base: Any = None) -> float:
    if number(value, "'log'") <= 0:
        raise Mistake(f"'log' needs a number above 0, but found {briefly(value)}")
    if base is not None and (number(base, "the base of 'log'") <= 0 or base == 1):
        raise Mistake(f"the base of 'log' must be above 0 and not 1, but is {briefly(base)}")
    return float(FINE.divide(FINE.ln(decimal_of(value)), 1 if base is None else FINE.ln(decimal_of(base))))


def exp(value: Any) -> float:
    return math.exp(number(value, "'exp'"))

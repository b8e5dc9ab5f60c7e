"""Student's t distribution. SciPy has it, but is too heavy to ask of every editor."""

import math
from functools import lru_cache
from itertools import count

PRECISION = 1e-15


def two_sided_p(t: float, freedom: float) -> float:
    """The chance of a statistic at least as far from zero as `t`, with these degrees of freedom."""
    square = t * t
    if not 0 < square < math.inf:
        return float(square == 0)
    return _incomplete_beta(freedom / 2, 0.5, freedom / (freedom + square), square / (freedom + square))


@lru_cache(maxsize=256)
def critical_t(level: float, freedom: float) -> float:
    """How many standard errors to each side of a mean its interval reaches, at a level such as 0.95."""
    low, high = 0.0, 1.0
    while two_sided_p(high, freedom) > 1 - level:
        low, high = high, high * 2
    while high - low > PRECISION * high:
        middle = (low + high) / 2
        low, high = (middle, high) if two_sided_p(middle, freedom) > 1 - level else (low, middle)
    return high


def _incomplete_beta(a: float, b: float, x: float, rest: float) -> float:
    """The regularised function, by its continued fraction. `rest` is 1 - x, without that sum's rounding."""
    if x > (a + 1) / (a + b + 2):  # The fraction converges quickly only below this point.
        return 1 - _incomplete_beta(b, a, rest, x)
    if not x:
        return 0.0
    scale = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b) + a * math.log(x) + b * math.log(rest)
    fraction, numerators, denominators = 1.0, 1.0, 0.0  # Lentz's method keeps the ratios of successive ones.
    for index in count(1):
        m = index // 2
        term = x * (-(a + m) * (a + b + m) if index % 2 else m * (b - m)) / ((a + index - 1) * (a + index))
        numerators, denominators = 1 + term / numerators, 1 / (1 + term * denominators)
        fraction *= numerators * denominators
        if abs(numerators * denominators - 1) < PRECISION:
            break
    return math.exp(scale) / (a * fraction)

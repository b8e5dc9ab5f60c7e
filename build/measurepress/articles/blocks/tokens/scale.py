"""The colour scale of a `tokens` block. One holds for all states, so that they can be compared."""

import math
from collections.abc import Callable, Sequence
from html import escape
from typing import Any, NamedTuple

from measurepress.articles.mistakes import Mistake
from measurepress.articles.values.wording import is_number
from measurepress.articles.words import Words


class Scale(NamedTuple):
    low: float
    high: float
    below: bool = False  # whether some value lies past that end
    above: bool = False

    @property
    def diverges(self) -> bool:
        return self.low < 0 < self.high

    def level(self, value: float) -> float:
        """From 0 for no colour to 1 for all of it, and down to −1 where the scale has two colours."""
        value = min(max(value, self.low), self.high)
        if self.diverges:
            return value / max(-self.low, self.high)
        span = self.high / 2 - self.low / 2  # halved, so that the largest floats do not overflow
        return (value / 2 - self.low / 2) / span if span else 0.5 * bool(value)

    def legend(self, label_html: str, word: Callable[[float], str], say: Words) -> str:
        stops = f"--from:{abs(self.level(self.low)):.2f};--to:{self.level(self.high):.2f}"
        kind = "ramp"
        if self.diverges:
            kind, stops = "ramp diverging", f"{stops};--zero:{self.low / (self.low - self.high):.0%}"
        low, high = "≤ " * self.below + word(self.low), "≥ " * self.above + word(self.high)
        return (
            f'<p class="scale"><b>{label_html}</b> <span class="extent"><span>{escape(low)}</span> '
            f'<span class="{kind}" style="{stops}" role="img" aria-label="{say.html("to")}"></span> '
            f"<span>{escape(high)}</span></span></p>"
        )


def scale_for(values: Sequence[float], given: Any) -> Scale:
    """`given` is the block's `range`, if it has one."""
    if given is None:
        return Scale(min(values, default=0), max(values, default=0))
    is_pair = isinstance(given, list | tuple) and len(given) == 2
    if not is_pair or not all(is_number(end) and math.isfinite(end) for end in given) or given[0] >= given[1]:
        raise Mistake("'range' must be two numbers, the lower first, such as [0, 1]")
    low, high = given
    return Scale(low, high, min(values, default=low) < low, max(values, default=high) > high)

"""A formula that has been set, and awaits its values and the numbers that it refers to."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import NamedTuple

from measurepress.articles.anchors import anchor_of_label
from measurepress.articles.tex import mathml
from measurepress.articles.tex.holes import Hole, Holes, Reference, Value

# Widths in ems.
SHORT = 8  # fits any line, even of a heading on a phone
MAY_SCROLL = 16
MAY_OVERFLOW_PAPER = 16  # a column is the narrowest place there


class Label(NamedTuple):
    name: str
    number: str  # or its tag
    line: int

    @property
    def anchor(self) -> str:
        return anchor_of_label(self.name)


@dataclass
class Formula:
    holes: Holes
    display: bool
    pieces: list[str] = field(default_factory=list)  # MathML; none if it only defines macros
    labels: list[Label] = field(default_factory=list)

    @property
    def expressions(self) -> list[str]:
        return list(dict.fromkeys(hole.expression for hole in self.holes.items if isinstance(hole, Value)))

    @property
    def references(self) -> list[Reference]:
        return [hole for hole in self.holes.items if isinstance(hole, Reference)]

    def number_cell(self, shown: str, labels: list[Label]) -> str:
        """What follows a table cell's other attributes, up to its end tag."""
        self.labels += labels
        own_id = f' id="{labels[0].anchor}"' if labels else ""
        return f' class="number"{own_id}>{_targets(labels[1:])}<mtext>{escape(shown)}</mtext>'

    def add_labels(self, labels: list[Label]) -> None:
        """For the formula as a whole."""
        self.labels += labels
        if self.pieces:
            self.pieces[0] = self.pieces[0].replace(">", f">{_targets(labels)}", 1)

    def fixed_text(self, hole: Hole) -> str:
        return escape(hole) if isinstance(hole, str) else ""

    def html(
        self,
        values: Mapping[str, str],
        refer: Callable[[Reference], str],
        focusable: bool,
        marked: Collection[str],
    ) -> str:
        """`values` has the text of each expression, and `refer` gives the HTML of a reference.

        The values of the `marked` expressions are underlined.
        """
        pieces = self._filled(values, refer, marked)
        if not pieces:
            return ""
        html = "".join(pieces)
        if not self.display and len(html) < 40:
            return html
        ems = math.ceil(max(mathml.width(mathml.parse(piece)) for piece in pieces))
        if not self.display and ems <= SHORT:
            return html
        focus = ' tabindex="0"' if focusable and (self.display or ems > MAY_SCROLL) else ""
        fit = f' style="--ems:{ems}"' if ems > MAY_OVERFLOW_PAPER else ""
        return f'<span class="{"formula" if self.display else "long"}"{focus}{fit}>{html}</span>'

    def text(self, values: Mapping[str, str], refer: Callable[[Reference], str]) -> str:
        return " ".join(mathml.plain_text(mathml.parse(piece)) for piece in self._filled(values, refer))

    def _filled(
        self, values: Mapping[str, str], refer: Callable[[Reference], str], marked: Collection[str] = ()
    ) -> list[str]:
        def html_of(hole: Hole) -> str:
            if isinstance(hole, Value):
                text = escape(hole.bracketed(values[hole.expression]))
                return f'<span class="value">{text}</span>' if hole.expression in marked else text
            return refer(hole) if isinstance(hole, Reference) else self.fixed_text(hole)

        return [self.holes.fill(piece, html_of) for piece in self.pieces]


def _targets(labels: list[Label]) -> str:
    return "".join(f'<mrow id="{label.anchor}"></mrow>' for label in labels)

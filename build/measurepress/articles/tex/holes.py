"""What math-core must not see. A number is typeset in its place, and replaced in the MathML."""

import re
from collections.abc import Callable
from html import escape
from typing import NamedTuple

from measurepress.articles.mistakes import Mistake
from measurepress.articles.tex.tokens import Token
from measurepress.patterns import regex

STAND_IN = regex(r"\d{15,}")  # \mathbf and its like turn the digits into others
PREFIX, SUFFIX = "70319", "91307"
HOLE = regex(rf"{PREFIX}(\d{{5}}){SUFFIX}")
COLOUR = regex(r'style="color:#(\w{6});"')
PLAIN_NUMBER = regex(r"[\d.,]+|\w+")
OPERAND_END = regex(r"[^\W_]|[)\]}⟩⌋⌉!′%]")
SIGNS = ("-", "−", "+")


class Value(NamedTuple):
    expression: str
    is_base: bool = False  # of a power or a factorial
    is_divisor: bool = False
    before: str = ""  # the character that touches it there; another value counts as a digit
    after: str = ""

    def bracketed(self, shown: str) -> str:
        """−3 squared is not −3², one over 2 × 10⁻⁹ is not 1/2 × 10⁻⁹, and twice 41.5 is not 241.5."""
        needs_brackets = (
            (self.is_base and not PLAIN_NUMBER.fullmatch(shown))
            or (self.is_base and re.search(r"\de", shown))
            or (self.is_divisor and "×" in shown)
            or (OPERAND_END.match(self.before) and shown.startswith(SIGNS))
            or (self.before.isdigit() and shown[:1].isdigit())
            or (self.after.isnumeric() and shown[-1:].isdigit())
        )
        return f"({shown})" if needs_brackets else shown


class Reference(NamedTuple):
    label: str
    line: int
    in_brackets: bool


Hole = Value | Reference | str  # the string is text, shown as it is


class Holes:
    def __init__(self) -> None:
        self.items: list[Hole] = []
        self._styles: dict[str, str] = {}

    def add(self, hole: Hole, line: int) -> Token:
        self.items.append(hole)
        return Token(f"{{{PREFIX}{len(self.items) - 1:05}{SUFFIX}}}", line)

    def style(self, css: str, line: int) -> Token:
        """A switch that styles the rest of its group. It passes through math-core as a colour."""
        code = f"FE{len(self._styles):04X}"
        self._styles[code] = css
        return Token(rf"\color[HTML]{{{code}}}", line)

    def with_styles(self, mathml: str) -> str:
        def style(match: re.Match[str]) -> str:
            tint = f"color:#{match[1]};--tint:#{match[1]}"  # the theme lightens it on a dark page
            return f'style="{escape(self._styles.get(match[1], tint))}"'

        return COLOUR.sub(style, mathml)

    def note_neighbours(self, runs: list[str]) -> None:
        """Each run is what stands on one baseline, since braces, fonts and colours keep nothing apart."""
        for run in runs:
            plain = re.sub(r"\d", lambda digit: str(int(digit[0])), run)
            pieces = HOLE.split(re.sub(r"([|‖∥])([^|‖∥]*)\1", r"(\2)", plain))
            holes = {
                at: int(pieces[at]) for at in range(1, len(pieces), 2) if int(pieces[at]) < len(self.items)
            }
            for at, index in holes.items():
                pieces[at] = "0" if isinstance(self.items[index], Value) else " "
            for at, index in holes.items():
                if isinstance(value := self.items[index], Value):
                    before, after = "".join(pieces[max(at - 2, 0) : at]), "".join(pieces[at + 1 : at + 3])
                    if re.fullmatch(r"\d\.", before[-2:]) or re.match(r"\.\d", after):
                        raise Mistake(
                            f"{value.expression} would become a part of a longer number; work that number"
                            " out, as in {{ k / 10 }}, or join them on purpose, as in {{ '0.' ~ k }}"
                        )
                    self.items[index] = value._replace(before=before[-1:], after=after[:1])

    def fill(self, mathml: str, html_of: Callable[[Hole], str]) -> str:
        def fill_digits(match: re.Match[str]) -> str:
            digits = "".join(str(int(digit)) for digit in match[0])
            zero = ord(match[0][0]) - int(digits[0])
            own_digits = {ord("0") + digit: zero + digit for digit in range(10)}

            def content(stand_in: re.Match[str]) -> str:
                if int(stand_in[1]) >= len(self.items):
                    return stand_in[0]  # the writer's own number
                hole = self.items[int(stand_in[1])]
                return html_of(hole) if not isinstance(hole, Value) else _in_digits(html_of(hole), own_digits)

            return HOLE.sub(content, digits) if HOLE.search(digits) else match[0]

        return STAND_IN.sub(fill_digits, mathml) if self.items else mathml


def _in_digits(html: str, digits: dict[int, int]) -> str:
    return re.sub(r"&#?\w+;|(\d)", lambda match: match[0].translate(digits) if match[1] else match[0], html)

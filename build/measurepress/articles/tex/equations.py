"""Sets the formulas of one article in order, so that they share macros and numbers."""

import re
import string
from collections.abc import Iterable, Iterator

from math_core import LatexError, LatexToMathML

from measurepress.articles.mistakes import Mistake
from measurepress.articles.tex import environments, mathml
from measurepress.articles.tex.dialect import Rewriter
from measurepress.articles.tex.environments import NUMBERED, Row, joined, stacked
from measurepress.articles.tex.formula import Formula, Label
from measurepress.articles.tex.holes import Holes
from measurepress.articles.tex.macros import Macros
from measurepress.articles.tex.parts import Group, split, subequations
from measurepress.articles.tex.tokens import Reader, Token, Tokens, bad_math, braced, spelling, tokenise
from measurepress.patterns import regex

MAX_LENGTH = 20_000
TAGGED_CELL = regex(r"><mtext>\(line(\d+)\)</mtext>")


class Typesetter:
    def __init__(self, formulas: Iterable[str]) -> None:
        self._macros = Macros(tex for tex in formulas if len(tex) <= MAX_LENGTH)
        self._converter = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)
        self._count = 0
        self._letters: Iterator[str] | None = None  # within subequations, those that are left

    def set(self, tex: str, display: bool, line: int, label: str = "") -> Formula:
        if len(tex) > MAX_LENGTH:
            raise Mistake(f"this formula is over the limit of {MAX_LENGTH:,} characters; split it")
        tokens = self._macros.expand(tokenise(tex, line, has_comments=display and "\n" in tex))
        formula = Formula(Holes(), display)
        if "\\" not in tex and not label:
            rows = Rewriter(formula.holes, display).rows(Reader(tokens))
            formula.pieces.append(self._convert(stacked(rows, line), formula))
            return formula
        formula.display |= any(token.text == r"\tag" for token in tokens)
        if group := subequations(tokens):
            self._set_group(group, formula, line, label)
        else:
            self._set_parts(split(tokens), formula, line, label)
        return formula

    def _set_group(self, group: Group, formula: Formula, line: int, label: str) -> None:
        """Its lines share one number, which its own labels name, and each adds a letter."""
        self._count += 1
        self._letters = iter(string.ascii_lowercase)
        try:
            self._set_parts(group.parts, formula, line, "")
        finally:
            self._letters = None
        names = [*group.labels, Token(label, line)] if label else group.labels
        formula.add_labels([Label(name.text, str(self._count), name.line) for name in names])

    def _set_parts(self, parts: list[tuple[str, Tokens]], formula: Formula, line: int, label: str) -> None:
        formula.display |= any(name for name, _ in parts)
        for name, body in parts:
            rows = Rewriter(formula.holes, formula.display).rows(Reader(body), in_table=bool(name))
            if label:
                # It names the formula's first number, and gives it one if it has none.
                numbered = (row for row in rows if row.tags or (_numbers_rows(name) and not row.unnumbered))
                next(numbered, rows[-1]).labels.append(Token(label, line))
                label = ""
            if any(row.has_content() for row in rows):
                formula.pieces.append(self._part(name, rows, formula, line))

    def _part(self, name: str, rows: list[Row], formula: Formula, line: int) -> str:
        kind = NUMBERED.get(name.rstrip("*"), "gather")
        if name.startswith("eqnarray"):
            rows = environments.in_two_columns(rows)
        elif any(row.tabs for row in rows):
            kind = "align"
        is_one_equation = name.rstrip("*") in ("", "equation", "multline") and not _has_several_numbers(rows)
        if is_one_equation:
            rows = _as_one_equation(rows, kind, line)
            kind = kind if kind == "multline" else "gather"
        cells: list[str] = []
        for row in rows:
            if cell := self._number(row, _numbers_rows(name) and not _is_continued(row, rows, kind), formula):
                row.tokens = [*row.tokens, Token(rf"\tag{{line{len(cells)}}}", line)]
                cells.append(cell)
        if not cells and kind != "multline":
            return self._convert(stacked(rows, line), formula)
        formula.display = True
        table = [Token(rf"\begin{{{kind}*}}", line), *joined(rows, line), Token(rf"\end{{{kind}*}}", line)]
        return TAGGED_CELL.sub(lambda match: cells[int(match[1])], self._convert(table, formula))

    def _number(self, row: Row, is_numbered: bool, formula: Formula) -> str:
        """Gives the row its number, if it has one, and returns the end of the cell that shows it."""
        if len(row.tags) > 1:
            raise bad_math(r"this line has two \tag; remove one", row.tags[1][0].line)
        if row.tags:
            bracket, *tag = row.tags[0]
            number = self._tag_text(tag, bracket.line)
            shown = number if bracket.text == "*" else f"({number})"
        elif row.labels or (is_numbered and not row.unnumbered):
            number = self._next_number()
            shown = f"({number})"
        else:
            return ""
        return formula.number_cell(shown, [Label(label.text, number, label.line) for label in row.labels])

    def _next_number(self) -> str:
        if not self._letters:
            self._count += 1
            return str(self._count)
        if letter := next(self._letters, ""):
            return f"{self._count}{letter}"
        raise Mistake("bad math: subequations has letters for only 26 lines; split it")

    def _tag_text(self, tag: Tokens, line: int) -> str:
        if any(token.is_value for token in tag):
            raise bad_math(r"a \tag cannot hold a value; put it in the formula", line)
        is_math = any(token.is_word for token in tag) and not re.search(r"\$|\\text", spelling(tag))
        formula = Formula(Holes(), display=False)
        tokens = tag if is_math else [Token(r"\text", line), *braced(tag, line)]
        converted = self._convert(Rewriter(formula.holes, False).math(tokens, line), formula)
        return mathml.plain_text(mathml.parse(formula.holes.fill(converted, formula.fixed_text)))

    def _convert(self, tokens: Tokens, formula: Formula) -> str:
        # A space ends each command's name, and means nothing else there.
        texts = [
            token.text + " " if token.is_word and token.text[-1].isalpha() else token.text for token in tokens
        ]
        try:
            converted = self._converter.convert_with_local_state("".join(texts), displaystyle=formula.display)
        except LatexError as error:
            raise _explained(str(error), tokens, texts) from None
        if formula.expressions:
            formula.holes.note_neighbours(mathml.runs_of(mathml.parse(converted)))
        return mathml.with_wide_tildes(formula.holes.with_styles(converted))


def _numbers_rows(name: str) -> bool:
    return name in NUMBERED and name != "displaymath"


def _is_continued(row: Row, rows: list[Row], kind: str) -> bool:
    return kind == "multline" and row is not rows[-1]


def _has_several_numbers(rows: list[Row]) -> bool:
    return sum(bool(row.tags) for row in rows) > 1 or sum(bool(row.labels) for row in rows) > 1


def _as_one_equation(rows: list[Row], kind: str, line: int) -> list[Row]:
    """Rows that share one number, which the last of those returned holds."""
    earlier = [Row(row.tokens) for row in rows[:-1]] if kind == "multline" else []
    last = Row(
        rows[-1].tokens if kind == "multline" else stacked(rows, line),
        [label for row in rows for label in row.labels],
        [tag for row in rows for tag in row.tags],
        any(row.unnumbered for row in rows),
    )
    return [*earlier, last]


def _explained(error: str, tokens: Tokens, texts: list[str]) -> Mistake:
    place = re.match(r"(\d+): ", error)
    offset, reason = (int(place[1]), error[place.end() :]) if place else (0, error)
    culprit = tokens[-1]
    for token, text in zip(tokens, texts, strict=True):
        offset -= len(text.encode())
        if offset < 0:
            culprit = token
            break
    if reason.startswith("Unknown command"):
        advice = r"check its spelling, or define it with \newcommand"
    elif reason.startswith("Not valid in text mode"):
        reason, advice = f"{culprit.text} is math, but stands in text", "put it between $ signs"
    else:
        advice = r"fix it, or write \$ for a dollar sign"
    return bad_math(f"{reason.rstrip('.')}; {advice}", culprit.line)


def plain_text(tex: str) -> str:
    """Of a formula that stands outside any article."""
    formula = Typesetter([tex]).set(tex, display=False, line=0)
    return formula.text({expression: expression for expression in formula.expressions}, lambda _: "")

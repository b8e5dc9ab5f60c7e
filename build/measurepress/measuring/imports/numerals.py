"""Columns in which numbers are written as text, or stand among words."""

import re
from typing import Any
from unicodedata import normalize

import numpy
import pandas

from measurepress.measuring.imports.cells import NOT_A_NUMBER

NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
CODE = re.compile(r"0\d+")  # such as 007
GROUPED = re.compile(r"-?[1-9]\d{0,2}([,.'’\s]\d{3})+([.,]\d+)?")
COUNTER = re.compile(r"(?i)(.*[\W_])?(time)?(step|epoch|iter|iteration|episode|update)s?")
SUMMARY = re.compile(r"(?i)total|sum|mean|average|avg|median|std|stdev|sd")
DIVERGED = {"nan", "-nan", "inf", "+inf", "-inf", "infinity", "-infinity"}
ABSENT = {"", "na", "n/a", "#n/a", "<na>", "null", "none", "-", "–", "—"}
TRUTHS = {"true": True, "false": False, "": None}


class OddCell(Exception):
    """It would turn a column of numbers into one of text."""

    def __init__(self, text: str, column: str, advice: str) -> None:
        self.text, self.message = text, f"'{text}' in the column '{column}' is not a number; {advice}"


def as_numbers(column: Any, name: str, has_commas: bool = False) -> Any:
    """The column as numbers, or None if it is one of labels. There, "None" can be the name of a method."""
    which, distinct = pandas.factorize(column.map(str, na_action="ignore"))
    numbers = {text: _number(text, has_commas) for text in distinct.tolist()}
    known = [number for number in numbers.values() if number is not None and number == number]
    words = [text.strip() for text, number in numbers.items() if number is None]
    if known and not words:
        return pandas.Series(numpy.array([*numbers.values(), numpy.nan])[which], index=column.index)
    is_measured = any(number % 1 > 0 for number in known) and len(known) >= len(words)
    is_counted = bool(known) and name.lower() == "step"
    is_grouped = all(map(GROUPED.fullmatch, words))
    for word in words:
        if known and SUMMARY.fullmatch(word) and (len(known) > 1 or is_counted):
            raise OddCell(word, name, "remove that row, which would count as a run")
        if is_grouped or is_counted or (is_measured and re.search(r"^#|\d", word)):
            raise OddCell(word, name, f"write it plainly, as in {'1234,5' if has_commas else '1234.5'}")
    return None


def as_labels(column: Any) -> Any:
    which, distinct = pandas.factorize(column)
    texts = [str(cell).strip() for cell in distinct.tolist()]
    are_truths = all(text.lower() in TRUTHS for text in texts)
    labels = [TRUTHS[text.lower()] if are_truths else text or None for text in texts]
    return pandas.Series(numpy.array([*labels, None], dtype=object)[which], index=column.index)


def _number(text: str, has_commas: bool) -> float | None:
    text = normalize("NFKC", text).strip().lower().replace("−", "-")
    if text in DIVERGED or text in ABSENT:
        return NOT_A_NUMBER if text in DIVERGED else numpy.nan
    if CODE.fullmatch(text) or (has_commas and "." in text):
        return None
    text = text.replace(",", ".") if has_commas else text
    return float(text) if NUMBER.fullmatch(text) else None

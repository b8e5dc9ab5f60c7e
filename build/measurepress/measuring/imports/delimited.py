"""CSV and TSV files, as programs write them and as spreadsheets save them."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy
import pandas

from measurepress.measuring.imports.cells import NOT_A_NUMBER, Unreadable, is_numeric

SAMPLE = 200  # rows
DELIMITERS = "\t;,|"
COUNTER = re.compile(r"(?i)(.*[\W_])?(time)?(step|epoch|iter|iteration|episode|update)s?")
NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
NEARLY_A_NUMBER = re.compile(r"[-+(]?[$€£]?\d[\d.,'’\s]*[%)]?|tensor\(.*\)")
CODE = re.compile(r"0\d+")  # such as 007
DECIMAL_COMMA = re.compile(r"[-+−]?[\d.]*,\d+([eE][-+]?\d+)?")
DIVERGED = {"nan", "-nan", "inf", "+inf", "-inf", "infinity", "-infinity"}
TRUTHS = {"true", "false", ""}
ABSENT = {"", "na", "n/a", "#n/a", "<na>", "null", "none", "-", "–", "—"}


class Layout(NamedTuple):
    delimiter: str
    names: list[str]
    skipped: int  # the lines up to and with the header
    sample: list[list[str]]  # the first rows after it


def read_delimited(text: str, say: Callable[[str], None]) -> Any:
    if not text.strip():
        return pandas.DataFrame()
    try:
        layout = _layout(text)
        if _is_cut_short(text, layout):
            say("its last line has no end and looks cut short, so it is left out")
            text = text[: text.rfind("\n") + 1]
        return _frame(text, layout)
    except csv.Error as error:
        raise Unreadable(f"this cannot be read as CSV: {error}") from None


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with the line on which it ends."""
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    for row in reader:
        if any(cells := [cell.strip() for cell in row]):
            yield reader.line_num, cells


def _layout(text: str) -> Layout:
    """The delimiter is the first that splits the header and most rows alike. Titles can stand above."""
    candidates = []
    for delimiter in DELIMITERS:
        rows = list(islice(_rows(text, delimiter), SAMPLE))
        start = next((at for at, (_, row) in enumerate(rows) if _could_be_header(row)), None)
        if start is not None:
            widths = Counter(len(row) for _, row in rows[start:])
            usual = widths.most_common(1)[0][0]
            start = next((at for at in range(start, len(rows)) if _is_header(rows[at][1], usual)), start)
            (line, names), sample = rows[start], [row for _, row in rows[start + 1 :]]
            candidates.append((widths[len(names)], Layout(delimiter, names, line, sample)))
    if candidates:
        return max(candidates, key=lambda each: each[0])[1]
    (line, names), *rows = list(islice(_rows(text, ","), SAMPLE)) or [(1, [""])]
    return Layout(",", names, line, [row for _, row in rows])


def _could_be_header(row: list[str]) -> bool:
    is_comment = row[0].startswith("#") and row[0] != "#"
    return any(row[1:]) and not is_comment


def _is_header(row: list[str], usual: int) -> bool:
    return _could_be_header(row) and len(row) >= usual and not all(NUMBER.fullmatch(c) for c in row if c)


def _is_cut_short(text: str, layout: Layout) -> bool:
    """Of a log's last line. One without an end is kept if it looks like the lines before it."""
    if text.endswith("\n") or not layout.sample or not any(map(COUNTER.fullmatch, layout.names)):
        return False
    *before, last = text.rsplit("\n", min(len(layout.sample), SAMPLE))[1:]
    cells = next((row for _, row in _rows(last, layout.delimiter)), [])
    if len(cells) < len(layout.names) or last.count('"') % 2 or re.fullmatch(r"[\d.]*[-+.eE]+", cells[-1]):
        return True
    ends = [row[-1] for _, row in _rows("\n".join(before), layout.delimiter)]
    places = [len(re.sub(r"^[^.,]*", "", end)) if end else -1 for end in (*ends, cells[-1])]
    is_sparse = bool(cells[-1]) and any(ends)  # Then only the filled cells say how long one should be.
    return places[-1] < min((each for each in places[:-1] if each >= 0 or not is_sparse), default=-1)


def _frame(text: str, layout: Layout) -> Any:
    names = layout.names
    if all(NUMBER.fullmatch(name) for name in names if name):
        raise Unreadable("the first row must name the columns, such as step,loss", layout.skipped)
    if twice := [name for name, count in Counter(names).items() if name and count > 1]:
        raise Unreadable(f"two columns are named '{twice[0]}'; rename one", layout.skipped)
    cells = [(at, cell) for row in layout.sample for at, cell in enumerate(row)]
    has_commas = layout.delimiter != "," and any(DECIMAL_COMMA.fullmatch(cell) for _, cell in cells)
    frame = _parsed(text, layout, as_text={at for at, cell in cells if has_commas or CODE.fullmatch(cell)})
    if not any(is_numeric(frame[at]) and frame[at].notna().any() for at in frame):
        is_heading = [frame[at].astype(str).str.strip() == name for at, name in enumerate(names) if name]
        frame = frame[~numpy.all(is_heading, axis=0)]  # A resumed run writes the header again.
    columns = {}
    for at, name in enumerate(names):
        try:
            cells_of_column = frame[at] if is_numeric(frame[at]) else _typed(frame[at], has_commas)
        except _OddNumber as odd:
            line = next((n for n, row in _rows(text, layout.delimiter) if row[at : at + 1] == [odd.text]), 0)
            advice = f"write it plainly, as in {'1234,5' if has_commas else '1234.5'}"
            raise Unreadable(f"'{odd.text}' in the column '{name}' is not a number; {advice}", line) from None
        if name or not _is_filler(cells_of_column):
            columns[name or f"column {at + 1}"] = cells_of_column
    return pandas.DataFrame(columns).dropna(how="all")


def _parsed(text: str, layout: Layout, as_text: set[int]) -> Any:
    width = len(layout.names)
    body = [*text.split("\n", layout.skipped)[layout.skipped :], ""][0]
    try:
        with warnings.catch_warnings(action="error", category=pandas.errors.ParserWarning):
            return pandas.read_csv(
                io.BytesIO(body.encode()),
                sep=layout.delimiter,
                names=range(width),
                index_col=False,
                dtype=dict.fromkeys(as_text, str),
                keep_default_na=False,
                na_values=[""],
                skipinitialspace=True,
                float_precision="round_trip",
                low_memory=False,
            )
    except (pandas.errors.ParserError, pandas.errors.ParserWarning):
        for line, row in _rows(text, layout.delimiter):
            if line > layout.skipped and len(row) > width:
                advice = "put a cell that holds the separator in quotes, or mend the row"
                raise Unreadable(f"this row has {len(row)} cells, not {width}; {advice}", line) from None
        line = next((at for at, each in enumerate(text.split("\n"), 1) if each.count('"') % 2), 0)
        raise Unreadable('a quote is never closed; end it with "', line) from None


class _OddNumber(Exception):
    def __init__(self, text: str) -> None:
        self.text = text


def _typed(column: Any, has_commas: bool) -> Any:
    """Of a column in which pandas found more than plain numbers. "None" can be the name of a method."""
    which, distinct = pandas.factorize(column)
    texts = [cell.strip() if isinstance(cell, str) else cell for cell in distinct.tolist()]
    numbers = [_number(str(text), has_commas) for text in texts]
    others = [text for text, number in zip(texts, numbers, strict=True) if number is None]
    has_numbers = any(number is not None and number == number for number in numbers)
    odd = [text for text in others if NEARLY_A_NUMBER.fullmatch(str(text)) and not CODE.fullmatch(text)]
    if odd and len(odd) == len(others) and has_numbers:
        raise _OddNumber(odd[0])
    if not others and has_numbers:
        cells = numpy.array([*numbers, numpy.nan])
    else:
        truths = {"true": True, "false": False} if {*map(str.lower, map(str, texts))} <= TRUTHS else {}
        words = [truths.get(str(text).lower(), None if text == "" else text) for text in texts]
        cells = numpy.array([*words, None], dtype=object)
    return pandas.Series(cells[which], index=column.index)


def _number(text: str, has_commas: bool) -> float | None:
    if text.lower() in DIVERGED or text.lower() in ABSENT:
        return NOT_A_NUMBER if text.lower() in DIVERGED else numpy.nan
    if CODE.fullmatch(text) or (has_commas and "." in text):
        return None
    text = text.replace("−", "-").replace(",", "." if has_commas else ",")
    return float(text) if NUMBER.fullmatch(text) else None


def _is_filler(column: Any) -> bool:
    """Of a column without a name: a spreadsheet's empty one, or the row numbers that pandas writes."""
    return bool(column.isna().all() or column.tolist() == list(range(len(column))))

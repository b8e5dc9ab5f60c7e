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

from measurepress.measuring.imports.cells import Unreadable, is_numeric
from measurepress.measuring.imports.numerals import (
    CODE,
    COUNTER,
    GROUPED,
    NUMBER,
    SUMMARY,
    OddCell,
    as_labels,
    as_numbers,
)

SAMPLE = 200  # rows
ENOUGH_DIGITS = 12  # Floats that are written in full differ in length, and lose nothing by a cut after these.
# Before version 3.1, pandas could misread the last digit of a number unless it was told not to.
EVERY_DIGIT = {"float_precision": "round_trip"} if pandas.__version__ < "3.1" else {}
DELIMITERS = "\t;,|"
DECIMAL_COMMA = re.compile(r"[-+−]?[\d.]*,\d+([eE][-+]?\d+)?")


class Layout(NamedTuple):
    delimiter: str
    names: list[str]
    skipped: int  # the lines up to and with the header
    sample: list[list[str]]  # the first rows after it


def read_delimited(text: str, say: Callable[[str], None], wanted: list[str] | None) -> Any:
    """Columns that share a name are an error only if they are `wanted`, as all are by default."""
    if not text.strip():
        return pandas.DataFrame()
    try:
        layout = _layout(text)
        if _is_cut_short(text, layout):
            say("its last line has no end and looks cut short, so it is left out")
            text = text[: text.rfind("\n") + 1]
        return _frame(text, layout, wanted)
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
            if start + 1 < len(rows) and _is_above_header(rows[start][1], rows[start + 1][1]):
                start += 1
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


def _is_above_header(row: list[str], below: list[str]) -> bool:
    """A spreadsheet's row of headings that each span several columns."""
    return not all(row[1:]) and len(below) == len(row) and all(cell[:1].isalpha() for cell in below)


def _is_cut_short(text: str, layout: Layout) -> bool:
    """Of a log's last line, if it has no end. Many editors save a whole one so, which is like the others."""
    if text.endswith("\n") or not layout.sample or not any(map(COUNTER.fullmatch, layout.names)):
        return False
    *before, last = text.rsplit("\n", min(len(layout.sample), SAMPLE))[1:]
    if not (cells := next((row for _, row in _rows(last, layout.delimiter)), [])):
        return False
    end, ends = cells[-1], [row[-1] for _, row in _rows("\n".join(before), layout.delimiter)]
    if (
        len(cells) < len(layout.names)
        or last.count('"') % 2
        or re.fullmatch(r"([\d.]+[eE])?[-+]?", end or "0")
    ):
        return True
    if not end:
        return bool(ends) and all(ends)
    ends = [each for each in ends if NUMBER.fullmatch(each)]
    has_point = any("." in each for each in ends)
    *digits, own = (len(each.partition(".")[2] if has_point else each) for each in (*ends, end))
    lacking = min(digits, default=0) - own if NUMBER.fullmatch(end) and own < ENOUGH_DIGITS else 0
    is_padded = any(re.search(r"\.\d+0$", each) for each in ends)  # as in 0.50
    if lacking > 1 or end.endswith(".") or (lacking == 1 and is_padded):
        return True
    if lacking == 1 and max(len(ends), own) > 2:
        doubt = f"this line has no end, and its '{end}' is shorter than those above, so it may be cut short"
        raise Unreadable(f"{doubt}; end the line if it is whole, or else remove it", text.count("\n") + 1)
    return False


def _frame(text: str, layout: Layout, wanted: list[str] | None) -> Any:
    names = layout.names
    if all(NUMBER.fullmatch(name) for name in names if name):
        raise Unreadable("the first row must name the columns, such as step,loss", layout.skipped)
    twice = [name for name, count in Counter(names).items() if name and count > 1]
    for name in filter(lambda name: not wanted or name in wanted or COUNTER.fullmatch(name), twice):
        advice = 'rename one, or pick other columns, as in columns = ["loss"]'
        raise Unreadable(f"two columns are named '{name}'; {advice}", layout.skipped)
    cells = [(at, cell) for row in layout.sample for at, cell in enumerate(row)]
    has_commas = _has_decimal_commas([cell for _, cell in cells], layout.delimiter)
    frame = _parsed(text, layout, as_text={at for at, cell in cells if has_commas or CODE.fullmatch(cell)})
    if not any(is_numeric(frame[at]) and frame[at].notna().any() for at in frame):
        is_heading = [frame[at].astype(str).str.strip() == name for at, name in enumerate(names) if name]
        frame = frame[~numpy.all(is_heading, axis=0)]  # A resumed run writes the header again.
    columns = {}
    for at, name in enumerate(names):
        try:
            column = frame[at] if is_numeric(frame[at]) else as_numbers(frame[at], name, has_commas)
        except OddCell as odd:
            line = next((n for n, row in _rows(text, layout.delimiter) if row[at : at + 1] == [odd.text]), 0)
            raise Unreadable(odd.message, line) from None
        column = as_labels(frame[at]) if column is None else column
        if name or not _is_filler(column):
            columns[name or f"column {at + 1}"] = column
    table = pandas.DataFrame(columns).dropna(how="all")
    if label := _summary_label(table):
        line = max((n for n, row in _rows(text, layout.delimiter) if label in row), default=0)
        raise Unreadable(f"the row '{label}' sums up the others, and would count as a run; remove it", line)
    return table


def _summary_label(table: Any) -> str:
    """Of a last row of totals or means. A method can be called "mean" too, but has numbers of its own."""
    label = table.iat[-1, 0] if table.size else None
    words = re.findall(r"\w+", label.lower()) if isinstance(label, str) else []
    if not any(map(SUMMARY.fullmatch, words)):
        return ""
    numbers = table.select_dtypes("number")
    last, others = numbers.iloc[-1].dropna(), numbers.iloc[:-1]
    expected = others.sum() if {"total", "sum"}.intersection(words) else others.mean()
    agrees = len(others) > 1 and len(last) and numpy.allclose(last, expected[last.index], rtol=0.005)
    return str(label) if agrees or label == "Total" else ""


def _has_decimal_commas(cells: list[str], delimiter: str) -> bool:
    """1,250 and 1.250 could be thousands, so they show nothing, unless semicolons split the cells."""
    clear = [cell for cell in cells if not GROUPED.fullmatch(cell)]
    if delimiter == "," or any("." in cell and NUMBER.fullmatch(cell) for cell in clear):
        return False
    return any(map(DECIMAL_COMMA.fullmatch, cells if delimiter == ";" else clear))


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
                low_memory=False,
                **EVERY_DIGIT,
            )
    except (pandas.errors.ParserError, pandas.errors.ParserWarning):
        for line, row in _rows(text, layout.delimiter):
            if line > layout.skipped and len(row) > width:
                advice = "put a cell that holds the separator in quotes, or mend the row"
                raise Unreadable(f"this row has {len(row)} cells, not {width}; {advice}", line) from None
        line = next((at for at, each in enumerate(text.split("\n"), 1) if each.count('"') % 2), 0)
        raise Unreadable('a quote is never closed; end it with "', line) from None


def _is_filler(column: Any) -> bool:
    """Of a column without a name: a spreadsheet's empty one, or the row numbers that pandas writes."""
    return bool(column.isna().all() or column.tolist() == list(range(len(column))))

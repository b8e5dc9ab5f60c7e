"""A data frame's cells, as pandas or Polars wrote them out, so that they read as they do in Jupyter."""

import re
from html import escape, unescape
from typing import NamedTuple

from measurepress.articles.values.wording import with_minus
from measurepress.patterns import regex

TABLE = regex(r"(?s)<table[^>]*>\s*<thead>(.*?)</thead>\s*<tbody>(.*?)</tbody>\s*</table>")
ROW = regex(r"(?s)<tr\b[^>]*>(.*?)</tr>")
CELL = regex(r"(?s)<(t[hd])\b([^>]*)>(.*?)</\1>")
SIZE = regex(r"\d+ rows × \d+ columns|shape: \([\d_, ]+\)")
NUMERAL = regex(r"[-+]?(?:[\d,]*\.?\d+(?:e[-+]?\d+)?%?|inf)")
MISSING = ("", "NaN", "nan", "None", "null", "<NA>", "...", "…")


class Frame(NamedTuple):
    cells: list[list[str]]  # the headings first
    numeric: list[bool]  # for each column
    labels: int  # how many columns are its index
    size: str  # where some rows or columns are left out

    def html(self) -> str:
        def row(texts: list[str], scope: str, headings: int) -> str:
            cells = []
            for index, (text, is_numeric) in enumerate(zip(texts, self.numeric, strict=True)):
                tag, role = ("th", f' scope="{scope}"') if index < headings and text else ("td", "")
                side = ' class="right"' if is_numeric else ""
                cells.append(f"<{tag}{role}{side}>{escape(text)}</{tag}>")
            return f"<tr>{''.join(cells)}</tr>"

        head = row(self.cells[0], "col", len(self.numeric))
        body = "".join(row(texts, "row", self.labels) for texts in self.cells[1:])
        return f'<table class="frame"><thead>{head}</thead><tbody>{body}</tbody></table>'


def frame_in(html: str) -> Frame | None:
    """None unless the HTML is one data frame of plain text, and nothing else."""
    table = TABLE.search(html)
    if not table or SIZE.sub("", re.sub(r"<[^>]*>", "", html.replace(table[0], ""))).strip():
        return None
    is_frame = re.search(r'class="[^"]*\b(?:dataframe|col_heading)\b', table[0])
    if not is_frame or re.search(r"<(?!/?t[rhd]\b)|<t[hd][^>]* style=", table[1] + table[2]):
        return None
    is_polars = "shape: (" in html[: table.start()]
    head, body = _rows(table[1], repeats=True)[: 1 if is_polars else None], _rows(table[2], repeats=False)
    if len({len(row) for row in head + body}) != 1:
        return None
    labels = len(re.findall(r"<th\b", table[2].partition("</tr>")[0]))
    if is_polars:
        body = [[text[1:-1] if text[:1] == text[-1:] == '"' else text for text in row] for row in body]
    columns = list(zip(*body, strict=True)) or [()] * len(head[0])
    numeric = [index >= labels and _is_numeric(column) for index, column in enumerate(columns)]
    body = [
        [with_minus(text) if right else text for text, right in zip(row, numeric, strict=True)]
        for row in body
    ]
    size = SIZE.search(html.replace(table[0], ""))
    is_cut = size and (not is_polars or "&hellip;" in table[0])
    return Frame([_headings(head, labels), *body], numeric, labels, size[0] if size and is_cut else "")


def _rows(html: str, repeats: bool) -> list[list[str]]:
    """A heading that spans columns is repeated over each. A label that spans rows stands in the first."""
    rows, covered = [], dict[int, int]()  # for each column, until which row a cell from above covers it
    for number, written in enumerate(ROW.findall(html)):
        row: list[str] = []
        for _, attributes, text in CELL.findall(written):
            while covered.get(len(row), 0) > number:
                row.append("")
            spans = {side: int(count) for side, count in re.findall(r'(col|row)span="(\d{1,4})"', attributes)}
            covered[len(row)] = number + spans.get("row", 1)
            text = unescape(text).strip()
            row += [text, *[text if repeats else ""] * (spans.get("col", 1) - 1)]
        rows.append(row)
    return rows


def _headings(head: list[list[str]], labels: int) -> list[str]:
    """The levels of the columns are joined. The names of the index are in a row of their own, the last."""
    names_index = len(head) > 1 and not any(head[-1][labels:])
    joined = [" ".join(filter(None, levels)) for levels in zip(*head, strict=True)]
    if not names_index:
        return joined
    above = [" ".join(filter(None, levels)) for levels in zip(*head[:-1], strict=True)]
    both = (" \\ ".join(filter(None, pair)) for pair in zip(head[-1][:labels], above, strict=False))
    return [*both, *joined[labels:]]


def _is_numeric(column: tuple[str, ...]) -> bool:
    present = [text for text in column if text not in MISSING]
    return bool(present) and all(map(NUMERAL.fullmatch, present))

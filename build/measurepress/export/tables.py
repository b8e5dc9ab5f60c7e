"""A table of a page as a booktabs `tabular`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import nh3

from measurepress.articles.markup.svg_names import ATTRIBUTES, LABEL_ELEMENTS
from measurepress.articles.markup.svg_reader import Tag, read_tags
from measurepress.export.latex import HEADER, from_mathml, from_text

STYLES = {"strong": "textbf", "b": "textbf", "em": "emph", "i": "emph", "code": "texttt"}
STYLES |= {"sup": "textsuperscript", "sub": "textsubscript"}
LONGEST_LINE = 45  # characters; a column with a longer cell is set as paragraphs


class Cell(NamedTuple):
    tag: Tag
    first: int  # the number of its first column, from 0
    columns: int


def table_tex(html: str) -> str:
    """Of the first table in this HTML."""
    # A notebook's HTML may leave out end tags and <tbody>. nh3 puts them in, as a browser does.
    whole = nh3.clean(html, tags=set(LABEL_ELEMENTS), attributes={"*": set(ATTRIBUTES)})
    table = read_tags(whole[whole.index("<table") :], 1)
    head, body = _rows(table, "thead"), _rows(table, "tbody", "tfoot")
    count = max((cell.first + cell.columns for row in head + body for cell in row), default=1)
    lines = [f"\\begin{{tabular}}{{{''.join(_alignments(body or head, count))}}}", "\\toprule"]
    for number, row in enumerate(head, 1):
        lines.append(_line(row, count))
        groups = [cell for cell in row if "rowspan" not in cell.tag.attributes and cell.tag.words().strip()]
        if number < len(head):
            lines.append("".join(f"\\cmidrule(lr){{{c.first + 1}-{c.first + c.columns}}}" for c in groups))
    lines += [
        "\\midrule" * bool(head),
        *(_line(row, count) for row in body),
        "\\bottomrule",
        "\\end{tabular}%",
    ]
    return HEADER + "".join(f"{line}\n" for line in lines if line)


def _rows(table: Tag, *parts: str) -> list[list[Cell]]:
    """A cell that spans rows is written in the first of them."""
    rows: list[list[Cell]] = []
    taken: set[tuple[int, int]] = set()
    for row in (row for each in _children(table, *parts) for row in _children(each, "tr")):
        column, number = 0, len(rows)
        rows.append([])
        for tag in _children(row, "th", "td"):
            while (number, column) in taken:
                column += 1
            wide, high = (int(tag.attributes.get(span, 1)) for span in ("colspan", "rowspan"))
            taken |= {(number + down, column + along) for down in range(1, high) for along in range(wide)}
            rows[-1].append(Cell(tag, column, wide))
            column += wide
    return rows


def _children(parent: Tag, *names: str) -> list[Tag]:
    return [child for child in parent.children if isinstance(child, Tag) and child.name in names]


def _alignments(rows: list[list[Cell]], count: int) -> Iterator[str]:
    columns: list[list[Tag]] = [[] for _ in range(count)]
    for cell in (cell for row in rows for cell in row):
        columns[cell.first].append(cell.tag)
    are_long = [any(len(tag.words()) > LONGEST_LINE for tag in column) for column in columns]
    for column, is_long in zip(columns, are_long, strict=True):
        if is_long:
            yield f"p{{{0.55 / sum(are_long):.2f}\\linewidth}}"
        else:
            yield "r" if any("right" in tag.attributes.get("class", "").split() for tag in column) else "l"


def _line(row: list[Cell], count: int) -> str:
    texts: list[str] = []
    column = 0
    for cell in row:
        text = _content(cell.tag).strip()
        texts += [""] * (cell.first - column)
        texts.append(f"\\multicolumn{{{cell.columns}}}{{c}}{{{text}}}" if cell.columns > 1 else text)
        column = cell.first + cell.columns
    # The command before a row would take a bracket or a star for its own.
    return re.sub(r"^(?=[\[(*])", "{}", " & ".join(texts + [""] * (count - column))) + " \\\\"


def _content(node: Tag | str) -> str:
    if isinstance(node, str):
        return from_text(node)
    if node.name == "math":
        return f"\\ensuremath{{{from_mathml(node)}}}"
    inside = "".join(map(_content, node.children))
    if node.name not in STYLES:
        return " " if node.name == "br" else inside
    styled = f"\\{STYLES[node.name]}{{{inside}}}"
    return f"{{\\boldmath{styled}}}" if STYLES[node.name] == "textbf" and "\\ensuremath" in inside else styled

"""A chart in one state: exactly the rows and options that Plotly is to draw."""

import json
import struct
from collections.abc import Iterable
from itertools import zip_longest
from typing import Any, NamedTuple

from measurepress.articles.syntax.fields import SWITCHES
from measurepress.articles.values.rows import Rows, column_names
from measurepress.articles.values.wording import show
from measurepress.articles.words import Words
from measurepress.files import digest
from measurepress.patterns import regex

Grid = tuple[list[str], list[list[Any]]]
GROUPING = ("color", "line_dash", "line_group", "symbol", "pattern_shape", "facet_row", "facet_col")
TRACE_COLUMNS = "x y z labels parents values r theta a b c base open high low close q1 median q3".split()
SUMMED = regex(r"^(sum|avg|min|max|count) of ")  # a histogram's axis says so, but its rows are raw
ROW = "Row"  # the first column of a matrix's table
OVERLAYS = ("alt", "annotations", "height", "lines", "reveal")  # these change without asking Plotly again
OWN_KEYS = (*OVERLAYS, "kind", "smooth", "spread", "uncertainty")
PART = "drawn as"  # the column that names each line, where a series has several
MOST_POINTS = 20_000  # lines with more are thinned


def is_on(options: dict[str, Any], key: str) -> bool:
    return bool(SWITCHES.get(str(options.get(key)).lower()))


def place_axis(settings: dict[str, Any]) -> str:
    """The letter of the axis along which bars stand, from a plot's options or from a trace."""
    return "y" if settings.get("orientation") == "h" else "x"


def amount_axis(settings: dict[str, Any]) -> str:
    return "x" if place_axis(settings) == "y" else "y"


class Plot(NamedTuple):
    kind: str  # "figure" for a whole one
    data: Any  # a dict of columns, a matrix, or the figure
    options: dict[str, Any]
    notes: tuple[str, ...] = ()  # what the caption must say of its band, smoothing and missing runs

    @property
    def key(self) -> str:
        data = list(map(_briefly, self.data)) if self.kind == "imshow" else self.data
        return digest(json.dumps([self.kind, data, self.options]).encode())

    @property
    def labels(self) -> dict[str, Any]:
        return self.options.get("labels") or {}

    def columns(self, keys: Iterable[str]) -> list[str]:
        """Those that these options name."""
        given = [self.options.get(key) for key in keys]
        names = [name for each in given for name in (each if isinstance(each, list) else [each])]
        return [name for name in names if isinstance(name, str) and name in self.data]

    def rows(self, most: int | None = None) -> Rows:
        if self.kind == "figure":
            return [row for trace in self.data["data"] for row in _trace_rows(trace, most)][:most]
        names, rows = self.grid(most)
        return [dict(zip(names, cells, strict=True)) for cells in rows]

    def grid(self, most: int | None = None) -> Grid:
        """The names of the columns, and the cells of each row."""
        if self.kind == "figure":
            rows = self.rows(most)
            names = column_names(rows)
            return names, [list(map(row.get, names)) for row in rows]
        if self.kind == "imshow":
            return _matrix_grid(self.data[:most], self.options.get("x"), self.options.get("y"))
        return [*self.data], list(
            map(list, zip(*(cells[:most] for cells in self.data.values()), strict=True))
        )

    def headings(self, names: list[str], say: Words) -> dict[str, str]:
        """For readers, by the names of the columns."""
        labels = {
            "runs": say("runs"),
            "min": say("min"),
            "max": say("max"),
            "low": say("low"),
            "high": say("high"),
        }
        if self.kind == "imshow":
            labels = {ROW: self.labels.get("y") or say("Row")}
        elif self.kind == "figure":
            axes = {letter: self.data["layout"].get(f"{letter}axis") or {} for letter in "xy"}
            labels = {letter: title_text(axis.get("title")) for letter, axis in axes.items()}
            if any(trace.get("type") == "histogram" for trace in self.data["data"]):
                labels = {letter: SUMMED.sub("", title or "") for letter, title in labels.items()}
            labels |= {ROW: say("Row"), "series": say("series")}
        else:
            labels |= self.labels
        return {name: labels.get(name) or name for name in names}

    def describe(self, say: Words) -> str:
        """A text alternative for a chart whose editor gave none."""
        if self.kind in ("figure", "imshow"):
            name = say("A chart") if self.kind == "figure" else say("A heatmap")
            return say("{chart}. Its data follow the caption.", chart=name)
        kind = self.kind.replace("_", " ")
        name = say("An {kind} chart", kind=kind) if kind[0] in "aei" else say("A {kind} chart", kind=kind)
        given = (self.options.get(key) for key in ("x", "y", "color"))
        x, y, colour = (self.labels.get(each, each) if isinstance(each, str) else None for each in given)
        if x and y:
            name = say("{chart} of {y} against {x}", chart=name, y=y, x=x)
        elif x or y:
            name = say("{chart} of {column}", chart=name, column=x or y)
        if colour:
            name = say("{chart} for each {column}", chart=name, column=colour)
        return say("{chart}. Its data follow the caption.", chart=name)


def title_text(title: Any) -> Any:
    """Plotly takes a title as text, or as a dict with its text."""
    return title.get("text") if isinstance(title, dict) else title


def _briefly(row: list[Any]) -> Any:
    """Writing a million floats as text takes ten times as long as digesting their bytes."""
    return digest(struct.pack(f"<{len(row)}d", *row)) if set(map(type, row)) == {float} else row


def _matrix_grid(matrix: list[list[Any]], xs: Any, ys: Any) -> Grid:
    width = len(matrix[0])
    xs, ys = (labels if isinstance(labels, list) else [] for labels in (xs, ys))
    headings = [str(label) for label in xs[:width]]
    if len(headings) < width:
        headings = [str(index) for index in range(width)]
    elif len({ROW, *headings}) <= width:
        headings = [f"{index}: {heading}" for index, heading in enumerate(headings)]
    names = ys if len(ys) >= len(matrix) else range(len(matrix))
    return [ROW, *headings], [[name, *row] for name, row in zip(names, matrix, strict=False)]


def _trace_rows(trace: dict[str, Any], most: int | None) -> Rows:
    series = {"series": show(trace["name"])} if trace.get("name") else {}
    z = trace.get("z")
    if isinstance(z, list) and z and all(isinstance(row, list) for row in z):
        names, rows = _matrix_grid(z[:most], trace.get("x"), trace.get("y"))
        return [series | dict(zip(names, row, strict=False)) for row in rows]
    columns = _trace_columns(trace)
    points = zip(*(cells[:most] for cells in columns.values()), strict=False)
    return [series | dict(zip(columns, cells, strict=True)) for cells in points]


def _trace_columns(trace: dict[str, Any]) -> dict[str, list[Any]]:
    columns = {key: trace.get(key) for key in TRACE_COLUMNS}
    columns |= {key: (trace.get(key) or {}).get("array") for key in ("error_x", "error_y")}
    for index, each in enumerate(trace.get("dimensions") or ()):
        columns[str(each.get("label", index))] = each.get("values")
    if trace.get("type") == "indicator":
        columns["value"] = [trace.get("value")]
    elif trace.get("type") == "table":
        headings, cells = ((trace.get(part) or {}).get("values") or () for part in ("header", "cells"))
        columns |= {
            str(name or index): each for index, (name, each) in enumerate(zip_longest(headings, cells))
        }
    elif trace.get("type") == "sankey":
        link, names = trace.get("link") or {}, dict(enumerate((trace.get("node") or {}).get("label") or ()))
        columns |= {end: [names.get(at, at) for at in link.get(end, ())] for end in ("source", "target")}
        columns["value"] = link.get("value")
    return {name: cells for name, cells in columns.items() if isinstance(cells, list) and cells}

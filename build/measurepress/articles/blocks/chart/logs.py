"""Splits the table of a line chart into one curve for each metric, series and run."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy

from measurepress.articles.blocks.chart.curves import Array, Curve
from measurepress.articles.blocks.chart.dates import are_dates
from measurepress.articles.values.moments import moments_of
from measurepress.articles.values.rows import Rows, as_columns, column_names
from measurepress.measuring.imports.columns import Column, Columns


class Series(NamedTuple):
    metric: str  # the column of its amounts
    cells: dict[str, Any]  # of the columns that tell it from other series
    runs: list[tuple[Any, Curve]]  # with each run's cell in the column of `spread`, if there is one


class Log:
    def __init__(self, table: Rows | Columns, names: list[str]) -> None:
        self._table, self.columns = table, as_columns(table, names)

    def amounts(self, name: str) -> Array | None:
        """As floats, or None if the column holds text."""
        values, labels, _ = self.columns.by_name[name]
        if labels is None:
            return values
        are_numbers = all(label is None or isinstance(label, int | float) for label in labels)
        return numpy.array(labels, dtype=float)[values] if are_numbers else None

    def places(self, name: str) -> tuple[Array, bool]:
        """Where each row stands along the axis, and whether distances along it mean anything."""
        values, labels, _ = self.columns.by_name[name]
        if labels is None:
            return values, True
        if not are_dates(labels):
            return values.astype(float), False
        dates = list(filter(None, labels))
        moments = moments_of(dates)
        seconds = {
            date: (each - moments[0]).total_seconds() for date, each in zip(dates, moments, strict=True)
        }
        return numpy.array(list(map(seconds.get, labels)), dtype=float)[values], True

    def series(self, x: Array, metrics: dict[str, Array], groups: list[str], spread: str) -> list[Series]:
        found: dict[str, Series] = {}
        runs = self.columns.groups([*groups, spread] if spread else groups)
        for metric, y in metrics.items():
            for cells, rows in runs:
                shared = {name: cells[name] for name in groups}
                series = found.setdefault(repr((metric, shared)), Series(metric, shared, []))
                series.runs.append((cells.get(spread), self._own_rows(Curve(rows, x[rows], y[rows]))))
        return list(found.values())

    def _own_rows(self, curve: Curve) -> Curve:
        """A log has rows for other metrics too. Those are no gaps in this one, as a failed measurement is."""
        is_known = ~numpy.isnan(curve.y)
        if is_known.all() or not is_known.any():
            return curve
        strides = numpy.diff(numpy.flatnonzero(is_known))
        if (strides > 1).sum() > max((strides == 1).sum(), 1):  # it is logged less often than the others
            return curve.taken(is_known)
        is_other = numpy.isin(curve.x, curve.x[is_known])
        for is_filled in (column[curve.rows] for column in self._filled):
            # This column takes turns with the metric, though some epochs may end on a step that is logged.
            both = (is_filled & is_known).sum()
            if both < is_known.sum() / 2 and both <= is_filled.sum() * 2 / 3:
                is_other |= is_filled
        return curve.taken(is_known | ~is_other)

    @cached_property
    def _filled(self) -> list[Array]:
        """For each column of numbers, which rows have one. Text, such as an error's message, is no metric."""
        columns: list[Column] = [*as_columns(self._table, column_names(self._table)).by_name.values()]
        return [~numpy.isnan(column.values) for column in columns if column.labels is None]

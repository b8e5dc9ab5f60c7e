"""A table that is held column by column. Two million rows take 16 MB a column so, and 600 MB as dicts."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from numpy.typing import NDArray

Rows = list[dict[str, Any]]
LONG = 50_000  # A table with more rows than this stays in columns.
MAX_WHOLE = 2**53  # A float holds every whole number up to here.


class Column(NamedTuple):
    """Either numbers, as floats with NaN for null, or for each cell the place of its value in `labels`."""

    values: "NDArray[Any]"
    labels: list[Any] | None = None
    is_whole: bool = False  # the numbers are ints

    @classmethod
    def of(cls, cells: Sequence[Any]) -> "Column":
        import numpy

        types = set(map(type, cells)) - {type(None)}
        if all(issubclass(each, int | float) and each is not bool for each in types):
            values = numpy.array(cells, dtype=float)
            if int not in types or not (abs(values) >= MAX_WHOLE).any():
                return cls(values, is_whole=types == {int})
        keys = cells if types <= {str} else list(map(repr, cells))  # True is not 1, and a list has no hash.
        labels = dict(zip(keys, cells, strict=True))
        places = {key: place for place, key in enumerate(labels)}
        return cls(numpy.array([places[key] for key in keys], dtype="int32"), list(labels.values()))

    def cells(self) -> list[Any]:
        values = self.values.tolist()
        if self.labels is not None:
            return [self.labels[place] for place in values]
        kind = int if self.is_whole else float
        return [kind(value) if value == value else None for value in values]

    def taken(self, places: Any) -> "Column":
        return self._replace(values=self.values[places])


class Columns:
    """An expression treats it as the list of rows that it stands for."""

    def __init__(self, by_name: dict[str, Column]) -> None:
        self.by_name = by_name
        self._sorted: dict[str, tuple[list[Any], NDArray[Any]]] = {}

    @classmethod
    def of(cls, rows: Rows, names: Iterable[str]) -> "Columns":
        return cls({name: Column.of([row.get(name) for row in rows]) for name in names})

    def __len__(self) -> int:
        return next((len(column.values) for column in self.by_name.values()), 0)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows)

    @cached_property
    def rows(self) -> Rows:
        columns = [column.cells() for column in self.by_name.values()]
        return [dict(zip(self.by_name, cells, strict=True)) for cells in zip(*columns, strict=True)]

    def taken(self, places: Any) -> "Columns":
        """The rows at these places, which may be a slice, a list of indexes or a mask."""
        return Columns({name: column.taken(places) for name, column in self.by_name.items()})

    def as_value(self) -> "Rows | Columns":
        return self if len(self) > LONG else self.rows

    def distinct(self, name: str) -> list[Any]:
        return self._sorted_out(name)[0]

    def marked(self, name: str, verdicts: list[bool]) -> "NDArray[Any]":
        """A mask of the rows, from a verdict on each of a column's `distinct` cells."""
        import numpy

        return numpy.array(verdicts, dtype=bool)[self._sorted_out(name)[1]]

    def _sorted_out(self, name: str) -> tuple[list[Any], "NDArray[Any]"]:
        """The different cells of a column, and for each row which of them it holds."""
        import numpy

        if name not in self._sorted:
            values, which = numpy.unique(self.by_name[name].values, return_inverse=True)
            self._sorted[name] = self.by_name[name]._replace(values=values).cells(), which
        return self._sorted[name]

    def groups(self, names: Sequence[str]) -> list[tuple[dict[str, Any], "NDArray[Any]"]]:
        """Each combination of these columns' cells, in order of appearance, with the places of its rows."""
        import numpy

        group = numpy.zeros(len(self), dtype="int64")
        for name in names:
            cells, which = self._sorted_out(name)
            group = numpy.unique(group * len(cells) + which, return_inverse=True)[1]
        order = numpy.argsort(group, kind="stable")
        parts = numpy.split(order, numpy.flatnonzero(numpy.diff(group[order])) + 1) if len(self) else []
        parts.sort(key=lambda places: places[0])
        firsts = [places[0] for places in parts]
        keys = {name: self.by_name[name].taken(firsts).cells() for name in names}
        return [({name: keys[name][index] for name in names}, places) for index, places in enumerate(parts)]

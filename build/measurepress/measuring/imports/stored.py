"""An imported table as the value of a result: rows that git can compare, or if many, packed columns."""

import base64
import zlib
from typing import TYPE_CHECKING, Any

from measurepress.measuring.imports.columns import MAX_WHOLE, Column, Columns, Rows

if TYPE_CHECKING:
    from numpy.typing import NDArray

MAX_PLAIN_CELLS = 100_000
MAX_PLACES = 12


def value_of(table: Columns) -> dict[str, Any]:
    if len(table) * len(table.by_name) <= MAX_PLAIN_CELLS:
        return {"rows": Columns({name: _widened(each) for name, each in table.by_name.items()}).rows}
    return {"columns": {name: _packed(column) for name, column in table.by_name.items()}}


def table_of(value: dict[str, Any]) -> Rows | Columns:
    """As articles see it."""
    if "rows" in value:
        return value["rows"]
    return Columns({name: _unpacked(**packed) for name, packed in value["columns"].items()}).as_value()


def rows_of(value: dict[str, Any]) -> Rows:
    """As scripts get it."""
    return list(table_of(value))


def _packed(column: Column) -> dict[str, Any]:
    """Nothing is lost. All first bytes come before all second bytes, for neighbours' are alike."""
    places = _places(column.values)
    values = (column.values * 10.0**places).round() if places else column.values
    values = values.astype(values.dtype.newbyteorder("<"))
    planes = values.view("uint8").reshape(-1, values.itemsize).T.tobytes()
    return {
        "kind": values.dtype.str,
        "places": places,
        "is_whole": column.is_whole,
        "labels": column.labels,
        "data": base64.b64encode(zlib.compress(planes, 3)).decode(),
    }


def _unpacked(kind: str, places: int, is_whole: bool, labels: list[Any] | None, data: str) -> Column:
    import numpy

    planes = numpy.frombuffer(zlib.decompress(base64.b64decode(data)), "uint8")
    values = planes.reshape(numpy.dtype(kind).itemsize, -1).T.copy().view(kind).ravel()
    return _widened(Column(values / 10.0**places if places else values, labels, is_whole))


def _places(values: "NDArray[Any]") -> int:
    """Numbers that were written with a few decimal places pack in half the room as whole numbers."""
    known = values[values == values]
    if values.dtype != "float64" or abs(known).max(initial=0) > MAX_WHOLE:
        return 0
    for places in range(MAX_PLACES + 1):
        scale = 10.0**places
        if all(((part * scale).round() / scale == part).all() for part in (known[:1000], known)):
            return places
    return 0


def _widened(column: Column) -> Column:
    """A single-precision 0.1 becomes 0.1, and not 0.10000000149."""
    import numpy

    if column.values.dtype != "float32":
        return column
    shortest = exact = column.values.astype(float)
    powers = numpy.array([float(10**places) for places in range(23)])  # A float holds these exactly.
    magnitude = numpy.floor(numpy.log10(abs(exact), where=abs(exact) > 0, out=numpy.zeros_like(exact)))
    for digits in (9, 8, 7, 6):
        scale = powers[(digits - 1 - magnitude).clip(0, 22).astype(int)]
        rounded = (exact * scale).round() / scale
        shortest = numpy.where(rounded.astype("float32") == column.values, rounded, shortest)
    return column._replace(values=shortest)

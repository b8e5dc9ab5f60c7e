"""What the readers of all formats agree on.

Each gives a pandas frame. A cell that was not logged is NaN in it. A NaN that *was* logged is infinite,
so that it can replace an earlier value of a resumed run. Both become null in the end.
"""

import math
from typing import Any

import numpy

from measurepress.measuring.imports.columns import MAX_WHOLE, Column

NOT_A_NUMBER = math.inf


class Unreadable(Exception):
    """A fault in the file that is being read."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.message, self.line = message, line


def is_numeric(column: Any) -> bool:
    return bool(column.dtype.kind in "iuf")


def column_of(cells: Any) -> Column:
    cells = cells.infer_objects()
    if not is_numeric(cells) or (cells.dtype.kind != "f" and cells.abs().max() >= MAX_WHOLE):
        return Column.of([_plain(cell) for cell in cells.astype(object).where(cells.notna(), None)])
    values = cells.to_numpy("float32" if cells.dtype in ("float16", "float32") else float, copy=True)
    values[~numpy.isfinite(values)] = numpy.nan
    known = values[values == values]
    return Column(values, is_whole=bool((known == known.round()).all() and (abs(known) < MAX_WHOLE).all()))


def _plain(cell: Any) -> Any:
    if isinstance(cell, str):
        return cell if cell.isascii() else cell.encode(errors="replace").decode()  # JSON can hold half a pair
    if isinstance(cell, numpy.ndarray | numpy.generic):
        return _plain(cell.tolist())
    if isinstance(cell, list | tuple):
        return list(map(_plain, cell))
    if isinstance(cell, dict):
        return {_plain(name): _plain(item) for name, item in cell.items()}
    if cell is None or isinstance(cell, int | float):
        return None if isinstance(cell, float) and not math.isfinite(cell) else cell
    return cell.isoformat() if hasattr(cell, "isoformat") else str(cell)

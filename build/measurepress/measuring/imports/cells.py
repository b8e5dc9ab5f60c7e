"""What the readers of all formats agree on.

Each gives a pandas frame. A cell that was not logged is NaN in it. A NaN that *was* logged is infinite,
so that it can replace an earlier value of a resumed run. Both become null in the end.
"""

import math
from typing import Any

import pandas

NOT_A_NUMBER = math.inf


class Unreadable(Exception):
    """A fault in the file that is being read."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.message, self.line = message, line


def is_numeric(column: Any) -> bool:
    return bool(column.dtype.kind in "iuf")


def frame_of(records: list[dict[str, Any]]) -> Any:
    """A group within a record gives columns such as "train/loss"."""
    frame = pandas.DataFrame(records)
    if any(isinstance(cell, dict) for _, cells in frame.select_dtypes(include="O").items() for cell in cells):
        return pandas.DataFrame(list(map(_flat, records)))
    return frame


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat = {}
    for name, cell in record.items():
        flat |= _flat(cell, f"{prefix}{name}/") if isinstance(cell, dict) else {prefix + name: cell}
    return flat

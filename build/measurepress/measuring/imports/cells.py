"""What the readers of all formats agree on.

Each gives a pandas frame. A cell that was not logged is NaN in it. A NaN that *was* logged is infinite,
so that it can replace an earlier value of a resumed run. Both become null in the end.
"""

import math
from typing import Any

NOT_A_NUMBER = math.inf


class Unreadable(Exception):
    """A fault in the file that is being read."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.message, self.line = message, line


def is_numeric(column: Any) -> bool:
    return bool(column.dtype.kind in "iuf")

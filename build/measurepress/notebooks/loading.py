"""What `measurepress.load` gives while a build runs a notebook."""

from copy import deepcopy
from typing import Any

given: dict[str, Any] | None = None  # the values of the measurements that the build ran first


def from_build(name: str) -> Any:
    """A copy, as in Jupyter, where a cell can change what it loaded and load it afresh."""
    if given is None or name not in given:
        raise LookupError(
            f"there is no measurement '{name}' whose name stands in quotes in a cell;"
            " see 'measurepress status' for the names, and call load in the notebook, not in a helper"
        )
    return deepcopy(given[name])

"""Names whose value depends on where in the text they stand, as a notebook's variables do."""

from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from typing import Any


class Variables:
    """A Markdown article has none. `notebooks.variables` has the kind that a notebook uses."""

    source = ""  # the result that they come from
    defined: Collection[str] = ()  # to suggest in place of a misspelt name

    def __contains__(self, name: str) -> bool:
        return False

    def value(self, name: str) -> Any:
        raise KeyError(name)

    def at(self, line: int) -> AbstractContextManager[None]:
        """Within it, names mean what they do on this line."""
        return nullcontext()

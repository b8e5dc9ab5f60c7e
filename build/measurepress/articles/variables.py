"""Names whose value depends on where in the text they stand, as a notebook's variables do."""

from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from measurepress.articles.article import Materials
from measurepress.measuring.results import Result
from measurepress.notebook_files import is_notebook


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


def state_of_result(result: Result, materials: Materials) -> str:
    """Changes with what pages show of a result. In the preview, a stale notebook shows its saved outputs."""
    is_set_aside = materials.drafts and result.name in materials.stale and is_notebook(result.script)
    return f"{result.identity} stale" if is_set_aside else result.identity

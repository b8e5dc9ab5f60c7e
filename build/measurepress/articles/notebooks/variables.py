"""A notebook's variables in its text. Each means what it held after the last code cell above."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from measurepress.articles.mistakes import Mistake, Mistakes
from measurepress.articles.notebooks.results import Outputs
from measurepress.articles.variables import Variables
from measurepress.notebooks.cells import Notebook
from measurepress.notebooks.names import names_assigned, variables_named
from measurepress.notebooks.variables import span_at


class NoValueYet(Mistake):
    """The notebook must be run first, which is reported with its measurement."""


class NotebookVariables(Variables):
    """Two more names carry things to the blocks that show them: `_output` and `_attachments`."""

    def __init__(
        self, notebook: Notebook, outputs: Outputs, mistakes: Mistakes, above: Callable[[int], int]
    ) -> None:
        self.outputs, self.mistakes, self.above = outputs, mistakes, above
        self.source, self.defined = outputs.result.name, names_assigned(notebook)
        self.named = variables_named(notebook, outputs.others)
        self.output_on: dict[int, Any] = {}  # by the line of its block
        self.attachments: list[dict[str, str]] = []
        self._lines: list[int] = []  # of the `let` names that are being worked out

    def __contains__(self, name: str) -> bool:
        if name in ("_output", "_attachments"):
            return True
        has_value = any("unset" not in span for span in self.outputs.variables.get(name, ()))
        return name in self.named and (has_value or name not in self.outputs.others)

    def value(self, name: str) -> Any:
        line = self._lines[-1] if self._lines else self.mistakes.line
        if name in ("_output", "_attachments"):
            return self.attachments if name == "_attachments" else self.output_on.get(line)
        if self.outputs.is_saved and not self.outputs.is_provisional and self.outputs.fault is None:
            raise Mistake(f"'{name}' has no value, for the notebook is not run; remove 'run: false'")
        history = self.outputs.variables.get(name)
        span = span_at(history, self.above(line)) if history else {}
        if "fault" in span:
            raise Mistake(span["fault"])
        if "unset" in span:
            raise Mistake(
                f"'{name}' has no value here, nor at the end of the notebook; move this below its cell"
            )
        if "value" not in span:
            raise NoValueYet
        return span["value"]

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        self._lines.append(line)
        try:
            yield
        finally:
            self._lines.pop()

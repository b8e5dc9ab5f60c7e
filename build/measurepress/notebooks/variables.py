"""What a run keeps of the variables that the text names.

A variable's history is a list of spans, each with "from": the number of cells that had run when it began.
A span has the "value", or the "fault" that kept it from being stored, or is "unset". A span with none of
these is one that the text did not ask for: `patients` may be a private table before it becomes a summary.
"""

import hashlib
import numbers
import pickle
from collections.abc import Callable, Mapping
from typing import Any

Span = dict[str, Any]
Wanted = Mapping[str, list[int]]  # for each name, how many cells run above each place that names it


def span_at(history: list[Span], above: int) -> Span:
    """The span that the text means below this many cells: the last of all, if there was no value yet."""
    span = next(span for span in reversed(history) if span["from"] <= above)
    return history[-1] if "unset" in span else span


def lacking(wanted: Wanted, stored: dict[str, Any]) -> str:
    """Why the stored run cannot give what the text now names, if it cannot."""
    for name, places in wanted.items():
        history = stored.get("variables", {}).get(name)
        if not history or any(span_at(history, above).keys() == {"from"} for above in places):
            return f"its text names '{name}', which the last run did not keep"
    return ""


class Keeper:
    """Looks at the named variables after each cell."""

    def __init__(self, wanted: Wanted, cells: int, store: Callable[[str, Any], Span]) -> None:
        self.wanted, self.cells, self.store = wanted, cells, store
        self.histories: dict[str, list[Span]] = {name: [{"from": 0, "unset": True}] for name in wanted}
        self._states: dict[str, object] = dict.fromkeys(wanted)

    def look(self, done: int, variables: Mapping[str, Any]) -> None:
        for name, history in self.histories.items():
            state = _state_of(variables[name]) if name in variables else None
            if state != self._states[name]:
                self._states[name] = state
                history.append({"from": done} if state else {"from": done, "unset": True})
            if history[-1].keys() == {"from"} and self._is_wanted(name, done, variables[name]):
                history[-1] |= self.store(name, variables[name])

    def _is_wanted(self, name: str, done: int, value: Any) -> bool:
        # Every value of a number is kept, so that an editor can move a sentence without a rerun.
        if isinstance(value, numbers.Real) or done in self.wanted[name]:
            return True
        history = self.histories[name]
        return done == self.cells and any(span_at(history, at) is history[-1] for at in self.wanted[name])


def _state_of(value: Any) -> object:
    """Equal only while the value is, although a list or a table can change in place."""
    state = hashlib.sha256()
    try:
        state.update(pickle.dumps(value, 5, buffer_callback=lambda buffer: state.update(buffer.raw())))
    except Exception:  # Pickling runs the object's own code, which may raise anything.
        return object()
    return state.digest()

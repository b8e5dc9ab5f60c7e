"""Faults within one article. Raise a `Mistake`; the nearest `Mistakes.at` notes it and carries on."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager

from measurepress.patterns import regex
from measurepress.problems import CELL, Problem, ProblemsFound, suggest

ON_LINE = regex(r"\bon line (\d+)")


class Mistake(Exception):
    """With no message, it only follows from a problem that is reported elsewhere."""

    def __init__(self, message: str = "", line: int = 0) -> None:
        super().__init__(message)
        self.message, self.line = message, line
        self.others: list[Mistake] = []  # found at the same time


class Mistakes:
    """All that is wrong with one article, so that one run reports it all."""

    def __init__(self, path: str = "") -> None:
        self.path = path
        self.problems: list[Problem] = []
        self.found = False
        self.line = 0  # of the construct that is being worked on
        self.place: Callable[[int], int] | None = None  # from a line of the text to its place in the file

    def add(self, line: int, message: str) -> None:
        self.found = True
        if place := self.place:
            line = place(line)
            message = ON_LINE.sub(lambda other: _on(place(int(other[1]))), message)
        if message:
            self.problems.append(Problem(self.path, line, message))

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        outer, self.line = self.line, line
        try:
            yield
        except Mistake as mistake:
            for each in (mistake, *mistake.others):
                self.add(each.line or line, each.message)
        except ProblemsFound as elsewhere:  # in a file that the article reads
            self.found = True
            self.problems += elsewhere.problems
        finally:
            self.line = outer


def _on(place: int) -> str:
    return f"on line {place}" if place < CELL else f"in cell {place // CELL}, line {place % CELL}"


@contextmanager
def on_line(line: int) -> Iterator[None]:
    """Gives this line to a mistake that has none yet."""
    try:
        yield
    except Mistake as mistake:
        for each in (mistake, *mistake.others):
            each.line = each.line or line
        raise


def raise_all(mistakes: list[Mistake]) -> None:
    if mistakes:
        mistakes[0].others += mistakes[1:]
        raise mistakes[0]


def refuse_unknown(
    what: str, given: Iterable[str], known: Collection[str], line_of: Callable[[str], int] = lambda key: 0
) -> None:
    unknown = [key for key in given if key not in known]
    raise_all([Mistake(f"unknown {what} '{key}'{suggest(key, known)}", line_of(key)) for key in unknown])

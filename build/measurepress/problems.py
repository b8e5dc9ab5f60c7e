"""The one way that a fault in a project reaches its user."""

from collections.abc import Iterable
from typing import NamedTuple

CELL = 1_000_000  # in a .ipynb file, line 2 of cell 3 is numbered 3 * CELL + 2


def place(path: str, line: int) -> str:
    if line >= CELL and path.lower().endswith(".ipynb"):
        return f"{path}: cell {line // CELL}, line {line % CELL}"
    return f"{path}:{line}" if line else path


class Problem(NamedTuple):
    path: str  # relative to the project, with forward slashes
    line: int  # 0 when the whole file is meant
    message: str

    def __str__(self) -> str:
        return f"{place(self.path, self.line)}: {self.message}"


class ProblemsFound(Exception):
    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = sorted(set(problems))

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def suggest(name: str, known: Iterable[object]) -> str:
    """The end of a message about an unknown name: the nearest right one, or else the choices."""
    import difflib

    by_lower_case = {str(candidate).lower(): str(candidate) for candidate in known}
    for nearest in difflib.get_close_matches(name.lower(), by_lower_case, n=1):
        return f"; did you mean '{by_lower_case[nearest]}'?"
    choices = sorted(by_lower_case.values())
    if not choices:
        return ""
    return f"; choose from {', '.join(choices[:12])}{', …' if len(choices) > 12 else ''}"


def decode(path: str, data: bytes) -> str:
    """The text of a file that a person saved, with Unix line ends."""
    try:
        text = data.decode("utf-8-sig")
        if "\0" in text:  # UTF-16 without a byte order mark is valid UTF-8
            raise UnicodeDecodeError("utf-8", data, data.index(0), 0, "null byte")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ProblemsFound(Problem(path, line, "this file is not UTF-8; save it as UTF-8")) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")

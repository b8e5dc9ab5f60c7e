"""The works that articles can cite."""

from functools import lru_cache

from measurepress.articles.mistakes import Mistake
from measurepress.articles.words import Words
from measurepress.problems import Problem, ProblemsFound, decode

PATH = "content/references.bib"


class Bibliography:
    """An entry is described when it is first cited, so a fault in an uncited one stops nothing."""

    def __init__(self, data: bytes) -> None:
        from measurepress.articles.references.bibtex import read_entries

        self._described: dict[tuple[str, str], dict[str, str]] = {}  # by key and wording
        try:
            self.entries = read_entries(decode(PATH, data))
        except Mistake as mistake:
            raise ProblemsFound(Problem(PATH, mistake.line, mistake.message)) from None

    def describe(self, key: str, say: Words) -> dict[str, str]:
        from measurepress.articles.references.description import describe

        asked = key, repr(say)
        if asked not in self._described:
            try:
                self._described[asked] = describe(self.entries[key], self.entries, say)
            except Mistake as mistake:
                message = f"in '{key}', {mistake.message}"
                raise ProblemsFound(Problem(PATH, self.entries[key].line, message)) from None
        return self._described[asked]


@lru_cache(maxsize=1)
def read_bibliography(data: bytes) -> Bibliography:
    return Bibliography(data)

"""The words that we put on pages, as a project's templates/words.toml has them.

A phrase is looked up by its English, such as "Figure {number}", in which each name in braces is a gap.
"""

import re
from functools import lru_cache
from html import escape
from typing import NamedTuple

from measurepress.articles.project_files import ProjectFiles
from measurepress.patterns import regex
from measurepress.problems import Problem, ProblemsFound, decode

WORDS_FILE = "templates/words.toml"
GAP = regex(r"\{(\w+)\}")


class Words(NamedTuple):
    replaced: dict[str, str]  # by the English phrase

    def __call__(self, phrase: str, /, **gaps: object) -> str:
        """Plain text, which must still be escaped."""
        return _filled(self.wording(phrase), gaps)

    def html(self, phrase: str, /, **gaps: object) -> str:
        """HTML, in which the gaps are taken to be HTML already."""
        return _filled(escape(self.wording(phrase)), gaps)

    def wording(self, phrase: str) -> str:
        return self.replaced.get(phrase, phrase)


def _filled(wording: str, gaps: dict[str, object]) -> str:
    return GAP.sub(lambda gap: str(gaps[gap[1]]), wording)


def read_words(files: ProjectFiles) -> Words:
    """For an article, which is rendered again when the file changes, appears or goes."""
    return parse_words(files.read(WORDS_FILE)) if files.exists(WORDS_FILE) else Words({})


@lru_cache(maxsize=2)
def parse_words(data: bytes) -> Words:
    import tomllib

    text = decode(WORDS_FILE, data)
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        advice = 'write each line as "English phrase" = "your wording", with straight quotes'
        message = f"this is not valid TOML: {str(error).split(' (at ')[0]}; {advice}"
        raise ProblemsFound(Problem(WORDS_FILE, int(place[1]) if place else 1, message)) from None
    faults = {phrase: _fault(phrase, wording) for phrase, wording in table.items()}
    if problems := [problem_with(phrase, text, fault) for phrase, fault in faults.items() if fault]:
        raise ProblemsFound(*problems)
    return Words(table)


def _fault(phrase: str, wording: object) -> str:
    if not isinstance(wording, str) or not wording.strip():
        return f"give the wording of '{phrase}' as text in quotes"
    gaps = dict.fromkeys(GAP.findall(phrase))
    if set(GAP.findall(wording)) == gaps.keys():
        return ""
    kept = " and ".join(f"{{{gap}}}" for gap in gaps)
    return f"the wording of '{phrase}' must have " + (f"{kept}, and no other gap" if gaps else "no gaps")


def problem_with(phrase: str, text: str, message: str) -> Problem:
    """A problem on the line of the file that gives this phrase."""
    found = re.search(rf"""(?m)^[ \t\[]*["']?{re.escape(phrase)}["']?[ \t]*[=\].]""", text)
    return Problem(WORDS_FILE, text.count("\n", 0, found.start()) + 1 if found else 1, message)

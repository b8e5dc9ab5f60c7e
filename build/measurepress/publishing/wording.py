"""A project's words in the theme: its file is checked against ours, and fills our scripts and styles."""

import json
import re

from measurepress.articles.words import GAP, WORDS_FILE, Words, parse_words, problem_with
from measurepress.patterns import regex
from measurepress.problems import ProblemsFound, decode, suggest

SAID = regex(r'(?<![\w.])say\(\s*("(?:[^"\\]|\\.)*")\s*([,)])')


def checked_words(theirs: bytes, ours: bytes) -> Words:
    """A misspelt phrase would otherwise leave the English on the page."""
    words, known = parse_words(theirs), parse_words(ours).replaced
    problems = [
        problem_with(phrase, decode(WORDS_FILE, theirs), f"unknown phrase '{phrase}'{suggest(phrase, known)}")
        for phrase in words.replaced
        if phrase not in known
    ]
    if problems:
        raise ProblemsFound(*problems)
    return words


def with_words(code: str, words: Words, is_style: bool) -> str:
    """Puts the wording in place of each `say("phrase")`, so that no page loads a table of words.

    In a script, `say("{count} found", { count })` becomes a call of a function that fills the gaps.
    """

    def replacement(call: re.Match[str]) -> str:
        wording = words.wording(json.loads(call[1]))
        if is_style:
            return '"' + re.sub(r'["\\<\n\r\f]', lambda unsafe: f"\\{ord(unsafe[0]):06x} ", wording) + '"'
        pieces = GAP.split(wording)
        terms = [f"g.{piece}" if index % 2 else json.dumps(piece) for index, piece in enumerate(pieces)]
        return terms[0] if call[2] == ")" else f"(g=>{'+'.join(terms)})("

    return SAID.sub(replacement, code)

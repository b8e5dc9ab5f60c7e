"""Takes out of running text, left to right, all that Markdown must not touch or that needs its line."""

import re
from collections.abc import Callable, Iterable
from html import escape, unescape
from typing import NamedTuple

from measurepress.articles.mistakes import Mistake, Mistakes
from measurepress.articles.syntax.emphasis import Emphasis
from measurepress.articles.syntax.line_joins import EASTERN, join_lines
from measurepress.articles.syntax.neighbours import note_neighbours
from measurepress.articles.syntax.nodes import Element, Value
from measurepress.articles.syntax.raw_html import OpenTags
from measurepress.articles.syntax.stash import Stash
from measurepress.patterns import regex

EXPRESSION = r"""(?:"[^"\n]*"|'[^'\n]*'|\{(?!\{)(?:[^{}]|\{[^{}]*\})*+\}|[^{}"']|["'](?![^\n]*["']))*?"""
VALUE = regex(rf"\{{\{{({EXPRESSION})\}}\}}")
WORDED_ATTRIBUTES = ("alt", "title", "aria-label")
JEKYLL_ADDRESS = regex(r"\bsite\.baseurl\b|\| *(?:relative|absolute)_url\b")


Reader = Callable[["Spans", re.Match[str]], str | None]  # None leaves the text to the next rule


class Rule:
    def __init__(self, start: str, pattern: str, read: Reader) -> None:
        self.start = start  # the text that it begins with, by which it is found quickly
        self.pattern, self.read = regex(pattern), read


class Grammar:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self.by_first_character: dict[str, list[Rule]] = {}
        for rule in rules:
            self.by_first_character.setdefault(rule.start[0], []).append(rule)
        starts = {rule.start for rules in self.by_first_character.values() for rule in rules}
        self._words = sorted(start for start in starts if start[0].isalpha())
        self._marks = "|".join(re.escape(start) for start in sorted(starts) if start not in self._words)

    def starts_in(self, text: str) -> re.Pattern[str]:
        """Searching for a word is slow in prose, so it is left out where it does not occur."""
        return re.compile("|".join([self._marks, *(re.escape(word) for word in self._words if word in text)]))


class Bracket(NamedTuple):
    piece: int
    position: int  # in the text


class Spans:
    def __init__(self, grammar: Grammar, mistakes: Mistakes, emphasis: Emphasis) -> None:
        self.grammar, self.mistakes, self.emphasis, self.stash = grammar, mistakes, emphasis, Stash()
        self.block_tags = OpenTags(self.stash, mistakes)
        self.saw_block_tag = False
        self.paragraph = 0
        self.definitions: dict[str, Element] = {}  # a link for each `[name]: address`

    def protect(self, text: str, line: int, in_table: bool = False, is_title: bool = False) -> str:
        self.text, self.line, self.in_table, self.saw_block_tag = text, line, in_table, False
        self.is_title = is_title
        self.paragraph += 1
        self.inline_tags = OpenTags(self.stash, self.mistakes)
        self.pieces: list[str] = []
        self.brackets: list[Bracket] = []  # those that are open
        self.last_link = -1  # its position
        self.end = searched = counted = 0
        starts = self.grammar.starts_in(text)
        while found := starts.search(text, searched):
            start = found.start()
            self.line += text.count("\n", counted, start)
            self.pieces.append(text[self.end : start])
            self.end = counted = start
            self._read_at(start)
            searched = max(self.end, start + 1)
        self.inline_tags.finish()
        return "".join(self.pieces) + text[self.end :]

    def _read_at(self, start: int) -> None:
        for rule in self.grammar.by_first_character[self.text[start]]:
            match = self.text.startswith(rule.start, start) and rule.pattern.match(self.text, start)
            if match:
                self.end = match.end()
                replacement = rule.read(self, match)
                if replacement is not None:
                    self.pieces.append(replacement)
                    return
                self.end = start

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Makes what follows a part of the construct that is being read, if it has this form."""
        match = pattern.match(self.text, self.end)
        if match:
            self.end = match.end()
        return match

    def html(self, text: str, line: int) -> str:
        """Of text that has been through `protect`."""
        try:
            html = self.emphasis.html(text)
        except Mistake as mistake:
            self.mistakes.add(line, mistake.message)
            return ""
        if "{{" in self.text:
            note_neighbours(html, self.stash)
        is_eastern = "\n" in html and not self.text.isascii() and EASTERN.search(self.text)
        return join_lines(html.split("\n"), "\n", self.stash.words) if is_eastern else html

    def take_since(self, bracket: Bracket) -> str:
        """Takes back an open bracket, and gives all that has been read after it."""
        words = "".join(self.pieces[bracket.piece + 1 :])
        del self.pieces[bracket.piece :]
        return words

    def refuse(self, message: str) -> str:
        self.mistakes.add(self.line, message)
        return ""

    def literal(self, text: str) -> str:
        return self.stash.token(escape(text))

    def value(self, source: str, is_data: bool = False) -> str:
        if JEKYLL_ADDRESS.search(source):
            self.refuse(
                "this is Jekyll's way to an address; write the path alone, with / for the top of content/"
            )
            return "#"
        return self.stash.token(Value(self.line, source.replace("\\|", "|").strip(), is_data))

    def attribute(self, name: str, text: str) -> str:
        is_data = name.lower() not in WORDED_ATTRIBUTES
        return escape(unescape(VALUE.sub(lambda match: self.value(match[1], is_data), text)))

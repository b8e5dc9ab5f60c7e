"""Recognises a value, claim or block in another version of its article, wherever edits have moved it."""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from measurepress.articles.article import Shown
from measurepress.changes.pairing import Key, pair_up, pairs
from measurepress.patterns import regex

EXPRESSION = regex(r"\{\{.*?(?:\}\}|$)|\{check=.*?(?:\}|$)")
HEADING = regex(r" {0,3}#{1,6} ")
NUMBERED_EXPLORABLE = regex(r"explorable(-\d+)+")  # these shift when one is added
SUBJECT_FIELDS = ("data", "figure", "file", "script")


class Marks(NamedTuple):
    shown: Shown
    place: tuple[str, str]  # the heading above it, and the explorable's name
    source: Hashable  # its whole line, or all its fields
    prose: Hashable  # the same without expressions, or its caption; None if there are no words
    position: int  # among its kind on that line
    subject: str  # its expression, or what a block shows


def counterparts(
    old: list[Shown], old_lines: dict[int, str], new: list[Shown], new_lines: dict[int, str]
) -> list[tuple[Shown | None, Shown | None]]:
    before, after = _marked(old, old_lines), _marked(new, new_lines)
    keys = [_of_one_kind(key) for key in KEYS]
    return pairs(old, new, pair_up(before, after, keys, lambda each: repr(each.shown.states)))


# The surest first. The same words around another expression come before the same expression
# elsewhere, for two values that change places do change what the page says.
KEYS: tuple[Key[Marks], ...] = (
    lambda it: it.shown.fields.get("id"),
    lambda it: (it.place, it.source, it.position, it.shown.lets, tuple(it.shown.states)),
    lambda it: (it.place, it.source, it.position, it.shown.lets),
    lambda it: (it.place, it.source, it.position),
    lambda it: it.prose and (it.place, it.prose, it.position),
    lambda it: (it.place, it.subject, it.shown.lets),
    lambda it: (it.place, it.subject),
    lambda it: None if it.prose else (it.place, it.position),
    lambda it: (it.source, it.position, it.shown.lets),
    lambda it: it.prose and (it.prose, it.position),
    lambda it: (it.subject, it.shown.lets),
    lambda it: it.subject,
)


def _of_one_kind(key: Key[Marks]) -> Key[Marks]:
    return lambda marks: key(marks) and (marks.shown.kind, key(marks))


def _marked(constructs: list[Shown], lines: dict[int, str]) -> list[Marks]:
    headings, heading = {}, ""
    for number, line in lines.items():
        headings[number] = heading = line if HEADING.match(line) else heading
    wordings = {number: _words(lines.get(number, "")) for number in {each.line for each in constructs}}
    marks, counts = [], Counter[tuple[str, int]]()
    for each in constructs:
        place = headings.get(each.line, ""), "" if NUMBERED_EXPLORABLE.fullmatch(each.within) else each.within
        counts[each.kind, each.line] += 1
        if each.fields:
            subject = next((each.fields[key] for key in SUBJECT_FIELDS if key in each.fields), each.kind)
            marks.append(
                Marks(each, place, tuple(each.fields.items()), each.fields.get("caption"), 1, subject)
            )
        else:
            source = lines.get(each.line, "")
            marks.append(
                Marks(each, place, source, wordings[each.line], counts[each.kind, each.line], each.name)
            )
    return marks


def _words(line: str) -> str | None:
    prose = EXPRESSION.sub("…", line).strip()
    return prose if any(map(str.isalpha, prose)) else None

"""The changes to one page."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from measurepress.articles.article import MAX_BYTES, Shown, When
from measurepress.changes.constructs import counterparts
from measurepress.changes.contents import Difference, aligned, differences
from measurepress.measuring.results import Result
from measurepress.notebook_files import MAX_NOTEBOOK_BYTES, is_notebook
from measurepress.problems import ProblemsFound
from measurepress.publishing.articles import Articles

MOST_KEPT = 500  # of one construct's changes; a large table can change in thousands of states


class Version(NamedTuple):
    """What an article shows, as far as it could be worked out."""

    source: str
    lines: dict[int, str]  # of its text, by their numbers
    shown: list[Shown]
    complete: bool = True


class Change(NamedTuple):
    difference: Difference
    when: When  # the first state that has it
    states: int  # how many have it


class Changed(NamedTuple):
    """One value, claim or block."""

    shown: Shown  # the new one, unless it is gone
    is_gone: bool
    states: int
    fixed: When  # the settings that all its states share, as within a step
    changes: list[Change]
    left_out: int


class PageChanges(NamedTuple):
    old: Version | None
    new: Version | None
    constructs: list[Changed]

    @property
    def source(self) -> str:
        return next(side.source for side in (self.new, self.old) if side)


def version_of(articles: Articles, source: str, results: Mapping[str, Result] | None = None) -> Version:
    """With the articles' own results, unless others are given."""
    lines = _numbered_lines(source, Path(articles.content.articles[source]))
    if results is None and source not in articles.broken:
        return Version(source, lines, _seen(articles.body(source).shown))
    reading = articles.read_with(source, articles.materials.results if results is None else results)
    return Version(source, lines, _seen(reading.body.shown) if reading.body else [], reading.complete)


def compare_page(old: Version | None, new: Version | None) -> PageChanges:
    before, after = (side or Version("", {}, []) for side in (old, new))
    found = [
        _compare(then, now)
        for then, now in counterparts(before.shown, before.lines, after.shown, after.lines)
    ]
    changed = sorted(
        (each for each in found if each.changes), key=lambda each: (each.is_gone, each.shown.line)
    )
    # Only the report needs these from here on, and a site can have many pages.
    old, new = (side and side._replace(lines={}, shown=[]) for side in (old, new))
    return PageChanges(old, new, changed)


def _numbered_lines(source: str, path: Path) -> dict[int, str]:
    with path.open("rb") as file:
        data = file.read(MAX_NOTEBOOK_BYTES if is_notebook(source) else MAX_BYTES)
    if not is_notebook(source):
        return dict(enumerate(re.split(r"\r\n?|\n", data.decode(errors="replace")), 1))
    from measurepress.notebooks.reading import numbered_lines

    try:
        return numbered_lines(f"content/{source}", data)
    except ProblemsFound:  # Reading the article reports that it is damaged.
        return {}


def _seen(constructs: list[Shown]) -> list[Shown]:
    """The names of a `let` block are exported, but a reader sees only the places that use them."""
    return [each for each in constructs if each.kind != "let"]


def _compare(then: Shown | None, now: Shown | None) -> Changed:
    old, new = (side.states if side else {} for side in (then, now))
    changes: dict[Difference, Change] = {}
    left_out = 0
    for when, difference in differences(old, new):
        if difference in changes:
            changes[difference] = changes[difference]._replace(states=changes[difference].states + 1)
        elif len(changes) < MOST_KEPT:
            changes[difference] = Change(difference, when, 1)
        else:
            left_out += 1
    shown = next(side for side in (now, then) if side)._replace(states={})
    whens = [when for when, _, _ in aligned(old, new)]
    fixed = tuple(each for each in whens[0] if all(each in when for when in whens)) if whens else ()
    return Changed(shown, not now, len(whens), fixed, list(changes.values()), left_out)

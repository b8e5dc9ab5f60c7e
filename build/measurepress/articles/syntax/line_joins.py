"""Where a writer wraps a line there is a space, but not in Chinese and Japanese, which have none."""

import unicodedata
from collections.abc import Callable
from itertools import pairwise

from measurepress.patterns import regex

EASTERN = regex("[^\x00-\u2e7f]")  # text without these needs no closer look
SHARED = " \t“”‘’…—·"  # other scripts use these too, so the character beyond them decides


def join_lines(lines: list[str], joint: str, seen: Callable[[str], str] = str) -> str:
    """`seen` gives the characters that a reader sees of a line."""
    joined, words = lines[:1], [seen(line).strip(SHARED) for line in lines]
    for line, (before, after) in zip(lines[1:], pairwise(words), strict=True):
        sides = _unspaced_kind(before[-1:]) + _unspaced_kind(after[:1])
        if len(sides) == 2 or sides == "P":  # their punctuation has its room within its glyph
            joined[-1] = joined[-1].rstrip(" \t")
            joined.append(line)
        else:
            joined.append(joint + line)
    return "".join(joined)


def _unspaced_kind(character: str) -> str:
    """The first letter of its Unicode category, if it is of such a script. Korean has spaces."""
    if not character or unicodedata.east_asian_width(character) not in ("W", "F", "H"):
        return ""
    kind = unicodedata.category(character)[0]
    return "" if kind == "S" or "HANGUL" in unicodedata.name(character, "") else kind

"""Where a writer wraps a line there is a space, but not in Chinese and Japanese, which have none."""

from collections.abc import Callable
from itertools import pairwise

from measurepress.patterns import regex

PUNCTUATION = "\u3001-\u303f\uff01-\uff0f\uff1a-\uff20\uff5b-\uff65"  # each has its room within its glyph
LETTERS = (
    "\u2e80-\u2fdf\u3040-\u312f\u31f0-\u31ff\u3400-\u9fff\uf900-\ufaff\uff10-\uff9f\U00020000-\U0003ffff"
)
UNSPACED = regex(f"[{PUNCTUATION}{LETTERS}]")  # Korean is not among them, for it has spaces
NO_SPACE = regex(f"(?s)[{PUNCTUATION}].|.[{PUNCTUATION}]|[{LETTERS}]{{2}}")
SHARED = " \t“”‘’…—·"  # other scripts use these too, so the character beyond them decides


def join_lines(lines: list[str], joint: str, seen: Callable[[str], str] = str) -> str:
    """`seen` gives the characters that a reader sees of a line."""
    if len(lines) < 2:
        return "".join(lines)
    joined, words = lines[:1], [seen(line).strip(SHARED) for line in lines]
    for line, (before, after) in zip(lines[1:], pairwise(words), strict=True):
        if NO_SPACE.fullmatch(before[-1:] + after[:1]):
            joined[-1] = joined[-1].rstrip(" \t")
            joined.append(line)
        else:
            joined.append(joint + line)
    return "".join(joined)

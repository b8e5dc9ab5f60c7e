"""What a reader will see on either side of each value, so that two numbers never read as one."""

import re

from measurepress.articles.placeholders import PLACEHOLDER
from measurepress.articles.syntax.nodes import MAX_DEPTH, Claim, Element, Value
from measurepress.articles.syntax.stash import End, Stash
from measurepress.patterns import regex

# These change how text looks, but leave it on its line with no gap.
JOINING = "a abbr b big del em font i ins mark s small span strike strong u var".split()
JOINING_TAG = regex(rf"</?(?:{'|'.join(JOINING)})>")
DIGITS = frozenset("0123456789")


def note_neighbours(html: str, stash: Stash) -> None:
    pieces = PLACEHOLDER.split(JOINING_TAG.sub("", _with_only_values(html, stash)))
    earlier = ""
    for before, index, after in zip(pieces[::2], pieces[1::2], pieces[2::2], strict=False):
        value = stash.items[int(index)]
        assert isinstance(value, Value)
        value.before = before[-1] * (before[-1] in DIGITS) if before else earlier
        value.after = after[:1] * (after[:1] in DIGITS)
        earlier = value.source


def _with_only_values(html: str, stash: Stash, depth: int = 0) -> str:
    """Each other placeholder gives way to its text, or to a space if it parts what stands around it."""

    def seen(token: re.Match[str]) -> str:
        item = stash.items[int(token[1])]
        node = item.node if isinstance(item, End) else item
        if isinstance(node, Value):
            return token[0]
        if isinstance(node, str):
            return node
        is_joining = isinstance(node, Claim) or (isinstance(node, Element) and node.tag in JOINING)
        if not is_joining or depth >= MAX_DEPTH:
            return " "
        tick = "✓" * isinstance(node, Claim)
        return _with_only_values(stash.contents.get(node, ""), stash, depth + 1) + tick

    return PLACEHOLDER.sub(seen, html)

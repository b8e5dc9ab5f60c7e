"""The page that lists the articles with a tag."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from measurepress.articles.article import Summary
from measurepress.files import digest
from measurepress.patterns import regex

MAX_STEM = 50
BETWEEN_WORDS = regex(r"[\s_-]+")
DEVICE_OF_WINDOWS = regex(r"con|prn|aux|nul|(com|lpt)\d")


class Tag(NamedTuple):
    name: str  # as the first article in the index spells it
    articles: list[Summary]


def tag_page(tag: str) -> str:
    """It depends on this tag alone, so no other article can move it.

    "Deep learning" and "deep-learning" share a page. "C" and "C++" do not: a name that loses more than
    its case and its spaces ends in a digest.
    """
    name = BETWEEN_WORDS.sub("-", unicodedata.normalize("NFC", tag.casefold()))
    stem = "".join(each for each in name if each == "-" or unicodedata.category(each)[0] in "LMN")[:MAX_STEM]
    if stem != name or DEVICE_OF_WINDOWS.fullmatch(stem):
        stem = f"{stem}-{digest(name.encode())[:6]}".lstrip("-")
    return f"tags/{stem}.html"


def tags_by_page(articles: Iterable[Summary]) -> dict[str, Tag]:
    tags: dict[str, Tag] = {}
    for summary in articles:
        for page, name in {tag_page(name): name for name in summary.tags}.items():
            tags.setdefault(page, Tag(name, [])).articles.append(summary)
    return tags

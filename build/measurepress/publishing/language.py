"""What follows from the site's language: how dates are written, and which way the text runs."""

import datetime
import re
from functools import cache
from typing import TYPE_CHECKING

from measurepress.articles.syntax.dates import MONTHS
from measurepress.patterns import regex

if TYPE_CHECKING:
    from babel import Locale

# Tags, and elements that run left to right anyway, are matched only so that they are passed over.
SIGN_OF_A_NUMBER = regex(
    r"<(script|style|pre|code|math|svg)\b.*?</\1>|<[^>]*>|(?<![\w)%])(?P<sign>[-−+](?=\.?\d))", re.DOTALL
)
LEFT_TO_RIGHT_MARK = "\u200e"


@cache
def _locale(language: str) -> "Locale | None":
    """The nearest that Babel knows: for "fr-XX", French."""
    from babel import Locale, UnknownLocaleError

    subtags = re.split("[-_]", language)
    while subtags:
        try:
            return Locale.parse("_".join(subtags))
        except (ValueError, UnknownLocaleError):
            subtags.pop()
    return None


def long_date(language: str, iso: str) -> str:
    """Plain English puts the day first, which Babel does not. An unknown language gets 2026-03-01."""
    date = datetime.date.fromisoformat(iso)
    if language == "en":
        return f"{date.day} {MONTHS[date.month - 1]} {date.year}"
    from babel.dates import format_date

    locale = _locale(language)
    return format_date(date, "long", locale) if locale else iso


def is_right_to_left(language: str) -> bool:
    locale = None if language == "en" else _locale(language)
    return locale is not None and locale.text_direction == "rtl"


def with_signs_in_order(html: str) -> str:
    """Among words that run right to left, a browser would show −3 as 3−."""
    return SIGN_OF_A_NUMBER.sub(lambda found: LEFT_TO_RIGHT_MARK * bool(found["sign"]) + found[0], html)

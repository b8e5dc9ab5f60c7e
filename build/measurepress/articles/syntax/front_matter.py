"""The lines between `---` at the top of an article."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

from measurepress.articles.article import Author
from measurepress.articles.mistakes import Mistake, Mistakes
from measurepress.articles.syntax.authors import read_authors
from measurepress.articles.syntax.dates import read_date
from measurepress.articles.syntax.fields import KEY, Field, split_fields
from measurepress.articles.syntax.front_keys import KEYS, OURS, PUBLISHED, SYNONYMS, TAGS, near_miss
from measurepress.patterns import regex

BORDER = regex(r"\s*(-{3,}|[–—][-–—]*|\.\.\.)\s*")  # word processors turn --- into a dash
# Other generators have keys such as `date created` and `og:image`.
LOOSE_KEY = regex(r"""["']?([^\W\d][\w -]*?|(?:og|twitter):\w+|\w+\.\w+)["']?[ \t]*:(?:[ \t]+|$)(.*)""")
FENCE_OR_COMMENT = r"(?ms)^[ >]*(`{3,}|~{3,}).*?(?:^[ >]*\1|\Z)|<!--.*?(?:-->|\Z)"
ANY_BORDER = r"[ \t]*(?:-{3,}|\+{3}|[–—][-–—]*)[ \t]*"
FIELD_LINES = r"(?:[\w-]+ *[:=].*\n(?:(?!---)[ \t#-].*\n|\n)*+)++"
BETWEEN_BORDERS = rf"(?m)^{ANY_BORDER}\n(?:#.*\n|\n)*+({FIELD_LINES})(?={ANY_BORDER}$|\.\.\.)"
HIDING_LINE = (
    r"""(?im)^ {0,3}["']?(?:draft|publish(?:ed)?)["']? *[:=] *["']?(?:true|false|yes|no)\b["']? *(?:#.*)?$"""
)
HIDES = ("draft", *PUBLISHED)
NOTHING = ("false", "null", "~")
DOI = regex(r"(?i)(?:https?://(?:dx\.)?doi\.org/|doi:\s*)?(10\.\d{4,9}/\S+)")


class FrontMatter(NamedTuple):
    fields: dict[str, Field]  # ours, by the names in `KEYS`
    body_start: int = 0  # the index of the first line after it
    date: str = ""  # ISO
    authors: tuple[Author, ...] = ()
    draft: bool = False
    doi: str = ""  # as 10.1234/abc
    image: str = ""  # an address, as in a link
    cite: bool = False
    order: int | None = None
    tags: tuple[str, ...] = ()
    extra: tuple[tuple[str, Any], ...] = ()  # the keys of other generators, for the templates


def read_front_matter(lines: list[str], mistakes: Mistakes) -> FrontMatter:
    start, end = _borders(lines, mistakes)
    _refuse_misplaced(lines, end, mistakes)
    if not end:
        return FrontMatter({})
    given = split_fields(lines[start + 1 : end - 1], start + 2, mistakes, keys=LOOSE_KEY)
    front = FrontMatter({}, end)
    for name, field in given.items():
        with mistakes.at(field.line):
            _refuse_indented(name, field)
            front = _with_field(front, name, field, given)
    _require_date(front, mistakes)
    return front


def _require_date(front: FrontMatter, mistakes: Mistakes) -> None:
    """A draft has not been published yet, so it may wait for its date."""
    is_dated = "date" in front.fields and front.fields["date"].code()
    if (front.cite or front.doi) and not is_dated and not front.draft:
        reason = "a page that is to be cited needs a date, or Google Scholar ignores it"
        line = front.fields["cite" if front.cite else "doi"].line
        mistakes.add(line, f"{reason}; add one, as 'date: 2026-03-01'")


def _borders(lines: list[str], mistakes: Mistakes) -> tuple[int, int]:
    """The index of its first line and of the line after its last, which is 0 if there is none."""
    start = next((index for index, line in enumerate(lines) if line.strip()), 0)
    opening = next((line.strip() for line in lines[start + 1 : start + 9] if line.strip()), "")
    if lines[start].strip() == "+++":
        raise Mistake("front matter goes between two lines of ---, as 'key: value'", start + 1)
    if not BORDER.fullmatch(lines[start]):
        key = KEY.match(lines[start])
        if key and key[1] in OURS and (KEY.match(opening) or BORDER.fullmatch(opening)):
            mistakes.add(start + 1, "this looks like front matter; put a line of --- above and below it")
        return 0, 0
    end = next((index for index in range(start + 1, len(lines)) if BORDER.fullmatch(lines[index])), None)
    if end is None and KEY.match(opening):
        mistakes.add(start + 1, "the front matter is never closed; end it with a line of ---")
    return (0, 0) if end is None else (start, end + 1)


def _refuse_misplaced(lines: list[str], body_start: int, mistakes: Mistakes) -> None:
    """Below a comment or a heading it would be read as text, and a draft would be published."""
    body = "\n".join(lines[body_start:])
    if not any(line.lstrip().startswith(("---", "+++", "–", "—")) for line in lines[body_start:]):
        return
    body = re.sub(FENCE_OR_COMMENT, lambda found: "\n" * found[0].count("\n"), body)
    places = [found.start() for found in re.finditer(BETWEEN_BORDERS, body) if _is_front_matter(found[1])]
    if places := places or [found.start() for found in re.finditer(HIDING_LINE, body)]:
        line = body_start + body.count("\n", 0, places[0]) + 1
        mistakes.add(line, "front matter must come first in the file, and only once; move it to the top")


def _is_front_matter(text: str) -> bool:
    """And not a heading such as "Summary: we win", below a rule and underlined."""
    keys = re.findall(r"(?m)^([\w-]+) *[:=]", text)
    is_ours = any(key in (*OURS, "layout") for key in keys) or re.search(HIDING_LINE, text)
    return bool(is_ours) or (len(keys) > 1 and "".join(keys).islower())


def _refuse_indented(name: str, field: Field) -> None:
    """Within a group or a list, most of our keys can be another's: `header:` has an `image:`."""
    first, *rest = field.raw.split("\n")
    is_plain = bool(first.strip()) and first.strip()[0] not in "[{|>"
    for line, text in enumerate(rest, field.line + 1):
        key = KEY.match(text.strip())
        if key and key[1].lower() in (OURS if is_plain or name in ("title", "summary", "date") else HIDES):
            raise Mistake(f"'{key[1]}' is indented, so it is part of '{name}'; unindent it", line)


def _with_field(front: FrontMatter, name: str, field: Field, given: dict[str, Field]) -> FrontMatter:
    if meant := near_miss(name):
        raise Mistake(f"unknown front-matter key '{name}'; did you mean '{meant}'?")
    if name in PUBLISHED and not re.search(r"\d{4}", field.code()):  # some tools give the date here
        return front._replace(draft=not field.switch() or front.draft)
    if (name, field.code().lower()) in (("status", "draft"), ("private", "true")):
        return front._replace(draft=True)
    if name in SYNONYMS and SYNONYMS[name] not in given.keys() | front.fields.keys():
        name = SYNONYMS[name]
    if name in TAGS:  # templates find them in `extra` too
        front = front._replace(tags=_with_tags(front.tags, name, field))
    if name not in KEYS:
        return front._replace(extra=(*front.extra, (name, _any_value(field))))
    front.fields[name] = field
    match name:
        case "draft":
            return front._replace(draft=field.switch() or front.draft)
        case "authors":
            return front._replace(authors=tuple(read_authors(field)))
        case "cite":
            return front._replace(cite=field.switch())
        case "date" if field.code():
            return front._replace(date=read_date(field.code()))
        case "doi" if field.code():
            return front._replace(doi=_doi(field.code()))
        case "order":
            return front._replace(order=_order(field.code()))
        case "image":
            return front._replace(image=_image(field))
    return front


def _any_value(field: Field) -> Any:
    """It is not ours to refuse, so what is not YAML is text."""
    if field.is_structured() or re.fullmatch(r"[\w.-]+", field.code()):
        with suppress(Mistake):
            return field.structure()
    return field.text()


def _with_tags(earlier: tuple[str, ...], name: str, field: Field) -> tuple[str, ...]:
    """A tag that is given twice keeps its first spelling. Obsidian writes a tag as #name."""
    given = field.structure(typed=False) if field.is_structured() else re.split(r",|\s(?=#)", field.code())
    words = _words_in(given)
    if any("{{" in word for word in words):
        raise Mistake(f"'{name}' is a list of plain words, such as [attention, small models]")
    tags: dict[str, str] = {}
    for tag in (*earlier, *(" ".join(word.split()).removeprefix("#") for word in words)):
        if tag.lower() not in ("", *NOTHING):
            tags.setdefault(tag.casefold(), tag)
    return tuple(tags.values())


def _words_in(given: Any) -> list[str]:
    """Hexo nests its categories. A mapping is in some theme's own form, and is left to the templates."""
    if isinstance(given, list):
        return [word for item in given for word in _words_in(item)]
    return [given] if isinstance(given, str) else []


def _doi(text: str) -> str:
    found = DOI.fullmatch(text)
    if not found:
        raise Mistake(f"'{text}' is not a DOI; write it as 10.1234/abc")
    return found[1]


def _order(text: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,9}", text):
        raise Mistake("'order' is the article's place in the index; give a whole number, such as 1")
    return int(text)


def _image(field: Field) -> str:
    if not field.is_structured():
        return "" if field.code().lower() in NOTHING else field.code()
    given = field.structure(typed=False)
    paths = [given.get(key) for key in ("path", "src", "url", "feature")] if isinstance(given, dict) else []
    path = next(filter(None, paths), None)
    if not isinstance(path, str):
        raise Mistake("'image' is the address of one picture, such as cover.png")
    return path

"""The `authors` of the front matter."""

import re
from typing import Any

from measurepress.articles.article import Author
from measurepress.articles.mistakes import Mistake
from measurepress.articles.syntax.fields import SWITCHES, Field
from measurepress.articles.syntax.front_keys import near_miss
from measurepress.patterns import regex

KEYS = ("name", "affiliation", "affiliations", "url", "orcid")
ORCID = regex(r"(?:(?:https?://)?orcid\.org/)?((?:\d{4}-){3}\d{3}[\dX])/?", re.IGNORECASE)
# Words that are common in the names of organisations, and rare in those of people.
ORGANISATION = regex(
    r"^The |\s(?:of|for|and|&)\s|\b(?:AI|AG|GmbH|Inc|LLC|Ltd|Corp)\b|(?i:\b(?:"
    r"academy|agency|alliance|association|authors|cent(?:er|re)|collaboration|collective|college|commission"
    r"|committee|community|company|consortium|contributors|corporation|council|department|developers"
    r"|foundation|group|initiative|institut\w*|labs?|laborator\w+|ministry|network|observatory|office"
    r"|organi[sz]ation|project|research|school|society|team|universi\w+)\b)"
)
SHAPE = "an author is a name, or {name: …, affiliation: …, url: …, orcid: …}"


def read_authors(field: Field) -> list[Author]:
    if not field.is_structured():
        return [_author(field.text())] if field.text() else []
    given = field.structure(typed=False)
    return [_author(each) for each in (given if isinstance(given, list) else [given])]


def _author(given: Any) -> Author:
    if isinstance(given, str):
        given = {"name": given}
    if not isinstance(given, dict):
        raise Mistake(SHAPE)
    given = {key.lower(): value for key, value in given.items()}
    for key in given:
        if meant := near_miss(key, KEYS):
            raise Mistake(f"unknown key '{key}' of an author; did you mean '{meant}'?")
    name, url, orcid = (given.get(key, "") for key in ("name", "url", "orcid"))
    if isinstance(name, dict):
        name = " ".join(str(name[part]) for part in ("literal", "given", "family") if part in name)
    if not name or not all(isinstance(text, str) for text in (name, url, orcid)):
        raise Mistake(SHAPE)
    if url and not re.fullmatch(r"https?://\S+", url):
        raise Mistake(f"the url of {name} must be a whole address, such as https://example.org")
    affiliation = _names(given.get("affiliation") or given.get("affiliations", ""))
    return Author(name, affiliation, url, _orcid(orcid, name) if orcid else "", _is_organisation(given))


def _is_organisation(given: dict[str, Any]) -> bool:
    """The writer's word decides, or Quarto's form of a name. Other tools give an employer under this key."""
    said = SWITCHES.get(str(given.get("organisation", given.get("organization"))).lower())
    if said is not None:
        return said
    name = given["name"]
    return "literal" in name if isinstance(name, dict) else bool(ORGANISATION.search(name))


def _names(given: Any) -> str:
    """Distill and Quarto give each affiliation as {name: …}."""
    if isinstance(given, list):
        return "; ".join(map(_names, given))
    if isinstance(given, dict) and "name" not in given:
        raise Mistake("an affiliation is its name, or {name: …}")
    return _names(given["name"]) if isinstance(given, dict) else given


def _orcid(text: str, name: str) -> str:
    found = ORCID.fullmatch(text)
    if not found:
        raise Mistake(f"the orcid of {name} must be of the form 0000-0002-1825-0097")
    return found[1].upper()

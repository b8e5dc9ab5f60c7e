"""A BibTeX entry as the reader sees it: who, what, where, when, and a link."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from pybtex.bibtex.utils import split_name_list
from pybtex.database import Person

from measurepress.articles.mistakes import Mistake
from measurepress.articles.references.bibtex import UNDEFINED, Entry
from measurepress.articles.references.latex_text import address_in, to_text
from measurepress.articles.words import Words
from measurepress.patterns import regex

VENUES = "journal journaltitle booktitle publisher institution school organization howpublished".split()
INHERITED = (*VENUES, "year", "date", "editor")
ARXIV_ID = regex(r"(?i)(?:arxiv:\s*)?(\d{4}\.\d{4,5}(?:v\d+)?|[a-z.-]+/\d{7}(?:v\d+)?)(?: \[.*\])?")
ARCHIVES = {  # -> how an id is cited, and its address
    "arxiv": ("arXiv:{}", "https://arxiv.org/abs/{}"),
    "pubmed": ("PMID {}", "https://pubmed.ncbi.nlm.nih.gov/{}/"),
    "pmid": ("PMID {}", "https://pubmed.ncbi.nlm.nih.gov/{}/"),
    "jstor": ("JSTOR {}", "https://www.jstor.org/stable/{}"),
    "hdl": ("hdl:{}", "https://hdl.handle.net/{}"),
}
LINEAGE = regex(r"\{?(?:Jr|Sr|[IVX]+)\.?\}?|", re.IGNORECASE)


class Fields:
    """Faults are found as fields are asked for, so that those in a field that is never shown do not count."""

    def __init__(self, entry: Entry, entries: Mapping[str, Entry]) -> None:
        self._values = entry.fields
        if name := self.first("crossref"):
            parent = next((other for key, other in entries.items() if key.lower() == name.lower()), None)
            if not parent:
                raise Mistake(f"its crossref '{name}' is not in this file; add it")
            given = {"booktitle": parent.fields.get("title", [""])} | parent.fields
            self._values = {name: given[name] for name in INHERITED if name in given} | entry.fields

    def first(self, *names: str) -> str:
        for name in names:
            values = [value for value in self._values.get(name, []) if value]
            if len(set(values)) > 1 and name in ("author", "title", "year"):
                raise Mistake(f"'{name}' is given twice; remove one")
            if values and UNDEFINED in values[0]:
                word = values[0].replace(UNDEFINED, "")
                raise Mistake(f"no @string defines '{word}'; put the {name} in braces")
            if values:
                return values[0]
        return ""


def describe(entry: Entry, entries: Mapping[str, Entry], say: Words) -> dict[str, str]:
    fields = Fields(entry, entries)
    venue = to_text(fields.first(*VENUES))
    eprint, cited_as, archived = _eprint(fields)
    if eprint in venue:
        cited_as = ""
    return {
        "authors": _authors(fields.first("author", "editor"), say),
        "title": to_text(fields.first("title")),
        "venue": ", ".join(filter(None, [venue, cited_as])),
        "year": to_text(fields.first("year") or fields.first("date")[:4]),
        "url": _url(fields, archived),
    }


def _eprint(fields: Fields) -> tuple[str, str, str]:
    """Its id, how that is cited, and its address, if it is in an archive that can be told."""
    eprint, archive = fields.first("eprint"), fields.first("eprinttype", "archiveprefix").lower().strip("{}")
    if archive in ("", "arxiv"):
        found = ARXIV_ID.fullmatch(eprint)
        eprint, archive = found[1] if found else "", "arxiv"
    if not eprint or archive not in ARCHIVES or address_in(eprint):
        return "", "", ""
    label, address = ARCHIVES[archive]
    return eprint, label.format(eprint), address.format(quote(eprint))


def _url(fields: Fields, archived: str) -> str:
    url = re.sub(r"^\\url\{(.*)\}$", r"\1", fields.first("url"))
    url = re.sub(r"[\\{}]", "", url.replace(r"\textasciitilde", "~"))
    if re.match(r"https?://", url):
        return url
    if doi := re.sub(r"(?i)^https?://[^/]+/|^doi:\s*|[\\{}]", "", fields.first("doi")):
        return f"https://doi.org/{quote(doi, safe='/():;%')}"
    elsewhere = (address_in(fields.first(name)) for name in ("howpublished", "eprint", "note"))
    return archived or next(filter(None, elsewhere), "")


def _authors(tex: str, say: Words) -> str:
    people = split_name_list(tex) if tex else []
    if len(people) > 6 or people[-1:] == ["others"]:
        return say("{names} et al.", names=", ".join(map(_name, people[:-1][:3])))
    *others, last = [name for name in map(_name, people) if name] or [""]
    return say("{others} and {last}", others=", ".join(others), last=last) if others else last


def _name(tex: str) -> str:
    parts = [part.strip() for part in re.sub(r"\{[^{}]*,[^{}]*\}", "x", tex).split(",")]
    if len(parts) > 3 or (len(parts) == 3 and not LINEAGE.fullmatch(parts[1])):
        return to_text(tex)  # several people, with commas where BibTeX wants "and"
    person = Person(tex)
    words = (*person.first_names, *person.middle_names, *person.prelast_names, *person.last_names)
    return to_text(" ".join([*words, *person.lineage_names]))

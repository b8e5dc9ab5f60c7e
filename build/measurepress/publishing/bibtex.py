"""The BibTeX entry by which an article is cited."""

import re
import unicodedata
from urllib.parse import quote

from measurepress.articles.article import Author, Summary

MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
SPECIAL = {character: f"\\{character}" for character in "&%$#_"} | {
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
}
ARTICLES = ("a", "an", "the")


def bibtex(summary: Summary, site_title: str, address: str) -> str:
    year = summary.date[:4]
    fields = {
        "author": " and ".join(map(_name, summary.people)),
        "title": f"{{{_tex(summary.title)}}}",  # the inner braces keep its capitals
        "howpublished": _tex(site_title),
        "year": year,
        "doi": re.sub(r"[{}\\]", lambda found: quote(found[0]), summary.doi),
        "url": address,
    }
    lines = [f"  {name} = {{{value}}}," for name, value in fields.items() if value]
    if summary.date:
        lines.append(f"  month = {MONTHS[int(summary.date[5:7]) - 1]},")
    return "\n".join([f"@misc{{{_key(summary, year)},", *lines, "}"])


def _tex(text: str) -> str:
    return text.translate(str.maketrans(SPECIAL))


def _name(author: Author) -> str:
    """Braces keep BibTeX from splitting what is not one person's name."""
    name = author.name
    is_whole = author.is_organisation or name.count(",") > 1 or re.search(r"(?i)\sand\s|&", name)
    return f"{{{_tex(name)}}}" if is_whole else _tex(name)


def _key(summary: Summary, year: str) -> str:
    surname = _surname(summary.people[0]) if summary.people else []
    topic = [word for word in _words(summary.title) if word not in ARTICLES][:1]
    return "".join([*surname, year, *topic]) or "article"


def _surname(author: Author) -> list[str]:
    words = _words(author.name.partition(",")[0])
    return [word for word in words if word not in ARTICLES][:1] if author.is_organisation else words[-1:]


def _words(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.findall(r"[a-z0-9]+", plain.lower().replace("'", ""))

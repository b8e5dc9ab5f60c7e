"""The files that one article gives a paper, from what its blocks say that they show."""

import os
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from measurepress.articles.article import Shown
from measurepress.export.figures import Press, Sheet, chart_sheet, picture_sheet
from measurepress.export.seals import has_seal, sealed
from measurepress.export.tables import table_tex
from measurepress.export.values import id_of, values_tex
from measurepress.problems import Problem, ProblemsFound
from measurepress.publishing.chrome import NoBrowser, PageFailed
from measurepress.publishing.site import Site

TABLES = ("table", "output")  # any output of a notebook may hold one, as a styled data frame does
SHEETS = {"chart": chart_sheet, "figure": picture_sheet}


class File(NamedTuple):
    is_current: Callable[[bytes], bool]  # needs no Chrome
    make: Callable[[], bytes]


def files_of(source: str, site: Site, press: Press) -> dict[str, File]:
    """By their names in the article's folder."""
    shown = site.body(source).shown
    files = {"values.tex": _text(values_tex(source.rpartition(".")[0], shown))}
    for each in shown:
        is_table = each.kind in TABLES and "<table" in each.html
        if "id" not in each.fields or not (is_table or each.kind in SHEETS):
            continue
        name, at = id_of(each), partial(_problem, source, each)
        if is_table:
            own = {f"{name}.tex": _text(table_tex(each.html))}
        else:
            sheet = SHEETS[each.kind](each, source, site)
            own = {f"{name}.{draw.__name__}": _figure(sheet, draw, at) for draw in (press.pdf, press.png)}
        if name.startswith(".") or (":" in name and os.name == "nt"):
            raise at(f"the id '{name}' cannot be the name of a file; use letters, digits and hyphens")
        # Windows and macOS take two names that differ only by case for one.
        if taken := [other for other in files if other.casefold() in map(str.casefold, own)]:
            raise at(f"the export already has a file {taken[0]}; give this another id")
        files |= own
    return files


def _text(text: str) -> File:
    """Git may have changed its line ends."""
    return File(lambda data: data.replace(b"\r\n", b"\n") == text.encode(), text.encode)


def _figure(sheet: Sheet, draw: Callable[[Sheet], bytes], at: Callable[[str], ProblemsFound]) -> File:
    def make() -> bytes:
        try:
            return sealed(draw(sheet), sheet.key)
        except NoBrowser as reason:
            advice = "install Chrome or Chromium and the extra 'stills', or let someone who has them build"
            raise at(f"this figure must be drawn anew for the export. {reason}; {advice}") from None
        except PageFailed as reason:
            raise at(f"this figure could not be drawn for the export ({reason})") from None

    return File(partial(has_seal, key=sheet.key), make)


def _problem(source: str, shown: Shown, message: str) -> ProblemsFound:
    return ProblemsFound(Problem(f"content/{source}", shown.line, message))

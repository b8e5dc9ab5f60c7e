"""`values.tex`: each `let` name of an article, and each block's own note, for `\\measured{name}`."""

import re
from collections.abc import Iterator
from pathlib import Path

from measurepress.articles.article import Cells, Shown
from measurepress.export.latex import HEADER, from_text

MACROS = Path(__file__).with_name("macros.tex")


def values_tex(article: str, shown: list[Shown]) -> str:
    """As in the article's own text, a name of the whole page hides an explorable's."""
    lets = [each for each in shown if each.kind == "let"]
    of_page = {name for each in lets if not each.within for name in each.fields}
    prefix = re.sub(r"[^\w./-]", "-", article)
    texts = [
        (name, text) for each in lets for name, text in _texts(each) if not each.within or name not in of_page
    ]
    texts += [(f"{id_of(each)}-note", each.note) for each in shown if each.note and "id" in each.fields]
    lines = (f"\\measuredDefine{{{prefix}}}{{{name}}}{{{from_text(text)}}}%\n" for name, text in texts)
    return HEADER + MACROS.read_text(encoding="utf-8") + "".join(dict.fromkeys(lines))


def id_of(block: Shown) -> str:
    return block.html.partition(' id="')[2].partition('"')[0]


def _texts(let: Shown) -> Iterator[list[str]]:
    cells: Cells = next(cells for cells in let.states.values() if isinstance(cells, list))
    yield from cells[1:]

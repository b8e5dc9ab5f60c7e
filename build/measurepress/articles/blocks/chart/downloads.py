"""A chart's data as files, with every digit: JSON for programs and CSV for spreadsheets."""

import csv
import gzip
import io
import json
from typing import Any

from measurepress.articles.article import Asset, When
from measurepress.articles.blocks.chart.plot import Plot
from measurepress.patterns import regex

MAX_PLAIN_BYTES = 2_000_000
# Where a spreadsheet would see a formula begin. In much of Europe it starts a new cell at each semicolon.
FORMULA = regex(r"^(?=[\s\x00-\x1f]*[-=+@－＝＋＠]|[\t\r])|(?<=;)(?=[\s\"]*[=＝]|[-+@])")
NEGATIVE = regex(r"[-−][0-9]+(\.[0-9]+)?")  # a number that names a series or the setting of a control


def downloads_of(plots: dict[str, Plot], whens: list[tuple[When, str]]) -> tuple[Asset, Asset]:
    """Rows that several settings share are given once, under only the controls that change them."""
    texts = {key: json.dumps(_values(plot), separators=(",", ":")) for key, plot in plots.items()}
    by_text = {text: plots[key] for key, text in texts.items()}
    by_when = {when: texts[key] for when, key in whens}
    for control, _ in whens[0][0]:
        pairs = {
            (tuple(each for each in when if each[0] != control), text): None for when, text in by_when.items()
        }
        if len(dict(pairs.keys())) == len(pairs):
            by_when = dict(pairs.keys())
    return _json(by_when), _csv({when: by_text[text] for when, text in by_when.items()})


def _values(plot: Plot) -> Any:
    if plot.kind == "imshow":
        return {axis: plot.options[axis] for axis in "xy" if axis in plot.options} | {"z": plot.data}
    return plot.rows()


def _json(by_when: dict[When, str]) -> Asset:
    entries = [f'{{"when":{json.dumps(dict(when))},"rows":{text}}}' for when, text in by_when.items() if when]
    data = (f"[{','.join(entries)}]" if entries else by_when[()]).encode()
    if len(data) > MAX_PLAIN_BYTES:
        return Asset.of("data", ".json.gz", gzip.compress(data, 1, mtime=0))
    return Asset.of("data", ".json", data)


def _csv(by_when: dict[When, Plot]) -> Asset:
    """One table, whose first columns give the setting of each control."""
    grids = {when: plot.grid() for when, plot in by_when.items()}
    names = list(dict.fromkeys(name for own, _ in grids.values() for name in own))
    controls = [f"when {name}" if name in names else name for name, _ in next(iter(by_when))]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_inert, [*controls, *names]))
    for when, (own, rows) in grids.items():
        if own != names:
            rows = [list(map(dict(zip(own, row, strict=True)).get, names)) for row in rows]
        setting = [_inert(word) for _, word in when]
        writer.writerows(
            [*setting, *(cell if type(cell) is float else _inert(cell) for cell in row)] for row in rows
        )
    return Asset.of("data", ".csv", text.getvalue().encode("utf-8-sig", "replace"))  # Excel needs that mark


def _inert(cell: Any) -> Any:
    """After an apostrophe, a spreadsheet takes a cell for text. Numbers need none, whatever their sign."""
    if isinstance(cell, list | dict):
        cell = json.dumps(cell)
    if not isinstance(cell, str):
        return float(cell) if isinstance(cell, float) else cell
    return cell.replace("−", "-") if NEGATIVE.fullmatch(cell) else FORMULA.sub("'", cell)

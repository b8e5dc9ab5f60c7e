"""A table that sums up runs: one row for each method, mean ± uncertainty, the best in bold."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any, NamedTuple

from measurepress.articles.blocks.table.grid import MISSING, Cell, Format, Pieces, Table, formatted, tabulate
from measurepress.articles.mistakes import Mistake
from measurepress.articles.values import rows as tables
from measurepress.articles.values.comparisons import identity
from measurepress.articles.values.formats import rounded
from measurepress.articles.values.rounding import MAX_DIGITS, decimal_of
from measurepress.articles.values.rows import Rows, cells_in, column_names, groups_of
from measurepress.articles.values.runs import (
    Estimate,
    Moments,
    describe,
    estimate,
    moments_in,
    sample_of,
    unevenness,
)
from measurepress.articles.values.wording import DEFAULT_DIGITS, InUnits, Worded, is_number, show
from measurepress.articles.words import Words
from measurepress.patterns import regex

STEP = "step"
MAX_CELLS = 20_000
MOST_DIGITS = 6  # of a mean whose runs hardly differ
GAP = regex(r"(\{\w+\})")
FIXED = regex(r"[-+]?[\d,]+(?:\.(\d+))?")


class Design(NamedTuple):
    """A block's fields. Each dict has the names of columns, with their headings."""

    rows: dict[str, str]
    across: dict[str, str]
    spread: list[str]
    columns: dict[str, str]
    uncertainty: str
    formats: dict[str, Format]


class Made(NamedTuple):
    """A table, and for each of its columns the name in the data and the cells that `best` may compare."""

    table: Table
    names: list[str]
    columns: list[list[Cell]]


class Runs(NamedTuple):
    """Those behind one cell."""

    estimate: Estimate | None = None
    missing: int = 0  # the runs that have rows, but no value
    moments: Moments = frozenset()


def results_table(data: tables.Table, design: Design, say: Words) -> Made:
    metrics = _metrics(data, design)
    labels, groups = (
        [key for key, _ in groups_of(data, list(names))] for names in (design.rows, design.across)
    )
    if len(labels) * len(groups) * len(metrics) > MAX_CELLS:
        raise Mistake(f"this table would have over {MAX_CELLS:,} cells; narrow it with '| where(...)'")
    parts = {identity(key): part for key, part in groups_of(data, [*design.rows, *design.across])}
    found = [
        [_runs(parts.get(identity(label | group), []), name, label | group, design) for label in labels]
        for group in groups
        for name in metrics
    ]
    names, all_runs = [*metrics] * len(groups), [runs for each in found for runs in each]
    most = max((runs.estimate.runs for runs in all_runs if runs.estimate), default=0)
    columns = [
        _cells(each, design.formats.get(name), most, design, say)
        for each, name in zip(found, names, strict=True)
    ]
    left = tabulate(formatted(labels, design.formats), _headed(design.rows, design))
    upper, lower = _headings(metrics, groups, design, say)
    right = [lower, *([cell.text for cell in row] for row in zip(*columns, strict=True))]
    width = len(design.rows)
    table = Table(
        cells=[[*label, *texts] for label, texts in zip(left.cells, right, strict=True)],
        numeric=[False] * width + [True] * len(columns),
        labels=width,
        groups=(*[()] * width, *upper) if upper else (),
        note=_note(found, design, say),
        has_runs=bool(design.spread),
    )
    return Made(table, [""] * width + names, [[] for _ in range(width)] + columns)


def _metrics(data: tables.Table, design: Design) -> dict[str, str]:
    grouping = [*design.rows, *design.across, *design.spread]
    if len(set(grouping)) < len(grouping):
        raise Mistake(f"'{max(grouping, key=grouping.count)}' can be only one of rows, across and spread")
    offered = design.columns or {name: name for name in column_names(data) if _is_metric(data, name)}
    metrics = {name: show(heading, "a heading") for name, heading in offered.items() if name not in grouping}
    if not metrics:
        raise Mistake("this table has no numbers to show; name them, as in 'columns: [accuracy]'")
    return metrics


def _is_metric(data: tables.Table, name: str) -> bool:
    cells = [cell for cell in cells_in(data, name) if cell is not None]
    return name != STEP and bool(cells) and all(map(is_number, cells))


def _headed(names: dict[str, str], design: Design) -> dict[str, str]:
    return {name: design.columns.get(name, heading) for name, heading in names.items()}


def _headings(
    metrics: dict[str, str], groups: Rows, design: Design, say: Words
) -> tuple[list[Pieces], list[str]]:
    """The upper and the lower row. A value such as 25 gets its column's name, which says what it is."""
    if not design.across:
        return [], list(metrics.values())
    names, *values = tabulate(formatted(groups, design.formats), _headed(design.across, design)).cells
    unclear = [not all(isinstance(group[name], str) for group in groups) for name in design.across]
    if len(metrics) == 1:
        gaps = {"{metric}": tuple(metrics.values()), "{column}": _listed((name,) for name in names)}
        wording = (
            say("{metric}, by {column}", metric="{metric}", column="{column}") if any(unclear) else "{metric}"
        )
        top = tuple(piece for part in GAP.split(wording) for piece in gaps.get(part, (part,)))
        return [top] * len(groups), [", ".join(texts) for texts in values]
    tops = [
        _listed(
            (name, " ", text) if needed else (text,)
            for name, text, needed in zip(names, texts, unclear, strict=True)
        )
        for texts in values
    ]
    return [top for top in tops for _ in metrics], [*metrics.values()] * len(groups)


def _listed(items: Iterable[Pieces]) -> Pieces:
    return tuple(piece for item in items for piece in (", ", *item))[1:]


def _note(columns: list[list[Runs]], design: Design, say: Words) -> str:
    cells = [runs for column in columns for runs in column] if design.spread else []
    counts = [runs.estimate.runs for runs in cells if runs.estimate]
    sentences = [f"{describe(design.uncertainty, counts, say)}."] if counts else []
    if any(runs.missing for runs in cells):
        sentences.append(say("Runs without a value are left out, and n counts those that remain."))
    compared = (frozenset(each for runs in column for each in runs.moments) for column in columns)
    return " ".join(sentences + unevenness(compared, say))


def _runs(part: tables.Table, name: str, group: dict[str, Any], design: Design) -> Runs:
    sample = sample_of(part, name, design.spread, group)
    if not design.spread and len(sample.values) > 1:
        advice = "say what they differ in, as in 'spread: seed', or narrow the data with '| where(...)'"
        raise Mistake(f"{len(sample.values)} rows would fill one cell of '{name}'; {advice}")
    if not sample.values:
        return Runs(None, len(sample.missing))
    found = (
        estimate(sample.values, design.uncertainty)
        if design.spread
        else Estimate(sample.values[0], None, None, None, 1)
    )
    return Runs(found, len(sample.missing), moments_in(part, name, [*group, *design.spread]))


def _cells(column: list[Runs], given: Format | None, most: int, design: Design, say: Words) -> list[Cell]:
    places = _places([runs.estimate for runs in column if runs.estimate]) if design.spread else None
    write = given or (lambda value: value if None in (value, places) else rounded(value, places or 0))
    cells = []
    for found, missing, _ in column:
        mean = write(found.mean if found else None)
        shown = MISSING if mean is None else show(mean)
        text = shown + _uncertainty(found, mean, write) if found and found.runs > 1 else shown
        if design.spread and (missing or (found and found.runs < most)):
            text += " " + say("(n = {count})", count=found.runs if found else 0)
        cells.append(Cell(text, found.mean if found else None, shown))
    return cells


def _uncertainty(found: Estimate, mean: Any, write: Format) -> str:
    """It gets as many places as the mean has, also where the format counts significant digits."""
    fixed = FIXED.fullmatch(mean.text) if isinstance(mean, Worded) and not isinstance(mean, InUnits) else None

    def like_mean(value: float) -> str:
        return show(rounded(value, len(fixed[1] or "")) if fixed else write(value))

    if found.margin is not None:
        return f" ± {like_mean(found.margin).removeprefix('+')}"
    low, high = like_mean(found.low), like_mean(found.high)
    return f" ({low}{', ' if found.low < 0 else '–'}{high})"


def _places(estimates: list[Estimate]) -> int:
    """For a whole column: three digits of its largest mean, and in each cell a digit of the uncertainty."""
    largest = max((abs(each.mean) for each in estimates), default=0)
    needs = [0, DEFAULT_DIGITS - 1 - _power(largest)] if largest else [0]
    for mean, low, high, margin, runs in estimates:
        width = 0 if runs < 2 else high - low if margin is None else margin
        if abs(mean) > width:
            needs.append(1 - _power(mean))
        if width:
            needs.append(min(-_power(width), MOST_DIGITS - 1 - _power(mean or width)))
    return min(max(needs), MAX_DIGITS)


def _power(value: float) -> int:
    """Of ten, in the first digit. The sum's own rounding must not make 0.001 a 0.0009999."""
    return Decimal(f"{decimal_of(value):.8e}").adjusted()

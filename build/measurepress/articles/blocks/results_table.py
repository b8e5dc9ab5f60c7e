"""The cells of a table that sums up runs: one row for each method, mean ± uncertainty, the best in bold."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from measurepress.articles.mistakes import Mistake
from measurepress.articles.values.comparisons import identity
from measurepress.articles.values.formats import rounded
from measurepress.articles.values.rounding import MAX_DIGITS, decimal_of
from measurepress.articles.values.rows import Table, groups_of
from measurepress.articles.values.runs import Estimate, describe, estimate, sample_of
from measurepress.articles.values.wording import DEFAULT_DIGITS, InUnits, Worded, show
from measurepress.articles.words import Words
from measurepress.patterns import regex

Format = Callable[[Any], Any]
MISSING = "–"
MAX_CELLS = 20_000
MOST_DIGITS = 6  # of a mean whose runs hardly differ
FIXED = regex(r"[-+]?[\d,]+(?:\.(\d+))?")


class Design(NamedTuple):
    labels: list[str]  # the columns that name a row
    across: list[str]
    spread: list[str]
    uncertainty: str
    metrics: list[str]
    formats: dict[str, Format]


class Cell(NamedTuple):
    text: str
    value: Any = None  # what `best` compares
    shown: str = ""  # that value as it is written, by which cells tie


class Results(NamedTuple):
    labels: list[dict[str, Any]]  # for each row
    groups: list[dict[str, Any]]  # the values of `across`, under each of which all metrics stand
    columns: list[list[Cell]]
    note: str


class Runs(NamedTuple):
    estimate: Estimate | None = None
    missing: int = 0  # the runs that have rows, but no value


def results_of(table: Table, design: Design, say: Words) -> Results:
    labels, groups = ([key for key, _ in groups_of(table, names)] for names in (design.labels, design.across))
    if len(labels) * len(groups) * len(design.metrics) > MAX_CELLS:
        raise Mistake(f"this table would have over {MAX_CELLS:,} cells; narrow it with '| where(...)'")
    parts = {identity(key): part for key, part in groups_of(table, [*design.labels, *design.across])}
    found = [
        [_runs(parts.get(identity(label | group), []), name, label | group, design) for label in labels]
        for group in groups
        for name in design.metrics
    ]
    all_runs = [runs for column in found for runs in column]
    counts = [runs.estimate.runs for runs in all_runs if runs.estimate]
    columns = [
        _cells(column, design.formats.get(name), max(counts, default=0), design, say)
        for column, name in zip(found, design.metrics * len(groups), strict=True)
    ]
    note = f"{describe(design.uncertainty, counts, say)}." if design.spread and counts else ""
    if design.spread and any(runs.missing for runs in all_runs):
        note += " " + say("Runs without a value are left out, and n counts those that remain.")
    return Results(labels, groups, columns, note.strip())


def _runs(part: Table, name: str, group: dict[str, Any], design: Design) -> Runs:
    sample = sample_of(part, name, design.spread, group)
    if not design.spread and len(sample.values) > 1:
        advice = "say what they differ in, as in 'spread: seed', or narrow the data with '| where(...)'"
        raise Mistake(f"{len(sample.values)} rows would fill one cell of '{name}'; {advice}")
    if not sample.values:
        return Runs(None, len(sample.missing))
    if not design.spread:
        return Runs(Estimate(sample.values[0], None, None, None, 1))
    return Runs(estimate(sample.values, design.uncertainty), len(sample.missing))


def _cells(column: list[Runs], given: Format | None, most: int, design: Design, say: Words) -> list[Cell]:
    places = _places([runs.estimate for runs in column if runs.estimate]) if design.spread else None
    write = given or (lambda value: value if None in (value, places) else rounded(value, places or 0))
    cells = []
    for found, missing in column:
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

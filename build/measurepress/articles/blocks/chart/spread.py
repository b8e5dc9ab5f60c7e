"""`spread`: the mean over runs at each place, with its uncertainty. `lines` does this for uneven curves."""

from itertools import pairwise
from typing import Any, NamedTuple

from measurepress.articles.blocks.chart.plot import GROUPING, amount_axis, place_axis
from measurepress.articles.blocks.chart.text import label_text
from measurepress.articles.mistakes import Mistake
from measurepress.articles.values.rows import Rows, grouped
from measurepress.articles.values.runs import describe, estimate, moments_in, unevenness
from measurepress.articles.values.wording import is_number
from measurepress.articles.words import Words

COUNT = "runs"  # a column for the number of runs, where that varies
MAX_ROWS = 200_000  # that a chart draws of an import; a script's result has a limit of its own
MOST_NAMED = 6  # runs in a note


class Statistics(NamedTuple):
    """What a chart is to make of its runs."""

    spread: str  # the column that tells runs apart, or empty
    uncertainty: str
    smooth: float
    say: Words

    @property
    def ends(self) -> list[str]:
        """The columns that it makes for the ends of a band."""
        return ["min", "max"] if self.uncertainty == "range" else ["low", "high"]

    def run_name(self, cell: Any) -> str:
        return f"{self.spread} {label_text(cell)}"

    def listed(self, names: list[str]) -> str:
        if len(names) <= MOST_NAMED:
            return "; ".join(names)
        named = "; ".join(names[: MOST_NAMED - 1])
        return self.say("{names}; and {count} more", names=named, count=len(names) - MOST_NAMED + 1)

    def band_options(self) -> dict[str, Any]:
        names = {"sd": self.say("Mean ± sd"), "sem": self.say("Mean ± sem"), "ci": self.say("95% interval")}
        return {"band": self.ends} | (
            {"band_name": names[self.uncertainty]} if self.uncertainty in names else {}
        )


class Worked(NamedTuple):
    """The rows to draw, once the statistics are worked out."""

    rows: Rows
    columns: list[str]
    options: dict[str, Any]
    notes: list[str]  # sentences that tell the reader what was done


def series_columns(options: dict[str, Any]) -> list[str]:
    return list(dict.fromkeys(options[key] for key in GROUPING if isinstance(options.get(key), str)))


def refuse_clashes(made: list[str], used: list[str]) -> None:
    if clashing := set(made).intersection(used):
        raise Mistake(f"this chart makes a column '{min(clashing)}', and so cannot show another of that name")


def too_many_rows(count: int) -> Mistake:
    advice = "narrow them with '| where(...)' or '| summarise(...)', or draw plain lines whose 'x' rises"
    return Mistake(f"this chart would draw {count:,} rows, and the limit is {MAX_ROWS:,}; {advice}")


def mixed_runs(spread: str) -> Mistake:
    advice = "narrow the data with '| where(...)', or tell them apart by color or facet"
    return Mistake(f"rows would be averaged that differ in more than '{spread}'; {advice}")


def are_even(rows: Rows, options: dict[str, Any], spread: str) -> bool:
    """Whether each run has all the places of its series, or else one alone, as a trial with an id has."""
    place, groups = options[place_axis(options)], series_columns(options)
    for series in grouped(rows, groups):
        places, runs = (len(grouped(series, [name])) for name in (place, spread))
        if len(series) not in (places * runs, runs):
            return False
    return True


def means_at_places(rows: Rows, used: list[str], options: dict[str, Any], wanted: Statistics) -> Worked:
    measure, spread, say = options.get(amount_axis(options)), wanted.spread, wanted.say
    if not isinstance(measure, str):
        raise Mistake("'spread' needs one column as 'y'")
    refuse_clashes(wanted.ends, used)
    groups = [name for name in used if name != measure]
    means, counts, missing, moments = [], [], [], []
    for runs in grouped(rows, groups):
        known = [run for run in runs if run.get(measure) is not None]  # a log has rows for other metrics too
        if len(grouped(known, [spread])) < len(known):
            raise mixed_runs(spread)
        cells = {name: runs[0].get(name) for name in groups}
        values = [run[measure] for run in known]
        mean, *ends = estimate(values, wanted.uncertainty)[:3] if values else (None, None, None)
        means.append(cells | {measure: mean} | dict(zip(wanted.ends, ends, strict=True)))
        counts.append(len(values))
        moments.append(moments_in(known, measure, [*groups, spread]))
        for run in grouped(runs, [spread]) if len(known) < len(runs) else ():
            if all(row.get(measure) is None for row in run):
                place = ", ".join(f"{name} {label_text(cell)}" for name, cell in cells.items())
                missing.append(f"{wanted.run_name(run[0].get(spread))} ({place})")
    if not any(counts):
        raise Mistake(f"no row has a value for '{measure}'")
    columns = [*used, *wanted.ends]
    notes = [describe(wanted.uncertainty, set(counts) - {0}, say) + ".", *unevenness(moments, say)]
    if len(set(counts)) > 1 and COUNT not in used:
        means = [row | {COUNT: count} for row, count in zip(means, counts, strict=True)]
        columns.append(COUNT)
    if missing:
        notes.append(say("Left out, for want of a value: {runs}.", runs=wanted.listed(missing)))
    return Worked(means, columns, options | wanted.band_options(), notes)


def in_order(means: Rows, options: dict[str, Any]) -> Rows:
    """The runs of a line may come in any order, and it must not double back."""
    place = options.get(place_axis(options))
    if not isinstance(place, str) or not all(is_number(row[place]) for row in means):
        return means
    series = grouped(means, series_columns(options))
    if all(a[place] < b[place] for rows in series for a, b in pairwise(rows)):
        return means
    return [row for rows in series for row in sorted(rows, key=lambda row: row[place])]

"""What several runs come to: their mean, its uncertainty and their count. Charts and tables ask here too."""

import math
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from measurepress.articles.mistakes import Mistake
from measurepress.articles.values import arithmetic
from measurepress.articles.values.comparisons import identity
from measurepress.articles.values.rows import Table, cells_in, column_names, groups_of, varying_columns
from measurepress.articles.values.student import critical_t
from measurepress.articles.values.wording import briefly, is_number, show
from measurepress.articles.words import Words
from measurepress.problems import suggest

LEVEL = 0.95
UNCERTAINTIES = ("range", "sd", "sem", "ci")
Moments = frozenset[tuple[str, float]]  # how far runs had got, such as ("step", 900)


class Estimate(NamedTuple):
    """Numbers, or arrays with a number for each place. Only the range of a single run is known."""

    mean: Any
    low: Any
    high: Any
    margin: Any  # what follows the ±; None for a range
    runs: int


class Sample(NamedTuple):
    """One column's value in each run of a group."""

    group: dict[str, Any]  # such as {"method": "ridge"}
    runs: list[dict[str, Any]]  # such as {"seed": 0}, for each value
    values: list[Any]
    missing: list[dict[str, Any]]  # the runs that have rows, but no value

    def by_run(self) -> dict[Any, Any]:
        return dict(zip(map(identity, self.runs), self.values, strict=True))


def sample_of(rows: Table, name: str, over: list[str], group: dict[str, Any]) -> Sample:
    """`over` names the columns that tell the runs apart. With none, each row is a run."""
    sample = Sample(group, [], [], [])
    for run, part in groups_of(rows, over) if over else (({}, [row]) for row in rows):
        values = [cell for cell in cells_in(part, name) if cell is not None]
        if len(values) > 1:
            raise Mistake(
                f"{len(values)} rows have {named(group | run)}, and several rows of one run are not several"
                f" samples; {_how_to_pick(part, name, [*group, *over])}"
            )
        (sample.runs if values else sample.missing).append(run)
        sample.values.extend(values)
    return sample


def moments_in(rows: Table, name: str, apart: Collection[str]) -> Moments:
    """When this column's values were logged, unless the columns that set the rows `apart` say so."""
    counters = [each for each in ("step", "epoch") if each in column_names(rows)]
    if not counters or not {name, *apart}.isdisjoint(counters):
        return frozenset()
    logged = zip(cells_in(rows, counters[0]), cells_in(rows, name), strict=True)
    return frozenset((counters[0], at) for at, value in logged if value is not None and is_number(at))


def unevenness(compared: Iterable[Moments], say: Words) -> list[str]:
    """A sentence, if runs that are averaged or compared had not all got equally far."""
    uneven = [moment for moments in compared if len(moments) > 1 for moment in moments]
    if not uneven:
        return []
    (counter, first), (_, last) = min(uneven), max(uneven)
    ends = {"first": show(first), "last": show(last)}
    if counter == "epoch":
        return [say("Runs are taken at different epochs, from {first} to {last}.", **ends)]
    return [say("Runs are taken at different steps, from {first} to {last}.", **ends)]


def named(cells: dict[str, Any]) -> str:
    return " and ".join(f"{name} = {briefly(cell)}" for name, cell in cells.items()) or "no name"


def _how_to_pick(rows: Table, name: str, keys: list[str]) -> str:
    others = [each for each in varying_columns(rows) if each != name]
    differ = f"they differ in {', '.join(others[:4])}, so " if others else ""
    return (
        f"{differ}pick one with '| where(...)' or '| last(by={keys!r})',"
        f" or average them with '| summarise({name!r}, by={keys!r})'"
    )


def estimate(runs: Any, uncertainty: str, level: float = LEVEL) -> Estimate:
    """`runs` is a list with a number for each run, or an array of the shape (runs, places).

    No run may be missing, for the caller must say on the page which ones it left out.
    """
    count, is_list = len(runs), isinstance(runs, list)
    mean = arithmetic.mean(runs) if is_list else runs.mean(axis=0)
    if uncertainty == "range":
        low, high = (min(runs), max(runs)) if is_list else (runs.min(axis=0), runs.max(axis=0))
        return Estimate(mean, low, high, None, count)
    if count < 2:
        return Estimate(mean, None, None, None, count)
    margin = arithmetic.stdev(runs) if is_list else runs.std(axis=0, ddof=1)
    if uncertainty != "sd":
        margin = margin / math.sqrt(count)
    if uncertainty == "ci":
        margin = margin * critical_t(level, count - 1)
    return Estimate(mean, mean - margin, mean + margin, margin, count)


def read_uncertainty(given: Any, default: str) -> str:
    """The value of a block's `uncertainty:`."""
    name = default if given is None else str(given).lower()
    if name not in UNCERTAINTIES:
        advice = suggest(name, UNCERTAINTIES) or "; write range, sd, sem or ci"
        raise Mistake(f"unknown uncertainty '{given}'{advice}")
    return name


def describe(uncertainty: str, counts: Collection[int], say: Words) -> str:
    """Such as "Mean ± standard deviation of 3 to 5 runs", for a page to say what it shows."""
    fewest, most = min(counts), max(counts)
    if most == 1:
        return say("One run")
    count = most if fewest == most else say("{fewest} to {most}", fewest=fewest, most=most)
    return {
        "range": say("Mean and range of {count} runs", count=count),
        "sd": say("Mean ± standard deviation of {count} runs", count=count),
        "sem": say("Mean ± standard error of {count} runs", count=count),
        "ci": say("Mean and 95% confidence interval of {count} runs", count=count),
    }[uncertainty]

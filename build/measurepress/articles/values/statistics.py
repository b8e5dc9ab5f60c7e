"""The filters that say how sure a mean or a difference is."""

import math
from decimal import localcontext
from typing import Any

from measurepress.articles.mistakes import Mistake
from measurepress.articles.values import arithmetic
from measurepress.articles.values.picking import where
from measurepress.articles.values.rounding import EXACT, decimal_of
from measurepress.articles.values.rows import (
    Table,
    as_table,
    column_names,
    groups_of,
    names_in,
    require_column,
)
from measurepress.articles.values.runs import LEVEL, Moments, Sample, estimate, moments_in, named, sample_of
from measurepress.articles.values.student import critical_t, two_sided_p
from measurepress.articles.values.wording import briefly, is_number

USUAL_RUNS = ("seed", "run", "fold", "trial")


class Comparison(dict[str, Any]):
    """What `compare` gives. It keeps when its runs were taken, for a claim's tick to say."""

    moments: Moments


def sem(values: Any) -> float:
    return estimate(_several(values, "a standard error"), "sem").margin


def interval(values: Any, level: Any = LEVEL) -> list[float]:
    if not is_number(level) or not 0 < level < 1:
        raise Mistake(f"the level of an interval is between 0 and 1, such as 0.99, not {briefly(level)}")
    found = estimate(_several(values, "an interval"), "ci", level)
    return [found.low, found.high]


def quantile(values: Any, share: Any) -> float:
    """On the straight line between the two nearest values, as in NumPy and R."""
    if not is_number(share) or not 0 <= share <= 1:
        raise Mistake(f"a quantile is from 0 to 1, such as 0.9, not {briefly(share)}")
    ordered = sorted(arithmetic.numbers(values, "a quantile"))
    with localcontext(EXACT):
        place = decimal_of(share) * (len(ordered) - 1)
        lower, upper = decimal_of(ordered[math.floor(place)]), decimal_of(ordered[math.ceil(place)])
        return float(lower + (upper - lower) * (place % 1))


def _several(values: Any, purpose: str) -> list[float]:
    numbers = arithmetic.numbers(values, purpose)
    if len(numbers) < 2:
        raise Mistake(f"{purpose} needs at least two runs, but found one; a single run shows no spread")
    return numbers


def compare(
    table: Any,
    name: str,
    by: Any = None,
    a: Any = None,
    b: Any = None,
    over: Any = None,
    *,
    paired: Any = False,
) -> Comparison:
    """Student's paired test, or Welch's, of whether the mean of one column differs between two groups."""
    if not isinstance(by, str) or a is None or b is None or not isinstance(name, str):
        example = 'compare("acc", by="method", a="ridge", b="plain", over="seed")'
        raise Mistake(f"'compare' needs a column and two groups, as in {example}")
    if not isinstance(paired, bool):
        raise Mistake(f"'paired' must be true or false, without quotes, not {briefly(paired)}")
    if a == b or isinstance(a, list) or isinstance(b, list):
        raise Mistake(f"'compare' needs two different values of '{by}', one as a and one as b")
    if paired and over is None:
        raise Mistake('a paired test must be told what pairs the runs, as in over="seed"')
    table = as_table(table)
    require_column(table, name)
    over = _usual_runs(table, by) if over is None else names_in(over, "'over'")
    first, second = (_side(table, name, {by: value}, over) for value in (a, b))
    if all(len(set(side.values)) == 1 for side in (first, second)):
        raise Mistake(
            f"'{name}' is the same in every run of each group, so no test applies; compare the means"
        )
    error, freedom = _of_pairs(first, second) if paired else _of_groups(first, second)
    difference = arithmetic.calculate("-", arithmetic.mean(first.values), arithmetic.mean(second.values))
    if not error and not difference:
        raise Mistake(f"'{name}' is the same on both sides of every pair, so no test applies")
    margin, counts = critical_t(LEVEL, freedom) * error, (len(first.values), len(second.values))
    found = Comparison(
        difference=difference,
        low=difference - margin,
        high=difference + margin,
        p=two_sided_p(difference / error, freedom) if error else 0.0,
        n=min(counts),
        n_a=counts[0],
        n_b=counts[1],
    )
    found.moments = moments_in(where(table, **{by: [a, b]}), name, [by, *over])
    return found


def _usual_runs(table: Table, by: str) -> list[str]:
    """Without `over`, each row is a run, unless a column says otherwise."""
    names = [name for name in column_names(table) if name != by]
    runs = [name for name in names if name.lower() in USUAL_RUNS]
    if not runs and "step" in names and len(groups_of(table, ["step"])) > 1:
        raise Mistake(
            'the steps of a run are not samples; say which column names the runs, as in over="seed"'
        )
    return runs


def _side(table: Table, name: str, group: dict[str, Any], over: list[str]) -> Sample:
    sample = sample_of(where(table, **group), name, over, group)
    if sample.missing:
        advice = f"to test the other runs, leave it out with '| rejectattr({name!r}, \"none\")', and say so"
        raise Mistake(f"the run with {named(group | sample.missing[0])} has no '{name}'; {advice}")
    if len(sample.values) < 2:
        raise Mistake(f"a test needs at least two runs in each group, but {named(group)} has a single run")
    return sample


def _of_groups(*sides: Sample) -> tuple[float, float]:
    """The standard error of the difference, and Welch's degrees of freedom."""
    errors = [sem(side.values) for side in sides]
    error = math.hypot(*errors)
    shares = ((each / error) ** 4 / (len(side.values) - 1) for each, side in zip(errors, sides, strict=True))
    return error, 1 / sum(shares)


def _of_pairs(first: Sample, second: Sample) -> tuple[float, float]:
    ours, theirs = first.by_run(), second.by_run()
    for side, other, keys, other_keys in ((first, second, ours, theirs), (second, first, theirs, ours)):
        for run, key in zip(side.runs, keys, strict=True):
            if key not in other_keys:
                raise Mistake(
                    f"the run with {named(side.group | run)} has no pair with {named(other.group)};"
                    " measure it, keep the matched runs with '| where(...)', or leave out paired=true"
                )
    return sem([arithmetic.calculate("-", ours[key], theirs[key]) for key in ours]), len(ours) - 1

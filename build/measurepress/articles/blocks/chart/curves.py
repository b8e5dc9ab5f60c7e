"""The arithmetic of curves: smoothing one, averaging several, and thinning a long one."""

from itertools import accumulate
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray

from measurepress.articles.values.runs import estimate

Array = NDArray[Any]
PLACES_AT_ONCE = 100_000  # Runs that share no x have millions of places between them.


class Curve(NamedTuple):
    """Each field has an item for each point. A `y` of NaN is a gap in the line."""

    rows: Array  # a row of the chart's table that stands at this x
    x: Array
    y: Array
    low: Array | None = None
    high: Array | None = None

    def taken(self, places: Any) -> "Curve":
        return Curve(*(None if field is None else field[places] for field in self))  # type: ignore[arg-type]

    def without_gaps(self) -> "Curve":
        return self.taken(~numpy.isnan(self.y))


def smoothed(curve: Curve, weight: float) -> Curve:
    """TensorBoard's moving average. It starts from zero, and dividing by the weights so far undoes that."""
    is_known = ~numpy.isnan(curve.y)
    values = curve.y[is_known]
    if (values == values[:1]).all():  # rounding would ripple a flat line
        return curve
    shares = ((1 - weight) * values).tolist()
    sums = numpy.array(list(accumulate(shares, lambda earlier, share: earlier * weight + share)))
    y = curve.y.copy()
    y[is_known] = sums / (1 - weight ** numpy.arange(1, len(values) + 1))
    return curve._replace(y=y)


def averaged(runs: list[Curve], uncertainty: str) -> Curve:
    """At each x of any run, over the stretch that all of them cover. The runs rise in x and have no gaps."""
    x, firsts = numpy.unique(numpy.concatenate([run.x for run in runs]), return_index=True)
    is_shared = (max(run.x[0] for run in runs) <= x) & (x <= min(run.x[-1] for run in runs))
    x, rows = x[is_shared], numpy.concatenate([run.rows for run in runs])[firsts[is_shared]]
    y, low, high = numpy.full((3, len(x)), numpy.nan)
    for start in range(0, len(x), PLACES_AT_ONCE):
        some = slice(start, start + PLACES_AT_ONCE)
        found = estimate(numpy.array([numpy.interp(x[some], run.x, run.y) for run in runs]), uncertainty)
        y[some], low[some], high[some] = found.mean, found.low, found.high
    return Curve(rows, x, y, low, high)


def beyond(run: Curve, mean: Curve) -> list[Curve]:
    """The stretches of a run that come before and after the mean. Each reaches to the mean's end."""
    if not len(mean.x):
        return [run]
    ends = mean.taken([0, -1])
    first, last = (
        Curve(ends.rows, ends.x, numpy.interp(ends.x, run.x, run.y)).taken([end]) for end in (0, 1)
    )
    stretches = [joined(run.taken(run.x < first.x), first), joined(last, run.taken(run.x > last.x))]
    return [stretch for stretch in stretches if len(stretch.x) > 1]


def joined(*curves: Curve) -> Curve:
    """One after the other, without their bands."""
    return Curve(*(numpy.concatenate(fields) for fields in zip(*(each[:3] for each in curves), strict=True)))


def thinned(curve: Curve, stretches: int, is_log: bool) -> Curve:
    """Cuts the x axis into equal stretches and keeps the extremes of each, so that spikes still show."""
    count = len(curve.x)
    if count <= 2 * stretches:
        return curve
    x = numpy.log(curve.x) if is_log and curve.x[0] > 0 else curve.x
    starts = numpy.unique(numpy.searchsorted(x, numpy.linspace(x[0], x[-1], stretches, endpoint=False)))
    stretch_of = numpy.repeat(numpy.arange(len(starts)), numpy.diff(starts, append=count))

    def first_in_each(is_wanted: Array) -> Array:
        places = numpy.flatnonzero(is_wanted)
        return places[numpy.diff(stretch_of[places], prepend=-1) > 0]

    kept = [numpy.array([0, count - 1]), first_in_each(numpy.isnan(curve.y))]
    extremes = (
        (curve.y, numpy.fmin),
        (curve.y, numpy.fmax),
        (curve.low, numpy.fmin),
        (curve.high, numpy.fmax),
    )
    for values, extreme in extremes:
        if values is not None:
            kept.append(first_in_each(values == extreme.reduceat(values, starts)[stretch_of]))
    return curve.taken(numpy.unique(numpy.concatenate(kept)))

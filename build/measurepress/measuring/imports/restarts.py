"""What a run logged past the checkpoint from which it was then restarted. That training was thrown away."""

from typing import Any

import numpy
import pandas


def main_records(steps: Any, kinds: Any) -> Any:
    """A mask of the kind of record that follows the training most closely.

    The other kinds can go back without a restart: a late evaluation, a test at step 0, or Lightning's
    validation batches, which have a count of their own.
    """
    found = pandas.Series(steps).groupby(kinds, sort=False).agg(["max", "nunique"])
    far_enough = found[found["max"] >= found["max"].max() - abs(found["max"].max()) / 2]
    return kinds == far_enough["nunique"].idxmax()


def abandoned(steps: Any, kinds: Any) -> Any:
    """A mask of the records, which are in the order of their writing."""
    places = numpy.flatnonzero(main_records(steps, kinds))
    own = pandas.Series(steps[places])
    restarts = places[(own.diff() < 0) & own.duplicated()]  # Rows that are only out of order repeat no step.
    limits = numpy.full(len(steps), numpy.inf)
    limits[restarts] = steps[restarts]
    return steps > numpy.minimum.accumulate(limits[::-1])[::-1]


def remark(repeated: int, dropped: Any, kept: Any) -> str:
    """`dropped` and `kept` are steps."""
    said = f"it logs {repeated:,} step{'s' * (repeated > 1)} again, as a resumed run does; later values win"
    if len(dropped) and dropped.max() > kept.max():
        said += (
            f", and it now ends at step {kept.max():,.0f}, not at {dropped.max():,.0f} as before the restart"
        )
    return said

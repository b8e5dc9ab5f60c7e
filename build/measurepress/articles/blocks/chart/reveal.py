"""`reveal` shows a figure's points up to some x."""

import json
from bisect import bisect_right
from typing import Any

from measurepress.articles.charts import Cut
from measurepress.articles.mistakes import Mistake
from measurepress.articles.values.wording import is_number


def revealed_places(figure: str) -> list[float]:
    """Every x at which the figure has a point, in order."""
    parsed, places = json.loads(figure), set()
    if parsed["layout"].get("xaxis", {}).get("type") in ("category", "date"):
        raise Mistake("'reveal' needs numbers as 'x'")
    for trace in parsed["data"]:
        if trace["type"] not in ("scatter", "bar") or trace.get("orientation") == "h":
            raise Mistake("'reveal' needs a line, scatter, area or upright bar chart")
        xs = trace.get("x")
        if not xs or "y" not in trace or not all(map(is_number, xs)) or xs != sorted(xs):
            raise Mistake("'reveal' needs numbers as 'x', in rising order; sort the rows")
        places.update(xs)
    return sorted(places)


def cut_at(limit: Any, places: list[float]) -> Cut | None:
    """None if every point shows."""
    if not is_number(limit):
        raise Mistake("'reveal' must be a number, such as {{ reach }}")
    count = bisect_right(places, limit)
    if count == len(places):
        return None
    return Cut(places[count - 1] if count else None, places[count])

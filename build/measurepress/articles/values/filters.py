"""The filters that an expression may use: Jinja's harmless ones, and ours."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from jinja2 import Environment, StrictUndefined
from jinja2.filters import do_title

from measurepress.articles.mistakes import Mistake
from measurepress.articles.values import arithmetic, formats, functions, lists, picking, rows, statistics
from measurepress.articles.values.limits import finite, require_short, size_of
from measurepress.articles.values.wording import InUnits, as_data, briefly, phrase
from measurepress.measuring.imports.columns import Columns
from measurepress.problems import suggest

JINJA_FILTERS = "count items length list map reverse".split()
# These take a long table as it is. For the others it is made into rows, which takes far more memory.
BY_COLUMNS = (
    "column compare count default first last length one rejectattr selectattr summarise where".split()
)
CHARACTER = 1 / 50  # of an item, for the limit on a list of texts


def _join(values: Any, separator: str = ", ", last: str | None = None) -> str:
    def joined(write: Callable[..., str]) -> str:
        words, between = [write(value, "an item") for value in values], write(separator)
        require_short(sum(map(len, words)) + len(words) * len(between))
        if last is None or len(words) < 2:
            return between.join(words)
        return between.join(words[:-1]) + write(last) + words[-1]

    return phrase(joined)


def _replace(text: Any, old: str, new: str) -> str:
    require_short(as_data(text).count(as_data(old)) * len(as_data(new)))
    return phrase(lambda write: write(text).replace(write(old), write(new)))


def _converted(kind: type, value: Any) -> Any:
    if not isinstance(value, str) and not isinstance(value, InUnits):
        return kind(arithmetic.number(value, f"'{kind.__name__}'"))
    try:
        return kind(as_data(value))
    except ValueError:
        raise Mistake(f"'{kind.__name__}' cannot read {briefly(value)} as a number") from None


def _transpose(matrix: Any) -> list[list[Any]]:
    if not all(isinstance(row, list) and len(row) == len(matrix[0]) for row in matrix):
        raise Mistake("'transpose' needs a list of lists, all of one length")
    return [list(column) for column in zip(*matrix, strict=True)]


def _on_text(method: Callable[[str], str]) -> Callable[[Any], str]:
    return lambda value: phrase(lambda write: method(write(value)))


FILTERS: dict[str, Callable[..., Any]] = {
    "round": formats.rounded,
    "significant": formats.significant,
    "scientific": formats.scientific,
    "percent": formats.percent,
    "signed": formats.signed,
    "compact": formats.compact,
    "duration": formats.duration,
    "format": formats.formatted,
    "default": lambda value, otherwise: otherwise if value is None else value,
    "plain": lambda value: value,  # the value block looks for it
    "int": partial(_converted, int),
    "float": partial(_converted, float),
    "string": _on_text(str),
    "join": _join,
    "replace": _replace,
    **{method.__name__: _on_text(method) for method in (str.lower, str.upper, str.capitalize)},
    "title": _on_text(do_title),
    "trim": _on_text(str.strip),
    "transpose": _transpose,
    "abs": lambda value: abs(arithmetic.number(value, "'abs'")),
    "sum": lambda values, attribute=None: arithmetic.total(
        rows.column(values, attribute) if attribute else values
    ),
    "mean": arithmetic.mean,
    "median": arithmetic.median,
    "stdev": arithmetic.stdev,
    "sem": statistics.sem,
    "quantile": statistics.quantile,
    "interval": statistics.interval,
    "compare": statistics.compare,
    "sqrt": functions.sqrt,
    "log": functions.log,
    "exp": functions.exp,
    "first": partial(rows.at_end, 0),
    "last": partial(rows.at_end, -1),
    "min": partial(lists.extreme, min),
    "max": partial(lists.extreme, max),
    "unique": lists.unique,
    "sort": lists.sort,
    "dictsort": lists.dictsort,
    "select": partial(lists.select, True),
    "reject": partial(lists.select, False),
    "selectattr": partial(lists.select_by, True),
    "rejectattr": partial(lists.select_by, False),
    "where": picking.where,
    "one": picking.one,
    "column": rows.column,
    "unnest": rows.unnest,
    "summarise": rows.summarise,
}


class Sandbox(Environment):
    """Jinja's filters reach values and other filters only through these methods."""

    def __init__(self) -> None:
        super().__init__(undefined=StrictUndefined)
        self.filters = {name: self.filters[name] for name in JINJA_FILTERS} | FILTERS
        self.tests = {**lists.TESTS}

    def getitem(self, obj: Any, argument: Any) -> Any:
        return rows.look_up(obj, argument, "a row")

    def getattr(self, obj: Any, attribute: str) -> Any:
        return rows.look_up(obj, attribute, "a row")

    def call_filter(
        self, name: str, value: Any, args: Sequence[Any] | None = None, *rest: Any, **more: Any
    ) -> Any:
        """Whatever a filter gives, what comes out is something that a measurement could have returned."""
        if not isinstance(name, str) or name not in self.filters:
            raise Mistake(f"unknown filter {briefly(name)}{suggest(str(name), self.filters)}")
        if isinstance(value, Columns) and name not in BY_COLUMNS:
            value = value.rows
        result = super().call_filter(name, value, args, *rest, **more)
        if not isinstance(result, Iterator):
            return finite(result)
        items = _within_limits(result) if name == "map" and args else result  # the others only pick
        return [list(item) if isinstance(item, tuple) else item for item in items]


def _within_limits(items: Iterator[Any]) -> Iterator[Any]:
    size = 0.0
    for item in items:
        size += size_of(item, CHARACTER)
        require_short(size)
        yield item

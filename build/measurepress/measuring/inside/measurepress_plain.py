"""Turns what a script returned into plain JSON values, or says what is wrong with it."""

import base64
import json
import math
from collections.abc import Mapping
from decimal import Decimal
from itertools import islice
from typing import Any

from measurepress_files import Attachments, BadResult
from measurepress_tables import is_table, plain_table, sample_of_table

MAX_BYTES = 50_000_000
MAX_DEPTH = 40
SAMPLE = 200
MAX_SAMPLED_DEPTH = 5  # a list can hold itself
ROW_INDENT = 5
TOO_LARGE = "the result is over the limit of 50 MB; return a summary, and keep the bulk in `files`"


def encode(result: object, attachments: Attachments) -> str:
    if not isinstance(result, Mapping):
        kind = "nothing" if result is None else f"a {type(result).__name__}"
        raise BadResult(f"measure() returned {kind}; return a dict, such as {{'best': 41.5}}")
    if _estimate(result, SAMPLE, 0) > 1.05 * MAX_BYTES:  # before the work of converting it
        raise BadResult(TOO_LARGE)
    text = json.dumps(_plain(result, "", 0, attachments), ensure_ascii=False)
    try:
        if len(text.encode()) > MAX_BYTES:
            raise BadResult(TOO_LARGE)
    except UnicodeEncodeError:
        raise BadResult("the result holds text that is not valid Unicode") from None
    return text


def _estimate(value: Any, samples: int, depth: int) -> float:
    """The size in the results file, from evenly spaced samples. Too low rather than too high."""
    if isinstance(value, str):
        return len(value) + 2
    if isinstance(value, float | int):
        return len(repr(value))
    if depth > MAX_SAMPLED_DEPTH:
        return 0
    if isinstance(value, Mapping):
        keys = sum(len(str(key)) + 4 for key in islice(value, SAMPLE)) * max(len(value) / SAMPLE, 1)
        return keys + _estimate(list(value.values()), samples, depth)
    if is_table(value):
        some = plain_table(sample_of_table(value, SAMPLE))
        return len(value) * _size_of_each(list(some.values()) if isinstance(some, dict) else some)
    dimensions = getattr(value, "ndim", 0)
    if not (dimensions or isinstance(value, list | tuple | range)) or not len(value):
        return 0
    picked = value[:: max(len(value) // samples, 1)] if depth else value
    if dimensions == 1:
        return len(value) * _size_of_each(_unwrap(picked))
    each = max(samples // len(picked), 4) if depth else samples
    sizes = sorted(_estimate(item, each, depth + 1) + 2 for item in picked)
    own_line = ROW_INDENT if dimensions or isinstance(picked[0], Mapping | list | tuple) else 0
    return sum(sizes) + (len(value) - len(picked)) * (sizes[len(sizes) // 2] + own_line)


def _size_of_each(items: list[Any]) -> float:
    own_line = ROW_INDENT if items and isinstance(items[0], dict) else 0
    return (
        len(json.dumps(items, default=str, skipkeys=True, ensure_ascii=False)) / max(len(items), 1) + own_line
    )


def _unwrap(value: Any) -> Any:
    """The Python counterpart of a tensor, an array, a data frame or a Plotly figure."""
    if hasattr(value, "to_plotly_json"):
        return value.to_plotly_json()
    if is_table(value):
        return plain_table(value)
    if hasattr(value, "detach"):
        value = value.detach().cpu()
        value = (value.float() if "bfloat" in str(value.dtype) else value).numpy()
    if str(getattr(value, "dtype", "")) in ("float16", "float32"):
        value = value.astype(str).astype(float) if value.ndim else float(str(value))  # 0.1, not 0.10000000149
    if getattr(getattr(value, "dtype", None), "kind", "") == "M":
        value = value.astype(str)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Decimal):  # as SQL's sums are
        return int(value) if value.is_finite() and value == value.to_integral() else float(value)
    return value.isoformat() if hasattr(value, "isoformat") else value


def _plain(value: Any, where: str, depth: int, attachments: Attachments) -> Any:
    if type(value) in (str, int, bool, type(None)):
        return value
    if depth > MAX_DEPTH:
        raise BadResult(f"the result is nested over {MAX_DEPTH} deep, or holds itself")
    if _is_plain_row(value):
        return value
    name = where.lstrip(".") or "the result"
    if not isinstance(value, dict | list | float):
        if attached := attachments.attach(value, name):
            return attached
        value = _unwrap(value)
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None  # A run that diverged must not lose its work.
    if isinstance(value, Mapping):
        if "bdata" in value and "dtype" in value:
            return _plain(_plotly_array(value), where, depth, attachments)
        if "$file" in value:
            raise BadResult(f"'{name}' has the key '$file', which stands for a returned file; rename it")
        plain = {
            _key(key, where): _plain(item, f"{where}.{key}", depth + 1, attachments)
            for key, item in value.items()
        }
        if len(plain) < len(value):
            raise BadResult(f"two keys of '{name}' are the same as text")
        return plain
    if isinstance(value, list | tuple | range):
        return [_plain(item, f"{where}[{index}]", depth + 1, attachments) for index, item in enumerate(value)]
    if value is None or isinstance(value, str | int):
        return value
    raise BadResult(
        f"'{name}' is a {type(value).__name__}, which JSON cannot hold; return numbers, text or lists"
    )


def _is_plain_row(value: Any) -> bool:
    """A short cut for the bulk of a large result."""
    if (
        type(value) is dict
        and "bdata" not in value
        and "$file" not in value
        and {str}.issuperset(map(type, value))
    ):
        cells = value.values()
    elif type(value) is list:
        cells = value  # type: ignore[assignment]
    else:
        return False
    return all(
        type(cell) in (str, int, bool) or (type(cell) is float and math.isfinite(cell)) for cell in cells
    )


def _key(key: object, where: str) -> str:
    key = _unwrap(key)
    if not isinstance(key, str | int | float):
        raise BadResult(f"a key of '{where.lstrip('.') or 'the result'}' is {key!r}; use text or a number")
    return str(key)


def _plotly_array(packed: Mapping[str, str]) -> Any:
    """Plotly packs arrays as base64, which cannot be diffed."""
    import numpy

    array = numpy.frombuffer(base64.b64decode(packed["bdata"]), dtype=packed["dtype"].rstrip("c"))
    return array.reshape([int(size) for size in str(packed.get("shape", -1)).split(",")])

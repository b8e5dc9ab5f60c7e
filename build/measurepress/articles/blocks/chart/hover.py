"""Words the labels that show under the pointer. Plotly Express gives "scheme=RoPE<br>loss=1.903793"."""

import math
import re
from typing import Any

from measurepress.articles.blocks.chart.axes import Trace, axis_name, values_by_axis
from measurepress.articles.blocks.chart.plot import amount_axis
from measurepress.articles.blocks.chart.text import as_seen, as_text, wrapped
from measurepress.articles.words import Words
from measurepress.patterns import regex

HOVER_PHRASES = ("Range", "{low} to {high}", "value")
END = "<extra></extra>"
FIELD = regex(r"%\{([\w.]+)(?:\[(\d+)\])?\}")
AS_IT_IS = "%{{{}}}"  # for `str.format`, which puts in the name of a field
LETTERS = 32  # in a line, so that a label fits a phone


def word_hover_labels(
    traces: list[Trace], layout: dict[str, Any], options: dict[str, Any], say: Words
) -> None:
    formats = {
        name: _axis_format(values, layout.get(name, {})) for name, values in values_by_axis(traces).items()
    }
    for trace in traces:
        if trace["type"] in ("box", "violin"):
            _round_summaries(trace, layout)
        template = trace.get("hovertemplate")
        if not isinstance(template, str) or not template.endswith(END):
            continue
        if trace["type"] == "heatmap":  # which alone has colons, and calls an unlabelled value "color"
            template = re.sub(r": (?=%\{[xyz]\}<)", "=", template).replace(
                ">color=", f">{as_text(say('value'))}="
            )
        if "=" not in template:
            continue
        lines = [_line(part, trace, formats) for part in template.removesuffix(END).split("<br>") if part]
        if options.get("band") and any(point[0] is not None for point in trace["customdata"]):
            pattern = formats.get(axis_name(trace, amount_axis(trace)), AS_IT_IS)
            name = options.get("band_name") or as_text(say("Range"))
            low, high = (pattern.format(f"customdata[{end}]") for end in (0, 1))
            lines.append(f"{name}: {say.html('{low} to {high}', low=low, high=high)}")
        trace["hovertemplate"] = "<br>".join(lines) + END


def _line(part: str, trace: Trace, formats: dict[str, str]) -> str:
    label, equals, value = part.partition("=")
    if not equals:
        return part
    field = FIELD.fullmatch(value)
    if field:
        value = _field_format(field, trace, formats).format(value[2:-1])
    elif "%{" not in value:
        value = "<br>".join(wrapped(value, LETTERS))
        if names_itself(as_seen(part.partition("=")[2])):
            return f"<b>{value}</b>"
    return f"{'<br>'.join(wrapped(label, LETTERS))}: {value}" if label else value


def names_itself(series: str) -> bool:
    """RoPE does; 3, 1e-4 and yes need the name of their column."""
    return not re.fullmatch(r"[^a-zA-Z\u0080-\U0010ffff]*(e[-+]?\d+)?|yes|no|true|false", series.strip())


def _field_format(field: re.Match[str], trace: Trace, formats: dict[str, str]) -> str:
    if field[1] in ("x", "y") and field[1] in trace and "scene" not in trace:
        return formats.get(axis_name(trace, field[1]), AS_IT_IS)
    values: Any = trace
    for key in field[1].split("."):
        values = values.get(key) if isinstance(values, dict) else None
    if not isinstance(values, list) or not values:
        return AS_IT_IS
    if field[2]:
        values = [point[int(field[2])] for point in values]
    elif isinstance(values[0], list):
        values = [cell for row in values for cell in row]
    return _axis_format(values, {})


def _round_summaries(trace: Trace, layout: dict[str, Any]) -> None:
    """The labels of a box's quartiles ignore the template."""
    letter = amount_axis(trace)
    if style := _number_style(trace.get(letter) or [], layout.get(axis_name(trace, letter), {})):
        trace.setdefault(f"{letter}hoverformat", style)


def _number_style(values: list[Any], axis: dict[str, Any]) -> str | None:
    """In d3's notation. None if these are not numbers."""
    types = set(map(type, values)) - {type(None)}
    if not types or not types <= {int, float} or axis.get("type") in ("date", "category"):
        return None
    numbers = [value for value in values if value is not None]
    low, high = min(numbers), max(numbers)
    largest = max(-low, high)
    digits = 4 + (int(math.log10(largest / (high - low))) if 0 < high - low < largest else 0)
    if "hoverformat" in axis:
        style = axis["hoverformat"]
    elif axis.get("tickformat", "").endswith(("%", "p")):
        style = f".{digits - 1}~p"
    elif not 1e-4 <= largest < 1e15:
        style = f".{digits}~g"
    else:
        grouping = "," if largest >= 10_000 else ""
        style = f"{grouping}.{max(digits, len(str(int(largest))))}~r"
    return str(style)


def _axis_format(values: list[Any], axis: dict[str, Any]) -> str:
    """A pattern for `str.format` that writes a field in this axis's unit."""
    style = _number_style(values, axis)
    if style is None:
        return AS_IT_IS
    currency = "$" if axis.get("tickformat", "").startswith("$") and "hoverformat" not in axis else ""
    before, style, after = (
        str(text).replace("{", "{{").replace("}", "}}")
        for text in (axis.get("tickprefix", "") + currency, style, axis.get("ticksuffix", ""))
    )
    return before + "%{{{}:" + style + "}}" + after

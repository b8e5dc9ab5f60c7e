"""The Plotly figure in an output, as the plain lists that a chart block takes."""

import array
import base64
import json
import math
import re
from contextlib import suppress
from typing import Any

PLOTLY = "application/vnd.plotly.v1+json"
DIGITS = "0123456789-"
TYPECODES = dict(zip("i1 u1 i2 u2 i4 u4 i8 u8 f4 f8".split(), "bBhHiIqQfd", strict=True))


def figure_in_html(html: str) -> dict[str, Any] | None:
    """Some of Plotly's renderers, such as Colab's, send the figure only as the arguments of a call."""
    call = re.search(r'Plotly\.newPlot\(\s*"[\w-]+",\s*', html) if "Plotly.newPlot(" in html else None
    if call:
        with suppress(ValueError):
            data, end = json.JSONDecoder().raw_decode(html, call.end())
            layout, _ = json.JSONDecoder().raw_decode(html, html.index("{", end))
            return {"data": data, "layout": layout, "frames": [{}] * ("Plotly.addFrames('" in html)}
    return None


def plain_figure(figure: dict[str, Any]) -> dict[str, Any]:
    """Without its template, in whose place the page has its own."""
    layout = {key: value for key, value in (figure.get("layout") or {}).items() if key != "template"}
    frames = {"frames": figure["frames"]} if figure.get("frames") else {}
    return _plain({"data": figure.get("data", []), "layout": layout, **frames})


def without_markup(part: Any, key: str = "") -> Any:
    """Our charts show every label as typed, but in a notebook Plotly has read its tags as formatting."""
    if isinstance(part, dict):
        return {name: without_markup(item, name) for name, item in part.items()}
    if isinstance(part, list) and key not in ("x", "y", "z"):
        return [without_markup(item, key) for item in part]
    if not isinstance(part, str) or not key.endswith(("text", "title", "name", "template")):
        return part
    text = re.sub(r"(?<!<br>)<(su[bp])>([^<>]*)</\1>", _raised_or_lowered, part)
    text = re.sub(r"</?(?:b|i|em|strong|su[bp]|span|a)(?: [^<>]*)?>", "", text)
    return text if key.endswith("template") else re.sub(r"<br ?/?>", " ", text).strip()


def _raised_or_lowered(tag: re.Match[str]) -> str:
    sign, digits = ("^", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻") if tag[1] == "sup" else ("_", "₀₁₂₃₄₅₆₇₈₉₋")
    return sign + tag[2] if tag[2].strip(DIGITS) else tag[2].translate(str.maketrans(DIGITS, digits))


def _plain(value: Any) -> Any:
    if isinstance(value, dict) and "bdata" in value and "dtype" in value:
        return _unpacked(value)
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items() if key != "uid"}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _unpacked(packed: dict[str, str]) -> list[Any]:
    kind = packed["dtype"].rstrip("c")
    cells: list[Any] = array.array(TYPECODES[kind], base64.b64decode(packed["bdata"])).tolist()
    cells = _plain([float(f"{cell:.7g}") for cell in cells] if kind == "f4" else cells)
    for size in reversed([int(size) for size in str(packed.get("shape", "0")).split(",")][1:]):
        cells = [cells[start : start + size] for start in range(0, len(cells), size)]
    return cells

"""Text on its way into Plotly, which reads labels as HTML and fills in `%{...}`."""

import re
from collections.abc import Iterable
from html import escape, unescape
from typing import Any

from measurepress.articles.values.wording import Worded, show, with_minus
from measurepress.patterns import regex

# Draws nothing. Plotly drops a row whose label is empty, and a tick with no characters upsets its margins.
BLANK = "\u2060\u200b"
WHITE = str.maketrans({"\n": "&#8629;", "\t": "&#8677;"})  # ↵ and ⇥
NOTHING = regex(rf"<span \d+></span>|{BLANK}")
TEXT_KEYS = ("label", "labels", "name", "subtitle", "text", "ticktext", "title", "title_text")


def as_text(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {as_text(name): as_text(item, str(name)) for name, item in value.items()}
    if isinstance(value, list):
        return [item if type(item) in (int, float) else as_text(item, key) for item in value]
    if not isinstance(value, str):
        return float(value) if isinstance(value, float) else value
    text = escape(show(value), quote=False)
    if key.endswith("template"):
        return re.sub(r"&lt;(br|/?extra)&gt;", r"<\1>", text)
    return text.replace("%{", "&#37;{").replace("#0a0b", "&#35;0a0b")


def unseen(number: int) -> str:
    """Draws nothing, but makes Plotly tell a label from its twin."""
    return f"<span {number}></span>"


def as_labels(cells: list[Any]) -> list[Any]:
    """The token for a line end would otherwise look like that for a space."""
    return never_empty(cell.translate(WHITE) if type(cell) is str else cell for cell in as_text(cells))


def never_empty(labels: Iterable[Any]) -> list[Any]:
    return [BLANK if label == "" else label for label in labels]


def as_seen(text: str) -> str:
    return unescape(NOTHING.sub("", text))


def verbatim(text: str) -> str:
    """For the few places where Plotly reads no entities. No tag and no colour's marker is left whole."""
    return as_seen(text).replace("<", f"<{BLANK}").replace("#", f"#{BLANK}")


def wrapped(text: str, width: int, most_lines: int = 4) -> list[str]:
    """The lines of a label that went through `as_text`. One that is too long loses its middle."""
    seen = as_seen(text)
    if len(seen) <= width:
        return [text]
    room = width * most_lines
    if len(seen) > room:
        seen = seen[: room // 2] + "…" + seen[len(seen) - (room - 1) // 2 :]
    lines = [""]
    for word in re.findall(rf"(?s).{{1,{width}}}?(?:(?<=[ /_,-])|\Z)|.{{{width}}}", seen):
        if len(lines[-1]) + len(word.rstrip()) > width:
            lines.append("")
        lines[-1] += word
    if len(lines) > most_lines:
        lines = [seen[start : start + width] for start in range(0, len(seen), width)]
    return [as_text(line) for line in lines]


def with_wording(setting: Any, key: str = "") -> Any:
    """A number that a filter has formatted is written that way wherever it stands for text."""
    if isinstance(setting, dict):
        return {name: with_wording(item, key if key == "labels" else name) for name, item in setting.items()}
    if isinstance(setting, list):
        return [with_wording(item, key) for item in setting]
    return show(setting) if isinstance(setting, Worded) and key in TEXT_KEYS else setting


def label_text(value: Any) -> str:
    """A cell as the name of a category or a series. Numbers keep all the digits that tell them apart."""
    if value is None:
        return "–"
    return with_minus(f"{value:.12g}") if type(value) is float else show(value)


def reads_as_number(cell: Any) -> bool:
    try:
        float(cell)
    except ValueError:
        return False
    return not isinstance(cell, bool)

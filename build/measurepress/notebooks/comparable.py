"""A notebook's result as `reproduce` compares it: like a script's, with a key for each variable and cell."""

import re
from fnmatch import filter as matching
from typing import Any

from measurepress.notebooks.variables import span_at
from measurepress.patterns import regex
from measurepress.problems import CELL

TIMED_BY_MAGIC = regex(r"(?m)^(?:CPU times: |Wall time: |The slowest run took |.* per loop \(mean ± ).*\n?")
NUMERAL = regex(r"((?<![\w.])-?\d+(?:\.\d*)?(?:e[-+]?\d{1,2})?)")


def comparable(stored: dict[str, Any], declared: dict[str, Any]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, places in declared["wanted"].items():
        history = stored["variables"].get(name, [{"from": 0}])
        named = [span_at(history, above).get("value") for above in places]
        values[name] = named[0] if len(named) == 1 else named
    for cell, outputs in zip(declared["cells"], stored["cells"], strict=False):
        key = f"cell {cell['line'] // CELL}" if cell["line"] >= CELL else f"cell at line {cell['line']}"
        # What a cell shows counts as part of each time that its code names.
        words = re.findall(r"\w+", re.sub(r"(?m)^TIMINGS\b[^\]]*|^\s*#.*", "", cell["code"]))
        times = [each for each in declared.get("TIMINGS", ()) if matching(words, each.partition(".")[0])]
        shown = [_parts(output, has_tolerance="TOLERANCE" in declared) for output in outputs]
        values |= dict.fromkeys([f"{each}.{key}" for each in times] or [key], [*filter(None, shown)] or "")
    return values


def _parts(part: Any, has_tolerance: bool) -> Any:
    """Text becomes its words and its numbers. Nobody can say whether a picture is within a tolerance."""
    match part:
        case {"$file": str(name)}:
            return "a picture" if has_tolerance else name
        case {"output_type": "stream", "text": str(text)}:
            return _parts(TIMED_BY_MAGIC.sub("", text), has_tolerance)
        case {"output_type": _, "data": data}:
            return _parts(data, has_tolerance)
        case dict():
            return {key: _parts(item, has_tolerance) for key, item in part.items()}
        case str() if len(pieces := NUMERAL.split(part)) > 1:
            read = (float(each) if at % 2 else " ".join(each.split()) for at, each in enumerate(pieces))
            return [each for each in read if each != ""]
    return part

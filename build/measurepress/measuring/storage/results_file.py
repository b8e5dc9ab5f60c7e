"""The text of a results file. Each point has its own checksum, so that git can merge two branches' points."""

import json
from itertools import pairwise
from typing import Any, NamedTuple

from measurepress.files import digest
from measurepress.measuring.storage.runs import Run
from measurepress.patterns import regex
from measurepress.problems import Problem, ProblemsFound

FORMAT = 3
MAX_GUESSES = 50
CONTAINERS = {dict, list}
CONFLICT = regex(rb"(?ms)^<{7}[^\n]*\n(.*?)(?:^\|{7}[^\n]*\n.*?)?^={7}\r?\n(.*?)^>{7}[^\n]*\n?")
MALFORMED = (ValueError, KeyError, TypeError, AttributeError, RecursionError)
_on_one_line = json.JSONEncoder(ensure_ascii=False).encode


class Contents(NamedTuple):
    runs: list[Run]  # the sound ones. After a merge, a point can be there twice
    format: int = FORMAT
    damage: str = ""  # as in "this file …"
    line: int = 1
    advice: str = "restore it from git, or run the measurement again"


def encode(runs: list[Run]) -> bytes:
    """The inputs that all points share stand once, under their digest, which each point names."""
    shared = {k: v for k, v in runs[0].inputs.items() if all(run.inputs.get(k) == v for run in runs)}
    name = digest(json.dumps(shared).encode())[:8]
    points = [
        run.facts
        | {"inputs": {key: mark for key, mark in run.inputs.items() if key not in shared}}
        | {"shared": name, "value": run.value, "checksum": run.checksum(bool(run.files))}
        for run in runs
    ]
    return (_layout({"format": FORMAT, "inputs": {name: shared}, "points": points}, "") + "\n").encode()


def decode(path: str, data: bytes) -> Contents:
    if b"\n<<<<<<<" in data and (conflict := CONFLICT.search(data)):
        sides = [_decode_whole(path, CONFLICT.sub(rb"\%d" % side, data)) for side in (1, 2)]
        runs = [run for side in sides if side.format > 1 for run in side.runs]
        line = data.count(b"\n", 0, conflict.start()) + 1
        advice = "run 'measurepress measure', which keeps the sound points of both sides"
        return Contents(
            runs, max(min(side.format for side in sides), 2), "has a merge conflict", line, advice
        )
    return _decode_whole(path, data)


def _decode_whole(path: str, data: bytes) -> Contents:
    try:
        document = json.loads(data)
        if (stored := document["format"]) > FORMAT:
            message = f"this result has format {stored}, newer than {FORMAT}; upgrade measurepress"
            raise ProblemsFound(Problem(path, 1, message))
        return _format_1(document) if stored == 1 else _format_2_or_3(document, data)
    except MALFORMED as error:
        return Contents([], damage="is cut short or damaged", line=getattr(error, "lineno", 1))


def _format_2_or_3(document: dict[str, Any], data: bytes) -> Contents:
    """Format 2 named the files of a run, where format 3 counts them. `Run.of` takes either."""
    runs, edited, orphans = [], [], []
    for point in document["points"]:
        checksum, shared = point.pop("checksum"), document["inputs"].get(point.pop("shared"))
        if shared is None:
            orphans.append((point, checksum))
        elif run := _verified(point, checksum, [shared]):
            runs.append(run)
        else:
            edited.append(str(checksum))
    guesses = _once_shared(runs) if orphans else []
    for point, checksum in orphans:
        if run := _verified(point, checksum, guesses):
            runs.append(run)
        else:
            edited.append(str(checksum))
    if not edited:
        return Contents(runs, document["format"])
    start = data.rfind(b'"params"', 0, data.find(edited[0].encode()))
    return Contents(runs, document["format"], "was edited by hand", data.count(b"\n", 0, max(start, 0)) + 1)


def _verified(point: dict[str, Any], checksum: str, candidates: list[dict[str, Any]]) -> Run | None:
    """The point with the shared inputs that its checksum confirms."""
    runs = (Run.of(**point | {"inputs": shared | point["inputs"]}) for shared in candidates)
    return next((run for run in runs if run.checksum("identity" in point) == checksum), None)


def _once_shared(runs: list[Run]) -> list[dict[str, Any]]:
    """A clean merge can leave one branch's points without the shared inputs that the other's split up.

    They are then still what older points have in common.
    """
    inputs = [run.inputs for run in runs]
    common = [{key: mark for key, mark in a.items() if b.get(key) == mark} for a, b in pairwise(inputs)]
    return list({json.dumps(each, sort_keys=True): each for each in (*common, *inputs)}.values())[
        :MAX_GUESSES
    ]


def _format_1(document: dict[str, Any]) -> Contents:
    """Its inputs still mean what they meant then: `migration` translates them."""
    if document.pop("checksum") != digest(json.dumps(document).encode()):
        return Contents([], damage="was edited by hand")
    points = (point | {"inputs": document["inputs"] | point["inputs"]} for point in document["points"])
    return Contents([Run.of(**point, attached=[]) for point in points], format=1)


def _layout(value: Any, indent: str) -> str:
    """JSON with one row, or one list of numbers, to a line, so that a diff shows what changed."""
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    if CONTAINERS.isdisjoint(map(type, items)):
        flat = _on_one_line(value)
        if len(flat) < 160 or not items or not isinstance(value, dict):
            return flat
    inner = indent + " "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _layout(item, inner) for item in value) + f"\n{indent}]"
    lines = (f"{inner}{_on_one_line(k)}: {_layout(v, inner)}" for k, v in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"

"""A widget's data: exactly what its block names, at full precision, for each state of the controls."""

import base64
import json
import re
from decimal import Decimal
from typing import Any, NamedTuple

from measurepress.articles.article import Asset
from measurepress.articles.context import Context, Setting, setting_of
from measurepress.articles.mistakes import Mistake
from measurepress.articles.syntax.fields import Field
from measurepress.articles.values.scope import Needs, Scope, State, unwrapped
from measurepress.files import digest
from measurepress.measuring.imports.columns import Columns
from measurepress.measuring.results import measured_file
from measurepress.patterns import regex

LONGEST_SHOWN = 60
LOOKS_LIKE_A_VALUE = regex(r"[(-]*(\w+)(?:\.\w|\[|\s*\||\s+[-+*/]\s)")
LONG_NUMBER = regex(r"(?<![\d.])\d{16}")


class Part(NamedTuple):
    """One key of the data. Each has its own states, so that a large constant is not repeated."""

    name: str | None  # None if the data are one expression
    needs: Needs
    texts: dict[Setting, str]  # JSON


class WidgetData(NamedTuple):
    script: Asset
    files: list[Asset]
    needs: Needs
    cells: dict[Setting, list[list[str]]]


def read_data(field: Field | None, context: Context) -> WidgetData:
    files: dict[str, Asset] = {}
    given = _as_written(field)
    if field:
        _refuse_bare_values(given, "data", field, context.scope)
    parts = [_part(name, written, files, context) for name, written in given.items()]
    needs = Needs().plus(*(part.needs for part in parts))
    briefs = [{setting: _brief(text) for setting, text in part.texts.items()} for part in parts]

    def cells(state: State) -> list[list[str]]:
        rows = [["data", ""]]
        for part, brief in zip(parts, briefs, strict=True):
            rows.append([part.name or "all", brief[setting_of(state, sorted(part.needs.controls))]])
        return rows

    shipped = []
    for part in parts:
        lookup, variants = context.lookup(part.needs, part.texts)
        shipped.append(lookup | {"name": part.name, "variants": variants})
    script = _carrier("data", shipped)
    return WidgetData(script, list(files.values()), needs, context.in_each_state(needs, cells))


def _as_written(field: Field | None) -> dict[str | None, Any]:
    if not field or not field.code():
        return {}
    if not field.is_structured() and not re.match(r"\{(?!\{)", field.code()):
        return {None: f"{{{{ {unwrapped(field.code())} }}}}"}
    structure = field.structure()
    return {**structure} if isinstance(structure, dict) else {None: structure}


def _refuse_bare_values(written: Any, key: str, field: Field, scope: Scope) -> None:
    """`peak: now.peak` lacks its braces. A lone word may name a column, and quotes say that it is text."""
    if isinstance(written, dict):
        for name, item in written.items():
            _refuse_bare_values(item, name or key, field, scope)
    elif isinstance(written, list):
        for item in written:
            _refuse_bare_values(item, key, field, scope)
    elif isinstance(written, str) and "{{" not in written:
        start = LOOKS_LIKE_A_VALUE.match(written)
        is_value = (
            scope.knows(start[1]) if start else scope.is_let(written) or (written == key and scope.knows(key))
        )
        typed = re.search(rf"""(?m)(?:^|[:,\[-])\s*({re.escape(written)})\s*(?:$|[,\]}}#])""", field.raw)
        if is_value and typed:
            advice = f"did you mean {{{{ {written} }}}}? If it is text, put it in quotes"
            line = field.line + field.raw.count("\n", 0, typed.start(1))
            raise Mistake(f"'{key}' would be the text '{written}'; {advice}", line)


def require_exact(text: str, name: str) -> None:
    """Of JSON. A browser reads every number as a float, which cannot hold all the digits of a long one."""

    def check(digits: str) -> None:
        if Decimal(repr(float(digits))) != Decimal(digits):
            raise Mistake(
                f"'{name}' holds {digits[:40]}, which a browser would round; pass it as text, with"
                " | format('d'), or let it be rounded, with | float"
            )

    if LONG_NUMBER.search(text):
        json.loads(text, parse_int=check)


def _part(name: str | None, written: Any, files: dict[str, Asset], context: Context) -> Part:
    scope = context.scope

    def with_addresses(value: Any) -> Any:
        if isinstance(value, list | tuple | Columns):
            return [with_addresses(item) for item in value]
        if not isinstance(value, dict):
            return value
        path = measured_file(value)
        if not path:
            return {key: with_addresses(item) for key, item in value.items()}
        if path not in files:
            files[path] = _carrier("file", base64.b64encode(context.page.files.read(path)).decode())
        return {"$file": context.page.root + files[path].name}

    def as_json(state: State) -> str:
        try:
            text = json.dumps(
                with_addresses(scope.fill(written, state)), separators=(",", ":"), allow_nan=False
            )
        except ValueError:
            raise Mistake(f"'{name or 'data'}' holds a number that is not finite; leave it out") from None
        require_exact(text, name or "data")
        return text

    needs = scope.needs_within(written)
    return Part(name, needs, context.in_each_state(needs, as_json))


def _carrier(stem: str, payload: Any) -> Asset:
    """Data as a script, which is the one thing that a page opened from file:// may load."""
    text = json.dumps(payload, separators=(",", ":"))
    return Asset.of(stem, ".js", f"document.currentScript.payload={text};\n".encode())


def _brief(text: str) -> str:
    return text if len(text) <= LONGEST_SHOWN else f"data {digest(text.encode())[:8]}"

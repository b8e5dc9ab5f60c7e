"""One control, from its settings."""

import math
from typing import Any

from measurepress.articles.article import option_called
from measurepress.articles.blocks.labels import holds_math, texts_within
from measurepress.articles.blocks.let import require_spellable
from measurepress.articles.context import MAX_STATES
from measurepress.articles.mistakes import Mistake, refuse_unknown
from measurepress.articles.syntax.fields import SWITCHES, Field
from measurepress.articles.values.scope import Control, Scope, unwrapped
from measurepress.articles.values.wording import as_typed, is_number, show, with_minus
from measurepress.problems import suggest

KINDS = ("switch", "choice", "slider")
TOO_MANY = f"this control is over the limit of {MAX_STATES:,} states; give it fewer options"
# What other tools call the three settings of a range.
RANGE_WORDS = {
    "from": ("from", "min", "minimum", "start", "begin", "first", "low", "lower"),
    "to": ("to", "max", "maximum", "stop", "end", "last", "high", "upper", "until"),
    "step": ("step", "steps", "by", "increment", "stride", "interval"),
    "": ("value", "default", "initial", "label"),
}
ALSO_LABELS = frozenset({"low", "high", "lower", "upper", "first", "last", "default", "initial"})


def read_control(name: str, field: Field, scope: Scope) -> Control:
    spec = field.structure(fraction=as_typed)
    require_spellable(name)
    if not isinstance(spec, dict):
        raise Mistake(f"'{name}' needs indented settings, such as 'switch: off' or 'choice: [a, b]'")
    _refuse_loose_range(spec)
    refuse_unknown("control setting", spec, (*KINDS, "label", "start", "play"))
    kinds = [kind for kind in KINDS if kind in spec]
    if len(kinds) != 1:
        raise Mistake(f"'{name}' needs exactly one of switch, choice and slider")
    kind = kinds[0]
    if plays(spec) and kind != "slider":
        raise Mistake(f"only a slider can play; make '{name}' one, or remove 'play'")
    if isinstance(spec[kind], list | dict) and any(map(holds_math, texts_within(spec[kind]))):
        raise Mistake("an option is plain text, for it goes in the address; write it in Unicode, as in α²")
    if kind != "switch" and isinstance(spec[kind], str):
        spec[kind] = f"{{{{ {unwrapped(spec[kind])} }}}}"
    is_typed = isinstance(spec[kind], dict)
    if scope.needs_within(spec).controls:
        raise Mistake(f"the settings of '{name}' cannot follow another control; give it all of its options")
    spec = scope.fill(spec)
    label = show(spec.get("label", name), "the label")
    if kind == "switch":
        start = SWITCHES.get(str(spec.get("start", spec[kind])).lower())
        if start is None:
            raise Mistake("a switch starts as on or off")
        return Control(name, kind, label, [False, True], ["off", "on"], int(start))
    words, options = _options(_spelt_out(spec[kind], kind, is_typed), kind)
    wanted = spec.get("start", options[0])
    chosen = options.index(wanted) if wanted in options else option_called(words, str(wanted))
    if chosen is None:
        raise Mistake(f"'{wanted}' is not an option of {name}{suggest(str(wanted), words)}")
    return Control(name, kind, label, options, words, chosen)


def plays(spec: dict[str, Any]) -> bool:
    wanted = SWITCHES.get(str(spec.get("play", False)).lower())
    if wanted is None:
        raise Mistake("'play' is true or false")
    return wanted


def _spelt_out(given: Any, kind: str, is_typed: bool) -> Any:
    """The stops of a range. Anything else is returned as it is."""
    if not isinstance(given, dict):
        return given
    if kind == "slider" and "to" in given:
        return _stops(given)
    if is_typed and _is_meant_as_range(given, kind):
        raise Mistake(f"these would be the labels of options; for a range, write {_as_range(given)}")
    return given


def _is_meant_as_range(given: dict[str, Any], kind: str) -> bool:
    """`slider: {low: 1, high: 9}` has labels, and so has `choice: {min: 1, max: 9}`."""
    keys = {str(key).lower() for key in given}
    if kind == "choice":
        return {"from", "to"} <= keys
    range_words = {key for key in keys if _range_word(key) is not None}
    return "from" in keys or (len(range_words) > 0.7 * len(keys) and not range_words <= ALSO_LABELS)


def _range_word(key: str) -> str | None:
    return next((ours for ours, words in RANGE_WORDS.items() if str(key).lower() in words), None)


def _as_range(given: dict[str, Any]) -> str:
    ours = {_range_word(key): value for key, value in reversed(given.items())}
    settings = {"from": 0, "to": "…"} | {key: ours[key] for key in ("from", "to", "step") if key in ours}
    return f"'slider: {{{', '.join(f'{key}: {value}' for key, value in settings.items())}}}'"


def _refuse_loose_range(spec: dict[str, Any]) -> None:
    loose = {key: value for key, value in spec.items() if key != "start" and _range_word(key)}
    if loose:
        raise Mistake(f"unknown control setting '{next(iter(loose))}'; for a range, write {_as_range(loose)}")


def _stops(given: dict[str, Any]) -> list[Any]:
    for key in given:
        if key not in RANGE_WORDS and _range_word(key):
            raise Mistake(f"unknown slider setting '{key}'; did you mean '{_range_word(key)}'?")
    refuse_unknown("slider setting", given, ("from", "to", "step"))
    first, last, step = given.get("from", 0), given["to"], given.get("step", 1)
    if not all(map(is_number, (first, last, step))) or step <= 0 or last < first:
        raise Mistake("a slider needs numbers, with 'from' below 'to' and a 'step' above zero")
    if (last - first) / step >= MAX_STATES:
        raise Mistake(TOO_MANY)
    return [round(first + index * step, 12) for index in range(math.floor((last - first) / step + 1e-9) + 1)]


def _options(given: Any, kind: str) -> tuple[list[str], list[Any]]:
    if not isinstance(given, list | dict) or not given:
        raise Mistake(f"a {kind} needs a list of options")
    if len(given) > MAX_STATES:
        raise Mistake(TOO_MANY)
    if isinstance(given, dict):
        return [show(word) for word in given], list(given.values())
    words = {(show(option, "an option"), option): None for option in given}
    options = [option for _, option in words]
    if len({word for word, _ in words}) < len(words):  # rounding made two of them look alike
        return [with_minus(str(each)) if is_number(each) else str(each) for each in options], options
    return [word for word, _ in words], options

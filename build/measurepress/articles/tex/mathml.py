"""What can be read off MathML: its plain text, and about how wide it is."""

import re
import unicodedata
from collections.abc import Iterator
from html import unescape
from xml.etree.ElementTree import Element, fromstring

from measurepress.patterns import regex

RAISED = str.maketrans(
    "0123456789+−-=()abcdefghijklmnoprstuvwxyzT⊤*∗′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀᵀ**′"
)
LOWERED = str.maketrans("0123456789+−-=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ")
COMBINING = {"ˆ": "\u0302", "^": "\u0302", "˜": "\u0303", "~": "\u0303", "¯": "\u0304", "\u0332": "\u0305"}
COMBINING |= {"˙": "\u0307", "¨": "\u0308", "→": "\u20d7", "ˇ": "\u030c", "˘": "\u0306"}
INVISIBLE = regex("[\u2062\u2063\ufe00\ufe01]")
APPLIED = "\u2061"  # stands between a function's name and its argument
SPACED = frozenset("=≠≈≡∼≃≅∝<>≤≥≪≫→←↔⇒⇔↦∈∉⊂⊆≔")
LEAVES = ("mi", "mn", "mo", "mtext")
SCRIPTED = {"msub": "_", "msup": "^", "msubsup": "_^", "munder": "_", "mover": "^", "munderover": "_^"}
OWN_BASELINES = ("mfrac", "msqrt", "mroot", "mtable", "mtr", "mphantom", "mmultiscripts")
THIN_SPACE = 0.2  # in ems; up to here, a space may stand within a number
WIDE_TILDE = '<mo stretchy="true">~</mo></mover>'
TILDE_WIDTH = 0.5
EMS = {"em": 1.0, "rem": 1.2, "ex": 0.5, "px": 0.075}  # a rem is larger than the text in print


def parse(mathml: str) -> Element:
    return fromstring(re.sub(r"&(?!lt;|gt;|amp;|quot;)\w+;", lambda entity: unescape(entity[0]), mathml))


def with_wide_tildes(mathml: str) -> str:
    """Chromium does not stretch a tilde, so each is scaled to about the width of what it covers."""
    if WIDE_TILDE not in mathml:
        return mathml
    # An accent is its parent's last child, so the parents end in the order in which the tildes stand.
    parents = (each for each in _by_end(parse(mathml)) if each.tag == "mover")
    bases = (parent[0] for parent in parents if (parent[1].get("stretchy"), parent[1].text) == ("true", "~"))

    def scaled(_: re.Match[str]) -> str:
        scale = min(max(width(next(bases)) / TILDE_WIDTH, 1), 6)
        return f'<mo stretchy="false" style="scale:{scale:.1f} 1">˜</mo></mover>'

    return re.sub(WIDE_TILDE, scaled, mathml)


def _by_end(element: Element) -> Iterator[Element]:
    for child in element:
        yield from _by_end(child)
    yield element


def runs_of(formula: Element) -> list[str]:
    """The characters on each baseline. A space is a gap that shows, and "x" is anything tall."""
    runs: list[str] = []

    def on_baseline(element: Element) -> str:
        if element.tag in LEAVES:
            return INVISIBLE.sub("", "".join(element.itertext()))
        if element.tag == "mspace":
            return " " * (_length(element.get("width", "")) > THIN_SPACE)
        parts = [on_baseline(child) for child in element]
        if element.tag in SCRIPTED:
            runs.extend(parts[1:])
            is_beside = element.tag.startswith("ms") and parts[0][-1:].isalnum()
            return parts[0] + "x" * is_beside
        if element.tag not in OWN_BASELINES:
            return "".join(parts)
        runs.extend(["".join(parts)] if element.tag in ("msqrt", "mphantom") else parts)
        if element.tag == "mfrac" and "".join(parts).isdecimal():
            return "½"
        return " " if element.tag == "mphantom" else "x"

    return [on_baseline(formula), *runs]


def plain_text(element: Element) -> str:
    """For a title or the contents: 10³, √dₖ, (a+b)/2."""
    text = re.sub(rf"{APPLIED}(?=[(\[])", "", INVISIBLE.sub("", _text(element)))
    return " ".join(unicodedata.normalize("NFC", text.replace(APPLIED, " ")).split()).replace(" ;", ";")


def _text(element: Element) -> str:
    if element.tag in LEAVES:
        text = "".join(element.itertext())
        if element.tag == "mo" and text in SPACED:
            return f" {text} "
        return ", " if element.tag == "mo" and text == "," and element.get("rspace") != "0" else text
    parts = [_text(child) for child in element]
    if element.tag in SCRIPTED:
        return _with_scripts(element, parts)
    if element.tag == "mfrac" and _length(element.get("linethickness", "1em")):
        return "/".join(map(_grouped, parts))
    if element.tag == "msqrt":
        return f"√{_grouped(''.join(parts))}"
    if element.tag == "mroot":
        return f"{_script(parts[1], '^')}√{_grouped(parts[0])}"
    if element.tag in ("mspace", "mphantom"):
        return " " * (_length(element.get("width", "")) > 0.15)
    if element.tag in ("math", "mrow"):
        parts = _with_fractions_apart(element, parts)
    return {"mtable": "; ", "mtr": " ", "mfrac": ", "}.get(element.tag, "").join(parts)


def _with_fractions_apart(row: Element, parts: list[str]) -> list[str]:
    """Or 2\\frac{1}{2}x would read 21/2x."""
    for index, child in enumerate(row):
        neighbours = [*row[max(index - 1, 0) : index], *row[index + 1 : index + 2]]
        if child.tag == "mfrac" and any(other.tag not in ("mo", "mspace") for other in neighbours):
            parts[index] = f"({parts[index]})"
    return parts


def _with_scripts(element: Element, parts: list[str]) -> str:
    base, *scripts = parts
    if "true" in (element.get("accent"), element.get("accentunder")):
        mark = COMBINING.get(scripts[0].strip(), scripts[0].strip())
        if not unicodedata.combining(mark[:1] or " "):
            return base
        return (_grouped(base) if len(base) > 1 else base) + mark
    if element[0].tag in ("mfrac", "msup"):
        base = f"({base})"
    return base + "".join(map(_script, scripts, SCRIPTED[element.tag]))


def _script(text: str, sign: str) -> str:
    text, small = INVISIBLE.sub("", text).replace(" ", ""), RAISED if sign == "^" else LOWERED
    if all(ord(character) in small for character in text):
        return text.translate(small)
    return sign + (text if len(text) == 1 or text.isalpha() else f"({text})")


def _grouped(text: str) -> str:
    is_one_thing = re.fullmatch(r"[\d.]+|√?[^\W\d][^\x00-\x7f−×·⋅]*|[^\W\d]{3,}|\([^()]*\)", text)
    return text if is_one_thing else f"({text})"


def width(element: Element) -> float:
    """In ems. It errs on the wide side, for a formula that is printed too small is still whole."""
    if element.tag in LEAVES:
        return _leaf_width(element)
    if element.tag == "mspace":
        return max(0, _length(element.get("width", "")))
    if element.tag == "mtable":
        return _table_width(element)
    widths = [width(child) for child in element]
    if element.tag == "mfrac":
        return max(widths) + 0.3
    if element.tag in ("msub", "msup", "msubsup"):
        return widths[0] + 0.75 * max(widths[1:]) + 0.1
    if element.tag in SCRIPTED:
        limit = 0.75 * max(widths[1:])
        is_beside = element[0].tag == "mo" and element[0].get("movablelimits") != "false"
        return max(widths[0], limit) + (min(widths[0], limit) if is_beside else 0)
    size = re.search(r"font-size:(\d+)%", element.get("style", ""))
    frame = {"msqrt": 1.2, "mroot": 1.2, "menclose": 0.8, "mpadded": 0.4}.get(element.tag, 0)
    return (sum(widths) + frame) * (int(size[1]) / 100 if size else 1)


def _leaf_width(element: Element) -> float:
    text = INVISIBLE.sub("", "".join(element.itertext()))
    if element.tag != "mo":
        scale = 1.15 if len(element) else 1  # bold and fixed-width text
        return scale * sum(map(_letter_width, text))
    if text in "()[]{}|‖,.;!′/" or text == APPLIED:
        return 0.5
    return 1.7 if text in "∑∏∫⋃⋂⨁⟶⟹⟺⟵" else 1.35 * len(text)


def _letter_width(letter: str) -> float:
    if letter in "mwMW%…⋯∞" or unicodedata.east_asian_width(letter) in "WF":
        return 1.05
    if letter in "ijltr.,\u00a0":
        return 0.42
    return 0.62 if letter.islower() or letter.isdecimal() else 0.85


def _table_width(table: Element) -> float:
    columns: dict[int, float] = {}
    for row in table:
        for index, cell in enumerate(row):
            columns[index] = max(columns.get(index, 0), width(cell))
    return sum(columns.values()) + 0.9 * len(columns)


def _length(text: str) -> float:
    length = re.fullmatch(r"(-?\d*\.?\d+)([a-z]*)", text)
    return float(length[1]) * EMS.get(length[2], 1) if length else 0

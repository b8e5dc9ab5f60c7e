"""TeX in a chart's labels, written in Unicode. Plotly would need MathJax to typeset it."""

import re
import unicodedata
from contextlib import suppress
from functools import cache
from typing import Any

from measurepress.articles.mistakes import Mistake
from measurepress.articles.syntax.spans import VALUE
from measurepress.patterns import regex

FORMAT_KEYS = ("template", "format", "prefix", "suffix", "text_auto")  # in which a dollar is money
DOLLARS = r"\$(?![\s),.;])([^$]+)(?<![\s(/])\$(?!\d)"  # as in prose, "$3 to $9" is no formula
COMMANDS = (
    "alpha beta gamma delta epsilon eta theta lambda mu nu pi rho sigma tau phi psi omega Delta Sigma"
    " frac sqrt times cdot leq geq approx infty hat mathrm mathbf mathcal"
).split()
BARE = rf"(?<![\w:])(\\(?:{'|'.join(COMMANDS)})(?![a-zA-Z])(?:[_^]?\{{[^{{}}]*\}}|[_^]\w)*)"
TEX = regex(rf"{DOLLARS}|\\\((.+?)\\\)|{BARE}")
TOKEN = regex(r"\\[a-zA-Z]+|\\.|(?s:.)")
RAISED = dict(
    zip(
        "0123456789+−=()abcdefghijklmnoprstuvwxyzT⊤∘′*",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀᵀ°′*",
        strict=True,
    )
)
LOWERED = dict(zip("0123456789+−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
ACCENTS = {r"\hat": "\u0302", r"\bar": "\u0304", r"\tilde": "\u0303", r"\dot": "\u0307", r"\vec": "\u20d7"}
WORDS = (r"\text", r"\textrm", r"\mathrm", r"\mathit", r"\mathsf", r"\operatorname")
ALPHABETS = (r"\mathbb", r"\mathcal", r"\mathbf")
SYMBOLS = {"-": "−", "'": "′", "~": " ", r"\left": "", r"\right": "", r"\|": "‖", r"\ell": "ℓ", r"\top": "⊤"}
GAP = "\ue000"  # stands for a value while the TeX around it is read


class _NoUnicode(Exception):
    pass


def in_unicode(setting: Any, key: str = "", is_strict: bool = True) -> Any:
    """For what a writer typed. `{{ }}` stay as they are, so measured text is shown as it is.

    TeX that Unicode cannot write is a mistake or, if not `is_strict`, stays as it was typed.
    """
    if isinstance(setting, dict):
        return {name: in_unicode(item, str(name), is_strict) for name, item in setting.items()}
    if isinstance(setting, list):
        return [in_unicode(item, key, is_strict) for item in setting]
    if not isinstance(setting, str) or key.endswith(FORMAT_KEYS) or not TEX.search(setting):
        return setting

    def written(found: re.Match[str]) -> str:
        with suppress(_NoUnicode):
            return _formula(TOKEN.findall(found[1] or found[2] or found[3])[::-1]).strip()
        if not is_strict:
            return found[0]
        tex = found[0].replace(GAP, "{{ }}")[:40]
        advice = "say it more simply, as in α, x², x₁, √n or a/b, or put the formula in the caption"
        raise Mistake(f"a chart writes TeX in Unicode, which has no way to write '{tex}'; {advice}")

    values = (found[0] for found in VALUE.finditer(setting))
    return re.sub(GAP, lambda _: next(values, GAP), TEX.sub(written, VALUE.sub(GAP, setting)))


def _formula(tokens: list[str], in_words: bool = False) -> str:
    """Takes tokens from the end of the list, up to a closing brace."""
    text = ""
    while tokens and tokens[-1] != "}":
        text += _item(tokens, in_words)
    return text


def _item(tokens: list[str], in_words: bool = False) -> str:
    if not tokens or (token := tokens.pop()) in ("}", "&", r"\\"):
        raise _NoUnicode
    if token == "{":
        text = _formula(tokens, in_words)
        if not tokens:
            raise _NoUnicode
        tokens.pop()
        return text
    if token in ("^", "_") and not in_words:
        letters, table = _argument(tokens).replace(" ", ""), RAISED if token == "^" else LOWERED
        if not table.keys() >= set(letters):
            raise _NoUnicode
        return "".join(map(table.__getitem__, letters))
    if not token.startswith("\\"):
        return token if in_words else SYMBOLS.get(token, token)
    return _command(token, tokens)


def _command(name: str, tokens: list[str]) -> str:
    if name in WORDS:
        return _argument(tokens, in_words=True)
    if name in ALPHABETS:
        return _symbol(f"{name}{{{_argument(tokens)}}}")
    if name in ACCENTS and len(letter := _argument(tokens)) == 1:
        return unicodedata.normalize("NFC", letter + ACCENTS[name])
    if name == r"\sqrt" and tokens[-1:] != ["["]:
        return f"√{_bracketed(_argument(tokens))}"
    if name in (r"\frac", r"\tfrac", r"\dfrac"):
        fraction = f"{_bracketed(_argument(tokens))}/{_bracketed(_argument(tokens))}"
        following = next((token for token in reversed(tokens) if token != " "), "}")
        return fraction if following in "})+-=<>," else f"({fraction})"  # 1/2x would be another number
    return SYMBOLS[name] if name in SYMBOLS else _symbol(name)


def _argument(tokens: list[str], in_words: bool = False) -> str:
    while tokens[-1:] == [" "]:
        tokens.pop()
    return _item(tokens, in_words)


def _bracketed(text: str) -> str:
    return text if len(text) == 1 or re.fullmatch(r"[\d.]+", text) else f"({text})"


@cache
def _symbol(tex: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text
    from pylatexenc.latexwalker import get_default_latex_context_db

    spec = get_default_latex_context_db().get_macro_spec(tex[1:])
    takes_arguments = spec and getattr(spec.args_parser, "argspec", "")
    text = "" if takes_arguments else LatexNodes2Text().latex_to_text(tex)
    if not text:  # it leaves out what it does not know
        raise _NoUnicode
    return text

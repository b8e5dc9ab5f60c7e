"""Text and formulas from a page, written so that pdflatex shows them as they are, with no package."""

import re
import unicodedata

from measurepress.articles.markup.svg_reader import Tag
from measurepress.articles.tex.mathml import SCRIPTED
from measurepress.export.symbols import ACCENTS, ALPHABETS, MATH, MATH_ACCENTS, T1, TEXT
from measurepress.patterns import regex

HEADER = "% Written by measurepress. The next export replaces this file, and any edit with it.\n"
RAISED, LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵀ", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
PIECE = regex(f"[{RAISED}]+|[{LOWERED}]+|.[\u0300-\u036f]*")
LIGATURE = regex(r"(?<=-)(?=-)|(?<=')(?=')|(?<=,)(?=,)")  # TeX would draw each pair as one sign
AS_IN_MATH = regex(r"[A-Za-z0-9 !'()*+,./:;<=>?@\[\]|-]")


def from_text(text: str) -> str:
    """A character that only XeLaTeX or LuaLaTeX can draw stays as it is, and pdflatex names it and stops."""
    line = re.sub(r"[^\S\u00a0\u202f\u2009]+", " ", unicodedata.normalize("NFC", text))
    return LIGATURE.sub("{}", "".join(map(_piece, PIECE.findall(line))))


def _piece(piece: str) -> str:
    if piece in TEXT or piece.isascii():
        return TEXT.get(piece, piece)
    if math := _math(piece):
        return f"\\ensuremath{{{math}}}"
    written, *marks = list(unicodedata.normalize("NFD", piece))
    if not (written.isascii() and written.isalpha() and set(marks) <= ACCENTS.keys()):
        return piece
    for mark in marks:
        written = f"\\{ACCENTS[mark]}{{{written}}}"
    return T1 % written if "\\k" in written else written


def _math(piece: str) -> str:
    """Nothing, if it is not a sign or a letter of mathematics."""
    if piece in MATH:
        return MATH[piece]
    plain = unicodedata.normalize("NFKC", piece)
    if piece[0] in RAISED + LOWERED:
        return f"{{}}{'^' if piece[0] in RAISED else '_'}{{{_symbols(plain)}}}"
    if unicodedata.decomposition(piece[0]).startswith("<font>"):
        name = unicodedata.name(piece[0])
        alphabet = next((command for word, command in ALPHABETS.items() if word in name), "")
        return f"{alphabet}{{{_symbols(plain)}}}"
    base, *marks = list(unicodedata.normalize("NFD", piece))
    if base in MATH and len(marks) == 1 and (accent := (MATH_ACCENTS | {"\u0301": "\\acute"}).get(marks[0])):
        return f"{accent}{{{MATH[base]}}}"
    return ""


def _symbols(text: str) -> str:
    """Within a formula. A space ends each command's name."""
    written = (
        each if AS_IN_MATH.fullmatch(each) else _math(each) or _boxed(each) for each in PIECE.findall(text)
    )
    return "".join(re.sub(r"(\\[A-Za-z]+)$", r"\1 ", each) for each in written)


def _boxed(text: str) -> str:
    return f"\\mbox{{{written}}}" if (written := from_text(text)) else ""


def from_mathml(tag: Tag) -> str:
    """The article's own TeX could need its macros, or a package. The MathML needs neither."""
    children = [child for child in tag.children if isinstance(child, Tag)]
    parts = [from_mathml(child) for child in children]
    match tag.name:
        case "mi" if len(tag.words()) > 1:  # spaced as log is
            return f"\\mathop{{\\mathrm{{{_symbols(tag.words())}}}}}\\nolimits "
        case "mi" if tag.attributes.get("mathvariant") == "normal":
            return f"\\mathrm{{{_symbols(tag.words())}}}"
        case "mn":
            return _symbols(tag.words()).replace(",", "{,}")
        case "mi" | "mo":
            return _symbols(tag.words())
        case "mtext":
            return _boxed(tag.words())
        case "mspace":
            return "\\," * (not tag.attributes.get("width", "0").startswith("-"))
        case "annotation" | "mphantom":
            return ""
        case "mfrac" if re.fullmatch(r"0\D*", tag.attributes.get("linethickness", "")):
            return f"{{{parts[0]}\\atop {parts[1]}}}"
        case "mfrac":
            return f"\\frac{{{parts[0]}}}{{{parts[1]}}}"
        case "msqrt":
            return f"\\sqrt{{{''.join(parts)}}}"
        case "mroot":
            return f"\\sqrt[{{{parts[1]}}}]{{{parts[0]}}}"
        case "mover" if accent := MATH_ACCENTS.get(children[1].words().strip()):
            return f"{accent}{{{parts[0]}}}"
        case "munder" if children[1].words().strip() in MATH_ACCENTS:
            return f"\\underline{{{parts[0]}}}"
        case "mtable":
            columns = "c" * max((len(row.children) for row in children), default=1)
            return f"\\begin{{array}}{{{columns}}}" + "\\\\{}".join(parts) + "\\end{array}"
        case "mtr":
            return "&".join(parts)
        case name if name in SCRIPTED:
            scripts = (f"{sign}{{{part}}}" for sign, part in zip(SCRIPTED[name], parts[1:], strict=True))
            return f"{{{parts[0]}}}{''.join(scripts)}"
    return "".join(parts)

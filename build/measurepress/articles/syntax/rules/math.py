"""The marks around math, and how a formula is told from prices and from escaped brackets."""

import re

from measurepress.articles.syntax.nodes import Math
from measurepress.articles.syntax.spans import Rule, Spans
from measurepress.patterns import regex

ENVIRONMENT = (
    r"(?:equation|displaymath|align|alignat|flalign|eqnarray|gather|multline|aligned|alignedat|gathered|split"
    r"|d?array|d?r?cases|[pbBvV]?matrix|smallmatrix|subequations)\*?"
)
DEFINERS = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareMathOperator", "\\def\\")
BRACES = r"\{(?:\\.|[^{}\\]|%s)*+\}"
GROUP = BRACES % (BRACES % (BRACES % (BRACES % (BRACES % r"(?!)"))))  # braces within braces, five deep
DEFINITION = rf"\\[A-Za-z]+\*? ?(?:\{{\\\w+\}}|\\[A-Za-z]+)(?:#\d|\[[^\]\n]*\])* ?{GROUP}"
TEXT_WITH_MATH = r"\\(?:text\w*|mbox)\{(?:[^{}$\n]|\$[^$\n]*\$)*+\}"
IN_DOLLARS = rf"(?:{TEXT_WITH_MATH}|\\[^\n]|[^$\\`])++"
LABEL = regex(r"[ \t]*\n?\{:? ?#([^\s{}]+) ?\}")
MYST_LABEL = regex(r" ?\(([A-Za-z]\w*[_:-][\w:-]+)\)(?=[ \t]*(?:\n|\Z))")
COMMENT = regex(r"(?s)<!--(?:(?!<!--).)*?-->")
DOUBLED_BRACE = regex(r"(?<!\\)\\\\([{}])")
ESCAPED_SUBSCRIPT = regex(r"(?<![\\\s])\\_(?=\{[^}])|(?<=\})\\_(?=[^\W_](?!\w))")
FULL_STOP = regex(r"[.,;](?=[ \t]*(?:\n|\Z))")
COMMAND = regex(r"\\[A-Za-z]|[_^]\{")
PRICES = regex(r"\d[\d.,]*\w? [a-z]{2,} [^\\^_=]*")
WORDS = regex(r"[^\W\d_]{2}[.,:]?\s+[^\W\d_]{2}|[^\x00-\u2e7f]")  # two in a row, or Chinese and its like
LONG_WORD = regex(r"[^\W\d_]{3}")
DIFFERENTIAL = r"\bd[^\Woe\d_]\b"
NOT_WORDS = regex(rf"{DIFFERENTIAL}|\b(?:sin|cos|tan|log|ln|exp|mod)\b")
SHORT_PROSE = regex(r"\b(?:to|or|of|in|is)\b|[a-z]{2} (?:[\d.,]+\w?|[A-Z]{1,3})$")  # as in "$5 ou 10$"
BEFORE_DISPLAY = regex(r"(?:\A|\n)(?:\s*<(?:p|div|center)\b[^<>]*>)*[ \t]*\Z")
AFTER_DISPLAY = regex(r"[.,;:]?(?:\s*</(?:p|div|center)>|[ \t]*<!--.*?-->)*[ \t]*(?:\n|\Z)")


def _is_in_dollars(tex: str) -> bool:
    """Pandoc's rule tells "$3 to $9" from a formula. A space may stand inside the signs of evident TeX."""
    if tex[0] not in " \t\n),.;" and tex[-1] not in " \t\n(/":
        return not _is_between_prices(tex)
    if tex[0].isdecimal() or tex.startswith(("{{", ")")):  # "$5 for \LaTeX, and $x$"
        return bool(COMMAND.search(tex)) and not re.search(r"(?<![\\\w{])[^\W\d_]{2}", tex)
    if COMMAND.search(tex):
        return True
    is_padded = tex[0].isspace() and tex[-1].isspace()
    is_symbols = len(tex) < 200 and not LONG_WORD.search(tex) and not WORDS.search(tex)
    return is_symbols and bool(re.search(r"\w.*[=^_<>+(].*\w", tex) or (is_padded and _is_one_letter(tex)))


def _is_between_prices(tex: str) -> bool:
    """It takes a word of prose, for "$2 ab + c$" begins as a price does."""
    if not PRICES.fullmatch(tex):
        return False
    rest = NOT_WORDS.sub("x", tex)
    has_prose = LONG_WORD.search(rest) and (WORDS.search(rest) or not re.search("[+<>]| - ", rest))
    return bool(has_prose or SHORT_PROSE.search(rest))


def _is_in_parentheses(tex: str) -> bool:
    """Some editors escape every parenthesis of prose. One word is the name of a quantity, as in TeX."""
    if COMMAND.search(tex) or re.search(r"[=^]", tex):
        return True
    is_aside = re.fullmatch(r"[A-Z]?[a-z]{4,}[.!?]|(?:19|20)\d\d|\W+", tex.strip())
    return not is_aside and not WORDS.search(re.sub(DIFFERENTIAL, "x", tex))


def _is_in_brackets(tex: str) -> bool:
    r"""`\[1\]` and `\[CLS\]` are escaped brackets."""
    if COMMAND.search(tex) or tex.lstrip(" ").startswith("\n"):
        return True
    if WORDS.search(tex) or tex.startswith(("^", "@", "!")):
        return False
    if re.search(r"\S\s*[=^]\s*\S", tex):
        return True
    is_padded = tex[0] == tex[-1] == " " and re.search("[A-Za-z]", tex)
    has_sign = re.search(r"(?<!\\)_\w|\w\s*[+<>]\s*\w|\w\(\w", tex)
    return bool(is_padded or has_sign) and not LONG_WORD.search(tex)


def _is_one_letter(tex: str) -> bool:
    return len(tex.strip()) == 1 and tex.strip().isalpha()


def _stands_alone(text: str, start: int, end: int, tex: str) -> bool:
    """Whether `$$…$$` has lines of its own. In the middle of a sentence it is inline."""
    if tex.lstrip(" ").startswith("\n") or tex.rstrip(" ").endswith("\n") or "\\\\" in tex:
        return True
    line_start = text.rfind("\n", max(0, start - 200), start)
    before = text[line_start if line_start >= 0 else max(0, start - 200) : start]
    return bool(BEFORE_DISPLAY.search(before) and AFTER_DISPLAY.match(text, end))


def _undoubled(tex: str) -> str:
    r"""TeX between `\\(` and `\\)` was written to pass through a Markdown that takes one backslash off."""
    return re.sub(r"\\(\\\\\\|\\(?=[A-Za-z{}|,;!%])|_)", lambda escaped: escaped[1][:2], tex)


def _without_markdown(tex: str) -> str:
    r"""Takes out comments, and the backslashes that only kept another tool's Markdown from `_{` and `\{`."""
    if "-->" in tex:
        tex = COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), tex)
    if "\\begin" not in tex and set(DOUBLED_BRACE.findall(tex)) == {"{", "}"}:
        tex = DOUBLED_BRACE.sub(r"\\\1", tex)
    return ESCAPED_SUBSCRIPT.sub("_", tex) if "\\_" in tex else tex


def _formula(spans: Spans, tex: str, display: bool) -> str:
    tex = _without_markdown(tex)
    label = spans.take(LABEL) or (spans.take(MYST_LABEL) if display else None)
    if (display or label) and (stop := spans.take(FULL_STOP)):  # or it would have a line of its own
        tex += stop[0]
    return spans.stash.token(Math(spans.line, tex, display or bool(label), label[1] if label else ""))


def _inline(spans: Spans, match: re.Match[str]) -> str:
    return _formula(spans, match[1], display=False)


def _in_dollars(spans: Spans, match: re.Match[str]) -> str | None:
    return _formula(spans, match[1], display=False) if _is_in_dollars(match[1]) else None


def _in_double_dollars(spans: Spans, match: re.Match[str]) -> str:
    if match[0] == "$$":
        return spans.refuse("this $$ is never closed; end it with $$, or write \\$ for a dollar sign")
    if not match[1]:
        return match[0]
    display = not spans.is_title and _stands_alone(spans.text, match.start(), match.end(), match[1])
    return _formula(spans, match[1], display)


def _in_brackets(spans: Spans, match: re.Match[str]) -> str | None:
    is_doubled = match[0].startswith("\\\\")
    tex, display = _undoubled(match[1]) if is_doubled else match[1], match[0].endswith("]")
    is_math = _is_in_brackets(tex) if display else _is_in_parentheses(tex)
    return _formula(spans, tex, display) if is_math else None


def _unclosed_bracket(spans: Spans, match: re.Match[str]) -> str:
    closer = match[0].translate(str.maketrans("([", ")]"))
    return spans.refuse(f"this {match[0]} is never closed; end it with {closer}")


def _environment(spans: Spans, match: re.Match[str]) -> str:
    return _formula(spans, match[0], display=True)


def _command(spans: Spans, match: re.Match[str]) -> str:
    if spans.pieces[-1].endswith("~"):  # "Eq.~\ref{a}"
        spans.pieces[-1] = f"{spans.pieces[-1][:-1]}\u00a0"
    return spans.stash.token(Math(spans.line, match[0]))


INLINE_RULES = [
    Rule("\\$$", r"\\\$\$([^$\n]+)(?<!\\)\$\$", _inline),  # kramdown's
    Rule("\\$", r"\\\$", lambda spans, _: spans.literal("$")),
    Rule("$`", r"\$`([^`]+)`\$", _inline),
    Rule("$$", r"\$\$(?!\$)(?:((?s:.+?))\$\$)?|\${3,}", _in_double_dollars),
    Rule("$", rf"\$({IN_DOLLARS})\$(?!\d|\{{\{{)", _in_dollars),
    Rule("\\(", r"\\\(((?:[^\\`]|\\[^()])++)\\\)", _in_brackets),
]
RULES = [
    *INLINE_RULES,
    Rule("\\[", r"\\\[((?:[^\\`]|\\[^\[\]])++)\\\]", _in_brackets),
    Rule("\\\\(", r"\\\\\(((?:(?!\\\\[()])[^`])++)\\\\\)", _in_brackets),
    Rule("\\\\[", r"\\\\\[((?:\\{4}|(?!\\\\[\[\]])[^`])++)\\\\\]", _in_brackets),
    Rule("\\", r"\\\\?[(\[](?=\s*(?:\n|[^\s\\]{0,20}\\[A-Za-z]{2}))", _unclosed_bracket),
    Rule("\\begin", rf"\\begin\{{({ENVIRONMENT})\}}(?s:.*?)(?:\\end\{{\1\}}|\Z)", _environment),
    *(Rule(definer, DEFINITION, _command) for definer in DEFINERS),
    Rule("\\", r"\\(?:eq)?ref\{[^{}\n]+\}", _command),
]

"""The text within a formula, which may itself hold math and colours."""

import re
from collections.abc import Callable

from measurepress.articles.tex.holes import Holes, Value
from measurepress.articles.tex.tokens import Reader, Token, Tokens, bad_math, braced, spelling

TEXT_COMMANDS = (r"\text", r"\textbf", r"\textit", r"\texttt", r"\textsf", r"\textsc", r"\emph")
SWITCHES = {r"\bf": r"\textbf", r"\it": r"\textit", r"\em": r"\emph", r"\tt": r"\texttt", r"\sf": r"\textsf"}
SWITCHES |= {r"\sc": r"\textsc", r"\rm": r"\text", r"\bfseries": r"\textbf", r"\itshape": r"\textit"}
SIZES = {r"\tiny": 50, r"\scriptsize": 70, r"\footnotesize": 80, r"\small": 90, r"\normalsize": 100}
SIZES |= {r"\large": 120, r"\Large": 144, r"\LARGE": 173, r"\huge": 207, r"\Huge": 249}
ACCENTS = frozenset(r"""\' \` \" \^ \~ \= \. \c \v \u \H \r""".split())
MATH = {"$": "$", r"\(": r"\)"}
MATH_COMMANDS = frozenset(
    r"\ref \eqref \ensuremath \hspace \mathbf \mathrm \mathit \mathcal \mathbb \boldsymbol".split()
)
LINE_BREAK = "\n"


class Text:
    """math-core takes only plain words in \\text, so all else is set between runs of those."""

    def __init__(self, holes: Holes, math: Callable[[Tokens, int], Tokens]) -> None:
        self.holes, self.math = holes, math

    def rewrite(self, tokens: Tokens, fonts: Tokens) -> Tokens:
        reader, done, run = Reader(tokens), [], list[Token]()
        while reader:
            token = reader.take()
            other = self._other_than_words(token, reader, fonts)
            if other is None:
                run += self._words(token, reader)
                continue
            done += _in_fonts(run, fonts) + other
            run = []
            if token.text in SWITCHES:
                fonts = [*fonts, token._replace(text=SWITCHES[token.text])]
        return done + _in_fonts(run, fonts)

    def _words(self, token: Token, reader: Reader) -> Tokens:
        if token.is_value:
            return [self.holes.add(Value(token.text[2:-2].strip()), token.line)]
        if token.text in ("_", "^", "&", '"') or token.text[0] == "#":
            return [self.holes.add(token.text, token.line)]
        if token.text in ACCENTS:
            return [token, *braced(reader.argument(token), token.line)]
        return [token]

    def _other_than_words(self, token: Token, reader: Reader, fonts: Tokens) -> Tokens | None:
        text, line = token.text, token.line
        if text in MATH:
            return self.math(reader.until(MATH[text], token), line)
        if text in MATH_COMMANDS:
            return self.math([token, *braced(reader.argument(token), line)], line)
        if text == "{":
            return braced(self.rewrite(reader.until("}", token), fonts), line)
        if text in TEXT_COMMANDS:
            return braced(self.rewrite(reader.argument(token), [*fonts, token]), line)
        if text in (r"\textcolor", r"\colorbox"):
            colour = colour_of(token, reader, self.holes)
            return braced([colour, *self.rewrite(reader.argument(token), fonts)], line)
        if text == r"\color":
            return [colour_of(token, reader, self.holes)]
        if text in SIZES:
            reader.skip_spaces()
            return [self.holes.style(f"font-size:{SIZES[text]}%", line)]
        if text in SWITCHES:
            reader.skip_spaces()
            return []
        return [Token(LINE_BREAK, line)] if text == "\\\\" else None


def _in_fonts(run: Tokens, fonts: Tokens) -> Tokens:
    for font in reversed(fonts) if run else ():
        run = [font, *braced(run, font.line)]
    return run


def colour_of(command: Token, reader: Reader, holes: Holes) -> Token:
    """Reads a colour, and gives the switch to it. Names mean what they do on the web."""
    from tinycss2.color3 import RGBA, parse_color

    model, name = reader.option(command), spelling(reader.argument(command))
    colour = parse_color(f"#{name}" if re.fullmatch("[0-9A-Fa-f]{6}", name) else name)
    if not isinstance(colour, RGBA):
        if command.text == r"\colorbox":
            raise bad_math(f"unknown colour '{name}'; write it as #rrggbb", command.line)
        option = f"[{spelling(model)}]" if model else ""
        return Token(rf"\color{option}{{{name}}}", command.line)
    code = "".join(f"{round(255 * min(1, max(0, part))):02X}" for part in colour[:3])
    if command.text == r"\colorbox":
        return holes.style(f"padding:0.15em;background-color:#{code};--ground:#{code}", command.line)
    return holes.style(f"color:#{code};--tint:#{code}", command.line)

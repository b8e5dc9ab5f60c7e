"""Rewrites the TeX that KaTeX and MathJax accept as the TeX that math-core does."""

from collections.abc import Callable

from measurepress.articles.mistakes import Mistake
from measurepress.articles.syntax.nodes import MAX_DEPTH, TOO_DEEP
from measurepress.articles.tex import environments
from measurepress.articles.tex.environments import Row, joined, stacked
from measurepress.articles.tex.holes import Holes, Reference, Value
from measurepress.articles.tex.text import LINE_BREAK, SIZES, TEXT_COMMANDS, Text, colour_of
from measurepress.articles.tex.tokens import Reader, Token, Tokens, bad_math, braced, spelling
from measurepress.patterns import regex

LENGTH = regex(r"\s*[-+]?[\d.]+\s*(?:pt|em|ex|mm|cm|in|mu|px)\s*")
CLOSERS = {"}": "{", r"\end": r"\begin", r"\right": r"\left"}
OPERATOR_NAME = regex(r"(?:[^\\_^{}]|\\[,;:! _])*")


class Rewriter:
    def __init__(self, holes: Holes, display: bool) -> None:
        self.holes, self.display = holes, display
        self._depth = 0
        self._outer_row = Row()  # a label belongs to it, however deep the label stands
        self._commands: dict[str, Callable[[Token, Reader], Tokens]] = {
            **dict.fromkeys(TEXT_COMMANDS, self._text),
            **dict.fromkeys(SIZES, self._size),
            **dict.fromkeys((r"\ref", r"\eqref"), self._reference),
            **dict.fromkeys((r"\label", r"\tag", r"\nonumber"), self._numbering),
            **dict.fromkeys((r"\mathop", r"\operatorname"), self._operator),
            **dict.fromkeys((r"\color", r"\textcolor", r"\colorbox"), self._colour),
            **dict.fromkeys((r"\hspace", r"\vspace", r"\smash", r"\require", r"\ensuremath"), self._layout),
            r"\rule": self._rule,
            r"\verb": self._verbatim,
            "{": self._group,
            r"\left": self._fenced,
            r"\begin": self._environment,
        }

    def rows(
        self, reader: Reader, closer: str = "", opener: Token | None = None, in_table: bool = False
    ) -> list[Row]:
        """Reads up to the closer, or to the end. Empty rows are left out."""
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise Mistake(TOO_DEEP)
        rows = [self._new_row()]
        while reader:
            token, row = reader.take(), rows[-1]
            if token.text == closer:
                break
            if token.text == "\\\\":
                reader.discard_option(LENGTH)
                rows.append(self._new_row() if row.has_content() else rows.pop())
            elif token.text in CLOSERS:
                raise _unmatched(token, opener, closer)
            elif token.text in self._commands:
                row.tokens += self._commands[token.text](token, reader)
            elif token.is_value:
                row.tokens.append(self._value(token, row, reader))
            else:
                if token.text == "&":
                    row.tabs.append(len(row.tokens))
                row.tokens.append(token)
        else:
            if opener:
                raise bad_math(f"this {opener.text} is never closed; end it with {closer}", opener.line)
        self._depth -= 1
        if len(rows) == 1 and not in_table:
            _refuse_ampersands(rows[0])
        return _without_empty_end(rows)

    def math(self, tokens: Tokens, line: int) -> Tokens:
        """As one group."""
        return braced(stacked(self.rows(Reader(tokens)), line), line)

    def _new_row(self) -> Row:
        row = Row()
        if self._depth == 1:
            self._outer_row = row
        return row

    def _value(self, token: Token, row: Row, reader: Reader) -> Token:
        before = next((earlier.text for earlier in reversed(row.tokens) if earlier.text != " "), "")
        value = Value(
            token.text[2:-2].strip(),
            is_base=reader.upcoming() in ("^", "!") and before not in ("_", "^"),
            is_divisor=before in ("/", r"\div"),
        )
        return self.holes.add(value, token.line)

    def _group(self, brace: Token, reader: Reader) -> Tokens:
        if reader.upcoming().startswith("{{"):
            inside = reader.until("}", brace)
            alone = [token for token in inside if token.text != " "]
            if len(alone) == 1:  # what follows the braces then applies to the value
                return [self._value(alone[0], Row(), reader)]
            return self.math(inside, brace.line)
        return braced(stacked(self.rows(reader, "}", brace), brace.line), brace.line)

    def _fenced(self, left: Token, reader: Reader) -> Tokens:
        delimiter = reader.argument(left)
        inside = stacked(self.rows(reader, r"\right", left), left.line)
        return [left, *delimiter, *inside, left._replace(text=r"\right")]

    def _environment(self, begin: Token, reader: Reader) -> Tokens:
        name = spelling(reader.argument(begin))
        opening, closing = environments.inner_form(name, begin, reader)
        rows = self.rows(reader, r"\end", begin, in_table=True)
        environments.expect_end(name, begin, reader)
        body = joined(environments.in_two_columns(rows) if name.startswith("eqnarray") else rows, begin.line)
        table = [Token(opening, begin.line), *body, Token(closing, begin.line)]
        if "small" in name:
            return braced([self.holes.style("font-size:75%", begin.line), *table], begin.line)
        return table

    def _text(self, command: Token, reader: Reader) -> Tokens:
        tokens = Text(self.holes, self.math).rewrite(reader.argument(command), [command])
        rows = [Row()]
        for token in tokens:
            if token.text == LINE_BREAK:
                rows.append(Row())
            else:
                rows[-1].tokens.append(token)
        return braced(stacked(rows, command.line), command.line)

    def _size(self, command: Token, reader: Reader) -> Tokens:
        return [self.holes.style(f"font-size:{SIZES[command.text]}%", command.line)]

    def _reference(self, command: Token, reader: Reader) -> Tokens:
        reference = Reference(spelling(reader.argument(command)), command.line, command.text == r"\eqref")
        stand_in = self.holes.add(reference, command.line)
        return braced([command._replace(text=r"\text"), stand_in], command.line)

    def _numbering(self, command: Token, reader: Reader) -> Tokens:
        if command.text == r"\label":
            self._outer_row.labels.append(Token(spelling(reader.argument(command)), command.line))
        elif command.text == r"\tag":
            is_bare = reader.accept("*")
            tag = reader.argument(command)
            self._outer_row.tags.append([command._replace(text="*" if is_bare else "("), *tag])
        else:
            self._outer_row.unnumbered = True
        return []

    def _operator(self, command: Token, reader: Reader) -> Tokens:
        line, is_starred = command.line, reader.accept("*")
        name = reader.argument(command)
        if command.text == r"\operatorname":
            if OPERATOR_NAME.fullmatch(spelling(name)):
                return [Token(command.text + "*" * is_starred, line), *braced(name, line)]
            name = [Token(r"\mathrm", line), *braced(name, line)]
        operator = [Token(r"\mathop", line), *self.math(name, line)]
        has_limits = self.display and (is_starred or command.text == r"\mathop")
        has_limits = reader.accept(r"\limits") or (not reader.accept(r"\nolimits") and has_limits)
        while has_limits and reader.upcoming() in ("_", "^"):
            reader.skip_spaces()
            side = r"\underset" if reader.take().text == "_" else r"\overset"
            limit = self.math(_script(command, reader), line)
            operator = [Token(side, line), *limit, *braced(operator, line)]
        return operator

    def _colour(self, command: Token, reader: Reader) -> Tokens:
        line, colour = command.line, colour_of(command, reader, self.holes)
        if command.text == r"\color":
            return [colour]
        inside = braced(reader.argument(command), line)
        if command.text == r"\colorbox":
            inside = [Token(r"\text", line), *inside]
        return braced([colour, *self.math(inside, line)], line)

    def _rule(self, command: Token, reader: Reader) -> Tokens:
        reader.option(command)
        width, height = reader.argument(command), spelling(reader.argument(command))
        if not LENGTH.fullmatch(height):
            raise bad_math(f"'{height}' is not a length; write one such as 0.4pt", command.line)
        ink = self.holes.style(f"border-top:{height.replace(' ', '')} solid", command.line)
        return braced([ink, command._replace(text=r"\hspace"), *braced(width, command.line)], command.line)

    def _verbatim(self, command: Token, reader: Reader) -> Tokens:
        text = spelling(reader.until(spelling(reader.argument(command)), command))
        return braced([command._replace(text=r"\texttt"), self.holes.add(text, command.line)], command.line)

    def _layout(self, command: Token, reader: Reader) -> Tokens:
        reader.accept("*")
        reader.option(command)
        argument = reader.argument(command)
        if command.text == r"\hspace":
            return [command, *braced(argument, command.line)]
        return self.math(argument, command.line) if command.text in (r"\smash", r"\ensuremath") else []


def _refuse_ampersands(row: Row) -> None:
    """With nothing to align, the & of "R&D" would vanish. That of "a &= b" may."""
    for tab in row.tabs:
        if not spelling(row.tokens[tab + 1 : tab + 3]).startswith("="):
            raise bad_math(r"this & aligns nothing; write \& for the character", row.tokens[tab].line)


def _without_empty_end(rows: list[Row]) -> list[Row]:
    if len(rows) > 1 and not rows[-1].has_content():
        last = rows.pop()
        rows[-1].labels += last.labels
        rows[-1].tags += last.tags
    return rows


def _script(command: Token, reader: Reader) -> Tokens:
    """A subscript may go without braces even if it is a command with an argument."""
    script = reader.argument(command)
    if len(script) == 1 and script[0].text.startswith((r"\math", r"\text", r"\bm", r"\bold")):
        return [*script, *braced(reader.argument(command), command.line)]
    return script


def _unmatched(token: Token, opener: Token | None, closer: str) -> Mistake:
    if opener:
        return bad_math(f"this {opener.text} is never closed; end it with {closer}", opener.line)
    return bad_math(f"this {token.text} has no {CLOSERS[token.text]}; add that, or remove it", token.line)

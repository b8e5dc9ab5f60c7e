"""The `key: value` lines of front matter and of blocks.

Plain YAML would misread `title: Why #1 wins`, `title: No` and `y: on`. So the top level is split here,
and a value is read as text or as YAML according to its key.
"""

import re
import textwrap
from collections.abc import Callable
from typing import Any, NamedTuple

from measurepress.articles.mistakes import Mistake, Mistakes
from measurepress.articles.placeholders import fill_placeholders, placeholder
from measurepress.articles.syntax.line_joins import join_lines
from measurepress.articles.syntax.nodes import MAX_DEPTH, TOO_DEEP
from measurepress.patterns import regex

KEY = regex(r"""["']?([^\W\d][\w-]*)["']?[ \t]*:[ \t]*(.*)""")
QUOTED = regex(r""""(?:\\.|[^"\\])*"|'(?:''|[^'])*'""", re.DOTALL)
COMMENT = regex(r"""("[^"\n]*"|'[^'\n]*')|(?:^|[ \t])#(?:[ \t].*)?$""", re.MULTILINE)
LABEL = regex(r"""(?<=  label: )[^"'\n].*: .*""")
NUMBER = regex(r"-?(?:0|[1-9]\d{0,17})(\.\d+)?([eE][-+]?\d{1,2})?|-?(\.\d+)")
IN_DOLLARS = regex(r'\$[^$\n"]+\$')
TEX_BACKSLASH = regex(r"(?<!\\)\\(?=[A-Za-z])")  # in double quotes, YAML reads \theta as a tab and "heta"
WORDS = {"true": True, "false": False, "null": None}
SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Field(NamedTuple):
    line: int
    raw: str

    def text(self) -> str:
        raw = self.raw.strip()
        if (quoted := QUOTED.match(raw)) and not COMMENT.sub("", raw[quoted.end() :]).strip():
            inner = " ".join(_on_one_line(quoted[0][1:-1]).split())
            # Other backslashes stay, for they are more likely TeX than YAML.
            return re.sub(r'\\(["\\])', r"\1", inner) if raw[0] == '"' else inner.replace("''", "'")
        return _on_one_line(re.sub(r"\A[>|][-+]?[ \t]*\n", "", raw)).strip()

    def code(self) -> str:
        """Text that may be followed by a comment, such as an expression or a date."""
        return Field(self.line, COMMENT.sub(lambda match: match[1] or "", self.raw)).text()

    def is_structured(self) -> bool:
        """Whether it is written as a list or a group."""
        first, _, rest = COMMENT.sub(lambda match: match[1] or "", self.raw).partition("\n")
        if first.strip():
            return first.strip().startswith(("[", "{")) and not first.strip().startswith("{{")
        return rest.strip().startswith(("[", "{", "-")) or bool(KEY.match(rest.strip()))

    def switch(self) -> bool:
        if (word := self.code().lower()) not in SWITCHES:
            raise Mistake(f"'{word}' is neither true nor false", self.line)
        return SWITCHES[word]

    def structure(self, typed: bool = True, fraction: Callable[[str], float] = float) -> Any:
        """The value as YAML, in which `{{ }}` and `#1` are ordinary text. `fraction` reads 0.50."""
        import yaml

        from measurepress.articles.syntax.commas import refuse_stray_commas
        from measurepress.articles.syntax.spans import VALUE

        hidden: list[str] = []

        def hide(match: re.Match[str]) -> str:
            hidden.append(match[0])
            return placeholder(len(hidden) - 1)

        def convert(node: yaml.Node, is_key: bool = False) -> Any:
            if typed:
                refuse_stray_commas(node, source, self.line)
            if isinstance(node, yaml.SequenceNode):
                return [convert(item) for item in node.value]
            if isinstance(node, yaml.MappingNode):
                mapping = {str(convert(key, True)): convert(value) for key, value in node.value}
                if len(mapping) < len(node.value):
                    raise Mistake("a key is given twice here; remove one", self.line + node.start_mark.line)
                return mapping
            text = fill_placeholders(node.value, hidden)
            return (
                text if is_key or not typed or getattr(node, "style", None) else _plain_scalar(text, fraction)
            )

        source = re.sub(r"#(?=\S)", hide, VALUE.sub(hide, LABEL.sub(hide, self.raw))).expandtabs(4)
        source = IN_DOLLARS.sub(lambda tex: TEX_BACKSLASH.sub(hide, tex[0]), source)
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        try:
            depth = 0
            for event in yaml.parse(source, loader):
                depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(
                    event, yaml.CollectionEndEvent
                )
                if depth > MAX_DEPTH:
                    raise Mistake(TOO_DEEP, self.line)
                if isinstance(event, yaml.AliasEvent):
                    raise Mistake("YAML aliases (*name) are not allowed; write the value out", self.line)
            top = yaml.compose(source, loader)
        except yaml.YAMLError as error:
            mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "bad character")
            if "nesting" in str(problem):
                raise Mistake(TOO_DEEP, self.line) from None
            line = self.line + min(mark.line if mark else 0, self.raw.rstrip().count("\n"))
            raise Mistake(
                f"this is not valid YAML ({problem}); put text with : or [ or a comma in quotes", line
            ) from None
        return convert(top) if top else None


def _on_one_line(text: str) -> str:
    return join_lines(re.split(r"[ \t]*\n\s*", text), " ") if "\n" in text else text


def _plain_scalar(text: str, fraction: Callable[[str], float]) -> Any:
    if number := NUMBER.fullmatch(text):
        return fraction(text) if any(number.groups()) else int(text)
    return WORDS.get(text.lower(), text) if text else None


def split_fields(
    lines: list[str], first_line: int, mistakes: Mistakes, fold: bool = True, keys: re.Pattern[str] = KEY
) -> dict[str, Field]:
    """With `fold`, `Title:` is `title:`."""
    found: dict[str, tuple[int, list[str]]] = {}
    current: list[str] | None = None
    for number, text in enumerate(textwrap.dedent("\n".join(lines)).split("\n"), first_line):
        text = text.replace("\u00a0", " ") if text.partition(":")[2].startswith("\u00a0") else text
        if key := keys.fullmatch(text) or KEY.fullmatch(text):
            name, current = key[1].lower() if fold else key[1], [key[2]]
            if name in found:
                mistakes.add(number, f"'{name}' is already given on line {found[name][0]}; remove one")
            found[name] = number, current
        elif not text.strip() or text.startswith("#"):
            if current:
                current.append("")
        elif current and text[0] in " \t-]}":
            current.append(text)
        else:
            mistakes.add(number, "expected 'key: value' here; indent the line if it continues the one above")
    return {name: Field(line, "\n".join(raw)) for name, (line, raw) in found.items()}

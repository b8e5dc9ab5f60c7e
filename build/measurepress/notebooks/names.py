"""Which variables a notebook's text names, and which measurements its code loads.

This is asked on every build, before any Markdown is parsed, so it only picks out the places where an
expression can stand. A name that it misses is reported by the page as unknown.
"""

import re
from collections.abc import Collection, Iterator

from measurepress.notebooks.cells import Cell, Notebook
from measurepress.patterns import regex

FENCED = regex(r"(?m)^[ \t>]*(`{3,}|~{3,})[ \t]*\{?(\w*).*\n((?s:.*?))^[ \t>]*\1")
# Comments and code, and the double braces of TeX, as in x^{{n}}.
UNPUBLISHED = regex(r"<!--(?s:.*?)-->|(`+)[^`\n].*?\1|(?:[_^]|\\[A-Za-z]+)\{\{(?! )|\\\{\{")
IN_TEXT = regex(
    r"""\{\{((?:(?!\}\}|\{\{|\n\n)(?s:.))*)\}\}"""
    r"""|\{\s*check\s*[=:]\s*(?:"([^"]+)"|'([^']+)')|:{3,} *when (.*)""",
    re.IGNORECASE,
)
BLOCKS = ("chart", "controls", "figure", "let", "listing", "table", "tokens", "widget")
FIELD = regex(r"(?m)^([ \t]*)[\"']?(\w+)[\"']?[ \t]*:(.*(?:\n\1[ \t]+.*)*)")
OPTIONS = regex(r"\b(?:choice|slider)\s*:\s*([^\W\d].*)")
# What is left of an expression without these is its names: texts, keys, filters, tests and keywords.
NO_NAME = regex(r""""[^"]*"|'[^']*'|[.|]\s*\w+|\bis\s+(?:not\s+)?\w+|\w+\s*=(?!=)|\s#\s.*""")
NAME = regex(r"\b[^\W\d]\w*")
KEYWORDS = frozenset("and or not in is if else true false none True False None".split())
NO_VARIABLE = regex(r'''(?s:""".*?"""|\'\'\'.*?\'\'\')|"[^"\n]*"|'[^'\n]*'|#.*|\.\w+''')
TEXT_OR_COMMENT = regex(r"""("[^"\n]*"|'[^'\n]*')|#.*""")
DEFINES_ANY = regex(r"(?m)import\s*\*|^\s*%(?:run|store|pylab)|\b(?:globals|exec)\(")
LOAD = regex(r"""(?:\bname\s*=\s*)?(?:["']([^"'\n]+)["']\s*[,)])?""")


def variables_named(notebook: Notebook, measurements: Collection[str]) -> dict[str, list[int]]:
    """Each variable that the text names, with how many running cells are above each place that names it."""
    found: dict[str, set[int]] = {}
    own, above = set[str](), 0
    for cell in (notebook.front, *notebook.cells):
        above += cell.runs
        for expression in _expressions(_text_of(cell), own):
            for name in NAME.findall(NO_NAME.sub(" ", expression)):
                found.setdefault(name, set()).add(above)
    if not found:
        return {}
    # A misspelt name is a mistake in the text, and must not make an editor run the notebook.
    possible = {name for cell in notebook.running for name in NAME.findall(NO_VARIABLE.sub(" ", cell.text))}
    if any(DEFINES_ANY.search(cell.text) for cell in notebook.running):
        possible |= found.keys() - set(measurements)
    return {name: sorted(found[name]) for name in sorted((found.keys() & possible) - own - KEYWORDS)}


def names_assigned(notebook: Notebook) -> set[str]:
    targets = (each for cell in notebook.running for each in re.findall(r"(?m)^ *([\w, ]+)=(?!=)", cell.text))
    return {name for each in targets for name in NAME.findall(each)}


def names_read(notebook: Notebook, among: Collection[str]) -> set[str]:
    """Those that the code does more with than set. A magic or an f-string may read one too."""
    code = "\n".join(TEXT_OR_COMMENT.sub(r"\1", cell.text) for cell in notebook.running)
    unset = re.sub(r"(?m)^\w+ *(?::[^=\n]+)?=(?!=)", "", code)
    return {name for name in among if name in unset and re.search(rf"\b{name}\b", unset)}


def _text_of(cell: Cell) -> str:
    if not cell.is_on("include", default=True) or cell.language == "text":
        return ""
    captions = (cell.options[key].raw for key in ("fig-cap", "fig-alt", "tbl-cap") if key in cell.options)
    return "\n".join(captions) if cell.is_code else cell.text


def _expressions(text: str, own: set[str]) -> Iterator[str]:
    """Adds to `own` the names that the text defines for itself."""
    blocks = [(kind.lower(), fields) for _, kind, fields in FENCED.findall(text)]
    prose = [FENCED.sub("\n", text), *(fields for kind, fields in blocks if kind in (*BLOCKS, "math"))]
    for piece in prose:
        yield from map("".join, IN_TEXT.findall(UNPUBLISHED.sub("", piece)))
    for kind, fields in blocks:
        for _, key, value in FIELD.findall(fields) if kind in BLOCKS else ():
            if kind in ("let", "controls"):
                own.add(key)
            if kind == "controls":
                yield from (re.split(r",\s*\w+\s*:", options)[0] for options in OPTIONS.findall(value))
            elif kind == "let" or (key.lower() in ("data", "figure") and not _is_typed_out(value)):
                yield value


def _is_typed_out(data: str) -> bool:
    return bool(re.match(r"""\s*(?:[-\[{]|["']?[\w ]+["']?:)""", data)) and not re.search(r"\] *[|+]", data)


def measurements_loaded(notebook: Notebook, measurements: Collection[str]) -> list[str]:
    """Where `load` is given a variable, any text in the code that is a measurement's name may be meant."""
    code = re.sub(r"(?m)^\s*#.*", "", "\n".join(cell.text for cell in notebook.running))
    if "measurepress" not in code:
        return []
    modules = ["measurepress", *re.findall(r"\bmeasurepress\s+as\s+(\w+)", code)]
    functions = re.findall(r"from\s+measurepress\s+import\s.*?(?:\bload\s+as\s+(\w+)|\bload\b|\*)", code)
    spellings = [*(rf"{module}\.load" for module in modules), *(name or "load" for name in functions)]
    calls = re.findall(rf"(?<![\w.])(?:{'|'.join(spellings)})\(\s*{LOAD.pattern}", code)
    named = calls if calls and all(calls) else re.findall(r"""(?=["']([\w.-]+)["'])""", code)
    return sorted(set(named) & set(measurements))

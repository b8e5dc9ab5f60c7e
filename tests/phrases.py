"""Finds the phrases that the generator and the theme look up in words.toml."""

import ast
import json
import re
from pkgutil import resolve_name

from measurepress.articles import blocks
from measurepress.articles.blocks.caption import ORIGINS, ORIGINS_OF_PART
from measurepress.articles.syntax.callouts import TITLES
from measurepress.articles.values.formats import LARGE_NUMBERS, TIME_UNITS
from workspace import REPOSITORY

LITERAL_CALL = re.compile(r'\bsay\(\s*("(?:[^"\\]|\\.)*")')
LOOKUP = re.compile(r"(\bsay|\.words)(\.html|\.wording)?$")
FROM_TABLES = {*ORIGINS.values(), *ORIGINS_OF_PART.values(), *TITLES.values()}
UNITS = (*(name for _, name in LARGE_NUMBERS), *(name for name, *_ in TIME_UNITS), "h")
FROM_TABLES |= {f"{{count}} {unit}" for unit in UNITS}


def labels():
    """Such as "Figure {number}", for each kind of block that is numbered."""
    names = (*blocks.FENCES.values(), *blocks.SECTIONS.values())
    counters = (resolve_name(f"{blocks.__name__}.{name}").counter for name in names)
    return {f"{counter} {{number}}" for counter in counters if counter}


def sources():
    code = [f for f in (REPOSITORY / "build").rglob("*.py") if "measuring" not in f.parts]
    theme = [f for f in (REPOSITORY / "templates").rglob("*") if f.suffix in (".html", ".js", ".css")]
    files = {*code, *theme} - {REPOSITORY / "build/measurepress/publishing/wording.py"}
    return {file: file.read_text(encoding="utf-8") for file in sorted(files)}


def phrases_in_use():
    """Those that are written out in a call, each with a file that uses it."""
    found = {}
    for file, text in sources().items():
        if file.suffix != ".py":
            found |= dict.fromkeys(map(json.loads, LITERAL_CALL.findall(text)), file)
        elif "say" in text or "words(" in text:
            found |= dict.fromkeys(_said_in_python(text), file)
    return found


def _said_in_python(text):
    for call in ast.walk(ast.parse(text)):
        if isinstance(call, ast.Call) and call.args and LOOKUP.search(ast.unparse(call.func)):
            first = call.args[0]
            choices = [first.body, first.orelse] if isinstance(first, ast.IfExp) else [first]
            yield from (each.value for each in choices if isinstance(each, ast.Constant))

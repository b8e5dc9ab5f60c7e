"""Finds the phrases that the generator and the theme look up in words.toml."""

import ast
import json
import re

from workspace import REPOSITORY

LITERAL_CALL = re.compile(r'\bsay\(\s*("(?:[^"\\]|\\.)*")')
LOOKUP = re.compile(r"(\bsay|\.words)(\.html|\.wording)?$")


def sources():
    code = [f for f in (REPOSITORY / "build").rglob("*.py") if "measuring" not in f.parts]
    theme = [f for f in (REPOSITORY / "templates").rglob("*") if f.suffix in (".html", ".js", ".css")]
    files = code + theme
    return {file: file.read_text(encoding="utf-8") for file in sorted(files) if file.name != "wording.py"}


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

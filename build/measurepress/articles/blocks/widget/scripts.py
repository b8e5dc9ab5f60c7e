"""The author's scripts: the widget's own, and its libraries."""

import posixpath
import re

from measurepress.articles.article import Asset
from measurepress.articles.blocks.named_files import find_file
from measurepress.articles.context import Context
from measurepress.articles.mistakes import Mistake
from measurepress.articles.syntax.fields import Field
from measurepress.patterns import regex
from measurepress.problems import Problem, ProblemsFound, decode

COMMENT_OR_TEMPLATE = regex(r"(?s)//[^\n]*|/\*.*?\*/|`(?:\\.|[^`\\])*`|'[^'\n]*'|\"[^\"\n]*\"")
MODULE_SYNTAX = regex(r"(?m)^(?:import\s*[{*]|import\s+[\w$]|import\s*$|export\b)")


def own_script(field: Field, anchor: str, context: Context) -> Asset:
    path = script_path(field.code(), context)
    text = decode(path, context.page.files.read(path))
    if not re.search(r"\bmount\b", text):
        raise ProblemsFound(Problem(path, 1, "a widget's script must define 'function mount(element, page)'"))
    code = COMMENT_OR_TEMPLATE.sub(lambda found: "\n" * found[0].count("\n"), text)
    if module := MODULE_SYNTAX.search(code):
        message = "a widget is a classic script; remove 'import' and 'export', and list its 'libraries:'"
        raise ProblemsFound(Problem(path, code.count("\n", 0, module.start()) + 1, message))
    # It opens on the code's first line, so that a browser's line numbers are the file's. With the anchor,
    # each widget has an address of its own, by which an error is traced to it.
    wrapped = f"document.currentScript.payload=()=>{{{text}\n;return mount}};//{anchor}\n"
    return Asset.of(_stem(path), ".js", wrapped.encode())


def libraries(field: Field | None, context: Context) -> list[Asset]:
    if not field:
        return []
    names = field.structure(typed=False) if field.is_structured() else field.code().split(",")
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise Mistake("'libraries' must be a list of files, such as [d3.min.js]")
    paths = [script_path(name, context) for name in names if name.strip()]
    assets = [context.page.files.asset(path) for path in paths]
    return [
        asset._replace(name=f"assets/{_stem(path)}-{asset.key}.js")
        for path, asset in zip(paths, assets, strict=True)
    ]


def script_path(name: str, context: Context) -> str:
    """Only a file that is plainly code may run, so that prose or a measured value never does."""
    if "{{" in name:
        raise Mistake("a script cannot be a value; name a .js file in content/")
    path = find_file(name, context)
    real = (context.page.files.root / path).resolve()
    if not all(each.lower().endswith(".js") for each in (path, real.name)):
        raise Mistake(f"{path} is not a .js file; a widget runs only classic scripts with that ending")
    return path


def _stem(path: str) -> str:
    return re.sub(r"[^a-z0-9.]+", "-", posixpath.basename(path)[:-3].lower()).strip("-.") or "widget"

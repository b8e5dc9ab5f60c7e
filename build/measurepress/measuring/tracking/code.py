"""What a Python file says, apart from its comments and layout, in every version of Python."""

import ast
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from measurepress.files import digest

# Settings that say how to run a script, not what one point of it computes.
NOT_COMPUTATION = ("SWEEP", "ALONE", "TOLERANCE", "TIMINGS", "COMPARABLE")
UNSTABLE_FIELDS = ("ctx", "kind", "type_comment", "type_ignores")


def parse(source: bytes) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # the script's own run shows them
        return ast.parse(source)


def cells_of(declared: dict[str, Any]) -> list[bytes]:
    """A notebook's code, without the magics that Python cannot read."""
    cells = declared.get("cells", ())
    return [re.sub(r"(?m)^([ \t]*)(\w+ *= *)?[%!].*", r"\1pass", cell["code"]).encode() for cell in cells]


def assigned_name(statement: ast.stmt) -> str:
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return ""


def loaded_names(tree: ast.Module) -> set[str]:
    return {
        node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    }


@lru_cache(maxsize=256)
def code_digest(source: bytes, as_script: bool, with_docstrings: bool = False) -> str:
    try:
        tree = parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return digest(source)
    if as_script:
        unread = set(NOT_COMPUTATION) - loaded_names(tree)
        tree.body = [statement for statement in tree.body if assigned_name(statement) not in unread]
    keep_docstrings = with_docstrings or b"__doc__" in source or b"getdoc" in source
    return digest(" ".join(words_of(tree, keep_docstrings)).encode())


def words_of(tree: object, keep_docstrings: bool = False) -> Iterator[str]:
    """`ast.dump` differs between versions, chiefly by fields that are empty, so those are left out."""
    pending: list[object] = [tree]
    while pending:
        item = pending.pop()
        if isinstance(item, ast.Constant):
            yield ascii(item.value)
        elif isinstance(item, ast.AST):
            if isinstance(item, ast.JoinedStr):
                item.values = [part for part in item.values if getattr(part, "value", None) != ""]
            fields = [(name, getattr(item, name, None)) for name in sorted(item._fields)]
            fields = [(n, v) for n, v in fields if v is not None and v != [] and n not in UNSTABLE_FIELDS]
            yield f"{type(item).__name__}({','.join(name for name, _ in fields)})"
            pending.extend(value for _, value in fields)
        elif isinstance(item, list):
            kept = item if keep_docstrings else [node for node in item if not _is_docstring(node)]
            yield f"[{len(kept)}"
            pending.extend(kept)
        else:
            yield ascii(item)


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


@lru_cache(maxsize=256)
def _nodes(source: bytes) -> list[ast.AST]:
    try:
        wanted = ast.Expr | ast.Constant | ast.Import | ast.ImportFrom
        return [node for node in ast.walk(parse(source)) if isinstance(node, wanted)]
    except (SyntaxError, ValueError, RecursionError):
        return []


@lru_cache(maxsize=256)
def strings_in(source: bytes) -> set[str]:
    """Docstrings are left out: they speak of files that the code does not touch."""
    docstrings = {node.value for node in _nodes(source) if isinstance(node, ast.Expr)}
    constants = (node for node in _nodes(source) if isinstance(node, ast.Constant) and node not in docstrings)
    return {node.value for node in constants if isinstance(node.value, str)}


@lru_cache(maxsize=256)
def numerals_in(source: bytes) -> set[str]:
    values = (node.value for node in _nodes(source) if isinstance(node, ast.Constant))
    return {str(value) for value in values if type(value) is int and value < 10**20}


@lru_cache(maxsize=256)
def modules_imported(source: bytes) -> set[tuple[int, str]]:
    """Each with its number of leading dots. The last part of a name may be a function's."""
    return {
        (getattr(node, "level", 0), f"{getattr(node, 'module', '') or ''}.{alias.name}".lstrip("."))
        for node in _nodes(source)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }


def libraries_in(source: bytes) -> set[str]:
    return {name.partition(".")[0] for level, name in modules_imported(source) if not level}

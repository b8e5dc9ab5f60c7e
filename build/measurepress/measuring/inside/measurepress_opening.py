"""Finds the libraries that each point of a script would begin by importing."""

import ast
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path

from measurepress_notes import is_own

Import = ast.Import | ast.ImportFrom


class Opening:
    """The imports at the start of a script, through the project's own modules, which are not run.

    It ends at the first statement that does something: that may set a variable which a library reads as it
    loads, or start a clock.
    """

    def __init__(self) -> None:
        self.sources: dict[str, bytes] = {}
        self.ended = False

    def of_source(self, source: str) -> Iterator[Import]:
        self.sources[""] = source.encode()
        return self._of_statements(ast.parse(source).body, package="")

    def _of_file(self, path: str, package: str) -> Iterator[Import]:
        if path not in self.sources:
            self.sources[path] = Path(path).read_bytes()
            yield from self._of_statements(ast.parse(self.sources[path]).body, package)

    def _of_statements(self, statements: list[ast.stmt], package: str) -> Iterator[Import]:
        for statement in statements:
            if self.ended:
                return
            match statement:
                case ast.Import(names=names):
                    for alias in names:
                        yield from self._of_module(
                            alias.name, ast.copy_location(ast.Import([alias]), statement)
                        )
                case ast.ImportFrom(module=module, names=names, level=level):
                    above = package.rsplit(".", level - 1)[0] if level else ""
                    for alias in names:
                        yield from self._of_module(
                            ".".join(filter(None, [above, module, alias.name])), statement
                        )
                case _:
                    self.ended = not _is_inert(statement)

    def _of_module(self, name: str, statement: Import) -> Iterator[Import]:
        parts, folders = name.split("."), None
        for count in range(1, len(parts) + 1):
            spec = PathFinder.find_spec(parts[count - 1], folders)
            places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
            if not spec or not any(map(is_own, places)):
                if count == 1 and not self.ended and (spec or parts[0] in sys.builtin_module_names):
                    yield statement
                elif count == 1:  # missing, or found by some other means, as an editable install is
                    self.ended = True
                return
            folders = list(spec.submodule_search_locations or ())
            if spec.origin:
                yield from self._of_file(spec.origin, ".".join(parts[: count if folders else count - 1]))


def _is_inert(statement: ast.stmt) -> bool:
    match statement:
        case ast.FunctionDef() | ast.ClassDef() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Assign() | ast.AnnAssign():
            return not any(
                isinstance(node, ast.Call)
                or (isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store))
                for node in ast.walk(statement)
            )
    return False

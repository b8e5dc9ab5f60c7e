"""Imports, once for all the points of a script, the libraries that each would begin by importing."""

import ast
import os
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from measurepress_notes import is_own
from measurepress_tracer import paused

FORK_SAFE_THREADS = ("jemalloc",)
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


def preload(source: str) -> Callable[[], None]:
    """Returns what each forked point must call, lest all draw the same "random" numbers."""
    unseeded: list[random.Random] = []
    seed: Any = random.Random.seed

    def remember(generator: random.Random, value: object = None, *rest: Any, **options: Any) -> None:
        if value is None:
            unseeded.append(generator)
        seed(generator, value, *rest, **options)

    random.Random.seed = remember  # type: ignore[method-assign,assignment]
    try:
        _import_opening(source)
    finally:
        random.Random.seed = seed  # type: ignore[method-assign]

    def reseed() -> None:
        for generator in unseeded:
            generator.seed()
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed()
        if torch := sys.modules.get("torch"):
            torch.default_generator.seed()

    return reseed


def _import_opening(source: str) -> None:
    opening = Opening()
    statements: list[Import] = []
    with paused(), suppress(SyntaxError, ValueError):  # the point itself will report it
        for statement in opening.of_source(source):
            statements.append(statement)
    for statement in statements:
        exec(compile(ast.Module([statement], []), __file__, "exec"), {})
    code = b"".join(opening.sources.values())
    if "torch" in sys.modules and b"optim" in code and b"environ" not in code:
        __import__("torch._dynamo")  # the first optimiser does, and it takes as long as torch itself


def is_safe_to_fork() -> bool:
    """A thread does not survive a fork, and may hold a lock when it happens. Nor does CUDA."""
    torch = sys.modules.get("torch")
    if torch and torch.cuda.is_initialized():
        return False
    if not (trial := os.fork()):  # OpenBLAS ends its threads at the first fork, and starts them when needed
        os._exit(0)
    os.waitpid(trial, 0)
    names = []
    for thread in os.listdir("/proc/self/task"):
        with suppress(OSError):
            names.append(Path("/proc/self/task", thread, "comm").read_text())
    return sum(not name.startswith(FORK_SAFE_THREADS) for name in names) == 1

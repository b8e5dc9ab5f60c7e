"""Produces the value of a script in measure/.

Each kind of measurement that runs in a process of its own has such a module, named after the kind, with the
functions `opening` and `produce`.
"""

import ast
import functools
import importlib.util
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any


def opening(path: str) -> str:
    """Python source that begins as a run does. The host imports the libraries at its start."""
    source = Path(path).read_bytes()
    _compiled(source, path)  # in the host, so that a script with many points is not compiled for each
    top = ast.parse(source).body
    functions = [node for node in top if isinstance(node, ast.FunctionDef) and node.name == "measure"]
    return ast.unparse(ast.Module([*top, *(each for node in functions[-1:] for each in node.body)], []))


def produce(request: dict[str, Any], provenance: dict[str, Any]) -> object:
    path = request["script"]
    loader = SourceFileLoader(Path(path).stem, path)
    spec = importlib.util.spec_from_file_location(loader.name, path, loader=loader)
    assert spec
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(spec.name, module)  # so that multiprocessing can name its functions
    exec(_compiled(loader.get_data(path), path), vars(module))
    own = {"files": request["files"], "provenance": provenance}
    return module.measure(**request["arguments"], **{name: own[name] for name in request["takes"]})


@functools.lru_cache(maxsize=1)
def _compiled(source: bytes, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)

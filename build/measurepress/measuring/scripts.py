"""What a measurement declares, and how that is read from a script without importing it."""

import ast
import itertools
import json
import keyword
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from measurepress.measuring.tracking.code import assigned_name, loaded_names, parse
from measurepress.problems import Problem, ProblemsFound

Params = dict[str, Any]
DECLARATIONS = {
    "SWEEP": 'a literal, such as {"size": [10, 100], "seed": [0, 1]}',
    "ALONE": "True or False",
    "TOLERANCE": 'a number, or {"relative": 0.05, "absolute": 0.001}',
    "TIMINGS": 'a list of the names of values, such as ["seconds", "rows.rate"]',
    "COMPARABLE": 'names of values with tolerances, such as {"loss": {"absolute": 0.03}, "rows.n": 0.05}',
    "INPUTS": 'a list of paths, patterns and variables, such as ["data/*.bin", "$MODE"]',
}


def label(params: Params) -> str:
    """Names a point, whatever the order of its axes."""
    return ", ".join(f"{axis}={json.dumps(params[axis], ensure_ascii=False)}" for axis in sorted(params))


@dataclass
class Script:
    """One measurement, whether a Python script, a notebook or an import declares it."""

    name: str
    path: str  # of the file that declares it, from the project's root
    kind: Literal["script", "notebook", "import"] = "script"
    line: int = 1  # of `def measure`, or of the import in the settings
    return_line: int = 1
    parameters: list[str] = field(default_factory=list)  # they name its axes and the measurements it uses
    optional: list[str] = field(default_factory=list)  # parameters that have a default
    declared: dict[str, Any] = field(default_factory=dict)
    declared_lines: dict[str, int] = field(default_factory=dict)
    results_named: set[str] = field(default_factory=set)  # other scripts whose results file this one names
    axes: dict[str, list[Any]] = field(default_factory=dict)
    upstream: dict[str, "Script"] = field(default_factory=dict)

    def points(self, given: Params | None = None) -> list[Params]:
        """Every point of the sweep, or those that agree with a point of a later measurement."""
        choices = [[given[axis]] if given and axis in given else each for axis, each in self.axes.items()]
        return [dict(zip(self.axes, values, strict=True)) for values in itertools.product(*choices)]

    def takes(self, own_parameter: str) -> bool:
        """Whether `measure` asks for `files` or `provenance`, and means nothing else by the name."""
        is_other = own_parameter in self.axes or own_parameter in self.upstream
        has_default = own_parameter == "provenance" and own_parameter in self.optional
        return own_parameter in self.parameters and not is_other and not has_default

    def problem(self, message: str, declaration: str = "") -> Problem:
        return Problem(self.path, self.declared_lines.get(declaration, self.line), message)


def read_script(file: Path) -> Script | None:
    """None for a helper, which is a file without a function `measure`."""
    path, source = f"measure/{file.name}", file.read_bytes()
    if b"measure" not in source.replace(b"\0", b""):
        return None
    try:
        tree = parse(source)
    except (SyntaxError, ValueError, RecursionError) as error:
        reason = "save it as UTF-8" if b"\0" in source else getattr(error, "msg", error)
        line = getattr(error, "lineno", None) or 1
        raise ProblemsFound(Problem(path, line, f"Python cannot read this: {reason}")) from None
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name == "measure"]
    if not functions:
        return None
    function = functions[-1]
    if not file.stem.isidentifier() or keyword.iskeyword(file.stem):
        better = re.sub(r"\W", "_", file.stem).lstrip("0123456789_") or "result"
        better += "_" * keyword.iskeyword(better)
        raise ProblemsFound(Problem(path, 1, f"articles cannot spell this name; rename it to {better}.py"))
    declared, lines = {}, {}
    for statement in tree.body:
        name = assigned_name(statement)
        is_common_word = name in ("TIMINGS", "COMPARABLE")
        if name in DECLARATIONS and not (is_common_word and name in loaded_names(tree)):
            declared[name], lines[name] = declared_value(path, name, statement), statement.lineno
    spec = function.args
    optional = [argument.arg for argument in spec.args[len(spec.args) - len(spec.defaults) :]]
    optional += [a.arg for a, default in zip(spec.kwonlyargs, spec.kw_defaults, strict=True) if default]
    returns = [node.lineno for node in ast.walk(function) if isinstance(node, ast.Return)]
    return Script(
        name=file.stem,
        path=path,
        line=function.lineno,
        return_line=max(returns, default=function.lineno),
        parameters=[argument.arg for argument in (*spec.args, *spec.kwonlyargs)],
        optional=optional,
        declared=declared,
        declared_lines=lines,
        results_named={name.decode() for name in re.findall(rb"results\W{1,6}(\w+)\.json['\"]", source)},
    )


def declared_value(path: str, name: str, statement: Any) -> Any:
    try:
        value = json.loads(json.dumps(ast.literal_eval(statement.value), allow_nan=False))
    except (ValueError, TypeError):
        value = None
    match name, value:
        case "ALONE", bool():
            return value
        case "SWEEP", str() | dict() if value:
            return value
        case "INPUTS" | "TIMINGS", list() if all(isinstance(entry, str) for entry in value):
            return value
        case "TOLERANCE", _ if _bound(value) is not None:
            return _bound(value)
        case "COMPARABLE", dict() if None not in map(_bound, value.values()):
            return {pattern: _bound(bound) for pattern, bound in value.items()}
    raise ProblemsFound(Problem(path, statement.lineno, f"{name} must be {DECLARATIONS[name]}"))


def _bound(value: Any) -> dict[str, float] | None:
    bound = value if isinstance(value, dict) else {"relative": value}
    is_sound = set(bound) <= {"relative", "absolute"} and all(
        isinstance(each, int | float) for each in bound.values()
    )
    return bound if is_sound else None

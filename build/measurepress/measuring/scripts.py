"""What a measurement declares, and how that is read from a script without importing it."""

import ast
import itertools
import json
import keyword
import math
import re
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any, Literal

from measurepress.measuring.tracking.code import assigned_name, loaded_names, parse
from measurepress.problems import Problem, ProblemsFound, suggest
from measurepress.project import Project

Params = dict[str, Any]
MAX_POINTS = 10_000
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


def find_scripts(project: Project) -> dict[str, Script]:
    """The measurements by name, each after those that it uses."""
    scripts, problems = {}, list[Problem]()
    for file in sorted(project.measure_dir.glob("[!.]*.py")):
        try:
            if script := read_script(file):
                scripts[script.name] = script
        except ProblemsFound as found:
            problems += found.problems
    if problems:
        raise ProblemsFound(*problems)
    for script in scripts.values():
        _link(script, scripts)
    graph = {
        name: sorted({*script.upstream, *script.results_named, *(_lenders(script) & scripts.keys())})
        for name, script in scripts.items()
    }
    try:
        scripts = {name: scripts[name] for name in TopologicalSorter(graph).static_order()}
    except CycleError as error:
        circle = error.args[1]
        message = f"measurements use one another in a circle: {' -> '.join(circle)}; break it"
        raise ProblemsFound(scripts[circle[0]].problem(message)) from None
    for script in scripts.values():
        problems += _resolve_axes(script, scripts) or _check_parameters(script, scripts)
    if problems:
        raise ProblemsFound(*problems)
    return scripts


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
            declared[name], lines[name] = _literal(path, name, statement), statement.lineno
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


def _literal(path: str, name: str, statement: Any) -> Any:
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


def _link(script: Script, scripts: dict[str, Script]) -> None:
    others = scripts.keys() - {script.name}
    sweep = script.declared.get("SWEEP", {})
    for parameter in script.parameters:
        name = parameter if parameter in others else parameter.removesuffix("_files")
        if name in others and not (isinstance(sweep, dict) and parameter in sweep):
            script.upstream[name] = scripts[name]
    script.results_named &= others


def _lenders(script: Script) -> set[str]:
    """In SWEEP, another measurement's name stands for its sweep, or for its values of one axis."""
    sweep = script.declared.get("SWEEP", {})
    return {name for name in ([sweep] if isinstance(sweep, str) else sweep.values()) if isinstance(name, str)}


def _resolve_axes(script: Script, scripts: dict[str, Script]) -> list[Problem]:
    for name in sorted(_lenders(script) - scripts.keys()):
        message = f"'{name}' is neither a list of values nor a measurement{suggest(name, scripts)}"
        return [script.problem(message, "SWEEP")]
    sweep = script.declared.get("SWEEP", {})
    for axis, given in (scripts[sweep].axes if isinstance(sweep, str) else sweep).items():
        values = scripts[given].axes.get(axis) if isinstance(given, str) else given
        if not isinstance(values, list) or not values:
            message = f"the axis '{axis}' needs a list of values, or the name of a measurement that sweeps it"
            return [script.problem(message, "SWEEP")]
        if len({json.dumps(value) for value in values}) < len(values):
            return [script.problem(f"the axis '{axis}' lists a value twice; remove one", "SWEEP")]
        for other in script.upstream.values():
            offered = {json.dumps(value) for value in other.axes.get(axis, values)}
            if absent := [value for value in values if json.dumps(value) not in offered]:
                message = f"{other.name} has no point with {axis}={absent[0]!r}; add it to that sweep"
                return [script.problem(message, "SWEEP")]
        script.axes[axis] = values
    if math.prod(map(len, script.axes.values())) > MAX_POINTS:
        return [script.problem(f"this sweep is over the limit of {MAX_POINTS:,} points; thin it", "SWEEP")]
    return []


def _check_parameters(script: Script, scripts: dict[str, Script]) -> list[Problem]:
    others = [name for name in scripts if name != script.name]
    known = [*script.axes, "files", "provenance", *others, *(f"{name}_files" for name in others)]
    problems = [
        script.problem(f"'{name}' is neither an axis of SWEEP nor a measurement{suggest(name, known)}")
        for name in script.parameters
        if name not in known and name not in script.optional
    ]
    inherited = {axis for other in script.upstream.values() for axis in other.axes}
    return problems or [
        script.problem(f"measure() does not take the axis '{axis}'; add it as a parameter")
        for axis in script.axes
        if axis not in script.parameters and axis not in inherited
    ]

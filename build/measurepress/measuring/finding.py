"""Finds a project's measurements, and puts each after those that it uses."""

import json
import math
from collections.abc import Callable, Iterator
from functools import partial
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from measurepress.measuring.scripts import Script, read_script
from measurepress.notebook_files import notebooks_in
from measurepress.problems import Problem, ProblemsFound, suggest
from measurepress.project import Project

MAX_POINTS = 10_000

Source = tuple[str, Callable[[], Script | None]]  # a measurement's name, and a way to read it


class Found(NamedTuple):
    scripts: dict[str, Script]  # by name, each after those that it uses
    broken: dict[str, list[Problem]]  # why each of the others, or one that it uses, cannot be read


def find_scripts(project: Project) -> dict[str, Script]:
    scripts, broken = find_sound_scripts(project)
    if broken:
        raise ProblemsFound(*(problem for problems in broken.values() for problem in problems))
    return scripts


def find_sound_scripts(project: Project, drafts: bool = False) -> Found:
    """With `drafts`, the notebooks that are drafts are measurements too."""
    scripts, broken = _read_all(project, drafts)
    uses = {name: _link(script, scripts, {*scripts, *broken} - {name}) for name, script in scripts.items()}
    try:
        order = [name for name in TopologicalSorter(uses).static_order() if name not in broken]
    except CycleError as error:
        circle = error.args[1]
        message = f"measurements use one another in a circle: {' -> '.join(circle)}; break it"
        raise ProblemsFound(scripts[circle[0]].problem(message)) from None
    for name in order:
        script, inherited = scripts[name], [each for used in uses[name] for each in broken.get(used, ())]
        if problems := inherited or _resolve_axes(script, scripts) or _check_parameters(script, scripts):
            broken[name] = problems
    return Found({name: scripts[name] for name in order if name not in broken}, broken)


def _sources(project: Project) -> Iterator[Source]:
    for file in sorted(project.measure_dir.glob("[!.]*.py")):
        yield file.stem, partial(read_script, file)
    for name in project.settings.imports:
        from measurepress.measuring.imports.declaration import read_import

        yield name, partial(read_import, project, name)


def _read_all(project: Project, drafts: bool) -> Found:
    found = Found({}, {})
    for name, read in _sources(project):
        _add(found, name, read)
    others = [*found.scripts, *found.broken]
    for source, file in notebooks_in(project.content_dir):
        from measurepress.measuring.notebooks import name_of, read_measurement

        _add(found, name_of(source, others), partial(read_measurement, file, source, others, drafts))
    return found


def _add(found: Found, name: str, read: Callable[[], Script | None]) -> None:
    try:
        if (script := read()) and (first := found.scripts.setdefault(name, script)) is not script:
            raise ProblemsFound(script.problem(f"{first.path} is also called '{name}'; rename one"))
    except ProblemsFound as error:
        found.broken[name] = error.problems


def _link(script: Script, scripts: dict[str, Script], others: set[str]) -> list[str]:
    """Returns the names of the measurements that must come before this one."""
    sweep, taken = script.declared.get("SWEEP", {}), []
    for parameter in script.parameters:
        name = parameter if parameter in others else parameter.removesuffix("_files")
        if name in others and not (isinstance(sweep, dict) and parameter in sweep):
            taken.append(name)
    script.upstream = {name: scripts[name] for name in taken if name in scripts}
    script.results_named &= others
    return sorted({*taken, *script.results_named, *(_lenders(script) & {*others, script.name})})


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

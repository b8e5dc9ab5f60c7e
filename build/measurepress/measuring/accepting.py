"""The command `accept`: keeps results whose code changed, on the author's word that this cannot move them."""

import sys
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from measurepress import measuring
from measurepress.lock import locked
from measurepress.measuring.freshness import Measurements, Status
from measurepress.measuring.scripts import Script, label
from measurepress.measuring.storage.runs import Run
from measurepress.measuring.tracking import reach
from measurepress.measuring.tracking.code import cells_of, modules_imported
from measurepress.measuring.tracking.fingerprints import ABSENT, CODE, Marks, parts_of
from measurepress.measuring.tracking.inputs import module_key
from measurepress.measuring.tracking.memory import private_topic
from measurepress.measuring.tracking.places import relative_subject
from measurepress.measuring.tracking.privacy import PRIVATE
from measurepress.measuring.tracking.writers import vouch
from measurepress.problems import ProblemsFound
from measurepress.project import Project


def accept(project: Project, names: Collection[str]) -> None:
    """All of them, or none."""
    with locked(project):
        measurements = measuring.assess(project)
        chosen, kept = measuring.select(measurements, names), {}
        for name in (name for name in measurements.statuses if name in chosen):  # what it uses comes first
            kept[name] = _accept(measurements, measurements.assess(measurements.statuses[name].script))
        for name, pairs in kept.items():
            status = measurements.statuses[name]
            if pairs:
                vouch(measurements.memory, status.script, pairs)
                points = map(label, status.script.points())
                measurements.store.write(name, [status.runs[each] for each in points if each in status.runs])
            print(_summary(status, len(pairs)))
        measurements.save()


def _accept(measurements: Measurements, status: Status) -> list[tuple[Run, Run]]:
    script, pairs = status.script, []
    if status.damage:
        raise ProblemsFound(status.damage)
    for point in [point for point in status.causes if point in status.runs]:
        old = status.runs[point]
        new = old if script.kind == "import" else _with_present_code(measurements, script, old)
        if cause := measurements.why_stale(status, new) or _why_not(measurements, script, new):
            advice = f"only an edit of code can be; run 'measurepress measure {script.name}'"
            if cause.startswith("it uses "):
                advice = "accept or measure that first"
            raise ProblemsFound(script.problem(f"{script.name} cannot be accepted: {cause}; {advice}"))
        status.runs[point] = new
        del status.causes[point]
        pairs.append((old, new))
    if status.causes and not status.runs:
        raise ProblemsFound(
            script.problem(f"{script.name} has no result to keep; run 'measurepress measure'")
        )
    return pairs


def _with_present_code(measurements: Measurements, script: Script, old: Run) -> Run:
    comparison = measurements.comparison

    def renewed(marks: Marks) -> Marks:
        kept = dict(marks)
        for key, then in marks.items():
            kind, _, subject = parts_of(key)
            if kind in (*CODE, "module") and then != PRIVATE and comparison.of_input(script, key, then).cause:
                is_notebook = not subject and script.kind == "notebook"
                kept[key] = (
                    script.declared["marks"][-1]
                    if is_notebook
                    else comparison.now(key + script.path * (not subject))
                )
                if kind == "module" or kept[key] == ABSENT:  # what took its place is among the imports
                    del kept[key]
        return kept

    inputs = renewed(old.inputs)
    known = {comparison.veil.unveil(parts_of(key)[2]) for key in inputs if key.startswith("code:")}
    added = {key: mark for key, mark in _imports(measurements, script, known).items() if key not in inputs}
    sealed = comparison.veil.seal(added)
    new = replace(
        old,
        inputs=dict(sorted((inputs | sealed.public).items())),
        provenance=old.provenance | {"edited": True},
    )
    measurements.memory.carry_over(old, new)
    for record in measurements.memory.recall(private_topic(old))[-1:] or [{}] * bool(sealed.private):
        measurements.memory.add(private_topic(new), renewed(record) | sealed.private)
    return new


def _imports(measurements: Measurements, script: Script, known: set[str | None]) -> Marks:
    """The edit may have moved code into a new helper, whose later edits must be noticed too."""
    project, fingerprints = measurements.project, measurements.fingerprints
    home, marks = (project.root / script.path).parent, {}
    files = [Path(fingerprints.locate(subject)) for subject in known if subject]
    own = cells_of(script.declared) or [(project.root / script.path).read_bytes()]
    pending = [(home, source) for source in own] + [
        (file.parent, file.read_bytes()) for file in files if file.is_file()
    ]
    while pending:
        folder, source = pending.pop()
        for level, name in modules_imported(source):
            top, parts = (folder, *folder.parents)[level - 1] if level else home, name.split(".")
            stems = [top.joinpath(*parts[:count]) for count in range(1, len(parts) + 1)]
            found = [
                file
                for stem in stems
                for file in (stem / "__init__.py", stem.with_name(f"{stem.name}.py"))
                if file.is_file()
            ]
            if not found and not level and parts[0] not in sys.builtin_module_names:
                marks[module_key(script, parts[0])] = ABSENT
            for file in found:
                if (subject := relative_subject(project, str(file))) not in known and subject != script.path:
                    known.add(subject)
                    marks[f"code:{subject}"] = fingerprints.of(f"code:{subject}")
                    pending.append((file.parent, file.read_bytes()))
    return marks


def _why_not(measurements: Measurements, script: Script, run: Run) -> str:
    if script.kind == "notebook" and len(run.value["cells"]) != len(script.declared["cells"]):
        return "it has other cells than it had"
    # What INPUTS names is data, and nobody knows what a new entry held when the run was made.
    veil, project = measurements.comparison.veil, measurements.project
    tracked = {veil.unveil(parts_of(key)[2]) for key in run.inputs}
    for entry in script.declared.get("INPUTS", ()):
        paths = [Path(relative_subject(project, path)) for path in reach.matches(project, entry)]
        inside = [path for path in paths if path.parts[:1] != ("..",)]
        is_known = all(any(up.as_posix() in tracked for up in (path, *path.parents[:-1])) for path in inside)
        if not (entry[1:] in tracked if entry.startswith("$") else is_known):
            return f"'{entry}' is new in its INPUTS"
    return ""


def _summary(status: Status, count: int) -> str:
    name = status.script.name
    if not count:
        return f"{name} has no edit to accept."
    share = f" at {count} point{'s' * (count > 1)}" if status.script.axes else ""
    rest = f" {len(status.causes)} more have yet to be measured." if status.causes else ""
    return f'Kept the result of {name}{share}. It says "edited since" until it runs again.{rest}'

"""Reruns measurements in a copy of the project, and compares the numbers with the stored ones."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from measurepress import measuring
from measurepress.measuring.freshness import Measurements, Status
from measurepress.measuring.results import Result
from measurepress.measuring.running.snapshot import project_files
from measurepress.measuring.scripts import Script
from measurepress.measuring.storage import checkpoints
from measurepress.measuring.tolerance import Rule, pairs
from measurepress.measuring.tracking.reach import declared_paths
from measurepress.measuring.tracking.writers import Writers
from measurepress.problems import Problem, ProblemsFound, suggest
from measurepress.project import Project

SHOWN = 8


@contextmanager
def rerun_and_compare(
    project: Project, options: measuring.RunOptions
) -> Iterator[tuple[Project, dict[str, Result], list[Problem]]]:
    """The copy of the project, which holds the new results' files, lasts as long as the context."""
    # A variable may be what makes this another machine, as one that picks the device or the precision does.
    stored = measuring.assess(project, any_environment=True)
    if stored.problems:
        raise ProblemsFound(*stored.problems)
    names = [name for name in measuring.select(stored, options.names) if _can_run(stored.statuses[name])]
    if cause := next(iter(measuring.assess(project).stale.values()), ""):
        print(f"Comparing with the stored results, although {cause}")
    with tempfile.TemporaryDirectory(prefix="measurepress-") as folder:
        scratch = project._replace(root=Path(folder).resolve() / "project")
        memos = _memos(stored, names)
        _copy(stored, scratch, [name for name in stored.statuses if name not in names], memos)
        if outside := sorted(path for path in memos if not path.is_relative_to(project.root)):
            print(
                f"{outside[0]} is a memo outside the project, and is only read back; delete it to remake it."
            )
        measuring.refresh(scratch, options._replace(names=tuple(names), force=bool(names)))
        new = measuring.refresh(scratch, options._replace(names=()))  # so that no claim mixes two runs
        problems, moved = [], set[str]()
        for name, status in stored.statuses.items():
            if _hardware(status) != _hardware(new.statuses[name]) or not moved.isdisjoint(
                status.script.upstream
            ):
                moved.add(name)
            if name in names or _values(new.statuses[name]) != _values(status):
                problems += _compare(status, new.statuses[name], Rule(status.script, name not in moved))
        yield scratch, new.results, problems


def _can_run(status: Status) -> bool:
    if status.script.kind == "import" and status.unverified:
        print(f"{status.script.name}: its logs are not here, so the stored table stands")
        return False
    return True


def _values(status: Status) -> dict[str, object]:
    return {point: run.value for point, run in status.runs.items()}


def _hardware(status: Status) -> dict[str, object]:
    """All in the provenance that can change a result's rounding."""
    return {
        point: [run.provenance.get(fact) for fact in ("device", "generation", "versions", "told")]
        for point, run in status.runs.items()
    }


def _memos(stored: Measurements, names: list[str]) -> set[Path]:
    """What these scripts left for their later runs, which would then only read the old numbers back."""
    scripts = (each.script for each in stored.statuses.values())
    vouched = {path for script in scripts for path in declared_paths(stored.project, script)}
    memos = Writers(stored.fingerprints, stored.memory, stored.stored_runs()).left_by(names)
    return {Path(path) for path in memos if path not in vouched}


def _copy(stored: Measurements, scratch: Project, kept: list[str], memos: set[Path]) -> None:
    project = stored.project
    scratch.content_dir.mkdir(parents=True)
    for file in set(project_files(project)) - memos:
        target = scratch.root / file.relative_to(project.root)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, target)
    for name in kept:
        for run in stored.statuses[name].runs.values():
            if (files := checkpoints.files_dir(project, name, run)).is_dir():
                shutil.copytree(files, checkpoints.files_dir(scratch, name, run), dirs_exist_ok=True)
    for neighbour in project.root.parent.iterdir() if os.name == "posix" else ():  # for paths such as ../data
        if neighbour.name != scratch.root.name:
            (scratch.root.parent / neighbour.name).symlink_to(neighbour)


def _comparable(script: Script, value: dict[str, Any]) -> Any:
    if script.kind != "notebook":
        return value
    from measurepress.notebooks.comparable import comparable

    return comparable(value, script.declared)


def _compare(stored: Status, new: Status, rule: Rule) -> list[Problem]:
    script = stored.script
    every = [
        pair
        for point, run in stored.runs.items()
        for pair in pairs(
            f"{script.name}({point})" if point else script.name,
            "",
            *(_comparable(script, each.value) for each in (run, new.runs[point])),
        )
    ]
    bounds = {name: rule.bound(name) for name in {pair.name for pair in every}}
    compared = [(pair.distance(bound), pair) for pair in every if (bound := bounds[pair.name])]
    compared.sort(key=lambda each: each[0], reverse=True)
    beyond, same = sum(far > 1 for far, _ in compared), sum(not far for far, _ in compared)
    how = "relative {relative:g}, absolute {absolute:g}".format(**rule.general)
    left_out = f"; {len(every) - len(compared):,} not compared" * (len(compared) < len(every))
    print(
        f"{script.name}: {len(compared):,} values, {same:,} identical, {beyond:,} beyond the tolerance"
        f" ({'COMPARABLE, as the hardware differs' if rule.is_selective else how}){left_out}"
    )
    for far, pair in compared[: SHOWN if len(compared) <= SHOWN or same < len(compared) else 1]:
        print(f"  {'DIFFERS' if far > 1 else 'ok':7} {pair.where}: stored {pair.stored!r}, new {pair.new!r}")
    problems = [
        script.problem(
            f"{declaration} names '{name}', which the result lacks{suggest(name, bounds)}", declaration
        )
        for declaration, name in rule.unknown_names(bounds)
    ]
    if beyond:
        pair = compared[0][1]
        advice = f"seed the {script.kind}; list a timing in TIMINGS; or set TOLERANCE if that is noise"
        if not rule.on_same_hardware:
            advice = "the hardware differs: say in COMPARABLE which values hold on any, and within what"
        message = f"{pair.where} was {pair.stored!r} and is now {pair.new!r}; {advice}"
        problems.append(script.problem(message, "COMPARABLE" if rule.is_selective else "TOLERANCE"))
    return problems

"""What `status` says of the measurements, and what a build says once."""

import os
from collections.abc import Iterator
from pathlib import Path

from measurepress.measuring.freshness import Measurements, Status
from measurepress.measuring.results import duration
from measurepress.measuring.tracking.code import cells_of, strings_in
from measurepress.measuring.tracking.privacy import guess_name
from measurepress.project import Project


def describe(measurements: Measurements) -> str:
    width = max(map(len, measurements.statuses), default=0)
    lines = []
    for name, status in measurements.statuses.items():
        state, count = "fresh", len(status.script.points())
        if status.cause:
            share = f" at {len(status.causes)} of {count} points" if count > 1 else ""
            state = f"stale{share}: {status.cause}"
        elif status.unverified:
            state = f"unverified: {_lacking(measurements.project, status)}"
        if not status.cause and any(run.provenance.get("edited") for run in status.runs.values()):
            state += ", but edited since it ran"
        took = f" (took {duration(status.seconds)})" if status.runs and status.script.kind != "import" else ""
        lines.append(f"{name:{width}}  {state}{took}")
        lines += [f"{'':{width}}  {remark}" for remark in _remarks(status)]
    lines = lines or ["There are no measurements in measure/."]
    return "\n".join([*lines, *_upgrades(measurements), *_unread_sources(measurements.project)])


def notices(measurements: Measurements) -> list[str]:
    statuses = [each for each in measurements.statuses.values() if each.unverified and not each.cause]
    lines = list(_unread_sources(measurements.project))
    if statuses:
        names = ", ".join(status.script.name for status in statuses)
        lacking = _lacking(measurements.project, statuses[0])
        lines.append(f"The stored results of {names} are used unverified: {lacking}.")
    return lines


def _lacking(project: Project, status: Status) -> str:
    first, *others = sorted(status.unverified)
    kind, _, subject = first.partition(":")
    more = f" (and {len(others)} more)" if others else ""
    if kind == "env":
        return f"the environment variable {subject}{more} is not set on this machine"
    if kind == "log":
        return f"the logs {subject} are not on this machine"
    if kind == "machine":
        return f"a private input{more} is not on this machine"
    script = status.script
    code = cells_of(script.declared) or [(project.root / script.path).read_bytes()]
    strings = [text for source in code for text in strings_in(source)]
    return f"the data in {guess_name(subject, strings)}{more} is not on this machine"


def _remarks(status: Status) -> Iterator[str]:
    reasons = {run.provenance["unseen"] for run in status.runs.values() if "unseen" in run.provenance}
    if reasons:
        yield (
            f"depends on all the data in the project's folder, because {min(reasons)} "
            'and its reads could not be watched; narrow that with INPUTS = ["data/these/*"]'
        )
    if status.is_old_format:
        yield "is stored in an older format; 'measurepress measure' rewrites it"


def _upgrades(measurements: Measurements) -> Iterator[str]:
    from measurepress.measuring.running.libraries import installed_version

    users: dict[tuple[str, str], dict[str, None]] = {}
    for name, status in measurements.statuses.items():
        for run in status.runs.values():
            for library in run.provenance["versions"].items():
                users.setdefault(library, {})[name] = None
    for (library, then), names in users.items():
        if (now := installed_version(library)) and now != then:
            yield (
                f"{library} is now {now}, and was {then} for {', '.join(names)}. That makes nothing stale; "
                "'measurepress reproduce' shows whether it matters."
            )


def _unread_sources(project: Project) -> Iterator[str]:
    """Files that look as if they would be run or published."""
    for path in _unconverted(project, project.measure_dir, (".ipynb",), ".py"):
        yield f"{path}: a notebook is not run here; move it to content/, where it also becomes a page"
    for path in _unconverted(project, project.content_dir, (".rmd", ".mdx"), ".md"):
        yield f"{path}: this is not made into a page; rename it to .md, and move any code to measure/"


def _unconverted(project: Project, top: Path, suffixes: tuple[str, ...], converted: str) -> Iterator[str]:
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(name for name in names if name.lower().endswith(suffixes)):
            if os.path.splitext(name)[0] + converted not in names:
                yield Path(folder, name).relative_to(project.root).as_posix()

"""From the scripts in measure/ to fresh results."""

from collections.abc import Collection, Mapping
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, NamedTuple

from measurepress.lock import locked
from measurepress.measuring.finding import find_scripts, find_sound_scripts
from measurepress.measuring.freshness import Measurements
from measurepress.measuring.report import notices as notices
from measurepress.measuring.scripts import Script, label
from measurepress.measuring.storage import checkpoints
from measurepress.measuring.tracking.fingerprints import Fingerprints
from measurepress.problems import Problem, ProblemsFound, suggest
from measurepress.project import Project

if TYPE_CHECKING:
    from measurepress.measuring.running.session import Session

PASSES = 3  # a later pass picks up what changed while an earlier one ran


class RunOptions(NamedTuple):
    names: tuple[str, ...] = ()  # none means all
    force: bool = False
    jobs: int | None = None
    scheduler: str | None = None
    upgrade: bool = False  # also rewrite the fresh results that are in an older format
    tolerant: bool = False  # for the preview: leave out the scripts that cannot be read, and take in drafts
    session: "Session | None" = None  # keeps hosts warm from one call to the next, and can cancel a call


def assess(
    project: Project,
    any_environment: bool = False,
    scripts: Mapping[str, Script] | None = None,
    settled: Collection[str] = (),
) -> Measurements:
    """Reads the scripts and their results, and compares them with the project. Runs and writes nothing."""
    measurements = Measurements(project, Fingerprints(project), any_environment, settled)
    for script in (find_scripts(project) if scripts is None else scripts).values():
        measurements.assess(script)
    return measurements


def _assess_for(project: Project, options: RunOptions, earlier: Measurements | None = None) -> Measurements:
    """A log that is still being written never stops changing, so an import is read once by a command."""
    statuses = earlier.statuses.values() if earlier else ()
    settled = [each.script.name for each in statuses if each.script.kind == "import" and not each.causes]
    scripts = find_sound_scripts(project, drafts=True).scripts if options.tolerant else None
    return assess(project, scripts=scripts, settled=settled)


def select(measurements: Measurements, names: Collection[str]) -> list[str]:
    names = [name.removeprefix("measure/").removesuffix(".py") for name in names]
    known = measurements.statuses
    if unknown := [name for name in names if name not in known]:
        messages = (f"there is no measurement '{name}'{suggest(name, known)}" for name in unknown)
        raise ProblemsFound(*(Problem("measure", 0, message) for message in messages))
    return names or list(known)


def refresh(project: Project, options: RunOptions, measurements: Measurements | None = None) -> Measurements:
    """Call it under the project's lock. Returns the same `measurements` if nothing had to run.

    The files of replaced results stay, for comparing with, until `store.remove_orphans`.
    """
    measurements = measurements or _assess_for(project, options)
    forced = select(measurements, options.names) if options.force else []
    for remaining in range(PASSES, -1, -1):
        names = measurements.with_upstream(select(measurements, options.names))
        stale = {name: cause for name, cause in measurements.stale.items() if name in names}
        if not stale and not forced:
            break
        if not remaining:
            advice = "let nothing change a measurement's inputs while it is being built"
            raise ProblemsFound(
                *(
                    measurements.statuses[name].script.problem(
                        f"stale again after running: {cause}; {advice}"
                    )
                    for name, cause in stale.items()
                )
            )
        try:
            _run(measurements, names, forced, options)
        finally:
            measurements.save()
        measurements, forced = _assess_for(project, options, measurements), []
    _tidy(measurements, options, has_run=remaining < PASSES)
    return measurements


def measure(project: Project, options: RunOptions) -> Measurements:
    """The command of that name."""
    with locked(project):
        measurements = refresh(project, options._replace(upgrade=True))
        measurements.store.remove_orphans()
    return measurements


def _run(measurements: Measurements, names: list[str], forced: list[str], options: RunOptions) -> None:
    from measurepress.measuring.running.session import Session

    with ExitStack() as stack:
        session = options.session or stack.enter_context(closing(Session(measurements.project, warm_hosts=0)))
        session.run(measurements, names, forced, options.jobs, options.scheduler)


def _tidy(measurements: Measurements, options: RunOptions, has_run: bool) -> None:
    measurements.save()
    for name, status in measurements.statuses.items():
        if not status.cause and (status.untidy or (options.upgrade and status.is_old_format)):
            runs = [status.runs[label(point)] for point in status.script.points()]
            may_reseal = status.is_old_format and not status.unverified
            runs = list(map(measurements.resealed, runs)) if may_reseal else runs
            measurements.memory.save()  # first, since the new file cannot be checked without it
            measurements.store.write(name, runs)
    if has_run and not options.tolerant:  # a script that cannot be read still owns its files
        runs = [run for status in measurements.statuses.values() for run in status.runs.values()]
        checkpoints.tidy(measurements.project, {run.identity for run in runs})

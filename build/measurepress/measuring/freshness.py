"""Compares each stored run with the project as it is now."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property

from measurepress.files import digest
from measurepress.measuring.results import Result
from measurepress.measuring.scripts import Params, Script, label
from measurepress.measuring.storage import checkpoints
from measurepress.measuring.storage.results_file import FORMAT
from measurepress.measuring.storage.runs import Run
from measurepress.measuring.storage.store import ATTACHED, Store, is_intact, results_path, waiting_path
from measurepress.measuring.tracking.comparison import Comparison
from measurepress.measuring.tracking.fingerprints import Fingerprints
from measurepress.measuring.tracking.memory import Memory
from measurepress.measuring.tracking.privacy import PRIVATE
from measurepress.problems import Problem
from measurepress.project import Project


@dataclass
class Status:
    """Where one measurement stands. Points are keyed by their labels."""

    script: Script
    runs: dict[str, Run] = field(default_factory=dict)  # the latest of each point, fresh or not
    causes: dict[str, str] = field(default_factory=dict)  # why a point is stale
    unverified: set[str] = field(default_factory=set)  # keys of the inputs that this machine never had
    unsaved: str = ""  # why the results file must be written, although no point is stale
    untidy: bool = False  # the file is sound, but holds names or files that it should not
    is_old_format: bool = False
    damage: Problem | None = None

    @property
    def cause(self) -> str:
        causes = list(dict.fromkeys(self.causes.values()))
        return ", ".join(causes[:3]) + (", …" if len(causes) > 3 else "") or self.unsaved

    @property
    def seconds(self) -> float:
        return float(sum(run.provenance["seconds"] for run in self.runs.values()))


class Measurements:
    """Every measurement's status, at one moment. `measuring.assess` fills it."""

    def __init__(
        self,
        project: Project,
        fingerprints: Fingerprints,
        any_environment: bool = False,
        settled: Collection[str] = (),
    ) -> None:
        """`settled` names the imports that stand, whatever their logs have come to hold."""
        self.project, self.fingerprints, self.settled = project, fingerprints, settled
        self.store, self.memory = Store(project), Memory(project)
        self.comparison = Comparison(fingerprints, self.memory, any_environment)
        self.statuses: dict[str, Status] = {}

    @cached_property
    def results(self) -> dict[str, Result]:
        """What is stored, stale or not: `problems` says which of it may not be published."""
        return {name: Result.of(each.script, each.runs) for name, each in self.statuses.items()}

    @property
    def stale(self) -> dict[str, str]:
        """Why each stale measurement is so."""
        return {name: each.cause for name, each in self.statuses.items() if each.cause}

    @property
    def problems(self) -> list[Problem]:
        advice = "run 'measurepress measure', or undo the change"
        return [
            each.damage or each.script.problem(f"the result is stale: {each.cause}; {advice}")
            for each in self.statuses.values()
            if each.cause
        ]

    @property
    def outside_paths(self) -> set[str]:
        """The inputs that watching the project's own folders would miss."""
        paths = self.comparison.paths
        return {
            path
            for path in paths
            if not self.project.contains(path) or "/." in path.removeprefix(str(self.project.root))
        }

    def save(self) -> None:
        """Keeps what was learnt on the way, in .cache/."""
        self.fingerprints.save()
        self.store.save_indexes()
        self.memory.save()

    def stored_runs(self) -> list[tuple[Script, Run]]:
        return [(each.script, run) for each in self.statuses.values() for run in each.runs.values()]

    def resealed(self, run: Run) -> Run:
        """For a fresh run that this machine can verify: with the names veiled that git now ignores."""
        private = {key: mark for key, mark in run.inputs.items() if mark == PRIVATE}
        marks = {key: mark for key, mark in run.inputs.items() if key not in private}
        listings = [key for key, mark in marks.items() if isinstance(mark, list) and "<" not in key]
        sealed = self.comparison.veil.seal(marks | {key: self.comparison.now(key) for key in listings})
        new = replace(run, inputs=dict(sorted((private | sealed.public).items())))
        self.memory.carry_over(run, new, sealed.private)
        sealed._replace(private={}).remember(self.memory, new)
        return new

    def with_upstream(self, names: Collection[str]) -> list[str]:
        wanted = set(names)
        for name, status in reversed(self.statuses.items()):
            if name in wanted:
                wanted |= {*status.script.upstream, *status.script.results_named}
        return [name for name in self.statuses if name in wanted]

    def upstream_runs(self, other: Script, params: Params) -> list[Run]:
        return [self.statuses[other.name].runs[label(point)] for point in other.points(params)]

    def upstream_identities(self, script: Script, params: Params) -> dict[str, str]:
        return {
            name: digest(" ".join(run.identity for run in self.upstream_runs(other, params)).encode())
            for name, other in script.upstream.items()
        }

    def reassess(self, script: Script) -> Status:
        self.comparison = Comparison(self.fingerprints, self.memory)
        return self.assess(script)

    def assess(self, script: Script) -> Status:
        status = self.statuses[script.name] = Status(script)
        stored = self._read(status)
        unknown = status.unsaved or ("its sweep has new points" if stored else "it has not been measured yet")
        for point in map(label, script.points()):
            status.causes[point] = unknown
            for run in stored.pop(point, ()):
                self._consider(status, run)
        status.untidy |= any(run.attached for runs in stored.values() for run in runs)
        for run in checkpoints.kept_points(self.project, script.name):
            old = status.runs.get(point := label(run.params))
            remade = old and old.files and not checkpoints.files_dir(self.project, script.name, old).exists()
            if (point in status.causes or remade) and not self.why_stale(status, run, is_waiting=True):
                status.runs[point] = run
                status.causes.pop(point, None)
                status.unsaved = status.unsaved or "its last run was interrupted before it was stored"
        return status

    def _read(self, status: Status) -> dict[str, list[Run]]:
        path = results_path(status.script.name)
        contents, by_point = self.store.read(status.script.name), dict[str, list[Run]]()
        if contents.damage:
            status.unsaved = f"{path} {contents.damage}"
            status.damage = Problem(path, contents.line, f"this file {contents.damage}; {contents.advice}")
        status.is_old_format = contents.format < FORMAT and status.script.kind != "import"
        for run in contents.runs:
            if status.is_old_format:
                from measurepress.measuring.storage.migration import migrate

                run = migrate(status.script, run, contents.format, self.comparison)
            by_point.setdefault(label(run.params), []).append(run)
        return by_point

    def _consider(self, status: Status, run: Run) -> None:
        """Takes a stored run for its point, unless that has a fresh one already."""
        if (point := label(run.params)) not in status.causes:
            return
        status.runs[point] = run
        if cause := self.why_stale(status, run):
            status.causes[point] = cause
            return
        del status.causes[point]
        may_reseal = status.script.kind != "import" and not status.unverified
        if may_reseal and any(self.comparison.veil.exposes(*mark) for mark in run.inputs.items()):
            status.runs[point] = self.resealed(run)
            status.untidy |= status.runs[point] != run

    def _compare(self, script: Script, run: Run) -> tuple[str, set[str]]:
        """Why the run's own inputs make it stale, and those that cannot be verified here."""
        if script.kind == "import":
            from measurepress.measuring.imports.freshness import compare

            return ("", set()) if script.name in self.settled else compare(script, run, self.fingerprints)
        cause, lacking = self.comparison.of_run(script, run)
        if not cause and script.declared.get("wanted"):
            from measurepress.notebooks import variables

            cause = variables.lacking(script.declared["wanted"], run.value)
        return cause, lacking

    def why_stale(self, status: Status, run: Run, is_waiting: bool = False) -> str:
        script = status.script
        cause, lacking = self._compare(script, run)
        if cause:
            return cause
        for name in run.attached:
            file = waiting_path(self.project, name) if is_waiting else self.project.root / ATTACHED / name
            if not is_intact(file):
                return f"{ATTACHED}/{name} {'was altered' if file.exists() else 'is missing'}"
        for name in sorted(run.upstream.keys() - script.upstream.keys()):
            return f"it used {name}, which is gone"
        for name, other in script.upstream.items():
            if any(label(point) in self.statuses[name].causes for point in other.points(run.params)):
                return f"it uses {name}, which is stale"
        for name, identity in self.upstream_identities(script, run.params).items():
            if run.upstream.get(name) != identity:
                return f"the result of {name} changed"
        status.unverified |= lacking
        return ""

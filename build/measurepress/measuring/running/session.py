"""What lasts from one `refresh` to the next in a process that measures again and again."""

from collections.abc import Collection, Iterable
from contextlib import closing
from pathlib import Path

from measurepress.cores import count_cores
from measurepress.measuring.freshness import Measurements
from measurepress.measuring.running.jobs import Job, wants_no_company
from measurepress.measuring.running.launcher import Launcher
from measurepress.measuring.running.libraries import forget_versions
from measurepress.measuring.running.machines import Machines, ThisMachine
from measurepress.measuring.running.plan import make_plan
from measurepress.measuring.running.processes import Python
from measurepress.measuring.running.progress import Listener, Progress
from measurepress.measuring.running.schedule import Schedule
from measurepress.measuring.scripts import Script
from measurepress.project import Project

WARM_HOSTS = 3  # each may hold torch, and so a few hundred MB


class Session:
    """Keeps hosts warm, and tells `listen` of progress, from any thread. Any thread may call its methods."""

    def __init__(
        self, project: Project, listen: Listener | None = None, warm_hosts: int = WARM_HOSTS
    ) -> None:
        self.project, self._listen, self._warm_hosts = project, listen, warm_hosts
        self._launcher = Launcher(project, warm_hosts)
        self._schedule: Schedule | None = None

    def warm_up(self, scripts: Iterable[Script]) -> None:
        """Starts hosts for the first few, so that even the first edit of one waits for no import."""
        for script in [each for each in scripts if each.kind != "import"][: self._warm_hosts]:
            points = 1 if wants_no_company(script) else min(len(script.points()), count_cores())
            job = Job(script, {}, {}, {}, {}, {}, "", threads=count_cores() // points)
            self._launcher.warm_up(Python(self.project.root, script, job.environment))

    def cancel(self, names: Collection[str] | None = None) -> None:
        """Ends the running points of these measurements, or of all. No further point starts."""
        if schedule := self._schedule:
            schedule.cancel(names)

    def outdated_by(self, paths: Collection[Path]) -> set[str]:
        """The measurements that are running and have read one of these files, or whose script is one."""
        schedule = self._schedule
        return schedule.readers_of(paths) if schedule else set()

    def close(self) -> None:
        self.cancel()
        self._launcher.close()

    def run(
        self,
        measurements: Measurements,
        names: list[str],
        forced: list[str],
        jobs: int | None,
        scheduler: str | None,
    ) -> None:
        plan = make_plan(measurements, names, forced)
        for notice in plan.notices:
            print(notice)
        self._launcher.begin_round()
        forget_versions()
        machines: Machines
        if scheduler:
            from measurepress.measuring.running.cluster import Cluster

            machines = Cluster(self.project, scheduler, jobs)
        else:
            machines = ThisMachine(measurements.fingerprints, jobs, self._launcher)
        with closing(Progress(plan, machines.slots, self._listen)) as progress, closing(machines):
            self._schedule = Schedule(measurements, plan, machines, progress)
            try:
                self._schedule.run()
            finally:
                self._schedule = None

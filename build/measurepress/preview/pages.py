"""What the preview shows of each page: the page as it is now, or else its last good form, marked as such."""

import threading
import time
import traceback
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from measurepress import measuring, pipeline
from measurepress.measuring.finding import find_sound_scripts
from measurepress.measuring.freshness import Measurements
from measurepress.measuring.results import Result
from measurepress.measuring.scripts import Script
from measurepress.preview.snapshot import Snapshot
from measurepress.problems import Problem, ProblemsFound
from measurepress.project import open_project
from measurepress.publishing.cache import Cache

if TYPE_CHECKING:
    from measurepress.preview.measurer import Measurer

EMPTY_PAGE = (
    b'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Preview</title>'
    b'<link rel="icon" href="data:,"></head><body>'
)
PAGES_KEPT = 20
LONGEST_WAIT = 20  # seconds; then the browser asks again
PROGRESS_PAUSE = 0.2  # seconds between two reports of progress


class News(NamedTuple):
    """For the script in a page. Each list of lines starts with a heading."""

    page: str
    version: str
    errors: list[str]
    warnings: list[str]


class GoodPage(NamedTuple):
    version: str
    html: bytes
    results: Mapping[str, str]
    snapshot: Snapshot  # which has its assets


class Preview:
    """A page is made only when it is asked for."""

    def __init__(self, root: Path, cache: Cache, measurer: "Measurer | None") -> None:
        self._root, self._cache, self._measurer = root, cache, measurer
        self._snapshot: Snapshot | None = None
        self._failure: list[Problem] = []  # why the last rebuild gave no snapshot
        self._measurements: Measurements | None = None  # None while the project cannot be read
        self._results: dict[str, Result] = {}  # a script that cannot be read keeps its last one
        self._unreadable: dict[str, list[Problem]] = {}  # by the name of the measurement
        self._outside_paths: list[str] = []
        self._good: dict[str, GoodPage] = {}  # the most recently shown last
        self._round = ""
        self._rebuilt = threading.Condition()

    def rebuild(self, saved: Collection[Path]) -> list[str]:
        """Returns the inputs that watching the project's folders does not cover."""
        with self._rebuilt:
            self._failure, self._measurements = [], None
            with _collecting(self._failure):
                project = open_project(self._root)
                scripts, self._unreadable = find_sound_scripts(project, drafts=bool(self._measurer))
                self._measurements = measuring.assess(project, scripts=scripts)
                if self._measurer:
                    self._measurer.follow(self._measurements, saved)
                self._outside_paths = list(map(str, self._measurements.outside_paths))
                self._results = self._measurements.results | {
                    name: self._results.get(name) or Result.of(Script(name, problems[0].path), {})
                    for name, problems in self._unreadable.items()
                }
                stale = [*self._measurements.stale, *self._unreadable]
                site = pipeline.assemble(project, self._results, self._cache, drafts=True, stale=stale)
                self._snapshot = Snapshot(site, site.outputs())
            self._round = str(time.time_ns())
            self._rebuilt.notify_all()
            print(self._summary())
        return self._outside_paths

    def _summary(self) -> str:
        in_pages = self._snapshot.site.problems if self._snapshot else []
        problems = self._failure or [*self._script_problems(self._unreadable), *in_pages]
        is_stale = self._measurements and self._measurements.stale
        return "\n".join(_lines(problems)) or f"Up to date{', with stale numbers' if is_stale else ''}."

    def next_round(self, seen: str) -> str:
        """Returns at once after a rebuild. The measuring's progress is reported at intervals."""
        deadline = time.monotonic() + LONGEST_WAIT
        with self._rebuilt:
            while True:
                self._rebuilt.wait_for(lambda: self._round != seen.partition("-")[0], PROGRESS_PAUSE)
                now = f"{self._round}-{self._measurer.version if self._measurer else 0}"
                if now != seen or time.monotonic() > deadline:
                    return now

    def file(self, path: str) -> bytes | None:
        """Anything but a page. A last good page may need a file that the site no longer has."""
        with self._rebuilt:
            earlier = [page.snapshot for page in self._good.values() if "assets/" in path]
            for snapshot in filter(None, [self._snapshot, *earlier]):
                with _collecting([]):
                    if snapshot.has(snapshot.locate(path)):
                        return snapshot.read(snapshot.locate(path))
        return None

    def page(self, path: str) -> tuple[bool, bytes, News]:
        """Whether there is such a page, what to show, and what to say of it."""
        with self._rebuilt:
            snapshot, problems = self._snapshot, list(self._failure)
            if not snapshot:
                return True, EMPTY_PAGE, News(path, "", ["The site cannot be built.", *_lines(problems)], [])
            name = snapshot.locate(path)
            exists = name.endswith(".html") and name in snapshot.outputs
            name = name if exists else "404.html"
            used = snapshot.results_in(name)
            problems = problems or [*self._script_problems(used), *snapshot.problems_of(name)]
            with _collecting(problems):
                self._renew(name, snapshot)
            shown = self._good.get(name)
            is_behind = shown is not None and (bool(self._failure) or shown.snapshot is not snapshot)
            heading = "This page cannot be published." + " This is its last good form." * is_behind
            stale = self._stale_behind({**used, **(shown.results if shown else {})})
            failure = self._measurer.failure(stale) if self._measurer else []
            errors = _headed("A measurement failed.", failure) + _headed(heading, _lines(problems))
            warnings = self._warnings(shown.results if shown else {}, stale)
            html, version = (shown.html, shown.version) if shown else (EMPTY_PAGE, "")
            return exists, html, News(path, version, errors, warnings)

    def _stale_behind(self, names: Collection[str]) -> dict[str, str]:
        """Why each of these measurements, or one that they use, is stale."""
        if not self._measurements:
            return {}
        causes = self._measurements.stale
        return {name: causes[name] for name in self._measurements.with_upstream(names) if name in causes}

    def _script_problems(self, names: Iterable[str]) -> list[Problem]:
        return [problem for name in names for problem in self._unreadable.get(name, ())]

    def _renew(self, name: str, snapshot: Snapshot) -> None:
        known, version = self._good.get(name), snapshot.version_of(name)
        html = known.html if known and known.version == version else snapshot.read(name)
        self._good.pop(name, None)
        self._good[name] = GoodPage(version, html, snapshot.results_in(name), snapshot)
        if len(self._good) > PAGES_KEPT:
            del self._good[next(iter(self._good))]

    def _warnings(self, shown: Mapping[str, str], stale: dict[str, str]) -> list[str]:
        """`shown` has the identity of each result on the page."""
        if not self._measurements or self._script_problems(shown):
            return ["These numbers may be stale: they cannot be checked until the error is mended."]
        causes = [f"{name}: {cause}" for name, cause in stale.items()]
        if not self._measurer:
            advice = "Run 'measurepress measure' to renew them."
        elif progress := self._measurer.progress(stale):
            advice, causes = "They are being measured.", progress
        else:
            advice = "Mend the error, and they will be measured again."
        overtaken = [
            f"{name}: its result has changed"
            for name, identity in shown.items()
            if name not in self._results or self._results[name].identity != identity
        ]
        return [
            *_headed(f"These numbers are stale. {advice}", causes),
            *_headed("These numbers are stale. Mend the page to see the new ones.", overtaken),
        ]


@contextmanager
def _collecting(problems: list[Problem]) -> Iterator[None]:
    """Nothing that goes wrong may stop the preview."""
    try:
        yield
    except ProblemsFound as found:
        problems += found.problems
    except OSError as error:
        problems.append(Problem(str(error.filename or "measurepress"), 0, error.strerror or str(error)))
    except Exception as error:
        traceback.print_exc()
        problems.append(Problem("measurepress", 0, f"{error!r}; the terminal has the details"))


def _lines(problems: list[Problem]) -> list[str]:
    return str(ProblemsFound(*problems)).splitlines()


def _headed(heading: str, lines: list[str]) -> list[str]:
    return [heading, *lines] if lines else []

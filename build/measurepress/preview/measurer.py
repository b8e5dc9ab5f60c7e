"""`preview --measure`: runs what a save made stale, in a thread of its own."""

import threading
import time
import traceback
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from measurepress import measuring
from measurepress.articles.article import is_article
from measurepress.measuring.freshness import Measurements
from measurepress.measuring.running.progress import State
from measurepress.measuring.running.schedule import Cancelled
from measurepress.measuring.running.session import Session
from measurepress.measuring.scripts import Script
from measurepress.problems import ProblemsFound


class Measurer:
    """A measurement that failed is not tried again until a save could have mended it."""

    def __init__(self) -> None:
        self.version = 0  # changes with all that pages say of the measuring
        self._session: Session | None = None
        self._latest: Measurements | None = None
        self._states: dict[str, State] = {}
        self._failures: dict[str, list[str]] = {}
        self._mendings = 0  # how many saves could have mended a failure
        self._idle_since: int | None = 0  # None while scripts run
        self._is_closed = False
        self._wanted = threading.Event()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def follow(self, now: Measurements, saved: Collection[Path]) -> None:
        """Call it after each save, with the measurements as they then stand."""
        before, self._latest = self._latest, now
        if not self._session or self._session.project != now.project:
            self._open_session(now)
        assert self._session
        rewritten = _rewritten_notebooks(before, now) if before else set()
        if outdated := rewritten | self._session.outdated_by(saved):
            self._session.cancel(outdated)
        if rewritten or any(self._may_mend(path, now) for path in saved):
            self._mendings += 1
            self._failures = {}
        self._failures = {name: lines for name, lines in self._failures.items() if name in now.stale}
        self._wanted.set()

    def progress(self, names: Iterable[str]) -> list[str]:
        """A line for each of these stale measurements that has not failed."""
        return [_in_words(name, self._states.get(name)) for name in names if not self.failure([name])]

    def failure(self, names: Iterable[str]) -> list[str]:
        """The message and the traceback of each of these measurements that failed."""
        found: dict[str, None] = {}
        for name in names:
            if (state := self._states.get(name)) and state.problem:
                found[_failure_text(state)] = None
            else:
                found |= dict.fromkeys(self._failures.get(name, ()))
        return list(found)

    def close(self) -> None:
        self._is_closed = True
        self._wanted.set()
        if self._session:
            self._session.close()
        self._thread.join(timeout=5)  # it may be waiting for another build's lock

    def _open_session(self, now: Measurements) -> None:
        if self._session:
            self._session.close()
        self._session = Session(now.project, self._hear)
        scripts = [status.script for status in now.statuses.values()]
        last_saved = {each.name: _changed_at(now.project.root / each.path) for each in scripts}
        self._session.warm_up(sorted(scripts, key=lambda each: -last_saved[each.name]))

    def _may_mend(self, path: Path, now: Measurements) -> bool:
        """What a failing script writes must not count, or it would run for ever."""
        if is_article(path.name) or path.is_relative_to(now.project.measure_dir / "results"):
            return False
        idle_since = self._idle_since
        return path.suffix == ".py" or (idle_since is not None and _changed_at(path) > idle_since)

    def _hear(self, state: State) -> None:
        self._states[state.name] = state
        self.version += 1

    def _work(self) -> None:
        while self._wanted.wait() and not self._is_closed:
            self._wanted.clear()
            now, session, mendings = self._latest, self._session, self._mendings
            assert now and session
            names = [
                name for name in now.stale if self._failures.keys().isdisjoint(now.with_upstream([name]))
            ]
            if not names:
                continue
            self._idle_since = None
            failures = self._measure(session, names)
            if mendings == self._mendings:
                self._failures |= failures
            self._states, self._idle_since = {}, time.time_ns()
            self.version += 1

    def _measure(self, session: Session, names: list[str]) -> dict[str, list[str]]:
        """Returns what to say of each measurement, should it still be stale."""
        try:
            with suppress(Cancelled):
                options = measuring.RunOptions(tuple(names), tolerant=True, session=session)
                measuring.measure(session.project, options)
            return {}
        except (ProblemsFound, OSError) as error:
            message = str(error)
        except Exception:  # nothing that goes wrong may stop the preview
            message = traceback.format_exc()
        print(message)
        told = self.failure(self._states)
        return {name: self.failure([name]) or told or [message] for name in names}


def _rewritten_notebooks(before: Measurements, now: Measurements) -> set[str]:
    """A save of a notebook's prose outdates nothing."""

    def code(script: Script) -> object:
        return script.declared.get("marks"), [cell["may_raise"] for cell in script.declared.get("cells", ())]

    return {
        name
        for name, status in before.statuses.items()
        if status.script.kind == "notebook"
        and (name not in now.statuses or code(now.statuses[name].script) != code(status.script))
    }


def _changed_at(path: Path) -> int:
    """A file that is gone changed when its folder did."""
    try:
        status = path.stat()
    except OSError:
        return _changed_at(path.parent) if path.name else 0
    return max(status.st_mtime_ns, status.st_ctime_ns)


def _failure_text(state: State) -> str:
    return f"{state.problem}\n{state.traceback}".rstrip()


def _in_words(name: str, state: State | None) -> str:
    if not state:
        return f"{name}: waiting for its turn"
    share = f"{int(state.done)} of {state.total} points" if state.total > 1 else f"{state.done:.0%}"
    return f"{name}: " + ", ".join(filter(None, [f"{share} done", state.time_left, state.line[:200]]))

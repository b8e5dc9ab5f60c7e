"""What this machine knows of its runs and may not commit: secrets' digests, private names, what it once had.

It is kept twice: the copy in the user's own folder outlives .cache/, and that in .cache/ a move.
"""

import json
import os
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from measurepress.files import digest, signature, write_whole
from measurepress.measuring.storage.runs import Run
from measurepress.project import Project

HAD = "had"  # the keys and names of the uncommitted inputs that this checkout measured with


def private_topic(run: Run) -> str:
    return f"shared/{run.signature}"


def local_topic(run: Run) -> str:
    return f"runs/{run.signature}"


class Memory:
    """Lists of records by topic. A topic that starts with `shared/` is known to all the user's checkouts."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._records: dict[str, dict[str, Any]] = {}  # topic -> line -> record
        self._unsaved: dict[str, list[str]] = defaultdict(list)

    def recall(self, topic: str) -> list[Any]:
        """The oldest first."""
        return list(self._load(topic).values())

    def add(self, topic: str, record: Any) -> None:
        if (line := json.dumps(record)) not in (records := self._load(topic)):
            records[line] = record
            self._unsaved[topic].append(line)

    def add_latest(self, topic: str, record: Any) -> None:
        """For a topic in which the order matters: the record comes last, even if it was there before."""
        self._load(topic).pop(json.dumps(record), None)
        self.add(topic, record)

    def carry_over(self, old: Run, new: Run, private: dict[str, Any] | None = None) -> None:
        """What is known of a run also holds once its inputs are spelt anew, with any new private marks."""
        for marks in self.recall(local_topic(old)):
            self.add(local_topic(new), marks)
        for marks in self.recall(private_topic(old)) or [{}] * bool(private):
            self.add(private_topic(new), marks | (private or {}))

    def replace(self, topic: str, records: list[Any]) -> None:
        self._records[topic] = {json.dumps(record): record for record in records}
        self._unsaved.pop(topic, None)
        in_cache, in_home = self._files(topic)
        write_whole(in_cache, "\n".join(self._records[topic]).encode())
        with suppress(OSError):  # a home that cannot be written to
            self._home.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(in_home, in_cache.read_bytes())

    def save(self) -> None:
        for topic, lines in self._unsaved.items():
            in_cache, in_home = self._files(topic)
            _append(in_cache, lines)
            with suppress(OSError):
                self._home.mkdir(mode=0o700, parents=True, exist_ok=True)
                _append(in_home, lines)
        if self._unsaved and not (rules := self.project.cache_dir / ".gitignore").exists():
            rules.write_text("*\n")
        self._unsaved.clear()

    def _load(self, topic: str) -> dict[str, Any]:
        if topic not in self._records:
            self._records[topic] = {}
            for file in reversed(self._files(topic)):
                with suppress(OSError):
                    for line in file.read_text().splitlines():
                        with suppress(ValueError):  # cut short by a kill
                            self._records[topic].pop(line, None)
                            self._records[topic][line] = json.loads(line)
        return self._records[topic]

    def _files(self, topic: str) -> tuple[Path, Path]:
        checkout = "" if topic.startswith("shared/") else self._checkout
        return self.project.cache_dir / "memory" / topic, self._home / checkout / topic

    @cached_property
    def _checkout(self) -> str:
        """Git writes its `description` once, so that tells a new clone from an earlier one at this path."""
        born = signature(self.project.root / ".git/description")
        return digest(os.fsencode(f"{self.project.root}{born[1] if born else ''}"))

    @cached_property
    def _home(self) -> Path:
        from platformdirs import user_state_path

        return user_state_path("measurepress", appauthor=False)


def _append(file: Path, lines: list[str]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with open(file, "a") as log:
        log.write("".join(f"\n{line}" for line in lines))

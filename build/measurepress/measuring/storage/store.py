"""Reads and writes the results files, and the files that measurements returned."""

import json
import re
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from measurepress.files import digest, file_digest, sweep_partials, write_whole
from measurepress.measuring.storage import results_file
from measurepress.measuring.storage.results_file import Contents
from measurepress.measuring.storage.runs import Run
from measurepress.measuring.tracking.ignored import Uncommitted
from measurepress.patterns import regex
from measurepress.problems import Problem, ProblemsFound
from measurepress.project import Project

MAX_BYTES = 50_000_000
LARGE = 200_000  # from here on, a file that was verified once is known by its digest
ATTACHED = "measure/results/files"
KEEP_ALL = b"# These files are parts of results, so git must carry them, whatever their kind.\n![0-9a-f]*\n"
ATTACHED_NAME = regex(r"[0-9a-f]{20}\.[a-z0-9]{1,12}")


def results_path(name: str) -> str:
    return f"measure/results/{name}.json"


class Store:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._new_indexes: dict[str, bytes] = {}

    def read(self, name: str) -> Contents:
        path = results_path(name)
        file = self.project.root / path
        if not file.exists():
            return Contents([])
        if (size := file.stat().st_size) > MAX_BYTES:
            message = "this result is over the limit of 50 MB; delete it and measure less"
            raise ProblemsFound(Problem(path, 1, message))
        if size > LARGE and (known := self._read_index(name, file)):
            return known
        data = file.read_bytes()
        contents = results_file.decode(path, data)
        if not contents.damage:
            self._index(name, data, contents)
        return contents

    def write(self, name: str, runs: list[Run]) -> None:
        data, file = results_file.encode(runs), self.project.root / results_path(name)
        if len(data) > MAX_BYTES:
            message = "the stored result would be over the limit of 50 MB; return less from each point"
            raise ProblemsFound(Problem(f"measure/{name}.py", 1, message))
        attachments = {each for run in runs for each in run.attached}
        uncommitted = Uncommitted(self.project.root)
        for attached in attachments:
            if not is_intact(target := self.project.root / ATTACHED / attached):
                write_whole(target, waiting_path(self.project, attached).read_bytes(), durable=True)
        if any(f"{ATTACHED}/{attached}" in uncommitted for attached in attachments):
            write_whole(self.project.root / ATTACHED / ".gitignore", KEEP_ALL)
        sweep_partials(file.parent)
        write_whole(file, data, durable=True)
        self._index(name, data, Contents(runs))
        self.save_indexes()

    def remove_orphans(self) -> None:
        """By the text of every results file, so that a damaged one keeps its files too."""
        folder = self.project.root / ATTACHED
        if not folder.is_dir():
            return
        texts = (file.read_bytes() for file in folder.parent.glob("*.json"))
        used = {name.decode() for text in texts for name in re.findall(rb'"\$file":\s*"([^"]+)"', text)}
        sweep_partials(folder)
        for file in folder.iterdir():
            if ATTACHED_NAME.fullmatch(file.name) and file.name not in used:
                file.unlink()

    def save_indexes(self) -> None:
        while self._new_indexes:
            name, index = self._new_indexes.popitem()
            write_whole(self._index_path(name), index)

    def _index(self, name: str, data: bytes, contents: Contents) -> None:
        if len(data) > LARGE:
            points = [run.facts | {"identity": run.identity} for run in contents.runs]
            index = {"digest": digest(data), "format": contents.format, "points": points}
            self._new_indexes[name] = json.dumps(index).encode()

    def _read_index(self, name: str, file: Path) -> Contents | None:
        with suppress(OSError, ValueError, KeyError, TypeError):
            index = json.loads(self._index_path(name).read_bytes())
            if index["digest"] == file_digest(file):
                values = _Values(file, index["digest"])
                runs = [Run(**point, load=partial(values.at, at)) for at, point in enumerate(index["points"])]
                return Contents(runs, index["format"])
        return None

    def _index_path(self, name: str) -> Path:
        return self.project.cache_dir / "results" / f"{name}.{results_file.FORMAT}.json"


class _Values:
    """Those of a verified file, parsed when the first is asked for."""

    def __init__(self, file: Path, verified: str) -> None:
        self.file, self.verified = file, verified

    def at(self, index: int) -> dict[str, Any]:
        return self._points[index]["value"]

    @cached_property
    def _points(self) -> list[dict[str, Any]]:
        data = self.file.read_bytes()
        if digest(data) != self.verified:
            message = "this file changed during the build; build again"
            raise ProblemsFound(Problem(results_path(self.file.stem), 1, message))
        return json.loads(data)["points"]


def waiting_path(project: Project, attached: str) -> Path:
    """Where a returned file waits until its whole sweep has finished."""
    return project.cache_dir / "attached" / attached


def is_intact(attached: Path) -> bool:
    return attached.is_file() and file_digest(attached) == attached.stem

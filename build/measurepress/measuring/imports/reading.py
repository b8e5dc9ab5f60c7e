"""Reads the files of an import into one table. It runs in the build's own process."""

import json
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy
import pandas

from measurepress.measuring.imports import logs, records
from measurepress.measuring.imports.cells import Unreadable, column_of
from measurepress.measuring.imports.columns import Column, Columns
from measurepress.measuring.imports.delimited import read_delimited
from measurepress.measuring.imports.freshness import IMPORTED_HERE, LOG, inputs_of, logs_elsewhere
from measurepress.measuring.imports.matching import (
    Match,
    find_matches,
    find_paths,
    format_of,
    parts_of,
    typed,
)
from measurepress.measuring.imports.stored import value_of
from measurepress.measuring.scripts import Script
from measurepress.measuring.storage.runs import Run
from measurepress.measuring.storage.store import Store, results_path
from measurepress.measuring.tracking.fingerprints import Fingerprints
from measurepress.measuring.tracking.memory import Memory
from measurepress.problems import Problem, ProblemsFound, decode, suggest

Say = Callable[[str], None]
MAX_RECORDS = 8_000_000
MAX_CELLS = 20_000_000
MAX_TEXT_BYTES = 500_000_000  # of one file
MAX_STORED_BYTES = 48_000_000  # Git hosts warn of files over 50 MB.
FEWER_RUNS = "let its path match fewer runs, or summarise the logs in a script"
NARROW = f'keep only the metrics that you show, with columns = ["loss"]; or {FEWER_RUNS}'
FENCED = re.compile(r"\A(\s*)```\w*(.*\n)```\s*\Z", re.DOTALL)  # as a chat or a README shows a file


def import_run(script: Script, fingerprints: Fingerprints, say: Say = print) -> Run:
    started, project = time.perf_counter(), fingerprints.project
    source, memory = Import(script, project.root, say), Memory(project)
    counts = source.count_records()
    # The files are hashed first, so that what a log gains while it is read makes the table stale.
    inputs = inputs_of(script, source.matches, fingerprints)
    for stored in Store(project).read(script.name).runs:
        if lacking := logs_elsewhere(script, stored, inputs, memory):
            more = f" and {len(lacking) - 1} more" * (len(lacking) > 1)
            raise source.refusal(
                f"would lose what it holds of {lacking[0].removeprefix(LOG)}{more}, which this checkout"
                f" lacks; bring those logs here, or to do without them, delete {results_path(script.name)}"
            )
    value = value_of(source.table(counts))
    if (size := len(json.dumps(value))) > MAX_STORED_BYTES:
        raise source.refusal(f"would take {size / 1e6:.0f} MB, over the limit of 48 MB; {NARROW}")
    provenance = {"versions": {}, "device": "", "seconds": round(time.perf_counter() - started, 2)}
    run = Run.of(value, params={}, inputs=inputs, upstream={}, files={}, attached=[], provenance=provenance)
    memory.add(IMPORTED_HERE, run.signature)
    memory.save()
    return run


class Import:
    def __init__(self, script: Script, root: Path, say: Say) -> None:
        self.script, self.root, self.say = script, root, say
        self.matches = find_matches(root, script.declared["path"])
        self.offered: dict[str, None] = {}  # the columns of the files, before `columns` picks some
        if not self.matches:
            raise self.refusal(_why_nothing(root, script.declared["path"]))

    def refusal(self, message: str) -> ProblemsFound:
        return ProblemsFound(self.script.problem(f"the import {self.script.name} {message}"))

    def count_records(self) -> dict[Path, int]:
        """Quickly, so that too much is refused before it is read."""
        counts: dict[Path, int] = {}
        for match in self.matches:
            with self._reading(match):
                counts[match.path] = sum(_count(file, match.format) for file in match.files)
            if sum(counts.values()) > MAX_RECORDS:
                raise self.refusal(f"has over {MAX_RECORDS:,} records, which is the limit; {FEWER_RUNS}")
        return counts

    def table(self, counts: dict[Path, int]) -> Columns:
        runs: dict[tuple[Any, ...], list[Match]] = {}
        for match, parts in zip(self.matches, typed([each.parts for each in self.matches]), strict=True):
            runs.setdefault(tuple(parts.values()), []).append(match)
        names, frames, cells, read = list(self.matches[0].parts), [], 0, 0
        for key in sorted(runs):
            frames.append(frame := self._run(runs[key], dict(zip(names, key, strict=True))))
            cells += len(frame) * (len(names) + len(frame.columns))
            read += sum(counts[match.path] for match in runs[key])
            if cells > MAX_CELLS / 100 and cells * sum(counts.values()) > MAX_CELLS * max(read, 1):
                raise self.refusal(f"would have over {MAX_CELLS:,} cells, which is the limit; {NARROW}")
        lengths = list(map(len, frames))
        for name in self.script.declared.get("columns", ()):
            if self.offered and name not in (*self.offered, *names):
                raise self.refusal(f"has no column '{name}'{suggest(name, self.offered)}")
        if not any(lengths):
            raise self.refusal(f"has no rows yet: {self._shown(self.matches[0].path)} holds none")
        if sum(lengths) * len({name for frame in frames for name in frame}) > MAX_CELLS:
            raise self.refusal(f"would have over {MAX_CELLS:,} cells, which is the limit; {NARROW}")
        whole = pandas.concat([frame for frame in frames if len(frame)], ignore_index=True)
        run_of_row = numpy.repeat(range(len(frames)), lengths)
        by_path = pandas.DataFrame(sorted(runs), columns=names)
        columns = {name: column_of(by_path[name]).taken(run_of_row) for name in names}
        columns |= self._from_run_names(whole)
        own = sorted(whole, key=lambda name: name != logs.STEP) if logs.is_log(whole) else whole
        return Columns(columns | {name: column_of(whole[name]) for name in own if name not in columns})

    def _run(self, matches: list[Match], parts: dict[str, Any]) -> Any:
        pieces = {}
        for match in matches:
            with self._reading(match) as say:
                frame = logs.with_step(self._frame(match, say))
                pieces[self._shown(match.path)] = _without_parts(frame, parts, match.parts)
                if not len(frame):
                    say("it holds no rows, so it is left out")
        with self._reading(matches[-1]) as say:
            filled = {name: frame for name, frame in pieces.items() if len(frame)}
            frame = logs.by_step(logs.joined(filled), say) if filled else pandas.DataFrame()
        self.offered |= dict.fromkeys(frame)
        wanted = self.script.declared.get("columns")
        return logs.narrowed(frame, wanted) if wanted else frame

    def _frame(self, match: Match, say: Say) -> Any:
        if match.format == "events":
            from measurepress.measuring.imports.events import read_events

            return read_events(match.path, match.files, say)
        if match.format == "parquet":
            return records.read_parquet(match.path)
        text = FENCED.sub(r"\1\2", decode(self._shown(match.path), match.path.read_bytes()))
        if match.format == "csv":
            return read_delimited(text, say, self.script.declared.get("columns"))
        return (records.read_json_lines if match.format == "jsonl" else records.read_json)(text, say)

    def _from_run_names(self, frame: Any) -> dict[str, Column]:
        """The option `run` takes a W&B export's names of runs apart, as `path` does with paths."""
        if not (pattern := self.script.declared.get("run")):
            return {}
        if "run" not in frame:
            raise self.refusal("has no column 'run' for its option run to take apart; remove the option")
        which, runs = pandas.factorize(frame["run"].astype(str))
        found = [parts_of(pattern, run) for run in runs]
        if None in found:
            raise self.refusal(f"has the run '{runs[found.index(None)]}', which '{pattern}' does not match")
        parts = pandas.DataFrame(typed([each or {} for each in found]))
        return {name: column_of(parts[name]).taken(which) for name in parts}

    @contextmanager
    def _reading(self, match: Match) -> Iterator[Say]:
        path = self._shown(match.path)
        try:
            yield lambda remark: self.say(f"{path}: {remark}")
        except Unreadable as fault:
            raise ProblemsFound(Problem(path, fault.line, fault.message)) from None
        except RecursionError:
            raise ProblemsFound(Problem(path, 0, "this is nested too deeply to be a table")) from None
        except ModuleNotFoundError:
            advice = "install it (pip install tensorboard google-crc32c pyarrow), or undo the change"
            raise self.refusal(f"must read {path}, which needs the extra 'logs'; {advice}") from None

    def _shown(self, path: Path) -> str:
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()


def _why_nothing(root: Path, pattern: str) -> str:
    for path, _ in find_paths(root, pattern):
        if not path.is_dir() and format_of(path):
            return f"finds only a pointer to {path.name}; fetch the file with 'git lfs pull'"
        if not path.is_dir():
            kinds = "CSV, TSV, JSON Lines, JSON, Parquet or TensorBoard events"
            return f"cannot read {path.name}; it reads {kinds}, and knows them by their file names"
        files = [name for name in sorted(os.listdir(path)) if format_of(path / name)]
        advice = f'; to read its {files[0]}, write "{pattern.rstrip("/")}/{files[0]}"' if files else ""
        return f"finds no TensorBoard events in the folder {path.name}{advice}"
    return f"finds nothing at {pattern}; give a path from the project's root, where the logs are"


def _count(file: Path, form: str) -> int:
    if form == "events":
        from measurepress.measuring.imports.events import count_events

        return count_events(file)
    if form == "parquet":
        return records.count_parquet(file)
    if file.stat().st_size > MAX_TEXT_BYTES:
        raise Unreadable("this is over the limit of 500 MB; import a part of it, or summarise it in a script")
    with file.open("rb") as stream:
        mark = b"{" if form == "json" else b"\n"
        return sum(block.count(mark) for block in iter(partial(stream.read, 1 << 20), b""))


def _without_parts(frame: Any, parts: dict[str, Any], texts: dict[str, str]) -> Any:
    """A file may repeat what its path says, but not contradict it."""
    repeated = [name for name in parts if name in frame]
    for name in repeated:
        if not frame[name].dropna().isin([parts[name], texts[name]]).all():
            raise Unreadable(
                f"its column '{name}' differs from the {{{name}}} in its path; rename the latter"
            )
    return frame.drop(columns=repeated)

"""Which run last wrote each file, and what that run had read or loaded by then."""

import os
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from measurepress.measuring.scripts import Script
from measurepress.measuring.storage.runs import Run
from measurepress.measuring.tracking.fingerprints import CODE, Fingerprints, Marks, parts_of
from measurepress.measuring.tracking.inputs import Inputs
from measurepress.measuring.tracking.memory import Memory
from measurepress.measuring.tracking.outputs import Output
from measurepress.measuring.tracking.privacy import PRIVATE, Veil

TOPIC = "writers"  # for each run, the files that it wrote and then the other fields of `Written`
NOT_SOURCES = ("module", "name", "reach", "saved", "wrote", "machine")


class Written(NamedTuple):
    output: Output
    script: str
    marks: Marks  # of the whole run
    since: dict[str, int]  # for some of those, a moment before which they played no part
    commands: list[str]

    @property
    def sources(self) -> Marks:
        """The marks of what the run had used by the time that it last wrote this file."""
        return {key: mark for key, mark in self.marks.items() if self.since.get(key, 0) <= self.output.moment}


class Writers(dict[str, Written]):
    """By subject. A file that is not there as a command begins has none: whatever appears is new."""

    def __init__(
        self, fingerprints: Fingerprints, memory: Memory, stored: Iterable[tuple[Script, Run]]
    ) -> None:
        self.fingerprints, self.memory = fingerprints, memory
        self.in_results = dict(_named_in(stored, Veil(fingerprints)))
        records = memory.recall(TOPIC)
        latest = {subject: record for record in records for subject in record[0]}
        here = {
            subject: Written(Output(*record[0][subject]), *record[1:]) for subject, record in latest.items()
        }
        known = self.in_results | here
        super().__init__({each: known[each] for each in known if os.path.exists(fingerprints.locate(each))})
        if len(records) > 2 * len(current := set(map(id, latest.values()))) + 100:
            memory.replace(TOPIC, [record for record in records if id(record) in current])

    def add(self, script: Script, inputs: Inputs, marks: Marks) -> dict[str, Written]:
        """Takes in what a run with these marks wrote."""
        files = {}
        for subject, output in inputs.written.items():
            earlier = self.get(subject)
            is_replaced = output.maker != "addition" and subject not in inputs.read
            if not earlier or is_replaced:
                files[subject] = output
            elif earlier.output.content != output.content:  # it was carried on, and stays what it was
                files[subject] = output._replace(sought=earlier.output.sought)
        if not files:
            return {}
        since = {_named(script, key): moment for key, moment in inputs.since.items() if moment}
        cells = {_named(script, key): True for key in inputs.since if key.startswith("cell ")}
        run: Any = [script.name, _sources(script, marks, files) | cells, since, sorted(inputs.commands)]
        self.memory.add_latest(TOPIC, [files, *run])
        self.update(added := {subject: Written(output, *run) for subject, output in files.items()})
        return added

    def left_by(self, names: Collection[str]) -> Iterator[str]:
        """The paths of what these scripts left for their later runs, which would only read that back."""
        for subject, (output, script, *_) in self.items():
            is_memo = output.maker != "download" and (output.sought or subject in self.in_results)
            if not is_memo or script not in names:
                continue
            if output.content in (self.fingerprints.of(f"file:{subject}"), ""):
                yield self.fingerprints.locate(subject)


def vouch(memory: Memory, script: Script, accepted: list[tuple[Run, Run]]) -> None:
    """Takes the author's word that what the script wrote is the same for the new code as for the old."""
    records = memory.recall(TOPIC)
    for old, new in ([_sources(script, run.inputs) for run in pair] for pair in accepted):
        for marks in (record[2] for record in records if record[1] == script.name):
            if same := [key for key in old if parts_of(key)[0] in CODE and marks.get(key) == old[key]]:
                for key in same:
                    del marks[key]
                marks |= {key: new[key] for key in new if key in same or key not in old}
    memory.replace(TOPIC, records)


def signpost(subject: str, written: Written) -> Marks:
    """Names a memo in a stored result, for other machines, with the last of the cells that it stands for."""
    cells = [parts_of(key)[1] for key in written.sources if key.startswith("cell ")]
    return {f"{' '.join(['wrote', *cells[-1:]])}:{subject}": written.output.content}


def _named_in(stored: Iterable[tuple[Script, Run]], veil: Veil) -> Iterator[tuple[str, Written]]:
    """What the signposts in stored results say. Those are all that a clone knows of its memos."""
    for script, run in stored:
        for key in (key for key in run.inputs if key.startswith("wrote")):
            _, cell, veiled = parts_of(key)
            if subject := veil.unveil(veiled):
                marks = _sources(script, run.inputs) | ({f"cell {cell}:{script.path}": True} if cell else {})
                marks = {key: mark for key, mark in marks.items() if mark != PRIVATE}
                output = Output(run.inputs[key], 0, "code", True, [])
                yield subject, Written(output, script.name, marks, {}, [])


def _sources(script: Script, marks: Marks, own_files: Collection[str] = ()) -> Marks:
    """A notebook counts cell by cell, and not whole."""
    return {
        _named(script, key): mark
        for key, mark in marks.items()
        if parts_of(key)[0] not in NOT_SOURCES and parts_of(key)[2] not in own_files
        if key != "script:" or script.kind == "script"
    }


def _named(script: Script, key: str) -> str:
    """So that another script can check it."""
    return key + script.path if key.endswith(":") else key

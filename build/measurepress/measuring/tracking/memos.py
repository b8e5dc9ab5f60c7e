"""A file that one run wrote and a later one reads, a memo, stands for the data and code that made it.

That is all that the writing run had read or loaded by the time that the file last changed.
"""

import os
import posixpath
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from measurepress.measuring.scripts import Script
from measurepress.measuring.storage.runs import Run
from measurepress.measuring.tracking.comparison import Comparison
from measurepress.measuring.tracking.fingerprints import ABSENT, CODE, MANY, Fingerprints, Marks, parts_of
from measurepress.measuring.tracking.inputs import Inputs
from measurepress.measuring.tracking.memory import Memory
from measurepress.measuring.tracking.outputs import Output
from measurepress.measuring.tracking.places import within
from measurepress.measuring.tracking.privacy import PRIVATE

TOPIC = "written"  # of each run: its `script`, the `files` that it wrote, its `marks` and `commands`
NOT_SOURCES = ("module", "name", "reach", "saved", "wrote", "machine")


class Memo(NamedTuple):
    output: Output
    record: dict[str, Any]

    @property
    def sources(self) -> Marks:
        since = self.record.get("since", {})
        return {k: mark for k, mark in self.record["marks"].items() if since.get(k, 0) <= self.output.moment}


class Memos:
    def __init__(
        self, fingerprints: Fingerprints, memory: Memory, stored: Iterable[tuple[Script, Run]]
    ) -> None:
        self.fingerprints, self.memory, self._stored = fingerprints, memory, list(stored)
        self._scripts = {script.name: script for script, _ in self._stored}

    def follow(
        self, script: Script, inputs: Inputs, upstream: Marks, is_repeat: bool, fresh: Collection[str]
    ) -> tuple[Inputs, dict[str, str]]:
        """Gives the inputs with those of the memos that the run read, and says why any of these is outdated.

        It also remembers what the run wrote. `fresh` names the scripts that are not about to run.
        """
        inputs = self._without_own_doing(script, inputs, is_repeat)
        comparison = Comparison(self.fingerprints, self.memory, scripts=[*self._scripts.values(), script])
        marks, outdated, causes = dict(inputs.marks), {}, dict[Any, str]()
        for subject, memo in self._read_by(script, inputs):
            writer, sources = memo.record["script"], self._sources(script, inputs, memo)
            is_fed = writer != script.name and not (memo.output.sought and inputs.read[subject] == "seen")
            if is_fed and (writer not in fresh or memo.output.maker == "download"):
                continue
            if (group := (id(memo.record), *sources)) not in causes:
                causes[group] = self._change(script, sources, upstream, comparison)
            if lost := [text for text in memo.output.addresses if text not in inputs.addresses]:
                outdated[subject] = f"the code no longer has its address, {lost[0]}"
            elif causes[group]:
                outdated[subject] = causes[group] + f"; {writer} wrote it" * is_fed
            if not is_fed:
                marks = self._inherited(script, sources, comparison) | marks
                if f"file:{subject}" in marks:
                    marks[f"made:{subject}"] = marks.pop(f"file:{subject}")
                    marks |= _signpost(subject, marks[f"made:{subject}"], sources) if sources else {}
        for subject, memo in self._record(script, replace(inputs, marks=marks), upstream, outdated)[:MANY]:
            marks |= _signpost(subject, memo.output.content, memo.sources)
        return replace(inputs, marks=marks), outdated

    def _without_own_doing(self, script: Script, inputs: Inputs, is_repeat: bool) -> Inputs:
        """A repeat runs alone, so what changes unseen during that too is the script's doing."""
        marks, read, written, changed = dict(inputs.marks), dict(inputs.read), dict(inputs.written), {}
        for subject, how in inputs.changers.items():
            memo = self.writers.get(subject)
            is_its_own = is_repeat or (memo is not None and memo.record["script"] == script.name)
            is_memo = memo is not None and memo.output.sought and how != "another"
            if not is_memo and not (is_its_own and how in ("database", "unseen")):
                changed[subject] = how
            elif subject not in written and os.path.isfile(path := self.fingerprints.locate(subject)):
                is_read = is_memo or how == "database" or read.get(subject) == "declared"
                maker = "addition" if is_read else "unseen"
                written[subject] = Output(self.fingerprints.of_path("file", path), 2**63, maker, False, [])
                if not is_read:
                    marks.pop(f"file:{subject}", None), read.pop(subject, None)
        for subject in read.keys() & self.writers.keys() - written.keys():  # others' output is not in reach
            memo = self.writers[subject]
            is_own_log = (
                memo.record["script"] == script.name
                and memo.output.maker == "code"
                and not memo.output.sought
            )
            if read[subject] == "reached" or (read[subject] == "mentioned" and is_own_log):
                del read[subject]
                marks.pop(f"file:{subject}", None), changed.pop(subject, None)
        return replace(inputs, marks=marks, read=read, written=written, changers=changed)

    def _read_by(self, script: Script, inputs: Inputs) -> Iterator[tuple[str, Memo]]:
        """Those that nobody has changed or vouched for since a run wrote them."""
        for subject in sorted(inputs.read.keys() & self.writers.keys()):
            memo = self.writers[subject]
            if inputs.read[subject] == "declared" or (
                memo.output.maker == "addition" and not memo.output.sought
            ):
                continue  # or a run only added to the user's data
            content = inputs.marks.get(f"file:{subject}") or self.fingerprints.of(f"file:{subject}")
            if memo.output.content in (content, "") or (subject in inputs.written and memo.output.sought):
                yield subject, memo
            elif (pulled := self._committed.get(subject)) and pulled.output.content == content:
                yield subject, pulled

    def _sources(self, script: Script, inputs: Inputs, memo: Memo) -> Marks:
        """A download has none. A program that is given the same commands again does not hang on our code."""
        if memo.output.maker == "download":
            return {}
        commands = memo.record.get("commands")
        is_asked_again = memo.output.maker == "program" and commands and inputs.commands.issuperset(commands)
        sources = {}
        for key, then in memo.sources.items():
            kind, _, subject = parts_of(key)
            is_renamed = kind == "script" and then == inputs.marks.get("script:")
            is_output = subject in inputs.written or (then == ABSENT and subject in self.writers)
            if not (is_output and not isinstance(then, list)) and not (kind in CODE and is_asked_again):
                sources[f"script:{script.path}" if is_renamed else key] = then
        return sources

    def _change(self, script: Script, sources: Marks, upstream: Marks, comparison: Comparison) -> str:
        for key, then in sources.items():
            kind, _, subject = parts_of(key)
            if kind == "upstream":
                if upstream.get(key, then) != then:
                    return f"the result of {subject.partition(' ')[0]} changed"
                continue
            is_listing = isinstance(then, list) and isinstance(now := comparison.now(key), list)
            if is_listing and all(within(subject, name) in self.writers for name in {*then} ^ {*now}):
                continue  # runs have added to a folder that it listed
            cause, lacking = comparison.of_input(script, key, then)
            if cause or (lacking and "<" not in key and kind != "env" and not isinstance(then, list)):
                return cause or f"{subject} is gone"
        return ""

    @staticmethod
    def _inherited(script: Script, sources: Marks, comparison: Comparison) -> Marks:
        marks = {}
        for key, then in sources.items():
            kind, _, subject = parts_of(key)
            if kind not in ("upstream", "cell", "stale") and (kind not in CODE or subject != script.path):
                is_grown = isinstance(then, list) and "<" not in repr((key, then))
                marks[key] = comparison.now(key) if is_grown else then
        return marks

    def _record(
        self, script: Script, inputs: Inputs, upstream: Marks, outdated: dict[str, str]
    ) -> list[tuple[str, Memo]]:
        """Returns those of the run's files that a later run will look for."""
        files = {}
        for subject, output in inputs.written.items():
            earlier = self.writers.get(subject)
            if earlier and (output.maker == "addition" or subject in inputs.read):
                if earlier.output.content == output.content:
                    continue
                output = output._replace(sought=earlier.output.sought)
            files[subject] = output
        if not files:
            return []
        marks = _about(script, inputs.marks | upstream, exclude=files)
        marks |= {key + script.path: True for key in inputs.since if key.startswith("cell ")}
        if faults := [
            *outdated.values(),
            *(f"{each} changed" for each in inputs.changed if each not in files),
        ]:
            marks["stale:"] = faults[0]
        since = {
            key + script.path * key.endswith(":"): moment for key, moment in inputs.since.items() if moment
        }
        record = {"script": script.name, "files": files, "marks": marks, "since": since}
        self.memory.add_latest(TOPIC, record := record | {"commands": sorted(inputs.commands)})
        self.writers.update({subject: Memo(output, record) for subject, output in files.items()})
        sought = sorted(name for name, each in files.items() if each.sought and each.maker != "download")
        return [(subject, self.writers[subject]) for subject in sought]

    def left_by(self, names: Collection[str]) -> Iterator[str]:
        """The paths of what these scripts left for their later runs, which would only read that back."""
        for subject, (output, record) in self.writers.items():
            is_memo = output.maker != "download" and (output.sought or subject in self._committed)
            if is_memo and record["script"] in names:
                path = self.fingerprints.locate(subject)
                if output.content in (self.fingerprints.of_path("file", path), ""):
                    yield path

    def vouch(self, script: Script, accepted: list[tuple[Marks, Marks]]) -> None:
        """Takes the author's word that the script's memos are the same for the new code as for the old."""
        records = self.memory.recall(TOPIC)
        for old, new in ((_about(script, old), _about(script, new)) for old, new in accepted):
            for marks in (record["marks"] for record in records if record["script"] == script.name):
                if same := [key for key in old if parts_of(key)[0] in CODE and marks.get(key) == old[key]]:
                    for key in same:
                        del marks[key]
                    marks |= {key: new[key] for key in new if key in same or key not in old}
        self.memory.replace(TOPIC, records)

    @cached_property
    def writers(self) -> dict[str, Memo]:
        """The last run to write each file."""
        records, writers = self.memory.recall(TOPIC), dict(self._committed)
        for record in records:
            writers.update(
                {subject: Memo(Output(*each), record) for subject, each in record["files"].items()}
            )
        current = {id(memo.record) for memo in writers.values()}
        if len(records) > 2 * len(current) + 100:
            self.memory.replace(TOPIC, [record for record in records if id(record) in current])
        return writers

    @cached_property
    def _committed(self) -> dict[str, Memo]:
        """Stored results name the memos of their runs, for the machines that did not see them written."""
        veil, memos = Comparison(self.fingerprints, self.memory).veil, {}
        for script, run in self._stored:
            for key, content in ((key, mark) for key, mark in run.inputs.items() if key.startswith("wrote")):
                _, cell, veiled = parts_of(key)
                if subject := veil.unveil(veiled):
                    marks = _about(script, {key: mark for key, mark in run.inputs.items() if mark != PRIVATE})
                    marks |= {f"cell {cell}:{script.path}": True} if cell else {}
                    output = Output(content, 0, "code", True, [])
                    memos[subject] = Memo(output, {"script": script.name, "marks": marks})
        return memos


def _about(script: Script, marks: Marks, exclude: Collection[str] = ()) -> Marks:
    """Those that can be sources, with the script's own named so that another script can check them."""
    sources = {}
    for key, mark in marks.items():
        kind, _, subject = parts_of(key)
        if kind not in NOT_SOURCES and subject not in exclude and (subject or script.kind == "script"):
            sources[key if subject or kind == "stale" else key + script.path] = mark
    return sources


def _signpost(subject: str, content: str, sources: Marks) -> Marks:
    """Names a memo in a stored result, with the last of the cells that it stands for."""
    cells = [key.partition(":")[0].removeprefix("cell") for key in sources if key.startswith("cell ")]
    return {f"wrote{''.join(cells[-1:])}:{subject}": content}


def advice(outdated: dict[str, str]) -> str:
    first, *others = sorted(outdated)
    cause, _, writer = outdated[first].partition("; ")
    files, them = first, "them" if others else "it"
    if others:
        files += f" and {len(others)} more such file{'s' * (len(others) > 1)}"
        files += f" in {posixpath.commonpath([name.lstrip('/') for name in outdated]) or '.'}/"
    vouch = f"or list {them} in INPUTS to vouch for {them} as data"
    if writer := writer.removesuffix(" wrote it"):
        remedy = f"run 'measurepress measure --force {writer}'"
    else:
        remedy = f"delete {them} to have that work done again"
    origin = f"which {writer or 'an earlier run'} wrote"
    return f"it read {files}, {origin}, and since then {cause}; {remedy}, {vouch}"

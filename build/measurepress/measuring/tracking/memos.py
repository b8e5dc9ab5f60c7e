"""A file that one run wrote and a later one reads, a memo, stands for the data and code that made it.

Those sources become inputs of the later run too. If one of them has changed, the memo is outdated.
"""

import os
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from measurepress.measuring.scripts import Script
from measurepress.measuring.tracking.comparison import Comparison
from measurepress.measuring.tracking.fingerprints import ABSENT, CODE, MANY, Marks, parts_of, top_digest
from measurepress.measuring.tracking.inputs import Inputs
from measurepress.measuring.tracking.outputs import LATEST, Output
from measurepress.measuring.tracking.places import may_be_data, within
from measurepress.measuring.tracking.writers import Writers, Written, signpost


class Outdated(NamedTuple):
    cause: str
    feeder: str = ""  # the other script whose plain output it is


class Memos(NamedTuple):
    """Joins one run to those before it."""

    script: Script
    writers: Writers
    comparison: Comparison
    upstream: Marks
    data_before: set[str] | None  # the files in reach as the command began, where no kernel watches

    def follow(
        self, inputs: Inputs, is_repeat: bool, fresh: Collection[str]
    ) -> tuple[Inputs, dict[str, Outdated]]:
        """Adds the sources of the memos that the run read, says which are outdated, and notes what it wrote.

        `fresh` names the scripts that are not about to run.
        """
        inputs = self._apart_from_outputs(inputs, is_repeat)
        marks, outdated, causes = dict(inputs.marks), {}, dict[Any, str]()
        for subject, memo in self._read(inputs):
            is_own, is_download = memo.script == self.script.name, memo.output.maker == "download"
            # Another script's plain output feeds this one, which does not take over its sources.
            is_fed = not is_own and not (memo.output.sought and inputs.read[subject] == "seen")
            if is_fed and (memo.script not in fresh or is_download):
                continue
            sources = {} if is_download else self._sources(inputs, memo)
            if (group := (id(memo.marks), is_fed, *sources)) not in causes:  # once for all the files of a run
                causes[group] = self._change(inputs, sources)
                marks = marks if is_fed else self._inherited(sources) | marks
            if not inputs.literals.issuperset(memo.output.addresses):
                outdated[subject] = Outdated("the address that it came from changed")
            elif causes[group]:
                outdated[subject] = Outdated(causes[group], memo.script * is_fed)
            if not is_fed and f"file:{subject}" in marks:
                marks[f"made:{subject}"] = marks.pop(f"file:{subject}")
                marks |= signpost(subject, memo) if is_own and not is_download else {}
        faults = [each.cause for each in outdated.values()]
        faults += [f"{subject} changed" for subject in inputs.changed if subject not in inputs.written]
        taint = {"stale:": faults[0]} if faults else {}  # what it wrote is then no better
        added = self.writers.add(self.script, inputs, marks | self.upstream | taint)
        kept = [name for name, (output, *_) in added.items() if output.sought and output.maker != "download"]
        for subject in sorted(kept)[:MANY]:
            marks |= signpost(subject, added[subject])
        return replace(inputs, marks=marks), outdated

    def _apart_from_outputs(self, inputs: Inputs, is_repeat: bool) -> Inputs:
        """Tells what runs wrote from data, where only the earlier runs can show which is which."""
        read, written, changers = dict(inputs.read), dict(inputs.written), {}
        for subject, is_log in self._new_files(inputs):
            is_database = inputs.changers[subject] == "database"
            content = inputs.marks.get(f"file:{subject}", "")
            written[subject] = Output(content, LATEST, "unseen", is_database, [])
            if is_log:  # perhaps of a point that ran beside it
                read.pop(subject, None)
        for subject, how in inputs.changers.items():
            earlier, path = self.writers.get(subject), self.writers.fingerprints.locate(subject)
            is_memo = earlier and earlier.output.sought and how not in ("another", "replaced")
            # A repeat runs alone, so whatever changes unseen a second time is its own doing.
            is_its_own = is_repeat or (earlier and earlier.script == self.script.name)
            if not is_memo and not (is_its_own and how in ("database", "unseen", "replaced")):
                changers[subject] = how
            elif subject not in written and os.path.isfile(path):
                is_read = is_memo or how == "database" or read.get(subject) == "declared"
                content = self.writers.fingerprints.of_path("file", path)
                written[subject] = Output(content, LATEST, "addition" if is_read else "unseen", False, [])
                if not is_read:
                    read.pop(subject, None)
        for subject in read.keys() & self.writers.keys() - written.keys():
            output, script, *_ = self.writers[subject]
            is_own_log = script == self.script.name and output.maker == "code" and not output.sought
            if read[subject] == "reached" or (read[subject] == "mentioned" and is_own_log):
                del read[subject]
        unread = inputs.read.keys() - read.keys()
        marks = {key: mark for key, mark in inputs.marks.items() if key.removeprefix("file:") not in unread}
        changers = {subject: how for subject, how in changers.items() if subject not in unread}
        return replace(
            inputs, marks=_without_output_folders(marks, read), read=read, written=written, changers=changers
        )

    def _new_files(self, inputs: Inputs) -> Iterator[tuple[str, bool]]:
        """A file that appeared unseen is a run's work if the code names it, or if it lies among logs."""
        if self.data_before is None or not inputs.changers:
            return
        of_data = {name.partition("/")[0] for name in self.data_before - self.writers.keys()}
        of_logs = {name.partition("/")[0] for name in inputs.written} - of_data
        new = inputs.changers.keys() - self.data_before - self.writers.keys() - inputs.written.keys()
        for subject in filter(may_be_data, new):
            is_log = "/" in subject and subject.partition("/")[0] in of_logs
            if is_log or inputs.read.get(subject) == "mentioned":
                yield subject, is_log

    def _read(self, inputs: Inputs) -> Iterator[tuple[str, Written]]:
        """The files that nobody has changed or vouched for since a run wrote them."""
        for subject in sorted(inputs.read.keys() & self.writers.keys()):
            memo, pulled = self.writers[subject], self.writers.in_results.get(subject)
            is_users = memo.output.maker == "addition" and not memo.output.sought  # a run only added to it
            if inputs.read[subject] != "declared" and not is_users:
                content = inputs.marks.get(f"file:{subject}") or self.comparison.now(f"file:{subject}")
                if memo.output.content in (content, "") or (subject in inputs.written and memo.output.sought):
                    yield subject, memo
                elif pulled and pulled.output.content == content:
                    yield subject, pulled

    def _sources(self, inputs: Inputs, memo: Written) -> Marks:
        """What a program made does not hang on our code, as long as that gives the same commands again."""
        is_asked_again = memo.output.maker == "program" and inputs.commands.issuperset(memo.commands or [""])
        sources, is_without_code = {}, is_asked_again or memo.output.maker == "library"
        for key, then in memo.sources.items():
            kind, _, subject = parts_of(key)
            is_same_script = kind == "script" and then == inputs.marks.get("script:")  # under whatever name
            is_output = subject in inputs.written or (then == ABSENT and subject in self.writers)
            if not is_same_script and not is_output and not (kind in CODE and is_without_code):
                sources[key] = then
        return sources

    def _change(self, inputs: Inputs, sources: Marks) -> str:
        """How the first of a memo's sources that is not as it was has changed, or nothing."""
        for key, then in sources.items():
            kind, _, subject = parts_of(key)
            if kind == "upstream":
                if self.upstream.get(key, then) != then:
                    return f"the result of {subject.partition(' ')[0]} changed"
                continue
            if is_listing := isinstance(then, list) and isinstance(now := self.comparison.now(key), list):
                names = (within(subject, name) for name in {*then} ^ {*now})
                if all(name in self.writers or name in inputs.written for name in names):
                    continue  # runs have added to a folder that it listed
            cause, lacking = self.comparison.of_input(self.script, key, then)
            if cause or (lacking and "<" not in key and kind != "env" and not is_listing):
                return cause or f"{subject} is gone"
        return ""

    def _inherited(self, sources: Marks) -> Marks:
        """The sources that the reader must go on checking. It checks its script and upstream anyway."""
        marks = {}
        for key, then in sources.items():
            kind, _, subject = parts_of(key)
            is_own_script = kind in CODE and subject == self.script.path
            if kind not in ("upstream", "cell", "stale") and not is_own_script:
                may_have_grown = isinstance(then, list) and "<" not in repr((key, then))
                marks[key] = self.comparison.now(key) if may_have_grown else then
        return marks


def _without_output_folders(marks: Marks, read: Collection[str]) -> Marks:
    """A folder at the project's top that holds only what runs wrote is out of reach. The key lists those."""
    marks = dict(marks)
    if (names := marks.pop("reach:.", None)) is not None:
        left = {top_digest(name) for name in names if "/" in name} - set(map(top_digest, read))
        marks[" ".join(["reach", *sorted(left)]) + ":."] = [n for n in names if top_digest(n) not in left]
    return marks

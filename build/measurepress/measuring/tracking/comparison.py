"""Compares the inputs of a stored run with what is on this machine now."""

import os
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from measurepress.measuring.scripts import Script
from measurepress.measuring.storage.runs import Run
from measurepress.measuring.tracking import variables
from measurepress.measuring.tracking.fingerprints import ABSENT, NOT_PATHS, Fingerprints, parts_of, summary
from measurepress.measuring.tracking.memory import HAD, Memory, local_topic, private_topic
from measurepress.measuring.tracking.places import small_text, within
from measurepress.measuring.tracking.privacy import (
    CREDENTIALS_NAME,
    PRIVATE,
    VEILED,
    Veil,
    veil_names,
    veiled_path,
)

LISTINGS = ("list", "glob", "sift", "reach")


class Difference(NamedTuple):
    cause: str = ""  # why the run is stale
    lacking: str = ""  # or the input that this checkout never measured with, as its key


SAME = Difference()


class Comparison:
    """Remembers its answers, so it stands for one moment."""

    def __init__(
        self,
        fingerprints: Fingerprints,
        memory: Memory,
        any_environment: bool = False,
        scripts: Iterable[Script] = (),
    ) -> None:
        """`scripts` are those whose cells a memo may stand for."""
        self.any_environment = any_environment
        self._cells = {script.path: script.declared.get("marks", ()) for script in scripts}
        self.fingerprints, self.memory, self.veil = fingerprints, memory, Veil(fingerprints)
        self._now: dict[str, Any] = {}
        self.paths: set[str] = set()  # all that it looked at

    def of_run(self, script: Script, run: Run) -> tuple[str, set[str]]:
        """Why the run is stale, if it is, and the inputs that cannot be verified here."""
        differences = self._differences(script, run).values()
        cause = next((each.cause for each in differences if each.cause), "")
        return cause, {each.lacking for each in differences if each.lacking}

    def _differences(self, script: Script, run: Run) -> dict[str, Difference]:
        if "script:" not in run.inputs:
            return {"": Difference("its result does not say which code it came from")}
        public = {key: then for key, then in run.inputs.items() if then != PRIVATE}
        found = {key: self.of_input(script, key, then) for key, then in public.items()}
        for key in (key for key, then in public.items() if then == ABSENT and found[key].cause):
            found[key] = SAME if self._holds_only_keys(key, run) else found[key]
        if len(public) < len(run.inputs):
            found |= self._of_private(script, run)
        for marks in self.memory.recall(local_topic(run))[-1:] if "machine:local" in run.inputs else ():
            found |= {f"local {key}": self._of_local(key, then) for key, then in marks.items()}
        return found

    def of_input(self, script: Script, key: str, then: Any) -> Difference:
        kind, argument, subject = parts_of(key)
        if kind in ("machine", "wrote") or (kind == "env" and self.any_environment):
            return SAME
        if kind == "stale":
            return Difference(then)
        if kind == "name":
            return SAME if then == script.name else Difference("it was renamed, and its code uses its name")
        if kind == "cell":
            is_same = argument in self._cells.get(subject, ())
            return SAME if is_same else Difference(f"a cell of {subject} up to the one that wrote it changed")
        if not subject and script.kind == "notebook":
            is_same = then == script.declared["marks"][-1]
            return SAME if is_same else Difference(f"the code in {script.path} changed")
        key, subject = (key, subject) if subject else (key + script.path, script.path)
        now = self.now(key)
        if isinstance(then, list):
            return self._of_listing(key, then, now)
        if isinstance(then, str) and then.startswith("#"):
            return self._of_summary(key, then, now)
        if now == then or (now == ABSENT and kind in ("made", "model")):
            return SAME
        if now == ABSENT and (kind == "env" or self.veil.may_be_lacking(subject + "/" * (then == "folder"))):
            return self._lack(key)
        return Difference(self._describe(key, then, now))

    def now(self, key: str) -> Any:
        if key not in self._now:
            head, _, subject = key.partition(":")
            is_path = parts_of(key)[0] not in NOT_PATHS
            plain = self.veil.unveil(subject) if is_path else subject
            self._now[key] = ABSENT if plain is None else self.fingerprints.of(f"{head}:{plain}")
            if plain and is_path:
                self.paths.add(self.fingerprints.locate(plain))
        return self._now[key]

    def _of_private(self, script: Script, run: Run) -> dict[str, Difference]:
        """Only the machine that measured has these marks. Another may use the run if it has no such input."""
        if records := self.memory.recall(private_topic(run)):  # several settings can give the same result
            trials = [
                {key: self.of_input(script, key, then) for key, then in each.items()} for each in records
            ]
            return next(
                (trial for trial in trials if not any(each.cause for each in trial.values())), trials[-1]
            )
        keys = [key for key, mark in run.inputs.items() if mark == PRIVATE]
        for key in keys:
            if key != "machine:private" and self.now(key) != ABSENT and not self._holds_only_keys(key, run):
                return {key: Difference(f"{self._name(key)} is private, and was not the one on this machine")}
        return {key: self._lack(key) for key in keys}

    def _holds_only_keys(self, key: str, run: Run) -> bool:
        """Each person has their own credentials. Those are no settings, unless the run looked them up."""
        kind, _, subject = parts_of(key)
        if kind in NOT_PATHS or not (name := self.veil.unveil(subject)):
            return False
        if not variables.DOTENV.fullmatch(name):
            return run.inputs[key] == PRIVATE and bool(CREDENTIALS_NAME.fullmatch(os.path.basename(name)))
        names = [each for each, _ in variables.settings_in(small_text(self.fingerprints.locate(name)))]
        return all(variables.LIKE_A_KEY.fullmatch(each) and f"env:{each}" not in run.inputs for each in names)

    def _of_local(self, key: str, then: Any) -> Difference:
        now = self.now(key)
        is_same = now == then or (now == ABSENT and key.startswith("made:"))
        return SAME if is_same else Difference(self._describe(key, then, now))

    def _of_summary(self, key: str, then: str, now: Any) -> Difference:
        """`then` sums up all the files, and after that those that a clone would have."""
        whole, *in_clones = then.split()
        if now == ABSENT or isinstance(now, list):
            now = summary([] if now == ABSENT else now)
        if now == whole:
            return SAME
        if now in in_clones or (now == summary([]) and self.veil.may_be_lacking(f"{parts_of(key)[2]}/")):
            return self._lack(key)
        return Difference(f"the files in {self._name(key)}/ changed")

    def _of_listing(self, key: str, then: list[str], now: Any) -> Difference:
        """`then` has each name that git may carry, veiled or not, and one digest of the others."""
        folder, shown = parts_of(key)[2], self._name(key)
        ignored = {name for name in then if VEILED.fullmatch(name) and "?" not in name}
        named = set(then) - ignored
        present = set(now) if isinstance(now, list) else set()
        spelt = {name: name if name in named else veiled_path(name, "?") for name in present}
        others, gone = {name for name in present if spelt[name] not in named}, named - set(spelt.values())

        def is_ignored(name: str) -> bool:
            return within(shown, name) in self.veil.uncommitted

        # All of a folder's ignored files gone is a clone; only some gone is a change to the data.
        is_clone = (bool(gone) or not others) and not any(map(is_ignored, present))
        is_folder_gone = key.startswith("list:") and not isinstance(now, list)
        if is_folder_gone and not then and not self.veil.may_be_lacking(folder + "/"):
            return Difference(f"{shown} is gone")
        for name in sorted(gone):
            subject, was_committed = within(folder, name), "<?" not in name
            if not self.veil.may_be_lacking(subject) or (was_committed and not is_clone):
                return Difference(f"{self.veil.committed_name(subject) or within(shown, name)} is gone")
        if ignored == ({veil_names(others)} if others else set()):
            return self._lack(key) if gone or (now == ABSENT and key.startswith("list:")) else SAME
        if is_clone and not others:
            return self._lack(key)
        if appeared := [name for name in others if not ignored or not is_ignored(name)]:
            return Difference(f"{within(shown, min(appeared))} appeared")
        return Difference(f"the files in {shown}/ that git does not carry are not the same")

    def _lack(self, key: str) -> Difference:
        """An uncommitted input is missing. That is a change only in the checkout that measured with it."""
        if key not in self._had:
            return Difference(lacking=key)
        if parts_of(key)[0] in (*LISTINGS, "each") and self.now(key) != ABSENT:
            return Difference(f"files in {self._had[key]}/ that git does not carry are gone")
        return Difference(f"{self._had[key]} {'changed' if key.startswith('env:') else 'is gone'}")

    @cached_property
    def _had(self) -> dict[str, str]:
        return dict(self.memory.recall(HAD))

    def _name(self, key: str) -> str:
        kind, _, subject = parts_of(key)
        if kind in ("env", "model"):
            return f"the {'model' if kind == 'model' else 'environment variable'} {subject}"
        return self.veil.unveil(subject) or self.veil.committed_name(subject) or subject

    def _describe(self, key: str, then: Any, now: Any) -> str:
        if key.startswith("module"):
            return f"{now} appeared"
        if key.startswith(("env:", "settings:")) or ABSENT not in (then, now):
            return f"{self._name(key)} changed"
        return f"{self._name(key)} {'appeared' if then == ABSENT else 'is gone'}"

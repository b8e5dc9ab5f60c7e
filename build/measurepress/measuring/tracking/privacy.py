"""Keeps out of results whatever the repository does not hold anyway.

The name of a file that git does not carry is veiled: `data/<digest>` if git ignores it, and `data/<?digest>`
if it may yet be committed. A machine that has the file finds it again by listing the folder. A variable's
value, or a file of secrets, leaves no digest at all, as that would confirm a guess: its mark stays in the
memory of the machine that measured.
"""

import os
import re
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any, NamedTuple
from unicodedata import normalize

from measurepress.files import digest
from measurepress.measuring.storage.runs import Run
from measurepress.measuring.tracking.fingerprints import (
    ABSENT,
    CODE,
    MANY,
    NOT_PATHS,
    Fingerprints,
    Marks,
    parts_of,
    summary,
)
from measurepress.measuring.tracking.ignored import Uncommitted
from measurepress.measuring.tracking.memory import HAD, Memory, private_topic
from measurepress.measuring.tracking.places import small_text, within
from measurepress.measuring.tracking.variables import settings_matching
from measurepress.patterns import regex

PRIVATE = "private"
VEILED = regex(r"<\??[0-9a-f]{12}>")
STARTS = regex(r"|\.\.?|~|[A-Za-z]:")
CREDENTIALS_NAME = regex(
    r".*\.(pem|key)|.*(secret|credential|passw).*|(.*[._-])?token(\.txt)?", re.IGNORECASE
)
SECRETS_TEXT = regex(
    r"""(pass(word|wd)?|pwd|\bpw|secret|token|key)["']?\s*[=:]|://[^/\s:]+:[^/\s]+@""", re.IGNORECASE
)
SECRETS_CODE = regex(  # `sorted(key=len)` is none
    r"""(pass(word|wd)?|pwd|secret|token|_key)["']?\s*[=:]\s*["'\d]|://[^/\s:]+:[^/\s]+@""", re.IGNORECASE
)


class Sealed(NamedTuple):
    public: Marks
    private: Marks
    present: dict[str, str]  # the keys of the uncommitted inputs that are on this machine, with their names

    def remember(self, memory: Memory, run: Run) -> None:
        for key, name in self.present.items():
            memory.add(HAD, [key, name])
        if self.private:
            memory.add(private_topic(run), self.private)


class Veil:
    """Remembers the folders that it has listed, so it stands for one moment."""

    def __init__(self, fingerprints: Fingerprints, uncommitted: Uncommitted | None = None) -> None:
        self.fingerprints = fingerprints
        self.uncommitted = uncommitted or Uncommitted(fingerprints.project.root)
        self._names: dict[str, dict[str, str]] = {}

    def seal(self, marks: Marks) -> Sealed:
        """Divides marks into those that may be committed and those that this machine keeps."""
        names = [key[4:] for key, mark in marks.items() if key.startswith("env:") and mark != ABSENT]
        values = [value for name in names for value in settings_matching(name, os.environ).values() if value]
        sealed = Sealed({}, {}, {})
        for key, mark in marks.items():
            kind, _, subject = parts_of(key)
            is_helper = kind in CODE and subject.startswith("measure/") and subject not in self.uncommitted
            if kind == "env" and mark != ABSENT:
                sealed.public[key], sealed.private[key] = PRIVATE, mark
                if settings_matching(subject, os.environ):  # and not only on a cluster's worker
                    sealed.present[key] = f"the environment variable {subject}"
            elif kind in NOT_PATHS or not subject or is_helper:
                sealed.public[key] = mark
            else:
                self._seal_path(key, mark, values, sealed)
        return Sealed(dict(sorted(sealed.public.items())), sealed.private, sealed.present)

    def _seal_path(self, key: str, mark: Any, values: Collection[str], sealed: Sealed) -> None:
        kind, _, subject = parts_of(key)
        veiled = self.veil(subject)
        public, shown = f"{key.partition(':')[0]}:{veiled}", self._seal_many(key, mark)
        if (veiled != subject or shown != mark) and os.path.exists(self.fingerprints.locate(subject)):
            sealed.present[public] = subject
        must_stay = self._must_stay_here(key, veiled, values)
        is_secret = veiled != subject and mark != ABSENT and self._holds_secrets(kind, subject)
        if kind == "wrote":  # which is never compared, so nothing need be kept of it
            is_ignored = "<" in public.replace("<?", "")
            if not must_stay:
                sealed.public[public] = "" if is_secret or is_ignored else mark
        elif must_stay:
            sealed.public["machine:private"], sealed.private[key] = PRIVATE, shown
        elif is_secret:
            sealed.public[public], sealed.private[public] = PRIVATE, shown
        else:
            sealed.public[public] = shown

    def exposes(self, key: str, mark: Any) -> bool:
        """Whether a stored mark names a file that git has since been told to ignore."""
        kind, _, subject = parts_of(key)
        if kind in (*NOT_PATHS, *CODE) or not subject or mark == ABSENT or "<" in subject:
            return False
        names = [within(subject, name) for name in mark if "<" not in name] if isinstance(mark, list) else []
        return any(name in self.uncommitted for name in (subject, *names))

    def veil(self, subject: str) -> str:
        """From the first part of the path that git does not carry, each part becomes a digest."""
        parts = subject.split("/")
        is_folder = os.path.isdir(self.fingerprints.locate(subject))
        starts = ["/".join(parts[:count]) + "/" for count in range(1, len(parts))]
        starts.append(subject + "/" * is_folder)
        is_ignored = self._is_ignored(starts[-1])
        first = next(
            (at for at, start in enumerate(starts) if start in self.uncommitted or self._is_unlisted(start)),
            len(parts) - is_ignored,
        )
        return "/".join(
            parts[:first] + [veiled_path(part, "" if is_ignored else "?") for part in parts[first:]]
        )

    def unveil(self, subject: str) -> str | None:
        """Nothing, if there is no such file here."""
        if "<" not in subject:
            return subject
        parts: list[str] = []
        for part in subject.split("/"):
            if VEILED.fullmatch(part):
                folder = "/".join([*parts, ""]) if parts else "."
                if (name := self._names_in(folder).get(part.replace("?", ""))) is None:
                    return None
                part = name
            parts.append(part)
        return "/".join(parts)

    def may_be_lacking(self, subject: str) -> bool:
        """Whether a clone need not have it. What was new to git then may have been committed since."""
        if "<?" in subject:
            name = self.committed_name(subject)
            return not name or name in self.uncommitted or f"{name}/" in self.uncommitted
        return "<" in subject or subject in self.uncommitted

    def committed_name(self, subject: str) -> str:
        return self._committed.get(veiled_path(subject.rstrip("/"), "?"), "") if "<?" in subject else ""

    @cached_property
    def _committed(self) -> dict[str, str]:
        return {veiled_path(name, "?"): name for name in self.uncommitted.ever_committed()}

    def _is_ignored(self, subject: str) -> bool:
        is_folder = subject.endswith("/") and subject != "./"
        return subject in self.uncommitted or (
            is_folder and self.uncommitted.holds_nothing_committed(subject[:-1])
        )

    def _is_unlisted(self, subject: str) -> bool:
        """TensorBoard names its files after the machine, which must stay private with or without git."""
        return self.uncommitted.is_untracked(subject) or ".tfevents." in subject

    def _names_in(self, folder: str) -> dict[str, str]:
        if folder not in self._names:
            path = self.fingerprints.locate(folder)
            names = os.listdir(path) if os.path.isdir(path) and os.access(path, os.R_OK) else []
            self._names[folder] = {veiled_path(name): name for name in (normalize("NFC", n) for n in names)}
        return self._names[folder]

    def _seal_many(self, key: str, mark: Any) -> Any:
        """A listing has one digest for all its ignored names.

        A summary of many files is followed by the summaries that a clone would have, with and without the
        files that are not committed yet.
        """
        kind, argument, folder = parts_of(key)

        def is_carried(name: str) -> bool:
            return not is_all_ignored and not self._is_ignored(within(folder, name))

        def is_public(name: str) -> bool:
            return is_carried(name) and not self._is_unlisted(within(folder, name))

        is_all_ignored = f"{folder}/" in self.uncommitted
        if "<" in folder or (isinstance(mark, list) and any("<" in name for name in mark)):
            return mark  # it was inherited from a stored result
        if kind == "each" and " " not in mark:
            if is_all_ignored:
                return " ".join(dict.fromkeys([mark, summary([])]))
            path = self.fingerprints.locate(folder)
            parts = (self.fingerprints.of_each(argument, path, keep) for keep in (is_public, is_carried))
            return " ".join(dict.fromkeys([mark, *parts]))
        if not isinstance(mark, list):
            return mark
        is_broad = kind in ("sift", "reach") and len(mark) <= MANY  # a clone may have any part of these
        if len(carried := mark if is_broad else list(filter(is_carried, mark))) > MANY:
            return " ".join(dict.fromkeys(map(summary, [mark, filter(is_public, carried), carried])))
        names = [name if is_public(name) else veiled_path(name, "?") for name in carried]
        return sorted(names) + [veil_names({*mark} - {*carried})] * (len(carried) < len(mark))

    def _must_stay_here(self, key: str, veiled: str, values: Collection[str]) -> bool:
        """A veiled name would confirm a guess at a variable that is part of it, or cannot be found again."""
        _, argument, subject = parts_of(key)
        if veiled == subject:
            return any(len(value) > 3 and value in argument for value in values)
        path = self.fingerprints.locate(subject)
        hidden = "/".join(set(subject.split("/")) - set(veiled.split("/")))
        if any(
            value in path + argument and (len(value) > 3 or (value in hidden and "<?" not in veiled))
            for value in values
        ):
            return True
        return os.path.exists(path) and self.unveil(veiled) is None

    def _holds_secrets(self, kind: str, subject: str) -> bool:
        path = self.fingerprints.locate(subject)
        if kind not in ("file", "made", "wrote", "saved", "settings", *CODE) or not os.path.isfile(path):
            return False
        name, telltale = os.path.basename(path), SECRETS_CODE if kind in CODE else SECRETS_TEXT
        is_named_so = kind == "settings" or name.startswith(".") or CREDENTIALS_NAME.fullmatch(name)
        # It takes more to suspect a file that git does not ignore: that is likely about to be committed.
        enough = any if self._is_ignored(subject) else all
        return os.path.getsize(path) <= 10_000 and enough([is_named_so, telltale.search(small_text(path))])


def veiled_path(path: str, sign: str = "") -> str:
    return "/".join(
        part
        if STARTS.fullmatch(part) or VEILED.fullmatch(part)
        else f"<{sign}{digest(os.fsencode(part))[:12]}>"
        for part in path.split("/")
    )


def veil_names(names: Iterable[str]) -> str:
    return f"<{digest(os.fsencode(chr(0).join(['', *sorted(names)])))[:12]}>"


def guess_name(subject: str, words: Iterable[Any]) -> str:
    """For a message: a veiled subject with the parts that are among these words put back."""
    known = {veiled_path(part): part for word in words for part in str(word).split("/")}
    return VEILED.sub(lambda veiled: known.get(veiled[0].replace("?", ""), "…"), subject)

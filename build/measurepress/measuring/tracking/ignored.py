"""Which files a clone is not expected to have. Checking a result needs only the rule files, and no git."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from unicodedata import normalize

from measurepress.patterns import regex

EXCLUDES_FILE = regex(r'(?im)^\s*excludesfile\s*=\s*"?([^"#;\n]+)')


class Uncommitted:
    """Remembers its answers, so it stands for one moment."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._rules: dict[str, list[tuple[str, Any]]] = {}
        self._answers: dict[str, bool] = {}

    def __contains__(self, subject: str) -> bool:
        """For a path from the project's root. A folder's ends in a slash."""
        if subject not in self._answers:
            self._answers[subject] = self._decide(subject)
        return self._answers[subject]

    def holds_nothing_committed(self, folder: str) -> bool:
        """Git carries no folder for its own sake."""
        if f"{folder}/" in self:
            return True
        try:
            entries = list(os.scandir(self.root / folder))
        except OSError:
            return False
        return all(
            self.holds_nothing_committed(inner) if entry.is_dir(follow_symlinks=False) else inner in self
            for entry in entries
            for inner in [f"{folder}/{entry.name}"]
        )

    def is_untracked(self, subject: str) -> bool:
        """Whether git has yet to be given it. Nothing is so outside a repository."""
        return self._tracked is not None and subject.rstrip("/") not in self._tracked

    def ever_committed(self) -> set[str]:
        deleted = self._ask_git(
            "log", "--no-renames", "--diff-filter=D", "--name-only", "--relative", "--format="
        )
        return (self._tracked or set()) | (deleted or set())

    @cached_property
    def _tracked(self) -> set[str] | None:
        return self._ask_git("ls-files", "--recurse-submodules")

    def _ask_git(self, *command: str) -> set[str] | None:
        """The paths that it lists, and their folders."""
        import subprocess

        with suppress(OSError, subprocess.CalledProcessError):
            listed = subprocess.run(["git", *command, "-z"], cwd=self.root, capture_output=True, check=True)
            paths = new = {".", *normalize("NFC", os.fsdecode(listed.stdout)).split("\0")}
            while new := {path.rpartition("/")[0] for path in new} - paths:
                paths = paths | new
            return paths
        return None

    def _decide(self, subject: str) -> bool:
        if subject in ("", ".", "./"):
            return False
        if subject.startswith(("../", "~/", ".cache/", "/")) or subject == ".." or subject[1:3] == ":/":
            return True
        folder, _, name = subject.rstrip("/").rpartition("/")
        if folder and f"{folder}/" in self:
            return True
        path = f"{self.root}/{folder}/{name}"
        if os.path.islink(path) and not (
            os.path.exists(path) and Path(path).resolve().is_relative_to(self.root)
        ):
            return True  # the link may be committed, but not what it leads to
        if folder not in self._rules:
            self._rules[folder] = list(self._rules_for(self.root / folder))
        for start, rules in self._rules[folder]:
            if (verdict := rules.check_file(start + name + "/" * subject.endswith("/")).include) is not None:
                return bool(verdict)
        return False

    def _rules_for(self, folder: Path) -> Iterator[tuple[str, Any]]:
        """The strongest first, each with the way from its own folder to this one."""
        for base in (folder, *folder.parents):
            files = [base / ".gitignore"]
            if base == self._top:
                files += [base / ".git/info/exclude", _users_rules(base)]
            start = "".join(f"{part}/" for part in folder.relative_to(base).parts)
            yield from ((start, _parse(file.read_bytes())) for file in files if file.is_file())
            if base == self._top:
                return

    @cached_property
    def _top(self) -> Path:
        return next(
            (folder for folder in (self.root, *self.root.parents) if (folder / ".git").exists()), self.root
        )


def _users_rules(top: Path) -> Path:
    settings = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"))
    for file in (top / ".git/config", Path(os.path.expanduser("~/.gitconfig")), settings / "git/config"):
        if file.is_file() and (names := EXCLUDES_FILE.findall(file.read_text("utf-8", "replace"))):
            return top / os.path.expanduser(names[-1].strip())
    return settings / "git/ignore"


@cache
def _parse(rules: bytes) -> Any:
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(rules.decode("utf-8-sig", "replace").splitlines())

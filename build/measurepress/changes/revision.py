"""A copy of the project as it is in a git revision. The repository is only read."""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from measurepress.problems import Problem, ProblemsFound
from measurepress.project import Project, open_project

# Either of these would leave files out of the copy, or write beside the repository's own index.
SETTINGS = ("-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false")


class Revision(NamedTuple):
    project: Project
    commit: str


def check_out(project: Project, name: str, scratch: Path) -> Revision:
    """Through an index of its own, and not `git archive`, which leaves out what is marked export-ignore."""
    folder = _git(
        project,
        "rev-parse",
        "--show-prefix",
        advice="'diff' compares with a commit, so it needs a git repository",
    )
    commit = _git(
        project,
        *("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}"),
        advice=f"there is no commit '{name}' here; name a branch, tag or commit that this clone has",
    )
    tree, index = scratch.resolve() / "tree", scratch / "index"
    advice = f"cannot copy '{name}' to compare with it"
    _git(project, "read-tree", commit, advice=advice, index=index)
    _git(project, "checkout-index", "--all", f"--prefix={tree.as_posix()}/", advice=advice, index=index)
    old = Project(tree / folder, project.settings)
    if not old.contains(old.root) or not old.content_dir.is_dir():  # there was no project yet
        old = Project(scratch.resolve() / "nothing", project.settings)
        old.content_dir.mkdir(parents=True)
    return Revision(_with_own_imports(old), commit)


def _with_own_imports(old: Project) -> Project:
    """They say which measurements it had. Its other settings change no value, and may be invalid by now."""
    try:
        then = open_project(old.root)
    except ProblemsFound:
        return old
    return Project(old.root, old.settings._replace(imports=then.settings.imports), then.settings_text)


def _git(project: Project, *arguments: str, advice: str, index: Path | None = None) -> str:
    environment = os.environ | ({"GIT_INDEX_FILE": str(index)} if index else {})
    try:
        done = subprocess.run(
            ["git", *SETTINGS, *arguments], cwd=project.root, env=environment, capture_output=True
        )
    except FileNotFoundError:
        raise ProblemsFound(
            Problem("git", 0, "this program is missing, and 'diff' needs it; install it")
        ) from None
    if done.returncode:
        reason = os.fsdecode(done.stderr).strip().partition("\n")[0].removeprefix("fatal: ")
        raise ProblemsFound(Problem("git", 0, f"{reason}; {advice}" if reason else advice))
    return os.fsdecode(done.stdout).removesuffix("\n")

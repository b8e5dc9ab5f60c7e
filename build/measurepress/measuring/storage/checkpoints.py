"""What waits in .cache/runs/: the `files` of each run, and the finished points of an unfinished sweep."""

import json
import os
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from measurepress.files import digest, file_digest, write_whole
from measurepress.measuring.scripts import label
from measurepress.measuring.storage import results_file
from measurepress.measuring.storage.runs import Run, identity_of
from measurepress.measuring.storage.store import waiting_path
from measurepress.problems import ProblemsFound
from measurepress.project import Project

SPARE_BYTES = 5_000_000_000  # for the files of runs that no present result names: other branches', mostly


def _runs_dir(project: Project, name: str) -> Path:
    return project.cache_dir / "runs" / name


def files_dir(project: Project, name: str, run: Run) -> Path:
    """Named by content, so that no run overwrites another's, and a renamed script finds its own."""
    own = _runs_dir(project, name) / run.identity
    if own.exists() or not run.files:
        return own
    return next(own.parent.parent.glob(f"*/{run.identity}"), own)


def _manifest_path(project: Project, identity: str) -> Path:
    return project.cache_dir / "manifests" / identity


def manifest_of(folder: Path) -> dict[str, str]:
    files = filter(Path.is_file, sorted(folder.rglob("*")))
    return {file.relative_to(folder).as_posix(): file_digest(file) for file in files}


def has_files(project: Project, name: str, run: Run) -> bool:
    """A later step may have added to the folder, so only the files in the run's manifest are looked at."""
    folder, manifest = files_dir(project, name, run), run.manifest
    with suppress(OSError, ValueError):
        manifest = manifest or json.loads(_manifest_path(project, run.identity).read_bytes())
    if run.files and not manifest:
        return folder.is_dir() and identity_of(run.params, run.value, manifest_of(folder)) == run.identity
    return all(
        (folder / file).is_file() and file_digest(folder / file) == manifest[file] for file in manifest
    )


def keep_files(project: Project, name: str, run: Run, work: Path) -> None:
    if run.files:
        write_whole(_manifest_path(project, run.identity), json.dumps(run.manifest).encode())
    if not has_files(project, name, run):
        target = files_dir(project, name, run)
        shutil.rmtree(target, ignore_errors=True)
        target.parent.mkdir(parents=True, exist_ok=True)
        (work / "files").rename(target)
    for attached in run.attached:
        waiting_path(project, attached).parent.mkdir(exist_ok=True)
        (work / "attached" / attached).replace(waiting_path(project, attached))


def keep_point(project: Project, name: str, run: Run) -> None:
    file = _runs_dir(project, name) / f"{digest(label(run.params).encode())}.json"
    write_whole(file, results_file.encode([run]))


def kept_points(project: Project, name: str) -> list[Run]:
    runs = []
    for file in _runs_dir(project, name).glob("[!.]*.json"):
        with suppress(ProblemsFound, FileNotFoundError):  # it is only a cache: the point runs again
            contents = results_file.decode(file.name, file.read_bytes())
            runs += contents.runs if contents.format > 1 else []
    return runs


def forget_points(project: Project, name: str) -> None:
    for entry in list(_runs_dir(project, name).glob("*")):
        if entry.is_file():
            entry.unlink()


def tidy(project: Project, present: Collection[str]) -> None:
    """Keeps the files of the present runs, and of the others as many as fit, the latest first."""
    spare = []
    for folder in (project.cache_dir / "runs").glob("*/*/"):
        if folder.name in present:
            os.utime(folder)
        else:
            spare.append(folder)
    room = SPARE_BYTES
    for folder in sorted(spare, key=os.path.getmtime, reverse=True):
        size = sum(file.stat().st_size + 4096 for file in folder.rglob("*") if file.is_file())
        if size <= room:
            room -= size
        else:
            shutil.rmtree(folder)
            _manifest_path(project, folder.name).unlink(missing_ok=True)
    if not any((project.cache_dir / "runs").glob("*/[!.]*.json")):
        shutil.rmtree(project.cache_dir / "attached", ignore_errors=True)

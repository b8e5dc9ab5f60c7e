"""Brings the output folder up to date, so that it is a whole site at every moment.

New files are made aside first. Then assets are renamed into place, then pages, and only then is
anything removed. A list in the folder says which files are ours, so that no other is ever touched.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from measurepress.files import PARTIAL, signature, write_whole
from measurepress.problems import Problem, ProblemsFound
from measurepress.publishing.cache import Cache
from measurepress.publishing.outputs import Outputs

OWN_FILES = ".measurepress-files"
OUR_MARK = b'<meta name="generator" content="measurepress">'


def write_site(folder: Path, outputs: Outputs, cache: Cache) -> int:
    """Returns the number of files that changed."""
    written = cache.load("written") or {}  # path -> key and signature; only a short cut
    prefix, aside = f"{folder}/", folder / PARTIAL
    due = [path for path, (key, _) in outputs.items() if written.get(path) != (key, signature(prefix + path))]
    owned = read_owned(folder)
    if not due and owned == outputs.keys() and not aside.exists():
        return 0
    existed = folder.exists()
    shutil.rmtree(aside, ignore_errors=True)
    aside.mkdir(parents=True)
    try:
        staged = _stage(folder, {path: outputs[path] for path in due}, owned)
        if not staged.keys() <= owned:
            _write_owned(folder, owned | staged.keys())
        obsolete = owned - outputs.keys()
        # Where a folder replaces a file, or one name differs from another only by case, the old goes first.
        taken = {path.casefold() for path in staged} | {
            p.casefold() for path in staged for p in _parents(path)
        }
        _remove(
            folder,
            {p for p in obsolete if p.casefold() in taken or not staged.keys().isdisjoint(_parents(p))},
        )
        for parent in {os.path.dirname(path) for path in staged}:
            (folder / parent).mkdir(parents=True, exist_ok=True)
        for path in sorted(
            staged, key=lambda path: (path.endswith((".html", ".xml")), path in owned, path == "index.html")
        ):
            os.replace(staged[path], prefix + path)
        _remove(folder, {path for path in obsolete if path.casefold() not in taken})
        if obsolete or not outputs.keys() <= owned | staged.keys():
            _write_owned(folder, set(outputs))
    finally:
        shutil.rmtree(aside, ignore_errors=True)
        if not existed:
            with suppress(OSError):
                folder.rmdir()
    written |= {path: (outputs[path][0], signature(prefix + path)) for path in due}
    with suppress(OSError):  # the site is complete, and the next build can do without this
        cache.save("written", {path: written[path] for path in outputs})
    return len(staged) + len(obsolete)


def _stage(folder: Path, outputs: Outputs, owned: set[str]) -> dict[str, str]:
    """Makes each file that differs from the one in place. Returns where each waits."""
    import filecmp

    staged, problems = {}, []
    for parent in {parent for path in outputs for parent in _parents(path)}:
        if (folder / parent).is_symlink() or ((folder / parent).is_file() and parent not in owned):
            problems.append(_in_the_way(folder, parent))
    folded = {path.casefold() for path in owned}
    for number, (path, (_, make)) in enumerate(outputs.items()):
        made, target, waiting = make(), f"{folder}/{path}", f"{folder}/{PARTIAL}/{number}"
        if os.path.isdir(target):
            inside = (
                file.relative_to(folder).as_posix() for file in Path(target).rglob("*") if not file.is_dir()
            )
            if not owned.issuperset(inside):
                problems.append(_in_the_way(folder, path))
        elif os.path.exists(target):
            if (
                filecmp.cmp(made, target, shallow=False)
                if isinstance(made, Path)
                else Path(target).read_bytes() == made
            ):
                continue
            if path.casefold() not in folded and OUR_MARK not in Path(target).read_bytes():
                problems.append(_in_the_way(folder, path))
        try:
            if isinstance(made, Path):
                shutil.copyfile(made, waiting)
            else:
                with open(waiting, "wb") as file:
                    file.write(made)
        except OSError as error:
            raise OSError(error.errno, error.strerror, target) from error
        staged[path] = waiting
    if problems:
        raise ProblemsFound(*problems)
    return staged


def _in_the_way(folder: Path, path: str) -> Problem:
    return Problem(
        f"{folder.name}/{path}", 0, "the build needs this name but did not write this file; move it away"
    )


def _parents(path: str) -> list[str]:
    return [path[:index] for index, character in enumerate(path) if character == "/"]


def read_owned(folder: Path) -> set[str]:
    try:
        return set(os.fsdecode((folder / OWN_FILES).read_bytes()).splitlines())
    except FileNotFoundError:
        return set()


def _write_owned(folder: Path, paths: set[str]) -> None:
    waiting = folder / PARTIAL / OWN_FILES
    write_whole(waiting, os.fsencode("".join(f"{path}\n" for path in sorted(paths))))
    os.replace(waiting, folder / OWN_FILES)


def _remove(folder: Path, paths: set[str]) -> None:
    for path in sorted(paths, key=lambda path: not path.endswith(".html")):  # a page goes before its assets
        file = folder / path
        if "/." in f"/{path}" or not file.parent.resolve().is_relative_to(folder):
            continue  # the list was edited; we never write such a path
        if file.is_file():
            file.unlink()
        with suppress(OSError):
            for parent in reversed(_parents(path)):
                (folder / parent).rmdir()

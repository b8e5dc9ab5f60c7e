"""Marks for whole folders: narrower ones where editors work, and fewer where the files are many."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import islice

from measurepress.measuring.tracking import places
from measurepress.measuring.tracking.evidence import Evidence
from measurepress.measuring.tracking.fingerprints import MANY, Fingerprints

WIDEST = 20  # one mark covers at most this many times the files that were used


class Sifting:
    """A run that goes through the site's folders, as `make` and `os.walk` do, is after some kinds of file.

    In each of `folders`, the site's own files count as listed only if they have one of the `suffixes`.
    """

    def __init__(self, run: Evidence) -> None:
        root, self._run = run.project.root, run
        tops = {root, run.project.content_dir, (root / run.script.path).parent} - {run.project.measure_dir}
        listed = run.listed.intersection(map(str, tops))
        self.suffixes, self.folders = list[str](), set[str]()
        ours = (str(root / ".cache"), str(root / ".venv"), *run.fingerprints.built)
        self._built = tuple(os.path.join(folder, "") for folder in ours if str(root) in listed)
        if not listed:
            return
        inside = (path for path in run.trace.paths("read") if places.is_inside(run.project, path))
        read = {path for path in inside if os.path.dirname(path) in run.listed}
        unnamed = (path for path in read if os.path.basename(path) not in run.hints.file_names)
        found = {places.suffix_of(path) for path in unnamed if not run.is_bookkeeping(path)}
        certain = (run.hints.suffixes | found) - {""}
        names = [name for top in listed for name in run.fingerprints.listing(top)]
        self.suffixes = sorted(certain | run.hints.suffixes_picked_from(names))
        starts = tuple(top + os.sep for top in listed if certain or top == str(root))
        below = (folder for folder in run.listed if (folder + os.sep).startswith(starts))
        self.folders = {folder for folder in below if self._is_sifted(folder, read)}

    def _is_sifted(self, folder: str, read: set[str]) -> bool:
        subject = self._run.hints.subject_of(folder)
        if subject not in (".", "measure") and not places.SITE_FOLDER.fullmatch(subject):
            return False
        files = {folder + os.sep + name for name in self._run.fingerprints.listing(folder) if name[-1] != "/"}
        takes_all = bool(files) and files <= read and not self._run.hints.suffixes
        return not takes_all

    def passed_over(self, path: str) -> bool:
        """For a path that the run did not read: whether it only came across it on its way."""
        if (path + os.sep).startswith(self._built):
            return True
        is_file = os.path.dirname(path) in self.folders and os.path.isfile(path)
        return is_file and not places.may_be_data(self._run.hints.subject_of(path), self.suffixes)


def folded(
    fingerprints: Fingerprints, kind: str, paths: set[str], written: Collection[str]
) -> Iterator[tuple[str, str]]:
    """The kinds of mark to take, with their paths. A few stand for a data set, by covering all such files."""
    if kind == "list":
        names = [
            folder + os.sep + name.rstrip("/") for folder in paths for name in fingerprints.listing(folder)
        ]
        for top, pattern, _ in _fold(fingerprints, names, "*", written) if len(paths) > 1 else ():
            yield f"glob {pattern}", top
            below = top + os.sep if pattern != "*" else "\0"
            paths = {path for path in paths if path != top and not path.startswith(below)}
    elif kind in ("file", "size", "time", "exists") and len(paths) > MANY:
        by_suffix = defaultdict(list)
        for path in paths:
            by_suffix[path[len(path) - len(places.suffix_of(path)) :]].append(path)
        rare = [path for group in by_suffix.values() if len(group) <= MANY for path in group]
        for suffix, group in (*by_suffix.items(), ("", rare)):
            for top, pattern, covered in _fold(fingerprints, group, f"*{suffix}", written):
                yield f"glob {pattern}" if kind == "exists" else f"each {kind} {pattern}", top
                paths = paths - covered
    yield from ((kind, path) for path in paths)


def _fold(
    fingerprints: Fingerprints, paths: list[str], name: str, written: Collection[str]
) -> Iterator[tuple[str, str, set[str]]]:
    """Folders, each with a pattern and the files that this matches.

    A folder will not do if editors work in it, if the run wrote such files there, or if it holds far more of
    them than were used. Its branches are then tried one by one.
    """
    if len(paths) <= MANY:
        return
    project, top = fingerprints.project, _common_folder(min(paths), max(paths))
    branches = defaultdict(list)
    for path in paths:
        branch, is_deeper, _ = path[len(top) + 1 :].partition(os.sep)
        branches[is_deeper and branch].append(path)
    is_flat = branches.keys() == {""}
    is_shared = not top or project.root.is_relative_to(top) or top == str(project.content_dir)
    if not is_shared or (is_flat and name != "*"):
        pattern = name if is_flat else f"**/{name}"
        names = list(islice(fingerprints.matches(top, pattern), WIDEST * len(paths) + 1))
        found = {top + os.sep + each.replace("/", os.sep) for each in names}
        if len(names) <= WIDEST * len(paths) and found.isdisjoint(written):
            yield top, pattern, found
            return
    for branch_paths in () if is_flat else branches.values():
        yield from _fold(fingerprints, branch_paths, name, written)


def _common_folder(first: str, last: str) -> str:
    folder = first.rpartition(os.sep)[0]
    return folder if not folder or last.startswith(folder + os.sep) else _common_folder(folder, last)

"""The file in which all the processes of a run note what they touch.

Each note is a line `[verb, subject, by, detail]`. `by` is "own" for the project's code, "library" for other
Python, and "system" for a call that the kernel reported, or "program" if it was another program's stat.
A path's detail is its signature at that moment.
"""

import os
import sys
from _json import encode_basestring_ascii as quote  # importing json would hide a measure/json.py

HERE = os.path.dirname(__file__)
ROOT, _, notes_file = os.environ.get("MEASUREPRESS_TRACE", "").partition("\n")
INSTALLED = tuple(
    os.path.join(prefix, "")
    for prefix in (
        sys.prefix,
        sys.base_prefix,
        os.path.dirname(os.__file__),
        os.path.dirname(os.path.dirname(HERE)),
    )
    if not ROOT.startswith(prefix) and prefix not in ("/usr", "/usr/local")
)
SITE_PACKAGES, DIST_PACKAGES = f"{os.sep}site-packages{os.sep}", f"{os.sep}dist-packages{os.sep}"
IS_NOTEBOOK = os.environ.get("MEASUREPRESS_KIND") == "notebook"
CONTENT = os.path.join(ROOT, "content", "")
NOT_FILES = ("/proc/", "/sys/", "/dev/fd/", "/dev/std")

_stat = os.stat
_opened: tuple[int, os.stat_result] | None = None
_noted: set[tuple[str, str, str]] = set()


def continue_in(path: str) -> None:
    """Sends the further notes of this process, and of those it starts, to another file."""
    global notes_file, _opened
    notes_file, _opened = path, None
    os.environ["MEASUREPRESS_TRACE"] = f"{ROOT}\n{path}"
    _noted.clear()


def note(verb: str, subject: str, by: str = "own", detail: str = "null", again: bool = False) -> None:
    if (verb, subject, by) in _noted and not again:
        return
    _noted.add((verb, subject, by))
    line = f'["{verb}",{quote(subject)},"{by}",{detail}]\n'.encode()
    try:
        descriptor = _open_notes()
        while line:
            line = line[os.write(descriptor, line) :]
    except OSError as error:
        give_up(error)


def _open_notes() -> int:
    """A script may close every descriptor that it does not know, and open another under the same number."""
    global _opened
    try:
        if _opened and os.path.samestat(os.fstat(_opened[0]), _opened[1]):
            return _opened[0]
    except OSError:
        pass
    descriptor = os.open(notes_file, os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0))
    _opened = descriptor, os.fstat(descriptor)
    return descriptor


def note_path(verb: str, path: str, by: str, again: bool = False) -> bool:
    """Returns whether the note was new."""
    is_new = (verb, path, by) not in _noted
    if is_new or again:
        try:
            stat = _stat(path)
            signature = str([stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino])
        except (OSError, ValueError):
            signature = "null"
        note(verb, path, by, signature, again)
    return is_new


def give_up(error: OSError) -> None:
    """Not an exception: the script could catch that, and take a full disk for a missing file."""
    os.write(2, f"The run cannot be recorded: {error.strerror}\n".encode())
    os._exit(1)


def is_installed(path: str) -> bool:
    folder = path + os.sep
    return folder.startswith(INSTALLED) or SITE_PACKAGES in folder or DIST_PACKAGES in folder


def is_own(path: str) -> bool:
    """Whether code is the user's, in the project or outside it."""
    return bool(path) and not is_installed(path)


def is_forbidden(path: str) -> bool:
    """To write. A notebook may save files beside itself, but nothing may write an article."""
    return path.startswith(CONTENT) and (not IS_NOTEBOOK or path.endswith((".md", ".qmd", ".ipynb")))


def locate(folder: str, name: str) -> str:
    """The absolute path of a file worth noting, or nothing."""
    path = os.path.join(folder, name)
    if path.startswith(NOT_FILES) or is_installed(path) or path == notes_file or "\0" in path:
        return ""
    before, step_up, after = path.rpartition(f"{os.sep}..{os.sep}")
    if step_up:  # after a link, .. is the parent of the link's target
        path = os.path.join(os.path.realpath(before + step_up), after)
    path = os.path.normpath(path)
    if name.startswith(".."):
        note("relative", path)
    return path


def asks_about_commit(command: list[str]) -> bool:
    """As scripts and experiment trackers do. Git then looks at every file, prose too, but not as data."""
    is_git = bool(command) and os.path.basename(command[0]) in ("git", "git.exe")
    return is_git and not {"status", "describe", "rev-parse", "--quiet"}.isdisjoint(command)


def verb_of_open(flags: int) -> str:
    if flags & os.O_EXCL and flags & os.O_CREAT:
        return "create"
    if flags & os.O_TRUNC:
        return "write"
    if flags & os.O_WRONLY:
        return "append"
    return "update" if flags & os.O_RDWR else "read"

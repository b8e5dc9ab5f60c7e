"""The file in which all the processes of a run note what they touch.

Each note is a line `[verb, subject, by, detail]`. `by` is "own" for the project's code, and "library" or
"python" for other Python code. For a call that the kernel reported it is "system" in a Python, and "program"
elsewhere. A path's detail is its signature at that moment.
"""

import os
import sys
import time
from _json import encode_basestring_ascii  # importing json would hide a measure/json.py

import measurepress_toll as toll
from measurepress_disk import UNHEARD, as_on_disk, look_at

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
NOT_FILES = ("/proc/", "/sys/", "/dev/fd/", "/dev/std", "\\\\.\\")  # the last is how Windows names devices
APPEND = os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)  # or Windows would write CRLF
IGNORES_CASE = bool(ROOT) and any(look_at(os.path.join(ROOT, name)) for name in ("CONTENT", "MEASURE"))
CHANGES = ("write", "append", "create", "update")
LONGEST_TICK = 0.02  # of the clock that dates files, in seconds

quote = encode_basestring_ascii
_stat, lstat, _now = os.stat, os.lstat, time.monotonic  # as they are before we wrap them
_opened: dict[str, tuple[int, os.stat_result]] = {}
_noted: set[tuple[str, ...]] = set()
_has_written = False


def continue_in(path: str) -> None:
    """Sends the further notes of this process, and of those it starts, to another file."""
    global notes_file
    notes_file = path
    os.environ["MEASUREPRESS_TRACE"] = f"{ROOT}\n{path}"
    _noted.clear()
    toll.share_in(f"{path}.toll")


def note(verb: str, subject: str, by: str = "own", detail: str = "null", again: bool = False) -> None:
    if (verb, subject, by) in _noted and not again:
        return
    _noted.add((verb, subject, by))
    append_to(notes_file, f'["{verb}",{quote(subject)},"{by}",{detail}]\n')


def note_once(verb: str, subject: str, by: str, detail: str) -> None:
    """Once for each detail."""
    if (verb, subject, by, detail) not in _noted:
        _noted.add((verb, subject, by, detail))
        note(verb, subject, by, detail, again=True)


def excuse(path: str) -> None:
    """The kernel is about to report an opening of this path, of which we know better."""
    note("excused", path, again=True)


def append_to(file: str, line: str) -> None:
    data = line.encode()
    try:
        descriptor = _descriptor_of(file)
        while data:
            data = data[os.write(descriptor, data) :]
    except OSError as error:
        give_up(error)


def _descriptor_of(file: str) -> int:
    """A script may close every descriptor that it does not know, and open another under the same number."""
    try:
        if (known := _opened.get(file)) and os.path.samestat(os.fstat(known[0]), known[1]):
            return known[0]
    except OSError:
        pass
    descriptor = os.open(file, APPEND | os.O_CREAT, 0o600, dir_fd=UNHEARD)
    _opened[file] = descriptor, os.fstat(descriptor)
    return descriptor


def signature_of(stat: os.stat_result | None) -> str:
    return f"[{stat.st_size},{stat.st_mtime_ns},{stat.st_ctime_ns},{stat.st_ino}]" if stat else "null"


def is_noted(verb: str, path: str, by: str) -> bool:
    return (verb, path, by) in _noted


def note_path(verb: str, path: str, by: str) -> None:
    global _has_written
    if (verb, path, by) not in _noted:
        _has_written |= verb in CHANGES
        note(verb, path, by, signature_of(look_at(path)))


def note_code(path: str, by: str) -> None:
    if ("code", path, by) not in _noted:
        note_moment()
        note("code", path, by, signature_of(stat := look_at(path)))
        toll.seconds[0] += stat.st_size * toll.SOURCE_BYTE if stat else 0


def note_moment() -> None:
    """Says when code is about to be loaded, by the clock that dates files. Earlier writes are older."""

    def now() -> int:
        os.utime(notes_file)
        return _stat(notes_file, dir_fd=UNHEARD).st_mtime_ns

    if not notes_file:
        return
    started = _now()
    first = moment = now()
    while (_has_written or IS_NOTEBOOK) and moment == first and _now() - started < LONGEST_TICK:
        time.sleep(0.0005)
        moment = now()
    toll.seconds[0] += _now() - started
    note("moment", "", "own", str(moment), again=True)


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
    if sys.platform == "win32" and "\0" not in path:
        path = os.path.abspath(path.removeprefix("\\\\?\\"))  # which also finds `nul` in any folder
    if f"{path}/".startswith(NOT_FILES) or is_installed(path) or path.startswith(notes_file) or "\0" in path:
        return ""
    before, step_up, after = path.rpartition(f"{os.sep}..{os.sep}")
    if step_up:  # after a link, .. is the parent of the link's target
        path = os.path.join(os.path.realpath(before + step_up), after)
    path = os.path.normpath(path)
    if IGNORES_CASE:
        path = as_on_disk(path, ROOT)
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

"""Has Linux report each path that a run gives it, whatever code, thread or program does so.

A seccomp filter stops the run at the few system calls that take a path. Its parent follows it with ptrace,
notes the path and lets it go on. All other calls run at full speed.
"""

import ctypes
import os
import signal
import struct
from typing import NamedTuple

import measurepress_notes as notes
from measurepress_disk import UNREPORTED


class Call(NamedTuple):
    numbers: tuple[int, int | None]  # on x86-64 and on ARM64
    paths: tuple[tuple[str, int | None, int], ...]  # a verb, and the arguments with its folder and its name
    flags: int | None = None  # the argument with the flags


CALLS = {
    "open": Call((2, None), (("open", None, 0),), flags=1),
    "openat": Call((257, 56), (("open", 0, 1),), flags=2),
    "openat2": Call((437, 437), (("open2", 0, 1),), flags=2),
    "creat": Call((85, None), (("write", None, 0),)),
    "execve": Call((59, 221), (("read", None, 0),)),
    "execveat": Call((322, 281), (("read", 0, 1),)),
    "stat": Call((4, None), (("size", None, 0),)),
    "lstat": Call((6, None), (("size", None, 0),)),
    "newfstatat": Call((262, 79), (("size", 0, 1),), flags=3),
    "statx": Call((332, 291), (("size", 0, 1),), flags=2),
    "access": Call((21, None), (("seek", None, 0),)),
    "faccessat": Call((269, 48), (("seek", 0, 1),)),
    "faccessat2": Call((439, 439), (("seek", 0, 1),)),
    "chdir": Call((80, 49), (("seek", None, 0),)),
    "readlink": Call((89, None), (("link", None, 0),)),
    "readlinkat": Call((267, 78), (("link", 0, 1),)),
    "mkdir": Call((83, None), (("create", None, 0),)),
    "mkdirat": Call((258, 34), (("create", 0, 1),)),
    "symlink": Call((88, None), (("create", None, 1),)),
    "symlinkat": Call((266, 36), (("create", 1, 2),)),
    "link": Call((86, None), (("read", None, 0), ("create", None, 1))),
    "linkat": Call((265, 37), (("read", 0, 1), ("create", 2, 3))),
    "rmdir": Call((84, None), (("write", None, 0),)),
    "unlink": Call((87, None), (("write", None, 0),)),
    "unlinkat": Call((263, 35), (("write", 0, 1),)),
    "rename": Call((82, None), (("write", None, 0), ("write", None, 1))),
    "renameat": Call((264, 38), (("write", 0, 1), ("write", 2, 3))),
    "renameat2": Call((316, 276), (("write", 0, 1), ("write", 2, 3))),
    # Debuggers and sanitizers use these two to follow a process, which only one follower can do.
    "ptrace": Call((101, 117), ()),
    "clone": Call((56, 220), ()),
}
PROCESSORS = {"x86_64": (0, 0xC000003E, 317), "aarch64": (1, 0xC00000B7, 277)}  # column, audit name, seccomp
COLUMN, ARCHITECTURE, SYS_SECCOMP = PROCESSORS.get(os.uname().machine, (0, 0, 0))
BY_NUMBER = {number: call for call in CALLS.values() if (number := call.numbers[COLUMN]) is not None}
SYS_IO_URING_SETUP = 425

PTRACE_SEIZE = 0x4206
PTRACE_OPTIONS = 0x2 | 0x4 | 0x8 | 0x80 | 0x100000  # follow fork, vfork, clone and seccomp; kill on our exit
LOAD, IF_EQUAL, IF_BITS, RETURN = 0x20, 0x15, 0x45, 0x06
ALLOW, REPORT, NO_SUCH_CALL = 0x7FFF0000, 0x7FF00000, 0x50000 | 38
PR_SET_PDEATHSIG, PR_SET_NO_NEW_PRIVS, SET_MODE_FILTER, KEEP_SPECULATION = 1, 38, 1, 4
AT_EMPTY_PATH, CLONE_UNTRACED, PATH_MAX = 0x1000, 0x800000, 4096

libc = ctypes.CDLL(None)
libc.ptrace.argtypes = [ctypes.c_long, ctypes.c_long, ctypes.c_void_p, ctypes.c_void_p]


def end_with_parent() -> None:
    libc.prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def seize(child: int) -> bool:
    is_wanted = bool(ARCHITECTURE) and os.environ.get("MEASUREPRESS_WATCH") != "0"
    return is_wanted and libc.ptrace(PTRACE_SEIZE, child, None, PTRACE_OPTIONS) == 0


def report_my_calls() -> bool:
    """In the child, once it is seized. It holds for all its threads and descendants."""
    steps = [(LOAD, 0, 0, 4), (IF_EQUAL, 1, 0, ARCHITECTURE), (RETURN, 0, 0, REPORT), (LOAD, 0, 0, 0)]
    # io_uring opens files without a system call. Its users fall back when it is missing.
    steps += [(IF_EQUAL, 0, 1, SYS_IO_URING_SETUP), (RETURN, 0, 0, NO_SUCH_CALL)]
    for number, call in BY_NUMBER.items():
        body = [(RETURN, 0, 0, REPORT)]
        if call is CALLS["clone"]:
            body[:0] = [(LOAD, 0, 0, 16), (IF_BITS, 1, 0, CLONE_UNTRACED), (RETURN, 0, 0, ALLOW)]
        if call.flags and call.paths[0][0] == "size":  # this is also how a file that is open is asked
            body[:0] = [
                (LOAD, 0, 0, 16 + 8 * call.flags),
                (IF_BITS, 0, 1, AT_EMPTY_PATH),
                (RETURN, 0, 0, ALLOW),
            ]
        if call.flags and call.paths[0][1] == 0:  # the tracer's own calls
            body[:0] = [(LOAD, 0, 0, 16), (IF_EQUAL, 0, 1, UNREPORTED % 2**32), (RETURN, 0, 0, ALLOW)]
        steps += [(IF_EQUAL, 0, len(body), number), *body]
    steps.append((RETURN, 0, 0, ALLOW))
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    if libc.syscall(SYS_SECCOMP, SET_MODE_FILTER, KEEP_SPECULATION, program):
        libc.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)  # Linux asks this of all but root
        if libc.syscall(SYS_SECCOMP, SET_MODE_FILTER, KEEP_SPECULATION, program):
            return False
    notes.note("watched", "")
    return True

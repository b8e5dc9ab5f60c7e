"""Follows a run with ptrace, and notes the path of each system call at which the kernel stops it."""

import ctypes
import os
import re
import signal
import struct
from contextlib import suppress
from stat import S_ISDIR, S_ISGID, S_ISLNK, S_ISUID
from typing import NamedTuple

import measurepress_clocks as clocks
import measurepress_notes as notes
import measurepress_toll as toll
from measurepress_disk import look_at
from measurepress_kernel import ARCHITECTURE, BY_NUMBER, CALLS, PATH_MAX, Call, libc

PTRACE_CONT, PTRACE_LISTEN, PTRACE_GET_SYSCALL_INFO = 7, 0x4208, 0x420E
EVENT_SECCOMP, EVENT_STOP, WAIT_FOR_THREADS = 7, 128, 0x40000000
AT_FDCWD = -100
SYSCALL_INFO = struct.Struct("B3xI16xQ6Q")
EXECUTIONS = (CALLS["execve"], CALLS["execveat"])
BYTECODE = re.compile(r"(.*)/__pycache__/([^.]+)\..*pyc")
PYTHON = os.readlink("/proc/self/exe")
SYSTEM_PROGRAMS = ("/usr/", "/bin/", "/sbin/", "/lib", "/opt/", "/nix/", "/snap/", os.path.expanduser("~/."))
MOST_THREADS = 200  # to remember, since each takes a descriptor


class Hindered(Exception):
    """The run does something that would fail only because it is being followed."""


class _Thread(NamedTuple):
    number: int
    memory: int  # a descriptor
    by: str
    asks_about_commit: bool

    @classmethod
    def of(cls, number: int) -> "_Thread":
        with open(f"/proc/{number}/cmdline", "rb", buffering=0) as command:
            is_git = notes.asks_about_commit(os.fsdecode(command.read(PATH_MAX)).split("\0"))
        by = "system" if os.readlink(f"/proc/{number}/exe") == PYTHON else "program"
        return cls(number, os.open(f"/proc/{number}/mem", os.O_RDONLY), by, is_git)

    def path_at(self, folder: int, address: int) -> tuple[str, str]:
        """The folder that a name starts from, and the name."""
        text = os.pread(self.memory, 256, address)
        text = text if b"\0" in text else os.pread(self.memory, PATH_MAX, address)
        name = os.fsdecode(text.partition(b"\0")[0])
        if not name or name.startswith("/"):
            return "", name
        descriptor = ctypes.c_int(folder).value
        start = os.readlink(f"/proc/{self.number}/{'cwd' if descriptor == AT_FDCWD else f'fd/{descriptor}'}")
        return start, name


class Follower:
    def __init__(self) -> None:
        self._threads: dict[int, _Thread] = {}
        self._real_folders: dict[str, str] = {}

    def follow(self, child: int) -> int:
        """Notes the calls of a seized child and its descendants until it ends. Returns its wait status."""
        info = ctypes.create_string_buffer(SYSCALL_INFO.size)
        while True:
            thread, status = os.waitpid(-1, WAIT_FOR_THREADS)
            if not os.WIFSTOPPED(status):
                if thread == child:
                    return status
                self._forget(thread)
                continue
            event, cause = status >> 16, os.WSTOPSIG(status)
            toll.seconds[0] += toll.SYSTEM_CALL
            if event == EVENT_SECCOMP:
                if libc.ptrace(PTRACE_GET_SYSCALL_INFO, thread, SYSCALL_INFO.size, info) > 0:
                    self._on_call(thread, *SYSCALL_INFO.unpack(info)[1:])
                elif libc.ptrace(PTRACE_CONT, thread, None, 0) == 0:  # it is alive, so the kernel is too old
                    notes.note("blind", "")
                    continue
            is_suspended = event == EVENT_STOP and cause != signal.SIGTRAP
            libc.ptrace(PTRACE_LISTEN if is_suspended else PTRACE_CONT, thread, None, 0 if event else cause)

    def _forget(self, *numbers: int) -> None:
        for number in numbers:
            if thread := self._threads.pop(number, None):
                os.close(thread.memory)

    def _on_call(self, number: int, architecture: int, call_number: int, *arguments: int) -> None:
        if architecture != ARCHITECTURE:
            return notes.note("blind", "")
        call = BY_NUMBER[call_number]
        if not call.paths:
            raise Hindered("it uses ptrace, as debuggers and sanitizers do")
        try:
            if number not in self._threads:
                self._threads[number] = _Thread.of(number)
            self._on_paths(self._threads[number], call, arguments)
        except PermissionError:  # a program that guards its memory
            notes.note("blind", "")
        except (OSError, OverflowError):  # a bad argument, or a thread that was killed: the call fails too
            pass
        if call in EXECUTIONS or len(self._threads) > MOST_THREADS:
            self._forget(*self._threads)

    def _on_paths(self, thread: _Thread, call: Call, arguments: tuple[int, ...]) -> None:
        for verb, folder, name in call.paths:
            start, typed = thread.path_at(AT_FDCWD if folder is None else arguments[folder], arguments[name])
            if call in EXECUTIONS and _changes_user(os.path.join(start, typed)):
                raise Hindered(f"it starts {os.path.basename(typed)}, which runs as another user")
            if typed and not thread.asks_about_commit and (path := notes.locate(start, typed)):
                if call in EXECUTIONS and not path.startswith(SYSTEM_PROGRAMS):
                    clocks.record(f'["program",{notes.quote(path)}]')
                flags = arguments[call.flags or 0]
                if verb == "open2":
                    verb, flags = "open", struct.unpack("Q", os.pread(thread.memory, 8, flags))[0]
                self._on_path(thread.by, verb, path, flags)

    def _on_path(self, by: str, verb: str, path: str, flags: int) -> None:
        if verb in ("create", "write"):  # it may make or move a link
            self._real_folders.clear()
        stat, is_link = _look_at(path)
        is_folder = verb == "open" and bool(stat and S_ISDIR(stat.st_mode))
        if verb == "open":
            is_to_sync = is_folder and by == "system" and not flags & os.O_DIRECTORY  # as SQLite does
            verb = "seek" if flags & os.O_PATH or is_to_sync else notes.verb_of_open(flags)
        if verb == "read" and (cached := BYTECODE.fullmatch(path)):  # by a Python that has no tracer
            stat, is_link = _look_at(path := f"{cached[1]}/{cached[2]}.py")
        is_new = not notes.is_noted(verb, path, by)
        can_be_excused = verb == "read" and (is_folder or path.endswith(".py"))
        notes.note(verb, path, by, notes.signature_of(stat), again=can_be_excused)
        if is_new and verb in ("read", "update") and (real := self._real(path, is_link)) != path:
            notes.note("real", path, "system", notes.quote(real))

    def _real(self, path: str, is_link: bool) -> str:
        if is_link:
            return os.path.realpath(path)
        folder, _, name = path.rpartition("/")
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(folder or "/").rstrip("/")
        return f"{self._real_folders[folder]}/{name}"


def _look_at(path: str) -> tuple[os.stat_result | None, bool]:
    """What the path leads to, and whether it is a link."""
    with suppress(OSError):
        stat = notes.lstat(path)
        return (look_at(path), True) if S_ISLNK(stat.st_mode) else (stat, False)
    return None, False


def _changes_user(program: str) -> bool:
    """As sudo and nvidia-modprobe do. Linux grants that to a followed process only if root follows it."""
    stat = look_at(program) if os.geteuid() and program.startswith("/") else None
    if not stat or S_ISDIR(stat.st_mode):
        return False
    as_user, as_group = stat.st_mode & S_ISUID, stat.st_mode & S_ISGID
    return bool((as_user and stat.st_uid != os.geteuid()) or (as_group and stat.st_gid != os.getegid()))

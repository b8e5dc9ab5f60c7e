"""Decides whether the times or sizes in a watched run's result may differ from what plain Python gives.

The run has recorded each interval between two readings of a clock in the user's code, and whether watching
slowed it. `clock_flow` says which of those readings reach the result. Other ways to measure, such as
`getrusage` or a program with its own stopwatch, cannot be observed, and are recognised by their names.
"""

import ast
import json
import os
import re
import struct
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from measurepress.measuring.running.clock_flow import Flow, Role, name_of
from measurepress.measuring.scripts import Script
from measurepress.measuring.tracking.trace import Trace
from measurepress.patterns import regex

SHORT = 2  # A run of fewer seconds is repeated if it returns any time, since a fork starts slowly.
BEARABLE = 60  # A run of fewer seconds is repeated in any doubt.
NOTICEABLE = 0.05  # the share of a longer run that watching may add
RARE = 0.02  # the share of a longer run's intervals that may be slowed
LOOP = 32  # Of this many intervals, the first is a warm-up, in which libraries finish loading.
# These measure without calling a clock of the module `time`, so no reading of theirs is seen.
GAUGE_CALLS = (
    r"getrusage|wait4|memory_(full_)?info|memory_usage|get_traced_memory|take_snapshot|cpu_times|os\.times"
    r"|c?[pP]rofile\.Profile|elapsed_time|key_averages"
)
GAUGE_TEXTS = (
    r"/proc/[^\"']*/(stat|smaps)|hyperfine|bin/time|perf stat|%memit|[\"']time (-p |\./|\w+ -)|-c\W+time "
)
GAUGES = regex(f"{GAUGE_CALLS}|{GAUGE_TEXTS}")
DATES = regex(r"\b(utc)?now\(")
CAPTURES = regex(r"check_output|capture_output|stdout ?=|popen|getoutput")
TIMES_ITSELF = regex(
    rb"clock_gettime|gettimeofday|getrusage|\0clock\0|_clock3now|^#![\s\S]*(\btime |date \+%s)"
)
NAMES_A_TIME = regex(rb'(time|seconds?|elapsed|latency|duration|["_](secs?|ms)|_[un]?s)":')  # as a key
LARGEST_PROGRAM = 50_000_000


class Place(NamedTuple):
    """Of a call in the user's code, by where the call ends."""

    file: str
    line: int
    column: int


class Interval(NamedTuple):
    start: Place
    end: Place
    is_slowed: bool  # noticeably, by watching
    is_in_child: bool  # in another process than the point's own


class Watched(NamedTuple):
    script: Script
    work: Path
    trace: Trace
    seconds: float
    process: int
    shares_files: bool  # what it saves can reach a page: it returns a file, or something reads its files


def needs_plain_run(run: Watched) -> bool:
    intervals, cells, programs = _read_clocks(run)
    code = _Code({path: _text(path) for path in run.trace.paths("code")} | cells, run)
    is_timed = False
    for each in intervals:  # It is published if both its readings are, and not as parts of other intervals.
        starts = code.roles(each.start, each.is_in_child) - {"end"}
        ends = code.roles(each.end, each.is_in_child) - {"start"}
        if starts and ends and each.is_slowed:
            return True
        is_timed |= bool(starts - {"stamp"} and ends - {"stamp"})
    is_unseen = code.returns_unseen_reading() or any(map(_times_itself, programs))
    if is_unseen or (not is_timed and _returns_a_librarys_time(run)):
        return run.seconds < BEARABLE or _toll(run.work) > NOTICEABLE * run.seconds
    return is_timed and run.seconds < SHORT


def _returns_a_librarys_time(run: Watched) -> bool:
    """The script says so, or a library read a clock and a value has a name such as `fit_time`."""
    if run.script.declared.get("TIMINGS"):
        return True
    was_clock_read = run.script.kind == "script" and bool(run.trace.said["clock"])
    return was_clock_read and bool(NAMES_A_TIME.search((run.work / "value.json").read_bytes()))


class _Code:
    """The user's code that a run loaded. It is parsed only if the run may have measured something."""

    def __init__(self, sources: dict[str, str], run: Watched) -> None:
        self._sources, self._script = sources, run.script
        self._is_notebook = run.script.kind == "notebook"
        # A long run that saves times is taken to be keeping a log.
        self._files_count = run.shares_files and run.seconds < BEARABLE
        self.roles = lru_cache(self._roles)

    @cached_property
    def _trees(self) -> dict[str, ast.Module]:
        return {file: tree for file, source in self._sources.items() if (tree := _parse(source))}

    @cached_property
    def _flow(self) -> Flow:
        return Flow(self._trees.values())

    @cached_property
    def _calls(self) -> dict[Place, ast.Call]:
        return {
            Place(file, node.end_lineno or 0, node.end_col_offset or 0): node
            for file, tree in self._trees.items()
            for node in ast.walk(tree)
            if isinstance(node, ast.Call)
        }

    def _roles(self, place: Place, is_in_child: bool) -> set[Role]:
        """What a notebook prints is published, and what a child process prints may be read by the script."""
        is_captured = is_in_child and any(map(CAPTURES.search, self._sources.values()))
        if not (call := self._calls.get(place)):
            return {"compared"} if self._is_notebook or is_captured or not is_in_child else set()
        roles = self._flow.roles(call, self._is_notebook or is_captured, self._files_count)
        if self._is_notebook:  # whose text may show any variable
            roles |= {"compared"} if not roles else set()
        is_stopwatch = name_of(call.func) in ("timeit", "repeat", "autorange")
        return {"compared"} if roles and is_stopwatch else roles

    def returns_unseen_reading(self) -> bool:
        if self._is_notebook and GAUGES.search(repr(self._script.declared)):
            return True
        if not any(map(_mentions_gauge, self._sources.values())):
            return False
        dates, nodes = set[Role](), [node for tree in self._trees.values() for node in ast.walk(tree)]
        renamed = {node.asname: node.name for node in nodes if isinstance(node, ast.alias) and node.asname}
        for node in nodes:
            if isinstance(node, ast.Call) and name_of(node.func) in ("now", "utcnow"):
                dates |= self._flow.roles(node, self._is_notebook, self._files_count)
            elif _is_gauge(node, renamed) and self._flow.roles(node, self._is_notebook, self._files_count):
                return True
        return dates >= {"start", "end"}


def _is_gauge(node: ast.AST, renamed: dict[str, str]) -> bool:
    match node:
        case ast.Call(func=ast.Attribute(value=holder, attr=name)):
            return bool(re.search(rf"\b({GAUGE_CALLS})$", f"{name_of(holder)}.{name}"))
        case ast.Call(func=ast.Name(id=name)):
            return bool(re.fullmatch(GAUGE_CALLS, renamed.get(name, name)))
        case ast.Constant(value=str()) | ast.JoinedStr() | ast.List(elts=[ast.Constant(value=str()), *_]):
            return bool(re.search(GAUGE_TEXTS, ast.unparse(node)))
    return False


def _read_clocks(run: Watched) -> tuple[set[Interval], dict[str, str], set[str]]:
    """With the sources of a notebook's cells, and the programs that it started, but for the system's."""
    latest, cells, programs = {}, {}, set()
    first: dict[object, int] = {}
    allowed = RARE if run.seconds > BEARABLE else 0
    file = run.work / "notes.clocks"
    for line in file.read_bytes().splitlines() if file.exists() else ():
        match json.loads(line) if line.endswith(b"]") else None:
            case ["source", name, source]:
                cells[name] = source
            case ["program", path]:
                programs.add(path)
            case ["interval", process, start, end, count, slowed]:
                places = Place(*start), Place(*end)
                warm_up = first.setdefault((process, places), slowed)
                is_slowed = slowed - (warm_up if count >= LOOP else 0) > allowed * count
                latest[process, places] = Interval(*places, is_slowed, process != run.process)
    return set(latest.values()), cells, programs


def _toll(work: Path) -> float:
    return struct.unpack("d", (work / "notes.toll").read_bytes())[0]


def _text(path: str) -> str:
    with suppress(OSError):
        return Path(path).read_text("utf-8-sig", errors="replace")
    return ""


@lru_cache(maxsize=256)
def _mentions_gauge(text: str) -> bool:
    return bool(GAUGES.search(text) or DATES.search(text))


@lru_cache(maxsize=256)
def _parse(source: str) -> ast.Module | None:
    with suppress(SyntaxError, ValueError):
        return ast.parse(source)
    return None


def _times_itself(program: str) -> bool:
    """A program reads the clock without a system call, so only its text can tell."""
    with suppress(OSError):
        return os.path.getsize(program) < LARGEST_PROGRAM and bool(
            TIMES_ITSELF.search(Path(program).read_bytes())
        )
    return False

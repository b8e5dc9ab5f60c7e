"""Records which lines of a script read a clock, and whether watching slowed what lay between two readings.

Each line of the run's file `clocks` is JSON. The build decides from them whether the values must be taken
again without watching.
"""

import os
import sys
import time
from collections.abc import Callable
from itertools import islice
from types import CodeType, FrameType
from typing import Any

import measurepress_notes as notes
import measurepress_toll as toll
from measurepress_callers import OWNERS, nearest_own
from measurepress_notes import quote

CLOCKS = ("time", "monotonic", "perf_counter", "process_time", "thread_time", "clock_gettime")
# These time their caller: `timeit`, IPython's `%timeit` and torch's `Timer`.
STOPWATCHES = (
    "<timeit-src>",
    "<magic-timeit>",
    os.path.join("magics", "execution.py"),
    os.path.join("benchmark", "utils", "timer.py"),
)
EVENT_LOOP = os.path.join("asyncio", "base_events.py")  # its `time()` passes a reading on
NOTICEABLE = 0.05  # of an interval
READING = 3e-6  # the seconds that we add to a reading
ALL_READINGS_UP_TO, THEN_ONE_IN = 2000, 32  # at one place, since a loop may read the clock millions of times

_now = time.perf_counter


class _Place:
    """A call in the user's code that reads a clock."""

    def __init__(self, code: CodeType, instruction: int) -> None:
        _, line, _, column = next(islice(code.co_positions(), instruction // 2, None))
        self.name = f"[{quote(code.co_filename)},{line or 0},{column or 0}]"
        self.readings = 0
        self.since: dict[_Place, list[int]] = {}  # how many intervals began there, and how many were slowed
        linecache: Any = sys.modules.get("linecache")
        if notes.IS_NOTEBOOK and linecache and code.co_filename in linecache.cache:
            cell = "".join(linecache.getlines(code.co_filename))
            record(f'["source",{quote(code.co_filename)},{quote(cell)}]')


_places: dict[tuple[str, int, int], _Place] = {}
_latest: dict[_Place, tuple[float, float]] = {}  # the time of its last reading, and the toll by then


def record(line: str) -> None:
    notes.append_to(f"{notes.notes_file}.clocks", line + "\n")


def _on_reading(frame: FrameType) -> None:
    now, paid = _now(), toll.seconds[0]
    key = frame.f_code.co_filename, frame.f_code.co_firstlineno, frame.f_lasti
    place = _places.get(key) or _places.setdefault(key, _Place(frame.f_code, frame.f_lasti))
    place.readings += 1
    if place.readings <= ALL_READINGS_UP_TO or not place.readings % THEN_ONE_IN:
        for start, (then, paid_then) in list(_latest.items()):
            counts = place.since.setdefault(start, [0, 0])
            is_slowed = paid - paid_then + READING > NOTICEABLE * (now - then)
            counts[0] += 1
            counts[1] += is_slowed
            # A process may end without notice, so the counts are written whenever one of them has doubled.
            if counts[0].bit_count() == 1 or (is_slowed and counts[1].bit_count() == 1):
                record(f'["interval",{os.getpid()},{start.name},{place.name},{counts[0]},{counts[1]}]')
    _latest[place] = _now(), toll.seconds[0]


def _is_importing(frame: FrameType | None) -> bool:
    while frame and frame.f_globals.get("__name__") != "importlib._bootstrap":
        frame = frame.f_back
    return frame is not None


class _Clock:
    """Not a function, which would become a method where a class keeps a clock as its attribute."""

    def __init__(self, read: Callable[..., float]) -> None:
        self.__wrapped__, self.__name__, self.__qualname__ = read, read.__name__, read.__name__
        self.__module__ = "time"

    def __call__(self, *arguments: Any) -> float:
        frame = sys._getframe().f_back
        file = frame.f_code.co_filename if frame else __file__
        if file.endswith(STOPWATCHES):
            frame = nearest_own(skipping=STOPWATCHES)
        elif frame and file.endswith(EVENT_LOOP):
            frame = frame.f_back
        owner = frame and OWNERS[frame.f_code.co_filename]
        if frame and owner == "own":
            _on_reading(frame)
        elif owner == "library" and not notes.is_noted("clock", "", "library") and not _is_importing(frame):
            notes.note("clock", "", "library")
        return self.__wrapped__(*arguments)

    def __reduce__(self) -> str:
        return self.__name__


def install() -> None:
    for name in (*CLOCKS, *(f"{clock}_ns" for clock in CLOCKS)):
        if hasattr(time, name):
            setattr(time, name, _Clock(getattr(time, name)))

"""What Windows has in place of a process group."""

import ctypes
import struct
from typing import Any

EXTENDED_LIMITS, LIMITS_SIZE, KILL_ON_CLOSE = 9, 144, 0x2000


def end_descendants_with_me() -> None:
    """Joins a job whose only handle is ours. When we end, Windows ends all the processes in it."""
    kernel: Any = getattr(ctypes, "WinDLL")("kernel32")  # noqa: B009
    kernel.CreateJobObjectW.restype = ctypes.c_void_p
    job, this_process = ctypes.c_void_p(kernel.CreateJobObjectW(None, None)), ctypes.c_void_p(-1)
    limits = struct.pack("16xI", KILL_ON_CLOSE).ljust(LIMITS_SIZE, b"\0")
    kernel.SetInformationJobObject(job, EXTENDED_LIMITS, limits, LIMITS_SIZE)
    kernel.AssignProcessToJobObject(job, this_process)

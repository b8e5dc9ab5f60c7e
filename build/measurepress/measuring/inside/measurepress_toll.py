"""The time that watching has added to a run so far, as an estimate that all its processes share."""

import mmap
import os

# In seconds, measured on a cloud machine and rounded up.
AUDIT_EVENT = 0.2e-6
PYTHON_CALL = 15e-6  # one that the tracer looks into
SYSTEM_CALL = 60e-6  # one that the kernel reports
START = 5e-3  # of a Python, which loads the tracer
SOURCE_BYTE = 1e-6  # to compile, since the project's bytecode is refused

seconds: "memoryview[float]" = memoryview(bytearray(8)).cast("d")


def share_in(path: str) -> None:
    """Processes that add at the same moment may lose an amount, which an estimate can bear."""
    global seconds
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    if not os.fstat(descriptor).st_size:
        os.write(descriptor, bytes(8))
    seconds = memoryview(mmap.mmap(descriptor, 8)).cast("d")
    os.close(descriptor)

"""Hands the GPUs in turn to points that run side by side, also if several processes start them."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from measurepress.files import digest


class Gpus:
    def __init__(self) -> None:
        self._turns = count()

    @contextmanager
    def lend(self, has_company: bool) -> Iterator[dict[str, str]]:
        """The variables that show a point the least busy GPU alone. None, if there is no choice."""
        if not has_company or len(self._names) < 2:
            yield {}
            return
        name, seat = self._take_seat()
        try:
            yield {"CUDA_VISIBLE_DEVICES": name}
        finally:
            seat.release()

    def _take_seat(self) -> tuple[str, FileLock]:
        """A seat is a locked file, which the system frees if its holder dies. First seats fill up first."""
        user = os.getuid() if hasattr(os, "getuid") else ""  # Windows gives each user a folder anyway
        folder, first = Path(tempfile.gettempdir(), f"measurepress-gpus-{user}"), next(self._turns)
        for place in count():
            name = self._names[(first + place) % len(self._names)]
            seat = FileLock(folder / f"{digest(name.encode())}-{place // len(self._names)}")
            with suppress(Timeout):
                seat.acquire(blocking=False)
                break
        return name, seat

    @cached_property
    def _names(self) -> list[str]:
        if (chosen := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
            return [name.strip() for name in chosen.split(",")]
        if not shutil.which("nvidia-smi"):
            return []
        listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True).stdout
        return [str(index) for index in range(sum(line.startswith("GPU ") for line in listing.splitlines()))]

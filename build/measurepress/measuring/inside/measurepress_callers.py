"""Says whose code is making a call, from the stack."""

import os
import sys
from types import FrameType

from measurepress_notes import HERE, is_own

STANDARD = (os.path.dirname(os.__file__), "<frozen", HERE)
TRACING = tuple(f"measurepress_{name}" for name in ("callers", "tracer", "wrappers", "bulk"))


class _Owners(dict[str, str]):
    """For a file of code: "ours", "python" for the standard library, "library", or "own" for the user's."""

    def __missing__(self, file: str) -> str:
        if file.startswith(HERE):
            owner = "ours"
        elif file.startswith(STANDARD) and "-packages" not in file:
            owner = "python"
        else:
            owner = "own" if is_own(file) else "library"
        self[file] = owner
        return owner


OWNERS = _Owners()


def caller() -> tuple[FrameType | None, list[str]]:
    """The nearest calling code outside the standard library, and the functions in between."""
    frame: FrameType | None = sys._getframe(1)
    between: list[str] = []
    while frame and frame.f_globals.get("__name__") in TRACING:  # each look at `f_code` is an audit event
        frame = frame.f_back
    while frame and (owner := OWNERS[(code := frame.f_code).co_filename]) in ("ours", "python"):
        if owner == "python":
            between.append(code.co_name)
        frame = frame.f_back
    return frame, between


def origin() -> tuple[str, list[str]]:
    """The owner of that code."""
    frame, between = caller()
    return OWNERS[frame.f_code.co_filename] if frame else "python", between


def nearest_own(skipping: tuple[str, ...] = ()) -> FrameType | None:
    frame: FrameType | None = sys._getframe(1)
    while frame and (OWNERS[file := frame.f_code.co_filename] != "own" or file.endswith(skipping)):
        frame = frame.f_back
    return frame

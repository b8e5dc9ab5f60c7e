"""Runs one point of one measurement: `python measurepress_worker.py KIND SCRIPT WORK_FOLDER [terminal]`."""

import _io
import atexit
import gc
import itertools
import json
import os
import platform
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import measurepress_notes as notes
import measurepress_tracer as tracer
from measurepress_files import Attachments, BadResult
from measurepress_plain import encode

GRACE_SECONDS = 2  # for threads that the script left running


def die_with_parent() -> None:
    """The build holds our standard input open. When it closes, nobody wants this result any more."""
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait() -> None:
        os.read(lifeline, 1)
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)
        os._exit(1)

    # On Linux a new program inherits the peak memory of the one that started it, but a fork does not.
    if sys.platform == "linux" and not (point := os.fork()):
        return os.close(lifeline)
    threading.Thread(target=wait, daemon=True).start()
    if sys.platform == "linux":
        status = os.waitstatus_to_exitcode(os.waitpid(point, 0)[1])
        if status < 0:
            os.kill(os.getpid(), -status)
        os._exit(status)
    if sys.platform == "win32":
        with tracer.paused():
            __import__("measurepress_windows").end_descendants_with_me()


def enter(kind: str, script: str) -> Any:
    """Makes imports work as if Python had been started with the script. Returns the module that runs it."""
    producer = __import__(f"measurepress_{kind}")
    sys.path[0] = os.path.dirname(script)
    with tracer.paused():
        for helper in Path(sys.path[0]).glob("*.py"):  # a module that we loaded must not hide a helper
            if helper.stem in sys.modules and b"def measure" not in helper.read_bytes():
                del sys.modules[helper.stem]
    return producer


def read_request(work: Path, attachments: Attachments) -> dict[str, Any]:
    request = json.loads((work / "request.json").read_bytes(), object_hook=attachments.to_path)
    for name, given in request["folders"].items():
        request["arguments"][name] = list(map(Path, given)) if isinstance(given, list) else Path(given)
    return request | {"work": work, "files": work / "files", "attachments": attachments}


def describe_hardware() -> dict[str, str]:
    torch: Any = sys.modules.get("torch")
    if torch and torch.cuda.is_initialized():
        return {"device": str(torch.cuda.get_device_name())}
    if torch and torch.backends.mps.is_available() and torch.mps.driver_allocated_memory():
        return {"device": "Apple GPU (MPS)"}
    facts = {}
    if sys.platform == "linux":
        with open("/proc/cpuinfo") as lines:
            for line in itertools.takewhile(str.strip, lines):
                name, _, fact = line.partition(":")
                facts[name.strip()] = fact.strip()
    # Virtual machines give several generations one name, and can hide instructions, which changes rounding.
    generation = [facts[name] for name in ("cpu family", "model", "CPU part") if name in facts]
    generation += [torch.backends.cpu.get_cpu_capability()] if torch else []
    device = f"{facts.get('model name', platform.machine())} (CPU)"
    return {"device": device, "generation": "/".join(generation)}


def describe_crash(error: BaseException) -> dict[str, Any]:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if "<frozen" not in frame[0]]
    frames = [frame for frame in frames if not frame.filename.startswith(notes.HERE)]
    places = [(frame.filename, frame.lineno) for frame in frames]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
    own = [place for place in places if notes.is_own(place[0]) and not place[0].startswith("<")]
    summary = traceback.format_exception_only(error)
    return {
        "error": " ".join(summary[-1].split()),
        "place": own[-1] if own else None,
        "missing": error.name if isinstance(error, ModuleNotFoundError) else None,
        "breakpoint": type(error).__name__ == "BdbQuit",
        "traceback": "".join(
            ["Traceback (most recent call last):\n", *traceback.format_list(frames), *summary]
        ),
    }


def run_point(producer: Any, work: Path, terminal: bool = False) -> NoReturn:
    setup = json.loads((work / "setup.json").read_bytes())
    attachments = Attachments(work, setup["attached"])
    request = read_request(work, attachments)
    request["terminal"] = terminal
    os.environ.update(setup["variables"])
    sys.argv = [request["script"]]
    del sys.modules["__main__"].__file__  # or each process that multiprocessing spawns would import us
    provenance: dict[str, Any] = {}
    started, process = time.perf_counter(), os.getpid()
    try:
        returned = producer.produce(request, provenance)
        seconds = time.perf_counter() - started
        (work / "value.json").write_bytes(getattr(producer, "encode", encode)(returned, attachments).encode())
        told = {str(name): str(text) for name, text in provenance.items()}
        reply = {
            "seconds": seconds,
            "process": process,
            "hardware": describe_hardware(),
            "told": told,
            "attached": attachments.names,
        }
    except BadResult as error:
        reply = {"error": str(error)}
    except BaseException as error:  # SystemExit too: a script that exits has measured nothing
        reply = getattr(error, "reply", {})  # a producer may know better where its code failed
        if not isinstance(reply, dict) or "place" not in reply:
            reply = describe_crash(error)
    try:
        if os.getpid() == process:  # and not a fork of the script's that came back here
            (work / "reply.json").write_text(json.dumps(reply))
    except OSError as error:
        notes.give_up(error)
    shut_down()


def shut_down() -> NoReturn:
    """What Python does at its end, without its slow freeing of modules and its endless wait for threads."""

    def leave() -> NoReturn:
        try:
            atexit._run_exitfuncs()
            files = [each for each in gc.get_objects() if issubclass(type(each), _io._IOBase)]
            for file in reversed(files):  # a wrapper is younger than the file that it writes to
                with suppress(Exception):
                    file.close()
        finally:
            os._exit(0)

    timer = threading.Timer(GRACE_SECONDS, leave)
    timer.daemon = True
    timer.start()
    threading._shutdown()  # type: ignore[attr-defined]
    timer.cancel()
    leave()


if __name__ == "__main__":
    _, kind, script, folder, *mode = sys.argv
    if not mode:
        die_with_parent()
    run_point(enter(kind, script), Path(folder), terminal=bool(mode))

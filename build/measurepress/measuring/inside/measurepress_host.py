"""Imports a script's libraries once, and forks for each of its points. Linux only.

`python measurepress_host.py KIND SCRIPT [cold]`, with a socket as its standard input. Each message on that is
a point's folder, with two descriptors: its output, and a line on which its exit status goes back.

    host ── keeper ── point
"""

import gc
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import measurepress_kernel as kernel
import measurepress_notes as notes
import measurepress_tracer as tracer
import measurepress_worker as worker
from measurepress_preload import is_safe_to_fork, preload


def warm_up(producer: Any, script: str) -> Callable[[], None]:
    """Starts afresh without libraries if they fail to load, or cannot be forked."""
    environment = dict(os.environ)
    gc.disable()
    with suppress(Exception):
        with tracer.paused():
            source = producer.opening(script)
        reseed = preload(source)
        if is_safe_to_fork():
            return reseed
    os.execve(sys.executable, [sys.executable, *sys.argv, "cold"], environment)


def keep(producer: Any, work: Path, output: int, line: socket.socket, reseed: Callable[[], None]) -> NoReturn:
    """Runs one point and watches it. When the build hangs up, nobody wants the result any more."""
    notes.continue_in(str(work / "notes"))  # first: each point reads the host's notes, which must not grow
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(output, 1)
    os.dup2(output, 2)
    os.close(output)
    seized, say_seized = os.pipe()
    if not (point := os.fork()):
        line.close()
        os.close(say_seized)
        os.setsid()
        kernel.end_with_parent()
        if os.read(seized, 1):
            kernel.report_my_calls()
        os.close(seized)
        gc.enable()
        reseed()
        worker.run_point(producer, work)

    def end_point() -> None:
        for kill in (os.killpg, os.kill):  # it may not have its own group yet
            with suppress(ProcessLookupError):
                kill(point, signal.SIGKILL)

    def await_hang_up() -> None:
        with suppress(OSError):
            line.recv(1)
        end_point()

    tracer.active = False
    if kernel.seize(point):
        os.write(say_seized, b"!")
    os.close(say_seized)
    threading.Thread(target=await_hang_up, daemon=True).start()
    status = os.waitstatus_to_exitcode(kernel.follow(point))
    with suppress(OSError):
        os.killpg(point, signal.SIGKILL)  # whatever the script left running
    with suppress(OSError):
        line.sendall(str(status).encode())
    os._exit(0)


def main(kind: str, script: str, is_cold: str = "") -> None:
    kernel.end_with_parent()
    producer = worker.enter(kind, script)
    reseed = (lambda: None) if is_cold else warm_up(producer, script)
    for stream in (1, 2):  # so far they were the first point's
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    gc.freeze()  # so that a point's collections do not copy every page
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    requests = socket.socket(fileno=os.dup(0))
    while True:
        folder, descriptors, *_ = socket.recv_fds(requests, kernel.PATH_MAX, 2)
        if not folder:
            os._exit(0)
        if not os.fork():
            requests.close()
            keep(
                producer,
                Path(os.fsdecode(folder)),
                descriptors[0],
                socket.socket(fileno=descriptors[1]),
                reseed,
            )
        for descriptor in descriptors:
            os.close(descriptor)


if __name__ == "__main__":
    main(*sys.argv[1:])

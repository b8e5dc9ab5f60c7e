"""Imports a script's libraries once, and forks for each of its points. Linux only.

`python measurepress_host.py KIND SCRIPT ROUND [cold]`, with a socket as its standard input. Each message on
that is the number of a round and a point's folder, with two descriptors: its output, and a line on which its
exit status goes back. In a new round files may have changed, and the answer may be "outdated".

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
from measurepress_follower import Follower, Hindered
from measurepress_warmth import Warmth, is_safe_to_fork
from measurepress_wrappers import watch_path_texts


def warm_up(warmth: Warmth) -> None:
    """Starts afresh without libraries if they fail to load, or cannot be forked."""
    environment = dict(os.environ)
    with suppress(Exception):
        warmth.preload()
        if is_safe_to_fork():
            return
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
        is_reported = os.read(seized, 1) and kernel.report_my_calls()
        if not is_reported and os.environ.get("MEASUREPRESS_WATCH") != "0":  # or it is done already
            watch_path_texts()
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
    try:
        answer = str(os.waitstatus_to_exitcode(Follower().follow(point)))
    except Hindered as reason:
        notes.note("blind", "")
        answer = str(reason)
    with suppress(OSError):
        os.killpg(point, signal.SIGKILL)  # whatever the script left running
    with suppress(OSError):
        line.sendall(os.fsencode(answer))
    os._exit(0)


def main(kind: str, script: str, first_round: str, is_cold: str = "") -> None:
    kernel.end_with_parent()
    producer = worker.enter(kind, script)
    gc.disable()
    warmth = Warmth(lambda: producer.opening(script))
    if not is_cold:
        warm_up(warmth)
    warmth.remember()
    for stream in (1, 2):  # so far they were the first point's
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    gc.freeze()  # so that a point's collections do not copy every page
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    requests = socket.socket(fileno=os.dup(0))
    checked_in, is_current = first_round.encode(), True
    while True:
        message, descriptors, *_ = socket.recv_fds(requests, kernel.PATH_MAX, 2)
        if not message:
            os._exit(0)
        this_round, _, folder = message.partition(b" ")
        if this_round != checked_in:
            checked_in, is_current = this_round, is_current and warmth.is_current()
        if not is_current:
            with suppress(OSError):
                os.write(descriptors[1], b"outdated")
        elif not os.fork():
            requests.close()
            line = socket.socket(fileno=descriptors[1])
            keep(producer, Path(os.fsdecode(folder)), descriptors[0], line, warmth.reseed)
        for descriptor in descriptors:
            os.close(descriptor)


if __name__ == "__main__":
    main(*sys.argv[1:])

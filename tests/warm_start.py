"""Runs the command line in a fork of `warm_server.py`, which spares each test a start."""

import atexit
import functools
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

READ_AT_START = ("PYTHON", "LC_", "LANG", "TZ", "LD_")  # variables that a fork would be too late for
PATIENCE = 300


def can_run(environment):
    """The fork adds the folders of PYTHONPATH itself, but cannot let them hide a module that it has."""
    _, started_with, loaded = _server()
    folders = filter(os.path.isdir, environment.get("PYTHONPATH", "").split(os.pathsep))
    offered = {name.partition(".")[0] for folder in folders for name in os.listdir(folder)}
    return _at_start(environment) == started_with and not offered & loaded


class Fork:
    """A command that is under way."""

    def __init__(self, arguments, cwd, environment, streams):
        ours, theirs = socket.socketpair()
        with ours, theirs:
            request = json.dumps([list(map(str, arguments)), str(cwd), environment])
            socket.send_fds(_server()[0], [request.encode()], [theirs.fileno(), *streams])
            ours.settimeout(PATIENCE)
            self._answers = ours.makefile()
        self.pid = int(self._answers.readline())

    def wait(self):
        with self._answers:
            return int(self._answers.read() or -signal.SIGKILL)


def run(arguments, cwd, environment):
    """Answers as subprocess.run does."""
    with tempfile.TemporaryFile("a+b") as out, tempfile.TemporaryFile("a+b") as err:
        status = Fork(arguments, cwd, environment, [out.fileno(), err.fileno()]).wait()
        texts = [os.pread(file.fileno(), file.seek(0, os.SEEK_END), 0).decode() for file in (out, err)]
    return subprocess.CompletedProcess(arguments, status, *texts)


def _at_start(environment):
    names = environment.keys() - {"PYTHONPATH"}
    return {name: environment[name] for name in names if name.startswith(READ_AT_START)}


@functools.cache
def _server():
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with theirs:
        command = [sys.executable, "-P", Path(__file__).with_name("warm_server.py")]
        process = subprocess.Popen(command, stdin=theirs, env=environment)
    atexit.register(lambda: (ours.close(), process.wait()))
    return ours, _at_start(environment), {"sitecustomize", *ours.recv(1 << 16).decode().split()}

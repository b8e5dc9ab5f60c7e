"""Runs the command line in a fork of a process that has already imported it, which spares each test a start."""

import atexit
import functools
import gc
import importlib
import json
import os
import pkgutil
import signal
import socket
import subprocess
import sys
import tempfile
import traceback

READ_AT_START = ("PYTHON", "LC_", "LANG", "TZ", "LD_")  # variables that a fork would be too late for
LEFT_COLD = ("__main__", "cluster", "starter", "browser", "events")  # few tests need these slow ones


def can_run(environment):
    return _at_start(environment) == _server()[1]


def run(arguments, cwd, environment, timeout):
    """Answers as subprocess.run does."""
    ours, theirs = socket.socketpair()
    with ours, theirs, tempfile.TemporaryFile("a+b") as out, tempfile.TemporaryFile("a+b") as err:
        request = json.dumps([list(map(str, arguments)), str(cwd), environment]).encode()
        socket.send_fds(_server()[0], [request], [theirs.fileno(), out.fileno(), err.fileno()])
        theirs.close()
        ours.settimeout(timeout)
        status = int(ours.recv(16))
        texts = [os.pread(file.fileno(), file.seek(0, os.SEEK_END), 0).decode() for file in (out, err)]
    return subprocess.CompletedProcess(arguments, status, *texts)


def _at_start(environment):
    return {name: value for name, value in environment.items() if name.startswith(READ_AT_START)}


@functools.cache
def _server():
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs:
        command = [sys.executable, "-P", __file__, str(theirs.fileno())]
        process = subprocess.Popen(command, pass_fds=[theirs.fileno()], stdin=subprocess.DEVNULL)
    atexit.register(lambda: (ours.close(), process.wait()))
    return ours, _at_start(os.environ)


def _serve(requests):
    import plotly.express as px

    import measurepress

    for module in pkgutil.walk_packages(measurepress.__path__, "measurepress."):
        if module.name.rpartition(".")[2] not in LEFT_COLD:
            importlib.import_module(module.name)
    for draw in (px.bar, px.line, px.scatter):  # Plotly loads hundreds of modules with its first chart
        draw({"x": [0], "name": ["a"]}, x="x", y="x", color="name")
    gc.freeze()
    while True:
        request, descriptors, _, _ = socket.recv_fds(requests, 1 << 20, 3)
        if not request:
            return
        answer, *streams = descriptors
        if not (child := os.fork()):
            requests.close()
            os.close(answer)
            os._exit(_become_the_command(*json.loads(request), streams))
        os.write(answer, b"%d" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        for descriptor in descriptors:
            os.close(descriptor)


def _become_the_command(arguments, cwd, environment, streams):
    from measurepress.cli import main

    signal.alarm(600)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for number, descriptor in enumerate(streams, 1):
        os.dup2(descriptor, number)
        os.close(descriptor)
    try:
        status = main(arguments)
    except SystemExit as leaving:
        status = leaving.code
    except BaseException:
        traceback.print_exc()
        status = 1
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    return status


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))

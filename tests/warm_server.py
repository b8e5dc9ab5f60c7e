"""Loads all that the command line needs, and then forks for each command that `warm_start.py` sends."""

import atexit
import gc
import importlib
import json
import os
import pkgutil
import signal
import socket
import sys
import tempfile
import traceback
from contextlib import redirect_stdout
from pathlib import Path

import measurepress
from measurepress.cli import main
from measurepress.patterns import _Pending
from measurepress.publishing.templates import _Environment

LEFT_COLD = ("__main__", "cluster", "starter", "events")  # few tests need these slow ones
LIBRARIES = ("choreographer", "filelock", "pathspec", "platformdirs", "tomllib")  # which are imported late
REHEARSAL = {
    "pyproject.toml": "[tool.measurepress]\nurl = 'https://example.org'",
    "content/references.bib": "@misc{k, author={A}, title={T}, year=2026}",
    "content/a.md": "---\ntitle: A\ndate: 2026-01-01\ntags: [t]\n---\n## B\n\n$x$[^n]\n\n[^n]: Note\n\n"
    "```python\nx = 1\n```\n"
    + "".join(
        f"```chart\nkind: {kind}\ndata: [{{x: 1, y: 1, name: a}}]\nx: x\ny: y\ncolor: name\nsource: k\n```\n"
        for kind in ("bar", "line", "scatter")
    ),
}


def compile_templates_once():
    """Each new project would compile the same templates again, which is half of a small build."""
    compile_anew, compiled = _Environment.compile, {}

    def compile_once(environment, *source_and_names):
        if source_and_names not in compiled:
            compiled[source_and_names] = compile_anew(environment, *source_and_names)
        return compiled[source_and_names]

    _Environment.compile = compile_once


def warm_up():
    for module in pkgutil.walk_packages(measurepress.__path__, "measurepress."):
        if module.name.rpartition(".")[2] not in LEFT_COLD:
            importlib.import_module(module.name)
    for pattern in [each for each in gc.get_objects() if type(each) is _Pending]:
        for method in ("match", "fullmatch", "search", "findall", "finditer", "sub", "split"):
            getattr(pattern, method)
    for library in LIBRARIES:
        importlib.import_module(library)
    compile_templates_once()
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(None):
        Path(folder, "content").mkdir()
        for path, text in REHEARSAL.items():
            Path(folder, path).write_text(text)
        assert main(["check"], Path(folder)) == 0  # a build would leave threads that looked for Chrome
    gc.freeze()


def serve(requests):
    requests.send(" ".join({name.partition(".")[0] for name in sys.modules}).encode())
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        request, descriptors, _, _ = socket.recv_fds(requests, 1 << 20, 3)
        if not request:
            os._exit(0)
        if not os.fork():
            requests.close()
            answer, *streams = descriptors
            os.set_inheritable(answer, False)
            os.write(answer, b"%d\n" % os.getpid())
            os.write(answer, b"%d" % run_command(*json.loads(request), streams))
            os._exit(0)
        for descriptor in descriptors:
            os.close(descriptor)


def run_command(arguments, cwd, environment, streams):
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.alarm(600)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:0] = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    for number, descriptor in enumerate([os.open(os.devnull, os.O_RDONLY), *streams]):
        os.dup2(descriptor, number)
        os.close(descriptor)
    sys.stdout, sys.stderr = (open(number, "w", closefd=False) for number in (1, 2))  # noqa: SIM115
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
    warm_up()
    serve(socket.socket(fileno=os.dup(0)))

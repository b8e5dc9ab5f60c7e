"""A scratch project that tests drive through the command line, as its users would."""

import html
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from contextlib import contextmanager
from pathlib import Path

import warm_start

REPOSITORY = Path(__file__).resolve().parent.parent
COMMAND = [sys.executable, "-m", "measurepress"]


class Workspace:
    def __init__(self, root):
        self.root = Path(root)
        (self.root / "content").mkdir(parents=True, exist_ok=True)

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
        return file

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def run(self, *arguments, env=None, **options):
        """Any option of subprocess.run, such as `check=False`, gives the command a new Python."""
        environment = {**os.environ, **(env or {})}
        if not options and warm_start.can_run(environment):
            return warm_start.run(arguments, self.root, environment)
        return subprocess.run(
            [*COMMAND, *arguments],
            cwd=self.root,
            env=environment,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            **options,
        )

    def ok(self, *arguments, **options):
        done = self.run(*arguments, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    def fails(self, *arguments, **options):
        """The stderr of a command that must report a problem in the project."""
        done = self.run(*arguments, **options)
        assert done.returncode == 1, done.stdout + done.stderr
        return done.stderr

    def snapshot(self, folder="site"):
        top = self.root / folder
        return {p.relative_to(top).as_posix(): p.read_bytes() for p in sorted(top.rglob("*")) if p.is_file()}

    def start(self, *arguments, **options):
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        return subprocess.Popen([*COMMAND, *arguments], cwd=self.root, **output, **options)

    @contextmanager
    def preview(self, *arguments):
        """Gives the address of a preview, which must end with no traceback of ours and no site."""
        output, far_end = os.pipe()
        command = ["preview", "--port", "0", *arguments]
        server = warm_start.Fork(command, self.root, dict(os.environ), [far_end, far_end])
        os.close(far_end)
        with open(output, encoding="utf-8") as lines:
            opening = ""
            while not (address := re.search(r"http://127.0.0.1:\d+/", opening)):
                line = lines.readline()
                assert line, opening
                opening += line
            try:
                yield address[0]
            finally:
                os.kill(server.pid, signal.SIGTERM)
                printed = lines.read()
        assert server.wait() == 0
        assert ("preview/" if "--measure" in arguments else "Traceback") not in printed
        assert not (self.root / "site").exists()

    def build(self, *arguments, **options):
        """Builds, and returns the measurements that ran, once for each point."""
        return re.findall(r"(?m)^  (\S.*) took \d", self.ok("build", *arguments, **options).stdout)

    def script(self, name, returns, before="", parameters=""):
        code = f"{textwrap.dedent(before)}\ndef measure({parameters}):\n    return {returns}\n"
        return self.write(f"measure/{name}.py", code)

    def value(self, name):
        return json.loads(self.read(f"measure/results/{name}.json"))["points"][0]["value"]

    def edit(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new).encode())

    def text(self, page="a.html"):
        return visible_text(self.read(f"site/{page}"))

    def git(self, *arguments, check=True):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        return subprocess.run(
            ["git", *identity, *arguments], cwd=self.root, capture_output=True, text=True, check=check
        )

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-m", "work")

    def clone(self, to, *without):
        shutil.copytree(
            self.root, to, symlinks=True, ignore=shutil.ignore_patterns(".cache", "site", *without)
        )
        return Workspace(to)


def visible_text(markup):
    markup = re.sub(r"(?s)<(head|script)\b.*?</\1>|<[^>]*>", "", markup)
    return " ".join(html.unescape(markup).split())


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def our_site(to):
    """A copy of this repository's own project."""
    for folder in ("content", "measure"):
        shutil.copytree(REPOSITORY / folder, to / folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(REPOSITORY / "pyproject.toml", to)
    return Workspace(to)

"""An author on Windows, and a colleague on Linux who checks what the author commits."""

import json
import os
import re
import shutil
import uuid
from contextlib import suppress
from pathlib import Path
from urllib.request import urlopen

import pytest

from workspace import Workspace, visible_text, wait_until

TOTAL = """
import glob, os
from helper import FACTOR

def measure():
    with open(os.devnull, "w") as nowhere:
        print(os.environ["APPDATA"], os.environ.get("LOCALAPPDATA"), file=nowhere)
    return {"n": FACTOR * int(open("Data/A.CSV").read()), "files": len(glob.glob("DATA/*.CSV"))}
"""
SWEEP = """
import numpy

SWEEP = {"size": [1, 2]}

def measure(size, total, files):
    (files / "weights.txt").write_text("w" * size)
    return {"n": numpy.arange(size).size * total["n"]}
"""


def as_notepad_saves(text):
    return text.replace("\n", "\r\n").encode()


def test_from_a_new_project_to_a_check_on_linux(windows, tmp_path):
    (windows.root / "content").rmdir()
    windows.ok("new", ".")
    windows.write("measure/total.py", as_notepad_saves(TOTAL))
    windows.write("measure/helper.py", as_notepad_saves("FACTOR = 2\n"))
    windows.write("data/a.csv", "10")
    windows.write("content/a.md", as_notepad_saves("# A\n\nThe total is {{ total.n }}.\n"))
    assert "total" in windows.build()
    assert "The total is 20." in windows.text()
    stored = windows.read("measure/results/total.json")
    assert "data/a.csv" in stored and not re.search(r"APPDATA|A\.CSV|\\\\|\bnul\b|Z:", stored)

    windows.edit("measure/helper.py", "2", "3")
    assert "measure/helper.py changed" in windows.ok("measure").stdout
    windows.write("data/a.csv", "11")
    windows.write("measure/sizes.py", SWEEP)
    assert sorted(windows.build()) == ["sizes (size=1)", "sizes (size=2)", "total"]
    assert "The total is 33." in windows.text()

    windows.edit("measure/sizes.py", "[1, 2]", "[1, 2, 3]")
    windows.write("content/IMG_1.JPG", "a photo")
    assert windows.build() == ["sizes (size=3)"]
    points = json.loads(windows.read("measure/results/sizes.json"))["points"]
    assert [point["value"]["n"] for point in points] == [33, 66, 99]

    linux = windows.clone(tmp_path / "linux")
    linux.ok("check")
    extra = linux.write("data/b.csv", "")
    assert "data/b.csv appeared" in linux.fails("check")
    extra.unlink()
    linux.write("data/a.csv", "12")
    assert "data/a.csv changed" in linux.fails("check")


def test_the_preview_follows_a_save(windows):
    windows.write("content/a.md", "# A\n\nBefore.")
    with windows.start("preview", "--port", "0") as server:
        try:
            found = (re.search(r"http://127.0.0.1:\d+/", line) for line in server.stdout)
            address = next(filter(None, found))[0] + "a.html"
            wait_until(lambda: "Before." in visible_text(urlopen(address).read().decode()))
            windows.write("content/a.md", "# A\n\nAfter.")
            wait_until(lambda: "After." in visible_text(urlopen(address).read().decode()))
        finally:
            server.terminate()


@pytest.fixture
def on_drive_c(windows):
    other = Workspace(windows.drive_c / uuid.uuid4().hex)
    yield other
    shutil.rmtree(other.root)


def test_data_on_another_drive_is_an_input(windows, on_drive_c):
    on_drive_c.write("n.txt", "1")
    windows.script("m", f"{{'n': int(open(r'c:\\{on_drive_c.root.name}\\n.txt').read())}}")
    windows.ok("measure")
    on_drive_c.write("n.txt", "2")
    windows.ok("measure")
    assert windows.value("m") == {"n": 2}


def test_a_time_comes_from_an_unwatched_run_and_child_processes_are_followed(windows):
    windows.write("n.txt", "1")
    windows.write(
        "measure/m.py",
        """
        import multiprocessing, os, subprocess, sys, timeit
        def read(name):
            return int(open(name).read())
        def measure():
            subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)", "left-running-by-a-test"])
            with multiprocessing.Pool(1) as pool:
                n = pool.apply(read, ["n.txt"])
            seconds = timeit.timeit("id(1)", number=1000)
            return {"n": n, "seconds": seconds, "watched": "measurepress_clocks" in sys.modules}
        """,
    )
    windows.ok("measure")
    assert (windows.value("m")["n"], windows.value("m")["watched"]) == (1, False)
    wait_until(lambda: not any(b"left-running-by-a-test" in line for line in command_lines()))
    windows.write("n.txt", "2")
    assert "n.txt changed" in windows.ok("status").stdout


def test_a_failure_names_its_line(windows):
    windows.script("m", "{'n': 1 / 0}")
    assert "measure/m.py:3: m failed: ZeroDivisionError" in windows.fails("measure")


def command_lines():
    for process in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):
            yield Path("/proc", process, "cmdline").read_bytes()

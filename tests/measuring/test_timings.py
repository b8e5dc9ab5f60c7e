"""A time or a size in a result is taken in a plain Python, and a run that only logs its progress runs once."""

import ast
import os
import shutil
import subprocess
import sys
import textwrap

import pytest

from measurepress.measuring.running.clock_flow import Flow, name_of

LIBRARY = "import time\nLOADED = time.time()\ndef fit():\n    return {'fit_time': -time.time() + time.time(), 'score': 1}"
IMPORTS = "import copy, datetime, logging, os, pathlib, resource, subprocess, sys, time, timeit\n"
IS_PLAIN = "def is_plain():\n    return 'measurepress_clocks' not in sys.modules\n"
RETURNED = {
    "difference": "t = time.perf_counter(); copy.deepcopy([[]] * 99); v = time.perf_counter() - t",
    "stopwatch": "v = min(timeit.repeat(lambda: open(__file__).close(), number=9))",
    "budget": "v, end = 0, time.monotonic() + 0.01\nwhile time.monotonic() < end: v += 1",
    "dates": "t = datetime.datetime.now(); v = (datetime.datetime.now() - t).total_seconds()",
    "peak": "v = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss",
    "child": "v = subprocess.check_output([sys.executable, '-c', 'from time import *; print(-time() + time())'], text=True)",
    "program": "v = subprocess.check_output('./timed.sh', text=True)",
    "library": "v = __import__('learner').fit()",
    "loop": "clock = __import__('asyncio').new_event_loop().time; t = clock(); v = clock() - t",
    "saved": "t = time.time(); (v := files / 't.txt').write_text(str(time.time() - t))",
    "late": "time.sleep(2.1); t = time.time(); os.stat('.'); v = time.time() - t",
}
NOT_RETURNED = {
    "warm_up": "v = []\nfor n in range(40):\n    t = time.time(); n or [os.stat('.') for _ in range(99)]\n"
    "    time.sleep(0.06); v.append(time.time() - t)",
    "logged": "t = time.time()\nfor v in range(50):\n    open(__file__).close()\n    logging.warning(time.time() - t)",
    "library_only": "v = __import__('learner').fit()['score']",
    "time_as_data": "v = __import__('learner') and {'time': [0, 1]}",
    "in_a_log": "v, t = 1, time.time(); (files / 'log.txt').write_text(str(time.time() - t))",
    "stamp": "v = f'{time.time()} {datetime.datetime.now()}'",
    "long": "t = time.time(); time.sleep(2.1); print(time.time() - t); open(__file__).close(); v = time.time() - t",
}


def test_which_runs_are_repeated_without_watching(project):
    project.write("timed.sh", "#!/bin/sh\ndate +%s\n").chmod(0o755)
    for name, code in (RETURNED | NOT_RETURNED).items():
        body = textwrap.indent(f"{code}\nreturn {{'v': v, 'plain': is_plain()}}", "    ")
        project.write(f"measure/{name}.py", f"{IMPORTS}{IS_PLAIN}def measure(files):\n{body}")
    installed = project.write("../site-packages/learner.py", LIBRARY).parent
    project.ok("measure", "-j16", env={"PYTHONPATH": str(installed)})
    assert {name for name in RETURNED | NOT_RETURNED if project.value(name)["plain"]} == RETURNED.keys()


LOGGED = [
    "rows = []\nrows.append({'time': clock(), 'loss': 1})\nsave(rows)\nreturn [row['loss'] for row in rows]",
    "t = clock()\nprint(f'{clock() - t:.0f} s')\nreturn loss",
    "loss, t = 0, clock()\nbar.set_postfix(rate=n / (clock() - t))\nreturn loss",
    "last = clock()\nif clock() - last > 60:\n    save(model)\n    last = clock()\nreturn loss",
    "times = []\ntimes.append(clock())\nlog.write(json.dumps(times))\nreturn loss",
    "def epoch():\n    t = clock()\n    return 1, clock() - t\nloss, seconds = epoch()\nprint(seconds)\nreturn loss",
    "def fit(model, since):\n    print(clock() - since)\n    return model.loss\nreturn fit(model, clock())",
    "class Meter:\n    def begin(self): self.since = clock()\n    def show(self): print(clock() - self.since)\nreturn 1",
    "def other():\n    t = 3\n    return t\ndef fit():\n    t = clock()\n    print(t)\nreturn other()",
]
REACHING = [
    "rows = []\nrows.append({'time': clock(), 'loss': 1})\nreturn rows[-1]['time']",
    "row = {'time': clock()}\nreturn summary(row)['mean']",
    "all = {}\nall['a']['time'] = clock()\nreturn all['a']",
    "t = clock()\nreturn {'rate': round(n / (clock() - t))}",
    "out = {}\nout.setdefault('a', []).append(clock())\nreturn out",
    "def epoch():\n    return 1, clock()\nloss, seconds = epoch()\nreturn seconds",
    "def fill(rows):\n    rows.append(clock())\nfill(mine)\nreturn mine",
    "class Timer:\n    def __exit__(self): self.took = clock()\nwith Timer() as timer: pass\nreturn timer.took",
    "def timed():\n    yield\n    TIMES['a'] = clock()\nreturn TIMES",
    "for n in count():\n    if clock() > end: break\nreturn n",
    "figure, axes = subplots()\naxes.loglog(sizes, [clock()])\nreturn figure",
    "best = []\nheapq.heappush(best, clock())\nreturn best",
    "stats.seconds = clock()\nreturn asdict(stats)",
    "def timed(f):\n    def run():\n        return clock()\n    return run\n@timed\ndef work(): ...\nreturn work()",
]


@pytest.mark.parametrize("code", LOGGED + REACHING)
def test_a_reading_is_followed_to_the_result(code):
    tree = ast.parse("def measure():\n" + textwrap.indent(code, "    "))
    readings = [
        node for node in ast.walk(tree) if isinstance(node, ast.Call) and name_of(node.func) == "clock"
    ]
    assert {bool(Flow([tree]).roles(each, output_counts=False)) for each in readings} == {code in REACHING}


def test_the_second_run_finds_the_project_as_the_first_did_and_the_inputs_still_count(project):
    project.write("n.txt", "1")
    project.write(
        "measure/m.py",
        """
        import os, pathlib, time
        def measure(files):
            started, memo = time.time(), pathlib.Path("made/memo")
            found = [memo.exists(), os.listdir(files)]
            os.makedirs("made", exist_ok=True)
            memo.write_text("x")
            (files / "a").touch()
            return {"found": found, "n": open("n.txt").read(), "seconds": time.time() - started}
        """,
    )
    assert "runs once more" in project.ok("measure").stdout
    assert project.value("m")["found"] == [False, []]
    project.ok("check")
    project.write("n.txt", "2")
    assert "n.txt changed" in project.fails("check")


def test_a_file_that_the_first_run_renamed_is_not_lost(project):
    project.write("old.txt", "precious")
    moves = "import os, time\nt = time.time()\nif os.path.exists('old.txt'): os.rename('old.txt', 'new.txt')"
    project.script("m", "{'text': open('new.txt').read(), 'seconds': time.time() - t}", moves)
    project.run("measure")
    assert project.read("new.txt") == "precious"


def test_peak_memory_holds_the_libraries_and_not_the_build(project):
    for name, library in {"bare": "os", "loaded": "numpy"}.items():
        peak = "{'kB': resource.getrusage(resource.RUSAGE_SELF).ru_maxrss}"
        project.script(name, peak, f"import resource, {library}")
    project.ok("measure")
    for name in ("bare", "loaded"):
        command = f"{sys.executable} -Bc 'import {name}; print({name}.measure()[\"kB\"])'; true"
        plain = int(subprocess.check_output(command, shell=True, cwd=project.root / "measure"))
        assert project.value(name)["kB"] == pytest.approx(plain, abs=6000)


def test_points_with_timings_run_alone_unless_they_say_otherwise(project):
    before = "import os\nSWEEP = {'k': [1, 2]}\nTIMINGS = ['threads']"
    threads = "{'threads': int(os.environ['OMP_NUM_THREADS'])}"
    project.script("alone", threads, before, "k")
    project.script("sharing", threads, before + "\nALONE = False", "k")
    project.ok("measure", "-j2")
    cores = len(os.sched_getaffinity(0))
    assert [project.value(name)["threads"] for name in ("alone", "sharing")] == [cores, max(cores // 2, 1)]


def test_a_program_with_a_sanitizer_runs_as_it_does_elsewhere(project):
    project.write("a.c", "int main(void) { return 0; }")
    subprocess.run(["gcc", "-fsanitize=address", "a.c", "-o", "a.out"], cwd=project.root, check=True)
    project.script("m", "{'status': subprocess.run('./a.out').returncode}", "import subprocess")
    assert "starts again" in project.ok("measure").stdout
    assert project.value("m") == {"status": 0}
    project.write("a.out", "#!/bin/sh\nexit 3")
    project.ok("measure")
    assert project.value("m") == {"status": 3}


def test_a_program_that_runs_as_another_user_still_can(project):
    """As nvidia-modprobe must, for CUDA to start after a boot. Only root can make such a program."""
    status = "open('/proc/self/status').read()"
    if os.geteuid() == 0:
        program = shutil.copy(shutil.which("id"), project.root / "whoami")
        os.chown(program, 12345, 0)
        os.chmod(program, 0o4755)
        status = "os.popen('./whoami -u').read()"
        expected = subprocess.check_output([program, "-u"], text=True)
    else:
        status, expected = f"os.system('su --help') or 'NoNewPrivs:\\t0' in {status}", True
    project.script("m", f"{{'status': {status}}}", "import os")
    project.ok("measure")
    assert project.value("m")["status"] == expected

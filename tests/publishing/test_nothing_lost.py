import os
import resource
import signal
import subprocess
import sys

import pytest

from soak import soak
from workspace import wait_until


@pytest.fixture
def built(project):
    project.script("m", "{'n': 1}")
    project.write("content/a.md", "# A\n\n{{ m.n }} ![x](x.png)")
    project.write("content/old/b.md", "# B")
    project.write("content/x.png", b"png")
    project.build()
    return project


def test_a_second_build_and_a_check_touch_nothing(built):
    def stamps(folder):
        return {path: path.stat().st_mtime_ns for path in (built.root / folder).rglob("*")}

    before = stamps("site"), stamps("measure")
    assert built.ok().stdout == "Built 2 articles into site/: nothing changed.\n"
    assert (stamps("site"), stamps("measure")) == before
    built.edit("content/a.md", "# A", "# Edited")
    everything = stamps(".")
    built.ok("check")
    assert stamps(".") == everything


@pytest.mark.parametrize("cache", ["kept", "deleted"])
def test_only_our_own_files_are_removed(built, cache):
    strangers = [
        "site/.git/HEAD",
        "site/CNAME",
        "site/thesis.txt",
        "site/assets/mine.css",
        "site/by-hand.html",
    ]
    for path in strangers:
        built.write(path, "theirs")
    if cache == "deleted":
        subprocess.run(["rm", "-r", built.root / ".cache"], check=True)
    (built.root / "content/old/b.md").rename(built.root / "content/new.md")
    built.edit("content/a.md", "![x](x.png)", "")
    built.build()
    assert all(built.read(path) == "theirs" for path in strangers)
    assert (built.root / "site/new.html").exists()
    assert not (built.root / "site/old").exists() and not (built.root / "site/x.png").exists()


def test_a_strangers_file_is_not_overwritten(built):
    built.write("site/c.html", "by hand")
    built.write("content/c.md", "# C")
    before = built.snapshot()
    assert "site/c.html: the build needs this name" in built.fails()
    assert built.snapshot() == before


def test_an_edited_list_of_our_files_cannot_reach_outside(built):
    built.write("site/.measurepress-files", built.read("site/.measurepress-files") + "../content/a.md\n")
    built.build()
    assert (built.root / "content/a.md").exists()


def test_damage_to_the_site_or_the_cache_is_mended(built):
    before = built.snapshot()
    built.edit("site/a.html", "A", "Z")
    (built.root / "site/x.png").unlink()
    for file in (built.root / ".cache/pages/bodies").iterdir():
        file.write_bytes(file.read_bytes()[:20])
    built.build()
    assert built.snapshot() == before


@pytest.mark.parametrize("output", [".", "..", "content", "content/out", "measure/results", "link"])
def test_an_output_folder_that_overlaps_the_sources_is_refused(built, output):
    (built.root / "link").symlink_to("content")
    built.write("pyproject.toml", f"[tool.measurepress]\noutput = '{output}'")
    assert "pyproject.toml:2: the output folder" in built.fails()


def test_two_builds_at_once(built):
    built.script("m", "{'n': 2}", "import time\ntime.sleep(1)")
    outputs = [(build.communicate()[0], build.returncode) for build in [built.start(), built.start()]]
    assert [status for _, status in outputs] == [0, 0]
    assert sum(output.count("m took") for output, _ in outputs) == 1
    assert "A 2" in built.text()


@pytest.mark.parametrize("room", [50, 400, 3000, 9000])
def test_a_full_disk(built, room):
    """A cap on the size of files makes writes fail part-way, as a full disk does."""
    before = built.snapshot()
    built.script("m", "{'n': 2, 'pad': 'x' * 1000}")
    built.write("content/a.md", "# A\n\n{{ m.n }} " + "long " * 1000)
    built.write("templates/css/99.css", "p {}")
    errors = built.fails(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert "measurepress/" not in errors
    assert built.snapshot() == before and built.value("m")["n"] in (1, 2)
    built.build()
    assert "A 2 long" in built.text()


def test_a_disk_that_is_full_for_a_moment_does_not_pass_for_a_missing_file(built):
    built.write("data.txt", "2")
    reading = """
        import resource
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1, limits[1]))
        try:
            n = int(open("data.txt").read())
        except OSError:
            n = 0
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        """
    built.script("m", "{'n': n}", reading)
    done = built.run()
    assert done.returncode == 1 and "cannot be recorded: File too large" in done.stdout + done.stderr
    assert built.value("m")["n"] == 1


def is_alive(pid):
    return (
        subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True).stdout.strip()[:1] not in b"Z"
    )


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_build_leaves_no_process_and_keeps_finished_points(project, tmp_path, how):
    pids = tmp_path / ".pids"
    project.write(
        "measure/m.py",
        f"""
        import os, subprocess, time
        SWEEP = {{"k": [1, 2, 3]}}
        def measure(k):
            if k == 3 and not os.path.exists({str(pids)!r}):
                child = subprocess.Popen([{sys.executable!r}, "-c", "import time; time.sleep(99)"])
                open({str(pids)!r}, "w").write(f"{{os.getpid()}} {{child.pid}}")
                time.sleep(99)
            return {{}}
        """,
    )
    build = project.start("-j1", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler))
    wait_until(lambda: pids.exists() and pids.read_text())
    os.kill(build.pid, how)
    assert "Traceback" not in build.communicate(timeout=20)[0]
    wait_until(lambda: not any(map(is_alive, pids.read_text().split())), seconds=10)
    assert project.build() == ["m (k=3)"]


@pytest.mark.long
def test_kills_at_random_moments_lose_nothing(tmp_path):
    assert soak(tmp_path, kills=12, seed=0)["kills"] == 12

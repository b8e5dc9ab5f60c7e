"""Measuring again and again from one process, as `preview --measure` does."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from measurepress import measuring
from measurepress.measuring.finding import find_scripts
from measurepress.measuring.running.schedule import Cancelled
from measurepress.measuring.running.session import Session
from measurepress.problems import ProblemsFound
from measurepress.project import open_project
from workspace import wait_until

LIBRARY = "import os\nHOST, VERSION = os.getpid(), %d\nSETTING = open('rc').read()\nimport plugin"
SEEN = "{'host': lib.HOST, 'seen': [%d, helper.N, lib.VERSION, lib.SETTING, lib.plugin.N]}"


@pytest.fixture
def session(project, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(project.root.parent / "site-packages"))
    heard = []
    with closing(Session(open_project(project.root), heard.append)) as session:
        session.heard = heard
        session.refresh = lambda **options: measuring.refresh(
            session.project, measuring.RunOptions(session=session, **options)
        )
        yield session


def install(project, version):
    project.write("../site-packages/lib/__init__.py", LIBRARY % version)
    project.write("../site-packages/lib.dist-info/METADATA", f"Name: lib\nVersion: {version}")


def test_a_host_stays_warm_but_carries_nothing_old_into_a_result(project, session, monkeypatch):
    monkeypatch.syspath_prepend(project.root.parent / "site-packages")
    install(project, 1)
    project.write("../site-packages/plugin.py", "N = 1")
    project.write("rc", "a")
    project.write("measure/helper.py", "N = 1")
    project.script("m", SEEN % 1, "import helper, lib")
    session.warm_up(find_scripts(session.project).values())
    hosts = []

    def measured():
        provenance = session.refresh(force=True).statuses["m"].runs[""].provenance
        hosts.append(project.value("m")["host"])
        return [*project.value("m")["seen"], provenance["versions"]["lib"]]

    assert measured() == [1, 1, 1, "a", 1, "1"]
    measured()
    project.script("m", SEEN % 2, "import helper, lib")
    project.write("measure/helper.py", "N = 2")
    assert measured() == [2, 2, 1, "a", 1, "1"]
    assert hosts[-1] == hosts[-2]

    install(project, 22)
    assert measured() == [2, 2, 22, "a", 1, "22"]
    project.write("rc", "b")
    assert measured() == [2, 2, 22, "b", 1, "22"]
    project.write("measure/plugin.py", "N = 2")  # it hides the installed one, and the library imports it
    assert measured() == [2, 2, 22, "b", 2, "22"]
    project.write("measure/plugin.py", "N = 3")
    assert measured() == [2, 2, 22, "b", 3, "22"]
    project.script("m", SEEN % 2, "import os\nos.chdir('..')\nopen('rc', 'w').write('c')\nimport helper, lib")
    assert measured() == [2, 2, 22, "c", 3, "22"]


def test_a_save_cancels_the_run_that_it_outdates_and_finished_points_are_kept(project, session):
    data = project.write("wait.txt", "600")
    waits = "print('step 1/2') or time.sleep(float(open('wait.txt').read())) if k == 2 else None"
    project.script("m", f"{{'none': {waits}}}", "import time\nSWEEP = {'k': [1, 2, 3]}", "k")
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(session.refresh, jobs=1)
        try:
            wait_until(lambda: session.outdated_by([data]) == {"m"})
            assert session.outdated_by([project.write("content/a.md", "# A")]) == set()
            wait_until(lambda: session.heard[-1][:4] == ("m", 1.5, 3, "step 1/2"))
        finally:
            session.cancel(["m"])
        assert isinstance(running.exception(), Cancelled)
    assert not any(state.problem for state in session.heard)
    project.write("wait.txt", "0")
    session.refresh()
    assert session.heard[-1][:3] == ("m", 2, 2)


def test_a_failure_is_told_with_its_traceback(project, session):
    project.script("m", "{'n': 1 / 0}")
    with pytest.raises(ProblemsFound):
        session.refresh()
    state = session.heard[-1]
    assert (state.problem.line, "1 / 0" in state.traceback) == (3, True)
    project.script("m", "{'host': os.getppid()}", "import os")
    session.refresh()
    session.close()
    assert not os.listdir(project.root / ".cache/work")

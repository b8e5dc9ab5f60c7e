"""Files that scripts leave in the project: memos, scratch databases, and plain output."""

import pytest


def test_reproduce_makes_a_memo_again(project):
    before = "import os, time\nif not os.path.exists('memo'): open('memo', 'w').write(str(time.time_ns()))"
    project.script("m", "{'n': open('memo').read()}", before)
    project.build()
    assert "m.n was " in project.fails("reproduce")


def test_a_result_from_git_does_not_vouch_for_the_output_of_another_version(project):
    project.write(".gitignore", ".cache/\nclean\n")
    project.write("raw", "1")
    project.script("a", "{'n': open('clean', 'w').write(open('raw').read())}")
    project.script("b", "{'n': open('clean').read()}", parameters="a")
    project.ok("measure")
    project.git("init")
    project.commit()
    project.write("raw", "2")
    project.ok("measure")
    project.git("restore", ".")
    assert "since then raw changed; run 'measurepress measure --force a'" in project.fails("measure")


@pytest.mark.parametrize("watch", ["1", "0"])
def test_scripts_with_outputs_leave_each_other_alone(project, watch):
    mode = {"MEASUREPRESS_WATCH": watch}
    project.write("README.md", "Prose")
    table = "drop table if exists t; create table t as select random()"
    project.script(
        "base", f"{{'n': sqlite3.connect('one.db').executescript({table!r}) and 1}}", "import sqlite3"
    )
    project.script("log", "{'n': os.system('date +%N > two.txt')}", "import os")
    project.build(env=mode)
    project.build("--force", env=mode)
    project.write("README.md", "More prose")
    assert project.build(env=mode) == []


def test_points_that_each_leave_a_new_log_do_not_make_one_another_stale(project):
    log = "os.makedirs('logs', exist_ok=True) or open(f'logs/{time.time_ns()}', 'w').write('1')"
    project.script(
        "m", f"{{'n': os.system('true') or {log}}}", "import os, time\nSWEEP = {'k': [1, 2, 3]}", "k"
    )
    output = project.ok("measure", "-j3", env={"MEASUREPRESS_WATCH": "0"}).stdout
    assert output.count(" took ") == 3 and "runs again" not in output


def test_without_the_kernel_a_file_that_is_saved_anew_each_time_is_no_memo(project):
    saver = "import os\ndef save(name, n):\n    os.path.exists(name)\n    os.system(f'echo {n} > {name}')"
    library = project.write("../site-packages/saver.py", saver).parent
    mode = {"MEASUREPRESS_WATCH": "0", "PYTHONPATH": str(library)}
    for number in (1, 2):
        returns = f"{{'n': saver.save('table', {number}) or int(open('table').read())}}"
        project.script("m", returns, "import saver")
        assert project.build(env=mode) == ["m"] and project.value("m")["n"] == number

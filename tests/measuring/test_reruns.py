"""Each way that an input can change makes a result stale, and `status` names it."""

import os
import py_compile
import re
import sqlite3

import numpy
import pytest

CHILD = "import subprocess, sys"
POOL = """
import multiprocessing
def read():
    return int(open('data/' + 'n.txt').read())
"""
NAME = "'data/' + 'n.txt'"  # in two parts, so that only tracing can find it
READERS = {
    "open": ("", f"int(open({NAME}).read())"),
    "pathlib": (
        "from pathlib import Path",
        "int((Path(__file__).parents[1] / 'data' / 'n.txt').read_text())",
    ),
    "os.open": ("import os", f"int(os.read(os.open({NAME}, os.O_RDONLY), 9))"),
    "numpy": ("import numpy", f"numpy.loadtxt({NAME})"),
    "pandas": ("import pandas", f"pandas.read_csv({NAME}, header=None).iloc[0, 0]"),
    "forked worker": (POOL, "multiprocessing.get_context('fork').Pool(1).apply(read)"),
    "spawned worker": (POOL, "multiprocessing.get_context('spawn').Pool(1).apply(read)"),
    "child Python": (
        CHILD,
        f'int(subprocess.check_output([sys.executable, "-c", "print(open({NAME}).read())"]))',
    ),
    "child Python, own environment": (
        CHILD,
        f'int(subprocess.check_output([sys.executable, "-c", "print(open({NAME}).read())"], env={{}}))',
    ),
    "other program": (CHILD, f"int(subprocess.check_output(['cat', {NAME}]))"),
    "shell": (CHILD, f"int(subprocess.check_output('cat ' + {NAME}, shell=True))"),
    "declared": (
        CHILD + "\nINPUTS = ['data/*.txt']",
        "int(subprocess.check_output('cat data/n*', shell=True))",
    ),
    "named for C code": (
        "import ctypes, os",
        "int(os.read(ctypes.CDLL(None).open('data/n.txt'.encode(), 0), 9))",
    ),
}


def assert_reruns(project, cause, value, **options):
    assert cause in project.ok("status", **options).stdout
    assert cause in project.fails("build", "--no-measure", **options)
    assert project.build(**options) == ["m"]
    assert project.value("m") == {"n": value}


def write_unnoticeably(file, text):
    before = file.stat()
    file.write_text(text)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert file.stat().st_size == before.st_size


def test_a_changed_script(project):
    project.script("m", "{'n': 1}")
    project.write("content/a.md", "# A\n\nIt is {{ m.n }}.")
    project.build()
    project.script("m", "{'n': 2}")
    assert_reruns(project, "measure/m.py changed", 2)
    assert "It is 2." in project.text()


def test_a_changed_data_file_however_it_was_read(project):
    names = {re.sub(r"\W+", "_", f"by {reader}"): way for reader, way in READERS.items()}
    data = project.write("data/n.txt", "1")
    for name, (before, expression) in names.items():
        project.script(name, f"{{'n': {expression}}}", before)
    assert sorted(project.build()) == sorted(names)
    assert project.build() == []
    write_unnoticeably(data, "2")
    assert project.ok("status").stdout.count("stale: data/n.txt changed") == len(names)
    assert project.fails("build", "--no-measure").count("data/n.txt changed") == len(names)
    assert sorted(project.build()) == sorted(names)
    assert {name: project.value(name) for name in names} == {name: {"n": 2} for name in names}


def save_torch(path, number):
    import torch

    torch.save(torch.tensor(number), path)


def save_safetensors(path, number):
    from safetensors.numpy import save_file

    save_file({"n": numpy.array([number])}, path)


def save_sqlite(path, number):
    with sqlite3.connect(path) as database:
        database.executescript(f"drop table if exists t; create table t(n); insert into t values ({number})")
    database.close()


@pytest.mark.parametrize(
    ("save", "before", "expression"),
    [
        (save_torch, "import torch", "torch.load('d' + '.bin')"),
        (save_safetensors, "from safetensors.numpy import load_file", "load_file('d' + '.bin')['n'][0]"),
        (
            save_sqlite,
            "import sqlite3",
            "sqlite3.connect('d' + '.bin').execute('select * from t').fetchone()[0]",
        ),
    ],
)
def test_a_changed_binary_file(project, save, before, expression):
    save(project.root / "d.bin", 1)
    project.script("m", f"{{'n': {expression}}}", before)
    project.build()
    save(project.root / "d.bin", 2)
    assert_reruns(project, "d.bin changed", 2)


def test_a_commit_that_is_still_in_sqlites_log(project):
    database = sqlite3.connect(project.root / "d.db", isolation_level=None)
    database.executescript("pragma journal_mode=wal; create table t(n); insert into t values (1)")
    project.script(
        "m", "{'n': sqlite3.connect('d.db').execute('select * from t').fetchone()[0]}", "import sqlite3"
    )
    project.build()
    database.execute("update t set n = 2")
    assert_reruns(project, "d.db changed", 2)
    database.close()


def test_a_large_file_is_known_by_more_than_its_size_and_time(project):
    data = project.write("big.txt", "1" + " " * 2_000_000)
    project.script("m", "{'n': int(open('big.txt').read())}")
    project.build()
    write_unnoticeably(data, "2" + " " * 2_000_000)
    assert_reruns(project, "big.txt changed", 2)


def test_a_lazy_indirect_import_behind_old_bytecode(project):
    project.write("measure/lib/outer.py", "def get():\n    from lib import inner\n    return inner.N")
    inner = project.write("measure/lib/inner.py", "N = 1")
    py_compile.compile(inner)
    project.script("m", "{'n': __import__('lib.outer').outer.get()}")
    project.build()
    write_unnoticeably(inner, "N = 2")
    assert_reruns(project, "measure/lib/inner.py changed", 2)


def test_source_that_is_read_as_text_counts_its_comments(project):
    project.write("subject.py", "x = 1\n")
    project.script("m", "{'n': len(open('subject.py').readlines())}")
    project.build()
    project.write("subject.py", "# why\nx = 1\n")
    assert_reruns(project, "subject.py changed", 2)


@pytest.mark.parametrize(
    "count",
    ["len(os.listdir('data'))", "len(glob.glob('data/*.csv'))", "len(list(pathlib.Path('data').rglob('*')))"],
)
def test_a_file_appears_in_a_listed_folder(project, count):
    project.write("data/a.csv", "")
    project.script("m", f"{{'n': {count}}}", "import glob, os, pathlib")
    project.build()
    project.write("data/b.csv", "")
    assert_reruns(project, "data/b.csv appeared", 2)


@pytest.mark.parametrize(
    "look",
    [
        "found = os.path.exists('measure/extra.py')",
        "found = pathlib.Path('measure', 'extra.py').is_file()",
        "try:\n    found = bool(open('measure/extra.py'))\nexcept OSError:\n    found = False",
        "try:\n    import extra\n    found = True\nexcept ImportError:\n    found = False",
    ],
)
def test_a_file_appears_where_it_looked(project, look):
    project.script("m", "{'n': int(found)}", f"import os, pathlib\n{look}")
    project.build()
    project.write("measure/extra.py", "")
    assert_reruns(project, "measure/extra.py appeared", 1)


@pytest.mark.parametrize("file", ["measure/colorsys.py", "measure/colorsys/__init__.py"])
def test_a_new_module_takes_a_librarys_place(project, file):
    project.script("m", "{'n': int(colorsys.ONE_THIRD)}", "import colorsys")
    project.build()
    project.write(file, "ONE_THIRD = 1")
    assert_reruns(project, f"{file} appeared", 1)


def test_a_files_size(project):
    project.write("a.bin", "1")
    project.script("m", "{'n': os.path.getsize('a' + '.bin')}", "import os")
    project.build()
    project.write("a.bin", "123")
    assert_reruns(project, "a.bin changed", 3)


@pytest.mark.parametrize("absolute", [False, True])
def test_a_file_outside_the_project(project, tmp_path, absolute):
    (data := tmp_path / "outside.txt").write_text("1")
    project.script("m", f"{{'n': int(open({str(data) if absolute else '../outside.txt'!r}).read())}}")
    project.build()
    assert str(tmp_path) not in project.read("measure/results/m.json")
    data.write_text("2")
    assert_reruns(project, "outside.txt changed", 2)


@pytest.mark.parametrize("read", ["os.getenv", "os.environ.get", "dict(os.environ).get"])
def test_a_trial_setting_does_not_stay_cached(project, read):
    project.script("m", f"{{'n': len({read}('STEPS', '600'))}}", "import os")
    assert project.build(env={"STEPS": "trial-value"}) == ["m"]
    assert "trial-value" not in project.read("measure/results/m.json")
    assert project.build(env={"STEPS": "trial-value", "UNRELATED": "1"}) == []
    assert_reruns(project, "the environment variable STEPS changed", 3)


def test_a_changed_upstream_result(project):
    project.script("base", "{'n': 1}")
    project.script("m", "{'n': base['n'] + 1}", parameters="base")
    assert project.build() == ["base", "m"]
    project.script("base", "{'n': 5}")
    assert "it uses base, which is stale" in project.ok("status").stdout
    project.ok("measure", "base")
    assert_reruns(project, "the result of base changed", 6)


def test_a_results_file_that_is_read_directly(project):
    project.script("z", "{'n': 1}")
    project.script("m", "json.load(open('measure/results/z.json'))['points'][0]['value']", "import json")
    assert project.build() == ["z", "m"]
    project.script("z", "{'n': 2}")
    assert project.build() == ["z", "m"]
    assert project.value("m") == {"n": 2}


def test_an_input_that_changes_during_the_run_voids_it(project):
    project.write("n.txt", "1")
    project.script(
        "m", "{'n': n}", "n = int(open('n.txt').read())\nif n == 1:\n    open('n.txt', 'w').write('2')"
    )
    assert "n.txt changed during the run" in project.ok("build").stdout
    assert project.value("m") == {"n": 2}


def test_an_input_that_never_settles_is_an_error(project):
    project.write("n.txt", "1")
    project.script("m", "{'n': n}", "n = int(open('n.txt').read())\nopen('n.txt', 'w').write(str(n + 1))")
    assert "n.txt changed during the run" in project.fails("build")
    assert not (project.root / "measure/results/m.json").exists()


def test_force_always_reruns(project):
    project.script("m", "{'n': 1}")
    project.build()
    assert project.build("--force") == ["m"]
    assert "m took" in project.ok("measure", "m", "--force").stdout

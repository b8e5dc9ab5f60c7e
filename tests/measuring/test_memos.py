"""A file that one run leaves for the next stands for the code that was loaded when it was written."""

import re
import shutil

import pytest

MODES = pytest.mark.parametrize("watch", ["1", "0"], ids=["watched", "unwatched"])
START = "import glob, json, os, pathlib, pickle, shelve, sqlite3\nfrom slow import work\n"
CACHES = {
    "exists": """
        if not os.path.exists("kept/a"):
            pathlib.Path("kept/a").write_text(str(work()))
        n = int(open("kept/a").read())
        """,
    "attempt": """
        try:
            n = pickle.load(open("kept/b", "rb"))
        except OSError:
            pathlib.Path("kept/b").write_bytes(pickle.dumps(n := work()))
        """,
    "always_saved": """
        known = json.load(open("kept/c")) if os.path.exists("kept/c") else {}
        n = known["n"] = known.get("n") or work()
        pathlib.Path("kept/c").write_text(json.dumps(known))
        """,
    "latest": """
        found = glob.glob("steps/*.txt")
        n = int(open(max(found)).read()) if found else work()
        pathlib.Path(f"steps/{len(found)}.txt").write_text(str(n))
        """,
    "lines": """
        lines = open("kept/e").readlines() if os.path.exists("kept/e") else []
        n = int(lines[0]) if lines else work()
        print(n, file=open("kept/e", "a"), flush=True)
        """,
    "shelf": """
        with shelve.open("kept/f") as shelf:
            n = shelf["n"] = shelf.get("n") or work()
        """,
    "database": """
        with sqlite3.connect("kept/g") as kept:
            kept.execute("create table if not exists t(n)")
            if not kept.execute("select n from t").fetchone():
                kept.execute("insert into t values (?)", [work()])
            [n] = kept.execute("select n from t").fetchone()
        """,
    "folder": """
        if not os.path.isdir("kept/h"):
            os.mkdir("kept/h")
            pathlib.Path("kept/h/n").write_text(str(work()))
        n = int(open("kept/h/n").read())
        """,
}


def refused(errors):
    return sorted(re.findall(r"(\w+) would be stale: .*since then measure/slow.py changed; delete", errors))


@MODES
def test_no_kind_of_cache_outlives_its_code_here_or_in_a_clone(project, tmp_path, watch):
    def empty(workspace):
        for folder in ("kept", "steps"):
            shutil.rmtree(workspace.root / folder, ignore_errors=True)
            (workspace.root / folder).mkdir()

    mode = {"MEASUREPRESS_WATCH": watch}
    project.write("measure/slow.py", "def work(): return 1")
    for name, code in CACHES.items():
        project.script(name, "{'n': n}", START + code.replace("\n        ", "\n"))
    empty(project)
    project.ok("measure", "-j1", env=mode)
    project.ok("measure", "-j1", "--force", env=mode)  # the same code may read its memos, and add to them
    clone = project.clone(tmp_path / "clone")
    for each in (project, clone):
        each.write("measure/slow.py", "def work(): return 2")
        assert refused(each.fails("measure", "-j1", env=mode)) == sorted(CACHES)
    assert refused(project.fails("measure", "-j1", env=mode)) == sorted(CACHES)  # rewriting cleared none
    empty(project)
    project.ok("measure", "-j1", env=mode)
    assert {name: project.value(name)["n"] for name in CACHES} == dict.fromkeys(CACHES, 2)


def test_a_memo_stands_for_code_that_is_loaded_only_to_make_it_and_not_for_later_code(project):
    code = """
        import os
        if not os.path.exists("memo"):
            with open("memo", "w") as memo:
                import slow
                memo.write(str(slow.N))
        import later
        """
    project.script("m", "{'n': int(open('memo').read()) * later.N}", code)
    project.write("measure/slow.py", "N = 1")
    project.write("measure/later.py", "N = 1")
    project.build()
    project.write("measure/later.py", "N = 3")
    assert project.build() == ["m"] and project.value("m") == {"n": 3}
    project.write("measure/slow.py", "N = 2")
    assert refused(project.fails("build")) == ["m"]


def test_the_refusal_says_how_to_keep_a_memo_that_the_edit_cannot_affect(project):
    project.write("measure/slow.py", "def work(): return print('slow work') or 1")
    project.write("kept/.gitkeep", "")
    project.script("m", "{'n': n}", START + CACHES["exists"].replace("\n        ", "\n"))
    project.build()
    project.edit("measure/m.py", "'n': n", "'n': 2 * n")
    commands = re.findall(r"'measurepress (.*?)'", project.fails("build"))
    assert "slow work" not in "".join(project.ok(*command.split()).stdout for command in commands)
    assert project.value("m") == {"n": 2} and "edited" not in project.ok("status").stdout


UNSEEN = {
    "checkpoint": """
        import ctypes, glob, os
        os.makedirs("runs", exist_ok=True)
        if not glob.glob("runs/*.pt"):
            ctypes.CDLL(None).creat(b"runs/%d.pt" % N, 0o600)
        [name] = glob.glob("runs/*.pt")
        n = name + open(name).read()
        """,
    "HDF5": """
        import h5py
        with h5py.File("kept.h5", "a") as kept:
            n = kept.attrs.setdefault("n", N)
        """,
}


@pytest.mark.parametrize("kind", UNSEEN)
def test_what_compiled_code_saves_is_a_memo_without_the_kernel_too(project, kind):
    project.script("m", "{'n': n}", "from slow import N" + UNSEEN[kind].replace("\n        ", "\n"))
    project.write("measure/slow.py", "N = 1")
    project.build(env={"MEASUREPRESS_WATCH": "0"})
    project.write("measure/slow.py", "N = 2")
    assert refused(project.fails("build", env={"MEASUREPRESS_WATCH": "0"})) == ["m"]


def test_what_a_compiler_keeps_beside_the_bytecode_is_made_anew(project):
    compiler = """
        import os
        def constant(make, file):
            kept = os.path.join(os.path.dirname(file), "__pycache__", "kernel.nbc")
            if not os.path.exists(kept):
                os.makedirs(os.path.dirname(kept), exist_ok=True)
                print(make(), file=open(kept, "w"), flush=True)
            return int(open(kept).read())
        """
    library = {"PYTHONPATH": str(project.write("../site-packages/jit.py", compiler).parent)}
    project.write("measure/__pycache__/kernel.nbc", "0")  # from a run that nobody watched
    project.script("m", "{'n': jit.constant(lambda: rate.N, __file__)}", "import jit, rate")
    for number in (1, 2):
        project.write("measure/rate.py", f"N = {number}")
        assert project.build(env=library) == ["m"] and project.value("m") == {"n": number}


def test_a_library_that_reads_the_scripts_source_does_not_make_its_comments_count(project):
    library = project.write(
        "../site-packages/compiler.py", "def look(f): return open(f.__code__.co_filename).read()"
    )
    project.script("m", "{'n': bool(compiler.look(measure))}", "import compiler")
    project.build(env={"PYTHONPATH": str(library.parent)})
    project.edit("measure/m.py", "import compiler", "import compiler  # why")
    assert project.build() == []


def test_what_make_built_outlives_an_edit_that_gives_the_same_commands(project):
    project.write("Makefile", "out: source\n\tcat source > out; echo $(TAIL) >> out")
    project.write("source", "1")
    project.script("m", "{'n': os.system('make -s TAIL=0') + int(open('out').read())}", "import os")
    project.build()
    project.edit("measure/m.py", "+ int", "+ 2 * int")
    assert project.build() == ["m"] and project.value("m") == {"n": 20}
    project.edit("measure/m.py", "TAIL=0", "TAIL=5")
    assert "it read out, which an earlier run wrote" in project.fails("build")


def test_a_memo_that_is_vouched_for_is_data(project):
    project.write("measure/slow.py", "def work(): return 1")
    project.write("kept/.gitkeep", "")
    project.script("m", "{'n': n}", START + CACHES["always_saved"].replace("\n        ", "\n"))
    project.build()
    project.edit("measure/m.py", "import glob", "INPUTS = ['kept/c']\nimport glob")
    assert project.build() == ["m"]
    project.write("kept/c", '{"n": 5}')
    assert project.build() == ["m"] and project.value("m") == {"n": 5}

"""Inputs that leave no plain open() behind. Each script reads 1, and must read 2 after the change."""

import os
import shutil

import pytest

from workspace import Workspace

UNWATCHED = {"MEASUREPRESS_WATCH": "0"}
IMPORTS = "import ctypes, glob, os, pathlib, subprocess, sys\nsh = lambda line: int(subprocess.check_output(line, shell=True))\n"
C_READ = "int(os.read(ctypes.CDLL(None).open(os.path.expanduser({}).encode(), 0), 9))"
CASES = {  # name: what it returns, its files before, and those that change. "-> x" is a link
    "scandir": ("sum(e.stat().st_size for e in os.scandir('sizes'))", {"sizes/a": "x"}, {"sizes/a": "xx"}),
    "size_by_program": ("os.path.exists('s') and sh('stat -c %s s')", {"s": "x"}, {"s": "xx"}),
    "shell_glob": ("sh('ls more/*.csv | wc -l')", {"more/a.csv": ""}, {"more/b.csv": ""}),
    "shell_test": ("sh('test -e flag && echo 2 || echo 1')", {}, {"flag": ""}),
    "dotfile": ("len(os.listdir('dots'))", {"dots/a": ""}, {"dots/.b": ""}),
    "ensured_folder": ("os.makedirs('kept', exist_ok=True) or len(os.listdir('kept'))", {"kept/a": ""}, {"kept/b": ""}),
    "failed_removal": ("sh('rmdir full 2>/dev/null; cat full/a-journal')", {"full/a-journal": "1"}, {"full/a-journal": "2"}),
    "isolated_python": ("sh(f'cd iso; {sys.executable} -Esc \"import kept\" && {sys.executable} -Esc \"import kept; print(kept.N)\"')", {"iso/kept.py": "N = 1"}, {"iso/kept.py": "N = 2"}),
    "touched": ("pathlib.Path('skip.txt').touch() or 1 + len(open('skip.txt').read())", {}, {"skip.txt": "x"}),
    "link": ("int(pathlib.Path('latest').resolve().read_text())", {"v1": "1", "v2": "2", "latest": "-> v1"}, {"latest": "-> v2"}),
    "link_out": ("int(open('out/n').read())", {"../far/n": "1", "out": "-> ../far"}, {"../far/n": "2"}),
    "outside_appears": ("1 + os.path.exists('../optional.cfg')", {}, {"../optional.cfg": ""}),
    "outside_by_c": (C_READ.format("f'../shared/{0}.txt'"), {"../shared/0.txt": "1"}, {"../shared/0.txt": "2"}),
    "hidden_at_home": (C_READ.format("'~/.cache/sets/n'"), {"../home/.cache/sets/n": "1"}, {"../home/.cache/sets/n": "2"}),
    "beside_the_project": ("int((pathlib.Path(__file__).parents[2] / 'n').read_text())", {"../n": "1"}, {"../n": "2"}),
    "outside_code": ("sys.path.append('../lib') or __import__('mine').N", {"../lib/mine.py": "N = 1"}, {"../lib/mine.py": "N = 2"}),
    "docstring": ("int(__import__('doc').__doc__)", {"measure/doc.py": "'1'"}, {"measure/doc.py": "'2'"}),
    "dynamic_import": ("getattr(__import__('color' + 'sys'), 'N', 1)", {}, {"measure/colorsys.py": "N = 2"}),
    "newest": ("int(max(['t/1', 't/2'], key=os.path.getmtime)[2:])", {"t/2": "", "t/1": ""}, {"t/2": ""}),
    "newest_by_program": ("sh('ls -t u | head -1')", {"u/2": "", "u/1": ""}, {"u/2": ""}),
    "newest_folder": ("int(max(pathlib.Path('w').iterdir(), key=lambda run: run.stat().st_mtime).name)", {"w/2/a": "", "w/1/a": ""}, {"w/2/b": ""}),
    "newest_by_a_script": ("sh('sh newest.sh')", {"newest.sh": "ls -1 -t x | head -1", "x/2": "", "x/1": ""}, {"x/2": ""}),
    "pattern_at_the_top": ("sh('cat top.*')", {"top.txt": "1"}, {"top.txt": "2"}),
    "names_the_kernels_file": ("sh('cat k; : /proc/uptime')", {"k": "1"}, {"k": "2"}),
    "settings_appear": ("1 + (pathlib.Path.home() / '.config/mine.toml').exists()", {}, {"../home/.config/mine.toml": ""}),
    "beside_the_hub": ("int(open('../scratch/n').read())", {"../scratch/n": "1"}, {"../scratch/n": "2"}),
    "in_a_new_folder": ("os.makedirs('new', exist_ok=True) or 1 + os.path.exists('new/override')", {}, {"new/override": ""}),
    "own_default_edited": ("(os.path.exists('cfg') or pathlib.Path('cfg').write_text('1')) and int(open('cfg').read())", {}, {"cfg": "2"}),
    "earlier_on_the_path": ("sys.path.insert(0, 'second') or sys.path.insert(0, 'first') or __import__('two').N", {"second/two.py": "N = 1"}, {"first/two.py": "N = 2"}),
    "program_of_a_library": ("__import__('starter').cat('by/' + 'program')", {"by/program": "1", "../site-packages/starter.py": "import os\ncat = lambda f: int(os.popen(f'cat {f}').read())"}, {"by/program": "2"}),
    "c_of_a_library": ("__import__('binding').cat(b'by/c')", {"by/c": "1", "../site-packages/binding.py": "import ctypes, os\ncat = lambda f: int(os.read(ctypes.CDLL(None).open(f, 0), 9))"}, {"by/c": "2"}),
    "after_a_scan": ("__import__('scanner') and int(os.environ['SORT' + '_KEY'])", {"../site-packages/scanner.py": "import os\nlist(os.environ)"}, {}),
    "from_a_copy": ("int('{level}'.format(**os.environ))", {}, {}),
    "prefix": ("sum(int(v) for k, v in os.environ.items() if k.startswith('EXP_'))", {}, {}),
    "sort_key": ("int(os.environ['SORT_KEY'])", {}, {}),
    "in_a_shell_script": ("sh('sh echo.sh')", {"echo.sh": "echo $level"}, {}),
}  # fmt: skip


def put(project, files, time):
    for number, (path, text) in enumerate(files.items()):
        if text.startswith("-> "):
            (project.root / path).unlink(missing_ok=True)
            (project.root / path).symlink_to(text[3:])
        else:
            file = project.write(path, text)
            for each in (file, file.parent):
                os.utime(each, (time + number, time + number))


@pytest.mark.parametrize("mode", [{}, UNWATCHED], ids=["watched", "unwatched"])
def test_each_change_is_noticed_even_without_the_cache(project, tmp_path, mode):
    def settings(value):
        folders = {"HOME": "home", "HF_HOME": "scratch", "PYTHONPATH": "site-packages"}
        places = {name: str(tmp_path / folder) for name, folder in folders.items()}
        return mode | places | dict.fromkeys(["EXP_N", "SORT_KEY", "level"], value)

    for name, (returns, files, _) in CASES.items():
        project.script(
            name,
            f"{{'n': {returns}}}",
            IMPORTS if "sh(" in returns or "ctypes" in returns else "import os, pathlib, sys",
        )
        put(project, files, 1000)
    project.build(env=settings("1"))
    assert {name: project.value(name)["n"] for name in CASES} == dict.fromkeys(CASES, 1)
    shutil.rmtree(project.root / ".cache")
    project.write("content/a.md", "# Prose")
    project.write("README.md", "More prose")
    assert project.build(env=settings("1")) == []
    for _, _, files in CASES.values():
        put(project, files, 2000)
    project.build(env=settings("2"))
    assert {name: project.value(name)["n"] for name in CASES} == dict.fromkeys(CASES, 2)


def test_an_unwatched_program_depends_on_all_data_until_inputs_narrows_it(project):
    project.write("data/a.txt", "1")
    project.script("m", "{'n': sh('cat data/a*')}", IMPORTS)
    project.build(env=UNWATCHED)
    status = project.ok("status").stdout
    assert (
        "depends on all the data in the project's folder, because it started sh" in status
        and "INPUTS" in status
    )
    project.write("other/b.txt", "")
    assert "other/b.txt appeared" in project.fails("check")
    project.edit("measure/m.py", "sh =", "INPUTS = ['data/*.txt']\nsh =")
    project.build(env=UNWATCHED)
    project.write("other/b.txt", "changed")
    assert project.build() == []
    project.write("data/a.txt", "2")
    assert project.build() == ["m"]


@pytest.mark.parametrize(
    ("is_counted", "before"),
    [
        ("name.endswith('_done.json')", ["run_1_done.json"]),
        ("name.startswith('run_')", ["run_1.json"]),
        ("name.rpartition('.')[2] == 'json'", []),
    ],
)
def test_files_at_the_top_that_are_only_counted(project, is_counted, before):
    project.script("m", f"{{'n': sum({is_counted} for name in os.listdir())}}", "import os")
    for name in before:
        project.write(name, "")
    project.build()
    for name in ("notes.txt", "logo.png", "content/new.md"):
        project.write(name, "")
    assert project.build() == []
    project.write("run_2_done.json", "")
    project.build()
    assert project.value("m") == {"n": len(before) + 1}


def test_an_entry_of_inputs_that_matches_nothing_is_an_error(project):
    project.script("m", "{}", "INPUTS = ['data/*.cvs']")
    assert "measure/m.py:1: 'data/*.cvs' in INPUTS matches nothing" in project.fails("build")


def test_a_file_that_someone_replaces_after_c_has_read_it_voids_the_run(project):
    project.write("n.txt", "1")
    wait = "print('read')\nwhile n == 1 and os.fstat(file).st_nlink: pass"
    project.script(
        "m",
        "{'n': n}",
        f"{IMPORTS}file = ctypes.CDLL(None).open(b'n.txt', 0)\nn = int(os.read(file, 9))\n{wait}",
    )
    build = project.start()
    assert any("m: read" in line for line in build.stdout)
    project.write("new.txt", "2").replace(project.root / "n.txt")
    assert "n.txt changed during the run" in build.communicate()[0]
    assert project.value("m") == {"n": 2}


@pytest.mark.parametrize("mode", [{}, UNWATCHED], ids=["watched", "unwatched"])
def test_points_that_each_save_an_unread_file_finish(project, mode):
    project.script("m", "{'n': sh(f'echo {k} | tee model.pt')}", IMPORTS + "SWEEP = {'k': [1, 2]}", "k")
    project.build("-j1", env=mode)
    assert project.build(env=mode) == []


def test_looking_for_the_root_does_not_depend_on_the_settings(project):
    project.write("pyproject.toml", "")
    project.script("m", "{'n': (pathlib.Path() / 'pyproject.toml').exists() + sh('echo 1')}", IMPORTS)
    project.build()
    project.write("pyproject.toml", "[tool.measurepress]\ntitle = 'New'")
    assert project.build() == []


def test_accented_names_are_the_same_on_macos_and_linux(project):
    file = project.write("data/cafe\u0301.txt", "1")
    project.script("m", "{'n': [open(f'data/{name}').read() for name in os.listdir('data')]}", "import os")
    project.build()
    file.rename(project.root / "data/caf\u00e9.txt")
    assert project.build() == []


def test_an_optional_upstream_that_is_deleted(project):
    base = project.script("base", "{'n': 1}")
    project.script("m", "{'n': base['n'] if base else 2}", parameters="base=None")
    project.build()
    base.unlink()
    assert project.build() == ["m"] and project.value("m") == {"n": 2}


def test_a_model_is_known_by_its_name_and_revision(project, tmp_path):
    hub = Workspace(tmp_path / "hf")

    def publish(commit):
        hub.write("hub/models--org--tiny/refs/main", commit)
        hub.write(f"hub/models--org--tiny/snapshots/{commit}/config.json", commit[0])

    publish("1" * 40)
    read = "int(open(huggingface_hub.try_to_load_from_cache('org/tiny', 'config.json')).read())"
    project.script("m", f"{{'n': {read}}}", "import huggingface_hub")
    here, elsewhere = (
        {"DISK": str(home), "HF_HOME": "$DISK", "HF_HUB_CACHE": "${DISK}/hub"}
        for home in (hub.root, tmp_path)
    )
    project.build(env=here)
    assert '"model:org/tiny@main": "1111' in project.read("measure/results/m.json")
    assert (
        "unverified"
        not in project.clone(tmp_path / "clone").ok("build", "--no-measure", env=elsewhere).stdout
    )
    publish("2" * 40)
    assert "the model org/tiny@main changed" in project.fails("check", env=here)


MEMOS = {
    "by hand": """
        import os
        def prepared():
            if not os.path.exists("done"):
                open("memo.txt", "w").write(open("n.txt").read())
                open("done", "w")
            return int(open("memo.txt").read())
        """,
    "joblib": """
        import joblib
        @joblib.Memory("memo", verbose=0).cache
        def prepared():
            return int(open("n.txt").read())
        """,
}


@pytest.mark.parametrize("memo", MEMOS)
def test_a_memo_stands_for_the_data_that_it_was_made_from(project, memo):
    project.write("n.txt", "1")
    project.write("measure/helper.py", MEMOS[memo])
    project.script("m", "{'n': helper.prepared() // int(os.getenv('SLURM_N') or 1)}", "import helper, os")
    project.fails("build", env={"SLURM_N": "0"})  # even a run that fails leaves its memo
    assert project.build() == ["m"]
    shutil.rmtree(project.root / ".cache")
    project.write("n.txt", "2")
    assert "which an earlier run wrote, and since then n.txt changed; delete " in project.fails("build")
    for name in ("done", "memo.txt"):
        (project.root / name).unlink(missing_ok=True)
    shutil.rmtree(project.root / "memo", ignore_errors=True)
    assert project.build() == ["m"] and project.value("m") == {"n": 2}


def test_a_memo_of_a_killed_run_or_in_a_clone_is_known_too(project, tmp_path):
    project.write("n.txt", "1")
    hand_made = "if not os.path.exists('memo'):\n    open('memo', 'w').write(open('n.txt').read())\n"
    wait = "print('made')\ntime.sleep(int(os.environ.get('SLURM_WAIT', 0)))"
    project.script("m", "{'n': int(open('memo').read())}", f"import os, time\n{hand_made}{wait}")
    build = project.start(env=os.environ | {"SLURM_WAIT": "60"})
    assert any("m: made" in line for line in build.stdout)
    build.kill()
    build.communicate()
    project.build()
    clone = project.clone(tmp_path / "clone")
    clone.write("n.txt", "2")
    assert "it read memo, which an earlier run wrote" in clone.fails("build")
    clone.edit("measure/m.py", "import os", "INPUTS = ['memo']\nimport os")
    assert clone.build() == ["m"]


def test_a_path_that_is_joined_and_handed_to_compiled_code_counts_without_the_kernel(project):
    ways = {
        "path": "polars.read_csv(DATA / 'a.csv')['x'].sum()",
        "pattern": "polars.scan_csv(DATA / 'a*.csv').collect()['x'].sum()",
        "text": "duckdb.sql(f\"select sum(x) from '{DATA}/a.csv'\").fetchall()[0][0]",
    }
    for name, way in ways.items():
        before = f"import pathlib, {way.partition('.')[0]}\nDATA = pathlib.Path(__file__).parents[2] / 'sets'"
        project.script(name, f"{{'n': {way}}}", before)
    project.write("../sets/a.csv", "x\n1\n")
    project.build(env=UNWATCHED)
    project.write("../sets/a.csv", "x\n2\n")
    assert project.ok("status").stdout.count("stale: ../sets/a.csv changed") == 3

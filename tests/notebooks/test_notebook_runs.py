"""A notebook as a measurement: when it runs, what it keeps, and what stops it."""

import json
import re
import socket
import subprocess
import sys

from measurepress.measuring.finding import find_scripts
from measurepress.project import open_project
from notebook_writing import code, notebook, printed, raised, text

READS = """
import helper
accuracy = helper.scaled(float(open("score.txt").read()))
token = "hunter" + str(2)
print("scored", accuracy)
"""


def test_only_code_and_data_rerun_it_and_an_editor_needs_no_ipython(project, tmp_path):
    def write(prose, first=READS, *saved):
        project.write(
            "content/blog/a.ipynb",
            notebook(
                text("# A"), code(first, *saved), text(prose), "accuracy += 1", text("Then {{ accuracy }}.")
            ),
        )

    project.write("content/blog/helper.py", "def scaled(x): return x * 2")
    project.write("content/blog/score.txt", "0.25")
    project.write("content/blog/.ipynb_checkpoints/a-checkpoint.ipynb", notebook("1 / 0"))
    write("First {{ accuracy }}.")
    before = project.read("content/blog/a.ipynb")
    assert project.build() == ["blog.a"]
    assert re.search("scored 0.5 First 0.5.* Then 1.5", project.text("blog/a.html"))
    assert project.read("content/blog/a.ipynb") == before
    assert b"hunter2" not in b"".join([*project.snapshot("measure").values(), *project.snapshot().values()])

    editor = project.clone(tmp_path / "editor")
    project, author = editor, project
    editor.write("without/IPython.py", "raise ModuleNotFoundError(name='IPython')")
    lacking = {"env": {"PYTHONPATH": str(editor.root / "without")}}
    write(
        "[Good]{check='accuracy > 0.4'}: {{ accuracy | percent }}.",
        f"#| echo: false\n# Why.\n{READS}",
        printed("old"),
    )
    assert editor.build(**lacking) == []
    assert "scored 0.5 Good" in editor.text("blog/a.html")
    assert "helper" not in editor.text("blog/a.html")
    write("Fine.\n\n{{ acuracy }}")
    assert (
        editor.fails("build", **lacking)
        == "content/blog/a.ipynb: cell 3, line 3: unknown value 'acuracy'; did you mean 'accuracy'?\n"
    )
    write("{{ token }}")
    assert "its text names 'token', which the last run did not keep" in editor.fails("check")
    assert 'pip install "measurepress[notebooks]"' in editor.fails("build", **lacking)

    for path, old, new in [("score.txt", "0.25", "1"), ("helper.py", "2", "3"), ("a.ipynb", "+= 1", "+= 2")]:
        author.edit(f"content/blog/{path}", old, new)
        assert f"content/blog/{path} changed" in author.fails("check")
        author.edit(f"content/blog/{path}", new, old)
    author.edit("content/blog/score.txt", "0.25", "1")
    assert "0.5 -> 2" in author.ok("build").stdout.replace("→", "->")


def test_a_name_means_its_value_at_that_place_and_nothing_else_is_kept(project):
    project.write(
        "content/a.qmd",
        """
        ---
        title: Ends at {{ count }}
        execute:
          echo: false
        ---
        ```{python}
        people = [{"name": "Pat" + "ient", "age": 30}, {"name": "Other", "age": 50}]
        count, sizes = 1, [1, 2]
        ```
        ```let
        early: count
        ```
        Sizes {{ sizes | sum }}, count `{python} count`.

        ```{python}
        people = [{"group": "all", "age": 40}]
        count = 7
        sizes.append(3)
        ```
        Sizes {{ sizes | sum }}, early {{ early }}, now {{ count }}.

        ```table
        data: people
        ```
        ```controls
        size:
          choice: sizes
        ```
        """,
    )
    project.build()
    assert re.search("Ends at 7 .* Sizes 3, count 1. Sizes 6, early 1, now 7. groupageall40", project.text())
    assert "Patient" not in project.read("measure/results/a.json")


def test_a_cell_may_raise_only_if_it_is_meant_to(project):
    allowed = [
        "#| error: true\nint('x')",
        code("[][1]", tags=["raises-exception"]),
        code("{}['k']", raised("KeyError", "'k'")),
        "def divide(x):\n    return 1 / x",
    ]
    project.write(
        "content/a.ipynb", notebook(*allowed, code("\nx = 0\ndivide(x)", raised("ValueError", "no")))
    )
    errors = project.run("build")
    assert "content/a.ipynb: cell 5, line 2: a failed: ZeroDivisionError: division by zero" in errors.stderr
    assert "content/a.ipynb: cell 4, line 2\n" in errors.stdout + errors.stderr
    assert not (project.root / "site").exists()
    project.write("content/a.ipynb", notebook(*allowed))
    project.build()
    assert "IndexError: list index out of range" in project.text()
    project.write("content/a.ipynb", notebook(*allowed[:2], "{}['k']", allowed[3]))
    assert "cell 3, line 1: this cell raises KeyError: 'k'" in project.fails("build")


def test_installing_is_skipped_and_the_stored_bytes_are_the_same_anywhere(project, tmp_path):
    installs = "%pip install nothing-here\n!pip install -q nothing-here\n!{sys.executable} -m pip install nothing-here"
    noisy = """
        import os, socket, warnings
        from tqdm import tqdm
        warnings.warn(f"{os.path.expanduser('~/data')} on {socket.gethostname()}")
        for _ in tqdm(range(3)):
            print(os.getcwd(), object())
        os.system("echo from a program");
    """
    project.write(
        "content/a.ipynb",
        notebook("import sys", installs, "%%bash\napt-get install nothing-here\necho after", noisy),
    )
    other = project.clone(tmp_path / "elsewhere")
    stored = []
    for each in (project, other):
        each.build()
        stored.append(re.sub(r'"(seconds|checksum)": [^,\n]+', "", each.read("measure/results/a.json")))
    assert stored[0] == stored[1]
    outputs = [[output["text"] for output in cell] for cell in project.value("a")["cells"]]
    assert outputs == [
        [],
        [],
        ["after\n"],
        ["content <object object>\n" * 3 + "from a program\n", "UserWarning: ~/data on <host>\n"],
    ]
    assert "%pip install nothing-here" in project.text()
    assert socket.gethostname() not in stored[0]


def test_load_runs_that_measurement_first_and_works_in_jupyter(project):
    project.script("sweep", "{'loss': 1 / size}", "SWEEP = {'size': [1, 4]}", "size")
    project.write(
        "content/sweep.ipynb",
        notebook(
            "import measurepress as mp\nbest = mp.load('sweep')[-1]['loss']",
            text("{{ best }} of {{ sweep | length }}"),
        ),
    )
    assert project.build()[-1] == "sweep.ipynb"
    assert "0.25 of 2" in project.text("sweep.html")
    project.edit("measure/sweep.py", "1 / size", "2 / size")
    assert "it uses sweep, which is stale" in project.fails("check")
    program = "import json, measurepress; print(json.dumps(measurepress.load('sweep')))"
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=project.root / "content", capture_output=True, text=True
    )
    assert json.loads(done.stdout) == [{"size": 1, "loss": 1}, {"size": 4, "loss": 0.25}]
    assert "sweep is stale" in done.stderr


def test_a_file_that_it_saves_beside_itself_is_never_published_stale(project):
    saves = "open('rows.csv', 'w').write('1,2');"
    project.write("content/a.ipynb", notebook(saves, text("[The rows](rows.csv)")))
    assert project.build() == ["a"]
    assert project.build() == []
    project.write("content/rows.csv", "9,9")
    assert project.build() == ["a"]
    assert project.read("site/rows.csv") == "1,2"
    project.edit("content/a.ipynb", "rows.csv', 'w", "other.csv', 'w")
    assert "there is no file content/rows.csv" in project.fails("build")


def test_a_site_without_notebooks_imports_none_of_their_code(project):
    project.write("content/a.md", "# A")
    imports = project.ok("build", env={"PYTHONPROFILEIMPORTTIME": "1"}, check=False).stderr
    assert "measurepress.articles.reading" in imports
    assert not re.search(r"\.notebooks\b|IPython", imports)


def test_a_notebook_that_times_itself_shows_each_output_once(project):
    project.write("content/a.ipynb", notebook("print('once')", "%time total = sum(range(9))"))
    project.build()
    printing, timing = project.value("a")["cells"]
    assert printing == [printed("once\n")]
    assert timing[0]["text"].count("Wall time") == 1


def test_layout_is_no_change_of_code_but_a_last_semicolon_is(project):
    def mark(source):
        project.write("content/a.ipynb", notebook(source))
        return find_scripts(open_project(project.root))["a"].declared["marks"][-1]

    assert mark("%time x=1\nx") == mark("# Why;\n%time x=1\n\n(x)  # so;")
    assert len({mark(source) for source in ("x", "x;  # so;", "x\n'shown'", "%time x\nx", "%time y\nx")}) == 5


def test_reproduce_honours_what_a_cell_declares(project):
    def write(declarations):
        noisy = "import os, time\nloss = 2 + os.getpid() / 1e9\nprint(f'loss {loss:.12f}')"
        timed = "started = time.time_ns()\nprint(started)\n%time sum(range(9));"
        cells = f"{declarations}\n{noisy}", timed, "steps = 3", text("{{ loss }} {{ steps }}")
        project.write("content/a.ipynb", notebook(*cells))

    write("TOLERANCE = 0")
    project.build()
    assert re.search(
        r"DIFFERS a.loss: stored 2.0.*\n.*DIFFERS a.cell 1\[0\]", project.run("reproduce").stdout
    )
    write("TOLERANCE = 0.01\nTIMINGS = ['started']\nCOMPARABLE = {'step': 0}")
    project.edit("content/a.ipynb", " {{ steps }}", "")
    assert project.build() == []
    assert project.fails("reproduce") == (
        "content/a.ipynb: cell 1, line 3: COMPARABLE names 'step', which the result lacks; "
        "choose from cell 1, cell 3, loss, started.cell 2\n"
    )
    write("TOLERANCE = 'loose'")
    assert "cell 1, line 1: TOLERANCE must be a number" in project.fails("check")


def test_a_name_that_the_notebook_reads_is_a_variable_and_no_declaration(project):
    def read(*cells):
        project.write("content/a.ipynb", notebook(*cells))
        return find_scripts(open_project(project.root))["a"].declared

    assert read("INPUTS = ['a.bin']  # as INPUTS says")["INPUTS"] == ["a.bin"]
    assert "INPUTS" not in read("INPUTS = ['Hello']", "print(f'#{INPUTS}')")
    for use in ("%time solve(TOLERANCE)", text("{{ TOLERANCE }}")):
        assert read("TOLERANCE = 1", use)["marks"] != read("TOLERANCE = 2", use)["marks"]
    assert read("x\nTOLERANCE = 1")["marks"] == read("x;")["marks"] != read("x")["marks"]


def test_it_can_run_another_notebook_and_name_any_object(project):
    project.write("content/_drafts/shared.ipynb", notebook("rate = 3"))
    paths = "import os, numpy\nroot = os.path.dirname(os.getcwd())\nprint(root, 'https://a.org' + root + '2')"
    project.write(
        "content/a.ipynb", notebook("%run _drafts/shared.ipynb", paths, text("{{ rate }} {{ numpy.pi }}"))
    )
    assert project.fails("build").startswith("content/a.ipynb: cell 3, line 1: 'numpy' is a module")
    project.edit("content/a.ipynb", "{{ numpy.pi }}", "")
    assert project.build() == []
    assert f". https://a.org{project.root}2 3" in project.text()


def test_a_notebook_that_is_killed_names_the_cell_that_was_running(project):
    cells = [text("# A"), "import os", "x = 1", "os.kill(os.getpid(), 9)", "x = 2"]
    project.write("content/a.ipynb", notebook(*cells))
    assert re.search(r"a.ipynb: cell 4, line 1: .* was killed by signal 9", project.fails())

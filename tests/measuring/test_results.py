import getpass
import json
import socket

import pytest


@pytest.fixture
def built(project):
    project.script("m", "{'best': 41.5}")
    project.write("content/a.md", "# A\n\nIt ran at {{ m.best }}.")
    project.build()
    return project


def test_finding_measurements_runs_nothing(project):
    project.script("m", "{}", "open('ran', 'w')")
    project.write("measure/helper.py", "raise SystemExit('measure')")
    assert project.ok("status").stdout == "m  stale: it has not been measured yet\n"
    assert not (project.root / "ran").exists()


def test_arrays_tensors_and_frames_become_plain_json(project):
    returns = """{'a': numpy.float32([[0.1, 2]]), 'b': numpy.int64(3), 'c': (numpy.True_, None), 4: 'é',
        't': torch.ones(2, requires_grad=True).bfloat16(), 'f': pandas.DataFrame({'x': [1]})}"""
    project.script("m", returns, "import numpy, pandas, torch\nprint('hello')")
    assert "m: hello" in project.ok("build").stdout
    expected = {"a": [[0.1, 2]], "b": 3, "c": [True, None], "4": "é", "t": [1, 1], "f": [{"x": 1}]}
    assert project.value("m") == expected
    versions = json.loads(project.read("measure/results/m.json"))["points"][0]["provenance"]["versions"]
    assert list(versions) == ["Python", "numpy", "pandas", "torch"]


def test_a_diverged_run_is_null_wherever_it_stands_and_no_page_shows_it_as_a_number(project):
    returns = "{'rows': [{'y': nan}], 'y': numpy.float32([1, inf]), 'z': -inf, 'f': {'dtype': 'f8', 'bdata': 'AAAAAAAA+H8='}}"
    project.script("m", returns, "import numpy\nfrom math import inf, nan")
    project.write("content/a.md", "# A\n\n{{ m.z }}\n\n{{ m.y | mean }}")
    alone, averaged = project.fails("build").splitlines()
    assert "m.z is null" in alone and "a mean needs numbers, but found null" in averaged
    assert project.value("m") == {"rows": [{"y": None}], "y": [1, None], "z": None, "f": [None]}


def test_frames_and_series_keep_their_labels_and_a_missing_cell_is_null(project):
    before = (
        "import pandas, polars\nframe = pandas.DataFrame({'pet': ['cat', 'dog', 'dog'], 'x': [1, None, 3]})"
    )
    cases = {
        "frame.pet.value_counts()": {"dog": 2, "cat": 1},
        "frame[frame.pet == 'dog']": [{"pet": "dog", "x": None}, {"pet": "dog", "x": 3}],
        "frame.x[frame.x > 0]": [1, 3],
        "pandas.Series({2019: 5, 2020: 6})": {"2019": 5, "2020": 6},
        "frame.describe().head(2)": [{"index": "count", "x": 2}, {"index": "mean", "x": 2}],
        "frame.groupby('pet').agg(['max'])": [{"pet": "cat", "x max": 1}, {"pet": "dog", "x max": 3}],
        "frame.groupby(['pet', 'x']).size()": [
            {"pet": "cat", "x": 1, "value": 1},
            {"pet": "dog", "x": 3, "value": 1},
        ],
        "pandas.DataFrame({'t': pandas.to_datetime(['2020-01-02', None])})": [
            {"t": "2020-01-02T00:00:00"},
            {"t": None},
        ],
        "polars.DataFrame({'x': [1, None, float('nan')]}, strict=False)": [
            {"x": 1},
            {"x": None},
            {"x": None},
        ],
    }
    project.script("m", f"{{'all': [{', '.join(cases)}]}}", before)
    project.build()
    assert project.value("m")["all"] == list(cases.values())


@pytest.mark.parametrize(
    "bulk", ["numpy.zeros((6_000_000, 2))", "pandas.DataFrame({'a': range(2_000_000), 'b': 0.5})"]
)
def test_too_much_is_refused_before_it_is_converted(project, bulk):
    """Converting either takes more memory than this."""
    limit = "import numpy, pandas, resource\nresource.setrlimit(resource.RLIMIT_DATA, (used() + 2**28, -1))"
    used = "used = lambda: 1024 * int(open('/proc/self/status').read().split('VmData:')[1].split()[0])"
    project.script("m", f"{{'bulk': {bulk}}}", f"{used}\n{limit}")
    assert "the result is over the limit of 50 MB" in project.fails("build")


def test_a_large_result_is_still_verified_and_read_when_a_page_needs_it(project):
    project.script("m", "{'rows': [{'x': x} for x in range(20_000)]}")
    project.build()
    project.write("content/a.md", "# A\n\n{{ m.rows[-1].x }}")
    assert project.build() == [] and "19,999" in project.text()
    project.edit("measure/results/m.json", '{"x": 7}', '{"x": 8}')
    assert "edited by hand" in project.fails("check")


def test_status_mentions_an_upgraded_library_and_a_notebook(project):
    for version in ("1.0", "2.0"):
        project.write(
            "../site-packages/tiny_tools-1.dist-info/METADATA", f"Name: tiny-tools\nVersion: {version}"
        )
        project.write("../site-packages/tiny_tools-1.dist-info/top_level.txt", "tiny")
        project.write("../site-packages/tiny.py", "")
        project.script("m", "{}", "import tiny")
        installed = {"PYTHONPATH": str(project.root.parent / "site-packages")}
        assert project.build(env=installed) == ["m"] * (version == "1.0")
    assert "tiny-tools is now 2.0, and was 1.0 for m" in project.ok("status", env=installed).stdout
    project.write("measure/explore.ipynb", "{}")
    assert "measure/explore.ipynb: a notebook is not run here; move it to content/" in project.ok().stdout


def test_a_result_says_nothing_of_its_owner(built):
    stored = built.read("measure/results/m.json")
    assert not [
        word for word in (getpass.getuser(), socket.gethostname(), str(built.root.parent)) if word in stored
    ]


def test_a_changed_row_is_one_line_of_the_diff(project):
    project.script("m", "{'rows': [{'x': x, 'y': x} for x in range(9)]}")
    project.build()
    assert '     {"x": 4, "y": 4},' in project.read("measure/results/m.json").splitlines()


@pytest.mark.parametrize(
    ("returns", "message"),
    [
        ("[1]", "m.py:3: m failed: measure() returned a list"),
        ("{'s': {1}}", "m.py:3: m failed: 's' is a set"),
        ("1 / 0", "m.py:3: m failed: ZeroDivisionError"),
        ("exit(0)", "m.py:3: m failed: SystemExit"),
        ("__import__('os').kill(0, 9)", "m.py:2: m was killed by signal 9"),
    ],
)
def test_a_bad_script_leaves_the_result_and_the_site(built, returns, message):
    before = built.snapshot(), built.snapshot("measure/results")
    built.script("m", returns)
    errors = built.fails("build")
    assert message in errors
    assert ("Traceback" in errors) == ("Error" in message or "Exit" in message)
    assert "measurepress_worker" not in errors
    assert (built.snapshot(), built.snapshot("measure/results")) == before


DAMAGE = {
    "cut short": lambda text: text[: len(text) // 2],
    "edited by hand": lambda text: text.replace("41.5", "99.9"),
    "merge conflict": lambda text: f"{{\n<<<<<<< HEAD\n{text[:-9]}\n=======\n>>>>>>> x\n",
    "damaged": lambda text: "[]",
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_result_is_never_published(built, kind):
    built.write("measure/results/m.json", DAMAGE[kind](built.read("measure/results/m.json")))
    errors = built.fails("build", "--no-measure")
    assert errors.startswith("measure/results/m.json:") and kind in errors
    assert built.build() == ["m"]
    assert "It ran at 41.5." in built.text()


def test_a_newer_format_is_refused_and_kept(built):
    built.edit("measure/results/m.json", '"format": ', '"format": 9')
    before = built.read("measure/results/m.json")
    assert "upgrade measurepress" in built.fails("measure", "--force")
    assert built.read("measure/results/m.json") == before


def test_a_build_lists_the_published_values_that_changed(built):
    built.script("m", "{'best': 50.21, 'private': 7}")
    assert "content/a.md:3: m.best: 41.5 -> 50.2\n" in built.ok("build").stdout


def test_values_lists_what_an_editor_can_use(project):
    project.script("m", "{'best': 41.5, 'rows': [{'x': 1}, {'x': 2}]}")
    project.build()
    assert (
        project.ok("values").stdout
        == "# measure/m.py\nm.best = 41.5\nm.rows = a table of 2 rows\n    x: 1, 2\n\n"
    )


def drifting(project, declarations):
    """A script that reads something untracked, as a timing does: here, a variable of the machine."""
    returns = "{'n': float(os.environ.get('SLURM_LEVEL', 100)), 'k': 1}"
    project.script("m", returns, f"{declarations}\nimport os")
    project.write("content/a.md", '# A\n\n[Low]{check="m.n < 103"}')
    project.build()


def level(number):
    return {"SLURM_LEVEL": str(number)}


def test_reproduce_compares_within_the_tolerance_and_changes_nothing(project):
    drifting(project, "TOLERANCE = 0.05")
    before = project.snapshot(".")
    output = project.ok("reproduce", env=level(102)).stdout
    assert "m.n: stored 100.0, new 102.0" in output and "All 1 claims hold" in output
    assert "content/a.md:3: the claim 'Low' is false" in project.fails("reproduce", "m", env=level(104))
    assert "measure/m.py:1: m.n was 100.0 and is now 90.0" in project.fails("reproduce", env=level(90))
    assert project.snapshot(".") == before


def test_reproduce_is_strict_by_default(project):
    drifting(project, "")
    assert "m.n was 100.0 and is now 100.1" in project.fails("reproduce", env=level(100.1))


def test_reproduce_asks_for_identity_here_and_for_the_comparable_values_elsewhere(project):
    project.write(
        "measure/m.py",
        """
        import os, time
        TIMINGS = ["seconds"]
        COMPARABLE = {"rows.loss": {"absolute": 0.1}}
        def measure(provenance):
            provenance["precision"] = os.environ.get("PRECISION", "bf16")
            drift = float(os.environ.get("SLURM_LEVEL", 0))
            return {"seconds": time.time(), "rows": [{"loss": 2 + drift, "vector": [99 * drift]}]}
        """,
    )
    project.script("best", "{'loss': m['rows'][0]['loss']}", "COMPARABLE = {'loss': 0.1}", "m")
    project.write("content/a.md", "# A\n\n{{ m.rows[0].loss }}")
    project.build()
    assert "precision bf16" in project.text()
    assert "m: 2 values, 2 identical" in project.ok("reproduce").stdout
    assert "best.loss was 2.0 and is now 2.000000001" in project.fails("reproduce", env=level(1e-9))
    elsewhere = {"PRECISION": "float32"}
    output = project.ok("reproduce", env=elsewhere | level(0.05)).stdout
    assert "although the environment variable PRECISION changed" in output
    assert "m.py:4: m.rows[0].loss was 2.0 and is now 2.15" in project.fails(
        "reproduce", env=elsewhere | level(0.15)
    )
    project.edit("measure/m.py", '"rows.loss"', '"rows.los"')
    assert "names 'rows.los', which the result lacks; did you mean 'rows.loss'?" in project.fails("reproduce")


def test_a_processor_whose_instructions_are_hidden_is_other_hardware(project):
    before = "import torch\nCOMPARABLE = {'one': 0}"
    project.script("m", "{'one': 1, 'rounding': torch.backends.cpu.get_cpu_capability()}", before)
    project.ok("measure")
    output = project.ok("reproduce", env={"ATEN_CPU_CAPABILITY": "default"}).stdout
    has_any_to_hide = project.value("m")["rounding"] != "DEFAULT"
    assert ("as the hardware differs" in output) == has_any_to_hide

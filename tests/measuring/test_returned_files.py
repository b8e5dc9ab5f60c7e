import pytest

SWEEP = """
SWEEP = {"k": [1, 2]}
def measure(k, files):
    (files / "w.bin").write_bytes(bytes([k]))
    return {"rows": [{"weights": files / "w.bin"}]}
"""


def stored(project):
    return project.snapshot("measure/results/files")


def test_the_same_figure_and_image_give_the_same_bytes(project):
    project.write(
        "measure/m.py",
        """
        import numpy
        from matplotlib.figure import Figure
        from PIL import Image
        def measure():
            light, heavy = Figure(), Figure()
            axes = light.subplots()
            axes.plot([1, 3], marker="o", label="$x^2$")
            heavy.subplots().plot(*numpy.random.default_rng(0).random((2, 9000)), "o")
            return {"figure": light, "axes": axes, "heavy": heavy, "image": Image.new("RGB", (3, 2), "red")}
        """,
    )
    project.build()
    names = {key: value["$file"] for key, value in project.value("m").items()}
    assert [name[-4:] for name in names.values()] == [".svg", ".svg", ".png", ".png"]
    assert set(stored(project)) == set(names.values()) and names["figure"] == names["axes"]
    assert "m: 4 values, 4 identical" in project.ok("reproduce").stdout
    assert not [path for path in project.snapshot() if any(name[:20] in path for name in names.values())]


def test_a_missing_or_altered_file_makes_its_point_stale_and_orphans_go(project):
    project.write("measure/m.py", SWEEP)
    project.script(
        "total", "{'n': sum(row['rows'][0]['weights'].read_bytes()[0] for row in m)}", parameters="m"
    )
    project.build()
    before = stored(project)
    assert sorted(before.values()) == [b"\1", b"\2"] and project.value("total") == {"n": 3}
    one, two = (f"measure/results/files/{name}" for name in sorted(before, key=before.get))
    project.write(one, b"other")
    assert f"{one} was altered" in project.fails("check")
    assert project.build() == ["m (k=1)"]
    (project.root / two).unlink()
    assert project.build() == ["m (k=2)"] and stored(project) == before
    project.write("measure/results/files/README.md", "mine")
    project.edit("measure/m.py", "[1, 2]", "[2]")
    project.build()
    assert sorted(stored(project).values()) == [b"\2", b"mine"]


def test_a_finished_points_file_outlasts_a_failed_sweep(project):
    project.write(
        "measure/m.py", SWEEP.replace("bytes([k])", "bytes([k]) if k == 1 else open('two', 'rb').read()")
    )
    project.fails("build", "-j1")
    project.write("two", b"\2")
    assert project.build() == ["m (k=2)"] and len(stored(project)) == 2


@pytest.mark.parametrize(
    ("returns", "message"),
    [
        ("{'f': pathlib.Path('measure/m.py')}", "'f' is a path outside `files`"),
        ("{'f': files / 'never.png'}", "'f' is the path of no file (never.png)"),
        (
            "{'n': open(files / 'big', 'wb').truncate(25_000_001), 'f': files / 'big'}",
            "'f' is over the limit of 25 MB",
        ),
        ("{'f': {'$file': '../../../secret'}}", "'f' has the key '$file'"),
        (
            "{'n': open('content/plot.png', 'w')}",
            "writes content/plot.png, where it would go stale unnoticed; return the figure",
        ),
        ("{'n': os.system('echo > content/plot.svg')}", "writes content/plot.svg"),
    ],
)
def test_a_file_that_cannot_be_part_of_the_result_is_refused(project, returns, message):
    project.script("m", returns, "import os, pathlib", "files")
    assert message in project.fails("build")
    assert not (project.root / "content/plot.png").exists()


def test_a_plot_whose_font_lacks_a_letter_stops_the_build(project):
    before = """
        import warnings
        from matplotlib.figure import Figure
        def plot(title, file=None):
            figure = Figure(figsize=(2, 1))
            figure.suptitle(title)
            return figure.savefig(file) or file if file else figure
        """
    project.script("returned", "warnings.simplefilter('ignore') or {'plot': plot('损失')}", before)
    project.script("formula", "{'plot': plot('$x$ 损')}", before)
    project.script("saved", "{'plot': plot('损失', files / 'a.png')}", before, "files")
    project.script("greek", "{'plot': plot('λ − é')}", before)
    errors = project.fails("measure")
    boxes = "would show boxes in place of letters, for the"
    assert f"'plot' {boxes} font DejaVu Sans has no '损'; name a font" in errors
    assert f"'plot' {boxes} math font 'dejavusans' has no '损'" in errors
    assert f"a plot that the script saved {boxes} font DejaVu Sans" in errors
    assert project.value("greek")["plot"]

"""What a page says of where its numbers come from."""

from pathlib import Path

from measurepress.cli import main
from measurepress.measuring.results import Result
from measurepress.pipeline import assemble
from measurepress.project import open_project
from measurepress.publishing.cache import Cache
from workspace import visible_text


class Stored:
    row = {"n": 1, "rows": [{"x": 1}]}  # noqa: RUF012


def result(name, hardware="Chip", versions=(("Python", "3.11"),), **more):
    return Result(name, f"measure/{name}.py", (), versions, hardware, 2, name, (Stored,), False, **more)


def page_with(project, article, *results):
    project.write("content/a.md", article)
    site = assemble(
        open_project(project.root),
        {each.name: each for each in results},
        Cache(Path(project.root / ".cache")),
    )
    assert site.problems == []
    return visible_text(site.outputs()["a.html"][1]().decode())


def test_a_machine_and_its_versions_are_given_once_unless_they_differ(project):
    old, new = (("Python", "3.11"), ("torch", "1.0")), (("Python", "3.11"), ("torch", "2.0"))
    results = (
        result("a"),
        result("b", versions=old, note="precision bf16"),
        result("c", versions=new),
        result("d", "GPU"),
    )
    text = page_with(project, "{{ a.n }}, {{ b.n }}, {{ c.n }}, {{ d.n }}", *results)
    assert text.partition("Where the numbers come from ")[2].split(" Ran on ") == [
        "Ran on Chip, with Python 3.11, torch 1.0. measure/a.py ran for 2.0 s. Redo it: measurepress reproduce a"
        " measure/b.py ran for 2.0 s. Set-up: precision bf16. Redo it: measurepress reproduce b",
        "Chip, with Python 3.11, torch 2.0. measure/c.py ran for 2.0 s. Redo it: measurepress reproduce c",
        "GPU, with Python 3.11. measure/d.py ran for 2.0 s. Redo it: measurepress reproduce d",
    ]


def test_saved_outputs_are_never_called_measured_and_an_accepted_edit_shows(project):
    text = page_with(
        project, '```table\ndata: book.rows\n```\n[So]{check="book.n > 0"}', result("book", origin="saved")
    )
    assert "Table 1. As saved" in text and "which was not run for this page" in text
    assert not any(word in text for word in ("Measured", "Chip", "reproduce"))
    assert "edited since" in page_with(project, "{{ m.n }}", result("m", is_edited=True))


def test_an_import_shows_its_note_also_behind_a_script(project):
    project.write(
        "pyproject.toml", '[tool.measurepress.imports]\nruns = { path = "runs.csv", note = "8 <b> cards" }'
    )
    project.write("runs.csv", "x\n1\n2\n")
    project.script("total", "{'n': len(runs)}", parameters="runs")
    project.write("content/a.md", "# A\n\n```table\ndata: runs\n```")
    project.write("content/b.md", "# B\n\n{{ total.n }}")
    assert main([], project.root) == 0
    assert "Table 1. Imported Where the numbers come from Imported as runs: 8 <b> cards" in project.text()
    assert not any(word in project.text() for word in ("Measured", "Ran on", "reproduce"))
    project.edit("pyproject.toml", "8 <b>", "16")
    assert main([], project.root) == 0
    assert all("Imported as runs: 16 cards" in project.text(page) for page in ("a.html", "b.html"))

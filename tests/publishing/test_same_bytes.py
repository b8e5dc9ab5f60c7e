"""The same sources give the same site, however it was reached."""

import os
import random
import shutil
import time

import pytest

from measurepress.cli import main

NAMES = ["a", "b", "index", "sub/c", "sub/deep/é d", "404"]
PIECES = [
    "Plain *words*.",
    "It is {{ m.n }}.[^n]\n\n[^n]: A note.",
    "As found [@key].",
    "![x](/pic.png)",
    "[Other](/a.md#part)",
    "## Part",
    "```python\nx = 1\n```",
    "$x^{ {{ m.n }} }$",
    "```chart\nkind: bar\ndata: m.rows\nx: x\ny: x\ncolor: name\n```",
    "```chart\nkind: bar\ndata: m.rows | reverse\nx: x\ny: x\ncolor: name\n```",
    "::: explorable\n```controls\non: {switch: off}\n```\n{{ m.n if on else 0 }}\n:::",
]


def write_article(project, rng):
    front = f"title: T{rng.randrange(3)}\nsummary: S {{{{ m.n }}}}\ndate: 2026-01-0{rng.randint(1, 3)}"
    body = "\n\n".join(rng.sample(PIECES, rng.randint(0, 3)))
    project.write(
        f"content/{rng.choice(NAMES)}.md", f"---\n{front}\ndraft: {rng.random() < 0.15}\n---\n{body}"
    )


def some_article(project, rng):
    return rng.choice(sorted(project.root.glob("content/**/*.md")) or [project.write("content/a.md", "")])


def rename_article(project, rng):
    (target := project.root / f"content/{rng.choice(NAMES)}.md").parent.mkdir(parents=True, exist_ok=True)
    some_article(project, rng).replace(target)


def write_script(project, rng):
    rows = [{"x": rng.randrange(3), "name": name} for name in rng.sample("pqr", 2)]
    project.script("m", repr({"n": rng.randrange(3), "rows": rows}))


def write_settings(project, rng):
    url = rng.choice(["", "https://example.org/x"])
    project.write("pyproject.toml", f"[tool.measurepress]\nurl = '{url}'\nseries = {rng.sample('pqr', 1)}")


CHANGES = [
    *[write_article] * 5,
    rename_article,
    write_script,
    write_settings,
    lambda project, rng: some_article(project, rng).unlink(),
    lambda project, rng: project.write("content/pic.png", str(rng.random())),
    lambda project, rng: project.write("content/references.bib", f"@misc{{key, title={{T{rng.random()}}}}}"),
    lambda project, rng: project.write("templates/css/99.css", f"/* {rng.randrange(2)} */"),
    lambda project, rng: shutil.rmtree(
        project.root / rng.choice(["templates", ".cache"]), ignore_errors=True
    ),
]


@pytest.mark.long
@pytest.mark.parametrize("seed", range(4))
def test_incremental_equals_cold_after_random_changes(project, tmp_path, capsys, seed):
    rng, successes = random.Random(seed), 0
    write_script(project, rng)
    project.write("content/pic.png", "")
    project.write("content/references.bib", "@misc{key, title={T}}")
    for step in range(40):
        rng.choice(CHANGES)(project, rng)
        before = project.snapshot()
        outcome = main([], project.root), capsys.readouterr().err
        cold = project.clone(tmp_path / f"cold{step}")
        done = cold.run("--no-measure")  # in a process of its own, which no earlier build can help
        assert (done.returncode, done.stderr) == outcome
        assert project.snapshot() == (before if outcome[0] else cold.snapshot())
        successes += not outcome[0]
        if outcome[0] and rng.random() < 0.7:
            project.write("content/a.md", "# A\n## Part")
    assert successes > 20


def test_an_edit_is_seen_although_it_keeps_the_size_and_the_date(project):
    file = project.write("content/a.md", "# A\n\nIt is 1.")
    before = file.stat()
    time.sleep(0.1)  # a file that was saved just now is read in any case
    project.build()
    file.write_text("# A\n\nIt is 2.")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    project.build()
    assert "It is 2." in project.text()


def test_any_folder_time_zone_locale_or_hash_seed(project, tmp_path):
    write_script(project, random.Random(0))
    project.write("pyproject.toml", "[tool.measurepress]\nurl = 'https://example.org'")
    project.write("content/pic.png", "")
    project.write("content/references.bib", "@misc{key, title={Tü}}")
    for name in NAMES[:5]:
        project.write(f"content/{name}.md", "---\ndate: 2026-03-01\n---\n# É\n\n" + "\n\n".join(PIECES))
    project.build(env={"TZ": "Pacific/Kiritimati", "PYTHONHASHSEED": "1"})
    other = project.clone(tmp_path / "ünder here" / ".hidden")
    other.build(env={"TZ": "America/Adak", "LC_ALL": "C", "PYTHONHASHSEED": "2"})
    assert other.snapshot() == project.snapshot()

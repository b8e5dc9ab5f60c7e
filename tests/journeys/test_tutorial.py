"""Follows docs/tutorial.md, from the step after the install."""

import re
import runpy
import shlex
from statistics import fmean

from workspace import REPOSITORY, Workspace

STEP = re.compile(r"(?ms)^(`{3,})(\w+) ?(\S*)( \(continued\))?\n(.*?)^\1$")


def follow_tutorial(project):
    """Returns the project that the reader ends with."""
    _install, *steps = STEP.findall((REPOSITORY / "docs/tutorial.md").read_text())
    for _, language, path, is_continued, text in steps:
        if language != "sh":
            project.write(path, (project.read(path) + "\n" + text if is_continued else text).encode())
            continue
        for program, *arguments in map(shlex.split, text.splitlines()):
            if program == "cd":
                project = Workspace(project.root / arguments[0])
            elif program == "git":
                project.git(*arguments)
            elif arguments[0] == "preview":
                with project.start(*arguments, "--port", "0") as preview:
                    assert any(line.startswith("Preview at") for line in preview.stdout)
                    preview.terminate()
            else:
                assert program == "measurepress"
                project.ok(*arguments)
    return project


def test_the_tutorial_ends_with_a_published_page_whose_claim_can_fail(project):
    site = follow_tutorial(project)
    text = site.text("ridge.html")
    measure = runpy.run_path(str(site.root / "measure/ridge.py"))["measure"]
    plain, ridge = (
        fmean(measure(name, 25, seed)["error"] for seed in range(5)) for name in ("plain", "ridge")
    )
    assert f"misses the true weights by {plain:.2f} on average" in text
    assert f"It lowers the error by {plain - ridge:.2f} (95% interval" in text
    assert f"With 25 examples, the error is {plain:.2f} without the penalty, and {ridge:.2f} with it" in text
    assert f"<strong>{ridge:.2f} <span>± " in site.read("site/ridge.html")
    assert site.git("status", "--porcelain").stdout == ""

    published = site.snapshot()
    site.edit("measure/ridge.py", "penalty = 20", "penalty = -5")
    assert "the claim 'ridge does better' is false" in site.fails("build")
    assert site.snapshot() == published

"""This repository, as its editors and its publisher meet it."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from measurepress.measuring.storage.runs import Run
from measurepress.measuring.storage.store import Store
from measurepress.project import open_project
from workspace import REPOSITORY, our_site


@pytest.fixture
def site(tmp_path):
    return our_site(tmp_path / "clone")


def launch(site, *arguments, without):
    """Runs build.py on a machine that lacks some packages."""
    shutil.copy(REPOSITORY / "build.py", site.root)
    for folder in ("build", "templates"):
        shutil.copytree(REPOSITORY / folder, site.root / folder, dirs_exist_ok=True)
    for name in without.split():
        blocker = site.write(f"../.blocked/{name}.py", f"raise ModuleNotFoundError(name={name!r})")
    environment = {**os.environ, "PYTHONPATH": str(blocker.parent)}
    command = [sys.executable, site.root / "build.py", *arguments]
    return subprocess.run(command, cwd=site.root.parent, env=environment, capture_output=True, text=True)


def test_an_editor_without_torch_publishes_a_sentence(site):
    committed = site.snapshot("measure"), site.snapshot("content/.stills")
    site.edit("content/order-blind.md", "One caution.", "A word of caution.")
    site.edit(
        "content/build-it-yourself.ipynb", "That is all of attention.", "Attention is no more than that."
    )
    done = launch(site, without="torch IPython matplotlib")
    assert re.fullmatch(r"Built 4 articles into site/: \d+ files changed.\n", done.stdout), done.stderr
    assert "A word of caution." in site.text("order-blind.html")
    assert "Attention is no more than that." in site.text("build-it-yourself.html")
    assert (site.snapshot("measure"), site.snapshot("content/.stills")) == committed

    site.edit("measure/lab/model.py", ".relu_()", ".tanh()")
    done = launch(site, without="torch")
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert (
        "measure/lab/model.py changed, but 'torch' is not installed; install it (pip install torch)"
        in done.stderr
    )
    assert site.snapshot("measure/results") == {
        p[8:]: d for p, d in committed[0].items() if p.startswith("results/")
    }


def test_a_missing_dependency_is_one_line(site):
    done = launch(site, without="markdown")
    assert (done.returncode, done.stderr) == (
        1,
        "the package 'markdown' is missing; install it with: pip install -e .\n",
    )


def test_swapping_rope_and_alibi_fails_a_claim(site, ours):
    shutil.copytree(ours.root / ".cache", site.root / ".cache")  # which spares the other articles
    store, swapped = Store(open_project(site.root)), {"RoPE": "ALiBi", "ALiBi": "RoPE"}
    runs = store.read("length").runs
    values = {(run.params["scheme"], run.params["seed"]): run.value for run in runs}
    labels = [(swapped.get(run.params["scheme"], run.params["scheme"]), run.params["seed"]) for run in runs]
    wrong = [Run.of(values[label], **run.facts) for label, run in zip(labels, runs, strict=True)]
    store.write("length", wrong)
    assert re.search(r"position-schemes.md:\d+: the claim 'ALiBi stays level' is false", site.fails())
    assert not (site.root / "site").exists()


def test_one_more_seed_leaves_the_trained_models_fresh(site):
    site.edit("measure/train.py", '"seed": [0, 1, 2]', '"seed": [0, 1, 2, 3]')
    status = site.ok("status").stdout
    assert re.search(r"(?m)^train +stale at 7 of 28 points", status) and re.search(
        r"(?m)^order +fresh", status
    )


def test_the_second_article_meets_its_brief(ours):
    html = ours.read("site/position-schemes.html")
    assert html.count("<h2 id=") == 8 and html.count('<li id="ref:') >= 12
    assert html.count('class="explorable"') >= 3 and html.count('class="claim"') >= 12
    assert sum(map(len, ours.snapshot("measure/results").values())) < 3_000_000

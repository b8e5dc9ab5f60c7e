"""`preview --measure`, as the author who edits a script sees it."""

import json
import re

import pytest
from playwright.sync_api import expect

from workspace import wait_until

# Each point says that it has started, outside the project, and the second waits to be let through.
GATED = """
import os, time
from helper import FACTOR
SWEEP = {"n": [1, 2]}
ALONE = True
def measure(n):
    os.write(os.open(%r, os.O_WRONLY | os.O_APPEND), f"{n}x{FACTOR} ".encode())
    while n == 2 and FACTOR == 10:
        print("step 1/2")
        time.sleep(0.05)
    return {"v": n * FACTOR}
"""


@pytest.fixture
def preview(project):
    project.script("m", "{'n': 21}")
    project.write("content/a.md", "# A\n\nIt is {{ m.n }} today.")
    project.write("content/b.md", "# B\n\nNo numbers.")
    with project.preview("--measure") as address:
        yield address


def test_a_save_is_measured_and_stored_and_a_failure_shows_where_it_matters(
    project, preview, visit, tmp_path
):
    page = visit(preview + "a.html")
    other = page.context.new_page()
    other.goto(preview + "b.html")
    expect(page.get_by_text("It is 21 today.")).to_be_visible()

    tries = tmp_path / "tries"
    project.script(
        "m", "{'n': 1 / 0}", before=f"open({str(tries)!r}, 'a').write('x')\nopen('scratch.txt', 'w')"
    )
    errors = page.locator("#preview-errors")
    expect(errors).to_contain_text("measure/m.py:4: m failed: ZeroDivisionError")
    expect(errors).to_contain_text("return {'n': 1 / 0}")
    expect(page.locator("#preview-banner")).to_contain_text("These numbers are stale")
    for old, new in [("today", "now"), ("now", "still")]:
        project.edit("content/a.md", old, new)
        expect(page.get_by_text(f"It is 21 {new}.")).to_be_visible()
    expect(errors).to_contain_text("ZeroDivisionError")
    expect(other.locator("#preview-panel")).to_be_hidden()
    assert tries.read_text() == "x"

    project.write("data.txt", "4")
    project.script("m", "{'n': int(open('data.txt').read())}")
    expect(page.get_by_text("It is 4 still.")).to_be_visible()
    expect(page.locator("#preview-panel")).to_be_hidden()
    project.write("data.txt", "five")
    expect(errors).to_contain_text("ValueError")
    project.write("data.txt", "5")
    expect(page.get_by_text("It is 5 still.")).to_be_visible()
    assert project.value("m") == {"n": 5}
    project.ok("check")


def test_a_save_cancels_the_run_that_it_outdates_and_finished_points_are_kept(
    project, preview, visit, tmp_path
):
    started = tmp_path / "started"
    started.touch()
    project.write("measure/helper.py", "FACTOR = 10")
    project.write("measure/s.py", GATED % str(started))
    project.write("content/b.md", "# B\n\nThe sum is {{ s | column('v') | sum }}.")
    page = visit(preview + "b.html")
    expect(page.locator("#preview-banner")).to_contain_text(re.compile("s: 1 of 2 points done.*step 1/2"))
    project.edit("content/b.md", "sum is", "total is")
    project.edit("measure/s.py", "[1, 2]", "[1, 3, 2]")
    wait_until(lambda: started.read_text() == "1x10 2x10 3x10 2x10 ")
    project.write("measure/helper.py", "FACTOR = 100")
    expect(page.get_by_text("The total is 600.")).to_be_visible()
    assert started.read_text() == "1x10 2x10 3x10 2x10 1x100 3x100 2x100 "


def test_a_notebook_that_is_a_draft_is_run_too(project, preview, visit):
    def save(code):
        texts = [("raw", "---\ndraft: true\n---"), ("code", code), ("markdown", "It gave {{ x }}.")]
        cells = [{"cell_type": kind, "source": text, "metadata": {}} for kind, text in texts]
        project.write("content/n.ipynb", json.dumps({"nbformat": 4, "metadata": {}, "cells": cells}))

    save("x = 6 * 7")
    page = visit(preview + "n.html", allowed="404")
    expect(page.get_by_text("It gave 42.")).to_be_visible()
    save("x = 0\nwhile True: pass")
    expect(page.locator("#preview-banner")).to_contain_text("n: 0% done")
    save("x = 6 * 8")
    expect(page.get_by_text("It gave 48.")).to_be_visible()

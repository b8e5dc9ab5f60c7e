"""The folder for a paper holds what the articles show, or the command fails and leaves it as it was."""

import io

import pypdfium2
import pytest
from PIL import Image

from workspace import Workspace

ARTICLE = """
# Trial

```controls
scale:
  slider: [1, 2, 3]
  start: 2
```

```let
gain: trial.gain * scale
rows: trial.rows
```

[It helps]{check="trial.gain > 0"}.

```table
id: results
data: trial.rows
```
"""
FIGURES = """
```chart
id: curve
kind: line
data: trial.rows
x: step
y: loss
caption: A caption.
```

```figure
id: dial
file: dial.svg
caption: A caption.
```

```figure
id: photo
file: photo.png
```

```figure
file: dial.svg
```
"""
DIAL = """<svg viewBox="0 0 340 100">
<rect width="170" height="50" fill="var(--accent)"/><text y="80">At {{ gain }}</text>
</svg>"""


def write_trial(project, article):
    project.script("trial", "{'gain': 1.25, 'rows': [{'step': 1, 'loss': 0.5}, {'step': 2, 'loss': -0.25}]}")
    project.write("content/posts/trial.md", article)
    project.write("content/posts/dial.svg", DIAL)
    Image.new("RGBA", (900, 300)).save(project.root / "content/posts/photo.png")
    project.ok("measure")


@pytest.fixture(scope="module")
def published(tmp_path_factory, with_chrome):
    project = Workspace(tmp_path_factory.mktemp("published"))
    project.write("pyproject.toml", '[tool.measurepress]\nexport = "paper"')
    write_trial(project, ARTICLE + FIGURES)
    project.ok("build", env=with_chrome)
    return project


@pytest.fixture
def editor(published, tmp_path):
    """A clone, on a machine without Chrome."""
    return published.clone(tmp_path / "clone")


def test_values_and_tables_read_as_the_page_opens(published):
    values = published.read("paper/posts/trial/values.tex")
    assert values.endswith("\\measuredDefine{posts/trial}{gain}{2.5}%\n")
    assert published.read("paper/posts/trial/results.tex").splitlines()[1:] == [
        r"\begin{tabular}{rr}",
        r"\toprule",
        r"step & loss \\",
        r"\midrule",
        r"1 & 0.5 \\",
        r"2 & \ensuremath{-}0.25 \\",
        r"\bottomrule",
        r"\end{tabular}%",
    ]


def test_figures_are_vectors_on_white_the_size_of_a_column(published):
    files = published.snapshot("paper/posts/trial")
    assert {name for name in files if ".tex" not in name} == {
        f"{name}.{kind}" for name in ("curve", "dial", "photo") for kind in ("pdf", "png")
    }
    for name, words, inches in (("curve", "loss", 3.25), ("dial", "At 2.5", 3.25), ("photo", "", 6.75)):
        (page,) = pypdfium2.PdfDocument(files[f"{name}.pdf"])
        text = page.get_textpage().get_text_range()
        assert words in text and "caption" not in text and len(text) < 80
        assert page.get_width() / 72 == pytest.approx(inches, abs=0.02)
        assert (name == "photo") == any(isinstance(each, pypdfium2.PdfImage) for each in page.get_objects())
        png = Image.open(io.BytesIO(files[f"{name}.png"]))
        assert png.width / png.info["dpi"][0] == pytest.approx(inches, abs=0.01)
        assert png.convert("RGBA").getpixel((png.width - 1, 0)) == (255, 255, 255, 255)
    dial = Image.open(io.BytesIO(files["dial.png"])).convert("RGB")
    assert dial.getpixel((20, 20)) == (0x1A, 0x5F, 0xA0) and dial.height < dial.width / 3


def test_another_folder_gets_the_same_bytes(editor, with_chrome):
    editor.ok("export", "again", env=with_chrome)
    assert editor.snapshot("again") == editor.snapshot("paper")


def test_an_editor_without_chrome_builds_until_a_figure_changes(editor):
    editor.edit("content/posts/trial.md", "A caption.", "Other words.")
    editor.edit("content/posts/trial.md", "# Trial", "# Renamed\n\nMore words.")
    for path in ("content/posts/dial.svg", "paper/posts/trial/values.tex"):  # as git gives them on Windows
        editor.edit(path, "\n", "\r\n")
    assert "Exported 1 article into paper/: nothing changed." in editor.ok("build").stdout
    editor.ok("check")
    before = editor.snapshot("paper"), editor.snapshot()
    editor.edit("content/posts/trial.md", "start: 2", "start: 3")
    errors = editor.fails("build")
    assert errors.startswith("content/posts/trial.md:") and "must be drawn anew for the export" in errors
    assert (editor.snapshot("paper"), editor.snapshot()) == before


def test_check_names_each_file_that_is_behind(editor):
    editor.edit("content/posts/trial.md", "id: results", "id: scores")
    editor.edit("paper/posts/trial/values.tex", "{2.5}", "{2.6}")
    editor.edit("content/posts/dial.svg", "170", "171")
    curve = editor.root / "paper/posts/trial/curve.pdf"
    curve.write_bytes(curve.read_bytes().replace(b"/Page", b"/Pago", 1))
    assert [
        line.partition(";")[0].removeprefix("paper/posts/trial/")
        for line in editor.fails("check").splitlines()
    ] == [
        "curve.pdf: this file is behind the article",
        "dial.pdf: this file is behind the article",
        "dial.png: this file is behind the article",
        "results.tex: this file is no longer exported",
        "scores.tex: this file is missing",
        "values.tex: this file is behind the article",
    ]


def test_a_stale_result_or_a_false_claim_exports_nothing(editor):
    before = editor.snapshot("paper")
    editor.edit("measure/trial.py", "1.25", "-1.25")
    assert "trial" in editor.fails("export", "paper") and editor.value("trial")["gain"] == 1.25
    editor.ok("measure")
    assert "content/posts/trial.md:" in editor.fails("export", "paper")
    editor.fails("export", "new")
    assert editor.snapshot("paper") == before and not (editor.root / "new").exists()


def test_only_our_own_files_are_replaced_or_removed(project):
    write_trial(project, ARTICLE)
    project.write("content/other.md", "# Other")
    project.write("content/draft.md", "---\ndraft: true\n---\n# Draft")
    project.write("paper/posts/trial/results.tex", "mine")
    assert "results.tex: the build needs this name but did not write" in project.fails("export", "paper")
    assert project.snapshot("paper") == {"posts/trial/results.tex": b"mine"}
    project.edit("content/posts/trial.md", "id: results", "id: scores")
    project.ok("export", "paper")
    project.edit("content/posts/trial.md", "id: scores", "")
    (project.root / "content/other.md").rename(project.root / "content/third.md")
    project.ok("export", "paper", "content/posts/trial.md")
    ours = {".measurepress-files", "posts/trial/values.tex"}
    assert project.snapshot("paper").keys() == ours | {"posts/trial/results.tex", "other/values.tex"}
    project.ok("export", "paper")
    assert project.snapshot("paper").keys() == ours | {"posts/trial/results.tex", "third/values.tex"}

    assert "there is no article 'thrid'; did you mean 'third'?" in project.fails("export", "paper", "thrid")
    assert "a draft is not exported" in project.fails("export", "paper", "draft")
    assert "overlaps site/; give it its own" in project.fails("export", "site/paper")
    project.write("content/third.md", "# Third\n\n```table\nid: Values\ndata: trial.rows\n```")
    assert "third.md:3: the export already has a file values.tex" in project.fails("export", "paper")


def test_a_paper_can_quote_what_an_uncertainty_is(project):
    runs = "data: trial.rows\nspread: step"
    write_trial(project, f"# A\n\n```table\nid: means\n{runs}\n```\n\n```table\n{runs}\n```")
    project.ok("export", "paper")
    assert project.read("paper/posts/trial/values.tex").endswith(
        "{#1/#2}{#3}}%\n"
        "\\measuredDefine{posts/trial}{means-note}{Mean \\ensuremath{\\pm} standard deviation of 2 runs.}%\n"
    )


def test_a_notebooks_labelled_tables_and_figures_count(project, with_chrome):
    cells = {
        "tbl-frame": "import pandas\nframe = pandas.DataFrame({'top_1': [0.5]}, index=['a&b'])\nframe",
        "tbl-styled": "frame.style.format('{:.0%}')",
        "fig-square": "from PIL import Image\nImage.new('RGB', (200, 200), 'red')",
    }
    code = "".join(f"```{{python}}\n#| label: {label}\n{cell}\n```\n\n" for label, cell in cells.items())
    project.write("content/notes.qmd", f"# Notes\n\n{code}")
    project.ok("measure")
    project.ok("export", "paper", "notes.qmd", env=with_chrome)
    assert " & top\\_1 \\\\\n\\midrule\na\\&b & 0.5 \\\\" in project.read("paper/notes/tbl-frame.tex")
    assert "a\\&b & 50\\% \\\\" in project.read("paper/notes/tbl-styled.tex")
    assert Image.open(project.root / "paper/notes/fig-square.png").getpixel((600, 600))[:3] == (255, 0, 0)

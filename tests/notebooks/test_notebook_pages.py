"""Pages of notebooks that are not run: their saved outputs, options, prose and download."""

import base64
import io
import json
import re

import pandas as pd
import pytest
from PIL import Image

from measurepress.articles.blocks.chart.facets import title_facets
from measurepress.articles.blocks.chart.plot import Plot
from measurepress.cli import main
from measurepress.pipeline import assemble
from measurepress.project import open_project
from measurepress.publishing.cache import Cache
from notebook_writing import as_saved, code, displayed, notebook, printed, raised, text
from workspace import visible_text


@pytest.fixture
def build(project, capsys):
    """Gives the page's HTML, or else the problems."""

    def build(content, name="a.ipynb"):
        project.write(f"content/{name}", content)
        status, errors = main([], project.root), capsys.readouterr().err
        return errors.replace(f"content/{name}", "") if status else project.read("site/a.html")

    return build


def png():
    Image.new("RGB", (400, 200), "red").save(file := io.BytesIO(), "PNG")
    return base64.b64encode(file.getvalue()).decode()


def outputs_of(html):
    return [visible_text(each) for each in re.findall(r'(?s)<div class="output.*?</div>', html)]


def test_saved_outputs_are_marked_and_tidied(build):
    outputs = [
        printed(["\x1b[1;31mred\x1b[0m <b>\n", "10%\r50%\rdone\n"]),
        printed(
            "\r  0%|    | 0/3 [00:00<?, ?it/s]\rEpoch: 100%|████| 3/3 [00:01<00:00,  2.1it/s, loss=1]\n",
            "stderr",
        ),
        printed(
            "/Users/jane/env/lib/site-packages/x/y.py:3: FutureWarning: see C:\\Users\\Jane Doe\\x\n  warn(\n",
            "stderr",
        ),
        *(
            displayed(plain=words)
            for words in (
                "<Axes: xlabel='x'>",
                "[<matplotlib.lines.Line2D at 0x7f00aa00bb00>]",
                "Text(0.5, 1.0, 'A')",
                "<Foo at 0x7f00aa00bb00>",
            )
        ),
        displayed(plain="(0.93, <Foo at 0x7f00aa00bb00>)"),
        displayed(
            html="<b>safe</b><script>alert(1)</script><a href='javascript:x()'>link</a>",
            plain="<IPython.core.display.HTML object>",
        ),
        displayed(html="<div id='w'></div><script>draw()</script>", plain="Model(depth=3)"),
        displayed(html="<style>p {}</style>", plain="<IPython.core.display.HTML object>"),
        raised("OSError", "no /home/jane/x", "File /home/jane/a.py"),
    ]
    html = build(as_saved(code("plot()", *outputs, displayed(png=png(), html="<script>x</script>"))))
    assert outputs_of(html) == [
        "red <b> done",
        "FutureWarning: see ~\\x",
        "(0.93, <Foo>)",
        "safelink",
        "Model(depth=3)",
        "OSError: no ~/x",
    ]
    assert not re.search(
        "(?i)jane|alert|javascript:|Measured",
        visible_text(html) + html.partition("<article")[2].partition("</article")[0].replace('"measured', ""),
    )
    assert "As saved" in html
    assert re.search(r'<figure class="figure">.*<img src="assets/\w+.png"', html)


def test_what_only_resembles_noise_is_kept(build):
    objects = "[" + " ".join(["<Cell at 0x7f00aa00bb00>"] * 200) + " 5]"
    outputs = (
        printed("loaded at 0x00400000 in 50%|60% of runs/s"),
        displayed(plain="<class 'int'>"),
        displayed(plain=objects),
    )
    html = build(as_saved(code("look()", *outputs), code("#| output: asis\nsay()", printed("*so* {{ x }}"))))
    assert outputs_of(html) == [
        "loaded at 0x00400000 in 50%|60% of runs/s",
        "<class 'int'>",
        "[" + "<Cell> " * 200 + "5]",
        "so {{ x }}",
    ]


def test_long_output_folds(build):
    html = build(as_saved(code("count()", printed("".join(f"line {number}\n" for number in range(100))))))
    assert re.search(
        r"(?s)line 5</samp></pre><details><summary>88 more lines</summary>.*</details>.*line 94", html
    )


def test_data_frames_keep_their_labels_and_highlights(build):
    frame = pd.DataFrame({"g": ["a", "a"], "k": ["x", "y"], "v": [1.5, 2.5]})
    frames = [
        frame.groupby(["g", "k"]).agg(["min", "max"]),
        frame.pivot(index="g", columns="k", values="v"),
        pd.DataFrame({"n": range(99)}),
    ]
    html = build(
        as_saved(
            code(
                "show()",
                *(
                    displayed(html=each._repr_html_())
                    for each in [*frames, frame.style.highlight_max(subset="v")]
                ),
            )
        )
    )
    rows = [
        [visible_text(cell) for cell in re.findall("(?s)<t[hd].*?</t[hd]>", row)]
        for row in re.findall("(?s)<tr>(.*?)</tr>", html)
    ]
    assert rows[:5] == [
        ["g", "k", "v min", "v max"],
        ["a", "x", "1.5", "1.5"],
        ["", "y", "2.5", "2.5"],
        ["g \\ k", "x", "y"],
        ["a", "1.5", "2.5"],
    ]
    assert "99 rows × 1 columns" in html
    assert re.search(r'<td style="background-color:[^"]+">2.5', html)


def test_what_is_removed_is_nowhere_in_the_site(build, project):
    html = build(
        as_saved(
            code("secret1", printed("secret2"), tags=["remove-cell"]),
            code("#| include: false\nsecret3", printed("secret4")),
            code("#| echo: false\nsecret5", printed("kept1")),
            code("kept2", printed("secret6"), tags=["remove_output"]),
            code("#| warning: false\nkept3", printed("secret7", "stderr"), printed("kept4")),
            code("#| eval: false\nkept5", printed("secret8")),
            code("kept6", printed("kept7"), tags=["hide-input", "hide-output"]),
            text("secret9", metadata={"tags": ["remove-cell"]}),
            text(
                "kept8 <!-- secret0 --> ![a](attachment:a%20b.png)",
                attachments={name: {"image/png": png()} for name in ("a b.png", "secret1.png")},
            ),
        )
    )
    site = project.snapshot()
    assert not re.search(rb"secret\d", b"".join(site.values()))
    (download,) = (data.decode() for name, data in site.items() if name.endswith(".ipynb"))
    assert re.findall(r"kept(\d)", html) == re.findall(r"kept(\d)", download) == list("12345678")
    assert '"a b.png"' in download
    assert len(re.findall('<details class="cell-(?:code|fold)">', html)) == 2


def test_markdown_reads_as_in_jupyter(build, project):
    project.write("content/b.ipynb", notebook(text("# B\n\n## What's Next?")))
    html = build(
        notebook(
            text("# A\n\n::: note\n<center><b>Open\n\n- item"),
            text("    code\n\n```\nnever closed"),
            text(
                ":::\n\n![dot](attachment:a%20b.png) [on](b.ipynb#What's-Next?) [none]()<style>p {}</style>",
                attachments={"a b.png": {"image/png": png()}},
            ),
        )
    )
    assert re.search(
        r'(?s)<div class="center"><b>Open</b>.*</ul>.*<code>code\n</code>.*<code>never closed',
        html.replace("\n<", "<").replace("code</code>", "code\n</code>"),
    )
    assert 'href="b.html#whats-next"' in html
    assert Image.open(project.root / "site" / re.search(r'<img[^>]* src="(assets/[^"]+)"', html)[1]).size == (
        400,
        200,
    )


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (as_saved(text("One\n\n[x](gone.md)")), ": cell 2, line 3: there is no file content/gone.md"),
        (
            as_saved(text("## A {#a}"), text("\\\n\n## B {#a}")),
            ": cell 3, line 3: the id 'a' is already used in cell 2, line 1",
        ),
        (
            as_saved("#| label: x\n#| ecoh: false\n1"),
            ": cell 2, line 2: unknown cell option 'ecoh'; did you mean 'echo'?",
        ),
        (
            as_saved("x = 1", text("`{python} round(x)`")),
            ": cell 3, line 1: '`{python} round(x)`' is code that",
        ),
        (as_saved("#| echo: flase\n1"), ": cell 2, line 1: 'flase' is neither true nor false"),
        (
            as_saved("x = 1", text("{{ x }}")),
            ": cell 3, line 1: 'x' has no value, for the notebook is not run",
        ),
        (
            as_saved(code("go()", displayed(javascript="draw()"))),
            ": cell 2, line 1: this output needs a script",
        ),
        (
            as_saved(code("go()", displayed(png="x"))),
            ": cell 2, line 1: the outputs that are saved in this cell are damaged",
        ),
        (
            notebook("x <- 1", language="R"),
            ": cell 1, line 1: this notebook has code in R, and only Python is run",
        ),
        (notebook(text("title: A\nrun: false"), "1 / 0"), ": cell 1, line 1: this looks like front matter"),
        (b'{"cells": [\n{', ":2: this notebook is damaged"),
        (b"[1]", ":1: this is JSON, but not a notebook"),
        (b"{\n<<<<<<< a\n=======\n>>>>>>> b\n}", ":2: this is a merge conflict"),
    ],
    ids=lambda each: each[-30:] if isinstance(each, str) else "",
)
def test_a_mistake_names_its_cell_and_line(build, content, problem):
    assert build(content).startswith(problem)


def test_a_mistake_in_a_qmd_file_names_its_line(build):
    source = "---\nrun: false\n---\n````md\n```{python}\n```\n````\n```{python}\n#| label: fig-a\n#| fig-cap: '{{ no }}'\n1\n```\n{{ nor }}\n"
    assert re.findall(r"(?m)^:(\d+): unknown value", build(source, "a.qmd")) == ["13"]


def test_the_preview_shows_what_is_saved_until_the_notebook_is_run(project, tmp_path):
    from measurepress import measuring

    cells = (
        text("---\ndraft: true\n---"),
        code("#| label: fig-a\nscore = 1 / 0", printed("from Jupyter")),
        text("[It is]{check='score > 1'} {{ score }}, as @fig-a shows."),
    )
    project.write("content/a.ipynb", notebook(*cells[1:]))
    project.write("content/draft.ipynb", notebook(*cells))
    opened = open_project(project.root)
    measurements = measuring.assess(opened)
    assert list(measurements.results) == ["a"]
    site = assemble(
        opened, measurements.results, Cache(tmp_path), drafts=True, stale=frozenset(measurements.stale)
    )
    for source in ("a.ipynb", "draft.ipynb"):
        assert re.search(
            "As saved: .* from Jupyter.*It is …, as Figure 1 shows", visible_text(site.body(source).html)
        )


def test_a_notebook_in_the_old_format_is_read(build):
    outputs = [
        {"output_type": "pyout", "text": ["42"], "metadata": {}},
        {"output_type": "stream", "stream": "stdout", "text": ["hi"]},
    ]
    cells = [
        {"cell_type": "raw", "source": ["---\nrun: false\n---"]},
        {"cell_type": "heading", "level": 1, "source": ["Old"]},
        {"cell_type": "code", "input": ["6 * 7"], "outputs": outputs},
    ]
    html = build(json.dumps({"nbformat": 3, "worksheets": [{"cells": cells}]}))
    assert "<title>Old" in html
    assert outputs_of(html) == ["42", "hi"]


def test_sections_that_begin_with_one_hash_stand_below_the_title(build):
    html = build(
        notebook(
            text("<center><h1 align='center'>Title</h1></center>"), text("# One\n\n## Detail"), text("# Two")
        )
    )
    assert re.findall(r"<(h\d)[^>]*>(\w+)", html) == [
        ("h1", "Title"),
        ("h2", "One"),
        ("h3", "Detail"),
        ("h2", "Two"),
    ]


def test_charts_that_were_saved_as_scripts_are_drawn(build, project):
    bars = {
        "data": {"values": [{"n": 3}]},
        "mark": {"type": "bar", "color": "red"},
        "encoding": {"y": {"field": "n", "type": "quantitative"}},
    }
    altair = displayed(
        html=f"<script>(function(spec) {{ vegaEmbed(spec) }})({json.dumps(bars)}, {{}})</script>",
        plain="alt.Chart(...)",
    )
    packed = {"dtype": "i2", "bdata": base64.b64encode(bytes([1, 1, 7, 0])).decode()}
    traces = json.dumps([{"type": "bar", "x": ["p", "q"], "y": packed}])
    layout = json.dumps({"title": {"text": "<b>Per 10<sup>-3</sup></b><br><sup>of <s></sup>"}})
    plotly = displayed(html=f'<script>Plotly.newPlot("a-1", {traces}, {layout})</script>')
    html = build(as_saved(code("draw()", altair, plotly)))
    picture = Image.open(project.root / "site" / re.search(r'<img[^>]* src="(assets/\w+.png)"', html)[1])
    assert (255, 0, 0) in [colour for _, colour in picture.convert("RGB").getcolors(99_999)]
    assert re.search(r"p\W*257\W*q\W*7", visible_text(html))
    assert '<p class="chart-title">Per 10⁻³ of &lt;s&gt;</p>' in html


def test_a_notebook_beside_its_markdown_is_refused_before_it_runs(build, project):
    project.write("content/a.md", "# A")
    assert build(notebook("1 / 0")) == "content/a.md:1: this and  would both be a.html; rename one\n"


def test_the_titles_of_subplots_have_room():
    title = {"text": "Left", "xref": "paper", "x": 0.2, "yref": "paper", "y": 1, "yanchor": "bottom"}
    layout = {"annotations": [title]}
    title_facets(Plot("figure", {}, {}), layout)
    assert layout["margin"]["t"] > 2 * title["font"]["size"]

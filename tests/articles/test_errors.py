"""Each fault stops the build with its line and, where there is one, the nearest right name."""

import pytest

CHART = "```chart\nkind: line\ndata: speed.rows\nx: batch\ny: rate\n%s\n```"
EXPLORABLE = "::: explorable\n```controls\nn:\n  slider: [1, 2, 3]\n```\n%s\n:::"
FAULTS = {
    "a\nIt ran at {{ speed.bset }}.": "2: speed has no 'bset'; did you mean 'best'?",
    "- a\n\n  > b\n  > {{ sped.best }}": "4: unknown value 'sped'; did you mean 'speed'?",
    "{{ speed.best | rond }}": "1: unknown filter 'rond'; did you mean 'round'?",
    "{{ speed.rows }}": "1: speed.rows is a whole table, where a single value is expected",
    "{{ speed.nothing }}": "1: speed.nothing is null, where a single value is expected",
    "{{ speed.rows[2].rate }}": "1: speed.rows has no item 2; it has 2",
    "{{ speed.runs | where(model='smal') }}": "1: no row has model = 'smal'; did you mean 'small'?",
    "{{ speed.runs | one(size=1) }}": "1: 'one' needs exactly one row, but 4 match",
    "{{ speed.best / 0 }}": "1: 'speed.best / 0' divides by zero",
    "{{ speed.best + }}": "1: cannot read the expression",
    "a\n{{ speed.best }\n": "2: this {{ is never closed",
    "a\n\n$$\nx\n\nb": "3: this $$ is never closed",
    "a\n```python\nx": "2: this fence is never closed",
    "a <!-- secret\n\nb": "1: this comment is never closed",
    "a\n\n$$\nx +\n\\frca{1}{2}\n$$": "5: bad math",
    '[Slow]{check="speed.best < 2 * speed.rows[0].rate"}': "1: the claim 'Slow' is false: speed.best < 2 * "
    "speed.rows[0].rate fails, as speed.best is 41.5, (2 * speed.rows[0].rate) is 18, speed.rows[0].rate is 9",
    '[x]{check="speed.best"}': "1: the check 'speed.best' is a single value, not true or false",
    "[x]{check=“1 > 2”}": '1: write a claim as [words]{check="expression"}',
    '[x](https://example.org){check="1 > 2"}': "1: write a claim as",
    CHART % "color: [batch, rate]": "3: Plotly cannot draw this",
    '[x]{chekc="1 > 2"}': "1: write a claim as",
    "a\n[@frist]": "2: unknown citation 'frist'; did you mean 'first'?",
    "a[^nite] b[^note]\n\n[^note]: x": "1: unknown note 'nite'; did you mean 'note'?",
    "a[^n]\n\n[^n]: x\n[^n]: y": "4: the note [^n] is already defined on line 3",
    "a\n\n[^n]: x": "3: the note [^n] is never used",
    "a[^n]\n\n[^n]: x\n\n    ## H": "5: a note cannot hold this heading",
    "---\ntitel: x\n---": "2: unknown front-matter key 'titel'; did you mean 'title'?",
    "---\ntitle: x\ntitle: y\n---": "3: 'title' is already given on line 2",
    "---\ntitle: x\n draft: true\n---": "3: 'draft' is indented",
    "---\ndraft: maybe\n---": "2: 'maybe' is neither true nor false",
    "---\ndate: 2026-02-30\n---": "2: there is no such date",
    "---\ntitle: x\n\nText": "1: the front matter is never closed",
    "a\n[b](aa.md)": "2: there is no file content/aa.md; did you mean 'a.md'?",
    "a\n\n[b][r]\n\n[r]: gone.md": "5: there is no file content/gone.md",
    "# T\n## Cost\n[b](#cots)": "3: content/a.md has no anchor 'cots'; did you mean 'cost'?",
    "a\n![b](gone.png)": "2: there is no file content/gone.png",
    'a\n<img src="gone.png">': "2: there is no file content/gone.png",
    "## A {#x}\n## B {#x}": "2: the id 'x' is already used on line 1",
    "| a |\n|---|\n| 1 | 2 |": "3: this row has 2 cells but the header has 1",
    "a\n<script>alert(1)</script>": "2: an article cannot hold a script",
    "a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> x": "2: this is a merge conflict",
    CHART % "color: rte": "6: there is no column 'rte'; did you mean 'rate'?",
    CHART % "colour: rate": "6: unknown chart option 'colour'; did you mean 'color'?",
    CHART % "log_y: maybe": "6: 'log_y' must be true or false",
    CHART % "layout: {xaxis: {titel: x}}": "6: Plotly cannot draw this: Invalid property",
    CHART % "labels: {a: [b}": "6: this is not valid YAML",
    CHART % "caption: {{ speed.bset }}": "6: speed has no 'bset'",
    CHART % "lines: [{z: 1}]": "6: unknown option 'z'",
    CHART.replace("line", "lien") % "": "2: unknown chart kind 'lien'; did you mean 'line'?",
    CHART.replace("speed.rows", "speed")
    % "": "3: speed is a whole group of values, not a table; did you mean its",
    CHART.replace("speed.rows", "[{batch: 1, rate: 2}]") % "": "3: these numbers are not measured",
    "```chart\nkind: line\ndata: speed.runs\nx: size\ny: loss\nspread: seed\n```": "6: rows would be averaged",
    "```table\ndata: speed.rows\ncolumns: [btch]\n```": "3: there is no column 'btch'; did you mean 'batch'?",
    "```let\na: b\nb: a\n```": "2: 'b' is defined by way of itself",
    EXPLORABLE % '[Small]{check="n < 3"}': "6: when n is 3: the claim 'Small' is false",
    EXPLORABLE % "::: when n > 5\nx\n:::": "6: this passage would never show",
    EXPLORABLE.replace("slider", "slidr") % "": "3: unknown control setting 'slidr'; did you mean 'slider'?",
    "::: explorabel\n:::": "1: unknown block '::: explorabel'; did you mean 'explorable'?",
    "a\n\n::: columns\nb": "3: '::: columns' is never closed",
}


@pytest.mark.parametrize("article", FAULTS)
def test_the_message(editor, article):
    assert editor.errors(article).startswith(FAULTS[article])


def test_every_fault_is_reported_in_one_run_and_the_site_stays(editor):
    editor.html("# Good")
    before = editor.project.snapshot()
    editor.project.write("content/b.md", "{{ nope }}")
    editor.project.script("broken", "{'x': {1}}")
    errors = editor.errors(
        "{{ speed.bset }} {{ broken.x }}\n[@nope]\n[x](gone.md)\n$\\nope$\n" + CHART % "color: c\ntext: t"
    )
    places = [line.split(": ")[0] for line in errors.splitlines()]
    assert places == ["1", "2", "3", "4", "10", "11", "content/b.md:1", "measure/broken.py:3"]
    assert editor.project.snapshot() == before


@pytest.mark.parametrize("other", ["A.md", "a.markdown", "a.html"])
def test_two_files_for_one_page(editor, other):
    editor.project.write(f"content/{other}", "x")
    assert "would both be" in editor.errors("x")


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        (
            "pyproject.toml",
            "[tool.measurepress]\ntitel = 'x'",
            ":2: unknown setting 'titel'; did you mean 'title'?",
        ),
        ("pyproject.toml", "[tool.measurepress]\n\nsearch = 'no'", ":3: 'search' must be true or false"),
        ("pyproject.toml", "[tool.measurepress]\nurl = 'example.org'", ":2: 'url' must be a whole address"),
        ("pyproject.toml", "[tool.measurepress]\ntitle = “x”", ":2: this is not valid TOML"),
        ("pyproject.toml", "[tool.MeasurePress]", ":1: unknown table"),
        ("content/references.bib", "@misc{first,\n title={a}\n year=1}", ":3: "),
        ("content/references.bib", "@misc{first,title={a}}\n@misc{first,title={b}}", ":2: repeated"),
        ("templates/article.html", "\n{{ artcle }}", ":2: 'artcle' is undefined"),
        ("templates/base.html", "\n\n{% if %}", ":3: Expected an expression"),
    ],
)
def test_faults_in_other_files(editor, path, text, message):
    editor.project.write(path, text)
    assert editor.errors("[@first]").startswith(path + message)

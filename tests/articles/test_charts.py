"""A chart shows its rows as they are, or says what to write instead."""

import base64
import codecs
import csv
import gzip
import io
import json
import random
import re

import numpy

from chart_data import figures
from workspace import visible_text

RUNS = "```chart\nkind: %s\ndata: speed.runs%s\n%s\n```\n"
LINE = "```chart\nkind: line\ndata: speed.rows\nx: batch\ny: rate\n%s\n```\n"
REFUSED = {
    RUNS % ("bar", " | where(size=1)", "x: model\ny: loss"): "3: several rows have model = 'small', and their bars would be added up; draw their mean with 'spread: seed'",
    RUNS % ("bar", " | where(size=1)", "y: model\nx: loss\nbarmode: group"): "3: several rows have model = 'small'",
    RUNS % ("bar", " | where(seed=0)", "x: size\ny: [loss]"): "3: several rows have size = 1, and their bars would be added up; draw their mean with 'spread: model'",
    RUNS % ("funnel", "", "y: model\nx: loss\ncolor: seed"): "3: several rows have model = 'small'",
    LINE % "labels: {rte: Rate}": "6: unknown column in 'labels', 'rte'; did you mean 'rate'?",
    RUNS % ("heatmap", " | where(seed=0)", "x: size\ny: model\nz: loss\nlabels: {colour: L}"): "7: unknown column in 'labels', 'colour'; did you mean 'color'?",
    LINE % "labels: {rate: '$d_{model}$ per step'}": "6: a chart writes TeX in Unicode, which has no way to write '$d_{model}$'; say it more simply",
    LINE % "title: Cost of $\\binom{n}{2}$": "6: a chart writes TeX in Unicode, which has no way to write '$\\binom{n}{2}$'",
    LINE % "title: $2^{{ speed.values }}$": "6: a chart writes TeX in Unicode, which has no way to write '$2^{{ }}$'",
    LINE % "layout: {xaxis: {title: \\(\\lamda\\)}}": "6: a chart writes TeX in Unicode, which has no way to write '\\(\\lamda\\)'",
    LINE % "lines: [{x: edge}]": "6: a place on this axis must be a number, and 'edge' is not",
    RUNS % ("histogram", "", "x: loss\nreveal: 3"): "5: 'reveal' needs a line, scatter, area or upright bar chart",
}  # fmt: skip


def test_a_chart_that_would_mislead_is_refused(editor):
    for article, error in REFUSED.items():
        assert editor.errors(article).startswith(error)


IN_UNICODE = {
    r"$\lambda$": "λ",
    r"Cost of $n^2$, in $10^{-3}$ s": "Cost of n², in 10⁻³ s",
    r"\sigma = 1": "σ = 1",
    r"\(\beta_1 \leq \sqrt{d}\)": "β₁ ≤ √d",
    r"$\hat{y} - \frac{1}{n+1}$": "ŷ − 1/(n+1)",
    r"$\frac{1}{2}x \in \mathbb{R}^n$": "(1/2)x ∈ ℝⁿ",
    r"$\log_{10} \text{top-k}$": "log₁₀ top-k",
    r"$\eta = {{ speed.best }}$": "η = 41.5",
}


def test_tex_in_a_label_is_written_in_unicode(editor):
    labels = ", ".join(f"{{x: 2, label: '{tex}'}}" for tex in IN_UNICODE)
    editor.html(LINE % f"lines: [{labels}]\nlabels: {{rate: $\\lambda$}}")
    layout = figures(editor.project)[0]["layout"]
    assert [shape["label"]["text"] for shape in layout["shapes"]] == [*IN_UNICODE.values()]
    assert layout["yaxis"]["title"]["text"] == "λ"


def test_bars_stack_when_asked_and_numbers_can_name_their_series(editor):
    one_size = " | where(size=1)"
    editor.html(
        RUNS % ("bar", one_size, "x: model\ny: loss\nbarmode: stack")
        + RUNS % ("bar", one_size, "x: model\ny: loss\ncolor: seed")
        + RUNS % ("bar", one_size, "y: model\nx: loss\nspread: seed")
        + RUNS % ("bar", one_size + " | where(seed=0)", "x: model\ny: loss\ncolor: loss")
        + RUNS % ("line", " | where(model='small')", "x: size\ny: loss\ncolor: seed\nlabels: {seed: Run}")
    )
    stacked, seeds, sideways, scale, lines = figures(editor.project)
    assert stacked["data"][0]["y"] == [8, 8.1, 4, 4.1]
    assert [(trace["name"], trace["y"]) for trace in seeds["data"]] == [("0", [8, 4]), ("1", [8.1, 4.1])]
    assert seeds["layout"]["barmode"] == "group" and "coloraxis" not in seeds["layout"]
    assert [each["layout"]["legend"]["title"]["text"] for each in (seeds, lines)] == ["seed", "Run"]
    assert sideways["data"][0]["x"] == [8.05, 4.05] and scale["data"][0]["marker"]["color"] == [8, 4]


def test_labels_are_written_as_their_filters_say_and_prices_are_not_tex(editor):
    settings = (
        "lines: [{y: {{ 0.256 | percent(1) }}, label: {{ 0.256 | percent(1) }}}]\n"
        "annotations: [{x: 1, y: 9, text: {{ 1.5 | round(2) }}}]\n"
        "labels: {rate: {{ 0.5 | percent }}, batch: From $3 to $9 ($)}"
    )
    editor.html(LINE % settings + RUNS % ("line", "[:3]", "x: size\ny: [loss, seed]\nlabels: {loss: Loss}"))
    chart, wide = figures(editor.project)
    layout = chart["layout"]
    assert (layout["shapes"][0]["y0"], layout["shapes"][0]["label"]["text"]) == (0.256, "25.6%")
    assert layout["annotations"][0]["text"] == "1.50"
    assert [layout[axis]["title"]["text"] for axis in ("xaxis", "yaxis")] == ["From $3 to $9 ($)", "50%"]
    assert [trace["name"] for trace in wide["data"]] == ["Loss", "seed"]


def test_dates_stay_dates_and_other_text_stays_text(editor):
    columns = {
        "days": ["2024-01-05", "2024-03-01"],
        "years": ["2019", "2024"],
        "ranges": ["10-12", "2019-20"],
    }
    editor.project.script("m", repr({"t": columns | {"n": [1, 2]}}))
    editor.html("".join(f"```chart\nkind: line\ndata: m.t\nx: {name}\ny: n\n```\n" for name in columns))
    assert [each["layout"]["xaxis"]["type"] for each in figures(editor.project)] == [
        "date",
        "category",
        "category",
    ]


def test_a_data_table_shows_what_differs_and_offers_every_digit(editor):
    rows = [{"x": 1, "y": 1.9037931234}, {"x": 2, "y": 1.9012}, {"x": 3, "y": 1.8979}]
    editor.project.script("m", repr({"rows": rows}))
    html = editor.html("```chart\nkind: line\ndata: m.rows\nx: x\ny: y\n```")
    assert "1 1.904 2 1.901 3 1.898" in visible_text(html.replace("<td", " <td"))
    download = re.search(r'href="(assets/data-.*?)" download>Download the full values', html)[1]
    assert json.loads(editor.project.read(f"site/{download}")) == rows


def test_a_spreadsheet_reads_the_csv_as_text_and_numbers(editor):
    names = ["=1+1", "+x", "-y", "@z", " =2", "a;=3", 'é, "quoted"\nlines', "plain-name"]
    rows = [{"=name": name, "k": k, "y": -0.1 * n} for k in (-1, 2) for n, name in enumerate(names, k)]
    editor.project.script("m", repr({"rows": rows}))
    chart = "```chart\nkind: bar\ndata: m.rows | where(k=k)\nx: '=name'\ny: y\n```"
    html = editor.html(f"```controls\nk: {{choice: [-1, 2]}}\n```\n{chart}")
    data = (
        editor.project.root / "site" / re.search(r'href="([^"]*)" download>Download as CSV', html)[1]
    ).read_bytes()
    headings, *cells = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    assert data.startswith(codecs.BOM_UTF8) and headings == ["k", "'=name", "y"]
    assert [name for _, name, _ in cells[:8]] == ["'=1+1", "'+x", "'-y", "'@z", "' =2", "a;'=3", *names[6:]]
    assert [(int(k), float(y)) for k, _, y in cells] == [(row["k"], row["y"]) for row in rows]


def site_size(project):
    """Without Plotly, and without the other forms of a chart's data, which are fetched only on request."""
    return sum(
        len(data) for path, data in project.snapshot().items() if not re.search(r"plotly|values-|csv$", path)
    )


def test_a_slider_that_moves_a_line_ships_the_data_once(editor):
    editor.project.script("m", "{'rows': [{'x': x, 'y': x * 7919 % 1009 / 7} for x in range(10_000)]}")
    sizes = []
    for place in ("5", "{{ n }}"):
        chart = f"```chart\nkind: line\ndata: m.rows\nx: x\ny: y\nlines: [{{x: {place}}}]\n```"
        editor.html(f"::: explorable\n```controls\nn: {{slider: {{from: 1, to: 200}}}}\n```\n{chart}\n:::")
        sizes.append(site_size(editor.project))
    assert sizes[1] < sizes[0] + 30_000


def test_a_large_heatmap_is_shipped_as_bytes_and_downloads_whole(editor):
    cells = numpy.random.default_rng(0).random((350, 350))
    editor.project.script("m", "{'z': numpy.random.default_rng(0).random((350, 350))}", "import numpy")
    html = editor.html("```chart\nkind: heatmap\ndata: m.z\n```")
    drawn = figures(editor.project)[0]["data"][0]["z"]
    assert numpy.allclose(numpy.frombuffer(base64.b64decode(drawn["bdata"]), drawn["dtype"]), cells.ravel())
    download = editor.project.root / "site" / re.search(r'href="(assets/data-.*?)"', html)[1]
    assert json.loads(gzip.decompress(download.read_bytes())) == {"z": cells.tolist()}
    assert site_size(editor.project) < 18 * cells.size


KINDS = "line scatter bar area histogram box heatmap pie funnel treemap timeline line_polar scatter_matrix".split()
KEYS = (
    "x y z color facet_col facet_row facet_col_wrap band spread lines annotations reveal labels layout traces"
    " smooth uncertainty height alt title orientation barmode names hover_data text size log_x range_y color_discrete_map figure"
).split()
JUNK = [
    *"size loss model seed size loss model seed 0 -1 0.5 2.5 sd true null h [] {} [size] [[1]] [size,loss] [{}]".split(),
    *("''", "{x: 1}", "[{x: [], label: []}]", "[{x: 1, y: a, text: null}]", "{{ speed.runs }}", "{title: 3}"),
    *("{loss: null}", "{xaxis: {type: log}}", "{x: null}", "{mode: none}"),
]
DATA = [
    "speed.runs",
    "speed.runs | where(size=1, seed=0)",
    "[[speed.best]] | list",
    "speed.rows | map('default', 0) | list",
]


def test_no_setting_ends_in_a_traceback(editor):
    rng, charts = random.Random(0), []
    for _ in range(150):
        settings = {"x": "size", "y": "loss"} | {key: rng.choice(JUNK) for key in rng.sample(KEYS, 2)}
        lines = "".join(f"{key}: {value}\n" for key, value in settings.items())
        charts.append(
            f"```chart\nkind: {rng.choice(KINDS)}\ndata: {rng.choices(DATA, [6, 3, 1, 1])[0]}\n{lines}```\n"
        )
    assert all(re.match(r"\d+: ", line) for line in editor.errors("".join(charts)).splitlines())


def test_a_heatmap_rounds_its_hover_label_and_a_pie_has_room_for_its_legend(editor):
    rows = [{"name": f"a slice with quite a long name, {n}", "n": n} for n in range(1, 11)]
    editor.project.script("m", repr({"z": [[1 / 11, 1]], "rows": rows}))
    html = editor.html(
        "```chart\nkind: heatmap\ndata: m.z\n```\n```chart\nkind: pie\ndata: m.rows\nnames: name\nvalues: n\n```"
    )
    assert "<br>value: %{z:.4~r}" in figures(editor.project)[0]["data"][0]["hovertemplate"]
    assert int(re.findall(r"--narrow:340/(\d+)", html)[1]) * 0.45 > 10 * 19

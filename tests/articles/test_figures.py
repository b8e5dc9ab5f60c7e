import json
import random
import re

from chart_data import figures, unpack
from measurepress.articles.packing import pack
from workspace import visible_text

LOSS = "```chart\nkind: line\ndata: speed.runs%s\nx: size\ny: loss\ncolor: model\nspread: seed\n%s\n```\n"


def test_the_chart_of_the_contract(editor):
    html = editor.html("""
        See [](#rate).
        ```chart
        kind: line          # a Plotly Express function
        data: speed.rows    # a measured table
        x: batch
        y: rate
        id: rate
        caption: Rate: #1 peaks at *{{ speed.best }}*.
        ```
        """)
    text = visible_text(html)
    assert '<figure class="chart" id="rate">' in html and "See Figure 1." in text
    assert "Figure 1. Rate: #1 peaks at 41.5. Measured" in text
    assert '<td class="right">8</td><td class="right">41.5</td>' in html
    (trace,) = figures(editor.project)[0]["data"]
    assert (trace["x"], trace["y"]) == ([1, 8], [9, 41.5])
    assert not [
        path for path, data in editor.project.snapshot().items() if b"71717" in data and "plotly" not in path
    ]


def test_spread_lines_annotations_log_axes_and_facets(editor):
    extras = (
        "facet_col: model\nlog_y: yes\nlines: [{x: 2, label: edge}]\nannotations: [{x: 1, y: 10, text: '#1'}]"
    )
    editor.html(LOSS % ("", extras))
    figure = figures(editor.project)[0]
    low, high, _, _, mean, _ = (trace["y"] for trace in figure["data"])
    assert (low, mean, high) == ([8, 4, 2], [8.05, 4.05, 2.05], [8.1, 4.1, 2.1])
    assert [shape["xref"] for shape in figure["layout"]["shapes"]] == ["x", "x2"]
    assert [(a["text"], a["y"]) for a in figure["layout"]["annotations"]][1:] == [
        ("model: large", 1),
        ("#1", 1),
    ]


def test_a_series_keeps_its_colour_across_the_site(editor):
    editor.project.write("content/b.md", LOSS % (" | where(model='large')", ""))
    editor.html(LOSS % ("", ""))
    both, alone = (
        {t["name"]: t["line"]["color"] for t in figures(editor.project, page)[0]["data"] if "name" in t}
        for page in ("a.html", "b.html")
    )
    assert both["large"] == alone["large"] != both["small"]


def test_heatmaps_whole_figures_and_long_data(editor):
    returns = "{'f': px.bar(x=numpy.arange(2), y=[5, 6]), 'm': numpy.eye(2), 'on': {'on': range(201), 'no': range(201)}}"
    editor.project.script("more", returns, "import numpy, plotly.express as px")
    html = editor.html("""
        ```chart
        figure: more.f
        ```
        ```chart
        kind: heatmap
        data: more.m
        y: [top, bottom]
        ```
        ```chart
        kind: heatmap
        data: speed.runs | where(seed=0)
        x: size
        y: model
        z: loss
        ```
        ```chart
        kind: scatter
        data: more.on
        x: no
        y: on
        ```
        """)
    whole, matrix, pivoted, long = (figure["data"][0] for figure in figures(editor.project))
    assert (whole["x"], whole["y"], matrix["z"], matrix["y"]) == (
        [0, 1],
        [5, 6],
        [[1, 0], [0, 1]],
        ["top", "bottom"],
    )
    assert pivoted["z"] == [[8, 4, 2], [4, 2, 1]] and long["type"] == "scatter"
    download = re.findall(r'href="(assets/data-\w+\.json)" download', html)[-1]
    assert json.loads(editor.project.read(f"site/{download}"))[200] == {"no": 200, "on": 200}


def test_a_table_block_and_published_figures(editor):
    html = editor.html("""
        ```table
        data: speed.rows
        columns: {rate: Rate, batch: Batch}
        formats: {rate: round(2)}
        ```
        ```table
        data:
          - {model: theirs, score: 25.7}
        source: first
        ```
        """)
    text = visible_text(html.replace("<t", " <t"))
    assert "Rate Batch 9.00 1 41.50 8Table 1. Measured" in text
    assert "theirs 25.7Table 2. Published, not measured here [1]" in text


def test_a_claim_is_checked_only_where_its_passage_shows(editor):
    html = editor.html("""
        ::: explorable
        ```controls
        n: {slider: {from: 1, to: 3}, start: 3}
        ```
        ::: when n < 3
        [Small]{check="n < 3"} {{ 6 / (3 - n) }}
        :::
        :::
        """)
    assert re.search(r'<div class="when" data-slot="1" hidden>', html) and "at all 2 settings" in html


def test_a_slider_does_not_repeat_the_curve(editor):
    rows = "[{'x': x, 'y': (x * 7919 % 1000) / 1000} for x in range(1, 151)]"
    editor.project.script("curve", f"{{'rows': {rows}}}")
    sizes = []
    for data in ("curve.rows", "curve.rows\nreveal: {{ n }}", "curve.rows[:n]"):
        controls = "```controls\nn: {slider: {from: 5, to: 150, step: 5}, start: 150}\n```"
        editor.html(f"::: explorable\n{controls}\n```chart\nkind: line\nx: x\ny: y\ndata: {data}\n```\n:::")
        sizes.append(
            sum(len(d) for p, d in editor.project.snapshot().items() if p == "a.html" or "figures" in p)
        )
    assert sizes[1] < 1.1 * sizes[0] and sizes[2] < 2 * sizes[0]


def test_packing_loses_nothing():
    rng = random.Random(0)
    for _ in range(200):
        words = [str(rng.random())[: rng.randint(1, 9)] for _ in range(rng.randint(0, 200))]
        variants = [
            ",".join(w if rng.random() < 0.97 else "x" for w in words[: rng.randint(0, 200)])
            for _ in range(6)
        ]
        packed = pack(variants)
        assert [unpack(packed, index) for index in range(6)] == variants


def test_plotly_sees_the_real_numbers(editor):
    editor.project.script("m", "{'cells': [[2, 5], [3, 9]]}")
    editor.html(
        "```chart\nkind: heatmap\ndata: m.cells\nzmax: 6\n```\n" + LOSS % ("", "traces: {x: [7, 8, 9]}")
    )
    heatmap, lines = figures(editor.project)
    assert (heatmap["layout"]["coloraxis"]["cmin"], heatmap["layout"]["coloraxis"]["cmax"]) == (2, 6)
    assert lines["data"][-1]["x"] == [7, 8, 9]


def test_every_unknown_key_of_a_table_is_reported(editor):
    errors = editor.errors("```table\ndata: speed.rows\ncolums: [rate]\nformat: {}\n```")
    assert errors.splitlines() == [
        "3: unknown table option 'colums'; did you mean 'columns'?",
        "4: unknown table option 'format'; did you mean 'formats'?",
    ]


def test_a_title_is_text_above_the_chart(editor):
    editor.project.script(
        "plot",
        "{'it': {'data': [{'type': 'bar', 'y': [1]}], 'layout': {'title': {'text': '<b>A', 'subtitle': {'text': 'B'}}}}}",
    )
    html = editor.html(
        LOSS % ("", "title: Best: {{ speed.best }}")
        + LOSS % ("", "layout: {title: In a layout}")
        + "```chart\nfigure: plot.it\n```"
    )
    assert re.findall(r'<p class="chart-(\w+)">(.*?)</p>', html) == [
        ("title", "Best: 41.5"),
        ("title", "In a layout"),
        ("title", "&lt;b&gt;A"),
        ("subtitle", "B"),
    ]
    assert [figure["layout"].get("title") for figure in figures(editor.project)] == [None] * 3


def test_a_heatmap_gives_unevenly_spaced_labels_equal_cells(editor):
    editor.html(
        "```chart\nkind: heatmap\ndata: speed.runs | where(model='small')\nx: size\ny: seed\nz: loss\n```"
    )
    layout = figures(editor.project)[0]["layout"]
    assert (layout["xaxis"].get("type"), layout["yaxis"].get("type")) == ("category", None)

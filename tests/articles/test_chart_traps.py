"""Rows that Plotly alone would draw wrongly are drawn right, or refused with the way out."""

import html
import json

from chart_data import figures

SEEDS = {"x": [1, 2, 3, 1, 2, 3], "seed": [0, 0, 0, 1, 1, 1], "y": [1, 2, 3, 2, 3, 5]}
VERSIONS = {"x": ["3.9", "3.10", "new"], "y": [1, 3, 2]}
POWERS = {"x": [1, 4096, 8, 64], "y": [1, 2, 3, 4]}
BAND = {"x": [1, 2], "y": [1, 2], "lo": [-1, 1], "hi": [2, 3]}
FAR_APART = {"x": [1, 1, 2, 2], "seed": [0, 1, 0, 1], "y": [1, 99, 1, 2]}
LINE, BAR = "kind: line\nx: x\ny: y\n", "kind: bar\nx: x\ny: y\n"
PIE, AREA = "kind: pie\nnames: x\nvalues: y\n", "kind: area\nx: x\ny: y\n"
TREE = "kind: treemap\nnames: x\nparents: p\nvalues: y\n"
TERNARY = "kind: scatter_ternary\na: x\nb: x\nc: y\n"
REFUSED = [
    (SEEDS, LINE, "one line would zigzag through them; draw their mean with 'spread: seed'"),
    ({key: cells[:5] for key, cells in SEEDS.items()}, LINE, "'color: seed'"),
    ({"x": [1, 1, 1, 2, 2, 2], "y": [1, 3, 2, 4, 6, 5]}, LINE, "several rows have x = 1"),
    (SEEDS, AREA, "draw their mean with '| summarise('y', by=['x'])'"),
    (SEEDS, PIE, "would be added up; draw their mean with '| summarise('y', by='x')'"),
    ({"x": ["a", "b"], "y": [2, -1]}, PIE, "y = -1 cannot be a share of a whole"),
    ({"x": [1, 2], "y": [1, None]}, AREA, "would show a missing 'y' as zero"),
    ({"x": [0, 1], "y": [1, 2]}, LINE + "log_x: true", "a log axis has no place for x = 0"),
    ({"x": [1, 2], "y": [-0.5, 2]}, BAR + "log_y: yes", "a log axis has no place for y = -0.5"),
    ({"x": [1, 2], "y": [7, "n/a"]}, LINE, "'y' holds 'n/a', so its values would not be drawn to scale"),
    ({"x": [1, 2], "y": [0.5, "OOM"]}, BAR, "'y' holds 'OOM'"),
    ({"x": ["a", "b"], "y": ["0.9", "0.7"]}, BAR, "'y' holds '0.9'"),
    (VERSIONS, BAR + "lines: [{x: nwe}]", "this axis has no place 'nwe'"),
    (VERSIONS, BAR + "annotations: [{x: 64, y: 1, text: a}]", "this axis has no place '64'"),
    (POWERS, BAR + "log_y: true\nlines: [{y: 0}]", "a place on a log axis must be above zero"),
    ({"x": ["2024-01-05"], "y": [1]}, LINE + "lines: [{x: 2024}]", "a place on this axis must be a date"),
    ({"x": ["a", "b"], "y": ["3.9", "3.10"]}, PIE, "'y' holds '3.9', which cannot be drawn to scale"),
    ({"x": ["a", "b"], "y": [True, False]}, "kind: histogram\nx: x\ny: y", "'y' holds true"),
    ({"x": [1, 2], "y": [1, "OOM"], "z": [2, "OOM"]}, "kind: line\nx: x\ny: [y, z]", "'y' holds 'OOM'"),
    (VERSIONS, "kind: ecdf\nx: x", "'x' holds '3.9'"),
    (VERSIONS, "kind: density_heatmap\nx: y\ny: y\nz: x", "'x' holds '3.9'"),
    (VERSIONS, TERNARY, "'x' holds '3.9'"),
    ({"x": [1, 2], "y": [1, -1]}, TERNARY, "y = -1 cannot be a share of a whole"),
    (POWERS, "kind: timeline\ny: y\nx_start: y\nx_end: x", "for numbers, draw 'kind: bar' with the start as 'base'"),
    ({"x": ["r", "the", "the"], "p": ["", "r", "r"], "y": [0, 1, 2]}, TREE, "several rows have x = 'the'"),
    ({"x": ["r", "a"], "p": ["", "root"], "y": [0, 1]}, TREE, "no row has x = 'root'"),
    ({"x": ["a", "b"], "p": ["b", "a"], "y": [1, 1]}, TREE, "is its own ancestor"),
    ({"x": ["r", "a"], "p": ["", "r"], "y": [1, 2]}, TREE + "branchvalues: total", "'r' is 1, but its parts add up to 2"),
    ({"x": ["2024-03-01T10:00Z", "2024-03-01T11:00"], "y": [1, 2]}, LINE, "'2024-03-01T11:00' has no time zone"),
    (POWERS, LINE, "x goes back and forth, as from 4096 to 8, so its line would zigzag; sort the rows with '| sort(attribute='x')', or say 'line_shape: linear'"),
    (POWERS, AREA + "line_shape: spline", "x goes back and forth"),
    ({"x": ["2024-03-01", "2024-01-01", "2024-02-01"], "y": [1, 2, 3]}, LINE, "as from '2024-01-01' to '2024-02-01'"),
    (VERSIONS, LINE + "category_orders: {x: ['3.9', new, '3.10']}", "as from '3.10' to 'new'"),
    ({"x": [0, 1], "y": [1, 2]}, LINE + "layout: {xaxis: {type: log}}", "a log axis has no place for x = 0"),
    (BAND, LINE + "band: [lo, hi]\nlog_y: true", "a log axis has no place for a band that reaches y = -1; set 'range_y'"),
    (BAND, BAR + "error_y: hi\nlog_y: true", "no place for an error bar that reaches y = -1"),
    (FAR_APART, LINE + "spread: seed\nuncertainty: sd\nlog_y: true", "show 'uncertainty: range', or set 'range_y'"),
    (SEEDS, LINE + "spred: seed", "unknown chart option 'spred'; did you mean 'spread'?"),
    (SEEDS, BAR + "colour: seed", "unknown chart option 'colour'; did you mean 'color'?"),
    (SEEDS, LINE + "smooth: 0.5", "draw their mean with 'spread: seed'"),
    (POWERS, LINE + "smooth: 0.5", "'smooth' needs a line whose 'x' rises"),
    (POWERS, LINE + "smooth: 1", "'smooth' must be a weight from 0 to below 1"),
    (POWERS, BAR + "smooth: 0.5", "'smooth' needs 'kind: line'"),
    (POWERS, BAR + "uncertainty: sd", "'uncertainty' needs the column that tells runs apart"),
    (SEEDS, BAR + "spread: seed\nuncertainty: std", "unknown uncertainty 'std'; did you mean 'sd'?"),
    (VERSIONS, BAR + "category_orders: {x: [3.10, new]}", "without quotes, 3.10 is the number 3.1; write '3.10'"),
]  # fmt: skip


def article(cases):
    return "".join(
        f"```chart\ndata: {json.dumps(data)}\nsource: first\n{settings}\n```\n"
        for data, settings, *_ in cases
    )


def drawn(editor, *cases):
    editor.html(article(cases))
    return figures(editor.project)


def test_rows_that_would_mislead_are_refused(editor):
    errors = [line for line in editor.errors(article(REFUSED)).splitlines() if line[:1].isdigit()]
    for error, (*_, wanted) in zip(errors, REFUSED, strict=True):
        assert wanted in error


RETURNED = {
    'px.bar(x=list("AAAB"), y=[0.8, 0.8, 0.8, 0.9])': "in this figure, several rows have x = 'A', and their bars would be added up; work out their mean first, or set barmode='stack'",
    'px.bar(y=list("AAB"), x=[0.8, 0.8, 0.9], color=[0, 1, 0])': "several rows have y = 'A'",
    'px.bar({"x": list("AA"), "y": [0.8, 0.9], "seed": list("01")}, "x", "y", color="seed")': "the bars for each seed would be added up",
    'px.pie(names=list("AAB"), values=[1, 2, 3])': "several rows have labels = 'A', and would be added up",
    'px.pie(names=list("AB"), values=[1, -2])': "values = -2 cannot be a share of a whole",
    "px.line(x=[1, 2, 3, 1, 2, 3], y=[1, 2, 3, 2, 3, 4])": "x goes back and forth, as from 3 to 1",
    "px.line(x=[1, 1, 1, 2, 2, 2], y=[1, 3, 2, 4, 6, 5])": "several rows have x = 1",
    "px.scatter(x=[1, 2], y=[0, 1], log_y=True)": "a log axis has no place for y = 0; leave such points out",
    "px.area(x=[1, 2], y=[1, None])": "an area would show a missing 'y' as zero",
    'go.Figure(go.Bar(x=[1, 2], y=[0.5, "OOM"]))': "'y' holds 'OOM'",
    'px.bar(x=["a", "a"], y=[1, 9], animation_frame=[0, 1])': "this figure is an animation, which a chart cannot play; return the rows, and let a slider",
}  # fmt: skip
SOUND = [
    'px.bar(x=list("AAB"), y=[1, 2, 3], barmode="stack")',
    'px.bar(x=list("AAB"), y=[1, 2, 3], color=list("uvu"))',
    'px.bar({"x": list("AA"), "y": [0.8, 0.9], "seed": list("01")}, "x", "y", color="seed", barmode="group")',
    'px.bar({"word": list("AAB")}, x="word")',
    "px.line(x=[4, 1, 3], y=[1, 2, 3], line_shape='linear')",
    "px.ecdf(x=[1, 1, 1, 2, 2, 2])",
    'px.histogram({"method": list("AA"), "acc": [3, 4]}, "method", "acc")',
    "go.Figure(go.Scatter(x=[1, 2, 2, 1], y=[0, 0, 1, 1], fill='toself'))",
    "go.Figure(go.Scatter(x=[0, 1, None, 0, 1, None] * 2, y=[0, 1, None, 1, 0, None] * 2))",
    "go.Figure(go.Sankey(node={'label': ['in', 'out']}, link={'source': [0], 'target': [1], 'value': [7]}))",
]


def test_a_figure_from_a_script_is_held_to_the_same(editor):
    imports = "import plotly.express as px, plotly.graph_objects as go"
    editor.project.script("m", f"{{'bad': [{', '.join(RETURNED)}], 'sound': [{', '.join(SOUND)}]}}", imports)
    blocks = [f"```chart\nfigure: m.bad[{index}]\n```\n" for index in range(len(RETURNED))]
    for error, wanted in zip(editor.errors("".join(blocks)).splitlines(), RETURNED.values(), strict=True):
        assert wanted in error
    text = editor.text("".join(f"```chart\nfigure: m.sound[{index}]\n```\n" for index in range(len(SOUND))))
    assert figures(editor.project)[0]["data"][0]["y"] == [1, 2, 3] and "sourcetargetvalueinout7" in text
    assert "methodaccA3A4" in text


def test_a_path_may_pass_an_x_twice(editor):
    roc = {"x": [0, 0, 0, 1, 1, 1], "y": [0, 1, 2, 2, 3, 4]}
    orbit = {"t": [0, 1, 2, 3, 4], "x": [0, 1, 0, -1, 0], "y": [1, 0, -1, 0, 1]}
    cases = [(roc, LINE), (orbit, LINE), (SEEDS, LINE + "line_shape: linear")]
    cases += [(POWERS, LINE + "line_shape: linear"), ({"x": [3, 2, 1], "y": [1, 5, 2]}, LINE)]
    assert [each["data"][0]["x"] for each in drawn(editor, *cases)] == [data["x"] for data, _ in cases]


def test_the_ways_out_that_are_offered_work(editor):
    charts = {
        "where(model='small') | summarise('loss', by=['size'])": "kind: area\nx: size\ny: loss",
        "where(size=1)": "kind: sunburst\npath: [model]\nvalues: loss",
        "where(size=1, model='small') | selectattr('seed', 'gt', 0)": "kind: line\nx: seed\ny: loss\nlog_x: true",
    }
    editor.html("".join(f"```chart\ndata: speed.runs | {a}\n{b}\n```\n" for a, b in charts.items()))
    area, sums, log = (each["data"][0] for each in figures(editor.project))
    assert (area["y"], sorted(sums["values"]), log["x"]) == ([8.05, 4.05, 2.05], [8.1, 16.1], [1])


def test_places_keep_their_order_and_their_bars(editor):
    holes = {"x": [1, 3, 1, 2, 3], "seed": [0, 0, 1, 1, 1], "y": [1, 3, 3, 2, 5]}
    months = {"x": ["Jan", "Feb", "Mar", "Mar"], "g": list("abab"), "y": [1, 2, 3, 4]}
    means, lines, bars, years, truths = drawn(
        editor,
        (holes, LINE + "spread: seed"),
        (months, LINE + "color: g"),
        (POWERS, BAR + "log_x: true"),
        ({"x": [2021, 2023], "y": [1, 2]}, LINE),
        ({"x": list(range(6)), "y": [True, False] * 3}, LINE),
    )
    assert (means["data"][-1]["x"], means["data"][-1]["y"]) == ([1, 2, 3], [2, 2, 4])
    assert lines["layout"]["xaxis"]["categoryarray"] == ["Jan", "Feb", "Mar"]
    assert [bars["layout"]["xaxis"][key] for key in ("type", "categoryarray")] == [
        "category",
        [1, 8, 64, 4096],
    ]
    assert years["layout"]["xaxis"]["tickvals"] == [2021, 2022, 2023]
    assert truths["layout"]["yaxis"]["categoryarray"] == ["no", "yes"]


def test_a_mark_stands_at_the_label_that_it_names(editor):
    charts = drawn(
        editor,
        (VERSIONS, BAR + "lines: [{x: '3.10'}, {x: new}, {x: 0.5}]"),
        (POWERS, BAR + "lines: [{x: 64}, {x: 36}]"),
    )
    assert [[line["x0"] for line in each["layout"]["shapes"]] for each in charts] == [
        [1, "new", 0.5],
        [2, 1.5],
    ]


def test_a_tree_keeps_branches_whose_names_hold_slashes(editor):
    rows = {"a": ["org", "org/model"], "b": ["model/small", "small"], "n": [1, 2]}
    (tree,) = drawn(editor, (rows, "kind: sunburst\npath: [a, b]\nvalues: n"))
    assert len(set(tree["data"][0]["ids"])) == 4


def test_times_are_drawn_when_they_were_and_no_date_is_lost(editor):
    clocks_go_back = {"x": ["2024-10-27T02:30:00+02:00", "2024-10-27T02:10:00+01:00"], "y": [1, 2]}
    no_such_day = {"x": ["2024-02-28", "2024-02-30"], "y": [1, 2]}
    missing = {"x": ["2024-01-05", "2024-01-06", None, "2024-01-08"], "y": [1, 2, 3, 4]}
    times, days, gap = drawn(editor, (clocks_go_back, LINE), (no_such_day, BAR), (missing, LINE))
    assert times["data"][0]["x"] == ["2024-10-27T00:30:00+00:00", "2024-10-27T01:10:00+00:00"]
    assert times["layout"]["xaxis"]["title"]["text"] == "x (UTC)"
    assert days["layout"]["xaxis"]["type"] == "category"
    assert gap["layout"]["xaxis"]["type"] == "date" and gap["data"][-1]["x"] == ["2024-01-08"]


def test_a_date_axis_takes_milliseconds(editor):
    rows = {"x": [1709251200000, 1709337600000], "y": [1, 2]}
    (chart,) = drawn(editor, (rows, LINE + "layout: {xaxis: {type: date}}"))
    assert chart["layout"]["xaxis"]["type"] == "date" and chart["data"][0]["x"] == rows["x"]


def test_orders_and_colours_reach_series_of_any_type(editor):
    rows = {"x": [1, 1], "y": [1, 2], "seed": [0, 1], "ok": [True, False], "word": ["", "\n"]}
    seeds, truths, words = drawn(
        editor,
        (rows, BAR + "color: seed\ncategory_orders: {seed: [1, 0]}"),
        (rows, LINE + "color: ok\ncolor_discrete_map: {true: red, false: green}"),
        (rows, BAR + """color: word\ncolor_discrete_map: {"": red, "\\n": green}"""),
    )
    assert [trace["name"] for trace in seeds["data"]] == ["1", "0"]
    assert [trace["line"]["color"] for trace in truths["data"][:2]] == ["red", "green"]
    assert [trace["marker"]["color"] for trace in words["data"]] == ["red", "green"]
    assert html.unescape(words["data"][1]["name"]) == "↵"


def test_many_series_and_long_ids_are_told_apart(editor):
    many = {"x": list(range(20)), "y": [1] * 20, "run": [f"run {n}" for n in range(20)]}
    ids = {"x": [2**53 + 1, 2**53 + 2], "y": [1, 2]}
    series, bars = drawn(editor, (many, BAR + "color: run"), (ids, BAR))
    assert len({trace["marker"]["color"] for trace in series["data"]}) == 20
    assert bars["data"][0]["x"] == ["9,007,199,254,740,993", "9,007,199,254,740,994"]


def test_digits_may_touch_in_a_name_but_not_in_words(editor):
    editor.project.script("m", "{'rows': [{'x': 1, 'top05': 2}]}")
    chart = "```chart\nkind: bar\ndata: m.rows\nx: x\ny: top0{{ 5 }}\n%s\n```"
    assert "top05" in editor.text(chart % "")
    for words in ("title: At 2{{ 41.5 }}", "labels: {x: 'At 2{{ 41.5 }}'}"):
        assert "2 and 41.5 would read as one number" in editor.errors(chart % words)

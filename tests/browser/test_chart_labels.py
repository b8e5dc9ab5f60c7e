"""However awkward its label, each row is drawn at its value, under that label."""

import io
import random
import re
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from browsing import NO_INLINE_SCRIPT, host
from measurepress.articles.blocks.chart.reading import KINDS
from workspace import wait_until

LABELS = [
    *("3.9", "3.10", "3.1", "007", "7", "1e3", " 1990", "1990", "10-12", "2024-01-05", "NaN", "null"),
    *("the", " the", "the ", "", " ", "<b>", "a=b", "%{y}", "é中", "meta-llama/Meta-Llama-3.1-8B-Instruct"),
    "a label that goes on for a while",
]
POINTS = {
    "scatter": "",
    "line": "markers: true\nline_shape: linear",
    "area": "markers: true",
    "strip": "",
    "box": "points: all\ntraces: {pointpos: 0}",
    "violin": "points: all\ntraces: {pointpos: 0}",
}
READ = (Path(__file__).parent / "drawn.js").read_text()
SHORT_LABELS = [label for label in LABELS if len(label) < 14]
DAY = 86_400_000
WITH_EVAL = f"{NO_INLINE_SCRIPT}; script-src 'self' 'unsafe-eval'"
IN_WEBGL = ("scatter_3d", "line_3d", "scatter_matrix", "parallel_coordinates")


def make_charts(rng):
    """For each chart: its settings, its data, how to read it, and what must be read."""
    for kind in [*POINTS, "bar", "bar", "histogram", "funnel"]:
        may_repeat = kind in POINTS and kind != "area"
        labels = rng.sample(LABELS, 5)
        labels += labels[:2] if may_repeat else []
        rows = [[label, value] for label, value in zip(labels, rng.sample(range(1, 20), 7), strict=False)]
        across = "y" if kind == "funnel" else "x" if kind in ("area", "histogram") else rng.choice("xy")
        settings = (
            f"kind: {kind}\n{across}: label\n{'y' if across == 'x' else 'x'}: n\n{POINTS.get(kind, '')}"
        )
        marks = "path.point" if kind in POINTS else ".point > path"
        yield settings, [{"label": label, "n": n} for label, n in rows], ["along", across, marks], rows
    for repeats in (True, False):
        xs, ys = ([*(some := rng.sample(LABELS, 4)), *some[:2] * 2 * repeats] for _ in "xy")
        cells = [[[i, x], [j, y], 10 * j + i] for j, y in enumerate(ys) for i, x in enumerate(xs)]
        if repeats:
            data = {"x": xs, "y": ys, "z": [[10 * j + i for i in range(len(xs))] for j in range(len(ys))]}
            settings = "x: {{ DATA.x }}\ny: {{ DATA.y }}\ndata: DATA.z"
        else:
            data, settings = [{"a": x[1], "b": y[1], "n": n} for x, y, n in cells], "x: a\ny: b\nz: n"
        yield f"kind: heatmap\ntext_auto: true\n{settings}", data, ["cells"], cells
    upward = [[x, [len(ys) - 1 - j, y], n] for x, (j, y), n in cells]
    for kind in ("density_heatmap", "density_contour"):
        traces = "{texttemplate: '%{z}'" + ", contours_coloring: heatmap" * (kind == "density_contour") + "}"
        yield f"kind: {kind}\nx: a\ny: b\nz: n\ntraces: {traces}", data, ["cells"], upward


def make_other_charts(rng):
    """The kinds that have no axis of labels beside one of amounts."""
    slices, points = "traces: {textinfo: label+value}", "markers: true"
    around, dots = "theta: label\nr: n", ["circle", ".polar path.point"]
    shares = "a: n\nb: one\nc: rest\ncolor: label"
    for kind, settings, how in (
        ("ecdf", f"x: n\ncolor: label\n{points}", ["series"]),
        ("timeline", "y: label\nx_start: start\nx_end: end", ["along", "y", ".point > path", DAY]),
        *((kind, f"names: label\nvalues: n\n{slices}", ["sectors"]) for kind in ("pie", "funnel_area")),
        *(
            (kind, f"path: [label]\nvalues: n\n{slices}", ["sectors"])
            for kind in ("treemap", "sunburst", "icicle")
        ),
        ("scatter_polar", around, dots),
        ("line_polar", f"{around}\n{points}", dots),
        ("bar_polar", around, ["circle", ".polar .point > path"]),
        ("scatter_ternary", shares, ["triangle", 21]),
        ("line_ternary", f"{shares}\n{points}", ["triangle", 21]),
        ("parallel_categories", "dimensions: [label, one]", ["categories"]),
        *((kind, "x: label\ny: one\nz: n", ["scene"]) for kind in ("scatter_3d", "line_3d")),
        ("scatter_matrix", "dimensions: [label, n]", ["matrix"]),
        ("parallel_coordinates", "dimensions: [label, n]", ["coordinates"]),
    ):
        # Where there is little room, a long label loses its middle.
        choices = SHORT_LABELS if kind in (*IN_WEBGL, "parallel_categories") else LABELS
        labels = dict.fromkeys([*rng.sample(choices, 4), ""])
        rows = [[label, n] for label, n in zip(labels, rng.sample(range(4, 20), 5), strict=False)]
        data = [
            {
                "label": label,
                "n": n,
                "one": 1,
                "rest": 20 - n,
                "start": "2024-03-01",
                "end": f"2024-03-{1 + n:02}",
            }
            for label, n in rows
            for _ in range(n if how == ["categories"] else 1)
        ]
        extra = {"categories": [len(data)], "matrix": [rows], "coordinates": [rows]}.get(how[0], [])
        yield f"kind: {kind}\n{settings}", data, how + extra, rows


def is_blue(picture, x, y):
    near = (picture.getpixel((round(x) + i, round(y) + j)) for i in (-1, 0, 1) for j in range(-2, 3))
    return any(blue > red + 20 for red, _, blue in near)


def check(live, settings, how, wanted):
    drawn = live.evaluate(READ, how)
    if how[0] not in ("matrix", "coordinates"):
        assert sorted(drawn) == sorted(wanted), settings
        return

    def are_coloured(lower_by):
        picture = Image.open(io.BytesIO(live.screenshot())).convert("RGB")
        return all(is_blue(picture, x, y + lower_by) for pixels in drawn for x, y in pixels)

    wait_until(lambda: are_coloured(0))  # WebGL draws over several frames
    assert not are_coloured(10), settings


def publish(project, charts):
    project.script("m", repr({"all": [data for _, data in charts]}))
    blocks = []
    for index, (settings, _) in enumerate(charts):
        fields = settings if "data: " in settings else f"{settings}\ndata: DATA"
        blocks.append(f"```chart\n{fields.replace('DATA', f'm.all[{index}]')}\n```\n")
    project.write("content/a.md", "".join(blocks))
    project.build()


def test_each_row_is_drawn_at_its_value_under_its_label(visit, project):
    rng = random.Random(0)
    charts = list(make_charts(rng))
    names = [*rng.sample(LABELS, 5), ""]
    rows = [{"label": label, "n": 20 - n, "one": 1} for n, label in enumerate(dict.fromkeys(names))]
    others = [
        "kind: bar\nx: one\ny: n\ncolor: label",
        "kind: pie\nnames: label\nvalues: n\ntraces: {textinfo: value}",
        "kind: bar_polar\ntheta: label\nr: n",
    ]
    parts = [
        {"a": a, "b": b, "n": n / 7}
        for n, (a, b) in enumerate([("3.9", "1"), ("3.10", "1"), ("3.10", "2")], 1)
    ]
    losses = "kind: line\nx: step\ny: n\nlog_y: true", [{"step": 0, "n": 0.8}, {"step": 9, "n": 0.017}]
    tapped = [("kind: treemap\npath: [a, b]\nvalues: n", parts), ("kind: box\ny: n", parts)]
    publish(
        project,
        [losses] + [chart[:2] for chart in charts] + [(settings, rows) for settings in others] + tapped,
    )
    with host(project.root / "site") as address:
        page = visit(address + "a.html", 360, color_scheme="dark", has_touch=True)
        expect(page.locator(".plot.drawn")).to_have_count(
            1 + len(charts) + len(others) + len(tapped), timeout=60_000
        )
        log, *lives, bars, pie, polar, _, _ = page.locator(".live").all()
        assert log.locator(".ytick text").all_text_contents() == ["0.02", "0.05", "0.1", "0.2", "0.5"]
        for live, (settings, _, how, wanted) in zip(lives, charts, strict=True):
            check(live, settings, how, wanted)
        labels = [row["label"] for row in rows]
        for live, part in ((bars, ".legendtext"), (pie, ".legendtext"), (polar, ".angularaxistick text")):
            assert [
                re.sub("[\u200b\u2060]", "", text) for text in live.locator(part).all_text_contents()
            ] == labels
        assert [n for _, n in bars.evaluate(READ, ["along", "x", ".barlayer .point > path"])] == [
            row["n"] for row in rows
        ]
        assert pie.locator(".slicetext text").all_text_contents() == [str(row["n"]) for row in rows]
        check_taps_in_the_dark(*page.locator(".plot").all()[-2:])


def check_taps_in_the_dark(tree, box):
    label = tree.locator(".treemaplayer text", has_text="3.9")
    assert label.evaluate("text => getComputedStyle(text).fill === text.style.fill")
    expect(tree.locator(".zoom")).to_be_hidden()
    tree.tap(position={"x": 60, "y": 100})
    expect(label).to_have_count(0)
    tree.get_by_role("button", name="Reset").tap()
    expect(label).to_have_count(1)
    box.tap()
    expect(box.locator(".hovertext", has_text="median")).to_contain_text("median: 0.2857)")


def test_so_it_is_in_every_other_kind_of_chart(visit, project):
    charts = list(make_other_charts(random.Random(1)))
    kinds = {settings.split()[1] for settings, *_ in (*charts, *make_charts(random.Random(0)))}
    assert kinds == {*KINDS, "heatmap"} - {"imshow"}
    publish(project, [chart[:2] for chart in charts])
    with host(project.root / "site", policy=WITH_EVAL) as address:
        page = visit(address + "a.html", 360)
        for plot, (settings, _, how, wanted) in zip(page.locator(".plot").all(), charts, strict=True):
            plot.scroll_into_view_if_needed()
            expect(plot).to_have_class(re.compile("drawn"))
            check(plot.locator(".live"), settings, how, wanted)

"""Runs as they are logged: a mean is over the same runs throughout, and the page says what it shows."""

import html
import json
import math
import re

import pytest

from chart_data import figures

LINE = "kind: line\nx: step\ny: loss\n"
SPREAD = LINE + "spread: seed\n"


def run(seed, losses, steps=None):
    return [
        {"seed": seed, "step": step, "loss": loss}
        for step, loss in zip(steps or range(99), losses, strict=False)
    ]


def drawn(editor, *cases):
    """For each chart: its traces, and what its caption says of them."""
    blocks = (
        f"```chart\ndata: {json.dumps(rows)}\nsource: first\n{settings}\n```\n" for rows, settings in cases
    )
    captions = re.findall(r"<figcaption>.*?</figcaption>", editor.html("".join(blocks)))
    notes = [html.unescape("".join(re.findall(r'class="method">(.*?)</span>', each))) for each in captions]
    return [(figure["data"], note) for figure, note in zip(figures(editor.project), notes, strict=True)]


def points(trace):
    return list(zip(trace["x"], trace["y"], strict=True))


def main_lines(traces):
    return [each for each in traces if each["mode"] == "lines" and "name" in each]


def test_a_mean_shows_no_trend_that_its_runs_lack(editor):
    ragged = run(0, [2.0] * 4, [0, 10, 20, 30]) + run(1, [3.0] * 4, [5, 15, 25, 35])
    died = run(0, [2.0] * 5) + run(1, [3.0] * 5) + run(2, [7.0, 7.0, 7.0, None, None])
    days = [f"2024-03-0{day}" for day in range(1, 6)]
    dated = run(0, [1.0, 5.0], days[::4]) + run(1, [1.0, 1.0, 1.0], [days[0], days[1], days[4]])
    ragged, died, dated = drawn(editor, (ragged, SPREAD), (died, SPREAD), (dated, SPREAD))

    assert points(*main_lines(ragged[0])) == [(step, 2.5) for step in range(5, 31, 5)]
    assert "Mean and range of 2 runs." in ragged[1] and "interpolated" in ragged[1] and "×" not in ragged[1]
    assert points(*main_lines(died[0])) == [(0, 4), (1, 4), (2, 4)]
    assert [points(each) for each in died[0] if "opacity" in each] == [
        [(2, y), (3, y), (4, y)] for y in (2, 3)
    ]
    assert [points(each) for each in died[0] if each["mode"] == "markers"] == [[(2, 7)]]
    assert died[1].endswith("× marks a run that ends early: seed 2 at step 2.")
    assert points(*main_lines(dated[0])) == [(days[0], 1), (days[1], 1.5), (days[4], 3)]


def test_nothing_is_averaged_over_a_missing_run_unsaid(editor):
    hole = run(0, [1.0, 1.0, 1.0]) + run(1, [3.0, None, 5.0])
    lost = run(0, [1.0, 2.0]) + run(1, [3.0, 4.0]) + run(2, [None, None])
    apart = run(0, [1.0, 2.0]) + run(1, [3.0, 4.0], [5, 6])
    trials = [{"seed": seed, "step": seed // 2, "loss": float(seed)} for seed in range(5)]
    bars = ([*hole, {"seed": 0, "step": 0, "val": 9.0}], SPREAD.replace("line", "bar"))
    hole, lost, apart, trials, bars = drawn(
        editor, *((rows, SPREAD) for rows in (hole, lost, apart, trials)), bars
    )

    assert main_lines(hole[0])[0]["y"] == [2, 2.5, 3] and "one is interpolated" in hole[1]
    assert main_lines(lost[0])[0]["y"] == [2, 3]
    assert lost[1] == "Mean and range of 2 runs. Left out, for want of a value: seed 2."
    assert [each["y"] for each in apart[0] if "opacity" in each] == [[1, 2], [3, 4]]
    assert main_lines(apart[0])[0]["y"] == [None] and "each run alone" in apart[1]
    assert main_lines(trials[0])[0]["y"] == [0.5, 2.5, 4] and trials[1] == "Mean and range of 1 to 2 runs."
    assert bars[0][0]["y"] == [2, 1, 3]
    assert bars[1] == "Mean and range of 1 to 2 runs. Left out, for want of a value: seed 1 (step 1)."


def test_rows_of_another_metric_do_not_break_a_line(editor):
    turns = [
        {"step": step, "val": 9.0} if step % 4 == 3 else {"step": step, "loss": 1.0} for step in range(12)
    ]
    rare = [{"step": step, "loss": 1.0, "val": None if step % 4 else 9.0} for step in range(12)]
    failed = run(0, [1.0, 2.0, None, 4.0, 5.0])
    both = "kind: line\nx: step\ny: [loss, val]\nlabels: {val: Validation}"
    epochs = [row | {"val": 9.0} if row["step"] == 0 else row for row in turns]
    one, two, rare, failed, epochs = drawn(
        editor, (turns, LINE), (turns, both), (rare, both), (failed, LINE), (epochs, LINE)
    )
    assert [each["y"] for each in epochs[0]] == [[1] * 9]

    assert [each["y"] for each in one[0]] == [[1] * 9]
    assert [(each["name"], each["y"]) for each in two[0]] == [("loss", [1] * 9), ("Validation", [9] * 3)]
    assert points(rare[0][1]) == [(0, 9), (4, 9), (8, 9)]
    assert failed[0][0]["y"] == [1, 2, None, 4, 5]


def test_a_figure_says_what_its_band_and_smoothing_are(editor):
    rows = run(0, [1.0, 4.0]) + run(1, [2.0, 5.0]) + run(2, [6.0, 9.0])
    kinds = {"sd": math.sqrt(7), "sem": math.sqrt(7 / 3), "ci": 4.30265273 * math.sqrt(7 / 3)}
    cases = [
        (rows, f"{SPREAD}uncertainty: {kind}\nsmooth: {weight}") for kind in kinds for weight in (0, 0.5)
    ]
    *bands, each_run = drawn(editor, *cases, (rows, LINE + "color: seed\nsmooth: 0.5"))

    for (plain, _), (smooth, _), margin in zip(bands[::2], bands[1::2], kinds.values(), strict=True):
        for traces, last in ((plain, 6), (smooth, 5)):
            assert [each["y"][1] for each in traces[-3:]] == pytest.approx(
                [last - margin, last + margin, last]
            )
        assert [each["y"] for each in smooth if each.get("opacity") == 0.25] == [
            [1, 4, None, 2, 5, None, 6, 9]
        ]
    assert [note for _, note in bands[::2]] == [
        "Mean ± standard deviation of 3 runs.",
        "Mean ± standard error of 3 runs.",
        "Mean and 95% confidence interval of 3 runs.",
    ]
    assert bands[1][1].endswith(
        "3 runs. Smoothed by a moving average of weight 0.5; the raw values are faint."
    )
    assert [each["y"] for each in main_lines(each_run[0])] == [[1, 3], [2, 4], [6, 8]]
    assert [each["line"]["color"] for each in each_run[0][:3]] == [
        each["line"]["color"] for each in each_run[0][3:]
    ]


def test_long_runs_are_thinned_and_every_spike_is_drawn(editor):
    spikes = {(seed, 1234 * seed + 777): 50.0 * (-1) ** seed for seed in range(8)}
    lines = (
        f"{seed},{step},{spikes.get((seed, step), step * 7919 % 101 / 100)}\n"
        for seed in range(8)
        for step in range(26_000)
    )
    editor.project.write("log.csv", "seed,step,loss\n" + "".join(lines))
    editor.project.write("pyproject.toml", '[tool.measurepress.imports]\nlog = "log.csv"\n')
    ways = ("color: seed", "spread: seed", "spread: seed\nsmooth: 0.9")
    page = editor.html("".join(f"```chart\ndata: log\n{LINE}{way}\n```\n" for way in ways))

    for figure in figures(editor.project):
        shown = {point for trace in figure["data"] for point in points(trace)}
        assert {(step, loss) for (_, step), loss in spikes.items()} <= shown and len(shown) < 20_000
    assert page.count("Long lines are thinned") == 3 and len(page) < 60_000
    mixed, dots = editor.errors(
        f"```chart\ndata: log\n{LINE}```\n```chart\ndata: log\nkind: scatter\nx: step\n```"
    ).splitlines()
    assert "draw their mean with 'spread: seed'" in mixed
    assert "208,000 rows, and the limit is 200,000; narrow them" in dots

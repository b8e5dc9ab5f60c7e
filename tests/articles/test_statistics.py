import math
import random

import numpy
import pytest
from scipy import stats

from measurepress.articles.values import statistics
from measurepress.articles.values.runs import estimate
from measurepress.articles.values.student import critical_t, two_sided_p

RUNS = "speed.runs | where(size=1)"
BY_MODEL = "'loss', by='model', a='small', b='large', over='seed'"


def close(expected):
    return pytest.approx(expected, rel=1e-7, abs=1e-300)


def test_the_statistics_agree_with_scipy():
    chance = random.Random(0)
    for _ in range(60):
        scale, shift, level = (
            10 ** chance.uniform(-6, 6),
            chance.choice([0, 1, 30]),
            chance.uniform(0.5, 0.999),
        )
        first = [chance.gauss(shift, 1) * scale for _ in range(chance.choice([2, 3, 5, 20, 300]))]
        second = [chance.gauss(0, chance.choice([0.1, 1, 5])) * scale for _ in first]
        assert statistics.sem(first) == close(stats.sem(first))
        assert statistics.quantile(first, level) == close(numpy.quantile(first, level))
        expected = stats.t.interval(level, len(first) - 1, numpy.mean(first), stats.sem(first))
        assert statistics.interval(first, level) == close(list(expected))
        for paired in (True, False):
            others = second if paired else second[: chance.randint(2, len(second))]
            rows = [
                {"m": m, "seed": seed, "x": x}
                for m, xs in (("a", first), ("b", others))
                for seed, x in enumerate(xs)
            ]
            chance.shuffle(rows)
            found = statistics.compare(rows, "x", "m", "a", "b", "seed", paired=paired)
            test = (
                stats.ttest_rel(first, others) if paired else stats.ttest_ind(first, others, equal_var=False)
            )
            assert [found["p"], found["low"], found["high"]] == close(
                [test.pvalue, *test.confidence_interval()]
            )
            assert found["difference"] == close(numpy.mean(first) - numpy.mean(others))
            assert (found["n"], found["n_a"], found["n_b"]) == (len(others), len(first), len(others))


def test_students_distribution_holds_far_out():
    for freedom in (1, 1.3, 2, 7.5, 100, 1e4, 1e6):
        for t in (0, 1e-9, 0.5, 1.7, 2, 9, 30):
            assert two_sided_p(t, freedom) == close(2 * stats.t.sf(t, freedom))
        for level in (0.01, 0.95, 0.999999):
            assert critical_t(level, freedom) == close(stats.t.isf((1 - level) / 2, freedom))


@pytest.mark.parametrize("uncertainty", ["range", "sd", "sem", "ci"])
def test_a_curve_and_a_cell_come_to_the_same(uncertainty):
    runs = numpy.random.default_rng(0).normal(size=(5, 3))
    curve, cell = estimate(runs, uncertainty), estimate(runs[:, 1].tolist(), uncertainty)
    assert [curve.mean[1], curve.low[1], curve.high[1]] == close([cell.mean, cell.low, cell.high])


def test_the_filters_in_an_article(editor):
    written = {
        "[1, 2, 4] | sem | round(4)": f"{stats.sem([1, 2, 4]):.4f}",
        "[1, 2, 4] | interval | map('round', 2) | join(' to ')": "−1.46 to 6.13",
        "[0.1, 0.2, 0.3] | quantile(0.9) == 0.28": "yes",
        "[1000 | log(10), 8 | log(2), 0.001 | log(10), 0.09 | sqrt] == [3, 3, -3, 0.3]": "yes",
        "1 | exp | log": "1",
        "2 | log | round(5)": f"{math.log(2):.5f}",
        f"({RUNS} | compare({BY_MODEL})).difference": "4",
        "(speed.runs | summarise(['loss', 'size'], by='model') | one(model='large')).size_max": "4",
        "(speed.runs | summarise(['loss', 'size'], by='model') | one(model='large')).loss": "2.38",
        "speed.runs | last(by=['model', 'seed']) | column('loss') | join": "2, 2.1, 1, 1.1",
    }
    text = editor.text("# A\n\n" + "\n\n".join(f"({{{{ {source} }}}})" for source in written))
    assert " ".join(f"({value})" for value in written.values()) in text


def test_what_cannot_be_tested_is_an_error_that_says_why(editor):
    gap = "[{'m': 'a', 'seed': 0, 'x': 1}, {'m': 'a', 'seed': 1, 'x': none}, {'m': 'b', 'seed': 0, 'x': 3}]"
    refused = {
        f"speed.runs | compare({BY_MODEL})": "3 rows have model = 'small' and seed = 0, and several rows of one run are not several samples; they differ in size",
        "speed.runs | compare('loss', by='model', a='small', b='large')": "3 rows have model = 'small' and seed = 0",
        f"{RUNS} | where(seed=0) | compare({BY_MODEL})": "model = 'small' has a single run",
        "(speed.runs | where(seed=0))[1:] | compare('loss', by='model', a='small', b='large', over='size', paired=true)": "the run with model = 'large' and size = 1 has no pair with model = 'small'",
        f"{RUNS} | compare('loss', by='model', a='smal', b='large', over='seed')": "did you mean 'small'?",
        f"{RUNS} | compare('los', by='model', a='small', b='large', over='seed')": "did you mean 'loss'?",
        f"{RUNS} | compare('size', by='model', a='small', b='large', over='seed')": "is the same in every run",
        f"{RUNS} | compare('loss', by='model', a='small', b='large', paired=true)": "what pairs the runs",
        f"{RUNS} | compare({BY_MODEL}, paired='false')": "must be true or false",
        f"{gap} | compare('x', by='m', a='a', b='b', over='seed')": "the run with m = 'a' and seed = 1 has no 'x'",
        f"{gap} | summarise('x', by='m')": "found null in some rows of 'x'",
        "[1] | interval": "at least two runs",
        "[1, 2] | interval(95)": "between 0 and 1",
        "[1, 2] | quantile(90)": "from 0 to 1",
        "0 | log": "above 0",
        "(-1) | sqrt": "0 or more",
        "1000 | exp": "too large",
    }
    errors = editor.errors("# A\n\n" + "\n\n".join(f"{{{{ {source} }}}}" for source in refused)).splitlines()
    for error, reason in zip(errors, refused.values(), strict=True):
        assert reason in error


def test_a_tick_names_the_test_that_it_rests_on(editor):
    html = editor.html(f"""
        # A

        ```let
        gap: {RUNS} | compare({BY_MODEL}, paired=true)
        ```

        [Small loses]{{check="gap.low > 0"}}, [also unpaired]{{check="({RUNS} | compare({BY_MODEL})).p < 0.05"}},
        and [it is fast]{{check="speed.best > 40"}}.
        """)
    ticks = [tick.partition(">")[0] for tick in html.split('class="check-mark"')[1:]]
    assert "Paired t-test" in ticks[0] and "Welch" in ticks[1] and "t-test" not in ticks[2]


def test_what_rests_on_runs_that_ended_at_different_steps_says_so(editor):
    runs = (
        ("a", 0, 900, 1),
        ("a", 1, 1000, 2),
        ("b", 0, 1000, 8),
        ("b", 1, 1000, 9),
        ("c", 0, 1000, 4),
        ("c", 1, 1000, 5),
    )
    rows = [dict(zip(("m", "seed", "step", "x"), run, strict=True)) for run in runs]
    editor.project.script("ends", repr({"rows": rows}))
    html = editor.html("""
        # A

        ```let
        rows: ends.rows
        short: (rows | compare("x", by="m", a="a", b="b", over="seed")).high
        ```

        {{ short }} [A]{check="short < 0"} [C]{check="(rows | compare('x', by='m', a='c', b='b')).high < 0"}

        ```table
        data: rows | where(seed=0)
        rows: m
        ```

        ```chart
        kind: bar
        data: rows
        x: m
        y: x
        spread: seed
        ```

        ```table
        data: rows | where(seed=0)
        rows: [m, step]
        ```
        """)
    note = "Runs are taken at different steps, from 900 to 1000."
    ticks = [tick.partition(">")[0] for tick in html.split('class="check-mark"')[1:]]
    captions = [caption.partition("</figcaption>")[0] for caption in html.split("<figcaption")[1:]]
    assert [note in each for each in (*ticks, *captions)] == [True, False, True, True, False]
    assert note in editor.project.text().partition("Checked when")[2]


def test_a_claim_that_fails_on_overlap_offers_a_test(editor):
    overlap, reverse = editor.errors("""
        # A

        [Lower]{check="[1, 3] is below([2, 4])"}

        [Lower]{check="[5, 6] is below([2, 4])"}
        """).splitlines()
    assert (
        "their ranges overlap; fix the words, or test whether the means differ, with (rows | compare("
        in overlap
    )
    assert "compare" not in reverse

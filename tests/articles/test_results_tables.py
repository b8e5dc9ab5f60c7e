import re

import pytest

from workspace import Workspace, visible_text

ACCURACY = {
    ("ridge", "cifar"): [0.918, 0.920, 0.922],
    ("plain", "cifar"): [0.9004, 0.9104, 0.9204],
    ("lasso", "cifar"): [0.9152, 0.9202, 0.9252],
    ("ridge", "mnist"): [0.990, 0.991, 0.992],
    ("plain", "mnist"): [0.95, float("nan"), 0.97],
}
ROWS = [
    {"method": method, "dataset": dataset, "seed": seed, "acc": acc, "loss": 100 * (1 - acc)}
    for (method, dataset), values in ACCURACY.items()
    for seed, acc in enumerate(values)
]
CIFAR = "data: m.rows | where(dataset='cifar')\nrows: method\nspread: seed\n"


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    project = Workspace(tmp_path_factory.mktemp("runs"))
    project.script("m", repr({"rows": ROWS}), before="from math import nan")
    project.ok("measure")
    return project


def article(*tables):
    return "# A\n\n" + "".join(f"```table\n{table}\n```\n\n" for table in tables)


def tables_in(html):
    """Each as the text of its rows, with stars around what is bold, and then of its caption."""
    html = re.sub(r"</?strong>", "*", html)
    return [
        [
            visible_text(re.sub(r"</t[dh]><t", " | <t", row))
            for row in re.findall(r"<tr>.*?</tr>|<figcaption>.*", figure)
        ]
        for figure in re.findall(r'(?s)<figure class="table.*?</figure>', html)
    ]


def test_a_results_table_says_what_it_shows_and_which_runs_it_lacks(editor):
    table = "data: m.rows\nrows: method\nacross: dataset\nspread: seed\ncolumns: {method: Method, acc: Accuracy, loss: Loss}\nbest: {acc: max, loss: min}"
    assert tables_in(editor.html(article(table))) == [
        [
            "| cifar | mnist",
            "Method | Accuracy | Loss | Accuracy | Loss",
            "ridge | *0.920 ± 0.002* | 8.00 ± 0.20 | *0.991 ± 0.001* | *0.90 ± 0.10*",
            "plain | 0.910 ± 0.010 | 8.96 ± 1.00 | 0.960 ± 0.014 (n = 2) | 4.00 ± 1.41 (n = 2)",
            "lasso | *0.920 ± 0.005* | *7.98 ± 0.50* | – | –",
            "Table 1. Mean ± standard deviation of 2 to 3 runs. Runs without a value are left out, and n counts those that remain. The best is in bold. Measured",
        ]
    ]


def test_each_kind_of_uncertainty_and_of_format(editor):
    expected = {
        "uncertainty: sem": ("ridge | 0.920 ± 0.001", "standard error of 3 runs"),
        "uncertainty: ci": ("ridge | 0.920 ± 0.005", "95% confidence interval of 3 runs"),
        "uncertainty: range": ("ridge | 0.920 (0.918–0.922)", "range of 3 runs"),
        "formats: {acc: percent(1)}": ("ridge | 92.0% ± 0.2%", "standard deviation"),
        "formats: {acc: significant(4) | signed}": ("ridge | +0.9200 ± 0.0020", "standard deviation"),
    }
    tables = tables_in(editor.html(article(*(f"{CIFAR}columns: [acc]\n{option}" for option in expected))))
    for table, (row, words) in zip(tables, expected.values(), strict=True):
        assert table[1] == row and words in table[-1]


def test_rows_can_be_several_columns_and_a_plain_table_has_a_best(editor):
    grouped, single, plain = tables_in(
        editor.html(
            article(
                "data: m.rows | where(method='ridge')\nrows: [dataset, method]\nspread: seed",
                "data: m.rows | where(seed=0)\nrows: method\nacross: dataset\ncolumns: [acc]",
                "data: m.rows | where(seed=1, dataset='cifar')\ncolumns: [method, acc]\nformats: {acc: round(2)}\nbest: {acc: max}",
            )
        )
    )
    assert grouped[:2] == ["dataset | method | acc | loss", "cifar | ridge | 0.920 ± 0.002 | 8.00 ± 0.20"]
    assert single[2] == "ridge | 0.918 | 0.99" and "±" not in single[-1]
    assert plain[1:4] == ["ridge | *0.92*", "plain | 0.91", "lasso | *0.92*"]


def test_across_says_what_its_numbers_are_and_a_table_says_when_steps_differ(editor):
    rows = "[{'n': 25, 'seed': 0, 'step': 900, 'a': m.rows[0].acc, 'b': 1}, {'n': 25, 'seed': 1, 'step': 1000, 'a': 0.92, 'b': 1}] | list"
    block = f"data: {rows}\nacross: {{n: examples}}\nspread: seed\n"
    html = editor.html(article(block + "columns: {a: Error}", block, block.replace("examples", "$k$")))
    one, two, _ = tables_in(html)
    assert "</math> 25</th>" in html
    assert one[:2] == ["Error, by examples", "25"] and two[:2] == ["examples 25", "a | b"]
    assert "Runs are taken at different steps, from 900 to 1000." in one[-1]


def test_a_table_never_averages_over_what_it_was_not_told_to(editor):
    refused = {
        "data: m.rows\nrows: method\nspread: seed": "2 rows have method = 'ridge' and seed = 0, and several rows of one run are not several samples; they differ in dataset",
        "data: m.rows\nrows: method\nacross: dataset\ncolumns: [acc]": "3 rows would fill one cell of 'acc'; say what they differ in, as in 'spread: seed'",
        "data: m.rows\nuncertainty: sd": "name their column, as in 'spread: seed'",
        f"{CIFAR}uncertainty: std": "did you mean 'sd'?",
        f"{CIFAR}best: {{acc: highest}}": "'best' must give max or min",
        f"{CIFAR}best: {{ac: max}}": "did you mean 'acc'?",
        f"{CIFAR}formats: {{loss: exp | round(1)}}": "would make its uncertainty wrong",
        f"{CIFAR}across: seed": "'seed' can be only one of rows, across and spread",
        f"{CIFAR}columns: [dataset]": "needs numbers, but found the text 'cifar'",
    }
    for error, reason in zip(editor.errors(article(*refused)).splitlines(), refused.values(), strict=True):
        assert reason in error


def test_diff_names_the_cell_and_the_new_winner(editor):
    project = editor.project
    editor.html(
        article("data: m.rows\nrows: method\nacross: dataset\nspread: seed\ncolumns: [acc]\nbest: max")
    )
    project.git("init")
    project.commit()
    project.edit("measure/m.py", "'acc': 0.922,", "'acc': 0.952,")
    project.ok("measure")
    report = project.ok("diff", "HEAD").stdout
    assert re.search(r"ridge.*acc: cifar.*0\.920 ± 0\.002 \(best\).*0\.930 ± 0\.019 \(best\)", report)
    assert re.search(r"lasso.*0\.920 ± 0\.005 \(best\).*0\.920 ± 0\.005\b", report)

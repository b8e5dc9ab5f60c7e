import pytest

WRITTEN = {
    "speed.best": "41.5",
    "speed.values": "3",
    "speed.rows[0].rate": "9",
    "1 / 3": "0.333",
    "0.1 + 0.2": "0.3",
    "0.99996": "1.00",
    "1234.56": "1235",
    "1234567": "1,234,567",
    "2048": "2048",
    "0.00000021": "2.1 × 10⁻⁷",
    "(speed.best / 9) | round(1)": "4.6",
    "1.5 | round(2)": "1.50",
    "4.6 | round": "5",
    "-0.001 | round(1)": "0.0",
    "1234 | significant(2)": "1200",
    "0.256 | percent(1)": "25.6%",
    "0.5 | round(2) | signed": "+0.50",
    "1812345 | compact": "1.8 million",
    "300 | duration": "5 min",
    "0.01684 | duration": "17 ms",
    "0.0000988 | duration": "99 µs",
    "0.0009999 | duration": "1.0 ms",
    "-0.25 | duration": "−250 ms",
    "'%.3f' | format(speed.best)": "41.500",
    "speed.best | format('.2f')": "41.50",
    "speed.nothing | default('none yet')": "none yet",
    "speed.best > 1": "yes",
    "speed.rows | map(attribute='rate') | max": "41.5",
    "(speed.rows | selectattr('batch', 'gt', 1) | first).rate": "41.5",
    "speed.runs | where(model='small', size=[2, 4]) | column('loss') | mean": "3.05",
    "(speed.runs | summarise('loss', by='model') | one(model='large')).max": "4.1",
    "[{'a': 1, 't': [{'b': 2}, {'b': 3}]}] | unnest('t') | sum(attribute='a')": "2",
    "['a', 'b', 'c'] | join(', ', last=' and ')": "a, b and c",
    "[1, 2] is below([2.5, 9])": "yes",
    "[1, 3] is below([2.5, 9])": "no",
    "[1, 3] is overlapping([2.5, 9])": "yes",
    "1 < 2 < 2": "no",
    "'}}' ~ 1 if speed.best else 2": "}}1",
}


@pytest.mark.parametrize("expression", WRITTEN)
def test_how_a_value_is_written(editor, expression):
    assert f"«{WRITTEN[expression]}»" in editor.text(f"«{{{{ {expression} }}}}»")


def test_values_work_everywhere(editor):
    html = editor.html("""
        ---
        title: {{ speed.best }} wins
        summary: Up to *{{ top }}*
        ---
        ```let
        top: speed.rows | column("rate") | max
        ```
        ## At {{ speed.best }}

        | a | b |
        |---|---|
        | {{ speed.best | round(2) }} | [{{ top }}](https://example.org/{{ speed.values }} "{{ top }}") |
        """)
    assert "<title>41.5 wins</title>" in html and 'content="Up to 41.5"' in html and '<h2 id="at">' in html
    assert ">41.50</a></td>" in html and '<a href="https://example.org/3" title="41.5">41.5</a>' in html


def test_a_value_leads_to_its_script_and_a_claim_to_its_check(editor):
    editor.project.write("pyproject.toml", '[tool.measurepress]\nrepository = "https://example.org/r"')
    html = editor.html('{{ speed.best }} and {{ 1 + 1 }}: [it *pays*]{check="speed.best > 2"}')
    assert '<a class="measured" href="#source:speed">41.5</a> and 2:' in html
    assert 'href="https://example.org/r/blob/main/measure/speed.py"' in html
    assert "measurepress reproduce speed" in html and "Python 3." in html and "(CPU)" in html
    assert '<span class="claim">it <em>pays</em></span>' in html and "<code>speed.best &gt; 2</code>" in html

"""What a reader is shown of a number, and which comparisons a claim may rest on."""

import random
import re
from fractions import Fraction
from math import ceil, floor

import pytest

from reading_alone import read, visible
from workspace import REPOSITORY

WRITTEN = {
    # The decimal that people see is rounded, halves away from zero.
    "0.29 | round(2, 'floor')": "0.29",
    "1.1 | round(2, 'ceil')": "1.10",
    "-0.291 | round(2, 'floor')": "−0.30",
    "0.565 | round(2)": "0.57",
    "2.5 | round": "3",
    "-2.5 | round": "−3",
    "0.49999999999999994 | round": "0",
    "1250 | round(-2)": "1300",
    "1e22 | round": "10,000,000,000,000,000,000,000",
    "9007199254740993 | round": "9,007,199,254,740,993",
    "0.1235": "0.124",
    "1234.5": "1235",
    "2.675": "2.68",
    "0.00001245": "1.25 × 10⁻⁵",
    "5e-324": "5 × 10⁻³²⁴",
    "m.huge": "1.8 × 10³⁰⁸",
    "m.minus_zero": "0",
    "m.minus_zero | signed": "0",
    "-0.001 | round(1, 'ceil')": "0.0",
    "0.125 | significant(2)": "0.13",
    "0.996 | significant(2)": "1.0",
    "0.0129 | significant(2, 'floor')": "0.012",
    "0.00000121 | scientific(2, 'ceil')": "1.3 × 10⁻⁶",
    "0.00099 | scientific(1, 'ceil')": "1 × 10⁻³",
    "2500 | scientific(1)": "3 × 10³",
    "1250000 | compact": "1.3 million",
    "999500 | compact": "1 million",
    "10.5 | duration": "11 s",
    "150 | duration": "3 min",
    "0.0125 | duration": "13 ms",
    "45900 | duration": "12.8 h",
    "0 | duration": "0 s",
    "'%.2f of %d, %.1e' | format(0.565, 2.5, 1250)": "0.57 of 3, 1.3e+03",
    "'%.1f%%' % -0.01": "0.0%",
    "'%s' | format(1.5 | round(2))": "1.50",
    "1234.565 | format(',.2f')": "1,234.57",
    # A share is all or none only if it is so.
    "0.285 | percent": "29%",
    "0.9996 | percent": "99.96%",
    "0.004 | percent": "0.4%",
    "-0.0004 | percent(1)": "−0.04%",
    "1.002 | percent": "100.2%",
    "1e-12 | percent": "1 × 10⁻¹⁰%",
    "0.999 | percent(0, 'floor')": "99%",
    "0.9996 | format('.1%')": "99.96%",
    "1 | percent": "100%",
    "0 | percent(1)": "0.0%",
    "0.05 | percent | signed": "+5%",
    # A reader gets a true minus, however the text was put together, and a hyphen stays a hyphen.
    "-12": "−12",
    "-0.00001245": "−1.25 × 10⁻⁵",
    "-0.5 | round(2) | signed": "−0.50",
    "-0.00001 | format('.1e')": "−1.0e-05",
    "-0.25 | format('.0%')": "−25%",
    "'%d-%d, %s, %s' | format(-1, 2, -1.5, 'GPT-2')": "−1-2, −1.5, GPT-2",
    "('top-' ~ 5 ~ ' at ' ~ -3) + '.'": "top-5 at −3.",
    "[-1, 'a-b', -2.5] | join": "−1, a-b, −2.5",
    # Sums come out as on paper.
    "(0.1 + 0.2) | round(1, 'ceil')": "0.3",
    "(100.1 - 100) | round(1, 'floor')": "0.1",
    "(0.29 * 100) | int": "29",
    "1 // 0.1": "10",
    "[0.1, 0.2, 0.3] | mean | round(1, 'floor')": "0.2",
    "[0.1, 0.2] | sum == 0.3 and [0.1, 0.2] | median == 0.15 and 1 / 3 * 3 == 1": "yes",
    "0.3 - 0.1 < 0.2": "no",
    "m.noisy == 0.3": "no",
    "[true, false, true, true] | mean | percent": "75%",
    # These comparisons mean what they say.
    "m.gap is none and m.gap == none and m.err != none": "yes",
    "m.ours == [1, 9, 9] and m.ours != m.theirs": "yes",
    "m.err | round == 1": "yes",
    "'2024-02-01' < '2024-11-01'": "yes",
    "9 in m.ours and 4 not in m.ours and 'at' in 'cat' and 8 in m.by_size": "yes",
    "'2024-03-01 10:00' < '2024-03-01T09:00'": "no",
    "'2024-03-01T10:00+02:00' < '2024-03-01T09:00Z'": "yes",
    "['2024-03-01T10:00+02:00', '2024-03-01T09:00Z'] | max": "2024-03-01T09:00Z",
    "-(2 ** 2) == -4 and (-2) ** 2 == 4 and 2 ** -1 == 0.5 and 2 ** (3 ** 2) == 512": "yes",
    "1 / (0.26 | round(1)) > 3.3 and 1.26 | round(1) - 0.24 | round(1) == 1.1": "yes",
    "['a', 'A', 'a'] | unique(case_sensitive=true) | join": "a, A",
    "[1, true, 1.0] | unique | join": "1, yes",
    "1 < 2 <= 2 != 3": "yes",
    "m.rows | selectattr('n', 'eq', 3) | length": "1",
    "m.rows | rejectattr('n', 'none') | sum(attribute='n')": "3",
    "m.rows | selectattr('name', 'in', ['a', 'z']) | length": "1",
    "[{'k': 1}, {'k': true}] | where(k=true) | length": "1",
    "m.by_size | dictsort | map('first') | join": "8, 16, 128",
    "['10', '9'] | max": "10",
    "['b', 'C', 'a'] | sort | join": "a, b, C",
    "(m.rows | sort(attribute='ok,name', reverse=true) | first).name": "a",
    "(m.by_size | items | max(attribute=1))[0]": "128",
    "[[1, 2], [3, 4]] | map('reverse') | map('first') | join": "2, 4",
}
REFUSED = {
    "m.ours < m.theirs": "cannot compare [1, 9, 9] with [2, 3, 3]; write 'a is below(b)'",
    "1 / m.err | round(2) > 1": "this rounds only m.err; to round the result, write (a / b) | round",
    "1 - m.err | round | signed > 1": "this rounds only m.err",
    "2 ** -m.err ** 2 < 1": "a ** b ** c can be read in two ways",
    "-m.err ** 2 > 0": "write -(a ** b) or (-a) ** b",
    "['The', 'the'] | unique | length == 1": "'The' and 'the' differ only in case",
    "'2024-03-01T10:00' < '2024-03-01T11:00Z'": "'2024-03-01T10:00' has no time zone",
    "m.ours is lt(m.theirs)": "write 'a is below(b)'",
    "m.ours != 0": "cannot compare [1, 9, 9] with the number 0",
    "m.ours != ['1', '9', '9']": "cannot compare the number 1 with the text '1'",
    "m.gap != 0": "cannot compare null with the number 0; ask with 'is none'",
    "m.gap == m.gap": "cannot compare null with null",
    "not m.gap": "m.gap is null, not true or false",
    "'no' and true": "'no' is text, not true or false",
    "'10' < '9'": "cannot compare the text '10' with the text '9'; write numbers without quotes",
    "m.err != '0.9'": "cannot compare the number 0.9 with the text '0.9'",
    "0 < m.err < '1'": "with the text '1'",
    "m.err | percent < 5": "cannot compare the formatted 90% with the number 5; compare the number itself",
    "m.err | percent | signed < 5": "the formatted +90%",
    "600 | duration > 30": "the formatted 10 min",
    "2e6 | compact > 3": "the formatted 2 million",
    "m.err | format('.1f') < '1'": "compare them before any format",
    "m.err | percent is below(5)": "90% is formatted, and stands for 0.9",
    "1 - m.err | percent < 5": "put the filter last",
    "m.err | percent | round < 5": "put the filter last",
    "m.rows[0].ok == 1": "cannot compare true with the number 1",
    "m.rows[0].ok > 0.5": "use it as it is",
    "m.rows | column('ok') is below(2)": "found true or false",
    "m.rows[0] != 1": "pick one of its values",
    "'9' not in m.ours": "the text '9' is of a type that the list never holds; write it like 1",
    "m.ours not in m.theirs": "never holds",
    "3 in 'a3'": "cannot look for the number 3 in the text 'a3'",
    "m.rows | selectattr('n', 'eq', '3') | length == 0": "that the column 'n' never holds; write it like 3",
    "m.rows | rejectattr('name', 'in', [1]) | length == 2": "that the column 'name' never holds",
    "m.rows | where(ok=1) | length == 1": "that the column 'ok' never holds; write it like true",
    "m.rows | selectattr('name', 'gt', '9') | length == 2": "cannot compare the text 'a'",
    "m.ours | select('ne', 'x') | length == 3": "never holds",
    "m.rows | where(name='a', name='b') | length == 1": "name=[a, b]",
    "[] is below(1)": "needs at least one number",
    "[] | mean < 1": "needs at least one number",
    "[] | min < 1": "needs at least one number",
    "[1] | stdev < 1": "at least two numbers",
    "m.rows | column('n') | max < 5": "null has no place in an order",
    "[1, 'a'] | sort | first == 1": "they mix a number with text",
    "['3.9', '3.10'] | max == '3.9'": "numbers or of versions",
    "[m.ours, m.theirs] | max | first == 2": "found lists",
    "m.by_size | max == '8'": "needs a list, but found a whole group",
    "'nan' | float != 1": "does not make a real number",
    "['nan'] | map('float') | max != 1": "does not make a real number",
    "m.huge * 10 > 1": "too large",
    "1000 in [1,000]": "the comma splits 1,000 apart; write 1000",
    "m.err | round(1.5) < 1": "must be a whole number",
    "m.err | round(1, 'up') < 1": "unknown way to round 'up'",
    "m.err": "not true or false",
    "m.ours | select('gt', 1)": "is a whole list, not true or false",
}
M = {
    "ours": [1, 9, 9],
    "theirs": [2, 3, 3],
    "gap": None,
    "err": 0.9,
    "huge": 1.7976931348623157e308,
    "minus_zero": -0.0,
    "noisy": 0.1 + 0.2,
    "by_size": {"16": 2, "8": 1, "128": 3},
    "rows": [{"name": "a", "n": 3, "ok": True}, {"name": "b", "n": None, "ok": False}],
}


def cells(article, **results):
    reading = read(article, **results)
    assert not reading.problems
    return re.findall(r"<td[^>]*>(.*?)</td>", reading.body.html)


def problems(article, **results):
    return [f"{each.line}: {each.message}" for each in read(article, **results).problems]


@pytest.mark.parametrize("expression", WRITTEN)
def test_what_the_reader_sees(expression):
    assert visible(f"{{{{ {expression} }}}}", m=M) == WRITTEN[expression]


@pytest.mark.parametrize("check", REFUSED)
def test_a_claim_that_would_prove_nothing_says_how_to_compare(check):
    [problem] = problems(f'[It wins]{{check="{check}"}}', m=M)
    assert REFUSED[check] in problem.replace("\u00a0", " ")


def test_the_manual_gives_what_the_filters_do():
    section = (REPOSITORY / "docs/editing.md").read_text().partition("### Numbers")[2].partition("\n- ")[0]
    rows = re.findall(r"(?m)^\| `.*? \| (`.*`) \| (.*) \|$", section)
    assert len(rows) >= 7
    for examples, expected in rows:
        assert visible(re.sub("`(.*?)`", r"{{ \1 }}", examples.replace("\\|", "|"))) == expected


def test_rounding_agrees_with_whole_number_arithmetic():
    dice = random.Random(1)
    counts = [dice.randrange(-(10**6), 10**6) * dice.choice([1, 5, 10]) for _ in range(150)]
    ways = {
        "floor": floor,
        "ceil": ceil,
        "common": lambda x: floor(abs(x) + Fraction(1, 2)) * (1 if x > 0 else -1),
    }
    values = {"all": [count / 10**4 for count in counts]}
    for method, way in ways.items():
        text = visible(f"{{{{ m.all | map('round', 3, '{method}') | join(' ') }}}}", m=values)
        assert [Fraction(word) * 1000 for word in text.replace("−", "-").split()] == [
            way(Fraction(n, 10)) for n in counts
        ]


def test_a_minus_is_a_hyphen_where_a_program_reads_it():
    m = {"n": -3, "at-3": 7}
    assert visible("{{ m['at' ~ m.n] }} {{ m.n | format('.1f') == '-3.0' }}", m=m) == "7 yes"
    link = '[{{ m.n }}](https://example.org/−/{{ m.n }} "At {{ m.n }}")'
    assert '<a href="https://example.org/−/-3" title="At −3">−3</a>' in read(link, m=m).body.html


def test_a_control_can_mix_words_with_numbers():
    controls = "```controls\nk:\n  choice: [auto, 1, 2]\n```\n"
    assert visible(controls + "{{ 'free' if k == 'auto' else k + 1 }} {{ k in [1, 2] }}").endswith("free no")


CONTROLS = """```controls
order:
  choice: [sorted, Shuffled]
n:
  slider: [-1, 2, 4]
```
```let
alias: order
typos: ['sorted', 'sortd']
```
"""
NO_OPTION = "'sortd' is not an option of order; did you mean 'sorted'?"
MISSPELT = {
    **dict.fromkeys(
        ["order == 'sortd'", "'sortd' != order", "alias == 'sortd'", "order in typos"], NO_OPTION
    ),
    **dict.fromkeys(
        ["order in ['sorted', 'sortd']", "order not in ('sortd',)", "'sortd' in [order]"], NO_OPTION
    ),
    **dict.fromkeys(
        ["order is eq('sortd')", "order is in(['sortd'])", "true or order == 'sortd'"], NO_OPTION
    ),
    **dict.fromkeys(["order in {'sortd': 1}", "order in 'sortd'", "[order, n] == ['sortd', 2]"], NO_OPTION),
    "order | lower == 'Shuffled'": "'Shuffled' is not an option of order; did you mean 'shuffled'?",
    "'sortd' in order": "'sortd' is in no option of order; did you mean 'sorted'?",
    "n == 3": "3 is not an option of n; it has -1, 2, 4",
    "n in [2, -2]": "-2 is not an option of n; it has -1, 2, 4",
}


@pytest.mark.parametrize("check", MISSPELT)
def test_a_control_is_compared_only_with_its_options(check):
    assert problems(f"{CONTROLS}{{{{ 1 if {check} else 2 }}}}") == [f"11: {MISSPELT[check]}"]


def test_a_control_may_be_compared_with_what_is_measured_or_worked_out():
    checks = "{{ n == m.best }} {{ n * 2 == 3 }} {{ n in [-1, 2.0] }} {{ 'sort' in order }} {{ n < 100 }}"
    assert visible(CONTROLS + checks, m={"best": 3}).endswith("no no yes yes yes")


def test_cited_figures_are_shown_as_typed():
    cited = "```table\ndata: {}\nsource: paper\n```"
    typed = "\n  - {a: 99.95, b: 1.50, c: 0.12345}\n  - {a: -1234.5678, b: 3e-4, c: 12}"
    assert cells(cited.format(typed)) == ["99.95", "1.50", "0.12345", "−1234.5678", "3e-4", "12"]
    assert cells(cited.format("{a: [99.95, 0.9999]}\nformats: {a: round(1)}")) == ["100.0", "1.0"]
    assert cells("```let\nrows: [{'a': 99.95}]\n```\n" + cited.format("rows")) == ["99.95"]
    assert visible("```let\ntheirs: 99.950\n```\n{{ theirs }} {{ theirs + 1 }}") == "99.950 101"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("\n  - {count: 1,000}", "3: the comma splits 1,000 apart; write a number without commas"),
        ("\n  - {count: 12,345,678, year: 2020}", "3: the comma splits 12,345 apart"),
        ("[{share: 0,5}]", "2: the comma splits 0,5 apart"),
        ("{count: [1,000,2,000]}", "2: the comma splits 1,000 apart"),
        ("{count: [1,250, 2,500]}", "2: the comma splits 1,250 apart"),
        ("\n  - count: 1,000", '2: a number cannot hold a comma; write 1000, or "1,000" if it is text'),
        ("\n  - {by: Smith, J., n: 1}", "3: 'J.' has no value; if the comma before it belongs to the text"),
    ],
)
def test_a_comma_in_a_typed_figure_is_refused(data, message):
    [problem] = problems(f"```table\ndata: {data}\nsource: paper\n```")
    assert problem.startswith(message)


def test_commas_that_separate_or_are_quoted_are_fine():
    table = '```table\ndata: {a: [100,200], b: ["1,000", 2], c: [1, ~x]}\nsource: paper\n```'
    assert cells(table) == ["100", "1,000", "1", "200", "2", "~x"]
    assert cells("```table\ndata: [{a: , b: 1}]\nsource: paper\n```") == ["–", "1"]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ("default(0)", ["1.25", "0"]),
        ("round(1)", ["1.3", "–"]),
        ("round(1) | default('n/a')", ["1.3", "n/a"]),
        ("default(0) | round(1)", ["1.3", "0.0"]),
        ("\"replace('default', '')\"", ["1.25", "–"]),
    ],
)
def test_a_format_for_a_column_that_a_row_lacks(filters, expected):
    table = f"```table\ndata: m.rows\ncolumns: [n]\nformats: {{n: {filters}}}\n```"
    assert cells(table, m={"rows": [{"n": 1.25}, {"k": 2}]}) == expected


def test_lists_that_hold_each_other_again_and_again_are_refused():
    steps = "".join(f"a{n + 1}: a0 | map('default', a{n})\n" for n in range(30))
    [problem] = problems(f"```let\na0: [{'none, ' * 40}]\n{steps}```\n{{{{ a30 == a30 }}}}")
    assert "over the limit of 1,000,000 items" in problem


def test_a_table_is_gone_through_once_and_not_in_each_state():
    class Row(dict):
        reads = 0

        def get(self, name):
            Row.reads += 1
            return super().get(name)

    rows = [Row(a=a, b=b, v=a * b) for a in range(20) for b in range(20)]
    controls = "```controls\na:\n  slider: {to: 19}\nb:\n  slider: {to: 19}\n```\n"
    value = "{{ (m.rows | reverse | one(a=a, b=b)).v }}"
    reading = read(f"{controls}{value}\n\n::: step a=3\n{value}\n:::", m={"rows": rows})
    everywhere, in_step = (each.states for each in reading.body.shown if each.kind == "value")
    assert list(everywhere.values()) == [str(row["v"]) for row in rows]
    assert list(in_step.values()) == [str(3 * b) for b in range(20)]
    assert Row.reads < 10 * len(rows)


def test_picking_rows_by_a_list_looks_at_each_row_a_few_times():
    class Counted(int):
        comparisons = 0
        __hash__ = int.__hash__

        def __eq__(self, other):
            Counted.comparisons += 1
            return int(self) == int(other)

    m = {"rows": [{"id": Counted(n)} for n in range(2000)], "ids": [Counted(n) for n in range(1000, 2000)]}
    for pick in ("where(id=m.ids)", "selectattr('id', 'in', m.ids)"):
        assert visible(f"{{{{ m.rows | {pick} | length }}}}", m=m) == "1000"
    assert Counted.comparisons < 10_000

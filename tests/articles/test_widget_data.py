"""What a widget's script gets is what was measured, or the build stops."""

import json

import pytest

from reading_alone import ROOT, read

M = {"id": 2**53 + 1, "edge": 2**53, "flops": 6 * 10**21, "rows": [{"seed": -(2**63) - 1}], "peak": 1 / 3}
NAMES = "```let\nnow: m\n```\n```controls\nk:\n  slider: [1, 2]\n```\n"


def reading(data, before=NAMES):
    (ROOT / "content/w.js").write_text("function mount() {}")
    return read(f"{before}```widget\nscript: w.js\ndata: {data}\n```", m=M)


def received(data):
    """As a browser reads it, with every number a float."""
    done = reading(data)
    assert not done.problems
    [script] = (asset.source for name, asset in done.body.assets.items() if "/data-" in name)
    parts = json.loads(script.partition(b"=")[2].rstrip(b";\n"))
    return {part["name"]: json.loads(part["variants"][0], parse_int=float) for part in parts}


def test_numbers_that_a_browser_can_hold_and_text_arrive_whole():
    data = "{a: {{ m.edge }}, b: {{ m.flops }}, c: {{ m.id | format('d') }}, d: 'now.peak', e: k, f: a.csv}"
    assert received(data) == {
        "a": 2**53,
        "b": 6e21,
        "c": "9007199254740993",
        "d": "now.peak",
        "e": "k",
        "f": "a.csv",
    }


FAULTS = {
    "{id: {{ m.id }}}": "10: 'id' holds 9007199254740993, which a browser would round; pass it as text",
    "m.rows": "10: 'data' holds -9223372036854775809, which",
    "{ids: [1, 9007199254740993]}": "10: 'ids' holds 9007199254740993, which",
    "\n  a: 1\n  peak: now.peak": "12: 'peak' would be the text 'now.peak'; did you mean {{ now.peak }}?",
    "{axes: {top: [0, m.peak * 2]}}": "10: 'top' would be the text 'm.peak * 2'",
    "\n  rows: m.rows | where(seed=k)": "11: 'rows' would be the text 'm.rows | where(seed=k)'",
    "{all: now}": "10: 'all' would be the text 'now'",
    "{k: k}": "10: 'k' would be the text 'k'",
}


@pytest.mark.parametrize("data", FAULTS)
def test_the_message(data):
    [problem] = reading(data).problems
    assert f"{problem.line}: {problem.message}".startswith(FAULTS[data])


def test_a_controls_options_reach_the_script_too():
    [problem] = reading("{}", "```controls\nseed:\n  choice: [1, {{ m.id }}]\n```\n").problems
    assert problem.message.startswith("'seed' holds 9007199254740993")

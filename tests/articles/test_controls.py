"""Controls for a whole page, and the links and steps that set them."""

import re

import pytest

GRID = """```controls
layer: {slider: {from: 0, to: 11}}
head: {slider: {from: 0, to: 11}}
token: {slider: {from: 0, to: 15}}
```

"""
SIZES = """```controls
size: {choice: {Small: 10, Very large: 1000}}
tags: {switch: off}
```

"""


def test_the_limit_counts_only_what_one_construct_needs(editor):
    pairs = "{{ layer * head }} and {{ head + token + 1 }}\n\n::: when layer > 0\n{{ token }}\n:::\n"
    assert "0 and 1" in editor.text(GRID + pairs)
    assert "0 and 1" in editor.text(f"::: explorable\n{GRID}{pairs}:::")
    assert editor.errors(GRID + "{{ layer + head + token }}") == (
        "7: this depends on layer, head and token, which is 2,304 states and over the limit of 2,000 states;"
        " use fewer controls here, or give them fewer options\n"
    )


def test_a_claim_holds_in_every_state_but_in_a_step_only_in_its_own(editor):
    claim = '```let\ntwice: layer * 2\n```\n\n{}[Deep]{{check="twice > 10"}}: {{{{ twice }}}}\n{}'
    assert "when layer is 0: the claim 'Deep' is false" in editor.errors(GRID + claim.format("", ""))
    assert "Deep✓: 14" in editor.text(GRID + claim.format("::: step layer=7\n", ":::"))
    assert "'Deep' is false" in editor.errors(GRID + claim.format("::: step layer=2\n", ":::"))


def test_an_explorable_follows_the_page_too(editor):
    inner = "::: explorable\n```controls\nn: {choice: [2, 3]}\n```\n[It is {{ n * big }}]{check='n * big < 2500'}\n:::"
    errors = editor.errors(f"{SIZES}```let\nbig: size\n```\n\n::: when tags\n{inner}\n:::".replace("'", '"'))
    assert "when size is Very large, n is 3: the claim 'It is 20' is false" in errors


@pytest.mark.parametrize(
    "step",
    [
        'size="Very large" tags=on',
        "size = 1000, tags=true",
        "size={{ 10 * 100 }} tags=On",
        "size=“Very large” tags=yes",
    ],
)
def test_a_step_as_people_type_it(editor, step):
    assert "It is 1000." in editor.text(f"{SIZES}::: step {step}\nIt is {{{{ size if tags else 0 }}}}.\n:::")


def test_a_link_is_spelt_as_the_browser_knows_the_control(editor):
    twin = "::: explorable {}\n```controls\nn: {{choice: [1, 2]}}\n```\n[go](?n=2&size=1000#one)\n:::\n\n"
    html = editor.html(SIZES + twin.format("one") + twin.format("two"))
    assert re.findall(r'href="\?(.*?)"', html) == [
        "n=2&amp;size=Very+large#one",
        "two.n=2&amp;size=Very+large#one",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[x](?tag=on)", "6: content/a.md has no control 'tag'; did you mean 'tags'?"),
        ("[x](?size=Smal)", "6: 'Smal' is not an option of size; did you mean 'Small'?"),
        ("[x](?tags)", "6: '' is not an option of tags; choose from off, on"),
        ("[x](b.md?n=100000&n=7)", "6: '7' is not an option of n; choose from 100,000, 5"),
        ("[x](?tags=on#nowhere)", "6: content/a.md has no anchor 'nowhere'"),
        ("::: step sise=10\nx\n:::", "6: there is no control 'sise' here; did you mean 'size'?"),
        ("::: step size=11\nx\n:::", "6: '11' is not an option of size; choose from Small, Very large"),
        ("::: step size: 10\nx\n:::", "6: a step names the controls that it sets, as in ::: step layer=3"),
        ("::: step\nx\n:::", "6: a step names the controls that it sets"),
        ("::: step tags=on\n::: step tags=off\nx\n:::\n:::", "7: a step cannot hold this step"),
        ("```controls\nn: {choice: {{ [size] }}}\n```", "7: the settings of 'n' cannot follow another control"),
        ("::: explorable\n```controls\ntags: {switch: on}\n```\n:::", "8: 'tags' is already a control of the whole page"),
        ("::: explorable\n```controls\nn: {switch: on}\n```\n```let\nsize: 1\n```\n:::", "11: 'size' is already a control"),
    ],
)  # fmt: skip
def test_what_sets_a_control_is_checked(editor, text, message):
    editor.project.write("content/b.md", "```controls\nn: {choice: [5, 100000]}\n```")
    (error,) = editor.errors(SIZES + text).splitlines()
    assert error.startswith(message)


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ("slider: {min: 5, max: 60}", "write 'slider: {from: 5, to: 60}'"),
        ("slider: {start: 1, stop: 9, step: 2}", "write 'slider: {from: 1, to: 9, step: 2}'"),
        ("slider: {Min: 5, Max: 60, value: 7}", "write 'slider: {from: 5, to: 60}'"),
        ("slider: {from: 5, too: 60}", "write 'slider: {from: 5, to: …}'"),
        ("slider: {min: 5, to: 60}", "unknown slider setting 'min'; did you mean 'from'?"),
        ("choice: {from: 1, to: 3}", "write 'slider: {from: 1, to: 3}'"),
        ("slider: 5, min: 1, max: 9", "write 'slider: {from: 1, to: 9}'"),
    ],
)
def test_a_range_in_other_words_is_not_taken_for_labels(editor, settings, advice):
    (error,) = editor.errors(f"```controls\nn: {{{settings}}}\n```\n\n{{{{ n }}}}").splitlines()
    assert error.startswith("2: ") and error.endswith(advice)


@pytest.mark.parametrize(
    "settings",
    ["slider: {low: 5, high: 60}", "choice: {min: 5, max: 60}", "slider: {min: 5, median: 7, max: 9}"],
)
def test_labels_that_only_sound_like_a_range(editor, settings):
    assert "It is 5." in editor.text(f"```controls\nn: {{{settings}}}\n```\n\nIt is {{{{ n }}}}.")


def test_the_index_has_the_opening_state_and_no_value_behind_a_label(editor):
    controls = "```controls\nrow: {choice: {A: {{ speed.rows[0] }}, B: {{ speed.rows[1] }}}}\n```"
    editor.html(f"---\ntitle: Batch {{{{ row.batch }}}}\nsummary: At {{{{ row.rate }}}}\n---\n{controls}")
    assert "Batch 1 At 9" in editor.project.text("index.html")
    assert "data-slot" not in editor.project.read("site/index.html")
    assert not any(b"71717" in data for data in editor.project.snapshot().values())


def test_typed_options_keep_their_digits(editor):
    html = editor.html("```controls\nversion: {choice: [3.9, 3.10], start: 3.10}\n```\nOn {{ version }}.")
    assert '"words":["3.9","3.10"]' in html and "On 3.10." in editor.project.text()


def test_a_control_cannot_be_compared_with_an_option_that_it_lacks(editor):
    errors = editor.errors('```controls\nk: {choice: [RoPE, none]}\n```\n::: when k != "RoEP"\na\n:::')
    assert "'RoEP' is not an option of k; did you mean 'RoPE'?" in errors


@pytest.mark.parametrize(
    ("control", "message"),
    [
        ("{choice: [1, 2], play: true}", "only a slider can play"),
        ("{slider: [1, 2], play: fast}", "'play' is true or false"),
    ],
)
def test_only_a_slider_plays(editor, control, message):
    assert editor.errors(f"```controls\nk: {control}\n```").startswith(f"2: {message}")

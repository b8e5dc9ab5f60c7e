"""Theorems and proofs, and links that take their words from what they name."""

import re

import pytest

from reading_alone import read, visible
from structure import problems

PAPER = r"""# A paper

By [](#bound), @lem-step, \autoref{def:rate} and Lemma~\ref{lem-step}, see [](#main).

::: definition {#def:rate}
The rate is $r$.
:::

::: Theorem The *first* bound [@paper] {#bound}
It is at most {{ m.rate }}.
:::

::: {#lem-step}
## One step
- It shrinks.
:::

::: proof of [](#bound)
Count.
:::

::: theorem {#main}
It holds.
:::

::: {.proof}
Clear.
:::
"""


def test_each_kind_is_numbered_by_itself_and_can_be_named():
    assert visible(PAPER, m={"rate": 41.5}) == (
        "By Theorem 1, Lemma 1, Definition 1 and Lemma 1, see Theorem 2."
        " Definition 1. The rate is r."
        " Theorem 1 (The first bound [1]). It is at most 41.5."
        " Lemma 1 (One step). It shrinks."
        " Proof of Theorem 1. Count."
        " Theorem 2. It holds."
        " Proof. Clear."
    )
    body = read(PAPER, m={"rate": 41.5}).body
    targets = set(re.findall(r'href="#((?!ref:|source:).*?)"', body.html))
    assert targets == set(re.findall(r'class="statement \w+" id="(.*?)"', body.html))
    assert body.html.count("End of proof") == 2 and body.parts["contents"] == []


@pytest.mark.parametrize("kind", ["proposition", "corollary", "example"])
def test_the_other_kinds(kind):
    name = kind.title()
    assert visible(f"[](#{kind}-1)\n\n::: {kind} A title\nText\n:::") == f"{name} 1 {name} 1 (A title). Text"


@pytest.mark.parametrize("opening", ["lemma {#a} Big", "lemma: Big {#a}", "{lemma} (Big){#a}", 'lemma "Big" {#a}', "lemma[Big]{#a}", '{.lemma #a name="Big"}'])  # fmt: skip
def test_a_title_as_people_type_it(opening):
    assert visible(f"[](#a)\n\n::: {opening}\nText\n:::") == "Lemma 1 Lemma 1 (Big). Text"


def test_a_link_to_a_heading_has_its_words():
    article = """# Top

[](#the-cost), @sec-rate, [@sec-rate], [](#The-Cost) and [](#top).

## The *cost*[^n]

## $x^2$ at {{ m.rate }} {#sec-rate}

[^n]: A note.
"""
    reading = read(article, m={"rate": 41.5})
    assert visible(article, m={"rate": 41.5}).startswith(
        "The cost, x2 at 41.5, x2 at 41.5, The cost and Top."
    )
    assert re.findall(r'<a href="#(.*?)">', reading.body.html) == [
        "the-cost",
        "sec-rate",
        "sec-rate",
        "the-cost",
        "top",
    ]


def test_an_anchor_in_mixed_case_finds_its_heading_on_any_page(editor):
    editor.project.write("content/deep/b.md", "# B\n\n## Mixed Case\n\n## Other {#Kept}\n\n## Kept\n")
    html = editor.html("# A\n\n[a](deep/b.md#Mixed-Case) [b](/deep/b.html#Kept) [c](#Own-One)\n\n## Own One")
    assert re.findall(r'href="([^"]*)">[abc]<', html) == [
        "deep/b.html#mixed-case",
        "deep/b.html#Kept",
        "#own-one",
    ]
    editor.project.write("content/deep/b.md", "# B\n\n## Mixed Case\n\n## Kept\n")
    assert 'href="deep/b.html#kept"' in editor.html(editor.project.read("content/a.md"))


def test_a_link_from_the_top_that_names_nothing_says_how_to_leave_the_site(editor):
    assert editor.errors("[Papers](/publications/)") == (
        "1: there is no file content/publications/index.html; a leading / means content/, so to link outside"
        " this site, write the whole address, as https://example.org/publications/\n"
    )


def test_a_project_words_its_labels_and_the_ids_stay(editor):
    words = {
        "Theorem {number}": "{number}. tétel",
        "Equation {number}": "{number}. egyenlet",
        "Proof": "Bizonyítás",
        "Warning": "Figyelem <b>",
    }
    editor.project.write(
        "templates/words.toml", "".join(f'"{key}" = "{text}"\n' for key, text in words.items())
    )
    text = editor.text(
        "# T\n\n[](#theorem-1), [](#e), \\eqref{e}\n\n::: theorem\n$$x$$ {#e}\n:::\n\n::: proof\nA\n:::\n\n> [!WARNING]\n> B"
    )
    assert "1. tétel, 1. egyenlet, (1) 1. tétel. x(1) Bizonyítás. A Figyelem <b> B" in text


def test_a_link_can_lead_to_the_page_of_a_tag(editor):
    assert 'href="tags/small-models.html">all' in editor.html(
        "---\ntags: Small models\n---\n[all](/tags/small-models.html)"
    )


FAULTS = {
    "::: theorem {#a}\n:::\n\n::: lemma {#a}\n:::": "4: the id 'a' is already used on line 1; rename one",
    "::: theorm\nText\n:::": "1: unknown block '::: theorm'; did you mean 'theorem'?",
    "# T\n\n@sec-cots\n\n## Cost {#sec-cost}": "3: a link without words must name a heading or something numbered on this page; did you mean 'sec-cost'?",
    "# T\n\n## See [](#a) {#a}": "3: another link takes its words from this one, so type them between its brackets",
    "# T\n\n\\ref{a}\n\n## A": "3: a heading has no number; write [](#a) for its words",
    "# T\n\n[](#a)\n\n::: explorable\n```controls\nn:\n  slider: [1, 2]\n```\n## At {{ n }} {#a}\n:::": "3: that heading's words follow the controls around it; give this link words of its own",
}


@pytest.mark.parametrize("article", FAULTS)
def test_the_message(article):
    assert problems(article) == FAULTS[article]

"""Front matter that was written for another generator, and the keys of a scholarly page."""

import pytest

from measurepress.articles.article import Author
from measurepress.articles.mistakes import Mistakes
from measurepress.articles.syntax.front_matter import read_front_matter
from structure import reading
from workspace import visible_text

JEKYLL = """---
layout: post
title: "A tour"
author: Ada
excerpt: "Why it *works*"
subtitle: Part 1: caches
tags: [a, b]
mathjax: true
publisher: Us
header:
  image: a.png
  title: Another
og:title: One
og:image: Two
date created: today
---
Text
"""


def test_other_generators_keys_reach_the_templates(editor):
    editor.project.write("templates/partials/scripts.html", "{{ article.summary.extra | tojson }}")
    html = editor.html(JEKYLL)
    assert "A tour Why it works Ada a b Text" in visible_text(html)
    assert '"subtitle": "Part 1: caches", "tags": ["a", "b"]}' in html and '"mathjax": true' in html
    assert '"header": {"image": "a.png", "title": "Another"}' in html


def test_our_own_key_wins_over_its_synonyms():
    summary = reading("---\ndescription: B\nsummary: A\nexcerpt: C\n---").summary
    assert (summary.description, summary.extra) == ("A", {"description": "B", "excerpt": "C"})


@pytest.mark.parametrize("keys", ["published: false", "Published: No", "draft: true\npublished: true", "published: false\ndraft: false", "status: draft"])  # fmt: skip
def test_a_draft(keys):
    assert reading(f"---\n{keys}\n---\nSecret").body is None
    assert reading("---\npublished: true\n---\nPublic").body


def test_the_keys_of_a_scholarly_page():
    text = """---
authors:
  - Ada
  - name: Grace
    affiliations: {name: Yale}
    url: https://example.org
    orcid: https://orcid.org/0000-0002-1825-0097
doi: https://doi.org/10.1234/a.b
image: {path: cover.png}
cite: yes
date: 2026-03-01
---"""
    mistakes = Mistakes()
    front = read_front_matter(text.split("\n"), mistakes)
    assert front.authors == (
        Author("Ada"),
        Author("Grace", "Yale", "https://example.org", "0000-0002-1825-0097"),
    )
    assert (front.doi, front.image, front.cite, mistakes.problems) == ("10.1234/a.b", "cover.png", True, [])


TAGS = {
    "tags: [Small models, C++]": ("Small models", "C++"),
    "tags: Small  models, 2026  # a comment": ("Small models", "2026"),
    "tags: #a #b": ("a", "b"),
    "tags:\n  - a\n  - '#b'\nCategories: [A, c]": ("a", "b", "c"),
    "category: notes": ("notes",),
    "categories:\n- [Diary, Life]\n- [Games]": ("Diary", "Life", "Games"),
    "tags: [a, {name: b}]\ncategory: {name: c}": ("a",),
    "tags:\ncategories: []\ntag: null": (),
}


@pytest.mark.parametrize("keys", TAGS)
def test_tags(keys):
    assert read_front_matter(f"---\n{keys}\n---".split("\n"), Mistakes()).tags == TAGS[keys]


ORGANISATIONS = {
    "Example Research Council": True,
    "University of Somewhere": True,
    "The Example Collaboration": True,
    "Example, Inc.": True,
    "{name: {literal: Open Weather}}": True,
    "{name: Open Weather, organisation: true}": True,
    "{name: Ada Council, organization: false}": False,
    "{name: {given: Ada, family: Council}}": False,
    "{name: Zoë de Vries, organization: Example University}": False,
    "Ai Nguyen": False,
    "Ada Labarre": False,
}


@pytest.mark.parametrize("author", ORGANISATIONS)
def test_an_organisation_is_told_from_a_person(author):
    [read] = read_front_matter(["---", "authors:", f"  - {author}", "---"], Mistakes()).authors
    assert read.is_organisation == ORGANISATIONS[author]


@pytest.mark.parametrize("text", ["a\n\n---\nSummary: we win\n---", "```\n---\ndraft: true\n---\n```", "a\n\n---\n\nNote: b\n\n---"])  # fmt: skip
def test_text_between_rules_is_no_front_matter(text):
    assert not reading(text).problems


MISPLACED = "front matter must come first in the file, and only once; move it to the top"
UNDATED = (
    "a page that is to be cited needs a date, or Google Scholar ignores it; add one, as 'date: 2026-03-01'"
)
FAULTS = {
    "<!-- todo -->\n---\ndraft: true\n---\nSecret": f"2: {MISPLACED}",
    "# Title\n\n---\ntags:\n  - a\n\nPublished: false\n---\nSecret": f"3: {MISPLACED}",
    "---\ntitle: A\n---\n---\ndraft: true\n---": f"4: {MISPLACED}",
    "<!-- a -->\n+++\ndraft = true\n+++": f"2: {MISPLACED}",
    "# Title\n—\ndraft: true\n—\n": f"2: {MISPLACED}",
    "<!-- a -->\n---\ndate created: x\n'draft': true\n---": f"4: {MISPLACED}",
    "<!-- a -->\n---\ntags: a\nmathjax: true\n---": f"2: {MISPLACED}",
    "---\ndarft: true\n---": "2: unknown front-matter key 'darft'; did you mean 'draft'?",
    "---\nis_draft: true\n---": "2: unknown front-matter key 'is_draft'; did you mean 'draft'?",
    "---\npubished: false\n---": "2: unknown front-matter key 'pubished'; did you mean 'published'?",
    "---\nsummery: a\n---": "2: unknown front-matter key 'summery'; did you mean 'summary'?",
    "---\ntags:\n  - a\n  draft: true\n---": "4: 'draft' is indented, so it is part of 'tags'; unindent it",
    "---\nauthors: [{name: A, afiliation: B}]\n---": "2: unknown key 'afiliation' of an author; did you mean 'affiliation'?",
    "---\nauthors: [{name: A, url: 'javascript:x'}]\n---": "2: the url of A must be a whole address, such as https://example.org",
    "---\nauthors: [{name: A, orcid: 12}]\n---": "2: the orcid of A must be of the form 0000-0002-1825-0097",
    "---\ntags: ['{{ 1 }}']\n---": "2: 'tags' is a list of plain words, such as [attention, small models]",
    "---\ntitle: A\ncite: true\n---": f"3: {UNDATED}",
    "---\ndoi: 10.1234/a\ndate:\n---": f"2: {UNDATED}",
    "---\ndoi: 1234\n---": "2: '1234' is not a DOI; write it as 10.1234/abc",
}


@pytest.mark.parametrize("article", FAULTS)
def test_the_message(article):
    first = reading(article).problems[0]
    assert f"{first.line}: {first.message}" == FAULTS[article]

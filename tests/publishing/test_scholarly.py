"""Credits, citation data, the index's order and pictures, and templates that extend ours."""

import io
import re
from xml.etree import ElementTree

import html5lib
import pytest
from PIL import Image
from pybtex.database import parse_string

from measurepress.cli import main
from workspace import Workspace

PAPER = """\
---
title: "50% of R&D: {braces} & <tags>"
date: 2026-03-01
order: 2
doi: https://doi.org/10.1234/a_b
cite: true
authors:
  - {name: Zoë de Vries, affiliation: "Lab <b>", url: "https://example.org/z", orcid: 0000-0002-1825-0097}
  - Example Science Council
---

We used {{ m.blocks | plain }} blocks, {{ depth }} deep, and got {{ m.score }}.

```let
depth: m.blocks | plain
```

## One

```figure
file: dial.svg
alt: A dial
```

## Two

::: appendix
## Proofs
:::
"""


def png(width):
    buffer = io.BytesIO()
    Image.new("RGB", (width, 200)).save(buffer, "PNG")
    return buffer.getvalue()


@pytest.fixture(scope="module")
def journal(tmp_path_factory):
    project = Workspace(tmp_path_factory.mktemp("journal"))
    project.write("pyproject.toml", '[tool.measurepress]\ntitle = "Notes"\nurl = "https://example.org/notes"')
    project.script("m", '{"blocks": 4, "score": 0.5, "word": "a\u00a0<b>"}')
    project.write("content/paper.md", PAPER)
    project.write(
        "content/dial.svg", '<svg viewBox="0 0 99 9"><text fill="var(--accent)">{{ m.word }}</text></svg>'
    )
    project.write(
        "content/deep/first.md",
        "---\norder: 1\ndate: 2020-01-01\nimage: my cover.png\n---\n# First\n```figure\nfile: /photo.png\n```",
    )
    project.write("content/deep/my cover.png", png(300))
    project.write("content/photo.png", png(400))
    project.write(
        "content/new.md",
        "---\ndate: 2027-01-01\nimage: https://example.com/a.png\n---\n# New\n```figure\nfile: photo.png\n```",
    )
    project.write("content/bare.md", "# Bare")
    project.build()
    return project


def page(project, name):
    return html5lib.parse(project.read(f"site/{name}"), namespaceHTMLElements=False)


def tags(project, name):
    return [
        (each.get("name") or each.get("property"), each.get("content"))
        for each in page(project, name).iter("meta")
    ]


def test_readers_and_indexers_learn_who_wrote_it(journal):
    assert (
        "Zoë de Vries iD Lab <b> Example Science Council Published 1 March 2026 DOI 10.1234/a_b"
        in journal.text("paper.html")
    )
    assert [
        (name[9:], text) for name, text in tags(journal, "paper.html") if str(name).startswith("citation_")
    ] == [
        ("title", "50% of R&D: {braces} & <tags>"),
        ("author", "Zoë de Vries"),
        ("author_institution", "Lab <b>"),
        ("author_orcid", "https://orcid.org/0000-0002-1825-0097"),
        ("author", "Example Science Council"),
        ("publication_date", "2026/03/01"),
        ("doi", "10.1234/a_b"),
        ("fulltext_html_url", "https://example.org/notes/paper.html"),
    ]
    assert not re.search("citation_|Cite this|scholarly", journal.read("site/bare.html"))


def test_cite_this_is_bibtex_that_a_parser_reads_as_meant(journal):
    text = page(journal, "paper.html").find(".//section[@class='cite-this']//code").text
    entry = parse_string(text, "bibtex").entries["vries202650"]
    assert [str(person) for person in entry.persons["author"]] == [
        "de Vries, Zoë",
        "{Example Science Council}",
    ]
    assert entry.fields["title"].startswith(r"{50\% of R\&D: \textbraceleft{}braces")
    assert [entry.fields[name] for name in ("year", "month", "doi")] == ["2026", "March", "10.1234/a_b"]
    assert entry.fields["url"] == "https://example.org/notes/paper.html"


def test_the_index_is_in_reading_order_with_pictures_and_the_feed_by_date(journal):
    items = page(journal, "index.html").findall(".//ul[@class='listing']/li")
    assert [item.find("h2/a").get("href") for item in items] == [
        "deep/first.html",
        "paper.html",
        "new.html",
        "bare.html",
    ]
    pictures = [[journal.snapshot()[image.get("src")] for image in item.iter("img")] for item in items]
    drawing = ElementTree.fromstring(pictures.pop(1)[0])
    assert pictures == [[png(300)], [png(400)], []] and drawing.get("viewBox") == "0 0 99 9"
    assert drawing.find("{http://www.w3.org/2000/svg}text").text == "a\u00a0<b>"
    assert page(journal, "paper.html").find(".//a[@rel='next']").get("href") == "new.html"
    assert re.findall(r"notes/(\S+)\.html</id>", journal.read("site/feed.xml")) == [
        "new",
        "paper",
        "deep/first",
        "bare",
    ]


def test_an_appendix_is_set_apart_in_the_text_and_the_contents(journal):
    paper = page(journal, "paper.html")
    assert paper.find(".//section[@role='doc-appendix']/h2").text == "Proofs"
    contents = [(item.get("class"), item[0].text) for item in paper.findall(".//nav[@class='contents']//li")]
    assert contents[-2:] == [("level-2", "Appendix"), ("level-3", "Proofs")]


def test_plain_settings_still_lead_to_their_source(journal):
    links = page(journal, "paper.html").findall(".//article/p/a[@href='#source:m']")
    assert [(link.text, link.get("class")) for link in links] == [("4", "measured plain")] * 2 + [
        ("0.5", "measured")
    ]


@pytest.mark.parametrize("parent", ["article.html", "theme/article.html"])
def test_a_projects_template_extends_the_themes(project, parent):
    project.write("content/a.md", "# Title\n\nWords.")
    project.write(
        "templates/article.html",
        f'{{% extends "{parent}" %}}{{% block text %}}{{{{ super() }}}}<p>Mine.</p>{{% endblock %}}',
    )
    project.write(
        "templates/base.html",
        '{% extends "base.html" %}{% block footer %}<footer>Foot.</footer>{% endblock %}',
    )
    assert main([], project.root) == 0
    assert "Title Words. Mine. Foot." in project.text()


def test_blocks_work_in_a_base_template_that_knows_nothing_of_them(project):
    project.write("content/a.md", "```widget\nscript: w.js\n```")
    project.write("content/w.js", "function mount() {}")
    project.write(
        "templates/base.html",
        """<script src="{{ assets['theme.js'] }}" defer></script>{% block main %}{% endblock %}""",
    )
    assert main([], project.root) == 0
    loaded = re.findall(r'(?:src|href)="assets/([\w-]+)-\w+(\.\w+)"', project.read("site/a.html"))
    assert ["".join(name) for name in loaded] == ["theme.js", "pictures-widgets.css", "widgets.js"]

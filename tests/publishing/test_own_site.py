"""What makes a site a project's own: its words, its language, its links and its tags."""

import re
import tomllib

import pytest

from measurepress.cli import main
from measurepress.publishing.language import is_right_to_left, long_date
from phrases import FROM_TABLES, labels, phrases_in_use
from workspace import REPOSITORY

OUR_WORDS = tomllib.loads((REPOSITORY / "templates/words.toml").read_text(encoding="utf-8"))


def build(project):
    assert main([], project.root) == 0


def test_the_words_file_has_every_phrase_in_use_and_no_other():
    assert OUR_WORDS.keys() == {*phrases_in_use(), *FROM_TABLES, *labels()}
    assert all(phrase == wording for phrase, wording in OUR_WORDS.items())


def test_values_are_in_the_projects_words(project):
    words = 'yes = "ja"\n"{count} billion" = "{count} Milliarden"\n"{count} h" = "{count} Std."'
    project.write("templates/words.toml", words.encode())
    project.script("m", "{'rows': [{'ok': True}], 'size': 2e9}")
    values = "{{ m.rows[0].ok }}, {{ m.size | compact }}, {{ 9000 | duration }}"
    project.write("content/a.md", f"{values}\n\n```table\ndata: m.rows\n```")
    build(project)
    assert "ja, 2 Milliarden, 2.5 Std." in project.text() and "yes" not in project.text()


def test_pages_follow_the_words_file_as_it_comes_changes_and_goes(project):
    project.script("m", "{'rows': [{'x': 1}]}")
    project.write("content/a.md", "# A\n\nSee [](#t).[^n]\n\n```table\nid: t\ndata: m.rows\n```\n\n[^n]: Hm.")
    build(project)
    english = project.snapshot()
    words = (
        '\ufeff"Table {number}" = "{number}. <Tafel>"\r\nMeasured = "Gemessen"\r\n"Notes" = "Fußnoten & mehr"'
    )
    project.write("templates/words.toml", words.encode())
    build(project)
    assert re.search(r"See 1\.\s<Tafel>\..*1\. <Tafel>\. Gemessen Fußnoten & mehr.*Where the", project.text())
    project.edit("templates/words.toml", "Gemessen", "Erhoben")
    build(project)
    assert "Erhoben" in project.text()
    (project.root / "templates/words.toml").unlink()
    build(project)
    assert project.snapshot() == english


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('"Nots" = "Fußnoten"', "unknown phrase 'Nots'; did you mean 'Notes'?"),
        (
            '"Table {number}" = "Tafel {nummer}"',
            "the wording of 'Table {number}' must have {number}, and no other gap",
        ),
        ('"Notes" = 3', "give the wording of 'Notes' as text in quotes"),
        ('"Notes" = “Fußnoten”', "this is not valid TOML"),
    ],
)
def test_a_mistake_in_the_words_file_has_its_line(project, capsys, line, message):
    project.write("templates/words.toml", f'Next = "Weiter"\n{line}\n')
    assert main([], project.root) == 1
    assert capsys.readouterr().err.startswith(f"templates/words.toml:2: {message}")


@pytest.mark.parametrize(
    ("language", "date", "is_reversed"),
    [
        ("en", "1 March 2026", False),
        ("en-US", "March 1, 2026", False),
        ("fr", "1 mars 2026", False),
        ("pt_BR", "1 de março de 2026", False),
        ("de-XX", "1. März 2026", False),
        ("zh-CN", "2026年3月1日", False),
        ("ar", "1 مارس 2026", True),
        ("he", "1 במרץ 2026", True),
        ("tlh", "2026-03-01", False),
        ("", "2026-03-01", False),
    ],
)
def test_the_language_sets_dates_and_direction(language, date, is_reversed):
    assert (long_date(language, "2026-03-01"), is_right_to_left(language)) == (date, is_reversed)


def test_each_tag_has_a_page_that_follows_its_articles(project):
    project.write("pyproject.toml", "[tool.measurepress]\nurl = 'https://example.org'")
    project.write("content/deep/a.md", "---\ntags: [Deep learning, C, C++, ../<b>, 注意, con]\n---\n# First")
    project.write("content/b.md", "---\ncategories: [deep-learning, C]\n---\n# Second")
    project.write("content/c.md", "---\ntags: [secret]\ndraft: true\n---\n# Draft")
    project.write("content/tags/c.md", "All about one language.")
    build(project)
    links = dict(re.findall(r'rel="tag" href="\.\./(.*?)">(.*?)<', project.read("site/deep/a.html")))
    assert len(links) == len(project.snapshot("site/tags")) == 6
    assert all(path in project.read("site/sitemap.xml") for path in links)
    assert re.search("Tagged “deep-learning” Second .*First", project.text("tags/deep-learning.html"))
    assert 'href="../deep/a.html"' in project.read("site/tags/deep-learning.html")
    assert re.search("Tagged “C” All about one language. Second .*First", project.text("tags/c.html"))
    assert "Tagged “../<b>” First" in project.text(next(path for path in links if "b&gt;" in links[path]))

    project.write("content/deep/a.md", "---\ntags: [C]\n---\n# Renamed")
    build(project)
    assert sorted(project.snapshot("site/tags")) == ["c.html", "deep-learning.html"]
    assert "Renamed" in project.text("tags/c.html") and "First" not in project.text("tags/deep-learning.html")


def test_a_page_loads_no_style_or_script_for_what_it_lacks(project):
    slider = "# A\n\n$x$\n\n```controls\nk: {slider: [1, 2], play: %s}\n```\n{{ k }}"
    for name, text in {"plain": "# A", "still": slider % "false", "playing": slider % "true"}.items():
        project.write(f"content/{name}.md", text)
    build(project)

    def loaded(page):
        return "".join(
            project.read(f"site/{path}") for path in re.findall(r'"(assets/theme.*?)"', project.read(page))
        )

    for sign, pages in {
        ".docked{": 2,
        "Any Math": 2,
        ".search input": 0,
        ".playable{": 1,
        "function wakePlayButton": 1,
        "function showFound": 0,
    }.items():
        assert sum(sign in loaded(f"site/{name}.html") for name in ("plain", "still", "playing")) == pages
    assert ".listing li{" in loaded("site/index.html")

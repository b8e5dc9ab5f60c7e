"""Notes, references, provenance and search, on one small site."""

import re

import pypdfium2
import pytest
from playwright.sync_api import expect

from browsing import NO_INLINE_SCRIPT, host
from measurepress.cli import main
from workspace import Workspace

FILLER = "Plain words fill the page.\n\n" * 30
ARTICLE = f"""# Rotary <b>

It opens with a formula, $k + q$, and {{{{ m.n }}}} apples {" ".join(f"[@w{n}]" for n in range(1, 13))}.

## Early

{FILLER}
## Turning

Angles grow with the slot, &lt;i&gt; said.[^long]

{FILLER}
## Hiding

```controls
mode: {{choice: [calm, windy, stormy]}}
gust: {{switch: off}}
```

::: when mode == "stormy"
{FILLER}
::: when gust
Only now do the {{{{ mode }}}} *gulls fly* inland.
:::
:::

> [!TIP]- Folded
> Here a tortoise sleeps all winter.

[Apples are many]{{check="m.n > 20"}}, in a heap of $z$ ripe ones[^short] by the old wall.

{FILLER}
[^short]: Brief.
[^long]: A zebra opens this note. {"It goes on at length. " * 80} It ends here.
"""
BIBLIOGRAPHY = "".join(
    f"@book{{w{n}, author = {{Author, A.}}, title = {{{'Quokka' if n == 12 else 'Work'}}}, year = 1999, url = {{https://example.org/w{n}}}}}\n"
    for n in range(1, 13)
)


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    project = Workspace(tmp_path_factory.mktemp("small"))
    settings = "search = true\nurl = 'https://example.org/sub/path'\ncommand = 'uv run measurepress'"
    project.write("pyproject.toml", f"[tool.measurepress]\n{settings}")
    project.script("m", "{'n': 21}")
    project.write("content/deep/a.md", ARTICLE)
    project.write("content/references.bib", BIBLIOGRAPHY)
    project.write("content/b.md", "# Other\n\nNothing here but a b c, and the end of a run of GPT-2.")
    project.write(
        "content/c.md", "# Gulls inland\n\nGulls, gulls! They fly and fly, now inland, now only stormy."
    )
    project.write("content/404.md", "# Lost\n\n$$(x)$$\n\nTry the [list of articles](index.html).")
    project.build()
    return project


@pytest.fixture(scope="module")
def site(small):
    with host(small.root / "site", policy=NO_INLINE_SCRIPT + "; script-src 'self' 'wasm-unsafe-eval'") as at:
        yield at


def test_a_long_note_stays_on_a_phone_and_a_second_tap_closes_it(visit, site):
    page = visit(site + "deep/a.html", width=360, has_touch=True)
    mark, popup = page.locator(".note-mark a").first, page.get_by_role("dialog")
    for block in ("center", "start", "end"):
        mark.evaluate("(mark, block) => mark.scrollIntoView({block})", block)
        mark.tap()
        expect(popup).to_be_in_viewport(ratio=1)
        assert popup.evaluate("popup => { popup.scrollTop = 1e4; return popup.scrollTop }") > 0
        mark.tap()
        expect(popup).to_be_hidden()
    page.locator(".citation a").first.tap()
    expect(popup).to_contain_text("Author")
    page.locator("a.measured").tap()
    expect(popup).to_contain_text("uv run measurepress reproduce m")


def test_paper_has_the_checks_and_each_references_number_and_address(visit, site):
    paper = pypdfium2.PdfDocument(visit(site + "deep/a.html").pdf())
    margin = 14 / 25.4 * 72
    lefts = [
        text.get_charbox(found[0])[0]
        for text in (page.get_textpage() for page in paper)
        for number in ("10.", "11.", "12.")
        if (found := text.search(number).get_next())
    ]
    assert len(lefts) >= 3 and min(lefts) >= margin
    text = " ".join(" ".join(page.get_textpage().get_text_range().split()) for page in paper)
    assert "Quokka (https://example.org/w12)" in text and "m.n > 20" in text
    assert re.search(r"Apples are many ?✓ ?1", text)


def test_a_hit_shows_its_match_and_leads_there(visit, site):
    page = visit(site + "index.html")
    link = page.locator(".search").get_by_role("link", name="Rotary <b>")
    for query, excerpt, place in [
        ("zebr", "Note 1 A zebra opens", "note:1"),
        ("quokka", "Reference 12 Quokka", "ref:12"),
        ("angle", "Angles grow with the slot, <i> said", "turning"),
    ]:
        page.get_by_role("searchbox").fill(query)
        expect(page.locator(".search li")).to_contain_text(excerpt)
        expect(page.locator(".search mark")).to_contain_text(query, ignore_case=True)
        expect(link).to_have_attribute("href", re.compile(rf"/sub/path/deep/a\.html\?.*#{place}$"))
    link.click()
    expect(page.get_by_role("heading", name="Turning")).to_be_in_viewport()


def test_a_copied_phrase_is_marked_in_view_in_a_state_that_shows_it(visit, site):
    page = visit(site + "index.html", 360)
    for query, marked, state in [
        ("now do the Stormy gulls fly", "now do the stormy gulls fly", "?mode=stormy&gust=on"),
        ("tortoise sleeps", "tortoise sleeps", ""),
        ("heap of 𝑧 ripe ones2 by", "heap of ripe", ""),
        ("length. It ends here", "length. It ends here.", ""),
    ]:
        page.get_by_role("searchbox").fill(query)
        first = page.locator(".search li").first
        expect(first.locator("mark")).to_contain_text(marked.split())
        first.get_by_role("link", name="Rotary <b>").click()
        page.wait_for_url(site + "deep/a.html" + state)
        marks = page.locator("article mark")
        expect(marks.first).to_be_in_viewport(ratio=1)
        assert marked.startswith(marks.first.inner_text())
        page.go_back()


def test_a_word_is_not_found_by_its_first_letters(visit, site):
    page = visit(site + "index.html")
    for absent, present in [
        ("Kubernetes", "running"),
        ("bicycle", "rotar"),
        ("GPT-21", "GPT-2"),
        ("theorem", '"the slot"'),
        ("slot qatar", "21"),
    ]:
        for query, count in ((absent, 0), (present, 1)):
            page.get_by_role("searchbox").fill(query)
            expect(page.get_by_role("status")).to_have_text(f"{count} found")


def test_the_404_page_finds_its_font_and_the_way_home(visit, site):
    statuses = {}

    def record(page):
        page.on("response", lambda response: statuses.update({response.url: response.status}))

    page = visit(site + "no/such/page", allowed="404", before=record)
    assert page.evaluate("document.fonts.load('1em \"Any Math\"').then(fonts => fonts[0].status)") == "loaded"
    assert [url for url, status in statuses.items() if status != 200] == [site + "no/such/page"]
    page.get_by_role("link", name="list of articles").click()
    expect(page).to_have_url(site + "index.html")


def test_the_index_is_the_same_in_a_clone(small, tmp_path):
    cold = small.clone(tmp_path / "cold")
    cold.build()
    assert cold.snapshot() == small.snapshot()


@pytest.mark.parametrize(
    ("language", "advice"), [("zh-CN", "few or no words in 'zh-CN'"), ("en", "set 'language'")]
)
def test_the_build_says_when_chinese_will_not_be_found(project, capsys, language, advice):
    project.write("pyproject.toml", f"[tool.measurepress]\nsearch = true\nlanguage = '{language}'")
    project.write("content/a.md", "# 位置\n\n旋转位置编码让模型知道词的顺序。")
    for _ in ("cold", "cached"):
        assert main([], project.root) == 0
        notice = capsys.readouterr().err
        assert advice in notice and "pip install 'pagefind[extended]'" in notice

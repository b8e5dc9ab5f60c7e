"""What every reader gets, on each of our articles."""

import re

import html5lib
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from browsing import host
from workspace import REPOSITORY, wait_until

ARTICLES = sorted(file.with_suffix(".html").name for file in (REPOSITORY / "content").glob("*.md"))
NOTEBOOK = "build-it-yourself.html"  # has pictures, and no chart
# Both in one frame, since the page may scroll between two calls.
BOXES = "plot => ['.live', 'img'].map(part => plot.querySelector(part).getBoundingClientRect().toJSON())"
LOOKS = [(1280, "light"), (360, "dark")]
IS_DRAWN_FOR_ITS_WINDOW = """plots => plots.every(plot => {
    const [live, still] = [plot.querySelector(".live"), plot.querySelector("img")];
    return still.complete && live.querySelector(".main-svg")?.width.baseVal.value === still.naturalWidth;
})"""


@pytest.mark.parametrize("name", [*ARTICLES, NOTEBOOK, "index.html"])
def test_live_charts_take_the_stills_place_with_no_overflow_or_axe_violation(visit, served, name):
    """The charts are woken once, and then follow the window to each of its looks."""
    requests = []
    page = visit(served + name, before=lambda p: p.on("request", lambda r: requests.append(r.url)))
    plots = page.locator(".plot")
    for plot in plots.all():
        plot.focus()
        plot.locator(".live").wait_for()
    assert sum("plotly" in url for url in requests) == (name in ARTICLES)
    for width, scheme in LOOKS:
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        page.evaluate(
            "document.querySelectorAll('main details:not(.data), .data:not(.data ~ *)').forEach(d => d.open = true)"
        )
        wait_until(lambda: plots.evaluate_all(IS_DRAWN_FOR_ITS_WINDOW))
        for plot in plots.all():
            live, still = plot.evaluate(BOXES)
            assert live == pytest.approx(still, abs=1)
        assert page.evaluate("document.documentElement.scrollWidth") == width
        page.evaluate(
            "document.querySelectorAll('.data tr:nth-child(n+4)').forEach(row => row.remove())"
        )  # for speed
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()


@pytest.mark.parametrize("name", ARTICLES)
def test_without_javascript_everything_is_there(visit, served, name):
    page, scripted = visit(served + name, java_script_enabled=False), visit(served + name)
    prose = "main :is(p, li, td, figcaption):not(.margin-note *):visible"
    assert page.locator(prose).all_text_contents() == scripted.locator(prose).all_text_contents()
    for kind in ("math", ".plot img", ".apparatus li[id^=note]", "a.measured"):
        expect(page.locator(kind).first).to_be_visible()
    loaded = page.locator(".plot").evaluate_all(
        "plots => plots.map(p => p.querySelector('img').naturalWidth)"
    )
    assert len(loaded) >= 3 and all(loaded)
    brackets = page.locator("mo:text-is('(')").evaluate_all(
        "all => all.map(b => b.getBoundingClientRect().height)"
    )
    assert name == "real-models.html" or max(brackets) > 35  # that one has no brackets to stretch


@pytest.mark.parametrize("name", [*ARTICLES, NOTEBOOK, "index.html", "404.html"])
def test_the_html_is_well_formed_and_its_own_links_lead_somewhere(ours, name):
    html = ours.read(f"site/{name}")
    html5lib.HTMLParser(strict=True).parse(html)
    ids = re.findall(r' id="(.*?)"', html)
    assert len(ids) == len(set(ids)) and set(re.findall(r' href="#(.*?)"', html)) <= set(ids)


def test_measured_text_in_a_chart_that_starts_folded_away(visit, project):
    nasty = "</script><b>*x* &amp; %{y}"
    project.script("m", repr({"s": nasty, "rows": [{"x": nasty, "y": 1, "c": nasty}]}))
    chart = "```chart\nkind: bar\ndata: m.rows\nx: x\ny: y\ncolor: c\ntitle: {{ m.s }}\nlabels: {y: {{ m.s }}}\n```"
    swap = "::: explorable\n```controls\nc: {choice: [a, {{ m.s }}]}\n```\nSee {{ c }} é\n:::"
    project.write("content/a.md", f"<details><summary>More</summary>\n\n{chart}\n\n</details>\n\n{swap}")
    project.build()
    with host(project.root / "site") as address:
        page = visit(address + "a.html")
        page.get_by_text("More").click()
        for part in (".chart-title", ".ytitle", "g.xtick", ".legendtext"):
            expect(page.locator(part)).to_have_text(nasty)
        expect(page.locator(".stand-in")).to_be_hidden()
        assert page.locator(".live").bounding_box()["width"] == pytest.approx(672, abs=1)
        page.locator(".point").hover(force=True)
        expect(page.locator(".hovertext")).to_contain_text(nasty)
        page.get_by_role("radio").last.check()
        expect(page.locator(".explorable p")).to_have_text(f"See {nasty} é")


def test_no_line_starts_with_the_comma_after_a_formula(visit, project):
    project.write("content/a.md", "# A\n\n$p$,")
    project.build()
    with host(project.root / "site") as address:
        paragraph = visit(address + "a.html").locator("article > p")
        one_line = paragraph.bounding_box()["height"]
        paragraph.evaluate("p => { p.style.width = '1px'; p.style.overflowWrap = 'normal' }")
        assert paragraph.bounding_box()["height"] == one_line


def test_the_math_font_arrives_without_moving_the_page(visit, served):
    held = []
    page = visit(
        served + "position-schemes.html",
        before=lambda page: page.route("**/math-*.woff2", lambda route: held.append(route)),
    )
    plot = page.locator(".plot").nth(1)
    plot.evaluate("plot => plot.scrollIntoView({block: 'center'})")
    # Whether the font changes a paragraph's height depends on the machine's own fonts. This always does.
    page.add_style_tag(content="p.typeset { padding-bottom: 30px }")
    while not held:
        page.evaluate("new Promise(requestAnimationFrame)")
    top, scrolled = plot.bounding_box()["y"], page.evaluate("scrollY")
    held[0].continue_()
    expect(page.locator("p.typeset").first).to_be_attached()
    assert plot.bounding_box()["y"] == pytest.approx(top, abs=1)
    assert page.evaluate("scrollY") > scrolled

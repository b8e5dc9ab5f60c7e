"""Nothing that a page holds is covered, cut or out of order, in any window or language."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from browsing import host
from workspace import Workspace

FILLER = "Plain words fill the page.\n\n" * 20
STEPS = "\n".join(f"::: step k={k}\nThe words of step {k}.\n:::\n" for k in (1, 2, 3))
MANY = "\n".join(f"c{n}: {{label: Choice {n}, choice: [first one, second one, third one]}}" for n in range(5))
PAGES = {
    "steps": f"```controls\nk: {{slider: [1, 2, 3]}}\n```\n```table\ndata: m.rows\ncaption: At {{{{ k }}}}.\n```\n{STEPS}\n{FILLER}",
    "dock": f"```controls\n{MANY}\n```\n{FILLER}Here {{{{ c0 }}}}, {{{{ c1 }}}}, {{{{ c4 }}}}.\n\n{FILLER}",
    "marks": "So.[^a][^b][^c] And[^a] on.\n\n```listing\nfile: measure/long.txt\n```\n\n[^a]: Ay.\n[^b]: Bee.\n[^c]: Sea.",
    "play": "```controls\nk: {label: Stop, slider: {from: 1, to: 4}, play: true}\n```\nAt {{ k }}.",
}
ARABIC = """---
date: 2026-03-01
tags: [قياس, C++]
---
# حجم الدفعة

نستعمل `f(x);` والنتيجة {{ m.n }} ثم {{ 0 - 7 }} ثم -8 و $a - b$ هنا.[^n]

```python
print(x)  # ok.
```

```table
data: m.rows
```

[^n]: ملاحظة.
"""
# The left edge of each character of the first text that holds these.
EDGES = """text => {
    const walker = document.createTreeWalker(document.querySelector("article"), NodeFilter.SHOW_TEXT);
    while (!walker.nextNode().data.includes(text));
    const [node, range] = [walker.currentNode, new Range()];
    return [...text].map((_, index) => {
        range.setStart(node, node.data.indexOf(text) + index);
        range.setEnd(node, range.startOffset + 1);
        return range.getBoundingClientRect().left;
    });
}"""
WALK_THE_STEPS = """async () => {
    const seen = [];
    for (let y = 0; y < document.documentElement.scrollHeight - innerHeight; y += 40) {
        scrollTo(0, y);
        await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
        const words = document.querySelector(".step.current p"), box = words?.getBoundingClientRect();
        if (box?.top > 0) seen.push([words.textContent, words.contains(document.elementFromPoint(box.x + 9, box.y + 4))]);
    }
    return seen;
}"""
CUT_BY_THE_DOCK = """dock => {
    const { top, bottom } = dock.getBoundingClientRect();
    const crosses = (box, y) => box.top < y - 1 && box.bottom > y + 1;
    return [...dock.querySelectorAll("label, legend")]
        .filter(part => [top, bottom].some(y => crosses(part.getBoundingClientRect(), y))).map(part => part.textContent);
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Workspace(tmp_path_factory.mktemp("reach"))
    project.script("m", repr({"n": -3, "rows": [{"x": -n - 10} for n in range(9)]}))
    project.write("measure/long.txt", "word " * 21 + "last\n")
    for name, text in PAGES.items():
        project.write(f"content/{name}.md", f"# A\n\n{text}")
    project.build()
    (project.root / "site").rename(project.root / "english")
    links = "{ 'الرئيسية' = 'https://example.org/?a=1&b=2', 'Papers & talks' = '/papers/', Teaching = '/t/', Software = '/s/' }"
    project.write(
        "pyproject.toml", f"[tool.measurepress]\nlanguage = 'ar'\noutput = 'english/ar'\nlinks = {links}"
    )
    project.write("templates/words.toml", 'Play = "شغّل"\nPause = "\\"قف\\" </script>"'.encode())
    project.write("content/a.md", ARABIC)
    project.build()
    with host(project.root / "english") as address:
        yield address


@pytest.mark.parametrize("width", [360, 1280])
def test_a_short_step_is_never_under_its_figure_while_it_is_active(visit, site, width):
    seen = visit(site + "steps.html", width).evaluate(WALK_THE_STEPS)
    assert {tuple(each) for each in seen} == {(f"The words of step {k}.", True) for k in (1, 2, 3)}


def test_a_dock_cuts_no_button_in_half_under_zoom(visit, site):
    page = visit(site + "dock.html")
    for width, height in [(640, 400), (640, 330), (320, 256), (360, 640)]:
        page.set_viewport_size({"width": width, "height": height})
        page.get_by_text("Here").evaluate("words => words.scrollIntoView()")
        page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        dock = page.locator(".docked")
        assert dock.evaluate(CUT_BY_THE_DOCK) == [] and 40 < dock.bounding_box()["height"] <= height / 2
    page.get_by_role("radio").last.check()
    expect(page.get_by_text("Here first one, first one, third one.")).to_be_in_viewport()


def test_marks_side_by_side_are_apart_and_a_long_listing_takes_the_margin(visit, site):
    page = visit(site + "marks.html")
    assert "".join(page.locator("article > p").inner_text().split()) == "So.1,2,3And1on."
    line, listing = page.locator(".line").bounding_box(), page.locator("figure").bounding_box()
    assert line["height"] < 30 and listing["x"] + listing["width"] < 1280
    for note in page.locator(".margin-note").all():
        box = note.bounding_box()
        assert box["y"] + box["height"] <= listing["y"] or box["y"] >= listing["y"] + listing["height"] - 1
    for mark, words in zip(page.locator(".note-mark a").all(), ("Ay.", "Bee.", "Sea."), strict=False):
        mark.click(position={"x": mark.bounding_box()["width"] - 6, "y": 12})  # on the digit's last pixels
        expect(page.get_by_role("dialog")).to_have_text(words)
    page.keyboard.press("Escape")
    page.set_viewport_size({"width": 360, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_slider_plays_only_when_asked_and_stops_at_a_touch(visit, site):
    page = visit(site + "play.html", before=lambda page: page.clock.install(time=0))
    page.clock.pause_at(3600)
    button, words = page.get_by_role("button"), page.locator("article > p")

    def after(milliseconds):
        page.clock.run_for(milliseconds)
        return words.inner_text(), button.get_attribute("aria-label")

    assert after(9000) == ("At 1.", "Play")
    button.click()
    assert [after(0), after(900), after(9000)] == [("At 2.", "Pause"), ("At 3.", "Pause"), ("At 4.", "Play")]
    page.wait_for_url("**?k=4")
    for stop in (
        page.get_by_role("heading").click,
        button.click,
        lambda: button.press("Space"),
        lambda: button.press("a"),
    ):
        page.get_by_role("slider").fill("3")
        button.click()
        stop()
        assert after(9000) == ("At 1.", "Play")


def test_an_arabic_page_runs_from_the_right_but_its_code_and_numbers_do_not(visit, site):
    page = visit(site + "ar/a.html", bypass_csp=True)
    first, second = page.evaluate(EDGES, "نس")
    assert first > second
    for text in ("f(x);", "−3", "−7", "-8", "# ok.", "−10", "C++"):
        edges = page.evaluate(EDGES, text)
        assert edges == sorted(edges), text
    a, b = (letter.bounding_box()["x"] for letter in page.locator("mi").all())
    assert a < b and page.locator(".margin-note").bounding_box()["x"] < page.locator("h1").bounding_box()["x"]
    expect(page.locator("time")).to_have_text("1 مارس 2026")

    page.set_viewport_size({"width": 360, "height": 800})
    bar = page.get_by_role("navigation", name="Site").get_by_role("link")
    assert [each.get_attribute("href") for each in bar.all()][:2] == [
        "https://example.org/?a=1&b=2",
        "/papers/",
    ]
    expect(bar.last).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
    page.get_by_role("link", name="قياس").click()
    expect(page.get_by_role("link", name="حجم الدفعة")).to_be_visible()
    expect(bar).to_have_count(4)

    page.clock.install(time=0)
    page.goto(site + "ar/play.html")
    page.clock.pause_at(3600)
    page.get_by_role("button", name="شغّل").click()
    expect(page.get_by_role("button")).to_have_accessible_name('"قف" </script>')

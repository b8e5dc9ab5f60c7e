import http.client
import shutil

import pytest
from playwright.sync_api import expect

ARTICLE = "# A\n\n" + "Filler.\n\n" * 60 + """
::: explorable
```controls
twice: {switch: off}
```
It is {{ m.n * 2 if twice else m.n }} today.
:::
"""  # fmt: skip


@pytest.fixture
def preview(project):
    project.script("m", "{'n': 21}")
    project.write("content/a.md", ARTICLE)
    project.write("content/b.md", "---\ndraft: true\n---\n# Unfinished")
    project.write("content/unlinked.txt", "private")
    project.ok("measure")
    with project.preview() as address:
        yield address


def test_a_save_a_typo_and_its_fix(project, preview, visit):
    page = visit(preview + "a.html")
    page.get_by_role("switch").check()
    top = page.evaluate("scrollY")
    project.edit("content/a.md", "today", "now")
    expect(page.get_by_text("It is 42 now.")).to_be_visible()
    assert page.evaluate("scrollY") == top > 1000

    project.edit("content/a.md", "m.n *", "m.m *")
    errors = page.locator("#preview-errors")
    expect(errors).to_contain_text("content/a.md:128: when twice is on: m has no 'm'")
    page.reload()
    expect(errors).to_be_visible()
    expect(page.get_by_text("It is 42 now.")).to_be_visible()

    project.edit("content/a.md", "m.m * 2", "m.n * 3")
    expect(page.get_by_text("It is 63 now.")).to_be_visible()
    expect(errors).to_be_hidden()


def test_new_settings_and_a_new_templates_folder_are_noticed(project, preview, visit):
    page = visit(preview + "a.html")
    project.write("pyproject.toml", "[tool.measurepress]\ntitle = 'Renamed'")
    expect(page.locator(".masthead")).to_contain_text("Renamed")
    for size in ("11px", "12px"):
        project.write("templates/css/99.css", f"body {{ font-size: {size} }}")
        expect(page.locator("body")).to_have_css("font-size", size)


def test_stale_numbers_get_a_banner_even_after_the_folders_are_made_again(project, preview, visit):
    page = visit(preview + "a.html")
    for folder in ("content", "measure"):
        shutil.copytree(project.root / folder, project.root.with_name(folder))
        shutil.rmtree(project.root / folder)
        shutil.copytree(project.root.with_name(folder), project.root / folder)
    for old, new in [("today", "now"), ("now", "today")]:
        project.edit("content/a.md", old, new)
        expect(page.get_by_text(f"It is 21 {new}.")).to_be_visible()
    project.script("m", "{'n': 5}")
    expect(page.locator("#preview-banner")).to_contain_text("measure/m.py changed")
    assert project.value("m") == {"n": 21}
    project.ok("measure")
    expect(page.get_by_text("It is 5 today.")).to_be_visible()
    expect(page.locator("#preview-banner")).to_be_hidden()


def test_it_serves_drafts_and_nothing_but_the_site(project, preview):
    def status(path, **headers):
        connection = http.client.HTTPConnection(preview.split("/")[2])
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status

    assert status("/") == status("/b.html") == 200
    private = [
        "/../measure/m.py",
        "/%2e%2e/measure/m.py",
        "/a.md",
        "/unlinked.txt",
        "/__preview/../base.html",
    ]
    assert {status(path) for path in private} == {404}
    assert status("/", Host="example.org") == 403
    assert "this port is taken" in project.fails("preview", "--port", preview.split(":")[2].strip("/"))


def test_many_open_pages_follow_a_save_and_none_waits_for_another(project, preview, visit):
    first = visit(preview + "a.html")
    second, waits = first.context.new_page(), []
    second.on("request", lambda request: "/round" in request.url and waits.append(request.url))
    second.goto(preview + "a.html")
    for _ in range(6):  # frames draw on the same six connections as tabs, and cost less
        second.evaluate("""new Promise(onload => {
            document.body.append(Object.assign(document.createElement("iframe"), {src: "index.html", onload}))
        })""")
    second.reload()
    assert waits == []
    first.close()
    project.edit("content/a.md", "today", "now")
    expect(second.get_by_text("It is 21 now.")).to_be_visible()


def test_a_mistake_stays_on_its_page_whose_old_numbers_are_marked(project, preview, visit):
    project.write("content/b.md", "---\ndraft: true\n---\n# Unfinished\n\nOnce {{ m.n }}.")
    draft = visit(preview + "b.html")
    page = draft.context.new_page()
    page.goto(preview + "a.html")
    expect(draft.get_by_text("Once 21.")).to_be_visible()
    project.edit("content/b.md", "m.n", "m.typo")
    expect(draft.locator("#preview-errors")).to_contain_text("content/b.md:6: m has no 'typo'")
    project.script("m", "{'n': 5}")
    project.ok("measure")
    expect(page.get_by_text("It is 5 today.")).to_be_visible()
    expect(page.locator("#preview-panel")).to_be_hidden()
    expect(draft.locator("#preview-banner")).to_contain_text("m: its result has changed")
    expect(draft.get_by_text("Once 21.")).to_be_visible()

    project.edit("content/a.md", "today", "in [a draft](b.md)")
    expect(page.locator("#preview-errors")).to_contain_text("content/a.md:128: content/b.md is a draft")
    project.write("pyproject.toml", "[tool.measurepress")
    expect(page.locator("#preview-banner")).to_contain_text("These numbers may be stale")


def test_inputs_outside_the_project_are_watched(project, preview, visit):
    named, linked = (project.root.with_name(name) for name in ("named.txt", "linked.txt"))
    named.write_text("3")
    linked.write_text("4")
    (project.root / "measure/n.txt").symlink_to(linked)
    project.script("m", f"{{'n': int(open({str(named)!r}).read()) + int(open('measure/n.txt').read())}}")
    project.ok("measure")
    page = visit(preview + "a.html")
    expect(page.get_by_text("It is 7 today.")).to_be_visible()
    for file in (named, linked):
        expect(page.locator("#preview-banner")).to_be_hidden()
        before = file.read_text()
        file.write_text("8")
        expect(page.locator("#preview-banner")).to_contain_text(".txt changed")
        file.write_text(before)


def test_a_save_keeps_the_place_and_the_banner_hides_nothing(project, preview, visit):
    project.edit(
        "content/a.md", "# A\n", "# A\n\n<details><summary>More</summary>\n\nFolded.\n\n</details>\n"
    )
    project.write("pyproject.toml", "[tool.measurepress]\nurl = 'https://example.org/sub/path'")
    project.script("m", "{'n': 5}")
    page = visit(preview + "a.html", width=360, allowed="404")
    banner, line = page.locator("#preview-banner"), page.get_by_text("It is 21")
    expect(banner).to_be_visible()
    title = page.get_by_role("heading", name="A", exact=True).bounding_box()
    assert title["y"] + title["height"] < banner.bounding_box()["y"]
    page.get_by_text("More").click()
    page.evaluate("scrollTo(0, 1e6)")
    place = line.bounding_box()["y"]
    assert place < banner.bounding_box()["y"]
    project.edit("content/a.md", "Folded.", "Folded.\n\nAnd longer.\n\nBy far.")
    expect(page.get_by_text("By far.")).to_be_visible()
    page.wait_for_load_state()
    assert line.bounding_box()["y"] == pytest.approx(place, abs=1)

    page.goto(preview + "no/such/page")
    page.get_by_role("link", name="list of articles").click()
    page.get_by_role("link", name="A", exact=True).click()
    expect(line).to_be_visible()


MOVING_PARTS = r"""# A

```controls
n: {slider: [1, 2, 3]}
```

$$\sum_{i=1}^{ {{ n }} } \frac{1}{\sqrt{i}}$$

```widget
script: tall.js
alt: A tall box
```

The line in view.

$$\int_0^{ {{ n }} } \frac{x}{2} \, dx$$

Saved 0 times.

"""


def test_saves_do_not_move_the_text_although_widgets_and_fonts_arrive_late(project, preview, visit):
    project.write("content/tall.js", "async function mount(box) { await new Promise(go => setTimeout(go, 150)); box.style.height = '330px'; }")  # fmt: skip
    project.write("content/a.md", MOVING_PARTS + "Filler.\n\n" * 60)
    page = visit(preview + "a.html?n=3")
    widget, line = page.locator("[data-widget]"), page.get_by_text("The line in view.")
    expect(widget).to_have_attribute("data-state", "up")
    page.evaluate("document.fonts.ready")
    line.evaluate("line => scrollBy(0, line.getBoundingClientRect().top - 200)")
    place = line.bounding_box()["y"]
    for saves in (1, 2):
        project.edit("content/a.md", f"Saved {saves - 1}", f"Saved {saves}")
        expect(page.get_by_text(f"Saved {saves} times.")).to_be_attached()
        expect(widget).to_have_attribute("data-state", "up")
        page.evaluate("document.fonts.ready.then(() => new Promise(go => requestAnimationFrame(() => setTimeout(go))))")  # fmt: skip
        assert line.bounding_box()["y"] == pytest.approx(place, abs=1)
    page.evaluate("new Promise(go => { addEventListener('scroll', () => setTimeout(go)); scrollBy(0, 50); })")
    page.evaluate("new Promise(go => { document.body.style.paddingBottom = '9em'; requestAnimationFrame(() => setTimeout(go)); })")  # fmt: skip
    assert line.bounding_box()["y"] == pytest.approx(place - 50, abs=1)


def test_only_the_pages_that_use_a_script_know_that_it_is_stale_or_unreadable(project, preview, visit):
    project.write("content/c.md", "# C\n\nNo numbers today.")
    user = visit(preview + "a.html")
    bystander, index = user.context.new_page(), user.context.new_page()
    bystander.goto(preview + "c.html")
    index.goto(preview)
    for code, panel, news in [
        ("def measure(): return {'n': 5}", "banner", "measure/m.py changed"),
        ("def measure(: return", "errors", "measure/m.py:1: Python cannot read this"),
    ]:
        project.write("measure/m.py", code)
        expect(user.locator(f"#preview-{panel}")).to_contain_text(news)
        expect(user.locator("#preview-banner")).to_contain_text("stale")
        project.write("content/c.md", f"# After the {panel}")
        project.write("content/a.md", f"# A\n\nStill {{{{ m.n }}}} after the {panel}.")
        expect(user.get_by_text(f"Still 21 after the {panel}.")).to_be_visible()
        for page in (bystander, index):
            expect(page.get_by_role("heading", name=f"After the {panel}")).to_be_visible()
            expect(page.locator("#preview-panel")).to_be_hidden()

    project.write("content/c.md", "# Up to {{ m.n }}")
    expect(index.locator("#preview-banner")).to_contain_text("stale")

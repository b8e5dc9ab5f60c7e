"""Figures, tokens, listings and widgets, as a reader meets them: from a host with the policy, and from disk."""

import io

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from browsing import host
from workspace import Workspace

NASTY = '</script><img src=x onerror="alert(1)">&amp; {{ 1 }}'
MEASUREMENT = f"""
from PIL import Image, ImageDraw

def measure(files):
    words = ["The", " cat", "\\n", "  ", {NASTY!r}, " sat"]
    rows = [
        {{"turn": turn, "word": word, "weight": None if place == 3 else (place - 1) * turn / 360}}
        for turn in (0, 45, 90) for place, word in enumerate(words)
    ]
    ink = Image.new("RGBA", (200, 100))
    ImageDraw.Draw(ink).rectangle((0, 0, 100, 100), "black")
    (files / "w.bin").write_bytes(bytes(range(256)))
    shades = [Image.new("L", (2, 2), shade) for shade in (0, 120, 240)]
    return {{"rows": rows, "nasty": {NASTY!r}, "third": 1 / 3, "ink": ink, "shades": shades, "bytes": files / "w.bin"}}
"""
FILES = {
    "measure/m.py": MEASUREMENT,
    "content/deep/clock.svg": """
        <svg viewBox="0 0 340 220" onload="alert(1)"><script>alert(1)</script>
        <line class="hand" x1="100" y1="100" x2="180" y2="100" stroke="currentColor" transform="rotate({{ turn }} 100 100)"/>
        <text class="angle" y="200">{{ turn }}°</text><text class="nasty" y="215" font-size="9">{{ m.nasty }}</text></svg>
    """,
    "content/deep/poster.svg": '<svg viewBox="0 0 340 60"><text y="30" fill="currentColor">Poster at {{ turn }}</text></svg>',
    "content/deep/toy.css": "& { font-style: italic; animation: stay 1s paused; } p { display: none; } @keyframes stay { from { order: 7; } }",
    "content/deep/one.js": "var order = ['one'];",
    "content/deep/two.js": "order.push('two');",
    "content/deep/toy.js": """
        const name = "toy";
        function mount(element, page) {
          window.toy = page;
          const draw = () => (element.textContent = `${name} ${order} ${page.controls.turn} ${page.data.last}`);
          page.onChange(draw);
          draw();
        } // and no line end""",
    "content/faults/at-once.js": "function mount() { throw new Error('<b>at once</b>'); }",
    "content/faults/later.js": "async function mount() { await null; throw new Error('later'); }",
    "content/faults/syntax.js": "function mount( {",
    "content/faults/on-change.js": "function mount(e, page) { e.append('fine'); page.onChange(() => { throw Error('on change'); }); }",
    "content/faults/on-click.js": "function mount(e) { e.append('press'); e.onclick = () => { throw Error('on click'); }; }",
    "content/faults/sound.js": "const name = 1; function mount(e, page) { page.onChange(() => e.append(page.controls.on)); e.append('up '); }",
    "content/lone.js": "function mount(element, page) { element.append(JSON.stringify([page.controls, page.data])); }",
    "content/lone.md": "# Lone\n\n```widget\nscript: lone.js\n```\n",
    "content/deep/all.md": """
        # All blocks

        ```controls
        turn: {slider: [0, 45, 90], start: 45}
        ```

        ```figure
        id: clock
        file: clock.svg
        alt: A hand at {{ turn }} degrees
        ```

        ```tokens
        id: words
        data: m.rows | where(turn=turn)
        text: word
        value: weight
        ```

        ```figure
        id: shade
        file: {{ m.shades[turn // 45] }}
        ```

        ```figure
        id: ink
        file: {{ m.ink }}
        ```

        ```listing
        id: code
        file: measure/m.py
        name: measure
        mark: {{ "ink" if turn else "shades =" }}
        ```

        """
    + "A paragraph between.\n\n        " * 20
    + """
        ```widget
        id: toy
        script: toy.js
        style: toy.css
        libraries: [one.js, two.js]
        data: {third: {{ m.third }}, nasty: {{ m.nasty }}, bytes: {{ m.bytes }}, last: {{ (m.rows | where(turn=turn) | last).weight }}}
        poster: poster.svg
        ```
    """,
}
FAULTS = ("at-once", "later", "syntax", "on-change")
CONTRASTS = """() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  const light = (...colours) => {
    for (canvas.fillStyle of colours) canvas.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((c) => ((c / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  return [...document.querySelectorAll(".token")].flatMap((token) => ["var(--above)", "var(--below)"].map((tone) => {
    token.style.cssText = `--level: ${token.matches(".missing") ? 0 : 1}; --tone: ${tone}`;
    const { color, backgroundColor } = getComputedStyle(token);
    const pair = [light(color), light(getComputedStyle(document.body).backgroundColor, backgroundColor)];
    return Math.max(...pair) / Math.min(...pair);
  }));
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Workspace(tmp_path_factory.mktemp("blocks"))
    for path, text in FILES.items():
        project.write(path, text)
    widgets = [f"```widget\nid: {name}\nscript: {name}.js\n```\n" for name in (*FAULTS, "on-click", "sound")]
    project.write(
        "content/faults/index.md", "# Faults\n\n```controls\non: {switch: off}\n```\n" + "".join(widgets)
    )
    project.build()
    return project.root / "site"


@pytest.fixture(scope="module")
def hosted(site):
    with host(site) as address:
        yield address


@pytest.fixture(params=["http", "file"])
def top(request, site, hosted):
    return hosted if request.param == "http" else f"{site.as_uri()}/"


def slide(page, stop):
    page.locator("input[type=range]").first.fill(str(stop))


def grey_at(locator, x):
    locator.scroll_into_view_if_needed()
    locator.evaluate("image => image.decode()")
    shot = Image.open(io.BytesIO(locator.screenshot())).convert("L")
    return shot.getpixel((int(x * shot.width), shot.height // 4))


def test_a_diagram_a_picture_and_a_listing_follow_the_slider(visit, top):
    page = visit(f"{top}deep/all.html?turn=90", color_scheme="dark")
    hand = page.locator(".hand")
    expect(page.get_by_role("img", name="A hand at 90 degrees")).to_be_visible()
    assert hand.bounding_box()["width"] < 3 and hand.bounding_box()["height"] > 75
    assert hand.evaluate("line => getComputedStyle(line).stroke") == "rgb(228, 230, 234)"
    assert grey_at(page.locator("#shade img"), 0.5) == 240
    slide(page, 0)
    expect(page.locator(".angle")).to_have_text("0°")
    assert hand.bounding_box()["height"] < 3 and hand.bounding_box()["width"] > 75
    assert page.locator(".nasty").text_content() == NASTY
    assert grey_at(page.locator("#shade img"), 0.5) == 0
    expect(page.locator("#code .marked")).to_contain_text("shades = [")
    ink = page.locator("#ink img")
    assert grey_at(ink, 0.25) < 20 and grey_at(ink, 0.75) > 220, "black ink needs a light ground"


def test_a_tokens_value_is_reached_by_mouse_keyboard_and_touch(visit, top):
    page = visit(f"{top}deep/all.html", width=360, has_touch=True)
    tokens, tip = page.locator(".token"), page.locator(".token-value")
    assert tokens.all_text_contents() == ["The", " cat", "\n", "  ", NASTY, " sat"]
    assert tokens.nth(3).bounding_box()["y"] > tokens.nth(1).bounding_box()["y"] + 20
    assert " ".join(page.locator(".scale").inner_text().split()) == "weight −0.25 1"
    tokens.last.hover()
    expect(tip).to_have_text("0.5")
    page.mouse.move(0, 0)
    expect(tip).to_be_hidden()
    tokens.nth(2).tap(position={"x": 4, "y": 8})
    expect(tip).to_have_text("0.125")
    expect(tip).to_be_visible()
    page.keyboard.press("ArrowRight")
    expect(tip).to_have_text("no value")
    page.keyboard.press("End")
    before = tokens.last.evaluate("token => getComputedStyle(token).backgroundColor")
    page.evaluate("measurepress.controls(document.body).set('turn', 90)")
    expect(tip).to_have_text("1")
    expect(page.get_by_role("listbox")).to_be_focused()
    expect(page.get_by_role("option", name="sat: 1")).to_be_visible()
    assert tokens.last.evaluate("token => getComputedStyle(token).backgroundColor") != before
    assert tokens.nth(4).text_content() == NASTY


def test_a_widget_loads_late_and_gets_exact_data_controls_and_bytes(visit, top):
    requests = []
    page = visit(f"{top}deep/all.html", before=lambda p: p.on("request", lambda r: requests.append(r.url)))
    slide(page, 2)
    expect(page.locator(".poster")).to_have_text("Poster at 90")
    assert not [url for url in requests if any(f"assets/{name}-" in url for name in ("toy", "one", "data"))]
    page.locator("#toy").scroll_into_view_if_needed()
    expect(page.locator(".stage")).to_have_text("toy one,two 90 1")
    expect(page.locator(".poster")).to_be_hidden()
    expect(page.locator(".stage")).to_have_css("font-style", "italic")
    expect(page.locator(".stage")).to_have_css("order", "7")
    expect(page.get_by_text("A paragraph between").last).to_be_visible()
    assert page.evaluate("[toy.data.third, toy.data.nasty, typeof mount]") == [1 / 3, NASTY, "undefined"]
    page.evaluate("toy.set('turn', 45)")
    expect(page.locator(".stage")).to_have_text("toy one,two 45 0.5")
    expect(page.locator(".angle")).to_have_text("45°")
    assert not [url for url in requests if "assets/file-" in url]
    assert page.evaluate("toy.bytes(toy.data.bytes).then((bytes) => [...bytes])") == list(range(256))
    page.emulate_media(media="print")
    expect(page.locator(".poster")).to_be_visible()
    expect(page.locator(".stage")).to_be_hidden()
    page.goto(f"{top}lone.html")
    expect(page.locator(".stage")).to_have_text("[{},{}]")


def test_a_widget_that_throws_shows_a_note_and_harms_no_other(visit, top):
    page = visit(
        f"{top}faults/index.html", allowed=("at once", "later", "on change", "SyntaxError", "Unexpected")
    )
    expect(page.locator("#on-change .stage")).to_have_text("fine")
    expect(page.locator("#sound .stage")).to_have_text("up")
    page.get_by_role("switch").click()
    for name in FAULTS:
        expect(page.locator(f"#{name}")).to_contain_text("This figure stopped working")
    expect(page.locator("#at-once")).to_contain_text("<b>at once</b>")
    expect(page.locator("#on-change .stage")).to_be_hidden()
    expect(page.locator("#sound .stage")).to_have_text("up true")
    expect(page.locator("#sound")).not_to_contain_text("stopped")


def test_a_widget_whose_files_did_not_arrive_is_tried_again(visit, hosted):
    lost = ["data", "toy", "two"]  # each try loses the last of these

    def lose(page):
        page.route(lambda url: bool(lost) and f"assets/{lost[-1]}-" in url, lambda route: route.abort())

    def fails():
        expect(page.locator(".failure")).to_have_text("This figure could not be loaded. Try again")
        expect(page.locator(".poster")).to_be_visible()
        lost.pop()

    page = visit(f"{hosted}deep/all.html#toy", allowed=("ERR_FAILED", "could not be loaded"), before=lose)
    fails()
    with page.expect_event("requestfailed"):
        page.get_by_role("button", name="Try again").click()
    fails()
    with page.expect_event("requestfailed"):
        page.evaluate("dispatchEvent(new Event('online'))")
    fails()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".stage")).to_have_text("toy one,two 45 0.5")
    expect(page.locator(".failure")).to_be_empty()


def test_a_token_keeps_its_colour_on_each_line(visit, hosted):
    token = visit(f"{hosted}deep/all.html?turn=90", width=280).locator(".token").nth(4)
    token.scroll_into_view_if_needed()
    lines = token.evaluate("token => [...token.getClientRects()].map((box) => box.toJSON())")
    shot = Image.open(io.BytesIO(token.page.screenshot())).convert("RGB")
    colours = {shot.getpixel((box["left"] + box["width"] / 2, box["top"] + 2)) for box in lines}
    [(red, _, blue)] = colours
    assert len(lines) > 1 and blue > red + 50


def test_an_error_in_a_widgets_own_handler_is_traced_to_it(visit, hosted):
    page = visit(
        f"{hosted}faults/index.html", allowed=("at once", "later", "on click", "SyntaxError", "Unexpected")
    )
    page.get_by_text("press", exact=True).click()
    expect(page.locator("#on-click")).to_contain_text("This figure stopped working (on click)")
    expect(page.locator("#sound .stage")).to_have_text("up")


def test_the_preview_reloads_a_widget_when_its_script_is_saved(project, visit):
    project.write("content/a.md", "# A\n\n```widget\nscript: w.js\n```\n")
    project.write("content/w.js", "function mount(element) { element.append('first'); }")
    with project.preview() as address:
        page = visit(f"{address}a.html", allowed=("thrid", "Unexpected"))
        expect(page.locator(".stage")).to_have_text("first")
        project.edit("content/w.js", "first", "second")
        expect(page.locator(".stage")).to_have_text("second")
        project.write("content/w.js", "function mount(element) {\n  element.append(\n    thrid);\n}")
        expect(page.locator(".failure")).to_contain_text("content/w.js:3: thrid is not defined")
        project.write("content/w.js", "function mount(element) {\n  let = = 1;\n}")
        expect(page.locator(".failure")).to_contain_text("content/w.js:2: Unexpected token '='")
        page.close()


def test_without_javascript_each_block_shows_its_opening_state(visit, hosted):
    page = visit(f"{hosted}deep/all.html", java_script_enabled=False)
    expect(page.locator(".angle")).to_have_text("45°")
    expect(page.get_by_text("Poster at 45")).to_be_visible()
    expect(page.locator(".token").last).to_have_attribute("data-value", "0.5")


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1280, "light")])
def test_nothing_overflows_and_axe_finds_nothing(visit, hosted, width, scheme):
    page = visit(f"{hosted}deep/all.html", width=width, color_scheme=scheme)
    page.locator("#toy").scroll_into_view_if_needed()
    expect(page.locator(".stage")).to_contain_text("toy")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
    assert min(page.evaluate(CONTRASTS)) >= 4.5


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_diagram_on_the_index_has_the_schemes_colours(visit, hosted, scheme):
    cover = visit(f"{hosted}index.html", width=360, color_scheme=scheme).locator(".cover")
    cover.evaluate("image => image.decode()")
    shot = Image.open(io.BytesIO(cover.screenshot())).convert("L")
    darkest, lightest = shot.getextrema()
    assert lightest - darkest > 120
    assert (shot.getpixel((5, 5)) < 60) == (scheme == "dark")

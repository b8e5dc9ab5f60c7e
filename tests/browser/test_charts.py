"""Charts follow the controls as stills, come alive when a reader reaches for them, and print whole."""

import io
import json
import random
import re
import zipfile
from importlib.resources import files
from itertools import pairwise

import numpy
import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import expect

from browsing import host
from measurepress.articles.blocks.chart.curves import Curve, smoothed
from workspace import Workspace, visible_text

ROWS = [
    {"model": model, "size": size, "seed": seed, "step": 1000 * step, "right": base + step / 20 + seed / 97}
    for model, base in (("first", 0.2), ("second model with a rather long name, as some have", 0.5))
    for size in (1, 2, 3) for seed in (0, 1) for step in range(1, 6)
]  # fmt: skip
WORDS = ["the", "", "cat", "sat", "on", "it"]
RESULT = {
    "rows": ROWS,
    "names": [{"name": f"meta-llama/Meta-Llama-3.1-{i}B-Instruct", "n": i} for i in range(1, 11)],
    "words": {"word": WORDS, "n": [1, 2, 3, 4, 5, 6]},
    # As Plotly Express describes over 1,000 points.
    "cloud": {"data": [{"type": "scattergl", "mode": "markers", "x": [*range(1500)], "y": [i % 97 for i in range(1500)]}]},
    "grids": [[[sign * (100 * row + column) / 8 for column in range(30)] for row in range(3)] for sign in (1, -1)],
}  # fmt: skip
LINE = "kind: line\nx: step\ny: right\ncolor: model\nspread: seed\nlabels: {right: Right}\n"
CHARTS = {
    "sized": LINE
    + "data: m.rows | where(size=size)\nalt: Size {{ size }}\ntitle: Size {{ size }}\nrange_y: [0, {{ size }}]\nlayout: {yaxis: {tickformat: .0%}}",
    "revealed": LINE + "data: m.rows | where(size=1)\nreveal: {{ 1000 * upto }}",
    "many": LINE + "data: m.rows | where(size=1)\nlines: [{x: {{ 1000 + 50 * edge }}}]",
}
OTHERS = {
    "facets": LINE + "data: m.rows\nfacet_col: size",
    "long": "kind: bar\ndata: m.names\nx: name\ny: n\ncolor: name",
    "plain": CHARTS["sized"].replace("{{ size }}", "1").replace("size=size", "size=1"),
    "cloud": "figure: m.cloud",
    "matrix": "kind: scatter_matrix\ndata: m.rows\ndimensions: [step, right]",
    "grid": "kind: heatmap\ndata: m.grids[sign]",
    "upright": "kind: bar\ndata: m.words\nx: word\ny: n",
    "sideways": "kind: bar\ndata: m.words\ny: word\nx: n",
}
CONTROLS = "size: {choice: [1, 2]}\nupto: {slider: [1, 2, 3, 4, 5], start: 2}\nedge: {slider: {to: 70}}"
BLUE = (42, 127, 201)


@pytest.fixture(scope="module")
def built(tmp_path_factory, with_chrome):
    """Printing is slow, so print.html has only the charts that are printed."""
    project = Workspace(tmp_path_factory.mktemp("charts"))
    project.script("m", repr(RESULT))
    for name, charts, more in (("a", CHARTS | OTHERS, "\nsign: {slider: [0, 1]}"), ("print", CHARTS, "")):
        blocks = "".join(f"```chart\nid: {name}\n{settings}\n```\n" for name, settings in charts.items())
        project.write(f"content/{name}.md", f"# Charts\n\n```controls\n{CONTROLS}{more}\n```\n{blocks}")
    assert "no still" not in project.ok(env=with_chrome).stdout
    return project


@pytest.fixture(scope="module")
def site(built):
    with host(built.root / "site") as address:
        yield address


@pytest.fixture(scope="module")
def shared(browser, site):
    context, errors = browser.new_context(viewport={"width": 1280, "height": 800}), []
    page = context.new_page()
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on(
        "request",
        lambda request: request.url.startswith((site, "data:", "blob:")) or errors.append(request.url),
    )
    page.goto(site + "a.html")
    yield page, errors
    context.close()


@pytest.fixture
def page(shared):
    """Plotly takes seconds to load, so these tests share a page. Each has its own charts and controls on it."""
    page, errors = shared
    yield page
    found, errors[:] = errors[:], []
    assert [each for each in found if not re.search("Content Security Policy|WebGL|script-src", each)] == []


def alive(page, name):
    plot = page.locator(f"#{name} .plot")
    plot.focus()
    plot.locator(".live").wait_for()
    plot.blur()
    plot.evaluate("plot => plot.scrollIntoView({block: 'center'})")
    return plot


def blue_columns(image):
    """From where to where, as shares of the width, the first series is drawn below the legend."""
    pixels = numpy.array(image.convert("RGB"), dtype=int)[image.height // 3 :]
    columns = numpy.flatnonzero((abs(pixels - BLUE).sum(axis=2) < 40).any(axis=0))
    return list(columns[[0, -1]] / image.width)


def drawn_range(plot):
    plot.evaluate("plot => plot.scrollIntoView({block: 'center'})")  # clear of the docked controls
    return blue_columns(Image.open(io.BytesIO(plot.screenshot())))


def test_the_old_picture_and_its_words_stay_until_the_new_ones_come(page):
    held = []
    image = page.locator("#sized img")
    expect(image).to_have_attribute("alt", "Size 1")
    before = image.evaluate("image => image.currentSrc")
    wanted = json.loads(page.locator("#sized script").text_content())["stills"][1][1]
    page.route(f"**/{wanted}", lambda route: held.append(route))
    page.get_by_role("radio", name="2").check()
    expect(page.locator("#sized .outdated img")).to_be_visible()
    assert image.evaluate("image => image.naturalWidth") and image.get_attribute("alt") == "Size 1"
    while not held:
        page.evaluate("new Promise(requestAnimationFrame)")
    held[0].continue_()
    page.unroute_all()
    expect(image).to_have_attribute("alt", "Size 2")
    assert image.evaluate("image => image.currentSrc") != before
    expect(alive(page, "sized").locator(".live")).to_have_accessible_name("Size 2")
    page.get_by_role("radio", name="1").check()
    expect(page.locator("#sized .live")).to_have_accessible_name("Size 1")


def test_one_clipped_still_reveals_what_the_live_chart_does_from_the_first_stop(page):
    plot, slider = page.locator("#revealed .plot"), page.get_by_role("slider", name="upto")
    stills, files = {}, set()
    for stop in (0, 2, 4):
        slider.fill(str(stop))
        expect(plot).to_have_class("plot")
        stills[stop] = drawn_range(plot)
        files.add(plot.locator("img").evaluate("image => image.currentSrc").partition("#")[0])
    assert len(files) == 1 and stills[0][1] < 0.2 and 0.45 < stills[2][1] < 0.6 < 0.9 < stills[4][1]
    alive(page, "revealed")
    for stop in (0, 2):
        slider.fill(str(stop))
        page.wait_for_function(
            "([live, n]) => live.data[0].x.length === n",
            arg=[plot.locator(".live").element_handle(), stop + 1],
        )
        assert drawn_range(plot) == pytest.approx(stills[stop], abs=0.005)


def test_a_view_without_a_still_fetches_plotly_and_tries_again_after_a_failure(visit, site):
    page = visit(
        site + "print.html",
        allowed="ERR_FAILED",
        before=lambda page: page.route("**/plotly-*", lambda route: route.abort()),
    )
    plot, slider = page.locator("#many .plot"), page.get_by_role("slider", name="edge")
    slider.fill("10")
    expect(plot).to_contain_class("failed")
    expect(plot.locator("img")).to_be_hidden()
    slider.fill("0")
    expect(plot.locator("img")).to_be_visible()
    page.unroute_all()
    plot.hover()
    plot.locator(".live").wait_for()
    slider.fill("20")
    page.wait_for_function(
        "live => live.layout.shapes[0].x0 === 2000", arg=plot.locator(".live").element_handle()
    )


def test_zooming_and_hiding_a_series_by_mouse_and_keyboard_have_a_way_back(page):
    plot = alive(page, "plain")
    ticks, lines, reset = (
        plot.locator("g.xtick"),
        plot.locator(".scatterlayer .trace"),
        plot.get_by_role("button", name="Reset"),
    )
    whole, box = ticks.all_text_contents(), plot.bounding_box()
    expect(reset).to_be_hidden()
    page.mouse.move(box["x"] + 200, box["y"] + 150)
    page.mouse.down()
    page.mouse.move(box["x"] + 350, box["y"] + 280, steps=3)
    page.mouse.up()
    expect(ticks).not_to_have_text(whole)
    plot.locator(".legendtoggle").first.click()
    expect(lines).to_have_count(3)
    reset.click()
    expect(ticks).to_have_text(whole)
    expect(lines).to_have_count(6)
    expect(reset).to_be_hidden()
    for key in "+2":
        plot.press(key)
    expect(ticks).not_to_have_text(whole)
    expect(lines).to_have_count(3)
    plot.press("0")
    expect(ticks).to_have_text(whole)
    expect(lines).to_have_count(6)
    plot.press("Tab")
    page.keyboard.press("Shift+Tab")
    hint, box = page.locator("#plain").get_by_text("Keys: + and − zoom").bounding_box(), plot.bounding_box()
    assert hint["y"] >= box["y"] + box["height"]


def test_a_keyboard_reaches_every_value_of_a_large_table_in_each_state(page, built):
    without_scripts = visible_text(built.read("site/a.html").replace("<t", " <t"))
    assert "a table with 3 rows and 31 columns. Row 3 7 11 16 20 24 29 0 0.375" in without_scripts
    grid = page.locator("#grid")
    last_row = grid.locator(".data tbody tr").last.get_by_role("cell")
    grid.locator("summary").press("Enter")
    expect(last_row).to_have_text(["2", *(f"{(200 + column) / 8:g}" for column in range(24))])
    grid.get_by_label("Columns").press("ArrowDown")
    expect(grid.get_by_role("columnheader")).to_have_text(["Row", "24", "25", "26", "27", "28", "29"])
    page.get_by_role("slider", name="sign").fill("1")
    expect(last_row).to_have_text(["2", *(f"−{(200 + column) / 8:g}" for column in range(24, 30))])


def saved_image(page, name):
    page.locator(f"#{name} summary").click()
    with page.expect_download() as saving:
        page.locator(f"#{name}").get_by_role("button", name="Download the image").click()
    return saving.value


def test_a_reader_in_the_dark_saves_the_chart_on_white(page):
    page.emulate_media(color_scheme="dark")
    saved = saved_image(page, "facets")
    page.emulate_media(color_scheme="light")
    picture = Image.open(saved.path())
    assert saved.suggested_filename == "facets.png" and picture.width > 2000
    assert picture.getpixel((0, 0)) == (255, 255, 255, 255) and blue_columns(picture)[1] > 0.9
    axis_and_note = numpy.array(picture.convert("L"))[-150:]
    assert axis_and_note[:60].min() < 100 and axis_and_note[-90:].min() < 100


def test_smoothing_agrees_with_the_code_that_tensorboard_ships(page):
    with zipfile.ZipFile(files("tensorboard") / "webfiles.zip") as bundle:
        method = re.search(r"resmoothDataset\(\w+\)\{.*?\}\)\}", bundle.read("index.js").decode())[0]
    rng = random.Random(0)
    cases = [(0.9, [3.0] * 5)]
    for _ in range(100):
        values = [
            rng.gauss(1, 1) * 10 ** rng.randint(-3, 3) if rng.random() < 0.9 else None
            for _ in range(rng.randint(1, 200))
        ]
        cases.append((rng.choice([0.6, 0.99, 0.999, rng.random()]), values))
    theirs = page.evaluate(f"""() => JSON.stringify({json.dumps(cases)}.map(([smoothingWeight, values]) => {{
        const data = values.map((y) => ({{ y: y ?? NaN }}));
        ({{ smoothingWeight, yValueAccessor: (point) => point.y, {method} }}).resmoothDataset({{ data: () => data }});
        return data.map((point) => point.smoothed);
    }}))""")
    for (weight, values), wanted in zip(cases, json.loads(theirs), strict=True):
        steps = numpy.arange(len(values))
        ours = smoothed(Curve(steps, steps, numpy.array(values, dtype=float)), weight).y
        numpy.testing.assert_allclose(ours, numpy.array(wanted, dtype=float), rtol=1e-10)


def test_a_still_names_every_bar_although_one_label_is_blank(built):
    stills = [
        text for file in built.root.glob("content/.stills/*.svg") if ">sat<" in (text := file.read_text())
    ]
    assert len(stills) == 4
    for svg in stills:
        whole, plot = (
            float(re.search(rf'<{tag} [^>]*width="([\d.]+)', svg)[1])
            for tag in ("svg", "clipPath[^>]*plotclip[^>]*><rect")
        )
        assert plot > 0.7 * whole
        assert set(filter(None, WORDS)) <= set(re.findall(r">(\w+)</text>", svg))


def swipe(page, x, y, across, up):
    touch = page.context.new_cdp_session(page)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 8]):
        point = {"x": x + across * step / 8, "y": y - up * step / 8}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_on_a_phone_labels_fit_and_a_finger_zooms_only_when_asked(visit, site):
    page = visit(site + "a.html", 360, has_touch=True)
    facets = alive(page, "facets")
    expect(facets.locator(".annotation")).to_have_text(["size: 1", "size: 2", "size: 3"])
    ticks = facets.locator("[class^=xaxislayer] text").evaluate_all(
        "all => all.map(t => t.getBoundingClientRect().toJSON())"
    )
    assert len(ticks) >= 3 and all(
        a["right"] < b["left"] for a, b in pairwise(sorted(ticks, key=lambda t: t["left"]))
    )
    long = alive(page, "long")
    expect(long.locator("g.xtick")).to_have_count(10)
    assert long.locator(".point").last.bounding_box()["height"] > 200

    plot = alive(page, "sized")
    end = plot.locator(".scatterlayer .js-line").last.bounding_box()
    page.touchscreen.tap(end["x"] + end["width"] / 2, end["y"] + end["height"] / 2)
    label = plot.locator(".hovertext")
    expect(label).to_have_text(
        "second model with a rather long name, as some havestep: 3000Right: 65.5%Range: 65% to 66%"
    )
    inner, box = label.bounding_box(), plot.bounding_box()
    assert box["x"] - 1 <= inner["x"] and inner["x"] + inner["width"] <= box["x"] + box["width"] + 1

    whole, top = plot.locator("g.xtick").all_text_contents(), page.evaluate("scrollY")
    plot.get_by_role("button", name="Zoom").tap()
    swipe(page, box["x"] + 120, box["y"] + 240, 80, 80)
    expect(plot.locator("g.xtick")).not_to_have_text(whole)
    assert page.evaluate("scrollY") == top
    swipe(page, box["x"] + 120, box["y"] + 240, 0, 160)
    page.wait_for_function("top => scrollY > top + 50", arg=top)


def test_under_the_strict_policy_a_chart_is_drawn_or_keeps_its_still(page):
    expect(alive(page, "cloud").locator(".point")).to_have_count(1500)
    matrix = page.locator("#matrix .plot")
    matrix.focus()
    expect(matrix).to_contain_class("failed")
    expect(matrix.locator("img")).to_be_visible()
    expect(matrix.get_by_text("WebGL is not supported").first).to_be_hidden()
    assert drawn_range(matrix)[1] > 0.9
    assert saved_image(page, "matrix").suggested_filename == "matrix.svg"


def printed(page, sheets):
    """Each chart has a sheet to itself, after the first."""
    page.add_style_tag(content="figure { break-before: page } figcaption { display: none }")
    return list(pypdfium2.PdfDocument(page.pdf(format="A5", print_background=True, page_ranges=sheets)))


def reach_on(sheet):
    picture = sheet.render(2).to_pil()
    return blue_columns(picture.crop((0, 0, picture.width, picture.height // 2)))[1]


def test_a_revealed_chart_is_whole_on_paper_and_without_scripts(visit, site):
    page = visit(site + "print.html")
    assert drawn_range(page.locator("#revealed .plot"))[1] < 0.4
    assert reach_on(*printed(page, "3")) > 0.8
    plot = visit(site + "print.html", 360, java_script_enabled=False).locator("#revealed .plot")
    assert drawn_range(plot)[1] > 0.9


def test_print_shows_each_chart_whole_in_the_state_of_the_address(visit, site):
    page = visit(site + "print.html?size=2&upto=3&edge=20")
    page.locator("#many .live").wait_for()
    alive(page, "sized")
    expect(page.locator("#revealed .plot")).to_have_class("plot")
    sheets = printed(page, "2-4")
    texts = [sheet.get_textpage().get_text_range() for sheet in sheets]
    for text in texts:
        assert "5000" in text and "step" in text and "Drawing" not in text
    assert "200%" in texts[0]
    ends = list(map(reach_on, sheets))
    assert 0.8 < ends[0] < 0.92 and 0.4 < ends[1] < 0.6 and ends[2] == pytest.approx(ends[0], abs=0.02)


def test_a_view_that_has_not_come_prints_as_its_data(visit, site):
    page = visit(site + "print.html")
    page.route("**/plotly-*.js", lambda route: None)  # it stays on its way
    page.goto(site + "print.html?edge=20", wait_until="domcontentloaded")
    expect(page.locator("#many .plot")).to_have_class("plot outdated")
    text = " ".join(sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf()))
    assert "Drawing" not in text and text.count("had not loaded") == 1 and text.count("0.255") == 1
    expect(page.locator("details.data[open]")).to_have_count(0)
    page.unroute_all(behavior="ignoreErrors")

"""The first article shows the numbers of the results files, in every state."""

import json
import re
import unicodedata
from statistics import mean

import pytest
from playwright.sync_api import expect

PLOTTED = "plot => plot.querySelector('.live')?.data"
DEGREES = """hands => hands.map(hand => hand.getScreenCTM())
    .map(({a, b}) => (Math.atan2(b, a) * 180 / Math.PI + 360) % 360)"""
SETTINGS = {
    "No tags, no mask": (False, False),
    "Tags alone": (True, False),
    "Mask alone": (False, True),
    "Both, as in training": (True, True),
}


@pytest.mark.parametrize("over", ["http", "file"])
def test_the_experiment_and_the_slider(visit, ours, served, over):
    page = visit((served if over == "http" else (ours.root / "site").as_uri() + "/") + "order-blind.html")
    tags, mask = (page.get_by_role("switch", name=name) for name in ("Position tags", "Causal mask"))
    expect(tags).not_to_be_checked()
    expect(mask).not_to_be_checked()
    trials = {(t["sentence"], t["tags"], t["mask"]): t for t in ours.value("order")["trials"]}
    assert len(trials) == 12
    readout, picture = (
        page.locator("#experiment table").first,
        page.locator("#vectors .plot").element_handle(),
    )
    picture.hover()
    # From a file, a few states are enough to show that the charts' data can be loaded.
    for (sentence, has_tags, has_mask), trial in list(trials.items())[:: 1 if over == "http" else 5]:
        page.get_by_role("radio", name=sentence).check()
        tags.set_checked(has_tags)
        mask.set_checked(has_mask)
        differences = [f"{difference:.2f}" for difference in trial["differences"]]
        expect(readout.locator("td")).to_have_text(["Largest difference", *differences])
        ranked = sorted(trial["predictions"], key=lambda p: -p["A"])
        guesses = [cell for p in ranked for cell in (p["next"], f"{p['A']:.1%}", f"{p['B']:.1%}")]
        expect(page.locator("#guesses td")).to_have_text(guesses)
        same = f"([plot, z]) => JSON.stringify(({PLOTTED})(plot)?.[0].z) === JSON.stringify(z)"
        page.evaluate(
            f"async a => {{ while (!({same})(a)) await new Promise(r => setTimeout(r, 20)) }}",
            [picture, trial["picture"]],
        )

    runs = json.loads(ours.read("measure/results/length.json"))["points"]
    curves = [run["value"]["curve"] for run in runs if run["params"]["scheme"] == "RoPE"]
    page.locator("#loss .plot").hover()
    for stop in (1, 4, 31):
        page.get_by_role("slider", name="How far to read").fill(str(stop))
        passage = page.locator("#reading .when:visible")
        expect(passage).to_contain_text(f"{mean(curve[stop]['loss'] for curve in curves):.2f}")
        assert ("has stopped" in passage.inner_text()) == (stop > 3)
        expect(page.locator("#loss .live .point")).to_have_count(min(stop + 1, 4) + stop + 1)


def test_the_main_result_is_readable_without_script(visit, ours, served):
    page, order = visit(served + "order-blind.html", java_script_enabled=False), ours.value("order")
    trials = {(t["tags"], t["mask"]): t for t in order["trials"] if t["sentence"] == order["others"][0]}
    for name, setting in SETTINGS.items():
        first, *_, last = trials[setting]["differences"]
        cells = page.get_by_role("row", name=name).locator("td")
        expect(cells).to_have_text([name, f"{first:.2f}", f"{last:.2f}"])

    largest = max(max(t["differences"]) for t in order["trials"] if not t["tags"] and not t["mask"])
    digit, power = re.search(r"at most\s(\d)\s×\s10⁻(.)", page.locator("article").inner_text()).groups()
    assert largest <= int(digit) * 10.0 ** -unicodedata.digit(power) < 2 * largest


def test_a_link_shows_what_its_sentence_says_whatever_the_reader_had_set(visit, served):
    page = visit(served + "order-blind.html?tags=on&mask=on")
    page.get_by_role("link", name="with both switches off").click()
    expect(page.get_by_text("It cannot.").first).to_be_visible()
    expect(page.locator("#guesses")).to_be_in_viewport()
    cells = page.locator("#guesses td").all_inner_texts()
    assert len(cells) == 12 and cells[1::3] == cells[2::3]


def test_the_clocks_hands_turn_and_the_angle_between_them_stays(visit, served):
    page = visit(served + "order-blind.html", reduced_motion="reduce")
    clock = page.locator("#clock")
    clock.scroll_into_view_if_needed()
    for slot in (1, 5, 9):
        page.get_by_role("slider", name="Slot of the “t”").fill(str(slot - 1))
        expect(clock).to_contain_text(f"“t” turns {30 * slot}°")
        turned = clock.locator("g g[style*=rotate]").evaluate_all(DEGREES)
        assert turned == pytest.approx([30 * slot, 30 * slot + 60], abs=0.1)


def test_a_shared_address_restores_the_state(visit, served):
    page = visit(served + "order-blind.html")
    page.get_by_role("switch", name="Position tags").check()
    page.get_by_role("radio", name="king is the dead").check()
    page.wait_for_url("**?tags=on&sentence=king+is+the+dead")
    other = visit(page.url + "&mask=nonsense")
    expect(other.get_by_role("radio", name="king is the dead")).to_be_checked()
    assert (
        other.locator("#experiment table").first.inner_text()
        == page.locator("#experiment table").first.inner_text()
    )


def test_every_control_works_without_plotly_within_400_kb(visit, ours, served):
    page = visit(served + "order-blind.html")
    vectors, loss = (page.locator(f"#{name} .plot") for name in ("vectors", "loss"))
    pictures = set()
    experiment = page.locator("#experiment")
    for radio in experiment.get_by_role("radio").all():
        radio.check()
        for switch in experiment.get_by_role("switch").all() * 2:
            switch.click()
            expect(vectors).to_have_class("plot")
            expect(vectors.locator("img")).to_be_visible()
            pictures.add(vectors.locator("img").evaluate("image => image.currentSrc"))
    page.get_by_role("radio", name="acre").check()
    page.get_by_role("switch", name="Add tags").uncheck()
    expect(page.get_by_role("button", name="Start the model")).to_be_visible()
    page.get_by_role("slider", name="Slot of the “t”").press("End")
    for stop in range(32):
        page.get_by_role("slider", name="How far to read").fill(str(stop))
        expect(loss).to_have_class("plot")
    fetched = page.evaluate(
        "['navigation', 'resource'].flatMap(k => performance.getEntriesByType(k).map(e => e.toJSON()))"
    )
    assert len(pictures) == len({str(trial["picture"]) for trial in ours.value("order")["trials"]})
    assert not [each for each in fetched if "plotly" in each["name"]]
    assert sum(each["transferSize"] for each in fetched) < 400_000


def test_everything_works_by_keyboard(visit, served):
    page = visit(served + "order-blind.html")
    page.get_by_role("radio", name="is the king dead").focus()
    for key in ("ArrowRight", "Tab", "Space"):
        page.keyboard.press(key)
    expect(page.get_by_role("radio", name="king is the dead")).to_be_checked()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("dialog")).to_contain_text("now.differences is above(0.01)")
    for key in ("Escape", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("dialog")).to_contain_text(" reproduce order")
    page.keyboard.press("Tab")
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.locator("#experiment td a").first).to_be_focused()
    page.get_by_role("slider", name="How far to read").press("End")
    expect(page.get_by_text("no row for slot 512")).to_be_visible()


def test_notes_stand_in_the_margin_or_open_on_a_tap(visit, served):
    wide = visit(served + "order-blind.html")
    note, mark = wide.locator(".margin-note").first, wide.locator(".note-mark a").first
    expect(note).to_contain_text("Vectors grow")
    assert abs(note.bounding_box()["y"] - mark.bounding_box()["y"]) < 20
    phone = visit(served + "order-blind.html", width=360, has_touch=True)
    expect(phone.locator(".margin-note").first).to_be_hidden()
    phone.locator(".note-mark a").first.tap()
    expect(phone.get_by_role("dialog")).to_contain_text("Vectors grow")
    expect(phone.get_by_role("dialog")).to_be_in_viewport(ratio=1)


def test_on_a_phone_two_charts_line_up_hover_reads_a_value_and_a_finger_scrolls_past(visit, ours, served):
    page = visit(served + "order-blind.html", width=360, has_touch=True)
    spans = []
    for chart in (page.locator("#edge"), page.locator("#loss")):
        chart.locator(".plot").tap()
        chart.locator(".drawn").wait_for()
        ticks = (chart.locator("g.xtick").get_by_text(slot, exact=True) for slot in ("0", "400"))
        spans.append([tick.bounding_box()["x"] for tick in ticks])
    assert spans[0] == pytest.approx(spans[1], abs=1)

    box = page.locator("#loss .live .point").first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    expect(page.locator("#loss .hovertext")).to_contain_text("Slot: 16")
    top = page.evaluate("scrollY")
    touch = page.context.new_cdp_session(page)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 8]):
        touch.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x + 60, "y": y - 20 * step}]}
        )
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert page.evaluate("scrollY") > top + 50

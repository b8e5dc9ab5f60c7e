"""The model that the reader types into in "Order-blind" answers as torch does."""

from itertools import product

import pytest
import torch
from playwright.sync_api import expect

from lab.int8 import load_int8
from measurepress.measuring.results import measured_file

NAMES = {"space": " ", "new line": "\n", "comma": ",", "full stop": ".", "apostrophe": "'"}
FULL = "ROMEO:\nIs't 12 o'clock? [Aside] The {quiet} boxer's jazz; we kno"
PAIRS = [("dog bites man.", "man bites dog."), (FULL, FULL[-2::-1] + FULL[-1]), ("Q", "what is thy nam")]


class Widget:
    def __init__(self, page):
        self.page, self.figure = page, page.locator("#live")
        self.figure.scroll_into_view_if_needed()
        self.a, self.b = (
            page.get_by_label(f"Sentence {name}:").and_(page.locator("textarea")) for name in "AB"
        )
        self.verdict = self.figure.locator(".verdict")

    def press(self, name):
        self.figure.get_by_role("button", name=name).click()

    def switch(self, tags, mask):
        self.page.get_by_role("switch", name="Add tags").set_checked(tags)
        self.page.get_by_role("switch", name="Use the mask").set_checked(mask)

    def start(self):
        self.press("Start the model")
        expect(self.verdict).to_contain_text("A and B differ")
        return self

    def answer(self):
        """The differences and the guesses on show, once the answer that is due has been given."""
        self.page.evaluate("new Promise(done => setTimeout(done))")
        differences = self.figure.locator(".differences td").all_inner_texts()[1:]
        rows = [row.split("\t") for row in self.figure.locator(".guesses tbody tr").all_inner_texts()]
        guesses = {
            NAMES.get(name, name): [float(chance.strip("%\n")) for chance in chances]
            for name, *chances in rows
        }
        return [float(difference) for difference in differences], guesses


@pytest.fixture(scope="module")
def expect_torchs_answer(ours):
    model, alphabet = load_int8(ours.root / measured_file(ours.value("export")["weights"]))

    @torch.no_grad()
    def check(widget, texts, tags, mask):
        ids = [torch.tensor([[alphabet.index(character) for character in text]]) for text in texts]
        a, b = (torch.stack(model.layers(each, tags, mask)[1:])[:, 0, -1] for each in ids)
        chances = 100 * torch.stack([model(each, tags, mask)[0, -1].softmax(-1) for each in ids])
        ranked, best_after_b = chances[0].argsort(descending=True).tolist(), int(chances[1].argmax())
        likeliest = ranked[:5] if best_after_b in ranked[:5] else [*ranked[:4], best_after_b]

        differences, guesses = widget.answer()
        assert differences == pytest.approx((a - b).abs().amax(-1).tolist(), abs=0.006)
        assert list(guesses) == [alphabet[i] for i in likeliest]
        assert guesses == {alphabet[i]: pytest.approx(chances[:, i].tolist(), abs=0.06) for i in likeliest}

    return check


@pytest.fixture
def widget(visit, served):
    return Widget(visit(served + "order-blind.html", width=360)).start()


def test_it_answers_as_torch_does_on_sentences_that_are_not_in_the_article(widget, expect_torchs_answer):
    assert len(FULL) == 64
    for texts in PAIRS:
        widget.a.fill(texts[0])
        widget.b.fill(texts[1])
        for tags, mask in product((False, True), repeat=2):
            widget.switch(tags, mask)
            expect_torchs_answer(widget, texts, tags, mask)
    expect(widget.verdict).to_contain_text("different letters")


def test_the_weights_come_only_when_the_reader_types_also_from_a_folder(visit, ours):
    site, asked = ours.root / "site", []
    page = visit(
        (site / "order-blind.html").as_uri(),
        before=lambda page: page.on("request", lambda request: asked.append(request.url)),
    )
    widget = Widget(page)
    weights = max(
        (path for path in site.rglob("*.js") if "plotly" not in path.name), key=lambda p: p.stat().st_size
    )
    assert ours.value("export")["bytes"] < 2_000_000
    widget.a.focus()
    widget.switch(tags=False, mask=False)
    assert weights.as_uri() not in asked

    widget.a.fill("a horse, a horse!")
    expect(widget.verdict).to_have_text("The model cannot tell A from B.")
    shuffled = widget.b.input_value()
    assert sorted(shuffled) == sorted("a horse, a horse!") and shuffled.endswith("!")
    widget.press("Shuffle")
    expect(widget.b).not_to_have_value(shuffled)
    page.get_by_role("link", name="Use only the mask").click()
    expect(widget.verdict).to_have_text("A and B differ from block 2 on.")
    assert asked.count(weights.as_uri()) == 1


def test_unknown_characters_and_the_sixty_fifth(widget, expect_torchs_answer):
    widget.a.fill("’tis cafe\u0301 <b>👩‍🔬 time")
    widget.b.fill("thou")
    expect(widget.figure.locator(".left-out")).to_contain_text("“e\u0301”, “<”, “>”, “👩‍🔬”.")
    expect_torchs_answer(widget, ["'tis caf b time", "thou"], tags=True, mask=True)
    widget.a.fill("日本語")
    expect(widget.verdict).to_contain_text("Sentence A needs at least one character")

    widget.press("Shuffle")
    widget.a.fill(FULL)
    widget.a.press("w")
    expect(widget.verdict).to_contain_text("The table has 64 rows, so it cannot tag 65 slots")
    expect(widget.figure.locator("table")).to_have_count(0)
    widget.switch(tags=False, mask=True)
    expect_torchs_answer(widget, [FULL + "w", widget.b.input_value()], tags=False, mask=True)
    widget.a.fill(FULL * 50)
    expect(widget.verdict).to_contain_text("this page stops at 80 characters")
    widget.switch(tags=True, mask=True)
    expect(widget.verdict).to_contain_text("cannot tag 3200 slots. Shorten it.")
    widget.a.fill(FULL[:61])
    writer = widget.figure.get_by_role("button", name="Let it write")
    writer.scroll_into_view_if_needed()
    place = writer.bounding_box()
    writer.click()
    expect(widget.verdict).to_contain_text("cannot tag 65 slots. Shorten it, or take the tags away.")
    assert writer.bounding_box() == place
    assert len(widget.a.input_value()) == 65
    assert widget.page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_typed_b_outlasts_keys_in_a_and_a_reload(widget):
    widget.b.fill("man bites dog.")
    widget.a.fill("dog bites ma")
    widget.a.press_sequentially("n.")
    expect(widget.verdict).to_have_text("A and B differ from block 1 on.")
    widget.page.reload()
    again = Widget(widget.page)
    expect(again.verdict).to_have_text("A and B differ from block 1 on.")
    assert (again.a.input_value(), again.b.input_value()) == ("dog bites man.", "man bites dog.")
    again.b.fill("")
    expect(again.verdict).to_contain_text("Sentence B needs at least one character")


def test_a_download_that_failed_can_be_tried_again(visit, served):
    page = visit(served + "order-blind.html", allowed="net::ERR")
    widget = Widget(page)
    expect(widget.a).to_be_visible()
    page.context.set_offline(True)
    widget.press("Start the model")
    expect(widget.verdict).to_contain_text("could not be fetched")
    page.context.set_offline(False)
    widget.start()

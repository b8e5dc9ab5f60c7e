"""Copies phrases from our articles into the search box, and counts how often the first hit brings them into view."""

import os
import random
import shutil
from urllib.parse import urljoin

from playwright.sync_api import sync_playwright

from browsing import host
from workspace import our_site

PHRASES = 50  # from each article, at each width
# Passages that the controls hide count too, and so do the digits of notes and the letters of formulas.
PASSAGES = """[...document.querySelectorAll("article :is(p, li, figcaption)")]
    .filter(each => !each.closest("[data-pagefind-ignore], .margin-note, .byline, .data, .stand-in, .berth") && !each.querySelector("p, li"))
    .map(each => each.textContent)"""
IS_IN_VIEW = """phrase => [...document.querySelectorAll("article mark")].some(mark => {
    const box = mark.getClientRects()[0];
    const isUncovered = box && mark.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
    return isUncovered && mark.closest("p, li, figcaption")?.textContent.split(/\\s+/).join(" ").includes(phrase);
})"""
FIRST_HIT = """async phrase => {
    const [input, status] = document.querySelectorAll(".search :is(input, [role=status])");
    status.textContent = "";
    input.value = phrase;
    input.dispatchEvent(new Event("input"));
    while (!status.textContent) await new Promise(later => setTimeout(later, 5));
    return document.querySelector(".search h2 a")?.href;
}"""
SETTLED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


def phrases_of(page, count, seed):
    """Five words each, from anywhere in the open article."""
    passages = [text.split() for text in page.evaluate(PASSAGES)]
    every = [" ".join(words[at : at + 5]) for words in passages for at in range(len(words) - 4)]
    return random.Random(seed).sample(every, count)


def missed_phrases(index, reader, names, count, seed):
    """`index` is a page with the search box open, and `reader` a second one."""
    missed = []
    for name in names:
        reader.goto(urljoin(index.url, name))
        for phrase in phrases_of(reader, count, seed):
            if address := index.evaluate(FIRST_HIT, phrase):
                reader.goto(address)
                reader.evaluate(SETTLED)
            if not (address and reader.evaluate(IS_IN_VIEW, phrase)):
                missed.append(phrase)
    return missed


def run(folder):
    project = our_site(folder)
    project.edit("pyproject.toml", "[tool.measurepress]\n", "[tool.measurepress]\nsearch = true\n")
    project.build("--no-measure")
    sources = (file for file in (folder / "content").iterdir() if file.suffix in (".md", ".ipynb"))
    names = sorted(file.with_suffix(".html").name for file in sources)
    with host(project.root / "site", policy="") as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium")
        )
        index = browser.new_page()
        index.goto(address + "index.html")
        for width in (360, 1280):
            reader = browser.new_page(viewport={"width": width, "height": 800})
            missed, total = missed_phrases(index, reader, names, PHRASES, seed=width), PHRASES * len(names)
            print(f"At {width} px, {total - len(missed)} of {total} five-word phrases end up in view.")
            for phrase in missed:
                print(f"  missed: {phrase}")

"""A drawing looks in a page as its file does, and every picture can be read on a dark page."""

import base64
import io

import pytest
from PIL import Image, ImageChops, ImageDraw

from browsing import host
from workspace import REPOSITORY, Workspace

FONT = base64.b64encode((REPOSITORY / "templates/assets/math.woff2").read_bytes()).decode()
XHTML = 'xmlns="http://www.w3.org/1999/xhtml"'
WORDS = '<text x="8" y="50" font-size="30" font-family="serif" {}>Hold on</text>'


def svg(inside, attributes="", prologue=""):
    size = 'width="300" height="160"'
    return f'{prologue}<svg xmlns="http://www.w3.org/2000/svg" {size} {attributes}>{inside}</svg>'


def label(html):
    return f'<foreignObject width="300" height="160" style="font: 16px serif">{html}</foreignObject>'


DRAWINGS = {
    "plain": svg(WORDS.format("")),
    "variable": svg("<style>svg { --pen: #111 }</style>" + WORDS.format('fill="var(--pen)"')),
    "light": svg(WORDS.format('style="fill: light-dark(#000, #fff)"'), 'style="color-scheme: light"'),
    "mixed": svg(WORDS.format('fill="#000"') + '<path d="M0 90H300" stroke="currentColor"/>'),
    "either": svg(
        WORDS.format('style="fill: light-dark(#000, #fff)"') + '<path d="M0 90H300" stroke="#000"/>',
        'style="color-scheme: light dark"',
    ),
    "labels": svg(
        label(
            f'<div {XHTML}><h3>Step</h3><p>Never <a href="https://example.org" style="color: red">ever</a> <odd>wait</odd>'
            '</p><pre>a  = 1</pre><table border="1"><tr><td align="right">cell</td></tr></table></div>'
        )
    ),
    "prefixed": svg(
        label("<h:center><h:b>One</h:b><h:br/>two</h:center>"), 'xmlns:h="http://www.w3.org/1999/xhtml"'
    ),
    "formula": svg(
        label(
            f'<div {XHTML}>Take <math xmlns="http://www.w3.org/1998/Math/MathML"><mfrac><mn>1</mn><mn>8</mn></mfrac></math></div>'
        )
    ),
    "font": svg(
        f'<style>@font-face {{ font-family: "Hand Drawn"; src: url(data:font/woff2;base64,{FONT}) }}</style>'
        '<text x="8" y="50" font-size="40" font-family="Hand Drawn, monospace">Wiggly</text>'
        '<text x="8" y="120" style="font: 40px \'Hand Drawn\', monospace">Wiggly</text>'
    ),
    "rules": svg(
        "<style>.lit { fill: gold !important } #box, rect { fill: red } [data-look='neo'] { fill: blue }"
        " .thin { stroke: none } #other, text { stroke: green; stroke-width: 3px }</style>"
        '<rect id="box" class="lit" y="70" width="90" height="60"/><rect data-look="neo" x="99" y="70" width="90" height="60"/>'
        + WORDS.format('class="thin"')
    ),
    "placed": svg(WORDS.format(""), 'style="position: absolute !important; left: 0; top: 0"'),
    "entities": svg(
        WORDS.format("") + '<rect style="&st0;" y="70" width="90" height="60"/>',
        prologue='<!DOCTYPE svg [<!ENTITY st0 "fill:#fc0;">]>',
    ),
}


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    project = Workspace(tmp_path_factory.mktemp("pictures"))
    plot = Image.new("RGBA", (300, 160))
    ImageDraw.Draw(plot).text((8, 20), "Hold on", fill="black", font_size=30)
    plot.save(project.root / "content/plot.png")
    files = ["plot.png"]
    for name, drawing in DRAWINGS.items():
        files.append(project.write(f"content/{name}.svg", drawing).name)
    shown = "".join(f"```figure\nfile: {file}\nalt: {file}\n```\n\n![{file}]({file})\n\n" for file in files)
    project.write("content/a.md", f"# Pictures\n\n{shown}")
    typed = svg(WORDS.format("")), svg(WORDS.format("") + '<path d="M0 9H9" stroke="currentColor"/>')
    project.write("content/typed.md", "# Typed\n\n" + "\n\n".join(typed))
    project.ok("build")
    with host(project.root / "site") as address:
        yield address + "a.html"


@pytest.fixture(scope="module")
def browser(launch, chromium_path):
    """The whole of Chromium, since its shell gives pages and images different fonts."""
    with launch(chromium_path) as whole:
        yield whole


def pictures(page):
    """Each file as a figure and as an image, cut from one screenshot of the page."""
    page.add_style_tag(content=".picture, .flow p { height: 200px; margin: 0 } figcaption { display: none }")
    boxes = page.evaluate("""async () => {
        const all = [...document.querySelectorAll(".picture > *, .flow p > img")];
        for (const each of all) {
            each.loading = "eager";
            await each.decode?.();
        }
        await document.fonts.ready;
        return all.map((each) => {
            const {x, y} = each.getBoundingClientRect();
            each.style.translate = `${Math.round(x) - x}px ${Math.round(y) - y}px`;
            return [Math.round(x), Math.round(y)];
        });
    }""")
    whole = Image.open(io.BytesIO(page.screenshot(full_page=True))).convert("L")
    cut = [whole.crop((x + 3, y + 3, x + 280, y + 150)) for x, y in boxes]
    return dict(zip(["plot", *DRAWINGS], zip(cut[::2], cut[1::2], strict=True), strict=True))


def test_a_figure_looks_as_its_file_does(visit, address):
    page = visit(address)
    for name, (figure, image) in pictures(page).items():
        unlike = sum(ImageChops.difference(figure, image).histogram()[110:])
        assert unlike < 25, name
    assert "Never ever wait" in page.inner_text("main")
    assert page.get_by_role("heading", name="Step").count() == 0
    assert page.evaluate("[...document.fonts].map((font) => font.family)").count("Hand Drawn") == 0


def test_every_picture_has_dark_marks_on_a_light_ground_on_a_dark_page(visit, address):
    for name, both in pictures(visit(address, color_scheme="dark")).items():
        for picture in both:
            shades = picture.histogram()
            assert sum(shades[220:]) > 25_000 and sum(shades[:110]) > 60, name


def test_a_drawing_in_the_text_gets_a_ground_or_else_light_letters(visit, address):
    page = visit(address.replace("a.html", "typed.html"), color_scheme="dark")
    grounded, themed = (
        Image.open(io.BytesIO(each.screenshot())).convert("L").histogram()
        for each in page.locator(".drawing svg").all()
    )
    assert sum(grounded[220:]) > 25_000 and sum(grounded[:60]) > 200
    assert sum(themed[:60]) > 25_000 and sum(themed[200:]) > 200

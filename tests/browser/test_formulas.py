"""Every glyph of every kind of formula can be seen: in the page, or by scrolling the formula."""

import pytest
from playwright.sync_api import expect

from browsing import host
from workspace import Workspace

WIDE = " + ".join(rf"\alpha_{{{n}}} W^{{({n})}} x" for n in range(14))
DISPLAYS = [
    "a = b",
    WIDE,
    rf"{WIDE} \tag{{A}}",
    rf"a = 1 \\ 2b = {WIDE}",
    *(rf"\begin{{{name}}} a = b \end{{{name}}}" for name in ("equation", "equation*")),
    *(rf"\begin{{{name}}} a = b \\ c = {WIDE} \end{{{name}}}" for name in ("gather", "gather*", "multline")),
    *(rf"\begin{{{name}}} a &= b \\ c &= d \end{{{name}}}" for name in ("align", "align*", "aligned")),
    rf"\begin{{align}} a &= {WIDE} \\ c &= d & \text{{by definition}} \end{{align}}",
    r"\begin{alignat}{2} a &= b &\quad c &= d \end{alignat}",
    r"\begin{eqnarray} a &=& b \\ c &=& d \end{eqnarray}",
    r"\begin{equation} \begin{split} a &= b \\ &= c \end{split} \end{equation}",
    r"f(x) = \begin{cases} 1 & \text{if $x$ is odd} \\ \frac{1}{2} & \text{otherwise} \end{cases}",
    r"\left( \begin{smallmatrix} a & b \\ c & d \end{smallmatrix} \right) \begin{bmatrix} 1 \\ 2 \\ 3 \end{bmatrix}",
    r"\mathop{\arg\max}\limits_{x} \sum_{\substack{i < n \\ j < m}} \widetilde{h w} \boxed{\color{blue} y} \cancel{z}",
    r"\underbrace{\int_0^\infty \sqrt{\frac{a}{b}} \, dx}_{\text{a long remark on the first term}} \hspace{3in} \mathds{1}",
    r"\text{" + "Many Wide Words Make MAMMOTH Formulas " * 3 + "}",
]
INLINES = [
    "x_i^2",
    "L(a,b,c) = f(a,b) + g(b,c) + h(a,c) + r(a,b,c)",
    "W+M+W+M+W+M+W+M+W+M+W+M+W+M",
    r"\frac{\partial \mathcal{L}}{\partial \theta} = \left( \sum_i y_i \right)^2",
    WIDE,
]
ARTICLE = "\n\n".join(
    [
        "# The $f(a,b) + g(b,c) + h(a,c)$ rule",
        *(f"$$\n{tex}\n$$" for tex in DISPLAYS),
        *(f"So ${tex}$, and ${tex}$ holds." for tex in INLINES),
        f"> [!NOTE]\n> - a\n>   - ${INLINES[1]}$\n>\n>     $${WIDE}$$",
        f"::: columns\n$${WIDE}$$\n\n${WIDE}$\n:::",
        f"A note.[^a]\n\n[^a]: ${WIDE}$",
    ]
)
IN_VIEW = r"""# Rates

So $x_i^2$ and $\left( \frac{a}{b} \right)$, with $\sqrt{W + M}$, make $f(x) = {{ m.rate }}$ within a line. <i>Then</i>

$$r = \left( \frac{n}{t} \right) = 2 {{ m.rate }} + {{ 3 }}$$

And $y$ follows. <i>End</i>
"""
# A glyph is lost if no scrolling brings it inside both the page and each box that clips it.
LOST_GLYPHS = """(canScroll) => {
  const lost = [], page = document.documentElement.clientWidth;
  const glyphs = [...document.querySelectorAll("math :is(mi, mn, mo, mtext)")]
    .filter((glyph) => glyph.textContent.replace(/[\\s\\u2061-\\u2063]/g, "") && glyph.checkVisibility());
  for (const glyph of glyphs) {
    const box = glyph.getBoundingClientRect(), scroller = glyph.closest(".formula, .long");
    const frame = (canScroll && scroller ? scroller : glyph.closest("p, li, h1")).getBoundingClientRect();
    const reach = canScroll && scroller ? scroller.scrollWidth : frame.width;
    const isInside = box.width > 0 && box.left >= frame.left - 1 && box.right <= frame.left + reach + 1
      && frame.left >= -1 && frame.right <= page + 1 && reach < 5000
      && (!scroller || (box.top >= frame.top - 1 && box.bottom <= frame.bottom + 1));
    if (!isInside) lost.push(`${glyph.textContent} of ${glyph.closest("math").textContent}`);
  }
  return { lost, count: glyphs.length, overflow: document.documentElement.scrollWidth - page };
}"""
A4_COLUMN = 688  # pixels between the printed page's margins


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    project = Workspace(tmp_path_factory.mktemp("formulas"))
    project.write("content/a.md", ARTICLE)
    project.write("content/b.md", IN_VIEW)
    project.script("m", '{"rate": 41.5}')
    project.ok("build")
    with host(project.root / "site") as served:
        yield served + "a.html"


@pytest.mark.parametrize(("media", "width"), [("screen", 360), ("screen", 1280), ("print", A4_COLUMN)])
def test_no_glyph_is_lost(visit, address, media, width):
    page = visit(address, width)
    page.emulate_media(media=media)
    page.evaluate("""document.fonts.load('1em "Any Math"')""")
    for classes in ("", "typeset"):  # in the reader's math font, and then in ours
        page.evaluate("classes => { document.body.className = classes }", classes)
        seen = page.evaluate(LOST_GLYPHS, media == "screen")
        assert (seen["lost"], seen["overflow"]) == ([], 0) and seen["count"] > 1000


def test_short_formulas_need_no_scrolling_and_lines_are_apart(visit, address):
    page = visit(address, 360)
    scrolled = "all => all.filter(f => f.textContent.length < 30 && f.scrollWidth > f.clientWidth).length"
    assert page.locator(".formula").evaluate_all(scrolled) == 0
    lines = page.locator(".formula").nth(3)
    one, two = (lines.locator("mn", has_text=digit).first.bounding_box() for digit in "12")
    assert two["y"] >= one["y"] + one["height"]
    assert page.locator(".number").all_text_contents() == ["(A)", *(f"({n})" for n in range(1, 13))]


def test_math_in_view_gets_the_font_and_moves_no_word(visit, address):
    fonts = []
    page = visit(
        address.replace("a.html", "b.html"),
        360,
        before=lambda page: page.route("**/*.woff2", lambda route: fonts.append(route)),
    )
    places = "all => all.flatMap((word) => [word.getBoundingClientRect().x, word.getBoundingClientRect().y])"
    while not fonts:
        page.wait_for_timeout(20)
    before = page.locator("article i").evaluate_all(places)
    fonts[0].continue_()
    for formula in page.locator("math").all():
        expect(formula).to_have_css("font-family", '"Any Math", math')
    assert page.locator("article i").evaluate_all(places) == pytest.approx(before, abs=1)

    underlined = """all => all.filter((each) => getComputedStyle(each).textDecorationLine === "underline")
      .map((each) => each.textContent)"""
    assert page.locator("article > p *").evaluate_all(underlined) == ["41.5", "(41.5)"]

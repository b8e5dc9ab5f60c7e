"""SVG as editors save it keeps its looks in a page, and can do nothing else there."""

import re

import html5lib
import pytest

from measurepress.articles.markup.svg import clean_svg
from measurepress.articles.mistakes import Mistake

SAVED = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [ <!ENTITY ns "x"> ]>
<!-- Made by an editor {{ unused }} -->
<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="30pt" height="15pt">
  <sodipodi:namedview pagecolor="#fff"/>
  <metadata><rdf:RDF><dc:title>/home/ada/secret.svg</dc:title></rdf:RDF></metadata>
  <defs>
    <style><![CDATA[ @import "a.css"; g > .box, #dot { fill: url(#fade); position: fixed } ]]></style>
    <linearGradient id="fade" gradientTransform="rotate(9)"><stop offset="1" stop-color="var(--accent)"/></linearGradient>
    <marker id="tip" refX="1" style="overflow:visible;-inkscape-stroke:none"/>
  </defs>
  <circle id="dot" r="{{ a < b }}" stroke="currentColor" marker-end="url('#tip')" inkscape:label="Dot"/>
  <use xlink:href="#dot" transform="translate(2 3)"/>
  <text xml:space="preserve">a &lt; {{ rows | one(name="x") }}</text>
  <foreignObject><div xmlns="http://www.w3.org/1999/xhtml" style="display: flex">One<br/>two</div></foreignObject>
</svg>"""


def elements(html):
    fragment = html5lib.parseFragment(html, namespaceHTMLElements=False)
    return {element.tag.rpartition("}")[2]: element for element in fragment.iter()}


def test_what_draws_survives_with_ids_of_its_own():
    drawing = clean_svg(SAVED, lambda name: f"{name}-1")
    assert drawing.holes == [("a < b", 12, "attribute"), ('rows | one(name="x")', 14, "text")]
    assert drawing.size == (40, 20) and drawing.follows_theme
    html = drawing.html(["4", '<b>"'])
    found = elements(html)
    assert found["svg"].get("viewBox") == "0 0 40 20" and "secret" not in html and "inkscape" not in html
    assert found["circle"].attrib == {
        "id": "dot-1",
        "r": "4",
        "stroke": "currentColor",
        "marker-end": 'url("#tip-1")',
    }
    assert found["use"].attrib == {"href": "#dot-1", "transform": "translate(2 3)"}
    assert found["marker"].attrib == {"id": "tip-1", "refX": "1", "style": "overflow:visible"}
    assert found["linearGradient"].get("gradientTransform") == "rotate(9)"
    assert found["stop"].get("stop-color") == "var(--accent)"
    assert found["text"].text == 'a < <b>"' and list(found["div"].itertext()) == ["One", "two"]
    scope = found["svg"].get("class")
    within = f":is(.{scope},.{scope} *,#_)"
    assert found["style"].text.endswith(f"{within}:is(g > .box),{within}:is(#dot-1){{fill:url(#fade-1)}}")


@pytest.mark.parametrize(
    "inside",
    [
        "<script>evil()</script>",
        '<rect onclick="evil()"/>',
        '<a href=" JavaScript:evil()"><rect/></a>',
        '<a><animate attributeName="href" values="javascript:evil()"/></a>',
        '<use href="https://evil.example/a.svg#x"/><use href="data:image/svg+xml,evil"/>',
        '<rect fill="url(https://evil.example/a)" style="mask: U\\52L(//evil.example)"/>',
        '<foreignObject><script>evil()</script><img src="data:," onerror="evil()"></foreignObject>',
        "<style>a) , evil :is(b { fill: red } @font-face { src: url(//evil.example) }</style>",
        "<style>a { background: url(//evil.example); mask: image-set('evil.png' 1x) }</style>",
    ],
)
def test_a_file_loses_what_would_run_or_fetch(inside):
    assert "evil" not in clean_svg(f"<svg>{inside}</svg>", str).html()


def test_a_style_sheet_cannot_end_itself():
    css = '<style>a { font-family: "&lt;/style>&lt;img src=x>" }</style>'
    assert "img" not in elements(clean_svg(f"<svg>{css}</svg>", str).html())


def test_a_value_cannot_fetch_or_add_a_style():
    drawing = clean_svg('<svg><rect fill="{{ a }}" style="stroke: {{ b }}"/></svg>', str)
    assert 'fill="#f00" style="stroke:rgb(1, 2, 3)"' in drawing.html(["#f00", "rgb(1, 2, 3)"])
    for texts in (["url(//example.org)", "red"], ["red", "red; position: fixed"]):
        with pytest.raises(Mistake, match="cannot stand in a drawing"):
            drawing.html(texts)


def test_braces_can_be_shown_and_mean_nothing_where_they_are_not_drawn():
    drawing = clean_svg(r'<svg content="{{"><!-- {{ --><text>\{{ a }}</text></svg>', str)
    assert drawing.html() == "<svg><text>{{ a }}</text></svg>"


@pytest.mark.parametrize(
    ("inside", "follows"),
    [
        ('<path stroke="currentColor"/><rect fill="#d55e00"/>', True),
        ('<rect fill="var(--accent)"/><text fill="#fff">a</text><rect fill="#000" opacity="0.1"/>', True),
        ('<rect fill="var(--brand)"/><mask><rect fill="#fff"/></mask>', True),
        ('<text fill="#000" style="fill: light-dark(#000, #fff)">a</text>', True),
        (
            "<style>text { fill: #000 } @media (prefers-color-scheme: dark) { text { fill: #fff } }</style>",
            True,
        ),
        ("<text>a</text>", False),
        ('<style>svg { --line: red }</style><path stroke="var(--line)"/>', False),
        ('<path fill="var(--fill-0, red)"/>', False),
        ('<g style="color-scheme: light"><text fill="light-dark(#000, #fff)">a</text></g>', False),
        ('<g color="black"><path stroke="currentColor"/></g>', False),
        ("<style>.icon { fill: currentColor } .label { color: #333 }</style>", False),
        ('<rect fill="white"/><text fill="currentColor">a</text>', False),
    ],
)
def test_a_drawing_follows_the_theme_only_if_all_of_it_can(inside, follows):
    assert clean_svg(f"<svg>{inside}</svg>", str).follows_theme == follows


def test_a_measured_picture_holds_no_values():
    assert "{{ a }}" in clean_svg("<svg><text>{{ a }}</text></svg>", str, has_values=False).html()


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("<svg>\n<rect>\n</svg>", 2, "this <rect> is never closed"),
        ("<html></html>", 1, "this is not an SVG drawing"),
        ('<svg>\n\n<image href="photo.png"/></svg>', 3, "links to the picture 'photo.png'; embed it"),
        ('<svg>\n<image href="http://example.org/a.png"/></svg>', 2, "links to the picture 'http://"),
        ('<svg><foreignObject>\n<img src="a.png"/></foreignObject></svg>', 2, "links to the picture 'a.png'"),
        ('<svg>\n<use href="icons.svg#cat"/></svg>', 2, "needs the file 'icons.svg#cat'; embed that"),
        ('<svg>\n<rect fill="url(fills.svg#dots)"/></svg>', 2, "needs the file 'fills.svg#dots'"),
        ("<svg>\n<style>@font-face { src: url(a.woff) }</style></svg>", 2, "needs the file 'a.woff'"),
        ("<svg>\n<style>g { rect { fill: red } }</style></svg>", 2, "cannot hold one rule inside another"),
        ("<svg><foreignObject>\n<iframe></iframe></foreignObject></svg>", 2, "label cannot hold <iframe>"),
        ("<svg>\n<flowRoot><flowPara>Go</flowPara></flowRoot></svg>", 2, "do not show the flowed text 'Go'"),
        ("<svg>\n<text>{{ chance }</text><text>{{ b }}</text></svg>", 2, "this {{ is never closed; end it"),
        ('<svg>\n\n<rect x="{{ a"/></svg>', 3, "this {{ is never closed"),
        (f'<!DOCTYPE svg [<!ENTITY a "{"x" * 9999}">]><svg>{"&a;" * 999}</svg>', 1, "over the limit of 5 MB"),
    ],
    ids=lambda given: str(given)[:40],
)
def test_the_message(text, line, message):
    with pytest.raises(Mistake, match=re.escape(message)) as found:
        clean_svg(text, str)
    assert found.value.line == line


def test_a_negative_number_has_a_minus_sign_for_readers_and_a_hyphen_for_the_browser(editor):
    attributes = """x="{{ -0.1 | percent }}" y="{{ -2 }}" transform="{{ 'rotate(' ~ -3 ~ ')' }}\""""
    editor.project.write("content/a.svg", f"<svg><text {attributes}>{{{{ -4 }}}}</text></svg>")
    html = editor.html("```figure\nfile: a.svg\n```")
    assert '<text x="-10%" y="-2" transform="rotate(-3)">−4</text>' in html

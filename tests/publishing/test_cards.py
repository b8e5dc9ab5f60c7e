"""With `url` set, a link to any page shows a PNG with its title and picture. These builds have no Chrome."""

import io
import re

import pytest
from PIL import Image, ImageChops

from workspace import Workspace

SETTINGS = '[tool.measurepress]\nurl = "https://example.org/notes"\ntitle = "Notes"'
DIAGRAM = """<svg viewBox="0 0 100 100"><style>.box { fill: var(--own) } svg { --own: light-dark(#0f0, #f0f) }</style>
<rect width="50" height="50" fill="var(--warm)"/><rect class="box" x="50" width="50" height="50"/>
<foreignObject y="60" width="100" height="30"><p>{{ 6 * 7 }}</p></foreignObject></svg>"""
TITLE, PICTURE = (0, 20, 560, 540), (560, 20, 1200, 540)


@pytest.fixture(scope="module")
def journal(tmp_path_factory):
    project = Workspace(tmp_path_factory.mktemp("cards"))
    project.write("pyproject.toml", SETTINGS)
    project.write("content/diagram.svg", DIAGRAM)
    Image.new("RGB", (400, 300), "red").save(project.root / "content/photo.webp", lossless=True)
    project.write("content/drawn.md", "# One title\n\n```figure\nfile: diagram.svg\nalt: Two boxes\n```")
    project.write("content/deep/photo.md", "---\nimage: ../photo.webp\n---\n# One title")
    project.write("content/far.md", "---\nimage: https://example.com/a.png\n---\n# Far")
    project.write("content/bare.md", "# " + "Far too many words & <signs> " * 30)
    project.write("content/russian.md", "# Порядок слов")
    project.ok("build")
    return project


def tag(project, page, name):
    return re.search(f'"{name}" content="([^"]*)"', project.read(f"site/{page}.html"))[1]


def card(project, page):
    path = tag(project, page, "og:image").removeprefix("https://example.org/notes/")
    image = Image.open(io.BytesIO(project.snapshot()[path]))
    assert (image.format, image.size) == ("PNG", (1200, 630))
    assert tag(project, page, "twitter:card") == "summary_large_image"
    return image.convert("RGB")


def colours(image):
    return {colour: count for count, colour in image.getcolors(1_000_000)}


def inked(image):
    return image.convert("L").point(lambda shade: 255 * (shade < 70)).getbbox()


def test_a_card_has_the_title_and_the_picture_in_its_light_colours(journal):
    drawn, photo = card(journal, "drawn"), card(journal, "deep/photo")
    assert colours(photo.crop(PICTURE))[255, 0, 0] > 200_000
    assert min(colours(drawn.crop(PICTURE))[each] for each in ((0xA3, 0x43, 0), (0, 255, 0))) > 50_000
    assert inked(drawn.crop((560, 320, 1200, 540))), "the label is missing"
    assert inked(drawn.crop(TITLE)) and not ImageChops.difference(drawn, photo).crop(TITLE).getbbox()
    assert tag(journal, "drawn", "og:image:alt") == "Two boxes"
    assert tag(journal, "far", "og:image") == "https://example.com/a.png"


@pytest.mark.parametrize("page", ["bare", "russian", "index"])
def test_any_title_stays_within_the_margins(journal, page):
    left, top, right, bottom = inked(card(journal, page))
    assert 60 <= left < 80 and left + 150 < right <= 1140 and top > 60 and bottom < 540


def test_a_card_changes_with_what_it_shows_and_with_nothing_else(journal, tmp_path):
    project = journal.clone(tmp_path / "clone")
    project.edit("content/drawn.md", "```figure", "More words.\n\n```figure")
    project.edit("content/deep/photo.md", "One title", "Another")
    project.ok("build")
    assert card(project, "drawn").tobytes() == card(journal, "drawn").tobytes()
    assert tag(project, "drawn", "og:image") == tag(journal, "drawn", "og:image")
    assert tag(project, "deep/photo", "og:image") != tag(journal, "deep/photo", "og:image")
    assert inked(card(project, "deep/photo").crop(TITLE)) != inked(card(journal, "deep/photo").crop(TITLE))
    project.write("pyproject.toml", "")
    project.ok("build")
    assert not [path for path in project.snapshot() if "card" in path]

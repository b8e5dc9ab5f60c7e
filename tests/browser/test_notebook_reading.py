"""A notebook's page in the reader's hands."""

import json

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from browsing import host
from notebook_writing import as_saved, code, displayed, printed, raised, text

CODE = f"if a < b:\n    print('{'wide ' * 40}')"
FRAME = '<table class="dataframe"><thead><tr><th></th>{}</tr></thead><tbody><tr><th>0</th>{}</tr></tbody></table>'.format(
    "<th>column</th>" * 20, "<td>1.5</td>" * 20
)


def test_code_folds_and_copies_and_the_notebook_downloads(project, visit):
    outputs = (
        printed("wide " * 40 + "\nline" * 50),
        printed("careful", "stderr"),
        displayed(html=FRAME),
        raised("OSError", "long " * 40),
    )
    project.write("content/post.ipynb", as_saved(text("# A post"), code(CODE, *outputs)))
    project.build()
    with host(project.root / "site") as address:
        page = visit(
            f"{address}post.html", 360, color_scheme="dark", permissions=["clipboard-read", "clipboard-write"]
        )
        page.get_by_role("button", name="Copy").click()
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        assert page.evaluate("navigator.clipboard.readText()") == CODE
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert [each["id"] for each in Axe().run(page).response["violations"]] == []
        page.set_viewport_size({"width": 1280, "height": 800})
        column = page.locator(".flow").bounding_box()["width"]
        for wide in (".cell-code", "figure.table"):
            assert page.locator(wide).bounding_box()["width"] > column + 200
        assert page.evaluate("document.documentElement.scrollWidth") == 1280
        page.locator(".cell-code summary").click()
        expect(page.locator(".cell-code pre")).to_be_hidden()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the notebook").click()
        assert download.value.suggested_filename == "post.ipynb"
        assert json.loads(download.value.path().read_bytes())["cells"][-1]["source"] == CODE

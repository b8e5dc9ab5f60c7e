import pytest
from playwright.sync_api import expect, sync_playwright

from browsing import host

expect.set_options(timeout=20_000)
# Chromium would otherwise start a hidden page of its own interface for each context, at a second of CPU each.
UNUSED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,SpareRendererForSitePerProcess"
)
LEAN = ["--disable-gpu", f"--disable-features={UNUSED}"]


@pytest.fixture(scope="package")
def launch():
    with sync_playwright() as playwright:
        yield lambda path: playwright.chromium.launch(executable_path=path, args=LEAN)


@pytest.fixture(scope="package")
def browser(launch, shell_path):
    return launch(shell_path)


def move_from_under_the_mouse(page):
    """The shell has a mouse at rest in the screen's corner, which would end what a tap hovers over."""
    session = page.context.new_cdp_session(page)
    window = session.send("Browser.getWindowForTarget")["windowId"]
    session.send("Browser.setWindowBounds", {"windowId": window, "bounds": {"left": 100, "top": 100}})


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails on a console error, or on a request that leaves the site."""
    contexts, faults = [], []

    def open_page(address, width=1280, allowed=(), before=None, **options):
        """`allowed` holds words of errors that are expected: one text, or several."""
        expected = [allowed] if isinstance(allowed, str) else allowed

        def note(error):
            if not any(words in error for words in expected):
                faults.append(error)

        contexts.append(browser.new_context(viewport={"width": width, "height": 800}, **options))
        page, home = contexts[-1].new_page(), ("/".join(address.split("/")[:3]), "data:", "blob:")
        page.on("console", lambda m: m.type == "error" and note(m.text))
        page.on("pageerror", lambda error: note(str(error)))
        page.on("request", lambda request: request.url.startswith(home) or faults.append(request.url))
        if options.get("has_touch"):
            move_from_under_the_mouse(page)
        if before:
            before(page)
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="session")
def served(ours):
    with host(ours.root / "site") as address:
        yield address

"""A hidden Chrome, which draws stills, figures for a paper and cards for links.

Choreographer finds and drives it. That library is asynchronous, so it runs in a thread of its own, and Chrome
starts and loads its pages there while the build goes on.
"""

import asyncio
import base64
import logging
import re
import tempfile
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

PATIENCE = 90  # seconds for one answer
PIXELS_PER_INCH = 96
# A new tab page and the hidden pages of the toolbar take as long to load as the rest of Chrome.
UNWANTED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,SpareRendererForSitePerProcess"
)
QUICK_START = (f"--disable-features={UNWANTED}", "about:blank")


class NoBrowser(Exception):
    """Its text is a sentence without the full stop, such as "Chrome was not found, or did not start"."""


class PageFailed(Exception):
    """Chrome refused a command, or a script threw. Other work in the same tab can go on."""


class Chrome:
    """Nothing waits for Chrome, or raises NoBrowser, until a tab is asked something."""

    def __init__(self) -> None:
        logging.getLogger("choreographer").setLevel(logging.CRITICAL)  # it logs what it also raises
        self._pages = tempfile.TemporaryDirectory(prefix="measurepress-")
        self._tabs = 0
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._browser = self.begin(_launch())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def close(self) -> None:
        with suppress(Exception):  # it may never have started, and all that it drew is already kept
            self.begin(self._browser.result(PATIENCE).close()).result(PATIENCE)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._pages.cleanup()

    def begin(self, work: Coroutine[Any, Any, Any]) -> Future[Any]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def open(self, html: str) -> "Tab":
        """A tab with this page. It can load files by their `as_uri()`, so its HTML must be safe."""
        file = Path(self._pages.name) / f"{self._tabs}.html"
        file.write_text(f'<!doctype html><meta charset="utf-8">{html}', encoding="utf-8")
        self._tabs += 1
        return Tab(self, self.begin(self._load(file.as_uri(), is_first=self._tabs == 1)))

    async def _load(self, address: str, is_first: bool) -> Any:
        browser = await asyncio.wrap_future(self._browser)
        tab = (is_first and browser.get_tab()) or await browser.create_tab("about:blank", window=True)
        await tab.send_command("Page.navigate", {"url": address})
        # An event for the load could be that of the blank page, so the page itself is asked.
        is_loaded = {"expression": "location.protocol == 'file:' && document.readyState == 'complete'"}
        while True:
            answer = await tab.send_command("Runtime.evaluate", is_loaded)
            if answer.get("result", {}).get("result", {}).get("value"):
                return tab
            await asyncio.sleep(0.01)


class Tab:
    def __init__(self, chrome: Chrome, loading: Future[Any]) -> None:
        self._chrome, self._loading = chrome, loading

    def send(self, method: str, **parameters: Any) -> dict[str, Any]:
        """A command of the Chrome DevTools Protocol."""
        try:
            command = self._loading.result(PATIENCE).send_command(method, parameters)
            answer = self._chrome.begin(command).result(PATIENCE)
        except NoBrowser:
            raise
        except Exception:  # Choreographer has a dozen kinds for a browser that is missing or gone
            raise NoBrowser("Chrome was not found, or did not start") from None
        if "error" in answer:
            raise PageFailed(answer["error"]["message"])
        return answer["result"]

    def evaluate(self, script: str) -> Any:
        """The value of a JavaScript expression. A promise is awaited."""
        answer = self.send("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in answer:
            thrown = answer["result"]
            raise PageFailed(str(thrown.get("description") or thrown.get("value")).splitlines()[0][:200])
        return answer["result"].get("value")

    def show(self, html: str) -> None:
        """Replaces the page, which is far quicker than opening another tab."""
        frame = self.send("Page.getFrameTree")["frameTree"]["frame"]["id"]
        self.send("Page.setDocumentContent", frameId=frame, html=f"<!doctype html>{html}")
        self.evaluate("Promise.allSettled([...document.images].map((image) => image.decode()))")
        self.evaluate("document.fonts.ready.then(() => true)")

    def png(self, width: int, height: int, scale: float = 1) -> bytes:
        """The page's top left corner. `scale` is how many pixels of the file one of the page takes."""
        metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", **metrics)
        return base64.b64decode(self.send("Page.captureScreenshot", format="png")["data"])

    def pdf(self, width: int, height: int) -> bytes:
        """The page's top left corner, as vectors. The same page gives the same bytes."""
        self.evaluate("document.title = ' '")  # or the file's title would be its temporary address
        margins = {f"margin{side}": 0 for side in ("Top", "Right", "Bottom", "Left")}
        paper = {"paperWidth": width / PIXELS_PER_INCH, "paperHeight": height / PIXELS_PER_INCH}
        printed = self.send(
            "Page.printToPDF",
            **margins,
            **paper,
            printBackground=True,
            pageRanges="1",
            generateTaggedPDF=False,
        )
        return _anonymous(base64.b64decode(printed["data"]))


async def _launch() -> Any:
    try:
        import choreographer
        from choreographer.browsers import Chromium
    except ImportError:
        raise NoBrowser("The extra 'stills' is not installed") from None

    class Quick(Chromium):  # type: ignore[misc]
        def get_cli(self) -> list[str]:
            return [*super().get_cli(), *QUICK_START]

    return await choreographer.Browser(browser_cls=Quick)


def _anonymous(pdf: bytes) -> bytes:
    """Without its title and dates. Spaces take their place, since a PDF lists where its parts begin."""
    head, end, rest = pdf.partition(b"endobj")  # Chrome writes the file's description first
    stamps = rb"/(?:Title|Creator|CreationDate|ModDate) \((?:\\.|[^\\)])*\)"
    return re.sub(stamps, lambda found: b" " * len(found[0]), head) + end + rest

"""A hidden Chrome, which draws stills and the figures for a paper.

Choreographer finds and drives it. That library is asynchronous, so it runs in a thread of its own, and Chrome
starts and loads its pages there while the build goes on.
"""

import asyncio
import base64
import logging
import re
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any

PATIENCE = 90  # seconds for one answer
PIXELS_PER_INCH = 96
# Even a hidden Chrome loads the pages behind its toolbar, which takes as long as the rest of its start.
UNWANTED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,SpareRendererForSitePerProcess"
)


class NoBrowser(Exception):
    """Its text is a sentence without the full stop, such as "Chrome was not found, or did not start"."""


class PageFailed(Exception):
    """Chrome refused a command, or a script threw. Other work in the same tab can go on."""


class Chrome:
    """It starts with its first tab. Nothing waits, or raises NoBrowser, until a tab is asked something."""

    def __init__(self) -> None:
        logging.getLogger("choreographer").setLevel(logging.CRITICAL)  # it logs what it also raises
        with suppress(ImportError):  # here, since two threads that import at once can trip each other
            import choreographer  # noqa: F401
        runner, self._closing = asyncio.Runner(loop_factory=asyncio.new_event_loop), asyncio.Event()
        self._loop = runner.get_loop()
        self._thread = threading.Thread(target=self._serve, args=[runner], daemon=True)
        self._thread.start()
        self._browser: Future[Any] | None = None
        self._folder, self._pages = Path(), 0

    def _serve(self, runner: asyncio.Runner) -> None:
        with runner:
            runner.run(self._closing.wait())

    def close(self) -> None:
        if self._browser:
            with suppress(Exception):  # it may never have started, and all that it drew is already kept
                self.begin(self._browser.result(PATIENCE).close()).result(PATIENCE)
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    def begin(self, work: Coroutine[Any, Any, Any]) -> Future[Any]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def open(self, html: str) -> "Tab":
        """A tab with this page. It can load files by their `as_uri()`, so its HTML must be safe."""
        if self._browser:
            return Tab(self, self.begin(self._tab(self._browser, html)))
        self._browser = self.begin(self._launch(html))
        return Tab(self, self.begin(self._tab(self._browser, None)))

    async def _launch(self, html: str) -> Any:
        try:
            from choreographer import Browser, browsers
        except ImportError:
            raise NoBrowser("The extra 'stills' is not installed") from None
        chrome = self

        class WithPage(browsers.Chromium):
            def get_cli(self) -> list[str]:
                chrome._folder = Path(self.tmp_dir.path)  # its profile, which even a snap package may read
                return [*super().get_cli(), f"--disable-features={UNWANTED}", chrome._address_of(html)]

        return await Browser(browser_cls=WithPage)

    def _address_of(self, html: str) -> str:
        self._pages += 1
        file = self._folder / f"page-{self._pages}.html"
        file.write_text(f'<!doctype html><meta charset="utf-8">{html}', encoding="utf-8")
        return file.as_uri()

    async def _tab(self, launch: Future[Any], html: str | None) -> Any:
        """Once its page has loaded. With no `html`, it is the tab that Chrome started with."""
        browser = await asyncio.wrap_future(launch)
        while html is None and not browser.get_tab():
            await asyncio.sleep(0.05)
            await browser.populate_targets()
        tab = (
            browser.get_tab()
            if html is None
            else await browser.create_tab(self._address_of(html), window=True)
        )
        # An event for the load could be that of the blank page before it, so the page itself is asked.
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


def _anonymous(pdf: bytes) -> bytes:
    """Without its title and dates. Spaces take their place, since a PDF lists where its parts begin."""
    head, end, rest = pdf.partition(b"endobj")  # Chrome writes the file's description first
    stamps = rb"/(?:Title|Creator|CreationDate|ModDate) \((?:\\.|[^\\)])*\)"
    return re.sub(stamps, lambda found: b" " * len(found[0]), head) + end + rest

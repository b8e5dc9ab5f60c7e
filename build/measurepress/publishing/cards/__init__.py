"""The picture that a network shows for a link to a page. This module is cheap to import.

Cards are drawn without Chrome, so every machine that builds the site makes them.
"""

from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from measurepress.articles.article import Cover, Summary
from measurepress.files import digest
from measurepress.project import Settings
from measurepress.publishing.covers import Covers, drawing_style
from measurepress.publishing.outputs import Outputs

SIZE = 1200, 630


@dataclass(frozen=True)
class Cards:
    settings: Settings
    covers: Covers

    def address(self, summary: Summary | None) -> str:
        """Of an article's card, or of the site's own. Nothing if the page needs none."""
        if not self.settings.url or (summary and summary.web_image):
            return ""
        cover = self.covers.of(summary) if summary else None
        shown = self._words(summary), cover and cover.address, self._style_key
        return f"assets/card-{digest(repr(shown).encode())[:12]}.png"

    def outputs(self, summary: Summary | None, assets: Outputs) -> Outputs:
        """`assets` are the article's other files, among which is its cover."""
        address = self.address(summary)
        return {address: (address, partial(self._draw, summary, assets))} if address else {}

    @cached_property
    def _style(self) -> str:
        return drawing_style(self.covers.theme)

    @cached_property
    def _style_key(self) -> str:
        return digest(self._style.encode())

    def _words(self, summary: Summary | None) -> tuple[str, str]:
        """The title, and a smaller line for under it."""
        if summary and summary.page != "index.html":
            return summary.title, self.settings.title
        return self.settings.title, self.settings.description

    def _draw(self, summary: Summary | None, assets: Outputs) -> bytes:
        from measurepress.publishing.cards.layout import draw_card

        cover = self.covers.of(summary) if summary else None
        picture = self._picture(summary, cover, assets) if summary and cover else b""
        return draw_card(*self._words(summary), picture, cover or Cover(""), self._style)

    def _picture(self, summary: Summary, cover: Cover, assets: Outputs) -> bytes:
        if cover.key:  # its file in the site has styles for a dark page too
            return self.covers.body(summary.source).cover_drawing.encode()
        made = assets[cover.address][1]()
        return made.read_bytes() if isinstance(made, Path) else made

"""Each article's cover as a file of the site."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from html import escape

from measurepress.articles.article import Body, Cover, Summary
from measurepress.files import digest
from measurepress.publishing.charts import SiteCharts
from measurepress.publishing.outputs import Outputs
from measurepress.publishing.theme import Theme


def drawing_style(theme: Theme, *rules: str) -> str:
    """Away from its page, a drawing still needs the variables of the theme and of the project."""
    own = [name for name in theme.files if name in theme.added and name.startswith("css/")]
    return "\n".join(theme.compact(name) for name in ("css/10-tokens.css", *rules, *own))


@dataclass(frozen=True)
class Covers:
    theme: Theme
    charts: SiteCharts
    body: Callable[[str], Body]

    def of(self, summary: Summary) -> Cover | None:
        """With its address. An article with no picture of its own gets the still of its first chart."""
        if summary.cover and summary.cover.address:
            return summary.cover
        if summary.cover:
            key = digest(f"{summary.cover.key}{self._style}".encode())[:12]
            return summary.cover._replace(address=f"assets/cover-{key}.svg")
        stills = self.charts.stills.ready(summary.charts[0]) if summary.charts else []
        return Cover(f"assets/{stills[0][0]}", looks="themed") if stills and stills[0] else None

    def outputs(self, summary: Summary) -> Outputs:
        cover = self.of(summary)
        if not cover or not cover.key:
            return {}
        return {cover.address: (cover.address, partial(self._drawing, summary, cover))}

    @cached_property
    def _style(self) -> str:
        return drawing_style(self.theme, "blocks/cover-drawing.css")

    def _drawing(self, summary: Summary, cover: Cover) -> bytes:
        svg = self.body(summary.source).cover_drawing
        opening, end, rest = svg.partition(">")
        style = f"<style>{escape(self._style, quote=False)}</style>" if "themed" in cover.looks else ""
        return (svg if opening.endswith("/") else opening + end + style + rest).encode()

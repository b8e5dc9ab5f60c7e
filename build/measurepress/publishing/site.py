"""Everything that the site consists of: its pages, and the files that they need."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote, urlsplit

from measurepress.articles.article import Body, Summary
from measurepress.files import digest
from measurepress.problems import Problem
from measurepress.project import Project
from measurepress.publishing.articles import Articles
from measurepress.publishing.bibtex import bibtex
from measurepress.publishing.cards import Cards
from measurepress.publishing.charts import SiteCharts, gather_charts
from measurepress.publishing.covers import Covers
from measurepress.publishing.language import is_right_to_left, with_signs_in_order
from measurepress.publishing.link_check import check_links, miscased_links, with_lower_case
from measurepress.publishing.outputs import Outputs, copy_of, fixed
from measurepress.publishing.tags import tags_by_page
from measurepress.publishing.theme import Theme

if TYPE_CHECKING:
    from measurepress.publishing.templates import Templates

FEED_LENGTH = 50
# What search leaves out. Formulas would be a heap of letters, and marks would stick to the word before them.
UNSEARCHED = (
    "math, .berth, .data, .stand-in, .scale, .byline, .back, .check-mark, .note-mark, .citation, .origin"
)


class Page(NamedTuple):
    path: str
    template: str
    article: Summary | None
    context: dict[str, Any]  # for its template, beyond what every page has
    shown: object = None  # changes with all that it shows of that


@dataclass(frozen=True)
class Site:
    project: Project
    theme: Theme
    articles: Articles
    charts: SiteCharts
    linked_files: set[str]
    problems: list[Problem]  # all of them, apart from the measurements'
    body: Callable[[str], Body]

    def outputs(self) -> Outputs:
        outputs = fixed(*self.theme.assets.values(), *(script[:2] for script in self.theme.own_scripts))
        for path in sorted(self.linked_files):
            outputs[path] = copy_of(Path(self.articles.content.files[path]))
        shared = digest(repr((self.theme.key, self.project.settings)).encode())
        theme_files = set()
        for page in self._pages():
            assets = self._assets(page.article) if page.article else {}
            assets |= self._cards.outputs(page.article, assets)
            features = self._features(page)
            theme_files |= {self.theme.script(features), self.theme.sheet(features)}
            version = page.article and (page.article.version, miscased_links(page.article, self.articles))
            outputs |= assets
            outputs[page.path] = f"{shared} {version} {[*assets]} {page.shown}", partial(self._render, page)
        return outputs | fixed(*theme_files)

    def _pages(self) -> Iterator[Page]:
        by_path = {summary.page: summary for summary in self.articles.published}
        index, missing = by_path.pop("index.html", None), by_path.pop("404.html", None)
        tag_texts = {path: by_path.pop(path) for path in tags_by_page(by_path.values()) if path in by_path}
        newest_first = sorted(by_path.values(), key=lambda summary: summary.date, reverse=True)
        listed = sorted(newest_first, key=lambda summary: (summary.order is None, summary.order))
        neighbours = [None, *listed, None]
        for previous, summary, following in zip(neighbours, listed, neighbours[2:], strict=False):
            beside = {"previous": previous, "next": following}
            shown = [each and (each.source, each.title) for each in beside.values()]
            yield Page(summary.page, "article.html", summary, beside, shown)
        yield (front := self._list("index.html", "index.html", index, listed))
        tags = tags_by_page(listed)
        for path in sorted(tags.keys() | tag_texts.keys()):
            name, articles = tags.get(path) or (Path(path).stem, [])
            heading = self.theme.words("Tagged “{tag}”", tag=name)
            yield self._list(path, "tag.html", tag_texts.get(path), articles, heading=heading)
        yield Page("404.html", "404.html", missing, {})
        if self.project.settings.url:
            yield Page("feed.xml", "feed.xml", None, {"articles": newest_first[:FEED_LENGTH]}, front.shown)
            yield Page("sitemap.xml", "sitemap.xml", None, {"articles": listed, "tags": [*tags]}, front.shown)

    def _list(
        self, path: str, template: str, text: Summary | None, listed: list[Summary], **more: str
    ) -> Page:
        covers = {summary.source: self._covers.of(summary) for summary in listed}
        shown = digest(repr([*map(_as_listed, listed), *covers.values(), more]).encode())
        return Page(path, template, text, {"articles": listed, "covers": covers, **more}, shown)

    def _features(self, page: Page) -> tuple[str, ...]:
        """They choose the parts of the theme's script and style sheet."""
        settings = self.project.settings
        listed = page.context.get("articles", ())
        of_site = {
            "list": page.template != "article.html",  # so all the site's own pages share a style sheet
            "math": any("<math" in each.description_html for each in listed),
            "links": bool(settings.links),
            "right-to-left": self._is_right_to_left,
            "search": settings.search and page.path == "index.html",
            "found": settings.search and page.template in ("index.html", "article.html"),
        }
        return tuple(
            sorted({*(page.article.features if page.article else ()), *filter(of_site.get, of_site)})
        )

    @cached_property
    def _is_right_to_left(self) -> bool:
        """Kept between builds, since one with nothing to do should not import Babel."""
        language, cache = self.project.settings.language, self.articles.cache
        known, answer = cache.load("direction") or ("en", False)
        if known != language:
            cache.save("direction", (language, answer := is_right_to_left(language)))
        return answer

    def _assets(self, summary: Summary) -> Outputs:
        if summary.source in self.articles.broken:
            return {}
        outputs = self.charts.assets(summary) | self._covers.outputs(summary)
        for name, key in summary.assets:
            outputs[name] = key, partial(self._make_asset, summary.source, name)
        return outputs | fixed(*self.theme.for_blocks(summary.theme_files))

    def _make_asset(self, source: str, name: str) -> bytes | Path:
        origin = self.body(source).assets[name].source
        return origin if isinstance(origin, bytes) else self.project.root / origin

    @cached_property
    def _covers(self) -> Covers:
        return Covers(self.theme, self.charts, self.body)

    @cached_property
    def _cards(self) -> Cards:
        return Cards(self.project.settings, self._covers)

    @cached_property
    def _templates(self) -> "Templates":
        from measurepress.publishing.templates import Templates

        return Templates(self.theme, self.articles.cache, self.project.settings.language)

    def _render(self, page: Page) -> bytes:
        settings, path, summary = self.project.settings, page.path, page.article
        url = settings.url.rstrip("/") + "/" if settings.url else ""
        # A host shows the 404 page at any depth, so it alone needs links from the top.
        root = urlsplit(url).path or "/" if path == "404.html" else "../" * path.count("/")
        assets = {name.removeprefix("assets/"): root + path for name, (path, _) in self.theme.assets.items()}
        features = self._features(page)
        assets["theme.js"] = root + self.theme.script(features)[0]
        assets["theme.css"] = root + self.theme.sheet(features)[0]
        canonical = url and url + quote("" if path == "index.html" else path)
        addresses = {"url": url, "canonical": canonical, "root": root, "assets": assets}
        addresses["card"] = self._cards.address(summary)
        article = self._article(summary, root, canonical) if summary else None
        has_title = bool(article and not (article["untitled"] and page.template != "article.html"))
        own: dict[str, Any] = {"site": settings, "article": article, "has_title": has_title}
        own |= {"direction": "rtl" if self._is_right_to_left else "ltr", "unsearched": UNSEARCHED}
        if page.template == "404.html":
            own["style"] = self.theme.inline_style(features)
        html = self._templates.render(page.template, {**addresses, **own, **page.context})
        if self._is_right_to_left and path.endswith(".html"):
            html = with_signs_in_order(html.decode()).encode()
        html = with_lower_case(html, miscased_links(summary, self.articles)) if summary else html
        block_files = summary.theme_files if summary else ()
        return self.theme.with_additions(html, assets["theme.js"], root, block_files)

    def _article(self, summary: Summary, root: str, canonical: str) -> dict[str, Any]:
        body = self.body(summary.source)
        return body.parts | {
            "summary": summary,
            "cover": self._covers.of(summary),
            "bibtex": bibtex(summary, self.project.settings.title, canonical) if summary.cite else "",
            "html": self.charts.with_stills(summary, body, root),
            "scripts": self.charts.scripts(summary),
        }


def _as_listed(summary: Summary) -> tuple[object, ...]:
    """All that a list of articles may show of one."""
    heading = summary.source, summary.title, summary.description_html, summary.tags
    return *heading, summary.date, summary.people, summary.draft, summary.doi, summary.order, summary.extra


def plan_site(project: Project, theme: Theme, articles: Articles) -> Site:
    """Takes the steps that need every article: links, and the charts' colours and stills."""
    body = lru_cache(maxsize=2)(articles.body)  # a page and its assets are made one after the other
    link_problems, linked_files = check_links(articles, bool(project.settings.url))
    charts = gather_charts(project, theme, articles, body)
    problems = [*articles.content.problems, *articles.problems, *link_problems, *charts.problems]
    return Site(project, theme, articles, charts, linked_files, problems, body)

"""The site as one rebuild found it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote, urlsplit

from measurepress.files import digest
from measurepress.problems import Problem
from measurepress.publishing.outputs import Outputs
from measurepress.publishing.site import Site


@dataclass(frozen=True)
class Snapshot:
    site: Site
    outputs: Outputs

    def locate(self, path: str) -> str:
        """The site is served both at the top and under the path of its `url`, where its 404 page leads."""
        prefix = unquote(urlsplit(self.site.project.settings.url).path).strip("/")
        return path if path in self.outputs else path.removeprefix(f"{prefix}/")

    def read(self, path: str) -> bytes:
        _, make = self.search_index[path] if path.startswith("pagefind/") else self.outputs[path]
        made = make()
        return made.read_bytes() if isinstance(made, Path) else made

    def has(self, path: str) -> bool:
        return path in (self.search_index if path.startswith("pagefind/") else self.outputs)

    def version_of(self, page: str) -> str:
        return digest(f"{self.outputs[page][0]} {self._linked_files_key}".encode())

    def problems_of(self, page: str) -> list[Problem]:
        """Those of its own article, and those that are no article's."""
        articles = self.site.articles
        own = self._source_of(page)
        others = {f"content/{source}" for source in articles.summaries if source != own}
        in_rendering = set(articles.problems)
        rest = [each for each in self.site.problems if each.path not in others and each not in in_rendering]
        return [*articles.broken.get(own, []), *rest]

    def results_in(self, page: str) -> Mapping[str, str]:
        """The identity of each result that the page may show."""
        summaries = self.site.articles.summaries
        own = summaries.get(self._source_of(page))
        listed = summaries.values() if page == "index.html" or not (own or page == "404.html") else ()
        shown = [each for each in listed if each.quotes_values or each.cover] + ([own] if own else [])
        return {name: identity for each in shown for name, identity in each.results.items()}

    def _source_of(self, page: str) -> str:
        return next((each.source for each in self.site.articles.published if each.page == page), "")

    @cached_property
    def _linked_files_key(self) -> str:
        """An image keeps its name when it changes, so no page's key tells of that."""
        return digest(repr([self.outputs[path][0] for path in sorted(self.site.linked_files)]).encode())

    @cached_property
    def search_index(self) -> Outputs:
        settings, articles = self.site.project.settings, self.site.articles
        if not settings.search:
            return {}
        from measurepress.publishing.search import search_index

        broken = {articles.summaries[source].page for source in articles.broken}
        sound = {path: output for path, output in self.outputs.items() if path not in broken}
        return search_index(sound, articles.cache, settings.language)

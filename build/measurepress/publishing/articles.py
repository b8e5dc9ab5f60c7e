"""Every article of a project, rendered only where something that it depends on has changed."""

import os
from collections.abc import Callable, Mapping
from functools import cache as remember
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from measurepress.articles.article import MAX_BYTES, Body, Materials, Summary
from measurepress.articles.project_files import state_of
from measurepress.articles.variables import state_of_result
from measurepress.files import digest, is_settled, signature
from measurepress.measuring.results import Result
from measurepress.notebook_files import MAX_NOTEBOOK_BYTES, is_notebook
from measurepress.parallel import in_batches
from measurepress.problems import Problem, ProblemsFound
from measurepress.publishing.cache import Cache
from measurepress.publishing.content import Content

if TYPE_CHECKING:
    from measurepress.articles.reading import ArticleReader, Reading

WORTH_A_PROCESS = 150_000  # bytes of prose
FENCE_AS_BYTES = 10_000  # what a fenced block costs, on average, when nothing of it is cached


class Articles(NamedTuple):
    content: Content
    materials: Materials
    cache: Cache
    summaries: dict[str, Summary]
    broken: dict[str, list[Problem]]  # none are listed where the cause is a measurement's problem

    @property
    def problems(self) -> list[Problem]:
        return [problem for problems in self.broken.values() for problem in problems]

    @property
    def published(self) -> list[Summary]:
        return [each for each in self.summaries.values() if self.materials.drafts or not each.draft]

    def body(self, source: str) -> Body:
        """Raises the problems of a broken article, so that these concern only its own page."""
        if source in self.broken:
            unmeasured = Problem(f"content/{source}", 1, "this uses a measurement that has no result yet")
            raise ProblemsFound(*self.broken[source] or [unmeasured])
        stamp, body = self.cache.load(_body_name(source)) or (None, None)
        if body and stamp == _stamp(self.summaries[source], self.materials):
            return body
        reading = self.read_with(source, self.materials.results)
        if not reading.body or reading.summary != self.summaries[source]:
            raise ProblemsFound(Problem(f"content/{source}", 1, "this changed during the build; build again"))
        return reading.body

    def read_with(self, source: str, results: Mapping[str, Result]) -> "Reading":
        reader = _reader(self.materials._replace(results=results))
        return _read_article(reader, self.cache, source, self.content.articles[source])


def read_articles(content: Content, materials: Materials, cache: Cache) -> Articles:
    theme_key, known, read_at = cache.load("articles") or ("", {}, dict[str, list[int]]())
    summaries = dict(known) if theme_key == repr(materials.chart_theme) else {}
    signatures = _settled_signatures(content)
    untouched = {source for source, each in signatures.items() if read_at.get(source) == each}
    outdated = _outdated(content, materials, summaries, untouched)
    broken = {}
    for summary, _, problems, complete in _render(outdated, content, materials, cache):
        summaries[summary.source] = summary
        if not complete:
            broken[summary.source] = problems
    summaries = {source: summaries[source] for source in content.articles}
    if outdated or len(known) != len(summaries):
        sound = {source: summary for source, summary in summaries.items() if source not in broken}
        cache.save("articles", (repr(materials.chart_theme), sound, signatures))
        for source in known.keys() - summaries.keys():
            cache.remove(_body_name(source))
    return Articles(content, materials, cache, summaries, broken)


def _settled_signatures(content: Content) -> dict[str, list[int]]:
    """Taken before the articles are read, so that the next build need read only those that were touched."""
    signatures = {source: signature(path) for source, path in content.articles.items()}
    return {source: each for source, each in signatures.items() if each and is_settled(each)}


def _outdated(
    content: Content, materials: Materials, known: dict[str, Summary], untouched: set[str]
) -> dict[str, int]:
    """The articles to render, with how much work each is."""
    file_state = remember(partial(state_of, materials.root))
    identities = {name: state_of_result(result, materials) for name, result in materials.results.items()}
    run_as = {result.script: name for name, result in materials.results.items()}
    outdated = {}
    for source, path in content.articles.items():
        summary = known.get(source)
        if not summary:
            data = _read(path)
            outdated[source] = len(data) + FENCE_AS_BYTES * data.count(b"\n```\n")
            continue
        is_same_text = source in untouched or summary.key == digest(_read(path))
        is_unread_draft = summary.draft and materials.drafts and not summary.title
        name = run_as.get(f"content/{source}")  # A draft is not run, unless the preview is measuring.
        is_newly_run = bool(name) and name not in summary.results and (materials.drafts or not summary.draft)
        if (
            is_unread_draft
            or is_newly_run
            or not is_same_text
            or not _is_fresh(summary, identities, file_state)
        ):
            outdated[source] = os.path.getsize(path)
    return outdated


def _is_fresh(summary: Summary, identities: dict[str, str], file_state: Callable[[str], str]) -> bool:
    same_files = all(file_state(path) == state for path, state in summary.files.items())
    return same_files and summary.results.items() <= identities.items()


def _render(
    outdated: dict[str, int], content: Content, materials: Materials, cache: Cache
) -> list["Reading"]:
    workers = min(materials.jobs, len(outdated), sum(outdated.values()) // WORTH_A_PROCESS)
    share = materials._replace(jobs=materials.jobs // max(workers, 1))
    work = [(source, content.articles[source]) for source in outdated]
    return in_batches(partial(_render_batch, share, cache), work, workers)


def _render_batch(materials: Materials, cache: Cache, work: list[tuple[str, str]]) -> list["Reading"]:
    """Bodies go to the cache and are not returned, so that memory does not grow with the site."""
    reader, readings = _reader(materials), []
    for source, path in work:
        reading = _read_article(reader, cache, source, path)
        if reading.body:  # even a faulty one, for its memo
            stamp = _stamp(reading.summary, materials) if reading.complete else ""
            cache.save(_body_name(source), (stamp, reading.body))
        readings.append(reading._replace(body=None))
    return readings


def _reader(materials: Materials) -> "ArticleReader":
    from measurepress.articles.reading import ArticleReader

    return ArticleReader(materials)


def _read_article(reader: "ArticleReader", cache: Cache, source: str, path: str) -> "Reading":
    _, earlier = cache.load(_body_name(source)) or (None, None)
    memo: dict[str, Any] = earlier.memo if earlier else {}
    return reader.read(source, _read(path), memo)


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read(
            min(os.path.getsize(path), MAX_NOTEBOOK_BYTES if is_notebook(path) else MAX_BYTES) + 1
        )


def _body_name(source: str) -> str:
    return f"bodies/{digest(os.fsencode(source))}"


def _stamp(summary: Summary, materials: Materials) -> str:
    return digest(repr((summary.version, materials.chart_theme)).encode())

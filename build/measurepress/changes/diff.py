"""`measurepress diff`: the published values against those of a git revision, from stored results."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from measurepress import measuring
from measurepress.articles.article import Materials, Summary
from measurepress.changes.pages import PageChanges, compare_page, version_of
from measurepress.changes.pairing import Key, pair_up, pairs
from measurepress.changes.report import NOTHING_CHANGED, as_markdown, code
from measurepress.changes.revision import check_out
from measurepress.cores import count_cores
from measurepress.measuring.freshness import Measurements
from measurepress.problems import Problem, ProblemsFound
from measurepress.project import Project
from measurepress.publishing.articles import Articles, read_articles
from measurepress.publishing.cache import Cache
from measurepress.publishing.content import scan_content
from measurepress.publishing.theme import load_theme

MOST_PROBLEMS, LONGEST_PROBLEM = 10, 300
SAME_ARTICLE: tuple[Key[Summary], ...] = (
    lambda summary: summary.source,
    lambda summary: summary.key,
    lambda summary: summary.title or None,
)
NOW_BROKEN = "**The project does not build as it is, so more may change.** Its stored results were compared."
THEN_BROKEN = "That revision does not build here. Its stored results were compared, as far as they could be."


class Side(NamedTuple):
    articles: Articles
    problems: list[Problem]

    @property
    def is_sound(self) -> bool:
        return not self.problems and not self.articles.broken


def diff(project: Project, name: str) -> str:
    with tempfile.TemporaryDirectory(prefix="measurepress-") as folder:
        scratch = Path(folder)
        revision = check_out(project, name, scratch)
        title = f"## Published values, compared with {code(name)} ({code(revision.commit[:10])})"
        try:
            measurements, theme = measuring.assess(project), load_theme(project).charts
        except ProblemsFound as found:
            return "\n\n".join(
                [title, *_listed("**Nothing can be compared until this is mended.**", found.problems)]
            )
        materials = Materials(project.root, {}, theme, jobs=count_cores())
        last_build = project.cache_dir / "pages"
        (scratch / "new").mkdir()
        new = _read(measurements, [], materials, Cache(scratch / "new", last_build))
        shutil.copytree(scratch / "new", scratch / "old")  # what is the same need not be rendered twice
        old = _read(*_readable_part(revision.project), materials, Cache(scratch / "old", last_build))
        blocks = as_markdown(list(_compare(old.articles, new.articles)))
    nothing = (
        NOTHING_CHANGED
        if old.is_sound and new.is_sound
        else "No difference was found in what could be compared."
    )
    warning, remark = _listed(NOW_BROKEN, new.problems), _listed(THEN_BROKEN, old.problems)
    return "\n\n".join([title, *warning, *(blocks or [nothing]), *remark])


def _read(measurements: Measurements, problems: list[Problem], materials: Materials, cache: Cache) -> Side:
    project = measurements.project
    materials = materials._replace(root=project.root, results=measurements.results)
    articles = read_articles(scan_content(project), materials, cache)
    return Side(articles, [*problems, *measurements.problems, *articles.content.problems, *articles.problems])


def _readable_part(copy: Project) -> tuple[Measurements, list[Problem]]:
    """Nobody can mend a past revision, so what cannot be read is taken out of our copy of it."""
    problems: list[Problem] = []
    while True:
        try:
            return measuring.assess(copy), problems
        except ProblemsFound as found:
            problems += found.problems
            files = {copy.root / problem.path for problem in found.problems}
            if not all(file.is_file() and copy.contains(file.parent) for file in files):
                raise
            for file in files:
                file.unlink()
            if copy.root / "pyproject.toml" in files:
                copy = copy._replace(settings=copy.settings._replace(imports={}))


def _compare(old: Articles, new: Articles) -> Iterator[PageChanges]:
    before, after = old.published, new.published
    for then, now in pairs(before, after, pair_up(before, after, SAME_ARTICLE, lambda summary: summary.key)):
        if then != now or (now and now.source in old.broken | new.broken):
            yield compare_page(then and version_of(old, then.source), now and version_of(new, now.source))


def _listed(lead: str, problems: list[Problem]) -> list[str]:
    lines = [f"- {code(str(problem)[:LONGEST_PROBLEM])}" for problem in problems[:MOST_PROBLEMS]]
    if len(problems) > MOST_PROBLEMS:
        lines.append(f"- and {len(problems) - MOST_PROBLEMS:,} more")
    return [lead, "\n".join(lines)] if problems else []

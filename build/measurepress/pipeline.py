"""The whole path from scripts and articles to a site, and the commands that take all or part of it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from measurepress import measuring
from measurepress.articles.article import Materials
from measurepress.changes import report_changes
from measurepress.cores import count_cores
from measurepress.export import Export
from measurepress.lock import locked
from measurepress.measuring import RunOptions
from measurepress.measuring.freshness import Measurements
from measurepress.measuring.results import Result
from measurepress.problems import Problem, ProblemsFound
from measurepress.project import Project
from measurepress.publishing.articles import read_articles
from measurepress.publishing.cache import Cache
from measurepress.publishing.charts.easel import Easel
from measurepress.publishing.content import scan_content
from measurepress.publishing.outputs import Outputs
from measurepress.publishing.site import Site, plan_site
from measurepress.publishing.theme import load_theme
from measurepress.publishing.writer import write_site


def build(project: Project, options: RunOptions, measure: bool) -> None:
    with locked(project), Easel(expects_stills=(project.cache_dir / "pages").is_dir()) as easel:
        before = measuring.assess(project)
        earlier = before.results
        measurements, problems = _refresh(project, options, before) if measure else (before, before.problems)
        measurements.save()
        _announce(measurements)
        cache = Cache(project.cache_dir / "pages")
        site = assemble(
            project, measurements.results, cache, jobs=options.jobs, stale=measurements.stale, easel=easel
        )
        if measurements is not before:
            report_changes(site.articles, earlier)
        if measure:
            measurements.store.remove_orphans()
        require_sound(site, problems)
        site.charts.draw_missing_stills(easel)
        if place := project.settings.export:  # first, for it may need Chrome, and fail without
            _say_written("Exported", _count(site), place, Export(site, place, easel).write())
        changed = write_site(project.site_dir, outputs_of(site), cache)
        site.charts.remove_unused_stills()
    _say_written("Built", _count(site), project.settings.output, changed)


def export(project: Project, place: str, articles: Sequence[str]) -> None:
    with locked(project), Easel() as easel:
        measurements = measuring.assess(project)
        _announce(measurements)
        cache = Cache(project.cache_dir / "pages")
        site = assemble(project, measurements.results, cache, stale=measurements.stale)
        require_sound(site, measurements.problems)
        changed = Export(site, place, easel).write(articles)
    _say_written("Exported", ", ".join(articles) or _count(site), place, changed)


def _say_written(verb: str, what: str, place: str, changed: int) -> None:
    summary = f"{changed} file{'s' * (changed > 1)} changed" if changed else "nothing changed"
    print(f"{verb} {what} into {place.rstrip('/')}/: {summary}.")


def _refresh(
    project: Project, options: RunOptions, before: Measurements
) -> tuple[Measurements, list[Problem]]:
    """A script that fails does not end the build, so that one run reports the articles' problems too."""
    try:
        after = measuring.refresh(project, options, before)
    except ProblemsFound as found:
        return measuring.assess(project), found.problems
    return after, after.problems


def _announce(measurements: Measurements) -> None:
    for notice in measuring.notices(measurements):
        print(notice)


def check(project: Project) -> None:
    measurements = measuring.assess(project)
    _announce(measurements)
    with scratch_cache(project) as cache:
        site = assemble(project, measurements.results, cache, stale=measurements.stale)
        require_sound(site, measurements.problems)
        for _, make in outputs_of(site).values():
            make()  # a template can fail too
        if project.settings.export:
            Export(site, project.settings.export, Easel()).require_current()
    print(f"Checked {_count(site)}: no problems.")


def reproduce(project: Project, options: RunOptions) -> None:
    from measurepress.measuring.reproduction import rerun_and_compare

    with rerun_and_compare(project, options) as (scratch, results, problems), scratch_cache(project) as cache:
        site = assemble(scratch, results, cache)
        if not site.articles.problems:
            claims = sum(len(site.body(each.source).parts["checks"]) for each in site.articles.published)
            print(f"All {claims} claims hold with the new numbers.")
        require_sound(site, problems)


def assemble(
    project: Project,
    results: Mapping[str, Result],
    cache: Cache,
    drafts: bool = False,
    jobs: int | None = None,
    stale: Iterable[str] = (),
    easel: Easel | None = None,
) -> Site:
    theme = load_theme(project)
    materials = Materials(
        project.root,
        results,
        theme.charts,
        drafts,
        jobs or count_cores(),
        frozenset(stale),
        easel.set_up if easel else None,
    )
    articles = read_articles(scan_content(project), materials, cache)
    return plan_site(project, theme, articles)


def require_sound(site: Site, earlier: list[Problem]) -> None:
    if earlier or site.problems or site.articles.broken:
        raise ProblemsFound(*earlier, *site.problems)


def outputs_of(site: Site) -> Outputs:
    outputs = site.outputs()
    if site.project.settings.search:
        from measurepress.publishing.search import search_index

        outputs |= search_index(outputs, site.articles.cache, site.project.settings.language)
    return outputs


@contextmanager
def scratch_cache(project: Project) -> Iterator[Cache]:
    """Profits from the last build without writing to the project."""
    import tempfile

    with tempfile.TemporaryDirectory(prefix="measurepress-") as folder:
        yield Cache(Path(folder), fallback=project.cache_dir / "pages")


def _count(site: Site) -> str:
    count = len(site.articles.published)
    return f"{count} article{'s' * (count != 1)}"

"""The one pass that needs the whole site: colours for the series, stills, and Plotly's script."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from measurepress.articles.article import Body, Summary
from measurepress.articles.charts import Chart
from measurepress.articles.placeholders import fill_placeholders
from measurepress.files import digest
from measurepress.problems import Problem, ProblemsFound
from measurepress.project import Project
from measurepress.publishing.articles import Articles
from measurepress.publishing.charts.easel import Easel
from measurepress.publishing.charts.figures import Colours, figures_script, whole_figure
from measurepress.publishing.charts.markup import chart_html
from measurepress.publishing.charts.palette import assign_colours
from measurepress.publishing.charts.plotly_script import find_plotly
from measurepress.publishing.charts.stills import Stills, find_stills
from measurepress.publishing.outputs import Outputs, copy_of, fixed
from measurepress.publishing.theme import Theme

if TYPE_CHECKING:
    from measurepress.publishing.charts.browser import Order
    from measurepress.publishing.charts.paper import PaperChart

LIVE_SCRIPT, DATA_SCRIPT = "blocks/live-chart.js", "blocks/chart-data.js"


class StillPlace(NamedTuple):
    source: str
    chart: int
    still: int
    size: int


class SiteCharts(NamedTuple):
    by_source: dict[str, tuple[Chart, ...]]
    body: Callable[[str], Body]
    theme: Theme
    stills: Stills
    plotly: tuple[str, Path]  # its name in the site, and its file
    problems: list[Problem]

    def draw_missing_stills(self, easel: Easel | None = None) -> None:
        missing = {name: each for name, each in self._every_still() if name not in self.stills.present}
        if missing and self.stills.writable:
            orders = (self._order(name, each) for name, each in missing.items())
            with Easel() as own:
                self.stills.draw(easel or own, orders, self.theme.charts["still_style"])

    def opening(self, source: str, index: int) -> "PaperChart":
        """One of an article's charts as it opens, for a paper."""
        from measurepress.publishing.charts.paper import PaperChart

        return PaperChart(self.by_source[source][index], self.body(source).charts[index], self.stills.colours)

    def remove_unused_stills(self) -> None:
        self.stills.remove_unused({name for name, _ in self._every_still()})

    def assets(self, summary: Summary) -> Outputs:
        if not summary.charts or not self.plotly[0]:
            return {}
        outputs = {self.plotly[0]: copy_of(self.plotly[1])} | fixed(self.theme.published(LIVE_SCRIPT))
        outputs |= fixed(self.theme.published(DATA_SCRIPT))
        for index, chart in enumerate(summary.charts):
            script = self._script_name(chart)
            outputs[script] = script, partial(self._script, summary, index)
            for names in self.stills.ready(chart):
                outputs |= {f"assets/{name}": copy_of(self.stills.folder / name) for name in names}
        return outputs

    def scripts(self, summary: Summary) -> dict[str, str] | None:
        """Plotly, and ours that draws figures with it."""
        if not summary.charts:
            return None
        return {"plotly": self.plotly[0], "figures": self.theme.published(LIVE_SCRIPT)[0]}

    def with_stills(self, summary: Summary, body: Body, root: str) -> str:
        boxes: list[str] = []
        for chart, data in zip(summary.charts, body.charts, strict=True):
            stills = [[f"{root}assets/{name}" for name in names] for names in self.stills.ready(chart)]
            scripts = {
                "script": root + self._script_name(chart),
                "helpers": root + self.theme.published(DATA_SCRIPT)[0],
            }
            boxes.append(chart_html(chart, data, stills, scripts, is_first=not boxes))
        return fill_placeholders(body.html, boxes)

    def _script_name(self, chart: Chart) -> str:
        colours = self.stills.colours
        return f"assets/figures-{digest(repr((chart.key, colours.of(chart))).encode())[:12]}.js"

    def _script(self, summary: Summary, index: int) -> bytes:
        return figures_script(
            summary.charts[index], self.body(summary.source).charts[index], self.stills.colours
        )

    def _every_still(self) -> Iterator[tuple[str, StillPlace]]:
        for source, charts in self.by_source.items():
            for index, chart in enumerate(charts):
                for still, names in enumerate(self.stills.names(chart)):
                    yield from (
                        (name, StillPlace(source, index, still, size)) for size, name in enumerate(names)
                    )

    def _order(self, name: str, at: StillPlace) -> "Order":
        from measurepress.publishing.charts.browser import Order

        chart, data = self.by_source[at.source][at.chart], self.body(at.source).charts[at.chart]
        figure = partial(whole_figure, data.stills[at.still][0], at.size, data, self.stills.colours)
        place = f"content/{at.source}:{chart.line}"
        return Order(name, place, chart.sizes[at.size], figure, data.cuts(at.still))


def gather_charts(
    project: Project, theme: Theme, articles: Articles, body: Callable[[str], Body]
) -> SiteCharts:
    # Drafts choose their colours last, so that a preview shows those that will be published.
    summaries = sorted((each for each in articles.published if each.charts), key=lambda each: each.draft)
    series = (chart.series for summary in summaries for chart in summary.charts)
    palette = theme.charts["palette"]
    colours = Colours(assign_colours(series, project.settings.series, palette), palette[0])
    plotly, problems = ("", Path()), []
    try:
        if summaries:
            plotly = find_plotly(project, summaries, articles.cache)
    except ProblemsFound as found:
        problems = found.problems
    by_source = {summary.source: summary.charts for summary in summaries}
    return SiteCharts(by_source, body, theme, find_stills(project, colours), plotly, problems)

"""A chart as a paper shows it: in its opening state, on white, with letters the size of a caption's."""

from typing import Any, NamedTuple

from measurepress.articles.charts import Chart, ChartData
from measurepress.files import digest
from measurepress.publishing.charts.browser import svg_of
from measurepress.publishing.charts.clips import with_clips, with_probes
from measurepress.publishing.charts.easel import Easel
from measurepress.publishing.charts.figures import Colours, whole_figure

NARROW = 0  # the layout for phones, which suits a paper's column too
INK = "#000"


class PaperChart(NamedTuple):
    chart: Chart
    data: ChartData
    colours: Colours

    @property
    def key(self) -> str:
        """Changes with all that is drawn, and with nothing else."""
        drawn = self.chart.stills[0], self.data.views[0].cut, self.colours.of(self.chart), self.size
        return digest(repr(drawn).encode())

    @property
    def size(self) -> tuple[int, int]:
        """In pixels. The labels have room at this size, and at any larger one."""
        return self.chart.sizes[NARROW]

    def figure(self) -> dict[str, Any]:
        """Plotly's description, with the points that `reveal` hides too."""
        figure = whole_figure(self.data.views[0], NARROW, self.data, self.colours)
        theme = figure["layout"]["template"]["layout"]
        theme |= {"paper_bgcolor": "#fff", "font": theme.get("font", {}) | {"color": INK}}
        return figure

    def svg(self, easel: Easel, size: tuple[int, int]) -> bytes:
        """Never a bitmap in place of vectors. Raises NoBrowser, or PageFailed if Plotly cannot draw it."""
        figure, cut = self.figure(), self.data.views[0].cut
        if not cut:
            return svg_of(easel.plotly_tab, figure, size)
        return with_clips(svg_of(easel.plotly_tab, with_probes(figure), size), figure, [cut], always=cut)

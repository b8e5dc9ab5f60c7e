"""Pictures of each chart's views. They are committed, so that a clone needs no Chrome."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from measurepress.articles.charts import Chart
from measurepress.files import digest, sweep_partials, write_whole
from measurepress.project import Project
from measurepress.publishing.charts.easel import Easel
from measurepress.publishing.charts.figures import Colours

if TYPE_CHECKING:
    from measurepress.publishing.charts.browser import Order

SUFFIXES = (".svg", ".stencil")  # release 0.1 kept the second kind here; a build removes them


class Stills(NamedTuple):
    """A still's name is a digest of all that it shows, so an outdated one is never found."""

    folder: Path
    colours: Colours
    present: set[str]
    writable: bool

    def names(self, chart: Chart) -> list[list[str]]:
        """For each of the chart's stills, a file for each of its sizes."""
        colours = self.colours.of(chart)
        return [
            [digest(repr((key, colours, size)).encode())[:16] + ".svg" for size in chart.sizes]
            for key in chart.stills
        ]

    def ready(self, chart: Chart) -> list[list[str]]:
        """The same, with no files for a still that lacks any."""
        return [names if self.present.issuperset(names) else [] for names in self.names(chart)]

    def draw(self, easel: Easel, orders: Iterable["Order"], style: str) -> None:
        from measurepress.publishing.charts.browser import draw_svgs
        from measurepress.publishing.chrome import NoBrowser

        def keep(name: str, svg: bytes) -> None:
            styled = svg.rpartition(b"</svg>")[0] + f"<style>{style}</style></svg>\n".encode()
            write_whole(self.folder / name, styled)
            self.present.add(name)

        try:
            failures = draw_svgs(easel.chrome, easel.plotly_tab, orders, keep)
        except NoBrowser as reason:
            print(
                f"{reason}, so some charts have no still and show their data until Plotly arrives."
                " To draw them, install Chrome or Chromium and the extra 'stills'"
                " (pip install choreographer), build again and commit content/.stills/."
            )
            return
        for place, reason_given in sorted(failures.items()):
            print(f"{place}: this chart has no still, for Plotly failed to draw it ({reason_given})")

    def remove_unused(self, used: set[str]) -> None:
        for name in self.present - used:
            (self.folder / name).unlink()
        if self.writable:
            sweep_partials(self.folder)


def find_stills(project: Project, colours: Colours) -> Stills:
    folder = project.content_dir / ".stills"
    is_ours = folder.is_dir() and project.contains(folder)
    entries = os.scandir(folder) if is_ours else ()
    present = {e.name for e in entries if e.name.endswith(SUFFIXES) and e.is_file(follow_symlinks=False)}
    return Stills(folder, colours, present, writable=is_ours or not os.path.lexists(folder))

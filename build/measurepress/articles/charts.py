"""What the later stages get of a chart. This module is cheap to import."""

from typing import Any, NamedTuple


class Chart(NamedTuple):
    """What the site-wide pass for colours and stills needs of a chart."""

    line: int
    stills: list[str]  # a digest of what each shows, apart from colours; the page opens with the first
    series: list[str]
    traces: list[str]  # Plotly's trace types
    sizes: list[tuple[int, int]]  # narrow, and wide unless the chart is always narrow
    key: str  # of its figures and views


class Figure(NamedTuple):
    text: str  # Plotly's description, as JSON
    series: dict[int, str]  # by the number of their colour's marker
    fits: list[dict[str, Any]]  # what its layout needs at each size


class Cut(NamedTuple):
    """Where `reveal` stops: the last x that shows, and the first that does not."""

    last: float | None
    following: float


class View(NamedTuple):
    """What a chart shows in some states of the controls."""

    figure: int
    marks: str  # reference lines and annotations, as JSON
    cut: Cut | None
    alt: str


class ChartData(NamedTuple):
    figures: list[Figure]
    lookup: dict[str, Any]  # from the controls to a view
    views: list[View]
    stills: list[list[View]]  # the views that each serves
    stand_in: str  # HTML for the place of a missing still

    def cuts(self, still: int) -> list[Cut]:
        return sorted({view.cut for view in self.stills[still] if view.cut}, key=lambda cut: cut.following)

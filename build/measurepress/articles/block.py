"""What a block declares, and what it gives back."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from measurepress.articles.article import Asset, Shown
from measurepress.articles.charts import Chart, ChartData
from measurepress.articles.syntax.nodes import Node

if TYPE_CHECKING:
    from measurepress.articles.context import Context

N = TypeVar("N", bound=Node)


class Fragment(NamedTuple):
    html: str
    shown: Shown | None = None
    assets: Sequence[Asset] = ()
    theme_files: Sequence[str] = ()  # scripts and styles in templates/ that only pages with this block load
    features: Sequence[str] = ()  # folders in templates/js/ whose files join the theme's script on its pages
    chart: tuple[Chart, ChartData] | None = None  # for the site-wide pass that adds colours and stills


class Block(NamedTuple, Generic[N]):
    name: str
    render: Callable[[N, "Context"], Fragment]
    fields: tuple[str, ...] | None = None  # a fence's keys; None if the block checks them itself
    counter: str = ""  # numbers it, as in "Figure 2"; blocks can share one
    fits_in_notes: bool = True
    prepare: Callable[[list[N], "Context"], None] | None = None  # gets all of a page's, before any rendering

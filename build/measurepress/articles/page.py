"""What the constructs of one article share, and what they leave behind, while it is rendered."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from measurepress.articles.anchors import Anchors
from measurepress.articles.article import Asset, Cover, Materials, Shown
from measurepress.articles.block import Block, Fragment
from measurepress.articles.charts import Chart, ChartData
from measurepress.articles.end_matter import EndMatter
from measurepress.articles.memo import Memo
from measurepress.articles.mistakes import Mistakes
from measurepress.articles.project_files import ProjectFiles
from measurepress.articles.syntax.nodes import Node, Parts, walk
from measurepress.articles.words import Words, read_words

T = TypeVar("T")


@dataclass
class Page:
    source: str  # relative to content/
    parts: Parts  # with its title and summary
    materials: Materials
    block_of: Callable[[Node], Block[Any]]
    anchors: Anchors
    files: ProjectFiles
    memo: Memo
    mistakes: Mistakes
    end_matter: EndMatter = field(default_factory=EndMatter)
    contents: list[tuple[int, str, str]] = field(default_factory=list)  # level, anchor, text
    links: list[tuple[int, str, str]] = field(default_factory=list)  # line, path in content/, anchor
    settings: list[tuple[int, str, str, str]] = field(default_factory=list)  # as in `Summary`
    explorables: dict[str, dict[str, Any]] = field(default_factory=dict)  # by anchor; "" is the whole page
    shown: dict[Node, Shown] = field(default_factory=dict)
    assets: dict[str, Asset] = field(default_factory=dict)
    theme_files: dict[str, None] = field(default_factory=dict)
    features: set[str] = field(default_factory=set)
    charts: list[tuple[Chart, ChartData]] = field(default_factory=list)
    cover: Callable[[], tuple[Cover, str]] | None = None  # also gives its SVG, if it is a drawing
    last_steps: list[Callable[[], None]] = field(default_factory=list)  # for when all is rendered
    _own: dict[type, Any] = field(default_factory=dict)

    @property
    def root(self) -> str:
        """The way from this page to the top of the site."""
        return "../" * self.source.count("/")

    @cached_property
    def say(self) -> Words:
        """Gives the project's wording of a phrase: `say("Figure {number}", number=2)`."""
        return read_words(self.files)

    def own(self, kind: type[T]) -> T:
        """This page's one instance of a class, in which a block keeps what its nodes share."""
        if kind not in self._own:
            self._own[kind] = kind()
        return self._own[kind]

    def by_block(self, parts: Parts) -> dict[Block[Any], list[Node]]:
        nodes: dict[Block[Any], list[Node]] = {}
        for node in walk(parts):
            nodes.setdefault(self.block_of(node), []).append(node)
        return nodes

    def collect(self, node: Node, fragment: Fragment) -> None:
        if fragment.shown:
            shown = fragment.shown._replace(html=fragment.html if "id" in fragment.shown.fields else "")
            self.shown.setdefault(node, shown)  # a title is rendered again, in one state only
        if fragment.chart:
            self.charts.append(fragment.chart)
        self.features.update(fragment.features)
        if "<math" in fragment.html:  # from a formula, a label or a notebook's output
            self.features.add("math")
        for asset in fragment.assets:
            self.assets[asset.name] = asset
        for name in fragment.theme_files:
            self.theme_files[name] = None

"""What the later stages get of an article. This module is cheap to import."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from measurepress.articles.charts import Chart, ChartData
from measurepress.files import digest
from measurepress.measuring.results import Result

MAX_BYTES = 5_000_000

When = tuple[tuple[str, str], ...]  # each control that matters, and the word for its setting
Cells = list[list[str]]  # headings first


class Picture(NamedTuple):
    key: str  # changes with all that is drawn
    cells: Cells  # the numbers behind it, if they are few enough


Content = str | Cells | Picture


class Materials(NamedTuple):
    """What articles are made from, besides their own text and the files that they read."""

    root: Path
    results: Mapping[str, Result]
    chart_theme: dict[str, Any]
    drafts: bool = False
    jobs: int = 1
    stale: frozenset[str] = frozenset()  # the names of the results that no longer stand
    on_new_chart: Callable[[], None] | None = None  # lets Chrome start while Plotly is being imported


class Asset(NamedTuple):
    """A file of the site that a block needs."""

    name: str  # its path in the site
    key: str  # changes with its bytes
    source: bytes | PurePosixPath  # those bytes, or the file to copy, from the project's root

    @classmethod
    def of(cls, stem: str, suffix: str, data: bytes) -> "Asset":
        key = digest(data)[:12]
        return cls(f"assets/{stem}-{key}{suffix}", key, data)


class Shown(NamedTuple):
    """What one construct tells the reader, for comparing two versions of a page."""

    kind: str  # the block's name
    name: str  # its expression, or a label such as "Table 2"
    line: int
    within: str  # the anchor of the explorable around it, if any
    fields: dict[str, str]  # of a fenced block, as typed
    lets: tuple[tuple[str, str], ...]  # the names that it uses, and their expressions
    states: dict[When, Content]
    html: str = ""  # its fragment, if its writer gave it an id
    note: str = ""  # what its caption says by itself when the page opens, such as what ± stands for


class Cover(NamedTuple):
    """The picture that stands for an article in the index and in link previews."""

    address: str  # from the top of the site; empty for a drawing, whose file needs the theme's colours
    alt: str = ""
    looks: str = ""  # the classes of a picture
    key: str = ""  # of its SVG, if it is a drawing


class Author(NamedTuple):
    name: str
    affiliation: str = ""
    url: str = ""  # http or https
    orcid: str = ""  # as 0000-0002-1825-0097
    is_organisation: bool = False  # its name has no first and last part


class Summary(NamedTuple):
    """Enough to place an article in the site, and to know whether it must be rendered again."""

    source: str  # relative to content/
    key: str
    results: dict[str, str]  # the name of each that it read -> its identity
    files: dict[str, str]  # the path of each that it read or looked for -> its state
    draft: bool = False
    title: str = ""
    description: str = ""
    description_html: str = ""
    quotes_values: bool = False  # in its title, summary or byline, which other pages repeat
    date: str = ""
    people: tuple[Author, ...] = ()
    doi: str = ""
    cite: bool = False
    tags: tuple[str, ...] = ()
    order: int | None = None  # its place in the index
    cover: Cover | None = None
    web_image: str = ""  # a picture on another host, for link previews alone
    extra: Mapping[str, Any] = {}  # the front matter's keys that are not ours
    anchors: tuple[str, ...] = ()
    links: tuple[tuple[int, str, str], ...] = ()  # line, path relative to content/, anchor
    settings: tuple[tuple[int, str, str, str], ...] = ()  # by links: line, path, control, option
    controls: tuple[tuple[str, list[str]], ...] = ()  # the name of each in the address, and its labels
    assets: tuple[tuple[str, str], ...] = ()  # name and key
    theme_files: tuple[str, ...] = ()
    features: tuple[str, ...] = ()
    charts: tuple[Chart, ...] = ()

    @property
    def page(self) -> str:
        return page_of(self.source)

    @property
    def authors(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.people)

    @property
    def has_credits(self) -> bool:
        """Whether there is more to its byline than names and a date."""
        return bool(self.doi) or any(each.affiliation or each.url or each.orcid for each in self.people)

    @property
    def version(self) -> str:
        """Changes with all that the article was made from."""
        return repr((self.key, self.results, self.files))


class Body(NamedTuple):
    html: str  # with a placeholder for the still of each chart
    parts: dict[str, Any]  # for the page's template: title, contents, notes, references, checks, sources
    assets: dict[str, Asset]
    charts: list[ChartData]
    shown: list[Shown]
    memo: dict[str, Any]  # slow work that the next rendering of this article can reuse
    cover_drawing: str


def option_called(labels: list[str], text: str) -> int | None:
    """As in the browser, "20000" finds "20,000", and a hyphen finds a minus."""
    labels, text = [label.replace("−", "-") for label in labels], text.replace("−", "-")
    if text in labels:
        return labels.index(text)
    numbers, wanted = list(map(_number_in, labels)), _number_in(text)
    return numbers.index(wanted) if wanted is not None and wanted in numbers else None


def _number_in(text: str) -> float | None:
    plain = text.replace(",", "")
    return float(plain) if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", plain) else None


def is_article(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown", ".ipynb", ".qmd"))


def page_of(source: str) -> str:
    return source.rpartition(".")[0] + ".html"

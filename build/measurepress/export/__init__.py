"""Keeps a folder of values, tables and figures for a paper. This module is cheap to import."""

import os
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from measurepress.articles.article import Summary
from measurepress.files import digest
from measurepress.problems import Problem, ProblemsFound, suggest
from measurepress.publishing.cache import Cache
from measurepress.publishing.charts.easel import Easel
from measurepress.publishing.outputs import Outputs, copy_of
from measurepress.publishing.site import Site
from measurepress.publishing.writer import read_owned, write_site

if TYPE_CHECKING:
    from measurepress.export.figures import Press
    from measurepress.export.files import File

READ_BY_A_BUILD = ("content", "measure", "templates", ".cache", ".git")


@dataclass
class Export:
    site: Site  # which has no problems
    place: str  # the folder, as it was typed; from the project's root unless it is absolute
    easel: Easel
    _latest: tuple[str, dict[str, "File"]] | None = None  # an article's files are made one after the other

    def write(self, names: Sequence[str] = ()) -> int:
        """With `names`, the files of other articles stay as they are. Returns how many files changed."""
        chosen = [*map(self._article, names)] or self.site.articles.published
        folders = {_folder_of(summary) for summary in chosen}
        others = {
            path for path in read_owned(self._folder) if names and posixpath.dirname(path) not in folders
        }
        outputs = {path: copy_of(self._folder / path) for path in others if (self._folder / path).is_file()}
        return write_site(self._folder, outputs | self._outputs(chosen), self._cache)

    def require_current(self) -> None:
        wanted = {
            f"{_folder_of(summary)}/{name}": self._holds(f"{_folder_of(summary)}/{name}", file)
            for summary in self.site.articles.published
            for name, file in self._files(summary.source).items()
        }
        left_over = [
            path for path in read_owned(self._folder) - wanted.keys() if (self._folder / path).exists()
        ]
        faults = dict.fromkeys(left_over, "is no longer exported") | {
            path: "is behind the article" if (self._folder / path).exists() else "is missing"
            for path, is_held in wanted.items()
            if not is_held
        }
        if faults:
            raise ProblemsFound(
                *(
                    Problem(
                        posixpath.join(self.place, path),
                        0,
                        f"this file {fault}; build, and commit the folder",
                    )
                    for path, fault in faults.items()
                )
            )

    @cached_property
    def _folder(self) -> Path:
        project = self.site.project
        folder = Path(os.path.realpath(project.root / os.path.expanduser(self.place)))
        for name in (*READ_BY_A_BUILD, project.settings.output):
            other = (project.root / name).resolve()
            if folder.is_relative_to(other) or other.is_relative_to(folder):
                message = (
                    f"the folder for the export overlaps {name}/; give it its own, such as paper/measured"
                )
                raise ProblemsFound(Problem(self.place, 0, message))
        return folder

    @cached_property
    def _cache(self) -> Cache:
        return Cache(self.site.articles.cache.folder / "export")

    @cached_property
    def _press(self) -> "Press":
        from measurepress.export.figures import Press

        return Press(self.easel)

    def _article(self, typed: str) -> Summary:
        """By its name, or by the path of its source or its page."""
        known = {_folder_of(summary): summary for summary in self.site.articles.summaries.values()}
        path = posixpath.normpath(typed.replace("\\", "/"))
        spellings = (path, path.removeprefix("content/"), path.removeprefix("content/").rpartition(".")[0])
        summary = next((known[name] for name in spellings if name in known), None)
        if not summary:
            raise ProblemsFound(
                Problem("content", 0, f"there is no article '{typed}'{suggest(typed, known)}")
            )
        if summary.draft:
            raise ProblemsFound(Problem(f"content/{summary.source}", 1, "a draft is not exported"))
        return summary

    def _outputs(self, summaries: list[Summary]) -> Outputs:
        """The names of an article's files are remembered, so that an unchanged one need not be opened."""
        known: dict[str, list[str]] = self._cache.load("names") or {}
        colours, names, outputs = self.site.charts.stills.colours, {}, Outputs()
        for summary in summaries:
            made_from = (
                summary.source,
                summary.version,
                self.site.theme.key,
                [*map(colours.of, summary.charts)],
            )
            key = digest(repr(made_from).encode())
            names[key] = known.get(key) or list(self._files(summary.source))
            for name in names[key]:
                outputs[f"{_folder_of(summary)}/{name}"] = key, partial(self._make, summary, name)
        if names != known:
            self._cache.save("names", names)
        return outputs

    def _files(self, source: str) -> dict[str, "File"]:
        from measurepress.export.files import files_of

        if not self._latest or self._latest[0] != source:
            self._latest = source, files_of(source, self.site, self._press)
        return self._latest[1]

    def _make(self, summary: Summary, name: str) -> bytes | Path:
        path, file = f"{_folder_of(summary)}/{name}", self._files(summary.source)[name]
        return self._folder / path if self._holds(path, file) else file.make()

    def _holds(self, path: str, file: "File") -> bool:
        return (self._folder / path).is_file() and file.is_current((self._folder / path).read_bytes())


def _folder_of(summary: Summary) -> str:
    return summary.page.removesuffix(".html")

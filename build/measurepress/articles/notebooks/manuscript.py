"""A notebook's cells joined into one text, so that a section, a note or a link can reach across them."""

import re
from typing import Any, NamedTuple
from urllib.parse import quote

from measurepress.articles.article import Body, Materials, Summary
from measurepress.articles.block import Block
from measurepress.articles.blocks import VOCABULARY, block_of
from measurepress.articles.context import Context
from measurepress.articles.manuscript import Manuscript, printable
from measurepress.articles.mistakes import Mistakes
from measurepress.articles.notebooks import blocks
from measurepress.articles.notebooks.cells import CellReader
from measurepress.articles.notebooks.download import download_link
from measurepress.articles.notebooks.jupyter_markdown import mend_links, mended
from measurepress.articles.notebooks.results import HeldFiles, choose_outputs
from measurepress.articles.notebooks.variables import NotebookVariables
from measurepress.articles.syntax.document import Document
from measurepress.articles.syntax.nodes import Container, Fence, Heading, Node, Parts, walk
from measurepress.notebooks.cells import Cell
from measurepress.notebooks.outputs import PICTURES, picture_bytes
from measurepress.notebooks.reading import read_notebook

STAND_IN = "notebook-cell"  # the fence that holds a cell's place while the text is parsed


class Spot(NamedTuple):
    """What a line of the joined text stands for."""

    place: int  # in the file
    above: int  # how many cells have run by then


class NotebookManuscript(Manuscript):
    vocabulary = VOCABULARY._replace(fences=[*VOCABULARY.fences, STAND_IN])
    files: HeldFiles
    variables: NotebookVariables

    def __init__(self, source: str, data: bytes, materials: Materials, mistakes: Mistakes) -> None:
        self.source, self.mistakes, self.is_jupyters = source, mistakes, source.lower().endswith(".ipynb")
        self.notebook = read_notebook(mistakes.path, data)
        self.lines, self.spots, self.cell_at = [], [Spot(1, 0)], dict[int, int]()
        self.files, self.materials = HeldFiles(materials.root), materials
        self._join()
        mistakes.place = self.place

    def parse(self, document: Document, start: int) -> Parts:
        self.outputs = choose_outputs(self.source, self.notebook, self.materials, self.files)
        result = self.outputs.result
        self.materials = self.materials._replace(results={**self.materials.results, result.name: result})
        self.variables = NotebookVariables(self.notebook, self.outputs, self.mistakes, self.above)
        self.variables.attachments = self.files.attachments
        if self.outputs.fault is not None:
            self.mistakes.add(self.line_for(self.outputs.fault_place, 0), self.outputs.fault)
        reader = CellReader(document, self.variables, self.outputs, self.files, self.line_for)
        parts = self._with_cells(super().parse(document, start), reader)
        _keep_one_top_heading(parts)
        return parts

    def block_of(self, node: Node) -> Block[Any]:
        block = blocks.block_of(node) or block_of(node)
        return blocks.patient(block) if self.outputs.is_provisional else block

    def preface(self, top: Context) -> str:
        if self.is_jupyters:
            mend_links(top.page)
        if not any(cell.is_code for cell in self.notebook.cells):
            return ""
        return download_link(self.notebook, self.outputs, top)

    def finish(self, summary: Summary, body: Body) -> tuple[Summary, Body]:
        """Gives the lines of the file in place of those of the joined text."""
        results = {name: each for name, each in summary.results.items() if name != self.outputs.result.name}
        summary = summary._replace(
            results=results | self.outputs.depends_on,
            links=tuple((self.place(line), path, anchor) for line, path, anchor in summary.links),
            settings=tuple((self.place(each[0]), *each[1:]) for each in summary.settings),
            charts=tuple(chart._replace(line=self.place(chart.line)) for chart in summary.charts),
        )
        return summary, body._replace(
            shown=[each._replace(line=self.place(each.line)) for each in body.shown]
        )

    def place(self, line: int) -> int:
        return self.spots[min(line, len(self.spots) - 1)].place

    def above(self, line: int) -> int:
        return self.spots[line].above

    def line_for(self, place: int, above: int) -> int:
        """A line number of its own for what is not in the joined text, such as a caption or an output."""
        self.spots.append(Spot(place, above))
        return len(self.spots) - 1

    def _join(self) -> None:
        above = 0
        self._add(self.notebook.front.lines, self.notebook.front.line, above)
        for index, cell in enumerate(self.notebook.cells):
            above += cell.runs
            if self.is_jupyters:  # A list or a paragraph ends with its cell.
                self._add(["", "<!-- -->", ""], cell.line, above, step=0)
            if cell.language != "markdown":
                self.cell_at[len(self.lines) + 1] = index
                self._add([f"{cell.indent}```{STAND_IN}", f"{cell.indent}```"], cell.line, above, step=0)
            elif cell.is_on("include", default=True) and cell.is_on("echo", default=True):
                is_folded = cell.is_on("cell-fold") or cell.is_on("code-fold")
                self._add(["<details><summary>…</summary>", ""] * is_folded, cell.line, above, step=0)
                self._add(self._prose(cell, index), cell.line, above)
                self._add(["", "</details>"] * is_folded, cell.line, above, step=0)
        self._add([""], self.spots[-1].place, above)

    def _add(self, lines: list[str], place: int, above: int, step: int = 1) -> None:
        self.lines += map(printable, lines)
        self.spots += (Spot(place + step * index, above) for index in range(len(lines)))

    def _prose(self, cell: Cell, index: int) -> list[str]:
        text = cell.text
        for name, data in sorted(cell.attachments.items(), reverse=True):
            if kind := next(filter(data.get, PICTURES), None):
                value = f"{{{{ {self.files.name_for(picture_bytes(kind, data[kind]), PICTURES[kind])} }}}}"
                spellings = "|".join(map(re.escape, {name, quote(name), name.replace(" ", "%20")}))
                text = re.sub(rf"<attachment:(?:{spellings})>|attachment:(?:{spellings})", value, text)
        if not self.is_jupyters:
            return text.split("\n") if cell.lines else []
        later = self.notebook.cells[index + 1 :] if "<" in text else []
        return mended(text, "".join(each.text for each in later if not each.is_code))

    def _with_cells(self, parts: Parts, reader: CellReader) -> Parts:
        expanded: Parts = []
        for part in parts:
            if isinstance(part, Fence) and part.name == STAND_IN and part.line in self.cell_at:
                index = self.cell_at[part.line]
                with self.mistakes.at(part.line):
                    expanded += reader.read(self.notebook.cells[index], index, self.above(part.line))
                continue
            if isinstance(part, Container):
                part.children = self._with_cells(part.children, reader)
            expanded.append(part)
        return expanded


def _keep_one_top_heading(parts: Parts) -> None:
    """Notebooks often begin each section with #. All headings then go down a level, but for a title."""
    headings = [node for node in walk(parts) if isinstance(node, Heading)]
    if sum(heading.level == 1 for heading in headings) > 1:
        first = next(part for part in parts if not isinstance(part, str) or part.strip())
        for heading in headings:
            heading.level += heading is not first and heading.level < 6

"""A code cell as nodes: its code, and each of its outputs as the block that suits it."""

from collections.abc import Callable
from html import escape
from typing import Any

from measurepress.articles.manuscript import printable
from measurepress.articles.mistakes import Mistake
from measurepress.articles.notebooks.blocks import CellCode, Folded, RichOutput, Shows
from measurepress.articles.notebooks.frames import frame_in
from measurepress.articles.notebooks.results import HeldFiles, Outputs
from measurepress.articles.notebooks.rich_text import html_parts, latex_parts, markdown_parts
from measurepress.articles.notebooks.variables import NotebookVariables
from measurepress.articles.syntax.document import Document
from measurepress.articles.syntax.fields import Field
from measurepress.articles.syntax.front_keys import near_miss
from measurepress.articles.syntax.nodes import Element, Parts
from measurepress.notebooks.cells import SWITCHES, Cell, Output
from measurepress.notebooks.outputs import PICTURES, UNSHOWN, is_among
from measurepress.notebooks.plotly_figures import PLOTLY, without_markup

# The words that each takes, besides true and false.
OPTIONS = {
    **dict.fromkeys(("include", "eval", "error", "warning"), ()),
    **{"echo": ("fenced",), "output": ("asis",), "code-fold": ("show",)},
}
TEXT_OPTIONS = ("label", "fig-cap", "fig-alt", "tbl-cap", "code-summary")


def published(cell: Cell, outputs: list[Output]) -> list[Output]:
    """Those that the cell's options do not remove."""
    if not cell.is_on("include", default=True) or not cell.is_on("output", default=True):
        return []
    streams = {"stderr": cell.is_on("warning", default=True), "stdout": cell.is_on("stdout", default=True)}
    return [output for output in outputs if streams.get(output.get("name", ""), True)]


class CellReader:
    def __init__(
        self,
        document: Document,
        variables: NotebookVariables,
        outputs: Outputs,
        files: HeldFiles,
        line_for: Callable[[int, int], int],
    ) -> None:
        self.document, self.variables, self.outputs, self.line_for = document, variables, outputs, line_for
        self.files = files

    def read(self, cell: Cell, index: int, above: int) -> Parts:
        self.cell, self.above = cell, above
        outputs = self.outputs.by_cell.get(index, [])
        self._check(outputs)
        if not cell.is_on("include", default=True):
            return []
        shown = [self._node(output) for output in published(cell, outputs)]
        for node in shown:
            node.source = cell.lines[-1].strip()[:60]
        is_labelled = self._caption(shown, "fig", ("figure", "chart")) | self._caption(
            shown, "tbl", ("table",)
        )
        parts: Parts = list(shown)
        if parts and cell.is_on("output-fold"):
            parts = [Folded(self._line(), "output", children=parts)]
        if cell.is_on("echo", default=True) and cell.text.strip():
            summary = self._field("code-summary").text()
            parts.insert(
                0, CellCode(self._line(), cell.text, cell.language, cell.is_on("code-fold"), summary)
            )
        if parts and cell.is_on("cell-fold"):
            parts = [Folded(self._line(), "cell", children=parts)]
        if "label" in cell.options and not is_labelled:
            parts.insert(
                0, Element(self._line("label"), "div", {"id": [escape(self._field("label").code())]})
            )
        return parts

    def _line(self, option: str = "") -> int:
        options = self.cell.options
        return self.line_for(options[option].line if option in options else self.cell.line, self.above)

    def _field(self, option: str) -> Field:
        return Field(self._line(option), self.cell.options[option].raw if option in self.cell.options else "")

    def _check(self, outputs: list[Output]) -> None:
        """A misspelt `echo` would publish what was meant to be hidden. Quarto's other options are ignored."""
        for name, option in self.cell.options.items():
            if meant := near_miss(name, [*OPTIONS, *TEXT_OPTIONS]):
                raise Mistake(f"unknown cell option '{name}'; did you mean '{meant}'?", self._line(name))
            if name in OPTIONS and option.word not in (*SWITCHES, *OPTIONS[name]):
                raise Mistake(f"'{option.word}' is neither true nor false", self._line(name))
        may_raise = self.outputs.is_saved or self.cell.is_on("error")
        for error in outputs:
            if error["output_type"] == "error" and not may_raise and not is_among(error, self.cell.saved):
                advice = "if it is meant to, begin the cell with '#| error: true'"
                raise Mistake(f"this cell raises {error['ename']}: {error['evalue']}; {advice}")

    def _caption(self, shown: list[Shows], prefix: str, kinds: tuple[str, ...]) -> bool:
        """Numbers the figures, or the tables, that have a label or a caption. Says if the label was used."""
        label, captions = self._field("label"), self._field(f"{prefix}-cap")
        is_labelled = label.code().startswith(f"{prefix}-")
        is_numbered = is_labelled or bool(captions.raw.strip())
        nodes = [node for node in shown if node.name in kinds]
        if is_numbered and not nodes:
            if not shown and (self.outputs.is_provisional or self.outputs.fault is not None):
                shown.append(Shows(self._line(), "output", {}, content=""))
            nodes = shown[-1:]
        alts = self._field("fig-alt")
        for index, node in enumerate(nodes):
            if alts.raw.strip() and prefix == "fig":
                node.fields["alt"] = Field(alts.line, _for_output(alts, index))
            if is_numbered:
                node.counter = "Figure" if prefix == "fig" else "Table"
                node.children[:0] = self.document.read_line(
                    printable(_for_output(captions, index)), captions.line
                )
            if is_labelled:
                node.fields["id"] = Field(label.line, label.code() + f"-{index + 1}" * bool(index))
        return is_labelled and bool(nodes)

    def _node(self, output: Output) -> Shows:
        line = self._line()
        is_markdown = "output" in self.cell.options and self.cell.options["output"].word == "asis"
        match output:
            case {"output_type": "stream", "name": "stdout"} if is_markdown:
                return self._rich({"text/markdown": output["text"]}, {}, line)
            case {"output_type": "stream"}:
                return Shows(line, "output", {}, content=output["text"], looks=output["name"])
            case {"output_type": "error"}:
                text = f"{output['ename']}: {output['evalue']}".removesuffix(": ")
                return Shows(line, "output", {}, content=text, looks="error")
        return self._rich(output["data"], output.get("metadata", {}), line)

    def _rich(self, data: dict[str, Any], metadata: dict[str, Any], line: int) -> Shows:
        if UNSHOWN in data:
            raise Mistake(f"{data[UNSHOWN]}, or hide the output with '#| output: false'", line)
        if PLOTLY in data:
            self.variables.output_on[line] = without_markup(data[PLOTLY])
            return Shows(line, "chart", {"figure": Field(line, "_output")})
        if frame := frame_in(data.get("text/html", "")):
            return Shows(line, "table", {}, content=frame)
        picture = next(filter(data.__contains__, PICTURES), "")
        has_other = bool(picture) or "text/plain" in data
        rich: Parts = []
        if "text/html" in data and not picture:
            rich = html_parts(data["text/html"], line, self.files)
        elif "text/markdown" in data:
            rich = markdown_parts(data["text/markdown"], line, self.document)
        elif "text/latex" in data:
            rich = latex_parts(data["text/latex"], line, self.document, has_other)
        if picture and not rich:
            self.variables.output_on[line] = data[picture]
            fields = {"file": Field(line, "{{ _output }}")}
            if width := metadata.get(picture, {}).get("width"):
                fields["width"] = Field(line, f"{width:.0f}")
            return Shows(line, "figure", fields)
        text = next(
            (data[kind] for kind in ("text/plain", "text/markdown", "text/latex") if kind in data), ""
        )
        return Shows(
            line, "output", {}, content=text, children=[RichOutput(line, children=rich)] * bool(rich)
        )


def _for_output(field: Field, index: int) -> str:
    """A list gives each output its own. A claim begins with a bracket too, but is no list."""
    raw = field.raw.strip()
    if not raw.startswith(("- ", '["', "['")):
        return field.text()
    texts = field.structure(typed=False)
    return str(texts[index]) if index < len(texts) else ""

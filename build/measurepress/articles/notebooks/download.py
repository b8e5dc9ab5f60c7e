"""The notebook for readers to download: what the page shows, and nothing that it leaves out."""

import base64
import json
import posixpath
import re
from html import escape
from typing import Any
from urllib.parse import unquote

from measurepress.articles.article import Asset
from measurepress.articles.context import Context
from measurepress.articles.notebooks.cells import published
from measurepress.articles.notebooks.results import Outputs
from measurepress.articles.project_files import ProjectFiles
from measurepress.measuring.results import measured_file
from measurepress.notebooks.cells import Cell, Notebook, Output

CODE_OR_COMMENT = r"(?s)(`+)[^`].*?\1|(<!--.*?-->)"
THEME_FILES = ("blocks/notebook.css", "blocks/notebook.js")


def download_link(notebook: Notebook, outputs: Outputs, top: Context) -> str:
    """A line for the top of the page, which also says where its outputs come from."""
    page, say = top.page, top.page.say
    page.theme_files |= dict.fromkeys(THEME_FILES)
    asset = Asset.of("notebook", ".ipynb", _as_published(notebook, outputs, page.files))
    page.assets[asset.name] = asset
    name = escape(posixpath.basename(page.source).rpartition(".")[0])
    words = escape(say("Download the notebook"))
    link = f'<a href="{page.root}{asset.name}" download="{name}.ipynb">{words}</a>'
    origin = say("As saved") if outputs.is_saved else say("Measured")
    if outputs.is_provisional:
        origin = say("As saved: these outputs are not from a run of the notebook as it is now")
    origin = top.sourced(escape(origin), top.scope.needs("_output")) if notebook.running else ""
    looks = "notebook-line provisional" if outputs.is_provisional else "notebook-line"
    return f'<p class="{looks}" data-pagefind-ignore>{origin} {link}</p>'


def _as_published(notebook: Notebook, outputs: Outputs, files: ProjectFiles) -> bytes:
    cells: list[dict[str, Any]] = []
    if notebook.front.lines:
        cells.append({"cell_type": "raw", "metadata": {}, "source": notebook.front.text})
    count = 0
    for index, cell in enumerate(notebook.cells):
        source = cell.text if cell.is_on("echo", default=True) else ""
        shown = published(cell, outputs.by_cell.get(index, []))
        if not cell.is_on("include", default=True) or not (source.strip() or shown):
            continue
        if not cell.is_code:
            cells.append(_prose(cell))
            continue
        count += cell.runs
        tags = ["raises-exception"] * any(each["output_type"] == "error" for each in shown)
        tags += ["skip-execution"] * (not cell.is_on("eval", default=True))
        cells.append(
            {
                "cell_type": "code",
                "execution_count": count if cell.runs else None,
                "metadata": {"tags": tags} if tags else {},
                "source": source,
                "outputs": [_in_full(output, count, files) for output in shown],
            }
        )
    language = next(cell.language for cell in notebook.cells if cell.is_code)
    metadata: dict[str, Any] = {"language_info": {"name": language}}
    if language == "python":
        metadata["kernelspec"] = {"name": "python3", "display_name": "Python 3", "language": language}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}).encode()


def _prose(cell: Cell) -> dict[str, Any]:
    if cell.language == "text":
        return {"cell_type": "raw", "metadata": {}, "source": cell.text}
    source = re.sub(CODE_OR_COMMENT, lambda found: "" if found[2] else found[0], cell.text).strip("\n")
    used = {name: data for name, data in cell.attachments.items() if f"attachment:{name}" in unquote(source)}
    return {
        "cell_type": "markdown",
        "metadata": {},
        "source": source,
        **({"attachments": used} if used else {}),
    }


def _in_full(output: Output, count: int, files: ProjectFiles) -> Output:
    if output["output_type"] == "error":
        return output | {"traceback": [f"{output['ename']}: {output['evalue']}"]}
    if output["output_type"] == "stream":
        return output
    data = dict(output["data"])
    for kind, content in data.items():
        if path := measured_file(content):
            picture = files.read(path)
            data[kind] = (picture if kind.endswith("xml") else base64.b64encode(picture)).decode()
    counted = {"execution_count": count} if output["output_type"] == "execute_result" else {}
    return {"metadata": {}, **output, "data": data, **counted}

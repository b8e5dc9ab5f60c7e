"""Version 3 of the .ipynb format, in which many well-known notebooks are still kept."""

from typing import Any

OUTPUT_TYPES = {"pyout": "execute_result", "pyerr": "error"}
DATA_TYPES = {
    "text": "text/plain",
    "html": "text/html",
    "latex": "text/latex",
    "png": "image/png",
    "jpeg": "image/jpeg",
    "svg": "image/svg+xml",
    "javascript": "application/javascript",
}


def upgraded(document: dict[str, Any]) -> dict[str, Any]:
    cells = [_cell(cell) for sheet in document["worksheets"] for cell in sheet["cells"]]
    return {"cells": cells, "metadata": document.get("metadata", {})}


def _cell(cell: dict[str, Any]) -> dict[str, Any]:
    if cell["cell_type"] == "heading":
        words = " ".join("".join(cell["source"]).split())
        return cell | {"cell_type": "markdown", "source": f"{'#' * cell.get('level', 1)} {words}"}
    if cell["cell_type"] == "code":
        return cell | {"source": cell["input"], "outputs": list(map(_output, cell.get("outputs", ())))}
    return cell


def _output(output: dict[str, Any]) -> dict[str, Any]:
    kind = OUTPUT_TYPES.get(output["output_type"], output["output_type"])
    if kind == "stream":
        return {"output_type": kind, "name": output.get("stream", "stdout"), "text": output["text"]}
    data = {full: output[short] for short, full in DATA_TYPES.items() if short in output}
    return output | {"output_type": kind, "data": data}

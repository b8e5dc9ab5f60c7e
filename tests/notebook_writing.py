"""Writes notebooks as Jupyter saves them."""

import json
import textwrap


def text(source, **more):
    return {"cell_type": "markdown", "metadata": {}, "source": textwrap.dedent(source).strip("\n"), **more}


def code(source, *outputs, tags=()):
    lines = textwrap.dedent(source).strip("\n").splitlines(keepends=True)
    cell = {"cell_type": "code", "metadata": {"tags": list(tags)}, "source": lines}
    return cell | {"outputs": list(outputs), "execution_count": None}


def printed(words, name="stdout"):
    return {"output_type": "stream", "name": name, "text": words}


def displayed(**data):
    """Each keyword is the end of a type: `html=` gives text/html, and `png=` image/png."""
    kinds = {"png": "image/png", "javascript": "application/javascript"}
    return {
        "output_type": "display_data",
        "metadata": {},
        "data": {kinds.get(kind, f"text/{kind}"): each for kind, each in data.items()},
    }


def raised(name, message, *traceback):
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": list(traceback)}


def notebook(*cells, language="python"):
    """A plain string is a code cell."""
    metadata = {"kernelspec": {"name": f"{language}3", "display_name": language, "language": language}}
    cells = [code(cell) if isinstance(cell, str) else cell for cell in cells]
    return json.dumps(
        {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}, indent=1
    ).encode()


def as_saved(*cells, **options):
    return notebook({"cell_type": "raw", "metadata": {}, "source": "---\nrun: false\n---"}, *cells, **options)

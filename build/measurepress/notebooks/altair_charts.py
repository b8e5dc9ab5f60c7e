"""The Altair chart in an output, as a picture. Its own form needs scripts from another host."""

import json
import re
from contextlib import suppress
from typing import Any


def chart_in(data: dict[str, Any], html: str) -> dict[str, Any] | None:
    """Its Vega-Lite specification, which the usual renderer sends only as an argument in a script."""
    if kind := next((kind for kind in data if kind.startswith("application/vnd.vegalite")), None):
        return dict(data[kind])
    if call := "vegaEmbed" in html and re.search(r'(?:\}\)\(|var spec = )(?=\{")', html):
        with suppress(ValueError):
            return dict(json.JSONDecoder().raw_decode(html, call.end())[0])
    return None


def drawn(chart: dict[str, Any], may_fetch: bool) -> bytes | str:
    """A PNG, or else why there is none."""
    text = json.dumps(chart)
    if not may_fetch and '"url":' in text:
        return (
            "this Altair chart reads its data from an address, which only a run may do; remove 'run: false'"
        )
    try:
        import vl_convert
    except ImportError:
        return "to draw this Altair chart, 'pip install vl-convert-python' and 'measure --force'"
    try:
        return bytes(vl_convert.vegalite_to_png(text, ppi=192))
    except ValueError as error:
        return f"this Altair chart cannot be drawn ({' '.join(str(error).split())[:200]}); mend it"

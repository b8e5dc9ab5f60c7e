"""What stands in a chart's box: its opening still, and what the browser needs to follow the controls."""

import json
from html import escape
from typing import Any

from measurepress.articles.charts import Chart, ChartData, Cut, View
from measurepress.articles.packing import json_for_page, pack

WIDE_SCREEN = "(min-width: 680px)"  # as in the theme's CSS


def chart_html(chart: Chart, data: ChartData, stills: list[list[str]], script: str, is_first: bool) -> str:
    """`stills` has the addresses of each still's files, and `script` that of the chart's figures."""
    alts = {alt: number for number, alt in enumerate(dict.fromkeys(view.alt for view in data.views))}
    places: dict[View, tuple[int, str]] = {}
    for index, views in enumerate(data.stills):
        fragments: dict[Cut | None, str] = {cut: f"#{number}" for number, cut in enumerate(data.cuts(index))}
        places |= {view: (index, fragments.get(view.cut, "")) for view in views}
    spec: dict[str, Any] = data.lookup | {
        "script": script,
        "stills": stills,
        "alts": pack([json.dumps(alt) for alt in alts]),
        "views": [(alts[view.alt], *places.get(view, ())) for view in data.views],
    }
    text = json_for_page(spec)
    opening = data.views[0]
    if stills[0]:
        picture = _picture([name + places[opening][1] for name in stills[0]], chart, opening.alt, is_first)
    else:
        picture = f'<div class="stand-in" tabindex="0">{data.stand_in}</div>'
    return f'{picture}<script type="application/json">{text}</script>'


def _picture(addresses: list[str], chart: Chart, alt: str, is_first: bool) -> str:
    narrow, *wide = (
        f'"{address}" width="{width}" height="{height}"'
        for address, (width, height) in zip(addresses, chart.sizes, strict=True)
    )
    sources = "".join(f'<source media="{WIDE_SCREEN}" srcset={each}>' for each in wide)
    urgency = 'fetchpriority="high"' if is_first else 'loading="lazy"'
    return f'<picture>{sources}<img src={narrow} alt="{escape(alt)}" {urgency}></picture>'

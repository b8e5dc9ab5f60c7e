"""What stands in a chart's box: its opening still, and what the browser needs to follow the controls."""

import json
from html import escape
from typing import Any

from measurepress.articles.charts import Chart, ChartData, Cut, View
from measurepress.articles.packing import json_for_page, pack

WIDE_SCREEN = "(min-width: 680px)"  # as in the theme's CSS


def chart_html(
    chart: Chart, data: ChartData, stills: list[list[str]], scripts: dict[str, str], is_first: bool
) -> str:
    """`stills` has the addresses of each still's files, and `scripts` those that stills.js may fetch."""
    alts = {alt: number for number, alt in enumerate(dict.fromkeys(view.alt for view in data.views))}
    places: dict[View, tuple[int, str]] = {}
    for index, views in enumerate(data.stills):
        fragments: dict[Cut | None, str] = {cut: f"#{number}" for number, cut in enumerate(data.cuts(index))}
        places |= {view: (index, fragments.get(view.cut, "")) for view in views}
    spec: dict[str, Any] = (
        data.lookup
        | scripts
        | {
            "stills": stills,
            "alts": pack([json.dumps(alt) for alt in alts]),
            "views": [(alts[view.alt], *places.get(view, ())) for view in data.views],
        }
    )
    text = json_for_page(spec)
    opening = data.views[0]
    if stills[0]:
        picture = _picture(stills[0], places[opening][1], chart, opening.alt, is_first)
    else:
        picture = f'<div class="stand-in" tabindex="0">{data.stand_in}</div>'
    return f'{picture}<script type="application/json">{text}</script>'


def _picture(files: list[str], cut: str, chart: Chart, alt: str, is_first: bool) -> str:
    """`cut` is the fragment that clips a `reveal` chart, which is whole where no control can be moved."""
    narrow, *wide = (
        f'"{file}{{}}" width="{width}" height="{height}"'.format
        for file, (width, height) in zip(files, chart.sizes, strict=True)
    )
    sources = [(WIDE_SCREEN, each(cut)) for each in wide]
    if cut:
        whole = [(f"(scripting: none) and {WIDE_SCREEN}, print and {WIDE_SCREEN}", each("")) for each in wide]
        sources = [*whole, ("(scripting: none), print", narrow("")), *sources]
    tags = "".join(f'<source media="{media}" srcset={source}>' for media, source in sources)
    urgency = 'fetchpriority="high"' if is_first else 'loading="lazy"'
    return f'<picture>{tags}<img src={narrow(cut)} alt="{escape(alt)}" {urgency}></picture>'

"""What a chart shows in each state: which figure, which marks, how much of it, and the words for that."""

import json
from typing import Any

from measurepress.articles.blocks.chart.drawing import Drawing
from measurepress.articles.blocks.chart.marks import marks_of
from measurepress.articles.blocks.chart.plot import Plot
from measurepress.articles.blocks.chart.reveal import cut_at, revealed_places
from measurepress.articles.blocks.data import DataBlock
from measurepress.articles.charts import View
from measurepress.articles.context import Context, Setting, setting_of
from measurepress.articles.mistakes import on_line
from measurepress.articles.values.scope import Needs, State
from measurepress.articles.values.wording import show


def views_of(
    block: DataBlock,
    context: Context,
    keys: dict[Setting, str],
    plots: dict[str, Plot],
    drawings: dict[str, Drawing],
    plot_needs: Needs,
) -> dict[Setting, View]:
    """`keys` names the plot for each setting of the controls in `plot_needs`."""
    numbers, controls = {key: number for number, key in enumerate(plots)}, sorted(plot_needs.controls)
    places: dict[str, Any] = {}
    if "reveal" in block.settings:
        with on_line(block.line_of("reveal")):
            places = {key: revealed_places(drawing.figure) for key, drawing in drawings.items()}

    def view(state: State) -> View:
        key = keys[setting_of(state, controls)]
        marks = json.dumps(marks_of(block, state, drawings[key].axes), separators=(",", ":"))
        with on_line(block.line_of("reveal")):
            cut = cut_at(block.setting("reveal", state), places[key]) if places else None
        with on_line(block.line_of("alt")):
            alt = block.setting("alt", state)
            return View(
                numbers[key],
                marks,
                cut,
                plots[key].describe(context.page.say) if alt in (None, "") else show(alt),
            )

    return context.in_each_state(block.needs(), view)

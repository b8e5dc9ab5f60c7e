"""A `chart` block, in all of its states."""

from collections.abc import Iterable
from html import escape

from measurepress.articles.article import Picture
from measurepress.articles.block import Block, Fragment
from measurepress.articles.blocks.caption import captioned
from measurepress.articles.blocks.chart.drawing import Drawing, draw_all, look_of
from measurepress.articles.blocks.chart.fitting import HEIGHTS, WIDTHS, height_for
from measurepress.articles.blocks.chart.numbers import cells_of, numbers_of, stand_in_for
from measurepress.articles.blocks.chart.plot import OVERLAYS
from measurepress.articles.blocks.chart.reading import read_plot
from measurepress.articles.blocks.chart.tables import COLUMN_OPTIONS
from measurepress.articles.blocks.chart.tex import in_unicode
from measurepress.articles.blocks.chart.titles import lift_title
from measurepress.articles.blocks.chart.views import views_of
from measurepress.articles.blocks.data import DataBlock, read_data_block
from measurepress.articles.charts import Chart, ChartData, Figure, View
from measurepress.articles.context import Context, setting_of
from measurepress.articles.mistakes import Mistake, on_line
from measurepress.articles.page import Page
from measurepress.articles.placeholders import placeholder
from measurepress.articles.syntax.nodes import Fence
from measurepress.articles.values.wording import is_number
from measurepress.files import digest

MAX_STILLS = 64  # for one chart; with more, only the one that it opens with is drawn


def render(node: Fence, context: Context) -> Fragment:
    page, caption = context.page, context.render(node.children)
    block = _with_unicode(
        read_data_block(node, context.scope, "data" if "data" in node.fields else "figure"), page
    )
    needs = block.needs(without=OVERLAYS)
    plots, keys, titles, notes = {}, {}, {}, {}
    for setting, (plot, title) in context.in_each_state(
        needs, lambda s: lift_title(read_plot(block, s, page))
    ).items():
        keys[setting], titles[setting] = plot.key, title
        plots[keys[setting]] = plot
        notes[setting] = " ".join(plot.notes)
    drawings = draw_all(plots, block, page)
    by_setting = views_of(block, context, keys, plots, drawings, needs)
    lookup, views = context.lookup(block.needs(), by_setting)
    with on_line(block.data_line):
        numbers = numbers_of(plots, keys, needs, context)
        opening = list(plots)[views[0].figure]
        stand_in = stand_in_for(opening, plots[opening], page)

    figures = [
        Figure(each.figure, each.series, [fit.settings for fit in each.fits]) for each in drawings.values()
    ]
    data = ChartData(figures, lookup, views, _stills(views), stand_in)
    figure_keys = [key + look_of(page) for key in plots]
    chart = _summary(
        node.line, data, figure_keys, drawings.values(), _sizes(block, drawings.values(), context)
    )
    box = _box(len(page.charts), chart.sizes, lookup["controls"])
    content = context.slot(needs, titles, "div") + box + numbers.html
    if any(notes.values()):
        method = context.slot(needs, {setting: escape(note) for setting, note in notes.items()})
        caption += f' <span class="method">{method}</span>'

    pictures = {}
    for setting, state in context.states(block.needs().controls).items():
        view, own = by_setting[setting], setting_of(state, sorted(needs.controls))
        drawn = digest(repr((keys[own], titles[own], notes[own], view[1:])).encode())
        pictures[setting] = Picture(drawn, cells_of(keys[own], plots[keys[own]], page))
    shown = context.shown(node, page.anchors.labels[node], block.needs(), pictures)
    return Fragment(
        captioned(node, context, content, caption, block.measured),
        shown._replace(note=next(iter(notes.values()))),
        numbers.assets,
        features=["charts"],
        chart=(chart, data),
    )


def _with_unicode(block: DataBlock, page: Page) -> DataBlock:
    """What may name a cell is left as it is if Unicode cannot write it."""
    settings = dict(block.settings)
    for key, typed in block.settings.items():
        if key not in COLUMN_OPTIONS or block.settings.get("kind") == "heatmap":
            with page.mistakes.at(block.line_of(key)):
                settings[key] = in_unicode(typed, key, is_strict=key not in ("alt", *COLUMN_OPTIONS))
    return block._replace(settings=settings, typed=in_unicode(block.typed, is_strict=False))


def _stills(views: list[View]) -> list[list[View]]:
    """Views that differ only in how much is revealed, or in their words, share a still."""
    groups: dict[tuple[int, str], list[View]] = {}
    for view in views:
        groups.setdefault((view.figure, view.marks), []).append(view)
    return list(groups.values())[: MAX_STILLS if len(groups) <= MAX_STILLS else 1]


def _summary(
    line: int,
    data: ChartData,
    figure_keys: list[str],
    drawings: Iterable[Drawing],
    sizes: list[tuple[int, int]],
) -> Chart:
    stills = []
    for index, (first, *_) in enumerate(data.stills):
        shown = figure_keys[first.figure], first.marks, data.cuts(index)
        stills.append(digest(repr(shown).encode()))
    series = list(dict.fromkeys(name for each in data.figures for name in each.series.values()))
    traces = sorted({name for each in drawings for name in each.traces})
    geometry = [view[:3] for view in data.views]
    key = digest(repr((figure_keys, geometry, sizes)).encode())
    return Chart(line, stills, series, traces, sizes, key)


def _sizes(block: DataBlock, drawings: Iterable[Drawing], context: Context) -> list[tuple[int, int]]:
    asked = block.setting("height", next(iter(context.states(block.needs().controls).values())))
    if asked is not None and not (is_number(asked) and 100 <= asked <= 2000):
        raise Mistake("'height' must be a number of pixels from 100 to 2000", block.line_of("height"))
    sizes = [
        (width, height_for([each.fits[index] for each in drawings], usual, asked and int(asked)))
        for index, (width, usual) in enumerate(zip(WIDTHS, HEIGHTS, strict=True))
    ]
    return sizes[:1] if context.narrow else sizes


def _box(number: int, sizes: list[tuple[int, int]], controls: list[int]) -> str:
    ratios = ";".join(f"--{name}:{w}/{h}" for name, (w, h) in zip(("narrow", "broad"), sizes, strict=False))
    kind = "plot" if len(sizes) > 1 else "plot narrow"
    hooks = f'data-chart="{number}" data-follows="{controls}"'
    return f'<div class="{kind}" {hooks} style="{ratios}">{placeholder(number)}</div>'


CHART = Block("chart", render, counter="Figure", fits_in_notes=False)

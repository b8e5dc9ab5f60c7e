"""A line chart of runs as they were logged: at uneven steps, with other metrics between, noisy and long.

Its rows are worked out afresh. Where more is drawn than one line for each series, the column `PART` says
which line each row belongs to, and the option `roles` says how each of those lines looks.
"""

from typing import Any, NamedTuple

import numpy

from measurepress.articles.blocks.chart.curves import Curve, averaged, beyond, joined, smoothed, thinned
from measurepress.articles.blocks.chart.logs import Log, Series
from measurepress.articles.blocks.chart.plot import MOST_POINTS, PART, amount_axis, is_on, place_axis
from measurepress.articles.blocks.chart.spread import (
    COUNT,
    MAX_ROWS,
    Statistics,
    Worked,
    mixed_runs,
    refuse_clashes,
    series_columns,
    too_many_rows,
)
from measurepress.articles.blocks.chart.text import label_text
from measurepress.articles.mistakes import Mistake
from measurepress.articles.values.rows import Rows
from measurepress.articles.values.runs import describe
from measurepress.measuring.imports.columns import Column, Columns

FEWEST_STRETCHES, MOST_STRETCHES = 150, 700  # into which a thinned line is cut; a wide chart has 700 pixels


class Line(NamedTuple):
    series: Series
    curve: Curve
    role: str  # "main", "raw", "alone" or "end"
    name: str = ""
    runs: int | None = None  # of a mean


def lines_of(
    table: Rows | Columns, used: list[str], options: dict[str, Any], wanted: Statistics
) -> Worked | None:
    """None if the rows are no curves, or can be drawn as they are."""
    place, given = options[place_axis(options)], options[amount_axis(options)]
    log = Log(table, list(dict.fromkeys([*used, wanted.spread] if wanted.spread else used)))
    names = given if isinstance(given, list) else [given]
    metrics = {name: values for name in names if (values := log.amounts(name)) is not None}
    x, is_scale = log.places(place)
    if len(metrics) < len(names) or (wanted.spread and not is_scale):
        return None
    chart = _Chart(log, used, options, wanted)
    every = log.series(x, metrics, series_columns(options), wanted.spread)
    curves = [curve for series in every for _, curve in series.runs]
    is_long = isinstance(table, Columns) and len(table) > MAX_ROWS
    if wanted.spread:
        lines = [line for series in every for line in chart.mean_lines(series)]
        return chart.worked(lines, can_thin=True, is_limited=is_long)
    do_rise = all((numpy.diff(curve.x) > 0).all() for curve in curves)
    if not do_rise and (wanted.smooth or is_long):  # the rows are refused, with the reason
        return None
    # Thinning looks at the line alone, and would lose the spikes of what is drawn around it.
    can_thin = do_rise and not any(key == "band" or key.startswith("error_") for key in options)
    points = sum(len(curve.x) for curve in curves)
    if not wanted.smooth and points == len(x) * len(names) and not (can_thin and points > MOST_POINTS):
        return None
    return chart.worked([line for series in every for line in chart.run_lines(series)], can_thin, is_long)


class _Chart:
    def __init__(self, log: Log, used: list[str], options: dict[str, Any], wanted: Statistics) -> None:
        self.log, self.options, self.wanted, self.say = log, options, wanted, wanted.say
        self.place, self.given = options[place_axis(options)], options[amount_axis(options)]
        self.is_wide = isinstance(self.given, list)
        self.carried = [name for name in used if name not in (self.given if self.is_wide else [self.given])]
        self.carried += [self.place] * (self.place not in self.carried)
        self.empty: list[str] = []  # the runs that each note names
        self.short: list[str] = []
        self.is_interpolated = False

    def run_lines(self, series: Series) -> list[Line]:
        ((_, raw),) = series.runs
        if not self.wanted.smooth:
            return [Line(series, raw, "main")]
        main = Line(series, smoothed(raw, self.wanted.smooth), "main", self.say("smoothed"))
        return [main, Line(series, raw, "raw", self.say("raw"))]

    def mean_lines(self, series: Series) -> list[Line]:
        """A mean is always over the same runs, so it covers only the stretch that all of them do."""
        say, runs, others = self.say, [], []
        for cell, logged in series.runs:
            name, raw = self.wanted.run_name(cell), self._in_order(logged)
            if not len(raw.x):
                self.empty.append(self._in_full(series, name))
                continue
            runs.append((name, smoothed(raw, self.wanted.smooth) if self.wanted.smooth else raw))
            if self.wanted.smooth:
                others.append(Line(series, raw, "raw", say("{run}, raw", run=name)))
        nothing = series.runs[0][1].taken([0])._replace(y=numpy.array([numpy.nan]))  # keeps it in the legend
        if not runs:
            return [Line(series, nothing, "main", say("mean"))]
        self._require_alike([run for _, run in runs])
        mean, last = (
            averaged([run for _, run in runs], self.wanted.uncertainty),
            max(r.x[-1] for _, r in runs),
        )
        for name, run in runs:
            self.is_interpolated |= not numpy.isin(mean.x, run.x, assume_unique=True).all()
            if stretches := beyond(run, mean):
                gap = stretches[0].taken([-1])._replace(y=nothing.y)
                alone = joined(stretches[0], gap, stretches[1]) if stretches[1:] else stretches[0]
                others.append(Line(series, alone, "alone", name))
            stride = run.x[-1] - run.x[-2] if len(run.x) > 1 else 0
            if run.x[-1] < last and run.x[-1] + stride <= last:  # or it is only logged at other steps
                others.append(Line(series, run.taken([-1]), "end", say("{run}, end", run=name)))
                (end,) = self._cells(self.place, run.rows[-1:])
                where = f"{self._label(self.place)} {label_text(end)}"
                self.short.append(say("{run} at {place}", run=self._in_full(series, name), place=where))
        return [Line(series, mean if len(mean.x) else nothing, "main", say("mean"), len(runs)), *others]

    def _in_order(self, logged: Curve) -> Curve:
        known = logged.without_gaps()
        if numpy.isnan(known.x).any():
            raise Mistake(f"some rows have no '{self.place}'; give them one, or leave them out")
        run = known.taken(numpy.argsort(known.x, kind="stable"))
        if not numpy.diff(run.x).all():
            raise mixed_runs(self.wanted.spread)
        if len(run.x) and ((run.x[0] < logged.x) & (logged.x < run.x[-1]) & numpy.isnan(logged.y)).any():
            self.is_interpolated = True
        return run

    def _require_alike(self, runs: list[Curve]) -> None:
        """A mean's point shows the other cells, such as its `text`, of any one run."""
        if len(self.carried) > len({self.place, *series_columns(self.options)}):
            rows = self.log.columns.taken(numpy.concatenate([run.rows for run in runs]))
            if len(rows.groups(self.carried)) > len(rows.groups([self.place])):
                raise mixed_runs(self.wanted.spread)

    def _in_full(self, series: Series, run: str) -> str:
        names = [self._label(series.metric)] * self.is_wide + [*map(label_text, series.cells.values())]
        return ", ".join([*names, run])

    def _label(self, column: str) -> str:
        return self.options.get("labels", {}).get(column) or column

    def _cells(self, name: str, rows: Any) -> list[Any]:
        return self.log.columns.by_name[name].taken(rows).cells()

    def worked(self, lines: list[Line], can_thin: bool, is_limited: bool) -> Worked:
        if all(numpy.isnan(line.curve.y).all() for line in lines):
            raise Mistake(f"no row has a value for '{lines[0].series.metric}'")
        lines.sort(key=lambda line: line.role != "main")  # Plotly puts a series' first line in the legend
        before = sum(len(line.curve.x) for line in lines)
        if can_thin and before > MOST_POINTS:
            stretches = min(max(MOST_POINTS // (4 * len(lines)), FEWEST_STRETCHES), MOST_STRETCHES)
            is_log = is_on(self.options, f"log_{place_axis(self.options)}")
            lines = [
                each._replace(curve=thinned(each.curve, stretches * (2 if each.runs else 1), is_log))
                for each in lines
            ]
        if is_limited and (after := sum(len(line.curve.x) for line in lines)) > MAX_ROWS:
            raise too_many_rows(after)
        options, made = self._options(lines)
        refuse_clashes(made, self.carried)
        rows = [row for line in lines for row in self._rows(line, options, made)]
        notes = self._notes(lines)
        if len(rows) < before:
            notes.append(
                self.say("Long lines are thinned to the highest and lowest points of each short stretch.")
            )
            options["is_thinned"] = True
        return Worked(rows, [*self.carried, *made], options, notes)

    def _options(self, lines: list[Line]) -> tuple[dict[str, Any], list[str]]:
        """And the columns that are not the table's own."""
        options, made = dict(self.options), [self.given]
        if self.is_wide:  # as Plotly names them
            free = [key for key in ("color", "line_dash") if not options.get(key)]
            if not free:
                raise Mistake(
                    "several columns as 'y' need 'color' or 'line_dash' to tell them apart; free one"
                )
            options |= {amount_axis(options): "value", free[0]: "variable"}
            made = ["variable", "value"]
        if self.wanted.spread:
            options |= self.wanted.band_options()
            made += self.wanted.ends
        if len({line.runs for line in lines} - {None}) > 1:
            made.append(COUNT)
        if any(line.role != "main" for line in lines):
            roles = {self._part(line): line.role for line in lines if line.role != "main"}
            labels = options.get("labels", {}) | {PART: self.say("Line")}
            options |= {"line_group": PART, "roles": list(map(list, roles.items())), "labels": labels}
            made.append(PART)
        return options, made

    def _part(self, line: Line) -> str:
        group = self.options.get("line_group")
        return f"{label_text(line.series.cells[group])}, {line.name}" if group else line.name

    def _rows(self, line: Line, options: dict[str, Any], made: list[str]) -> Rows:
        curve = line.curve
        columns = {name: self._cells(name, curve.rows) for name in self.carried}
        columns[options[amount_axis(options)]] = Column(curve.y).cells()
        if curve.low is not None and curve.high is not None:
            columns |= dict(
                zip(self.wanted.ends, (Column(curve.low).cells(), Column(curve.high).cells()), strict=True)
            )
        same = {"variable": self._label(line.series.metric), COUNT: line.runs, PART: self._part(line)}
        same = {name: cell for name, cell in same.items() if name in made}
        return [
            same | dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)
        ]

    def _notes(self, lines: list[Line]) -> list[str]:
        say, wanted, notes = self.say, self.wanted, []
        if wanted.spread:
            notes.append(describe(wanted.uncertainty, {line.runs for line in lines if line.runs}, say) + ".")
        elif wanted.smooth:
            notes.append(say("Each line is one run."))
        if wanted.smooth:
            weight = f"{wanted.smooth:g}"
            notes.append(
                say(
                    "Smoothed by a moving average of weight {weight}; the raw values are faint.",
                    weight=weight,
                )
            )
        if self.is_interpolated:
            notes.append(say("Where a run has no value between two of its own, one is interpolated."))
        if any(line.role == "alone" for line in lines):
            notes.append(say("The mean is drawn where all runs have values, and elsewhere each run alone."))
        if self.short:
            notes.append(say("× marks a run that ends early: {runs}.", runs=wanted.listed(self.short)))
        if self.empty:
            notes.append(say("Left out, for want of a value: {runs}.", runs=wanted.listed(self.empty)))
        return notes

"""Gives a log one row for each step."""

import re
from collections.abc import Callable
from typing import Any

import numpy
import pandas

from measurepress.measuring.imports.cells import Unreadable, is_numeric
from measurepress.measuring.imports.restarts import abandoned, main_records, remark

STEP = "step"
OTHER_STEPS = ("global_step", "trainer/global_step", "train/global_step", "_step")
RUN_NAME = re.compile(r"(?i)(.*[\W_])?(seed|run|fold|trial|repeat|replicate|rep|rank|version|id|name)")
MOMENT = re.compile(r"\d:\d\d|\d{4}-\d\d-\d\d")
EXTREME = re.compile(r"__(MIN|MAX)$")


def with_step(frame: Any) -> Any:
    """Calls the column of steps `step`, and turns a W&B panel's columns for each run into rows."""
    if STEP not in frame:
        frame = frame.rename(columns={name: STEP for name in frame if name.lower() == STEP})
    if _is_panel(list(frame)):
        frame = _from_panel(frame)
    if STEP not in frame and (other := next((name for name in OTHER_STEPS if name in frame), None)):
        frame = frame.assign(step=frame[other])
    return frame


def _is_panel(names: list[str]) -> bool:
    """Its columns are the x axis, and for each run "run - metric", mostly with its __MIN and __MAX."""
    has_extremes = any(f"{name}__MIN" in names for name in names)
    return has_extremes or (names[:1] == [STEP] and len(names) > 1 and all(" - " in n for n in names[1:]))


def _from_panel(frame: Any) -> Any:
    names = [name for name in frame if " - " in name] or list(frame)[1:]  # A lone run may have no name.
    shared = {name: frame[name] for name in frame if name not in names}
    runs: dict[str, dict[str, Any]] = {}
    for name in names:
        run, _, metric = name.rpartition(" - ")
        mean = EXTREME.sub("", name)
        is_repeat = mean != name and mean in frame and frame[name].equals(frame[mean])
        if not is_repeat and not metric.startswith("_step"):  # They differ where a line is a group's mean.
            runs.setdefault(run, {})[metric] = frame[name]
    parts = []
    for run, metrics in runs.items():
        columns = ({"run": run} if run else {}) | metrics | shared
        parts.append(pandas.DataFrame(columns).dropna(how="all", subset=list(metrics)))
    return pandas.concat(parts, ignore_index=True) if parts else frame


def is_log(frame: Any) -> bool:
    """Steps are counted. A `step` of 0.1 is a setting."""
    steps = frame[STEP].dropna() if STEP in frame and is_numeric(frame[STEP]) else None
    return steps is not None and len(steps) > 0 and bool((steps % 1 == 0).all())


def joined(pieces: dict[str, Any]) -> Any:
    """The files of one run, in the order in which it must have written them."""
    if len(pieces) > 1 and all(map(is_log, pieces.values())):
        starts: dict[Any, tuple[str, Any]] = {}
        spans = {}
        for name, frame in pieces.items():
            logged = frame[frame[STEP].notna()]
            main = logged[main_records(logged[STEP].to_numpy(), _kinds(logged))]
            start, _ = spans[name] = main[STEP].min(), main[STEP].max()
            first = main[main[STEP] == start]
            other, others_first = starts.setdefault(start, (name, first))
            both = pandas.concat([others_first, first])
            if other != name and _replaced(both, [*_telling_columns(both), STEP]):
                advice = "put a {name} in the path where they differ"
                raise Unreadable(f"{other} and {name} start at one step, so they are two runs; {advice}")
        pieces = {name: pieces[name] for name in sorted(spans, key=spans.__getitem__)}
    return pandas.concat(pieces.values(), ignore_index=True)


def by_step(frame: Any, say: Callable[[str], None]) -> Any:
    """Rows of one step become one, in which the later value of each metric wins."""
    if not is_log(frame) or (frame[STEP].is_monotonic_increasing and frame[STEP].is_unique):
        return frame
    stepless, logged = frame[frame[STEP].isna()], frame[frame[STEP].notna()]
    keys = _telling_columns(logged)
    replaced = _replaced(logged, [*keys, STEP])
    if replaced and _are_results(frame, keys):
        return frame
    steps = logged[STEP].to_numpy()
    runs = logged.groupby(keys, sort=False).ngroup().to_numpy() if keys else numpy.zeros(len(logged))
    kept = numpy.ones(len(logged), bool)
    if replaced:
        _refuse_unnamed_runs(logged, keys)
        kinds = _kinds(logged)
        for places in logged.groupby(runs).indices.values():
            kept[places] = ~abandoned(steps[places], kinds[places])
        say(remark(replaced, steps[~kept], steps[kept]))
    merged = _merged(logged[kept], runs[kept])
    if not len(stepless):
        return merged
    # The settings that open a run's file, and the summary that closes it, belong with its final values.
    ending = pandas.concat([merged.tail(1), stepless])
    if runs.any() or (ending.map(repr, na_action="ignore").nunique() > 1).any():
        return pandas.concat([merged, stepless], ignore_index=True)
    return pandas.concat([merged[:-1], ending.groupby(numpy.zeros(len(ending))).last()], ignore_index=True)


def _merged(frame: Any, runs: Any) -> Any:
    """Each run's steps rise. Its rows keep their turns in the file, since a label may only mark a phase."""
    keys = [runs, frame[STEP].to_numpy()]
    turns = pandas.Series(numpy.arange(len(frame))).groupby(keys).first()
    in_turn = turns.to_numpy()[numpy.lexsort([turns, turns.index.codes[0]])]
    return frame.groupby(keys).last().iloc[in_turn.argsort()].reset_index(drop=True)


def _kinds(frame: Any) -> Any:
    """A number for each row, which is the same for those that fill the same columns."""
    return pandas.util.hash_pandas_object(frame.notna(), index=False).to_numpy()


def _refuse_unnamed_runs(frame: Any, keys: list[str]) -> None:
    """A spreadsheet may name a method only in the first of its rows."""
    start = frame[frame[STEP] == frame[STEP].min()]
    for name in frame.columns[frame.isna().any()]:
        is_label = RUN_NAME.fullmatch(name) or not is_numeric(frame[name])
        if is_label and start.duplicated([*keys, STEP]).any() and start[name].dropna().map(str).nunique() > 1:
            raise Unreadable(f"some rows have no '{name}', so its runs cannot be told apart; fill them in")


def _telling_columns(frame: Any) -> list[str]:
    """Those that tell apart the runs of a file which holds several, such as a method and a seed."""
    at_start = frame[STEP] == frame[STEP].min()
    filled = [name for name in frame if name != STEP and frame[name].notna().all()]
    return [name for name in filled if _tells_runs_apart(name, frame[name], at_start, len(frame.columns))]


def _tells_runs_apart(name: str, cells: Any, at_start: Any, width: int) -> bool:
    if not is_numeric(cells) and any(isinstance(cell, list | dict | numpy.ndarray) for cell in cells):
        return False
    if is_numeric(cells):
        is_name = RUN_NAME.fullmatch(name) and (cells % 1 == 0).all()
    else:
        is_name = RUN_NAME.fullmatch(name) or not MOMENT.search(str(cells.iloc[0]))
    # A setting, such as a learning rate, differs between the runs from their start and then stays.
    settings = cells[at_start].unique()
    stays = len(settings) * 2 <= cells.isin(settings).sum() > len(cells) / 2
    return bool(is_name or (len(settings) > 1 and stays and width > 2))


def _are_results(frame: Any, keys: list[str]) -> bool:
    """A table such as lr,step,acc has a full row for each run, which the columns before its step name."""
    settings = list(frame.columns[: frame.columns.get_loc(STEP)])
    if not settings or frame.isna().any(axis=None) or frame[settings].astype(str).duplicated().any():
        return False
    rises = (frame.groupby(keys)[STEP] if keys else frame[STEP]).diff().dropna() > 0
    return bool(rises.mean() < 0.7)  # A log's steps nearly always do.


def _replaced(frame: Any, keys: list[str]) -> int:
    """How many steps have two different values of one metric."""
    repeated = frame[frame.duplicated(keys, keep=False)]
    metrics = [name for name in frame if name not in keys and is_numeric(frame[name])]
    groups = repeated.groupby(keys, sort=False)[metrics]
    return int((groups.min() < groups.max()).any(axis=1).sum()) if metrics else 0


def narrowed(frame: Any, wanted: list[str]) -> Any:
    """A log keeps what says where in which run a row stands, and only the steps that have a wanted value."""
    if not is_log(frame):
        return frame[[name for name in frame if name in wanted]]
    naming = [name for name in _telling_columns(frame) if name == "run" or frame[name].nunique() > 1]
    frame = frame[[name for name in frame if name in (*wanted, *naming, STEP)]]
    has_value = frame.drop(columns=[*naming, STEP]).notna().any(axis=1)
    is_first = ~frame.duplicated(naming) if naming else numpy.arange(len(frame)) == 0
    # A run without any such value keeps one row, so that a page can say that it is missing.
    runs = [frame[name] for name in naming] or numpy.zeros(len(frame))
    return frame[has_value | (is_first & ~has_value.groupby(runs).transform("any"))]

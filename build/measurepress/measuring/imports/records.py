"""JSON Lines, JSON with Hugging Face's trainer_state.json, and Parquet."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas

from measurepress.measuring.imports.cells import NOT_A_NUMBER, Unreadable, is_numeric
from measurepress.measuring.imports.numerals import COUNTER, OddCell, as_numbers

BATCH = 100_000  # Records take far more memory than the frame that they become.
_parse = json.JSONDecoder(parse_constant=lambda word: NOT_A_NUMBER).decode


def read_json_lines(text: str, say: Callable[[str], None]) -> Any:
    if text.lstrip().startswith("["):
        return read_json(text, say)
    lines, frames = text.split("\n"), []
    for start in range(0, len(lines), BATCH):
        records = []
        for number, line in enumerate(lines[start : start + BATCH], start + 1):
            try:
                records.append(record := _parse(line))
            except ValueError as error:
                if line.strip() and number < len(lines):
                    raise Unreadable(f"this line is not JSON: {_reason(error)}; mend it", number) from None
                if line.strip():
                    say("its last line is unfinished, so it is left out")
                continue
            if type(record) is not dict:
                raise Unreadable('each line must be one record, such as {"step": 1, "loss": 2.3}', number)
        frames += [_frame_of(records)] if records else []
    return _with_numbers(pandas.concat(frames, ignore_index=True)) if frames else pandas.DataFrame()


def read_json(text: str, say: Callable[[str], None]) -> Any:
    try:
        document = _parse(text)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and text.lstrip().startswith("{"):
            return read_json_lines(text, say)
        advice = "mend it, or if it is being written, try again"
        raise Unreadable(f"this is not JSON: {_reason(error)}; {advice}", error.lineno) from None
    if isinstance(document, dict):
        document = document.get("log_history", _as_records(document))
    if not isinstance(document, list) or not all(isinstance(record, dict) for record in document):
        raise Unreadable(
            'this JSON is not a table; give a list of records, such as [{"step": 1, "loss": 2.3}]'
        )
    return _with_numbers(_frame_of(document))


def _as_records(group: dict[str, Any]) -> list[dict[str, Any]]:
    """Either columns of one length, or the one record of a run's final results."""
    lengths = {len(cells) if isinstance(cells, list) else -1 for cells in group.values()}
    if len(lengths) > 1 or -1 in lengths:
        return [group]
    return [dict(zip(group, cells, strict=True)) for cells in zip(*group.values(), strict=True)]


def _frame_of(records: list[dict[str, Any]]) -> Any:
    """A group within a record gives columns such as "train/loss"."""
    frame = pandas.DataFrame(records)
    if any(isinstance(cell, dict) for _, cells in frame.select_dtypes(include="O").items() for cell in cells):
        return pandas.DataFrame(list(map(_flat, records)))
    return frame


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, cell in record.items():
        flat |= _flat(cell, f"{prefix}{name}/") if isinstance(cell, dict) else {prefix + name: cell}
    return flat


def _with_numbers(frame: Any) -> Any:
    """Loggers write "NaN" and "0.25" in quotes too. Outside a log, a column that is all in quotes is text."""
    is_log = any(map(COUNTER.fullmatch, frame))
    for name, cells in frame.items():
        if not is_numeric(cells) and (is_log or any(type(cell) in (int, float) for cell in cells)):
            try:
                numbers = as_numbers(cells, name)
            except OddCell as odd:
                raise Unreadable(odd.message) from None
            frame[name] = cells if numbers is None else numbers
    return frame


def _reason(error: ValueError) -> str:
    message: str = getattr(error, "msg", str(error))
    return message[0].lower() + message[1:].removesuffix(" at").removesuffix(" starting")


def count_parquet(file: Path) -> int:
    return int(_parquet(file).metadata.num_rows)


def read_parquet(file: Path) -> Any:
    import pyarrow

    try:
        table = _parquet(file).read().flatten()
    except (pyarrow.ArrowException, OSError) as error:
        raise Unreadable(f"this Parquet file is damaged: {error}") from None
    columns = {}
    for name, column in zip(table.column_names, table.columns, strict=True):
        if pyarrow.types.is_integer(column.type) or pyarrow.types.is_floating(column.type):
            cells = pandas.Series(column.to_numpy())
            columns[name] = cells.mask(cells.isna() & column.is_valid().to_numpy(), NOT_A_NUMBER)
        elif pyarrow.types.is_decimal(column.type):
            columns[name] = pandas.Series(column.to_pylist(), dtype=float)
        else:
            columns[name] = column.to_pandas().astype(object)
    frame = pandas.DataFrame(columns)
    return frame.drop(columns=[name for name in frame if _is_row_number(name, frame[name])])


def _is_row_number(name: str, column: Any) -> bool:
    """What pandas saves of a frame that was filtered or sorted."""
    return name.startswith("__index_level_") and column.dtype.kind in "iu"


def _parquet(file: Path) -> Any:
    import pyarrow.parquet

    try:
        return pyarrow.parquet.ParquetFile(file)
    except pyarrow.ArrowException:
        raise Unreadable("this is not a whole Parquet file; if it is being written, try again") from None

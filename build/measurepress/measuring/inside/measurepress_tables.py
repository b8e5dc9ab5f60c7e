"""Data frames and series of pandas, Polars and Arrow as plain rows, with their labels."""

from typing import Any

from measurepress_files import BadResult

COUNTS = ("count", "proportion")  # as value_counts names its result


def is_table(value: Any) -> bool:
    return any(hasattr(type(value), name) for name in ("iloc", "to_dicts", "to_pylist", "to_frame"))


def sample_of_table(table: Any, size: int) -> Any:
    step = max(len(table) // size, 1)
    return table.iloc[::step] if hasattr(table, "iloc") else table[::step]


def plain_table(table: Any) -> Any:
    if hasattr(table, "iloc"):
        return _pandas_series(table) if table.ndim == 1 else _pandas_rows(table)
    convert = next(
        getattr(table, name) for name in ("to_dicts", "to_pylist", "to_list") if hasattr(table, name)
    )
    return convert()


def _numbers_rows(index: Any) -> bool:
    """An index of whole numbers with no name is what is left of the row numbers after a filter or a sort."""
    return index.nlevels == 1 and index.name is None and (index.dtype.kind in "iu" or index.empty)


def _pandas_series(series: Any) -> Any:
    index = series.index
    if _numbers_rows(index) and series.name not in COUNTS:
        is_column = series.name is not None
        if is_column or sorted(index) == list(range(len(index))):
            return _pandas_cells(series)
    if index.nlevels == 1 and index.is_unique and not index.hasnans:
        return dict(zip(_pandas_cells(index.to_series()), _pandas_cells(series), strict=True))
    return _pandas_rows(series.to_frame(series.name or "value"))


def _pandas_rows(frame: Any) -> list[dict[Any, Any]]:
    if not _numbers_rows(frame.index):
        repeated = [name for name in frame.index.names if name in frame.columns]
        frame = frame.reset_index(repeated, drop=True) if repeated else frame
        frame = frame if repeated and _numbers_rows(frame.index) else frame.reset_index()
    names = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else name for name in frame.columns]
    if len(set(names)) < len(names):
        raise BadResult(f"a data frame has two columns named {max(names, key=names.count)!r}; rename one")
    columns = [_pandas_cells(column) for _, column in frame.items()]
    return [dict(zip(names, cells, strict=True)) for cells in zip(*columns, strict=True)]


def _pandas_cells(column: Any) -> list[Any]:
    from pandas import Interval, Period

    missing = column.isna().tolist()
    if str(column.dtype) in ("float16", "float32"):
        column = column.astype(str).astype(float)  # 0.1, not 0.10000000149
    cells = column.tolist()
    if column.dtype.kind == "O":
        cells = [str(cell) if isinstance(cell, Interval | Period) else cell for cell in cells]
    return [None if gone else cell for cell, gone in zip(cells, missing, strict=True)]

"""How what one construct shows differs between two versions, in every state of the controls."""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from measurepress.articles.article import Cells, Content, Picture, When
from measurepress.changes.pairing import Key, pair_up, pairs

States = dict[When, Content]
LABELS = 3  # the cells by which a row is named
MAX_KEY_WIDTH = 4


class Line(NamedTuple):
    """A row, or a column with its heading."""

    number: int
    cells: list[str]


SAME_COLUMN: tuple[Key[Line], ...] = (
    lambda column: column.cells[0],
    lambda column: tuple(column.cells[1:]),
    lambda column: column.number,
)


class Difference(NamedTuple):
    """A side is None where there is nothing."""

    old: str | None
    new: str | None
    part: str = ""  # in our words, such as "row 2"
    names: tuple[str, ...] = ()  # in the article's: cells of that row
    column: str = ""


def differences(old: States, new: States) -> Iterator[tuple[When, Difference]]:
    for when, then, now in aligned(old, new):
        if then != now:
            yield from ((when, difference) for difference in _between(then, now))


def aligned(old: States, new: States) -> list[tuple[When, Content | None, Content | None]]:
    """One side may follow controls that the other does not, or follow the same under other names."""
    old_names, new_names = ({name for when in side for name, _ in when} for side in (old, new))
    if old_names > new_names:
        return [(when, then, now) for when, now, then in aligned(new, old)]

    def key(when: When) -> object:
        if old_names <= new_names:
            return frozenset(each for each in when if each[0] in old_names)
        return tuple(word for _, word in when)

    earlier, reached = {key(when): content for when, content in old.items()}, set(map(key, new))
    gone = [(when, content, None) for when, content in old.items() if key(when) not in reached]
    return [*((when, earlier.get(key(when)), content) for when, content in new.items()), *gone]


def _between(then: Content | None, now: Content | None) -> Iterator[Difference]:
    if isinstance(then, Picture) or isinstance(now, Picture):
        yield from _pictures(then, now)
    elif isinstance(then, list) or isinstance(now, list):
        yield from _tables(_cells(then), _cells(now))
    elif then and now and "\n" in then and "\n" in now:
        yield from _line_by_line(then, now)
    else:
        yield Difference(then, now)


def _line_by_line(then: str, now: str) -> Iterator[Difference]:
    """Of a long text, such as what a notebook's cell printed."""
    for number, (old, new) in enumerate(zip_longest(then.split("\n"), now.split("\n")), 1):
        if old != new:
            yield Difference(old, new, f"line {number}")


def _cells(content: Content | None) -> Cells:
    if isinstance(content, Picture):
        return content.cells
    return content if isinstance(content, list) else []


def _pictures(then: Content | None, now: Content | None) -> Iterator[Difference]:
    has_cells = bool(_cells(then) and _cells(now))
    found = list(_tables(_cells(then), _cells(now))) if has_cells else []
    keys = [f"drawing {side.key[:8]}" if isinstance(side, Picture) else None for side in (then, now)]
    yield from found or [Difference(keys[0], keys[1], "its options or further digits" if has_cells else "")]


def _tables(old: Cells, new: Cells) -> Iterator[Difference]:
    if not old or not new:
        yield from (_whole_row(row if old else None, row if new else None) for row in _rows(old or new))
        return
    old_columns, new_columns = _columns(old), _columns(new)
    origins = pair_up(old_columns, new_columns, SAME_COLUMN, _texts)
    for then, now in pairs(old_columns, new_columns, origins):
        if not then or not now:
            yield _whole_column(then, now)
        elif then.cells[0] != now.cells[0]:
            yield Difference(then.cells[0], now.cells[0], f"heading {now.number}")
    if _is_reordered(origins):
        yield Difference(", ".join(old[0]), ", ".join(new[0]), "the order of the columns")
    if origins:
        yield from _cell_by_cell(_only(old, origins.values()), _only(new, origins))


def _cell_by_cell(old: Cells, new: Cells) -> Iterator[Difference]:
    """Of two tables with the same columns."""
    old_rows, new_rows, headings = _rows(old), _rows(new), new[0]
    starts = [partial(_start, width) for width in range(_key_width(old, new), 0, -1)]
    origins = pair_up(old_rows, new_rows, [*starts, lambda row: row.number], _texts)
    for then, now in pairs(old_rows, new_rows, origins):
        if not then or not now:
            yield _whole_row(then, now)
        elif then.cells != now.cells:
            cells = list(zip(headings, then.cells, now.cells, strict=True))
            names = tuple(before for _, before, after in cells if before and before == after)[:LABELS]
            for heading, before, after in cells:
                if before != after:
                    yield Difference(before, after, f"row {now.number}", names, heading)
    if _is_reordered(origins):
        orders = [", ".join(row[0] for row in side[1:]) for side in (old, new)]
        yield Difference(orders[0], orders[1], "the order of the rows")


def _key_width(old: Cells, new: Cells) -> int:
    """How many of the first columns tell the rows apart. The last is taken to be what was measured."""
    most = max(min(len(new[0]) - 1, MAX_KEY_WIDTH), 1)
    for width in range(1, most):
        if all(len({tuple(row[:width]) for row in side}) == len(side) for side in (old, new)):
            return width
    return most


def _whole_row(then: Line | None, now: Line | None) -> Difference:
    old, new = ("; ".join(side.cells) if side else None for side in (then, now))
    return Difference(old, new, f"row {next(side.number for side in (now, then) if side)}")


def _whole_column(then: Line | None, now: Line | None) -> Difference:
    old, new = (", ".join(side.cells[1:]) if side else None for side in (then, now))
    return Difference(
        old, new, "the whole column", column=next(side.cells[0] for side in (now, then) if side)
    )


def _is_reordered(origins: dict[int, int]) -> bool:
    return list(origins.values()) != sorted(origins.values())


def _only(table: Cells, columns: Collection[int]) -> Cells:
    return [[row[at] for at in columns] for row in table]


def _rows(table: Cells) -> list[Line]:
    return [Line(number, cells) for number, cells in enumerate(table[1:], 1)]


def _columns(table: Cells) -> list[Line]:
    return [Line(number, list(cells)) for number, cells in enumerate(zip(*table, strict=True), 1)]


def _start(width: int, line: Line) -> tuple[str, ...]:
    return tuple(line.cells[:width])


def _texts(line: Line) -> tuple[str, ...]:
    return tuple(line.cells)

"""What a table shows."""

from collections.abc import Collection, Sequence


class Grid(list[list[str]]):
    """The text of its cells, row by row, with the headings first."""

    def __init__(
        self,
        cells: list[list[str]],
        numeric: Sequence[bool],
        groups: Sequence[str] = (),
        bold: Collection[tuple[int, int]] = (),
        note: str = "",
    ) -> None:
        super().__init__(cells)
        self.numeric = numeric  # for each column
        self.groups = groups  # with `across`, the heading above each column's own, or "" where it has none
        self.bold = bold  # the row and column of each best cell; the headings are row 0
        self.note = note  # what ± and bold mean, in whole sentences

"""Which row of a table names its columns."""

from collections.abc import Sequence
from itertools import chain
from statistics import fmean
from typing import NamedTuple

from inference.formats.plumbing.columns import id_candidates, text_candidates
from inference.formats.plumbing.report import ReadOptions

# How far down the header may be, under titles and empty rows.
HEADER_ROWS = 30
# Empty rows are not counted among those, so its number may be as high as that of a sheet's last row.
MAX_HEADER_ROW = 2**20


class Row(NamedTuple):
    """`number` is the one that a spreadsheet shows beside it."""

    place: str
    number: int
    cells: Sequence[str]

    @property
    def width(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())

    @property
    def reach(self) -> int:
        """The number of cells up to the last that holds anything."""
        return max((number for number, cell in enumerate(self.cells, 1) if cell.strip()), default=0)


def find_header(rows: Sequence[Row], options: ReadOptions) -> Row | None:
    """The chosen row, or else the one that names a text column.

    A title may have “Report” in it and a cell may say “text”, so the surest signs come first.
    """
    if options.header_row is not None:
        return next((row for row in rows if row.number == options.header_row), None)
    chosen = options.text_column
    named = [index for index, row in enumerate(rows) if text_candidates(row.cells, chosen)]
    exact = [index for index in named if text_candidates(rows[index].cells, chosen or "text")]

    def widest_yet(index: int) -> bool:
        above = max((row.width for row in rows[:index]), default=0)
        return rows[index].width > above or above == 1

    def spans_the_rest(index: int) -> bool:
        return all(row.reach <= rows[index].reach for row in rows[index + 1 : index + 3])

    def length_below(index: int) -> float:
        """Texts are longer than ids and dates, so the true header is the one with long cells under its name."""
        cells = rows[index].cells
        column = cells.index(text_candidates(cells, chosen)[0])
        return fmean([len(row.cells[column]) for row in rows[index + 1 :] if column < len(row.cells)] or [0])

    widest = max((row.width for row in rows), default=0)
    likely = [index for index in named if rows[index].width >= min(widest, 2) and spans_the_rest(index)]
    by_sureness = chain(
        (index for index in named if id_candidates(rows[index].cells, None)),
        filter(widest_yet, exact),
        sorted(likely, key=length_below, reverse=True) if any(map(widest_yet, likely)) else (),
        exact if chosen else (),
    )
    return next((rows[index] for index in by_sureness), None)


def likeliest_header(rows: Sequence[Row]) -> Row:
    """Where no row names a text column: the one whose names are offered for choice. pandas leaves the first blank."""
    widest = max(row.width for row in rows)
    with_an_id = (row for row in rows if row.width > 1 and id_candidates(row.cells, None))
    return next(chain(with_an_id, (row for row in rows if row.width + (not row.cells[0].strip()) >= widest)))

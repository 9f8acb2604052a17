"""Tables with a document in each row: finding the header, and reading what is under it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from inference.errors import InputError
from inference.formats.plain_text import add_text, unify_line_ends
from inference.formats.plumbing.columns import choose, id_candidates, text_candidates
from inference.formats.plumbing.report import ImportReport

# How far down the header may be, under titles and empty rows.
HEADER_ROWS = 30
_EXCEL_ERRORS = {"#NAME?", "#VALUE!", "#REF!", "#N/A"}
_EXCEL_CHARACTERS = 32_767


class Row(NamedTuple):
    place: str
    cells: Sequence[str]

    @property
    def width(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())

    @property
    def reach(self) -> int:
        """The number of cells up to the last that holds anything."""
        return max((number for number, cell in enumerate(self.cells, 1) if cell.strip()), default=0)


def find_header(rows: Sequence[Row], chosen: str | None) -> int | None:
    """The row that names a text column. A title may have “Report” in it and a cell may say “text”, so surest first."""
    named = [index for index, row in enumerate(rows) if text_candidates(row.cells, chosen)]
    exact = [index for index in named if text_candidates(rows[index].cells, chosen or "text")]

    def widest_yet(index: int) -> bool:
        above = max((row.width for row in rows[:index]), default=0)
        return rows[index].width > above or above == 1

    def spans_the_rest(index: int) -> bool:
        return rows[index].width > 1 and all(row.reach <= rows[index].reach for row in rows[index + 1 : index + 3])

    by_sureness = chain(
        (index for index in named if id_candidates(rows[index].cells, None)),
        filter(widest_yet, exact),
        (index for index in named if widest_yet(index) and spans_the_rest(index)),
        exact if chosen else (),
    )
    return next(by_sureness, None)


def read_table(rows: Iterable[Row], default_ids: Iterator[str], report: ImportReport, *, ragged: bool = False) -> None:
    """`default_ids` serve where there is no id column. In a `ragged` format, rows end at their last value."""
    rows = (row for row in rows if row.width)
    top = list(islice(rows, HEADER_ROWS))
    if not top:
        raise InputError("it is empty")
    found = find_header(top, report.options.text_column)
    # Failing that, the first of the widest rows is the likeliest, and its names are offered for choice.
    position = max(range(len(top)), key=lambda index: top[index].width) if found is None else found
    header = top[position]
    names = _names(header.cells)
    text_name, id_name = choose(names, report)
    if len(text_candidates([cell.strip() for cell in header.cells], text_name)) > 1:
        raise InputError(f"two columns are named “{text_name}”; rename one")
    fewest_cells = 0 if ragged else header.reach
    for row in chain(top[position + 1 :], rows):
        # Files that were joined end to end repeat their header, and perhaps their byte order mark.
        if row.cells[1:] == header.cells[1:] and row.cells[0].lstrip("\ufeff") == header.cells[0]:
            continue
        if len(row.cells) < fewest_cells:
            report.warn(row.place, "it has fewer cells than the header; a text with a line break in it needs quotes")
        with report.attempt(row.place):
            default_id = next(default_ids)
            if any(cell.strip() for cell in row.cells[len(names) :]):
                raise InputError(
                    f"it has more cells than the header's {len(names)}; a text with a separator in it needs quotes"
                )
            fields = {name: unify_line_ends(cell).strip() for name, cell in zip(names, row.cells, strict=False)}
            text, identifier = fields.pop(text_name, ""), fields.pop(id_name, "") if id_name else default_id
            _check_survived_excel(text, row.place, report)
            add_text(identifier, text, {name: value for name, value in fields.items() if value}, row.place, report)


def _check_survived_excel(text: str, place: str, report: ImportReport) -> None:
    if text in _EXCEL_ERRORS:
        raise InputError(
            f"the text is {text}, an Excel error; Excel takes a text that begins with - or = for a formula"
        )
    if len(text) == _EXCEL_CHARACTERS:
        report.warn(place, f"the text has {_EXCEL_CHARACTERS:,} characters, where Excel cuts a longer one short")


def _names(cells: Sequence[str]) -> list[str]:
    """A distinct name for each column."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = cell.strip() or f"column {number}"
        names[f"{name} (column {number})" if name in names else name] = None
    return list(names)

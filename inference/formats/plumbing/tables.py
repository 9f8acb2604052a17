"""Tables with a document in each row."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice

from inference.errors import InputError
from inference.formats.plain_text import add_text, unify_line_ends
from inference.formats.plumbing.checks import printable
from inference.formats.plumbing.columns import choose, listed, text_candidates
from inference.formats.plumbing.headers import HEADER_ROWS, Row, find_header, likeliest_header
from inference.formats.plumbing.report import LISTED_FILES, Grid, ImportReport

_EXCEL_ERRORS = {"#NAME?", "#VALUE!", "#REF!", "#N/A"}
_EXCEL_CHARACTERS = 32_767
_GRID_COLUMNS, _GRID_CHARACTERS = 200, 120


def read_table(
    rows: Iterable[Row],
    default_ids: Iterator[str],
    report: ImportReport,
    *,
    sheet: str = "",
    hidden_columns: Collection[int] = (),
) -> None:
    """`default_ids` serve where there is no id column. The rows of a `sheet` end at their last value."""
    rows = (row for row in rows if row.width)
    top = list(islice(rows, HEADER_ROWS))
    if not top:
        raise InputError("it is empty")
    header = _header(top, sheet, report)
    names = _names(header.cells)
    text_name, id_name = choose(names, report)
    if len(text_candidates([cell.strip() for cell in header.cells], text_name)) > 1:
        raise InputError(f"two columns are named “{text_name}”; rename one")
    unseen = [name for index, name in enumerate(names) if index in hidden_columns and name not in (text_name, id_name)]
    if unseen:
        report.warn(header.place, f"hidden columns are left out: {listed(unseen, ', ')}")
    kept, fewest_cells = set(names).difference(unseen), 0 if sheet else header.reach
    for row in chain((row for row in top if row.number > header.number), rows):
        # Files that were joined end to end repeat their header, and perhaps their byte order mark.
        if row.cells[1:] == header.cells[1:] and row.cells[0].lstrip("\ufeff") == header.cells[0]:
            continue
        if len(row.cells) < fewest_cells:
            report.warn(row.place, "it has fewer cells than the header; a text with a line break in it needs quotes")
        with report.attempt(row.place):
            default_id = next(default_ids)
            if any(cell.strip() for cell in row.cells[len(names) :]):
                advice = "give each column a name" if sheet else "a text with a separator in it needs quotes"
                raise InputError(f"it has more cells than the header's {len(names)}; {advice}")
            cells = zip(names, row.cells, strict=False)
            fields = {name: unify_line_ends(cell).strip() for name, cell in cells if name in kept}
            if not (text := fields.pop(text_name, "")):
                report.warn(row.place, f"it has nothing under “{text_name}”, so it is left out")
                continue
            _check_survived_excel(text, row.place, report)
            identifier = fields.pop(id_name, "") if id_name else report.serial_id(default_id)
            add_text(identifier, text, {name: value for name, value in fields.items() if value}, row.place, report)


def _header(top: list[Row], sheet: str, report: ImportReport) -> Row:
    """The header, which is blank for a table that has none. The top of the table is noted for the preview."""
    chosen = report.options.header_row
    blank = Row(top[0].place, 0, [""] * max(row.reach for row in top))
    header = blank if chosen == 0 else find_header(top, report.options) or likeliest_header(top)
    if report.file.grid is None and len(report.files) <= LISTED_FILES:
        shown = {row.number: [printable(cell[:_GRID_CHARACTERS]) for cell in row.cells[:_GRID_COLUMNS]] for row in top}
        report.file.grid = Grid(sheet, header.number, list(shown.items()))
    if chosen is not None and header.number != chosen:
        raise InputError(
            f"row {chosen} cannot be the header: it is empty, hidden, or not among the first {HEADER_ROWS}"
        )
    # A title is narrower than its table. Rows as wide as the header may be documents.
    above = [row for row in top if row.number < header.number and row.width >= header.width]
    if above and chosen is None:
        advice = f"it is above the header in row {header.number}, so it is left out"
        for row in above:
            report.warn(row.place, f"{advice}; if that is wrong, choose the header row (--header-row)")
    return header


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
        while name in names:
            name = f"{name} (column {number})"
        names[name] = None
    return list(names)

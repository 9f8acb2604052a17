"""Excel workbooks."""

import datetime
import io
import warnings
from collections.abc import Iterator
from itertools import count, islice
from typing import Any

from inference import limits
from inference.errors import InputError
from inference.formats.plumbing.office import check_unpacked_size, opening
from inference.formats.plumbing.report import ImportReport
from inference.formats.plumbing.sources import Source
from inference.formats.plumbing.tables import HEADER_ROWS, Row, find_header, read_table

_EXCEL_ROWS = 2**20


def read(source: Source, report: ImportReport) -> None:
    """Every visible sheet that has a text column."""
    import openpyxl

    check_unpacked_size(source, report, limits.MAX_EXCEL_BYTES)
    # They are about styles and other features that play no part here.
    warnings.filterwarnings("ignore", module="openpyxl")
    with opening("an Excel workbook"):
        workbook = openpyxl.load_workbook(io.BytesIO(source.read()), read_only=True, data_only=True)
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    tops = {sheet: list(islice(_rows(sheet, source.name), HEADER_ROWS)) for sheet in sheets}
    filled = [sheet for sheet in sheets if tops[sheet]]
    if len(sheets) < len(workbook.worksheets):
        report.warn(source.name, "its hidden sheets are ignored")
    if not filled:
        raise InputError("it is empty")
    tables = [sheet for sheet in filled if find_header(tops[sheet], report.options.text_column) is not None]
    default_ids = (f"{source.stem}-{number}" for number in count(1))
    for sheet in filled:
        place = f"{source.name}, sheet “{sheet.title}”"
        if sheet in tables or not tables:
            with report.attempt(place):
                read_table(_rows(sheet, source.name), default_ids, report, ragged=True)
        else:
            report.warn(place, "it has no text column, so it is ignored")


def _rows(sheet: Any, name: str) -> Iterator[Row]:
    """The rows that hold anything."""
    from openpyxl.utils.escape import unescape

    # Some programs state a size for the sheet that is wrong, and rows would be lost or invented.
    sheet.reset_dimensions()
    cells = 0
    with opening("an Excel workbook"):
        for number, values in enumerate(islice(sheet.iter_rows(values_only=True), _EXCEL_ROWS), 1):
            cells += len(values)
            if cells > limits.MAX_CELLS:
                raise InputError(f"it has more than the limit of {limits.MAX_CELLS:,} cells")
            if any(value is not None for value in values):
                place = f"{name}, sheet “{sheet.title}”, row {number}"
                yield Row(place, ["" if value is None else unescape(_as_text(value)) for value in values])


def _as_text(value: Any) -> str:
    """A cell much as a CSV of the sheet would have it."""
    match value:
        case float() if value.is_integer():
            return str(int(value))
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
    return str(value)

"""Excel workbooks."""

import warnings
from collections.abc import Iterator
from functools import cache
from itertools import count, islice
from typing import Any

from inference import limits
from inference.errors import InputError
from inference.formats.plumbing.columns import listed, plain, text_candidates
from inference.formats.plumbing.excel_cells import cell_text
from inference.formats.plumbing.headers import HEADER_ROWS, Row, find_header
from inference.formats.plumbing.office import checked_package, opening
from inference.formats.plumbing.report import ImportReport
from inference.formats.plumbing.sources import Source
from inference.formats.plumbing.tables import read_table

_EXCEL_COLUMNS = 2**14
_TRUE = ("1", "true")
_MERGED = "a cell is merged over several rows, and only the first gets its value; unmerge it and fill the others"


def read(source: Source, report: ImportReport) -> None:
    """The chosen sheet, or else the visible sheets that have the text column."""
    import openpyxl

    package = checked_package(source, report, max_bytes=limits.MAX_EXCEL_BYTES, max_elements=limits.MAX_EXCEL_ELEMENTS)
    # They are about styles and other features that play no part here.
    warnings.filterwarnings("ignore", module="openpyxl")
    with opening("an Excel workbook"):
        workbook = openpyxl.load_workbook(package, read_only=True, data_only=True, rich_text=True, keep_links=False)
        visible = [_Sheet(sheet, source.name) for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    if len(visible) < len(workbook.worksheets):
        report.warn(source.name, "its hidden sheets are ignored")
    filled = [sheet for sheet in visible if sheet.top]
    if not filled:
        raise InputError("it is empty")
    report.file.sheets = [sheet.title for sheet in filled]
    default_ids = (f"{source.stem}-{number}" for number in count(1))
    for sheet in report.progress.through(_wanted(filled, report)):
        with report.attempt(sheet.place, whole_file=True):
            rows = sheet.rows(report)
            read_table(rows, default_ids, report, sheet=sheet.title, hidden_columns=sheet.hidden_columns)


def _wanted(sheets: list["_Sheet"], report: ImportReport) -> list["_Sheet"]:
    """One name means the text in the whole workbook, so a code book's “Notes” are not taken for more documents."""
    options = report.options
    if options.sheet:
        if chosen := [sheet for sheet in sheets if sheet.title.casefold() == options.sheet.casefold()]:
            return chosen
        raise InputError(f"no sheet is named “{options.sheet}” among {listed(report.file.sheets, ', ')}")
    found = {}
    for sheet in sheets:
        header = find_header(sheet.top, options)
        if header and (names := text_candidates(header.cells, options.text_column)):
            found[sheet] = plain(names[0])
    surest = "text" if "text" in found.values() else next(iter(found.values()), None)
    wanted = [sheet for sheet in found if found[sheet] == surest] or sheets[:1]
    for sheet in sheets:
        if sheet not in wanted:
            column = f"column named “{surest}”" if surest else "text column"
            report.warn(sheet.place, f"it has no {column}, so it is ignored; to read it, choose the sheet (--sheet)")
    if len(wanted) > 1:
        titles = listed([sheet.title for sheet in wanted], ", ")
        report.warn(report.file.name, f"the sheets {titles} are all read; to read one, choose the sheet (--sheet)")
    return wanted


class _Sheet:
    """openpyxl's public rows do not say which are hidden, so its parser is used directly."""

    def __init__(self, sheet: Any, file: str) -> None:
        self._sheet, self.title = sheet, sheet.title
        self.place = f"{file}, sheet “{sheet.title}”"
        self.hidden_columns: set[int] = set()
        # The first rows of the cells that are merged over several. They are listed after the sheet's rows.
        self._merged_down: list[int] = []
        self._style = cache(self._read_style)
        self.top = list(islice(self.rows(ImportReport()), HEADER_ROWS))

    def rows(self, report: ImportReport) -> Iterator[Row]:
        """The rows that show anything."""
        spanned = 0
        for number, cells, hidden, share in self._parse():
            place = f"{self.place}, row {number}"
            report.progress.reach(share)
            if hidden:
                report.warn(place, "it is hidden or filtered out, so it is left out; show it in Excel to import it")
                continue
            differences: set[str] = set()
            with opening("an Excel workbook"):
                texts = {
                    cell["column"]: cell_text(cell["value"], *self._style(cell["style_id"]), differences)
                    for cell in cells
                }
            spanned += max(texts)
            if spanned > limits.MAX_CELLS:
                raise InputError(f"its rows span more than the limit of {limits.MAX_CELLS:,} cells")
            for difference in sorted(differences):
                report.warn(place, difference)
            yield Row(place, number, [texts.get(column, "") for column in range(1, max(texts) + 1)])
        for number in self._merged_down:
            report.warn(f"{self.place}, row {number}", _MERGED)

    def _parse(self) -> Iterator[tuple[int, list[dict[str, Any]], bool, float]]:
        """Of each row with a value: its number, those cells, whether it is hidden, and the share of the sheet read."""
        from openpyxl.worksheet._reader import WorkSheetParser

        class Parser(WorkSheetParser):
            def parse_row(self, row: Any) -> Any:
                if len(row) > _EXCEL_COLUMNS:
                    raise InputError(f"a row has more than Excel's {_EXCEL_COLUMNS:,} cells")
                if not any(map(len, row)):
                    del row[:]
                return super().parse_row(row)

        sheet, book = self._sheet, self._sheet.parent
        with opening("an Excel workbook"), sheet._get_source() as xml:
            size = book._archive.getinfo(xml.name).file_size
            dates = book.epoch, book._date_formats, book._timedelta_formats
            parser = Parser(xml, sheet._shared_strings, True, *dates, rich_text=True)
            for number, cells in parser.parse():
                while parser.column_dimensions:
                    _, columns = parser.column_dimensions.popitem()
                    if columns.get("hidden") in _TRUE:
                        last = min(int(columns["max"]), _EXCEL_COLUMNS)
                        self.hidden_columns.update(range(int(columns["min"]) - 1, last))
                hidden = parser.row_dimensions.pop(str(number), {}).get("hidden") in _TRUE
                if filled := [cell for cell in cells if cell["value"] is not None]:
                    yield number, filled, hidden, xml.tell() / size
            merged = parser.merged_cells.mergeCell if parser.merged_cells else ()
            self._merged_down = sorted({cell.min_row for cell in merged if cell.max_row > cell.min_row})

    def _read_style(self, style: int) -> tuple[str, Any]:
        from openpyxl.cell.read_only import ReadOnlyCell

        cell = ReadOnlyCell(self._sheet, 1, 1, None, style_id=style or 0)
        try:
            return cell.number_format, cell.font
        except IndexError:  # Some programs write no styles.
            return "General", None

"""Word documents and Excel workbooks."""

import datetime
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, islice
from typing import Any

from inference import limits
from inference.errors import InputError
from inference.formats.findings import Findings
from inference.formats.plain_text import add_text, unify_line_ends
from inference.formats.sources import Source
from inference.formats.tables import HEADER_ROWS, Row, find_header, read_table

# Text boxes are stored twice, the second time as a fallback for old readers.
_PARAGRAPHS = ".//w:p[not(ancestor::*[local-name() = 'Fallback'])]"
# With tracked changes accepted, and without the text boxes anchored in the paragraph, which come after it.
_RUNS = "./w:r | ./*[not(self::w:del or self::w:moveFrom or self::w:r)]//w:r[not(ancestor::w:del)]"
_EXCEL_ROWS = 2**20


def read_word(source: Source, findings: Findings) -> None:
    """The body, tables included, with a line for each paragraph."""
    import docx

    _check_unpacked_size(source, findings, limits.MAX_WORD_BYTES)
    with _opening("a Word document"):
        body = docx.Document(io.BytesIO(source.read())).element.body
        if body.xpath("count(.//w:p)") > limits.MAX_DOCUMENT_CHARACTERS:
            raise InputError(f"it has more than the limit of {limits.MAX_DOCUMENT_CHARACTERS:,} characters")
        text = "\n".join("".join(run.text for run in paragraph.xpath(_RUNS)) for paragraph in body.xpath(_PARAGRAPHS))
    if body.xpath(".//w:ins | .//w:del"):
        findings.warn(source.name, "it has tracked changes; it is read as if all were accepted")
    if body.xpath(".//w:footnoteReference | .//w:endnoteReference"):
        findings.warn(source.name, "its footnotes and endnotes are not imported")
    add_text(source.stem, unify_line_ends(text), {}, source.name, findings)


def read_excel(source: Source, findings: Findings) -> None:
    """Every visible sheet that has a text column."""
    import openpyxl

    _check_unpacked_size(source, findings, limits.MAX_EXCEL_BYTES)
    # They are about styles and other features that play no part here.
    warnings.filterwarnings("ignore", module="openpyxl")
    with _opening("an Excel workbook"):
        workbook = openpyxl.load_workbook(io.BytesIO(source.read()), read_only=True, data_only=True)
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    tops = {sheet: list(islice(_rows(sheet, source.name), HEADER_ROWS)) for sheet in sheets}
    filled = [sheet for sheet in sheets if tops[sheet]]
    if not filled:
        raise InputError("it is empty")
    tables = [sheet for sheet in filled if find_header(tops[sheet], findings.options.text_column) is not None]
    default_ids = (f"{source.stem}-{number}" for number in count(1))
    for sheet in filled:
        place = f"{source.name}, sheet “{sheet.title}”"
        if sheet in tables or not tables:
            with findings.attempt(place):
                read_table(_rows(sheet, source.name), default_ids, findings)
        else:
            findings.warn(place, "it has no text column, so it is ignored")


def _check_unpacked_size(source: Source, findings: Findings, limit: int) -> None:
    parts = findings.open_zip(source).infolist()
    if sum(part.file_size for part in parts if "/media/" not in part.filename) > limit:
        raise InputError(f"without its pictures it unpacks to more than the limit of {limit >> 20} MB")


def _rows(sheet: Any, name: str) -> Iterator[Row]:
    """The rows that hold anything."""
    from openpyxl.utils.escape import unescape

    # Some programs state a size for the sheet that is wrong, and rows would be lost or invented.
    sheet.reset_dimensions()
    cells = 0
    with _opening("an Excel workbook"):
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


@contextmanager
def _opening(kind: str) -> Iterator[None]:
    """Both libraries meet a damaged file with whatever exception comes first."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"it is damaged, or not {kind}") from error

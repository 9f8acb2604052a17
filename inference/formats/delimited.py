"""CSV and TSV, with commas, semicolons, tabs or bars between the cells."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice

from inference import limits
from inference.errors import InputError
from inference.formats.plumbing.report import ImportReport
from inference.formats.plumbing.sources import Source
from inference.formats.plumbing.tables import HEADER_ROWS, Row, find_header, read_table

# No text holds this, so each row is one cell. A table of one column does not show which separator it would use.
_NO_SEPARATOR = "\0"
_SEPARATORS = (",", ";", "\t", "|")
_SAMPLE_CHARACTERS = 1_000_000


def read(text: str, source: Source, report: ImportReport) -> None:
    if "\0" in text:
        raise InputError("it holds NUL characters: the file may be binary or in another encoding")
    # The module's one setting for this is global; the limit on a document's length gives the better message.
    csv.field_size_limit(limits.MAX_UPLOAD_BYTES)
    separator = _separator(text[:_SAMPLE_CHARACTERS], report.options.text_column)
    quoted = separator != "\t" or _has_valid_quoting(text, separator)
    default_ids = (f"{source.stem}-{number}" for number in count(1))
    read_table(_rows(text, separator, source.name, quoted=quoted), default_ids, report)


def _separator(sample: str, chosen: str | None) -> str:
    """The separator that shows a header with the text column; failing that, the one that best makes a table."""

    def merit(separator: str) -> tuple[bool, int, int]:
        top: list[Row] = []
        with suppress(InputError):
            top.extend(islice((row for row in _rows(sample, separator, "", strict=False) if row.width), HEADER_ROWS))
        position = find_header(top, chosen)
        if position is not None:
            columns = len(top[position].cells)
            return True, columns, separator == _NO_SEPARATOR
        lengths = [len(row.cells) for row in top]
        return False, max((lengths.count(length) for length in lengths if length > 1), default=0), 0

    return max((*_SEPARATORS, _NO_SEPARATOR), key=merit)


def _has_valid_quoting(text: str, separator: str) -> bool:
    """Spreadsheets quote their TSV as they do CSV. Databases do not, and a cell may then begin with a quote."""
    try:
        for _ in _rows(text, separator, ""):
            pass
    except InputError:
        return False
    return True


def _rows(text: str, separator: str, name: str, *, quoted: bool = True, strict: bool = True) -> Iterator[Row]:
    reader = csv.reader(
        _bounded(io.StringIO(text, newline=""), separator),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )
    line = 1
    try:
        for cells in reader:
            if cells:
                yield Row(f"{name}, line {line}", cells)
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"a quote in the row at line {line} is not closed, or not doubled inside a cell") from None


def _bounded(lines: Iterator[str], separator: str) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if line.count(separator) > limits.MAX_DOCUMENT_CHARACTERS:
            raise InputError(f"line {number} has more than the limit of {limits.MAX_DOCUMENT_CHARACTERS:,} cells")
        yield line

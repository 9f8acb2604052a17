"""CSV and TSV, with commas, semicolons, tabs or bars between the cells."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice
from typing import Any

from inference import limits
from inference.errors import InputError
from inference.formats.plumbing.headers import HEADER_ROWS, Row, find_header
from inference.formats.plumbing.report import ImportReport, ReadOptions
from inference.formats.plumbing.sources import Source
from inference.formats.plumbing.tables import read_table

# No text holds this, so each row is one cell. A table of one column does not show which separator it would use.
_NO_SEPARATOR = "\0"
_SEPARATORS = (",", ";", "\t", "|")
_SAMPLE_CHARACTERS = 1_000_000
# After an unclosed quote, what it swallowed is read again. This is how often the file's length may be.
_MAX_REREADS = 10
_BAD_QUOTE = "a quote is not closed, or not doubled inside a cell"
_SWALLOWED = "they are one quoted cell, though they look like rows of the table; check for a stray quote"


def read(text: str, source: Source, report: ImportReport) -> None:
    if "\0" in text:
        raise InputError("it holds NUL characters: the file may be binary or in another encoding")
    # The module's one setting for this is global; the limit on a document's length gives the better message.
    csv.field_size_limit(limits.MAX_UPLOAD_BYTES)
    separator = _separator(text[:_SAMPLE_CHARACTERS], report.options)
    quoted = separator != "\t" or _is_quoted(text, separator)
    default_ids = (f"{source.stem}-{number}" for number in count(1))
    read_table(_Rows(text, separator, source.name, report, quoted=quoted), default_ids, report)


def _separator(sample: str, options: ReadOptions) -> str:
    """The separator that shows a header with the text column; failing that, the one that best makes a table."""

    def merit(separator: str) -> tuple[bool, int, int]:
        top: list[Row] = []
        rows = _Rows(sample, separator, "", ImportReport(), strict=False)
        with suppress(InputError):
            top.extend(islice((row for row in rows if row.width), HEADER_ROWS))
        if header := find_header(top, options):
            return True, len(header.cells), separator == _NO_SEPARATOR
        lengths = [len(row.cells) for row in top]
        alike = max((lengths.count(length) for length in lengths if length > 1), default=0)
        return False, alike, not alike and separator == _NO_SEPARATOR

    return max((*_SEPARATORS, _NO_SEPARATOR), key=merit)


def _is_quoted(text: str, separator: str) -> bool:
    """Spreadsheets quote their TSV as they do CSV. Databases do not, and a cell may then begin with a quote."""
    try:
        for _ in _Rows(text, separator, "", ImportReport()).reader():
            pass
    except csv.Error:
        return False
    return True


class _Rows:
    """A row with a stray quote is noted in the report, and reading goes on at the next row."""

    def __init__(
        self, text: str, separator: str, name: str, report: ImportReport, *, quoted: bool = True, strict: bool = True
    ) -> None:
        self._stream, self._size = io.StringIO(text, newline=""), len(text)
        self._separator, self._name, self._report = separator, name, report
        self._dialect: dict[str, Any] = {
            "delimiter": separator,
            "quoting": csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            "skipinitialspace": True,
            "strict": strict,
        }
        self._line = self._reread = 0

    def reader(self) -> Iterator[list[str]]:
        return csv.reader(iter(self._next_line, ""), **self._dialect)

    def __iter__(self) -> Iterator[Row]:
        reader, width = self.reader(), 0
        for number in count(1):
            start, line = self._stream.tell(), self._line + 1
            try:
                cells = next(reader, None)
            except csv.Error:
                cells, reader = self._recover(start, line, width), self.reader()
            if cells is None:
                return
            if cells:
                width = max(width, len(cells)) if number <= HEADER_ROWS else width or len(cells)
                self._report.progress.reach(start / self._size)
                if self._line > line and any(self._holds_rows(cell, width) for cell in cells):
                    self._report.warn(f"{self._name}, lines {line} to {self._line}", _SWALLOWED)
                yield Row(f"{self._name}, line {line}", number, cells)

    def _holds_rows(self, cell: str, width: int) -> bool:
        """One stray quote may be closed by another, many rows on. That is valid CSV, so only the lines can tell."""
        inner = [line for line in cell.splitlines()[1:-1] if line]
        return width > 1 and len(inner) > 1 and all(line.count(self._separator) == width - 1 for line in inner)

    def _next_line(self) -> str:
        line = self._stream.readline()
        self._line += bool(line)
        if line.count(self._separator) > limits.MAX_DOCUMENT_CHARACTERS:
            raise InputError(f"line {self._line} has more than the limit of {limits.MAX_DOCUMENT_CHARACTERS:,} cells")
        return line

    def _recover(self, start: int, line: int, width: int) -> list[str]:
        """The cells of a line whose only fault is a text that opens with a quotation; otherwise none."""
        self._reread += self._stream.tell() - start
        if self._reread > _MAX_REREADS * self._size:
            raise InputError(f"at line {line} and in many rows before it, {_BAD_QUOTE}")
        self._stream.seek(start)
        self._line = line - 1
        cells = self._next_line().rstrip("\r\n").split(self._separator)
        opening = [cell.strip() for cell in cells if cell.lstrip().startswith('"')]
        if len(cells) == width and len(opening) == 1 and opening[0].count('"') % 2 == 0:
            self._report.warn(f"{self._name}, line {line}", "a cell begins with a quote, and is read as it is typed")
            return cells
        self._skip_to_a_row(width)
        lines = f"line {line}" if self._line == line else f"lines {line} to {self._line}"
        self._report.fault(f"{self._name}, {lines}", _BAD_QUOTE)
        return []

    def _skip_to_a_row(self, width: int) -> None:
        """Pass the lines that are the rest of the broken row: those that could not begin a row of this table."""
        lenient: dict[str, Any] = self._dialect | {"strict": False}
        while True:
            start, line = self._stream.tell(), self._next_line()
            if not line:
                return
            cells = next(csv.reader([line], **lenient), [])
            opens_a_text = len(cells) <= width and f'{self._separator}"' in line and line.count('"') % 2
            if opens_a_text or (len(cells) == width and line.count('"') % 2 == 0):
                self._stream.seek(start)
                self._line -= 1
                return

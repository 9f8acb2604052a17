"""Text with no offsets into it: a text file, a cell, a Word document. `#####` in it marks a boundary."""

import re
from itertools import accumulate
from typing import Any

from inference.corpus import Document, Labelling, Layers, Origin
from inference.formats.plumbing.checks import check_text
from inference.formats.plumbing.report import ImportReport
from inference.formats.plumbing.sources import Source
from inference.graph.annotation import Annotation

MARKED_ANNOTATOR = "marked-text"
# A marker goes with its own line, or with the spaces after it if there is space before. Longer runs are rules.
_MARKER = re.compile(r"^#####[^\S\n]*\n|(?<!\S)#####(?!#)[^\S\n]*|(?<!#)#####(?!#)", re.MULTILINE)
_ADDRESS = re.compile(
    r"[a-z][a-z\d+-]*://\S+|/data/\S+|(?:/|[A-Za-z]:\\|[\w.-]+[/\\]).*\.(?:txt|docx?|pdf|rtf|html?|json)"
)


def read(text: str, source: Source, report: ImportReport) -> None:
    text = unify_line_ends(text)
    if source.suffix == ".md":  # There ##### begins a heading.
        report.add(source.name, Document(report.file_id(source.stem), text))
    else:
        add_text(report.file_id(source.stem), text, {}, source.name, report)


def unify_line_ends(text: str) -> str:
    """So that a text is the same document on whichever system it was saved."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def is_address(text: str) -> bool:
    """
    >>> [is_address(text) for text in ("/data/upload/4/a note.txt", "s3://ward/1", "scans/1.pdf", "BP 120/80.")]
    [True, True, True, False]
    """
    return len(text) < 2_000 and bool(_ADDRESS.fullmatch(text.strip()))


def add_text(identifier: str, text: str, meta: dict[str, Any], place: str, report: ImportReport) -> None:
    check_text(text)
    if is_address(text):
        report.warn(place, "the text is only a file's path or a web address; what it points to is not fetched")
    if "#####" not in text or len(pieces := _MARKER.split(text)) == 1:
        report.add(place, Document(identifier, text, meta))
        return
    text = "".join(pieces)
    report.warn(place, "each ##### is taken for a boundary between segments, and removed from the text")

    def read_marks() -> Labelling:
        annotation = Annotation.from_cuts(text, accumulate(map(len, pieces)))
        return Labelling(MARKED_ANNOTATOR, annotation, report.options.marked_status, Origin(layers=Layers.SEGMENTS))

    report.add(place, Document(identifier, text, meta), [(place, read_marks)])

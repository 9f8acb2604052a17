"""A CSV with a row for each segment, in time order."""

import codecs
import csv
from collections.abc import Iterable
from typing import IO

from inference.corpus import Document, Labelling, Layers
from inference.formats.pairs import inert
from inference.graph.timeline import TimelineRow, timeline
from inference.graph.times import Time

_HEADER = [
    *("document", "patient", "annotator", "status", "segment", "start", "end", "text", "central", "time", "date"),
    *("days", "earliest", "latest", "earliest_days", "latest_days"),
]


def write_timeline(documents: Iterable[Document], stream: IO[bytes], *, closure: bool = True) -> None:
    """Bounds come from the closure whatever is asked for. Annotations of segments alone have no timeline."""
    timelines = (
        (document, labelling, row)
        for document in documents
        for labelling in document.labellings
        if labelling.origin.layers != Layers.SEGMENTS
        for row in timeline(labelling.annotation)
    )
    write_rows(timelines, stream)


def write_rows(rows: Iterable[tuple[Document, Labelling, TimelineRow]], stream: IO[bytes]) -> None:
    # Excel takes a file for UTF-8 only if it has a byte order mark.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(stream))
    writer.writerow(_HEADER)
    writer.writerows(
        (
            *(inert(document.id), inert(document.patient), inert(labelling.annotator), labelling.status),
            *(row.segment, row.start, row.end, inert(row.text)),
            *(int(row.central), _time(row.time), _time(row.date), _days(row.days)),
            *(_time(row.earliest), _time(row.latest), _days(row.earliest_days), _days(row.latest_days)),
        )
        for document, labelling, row in rows
    )


def _time(time: Time | None) -> str:
    # A spreadsheet would take -P3W for a formula, and show an error in its place.
    return inert(str(time)) if time else ""


def _days(days: float | None) -> str:
    return "" if days is None else f"{days + 0.0:.12g}"

"""Corpus JSON, the native format, and JSON Lines with one of its documents on each line."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import partial
from itertools import pairwise
from typing import IO, Any

import msgspec

from inference import limits
from inference.corpus import Document, Labelling, Origin
from inference.errors import InputError
from inference.formats import schema
from inference.formats.plumbing.json_syntax import write_array, write_lines
from inference.formats.plumbing.openings import find_starts
from inference.formats.plumbing.report import UNNAMED_ANNOTATOR, ImportReport
from inference.formats.schema import shaped
from inference.graph.annotation import Annotation, trim
from inference.graph.draft import Note
from inference.graph.pins import Pins

_NO_ORIGIN = Origin()


def check_header(record: dict[str, Any]) -> None:
    if record.get("format", schema.FORMAT) != schema.FORMAT:
        raise InputError(f"its format is {str(record['format'])[:40]!r}, not {schema.FORMAT!r}")
    version = record.get("version", schema.VERSION)
    if type(version) not in (int, float) or version < 1:
        raise InputError(f"its version must be a number, such as {schema.VERSION}")
    if version > schema.VERSION:
        raise InputError(f"it is version {version}, newer than version {schema.VERSION}; upgrade TDAG Annotator")


def read_corpus(corpus: dict[str, Any], name: str, report: ImportReport) -> None:
    check_header(corpus)
    if not isinstance(corpus.get("documents"), list):
        raise InputError("“documents” must be a list")
    seen: set[str] = set()
    for number, record in enumerate(report.progress.through(corpus["documents"]), 1):
        place = named_place(f"{name}, document {number}", record)
        with report.attempt(place):
            document = document_from(record)
            if document.id in seen:
                raise InputError("an earlier document has the same id")
            seen.add(document.id)
            add_annotated(document, record, place, report)


def named_place(place: str, record: Any) -> str:
    """Add a record's id, if it has one, to its position."""
    found = record.get("id") if isinstance(record, dict) else None
    return f"{place} ({repr(str(found)[:80])[1:-1]})" if isinstance(found, str | int) else place


def document_from(record: Any) -> Document:
    """A record's document, without its annotations."""
    fields = shaped(record, schema.DocumentRecord)
    candidates = None if fields.candidates is None else tuple(sorted(set(fields.candidates)))
    return Document(str(fields.id), fields.text, fields.meta or {}, candidates=candidates)


def add_annotated(document: Document, record: dict[str, Any], place: str, report: ImportReport) -> None:
    annotations = record.get("annotations") or []
    if not isinstance(annotations, list):
        raise InputError("“annotations” must be a list")
    readers = (
        (own_place, partial(_read_labelling, document.text, annotation, own_place, report))
        for number, annotation in enumerate(annotations, 1)
        for own_place in [f"{place}, annotation {number}"]
    )
    report.add(place, document, readers)


def _read_labelling(text: str, record: Any, place: str, report: ImportReport) -> Labelling:
    fields = shaped(record, schema.AnnotationRecord)
    spans = _spans(text, fields.segments, place, report)
    # A table's empty cell comes out of R and pandas as an empty string.
    times = [segment.time or None for segment in fields.segments]
    annotation = Annotation(text, spans, fields.edges or (), times=times, central=fields.central)
    for index, segment in enumerate(fields.segments):
        if segment.text is not None and segment.start is not None and segment.text != annotation.segment_text(index):
            raise InputError(f"the text of segment {index} is not what its offsets select; they count code points")
    return labelling_from(annotation, fields)


def _spans(
    text: str, segments: list[schema.SegmentRecord], place: str, report: ImportReport
) -> Sequence[tuple[int, int]]:
    """A segment without offsets starts at its opening words, and runs up to the next."""
    given = [(each.start, each.end) for each in segments if each.start is not None and each.end is not None]
    if len(given) == len(segments):
        return given
    if len(segments) > limits.MAX_SEGMENTS:
        raise InputError(f"there are {len(segments):,} segments; the limit is {limits.MAX_SEGMENTS:,}")
    openings: list[str | int] = []
    for index, each in enumerate(segments):
        words = each.text if each.starts_with is None else each.starts_with
        if each.start is not None and each.end is not None:
            openings.append(each.start)
        elif words is not None:
            openings.append(words)
        else:
            raise InputError(f"segment {index} needs `start` and `end`, or its opening words as `starts_with`")
    starts, unsure = find_starts(text, openings)
    if unsure:
        report.warn(place, f"the opening words of segment {unsure[0]} come more than once; it starts at the first")
    return [trim(text, start, end) for start, end in pairwise([*starts, len(text)])]


def labelling_from(annotation: Annotation, fields: schema.AuthorshipRecord) -> Labelling:
    """Pins that are not true of the annotation are dropped, as after any edit."""
    return Labelling(
        UNNAMED_ANNOTATOR if fields.annotator is None else fields.annotator,
        annotation,
        fields.status,
        Origin(**msgspec.structs.asdict(fields.origin)) if fields.origin else _NO_ORIGIN,
        Pins.from_json(msgspec.structs.asdict(fields.pins)).true_of(annotation) if fields.pins else Pins(),
        tuple(Note(note.offset, note.target, note.text) for note in fields.notes),
    )


def authorship_record(labelling: Labelling) -> dict[str, Any]:
    """All of a labelling but its segments and edges. Other tools' formats carry this beside their own fields."""
    record: dict[str, Any] = {"annotator": labelling.annotator, "status": labelling.status.value}
    if labelling.origin != _NO_ORIGIN:
        record["origin"] = asdict(labelling.origin)
    if labelling.pins:
        record["pins"] = labelling.pins.to_json()
    if labelling.notes:
        record["notes"] = [note._asdict() for note in labelling.notes]
    return record


def identity_record(document: Document) -> dict[str, Any]:
    """All of a document but its text and annotations."""
    record = {"id": document.id, "meta": document.meta}
    return record if document.candidates is None else record | {"candidates": document.candidates}


def document_record(document: Document, *, closure: bool = False) -> dict[str, Any]:
    annotations = [
        authorship_record(labelling) | _annotation_record(labelling.annotation, closure)
        for labelling in document.labellings
    ]
    return {"id": document.id, "text": document.text, **identity_record(document), "annotations": annotations}


def _annotation_record(annotation: Annotation, closure: bool) -> dict[str, Any]:
    segments = [
        {"start": start, "end": end, "time": str(time)} if time else {"start": start, "end": end}
        for (start, end), time in zip(annotation.segments, annotation.times, strict=True)
    ]
    record = {"segments": segments, "edges": edges_of(annotation, closure)}
    return record if annotation.central is None else record | {"central": annotation.central}


def edges_of(annotation: Annotation, closure: bool) -> Iterable[tuple[int, int]]:
    return annotation.order.closure() if closure else annotation.edges


def write_json(documents: Iterable[Document], stream: IO[bytes], *, closure: bool = False) -> None:
    stream.write(f'{{"format": "{schema.FORMAT}", "version": {schema.VERSION}, "documents": '.encode())
    write_array((document_record(document, closure=closure) for document in documents), stream)
    stream.write(b"}\n")


def write_jsonl(documents: Iterable[Document], stream: IO[bytes], *, closure: bool = False) -> None:
    header = {"format": schema.FORMAT, "version": schema.VERSION}
    write_lines((header | document_record(document, closure=closure) for document in documents), stream)

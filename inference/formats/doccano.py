"""doccano's JSON Lines for spans and relations: a line for each annotation. Its offsets count UTF-16 units."""

from collections.abc import Iterable
from typing import IO, Any

from msgspec import Struct

from inference.corpus import Document, Labelling
from inference.formats.corpus_json import edges_of
from inference.formats.plumbing.columns import pick_text, text_candidates
from inference.formats.plumbing.json_syntax import write_lines
from inference.formats.plumbing.offsets import Counting
from inference.formats.plumbing.report import ImportReport
from inference.formats.plumbing.sidecar import Author, Sidecar, sidecar_record
from inference.formats.plumbing.spans import EDGE_LABEL, SEGMENT_LABEL, Link, Span, annotation_from
from inference.formats.schema import shaped


class _Entity(Struct):
    start_offset: int
    end_offset: int
    label: str
    id: int | str | None = None


class _Relation(Struct):
    from_id: int | str
    to_id: int | str
    type: str = ""


class _Example(Struct):
    tdag: Sidecar | None = None


class _Labels(Struct):
    entities: list[_Entity] = []
    relations: list[_Relation] = []
    # Projects without relations write [start, end, label]: under `labels` in older versions.
    label: list[tuple[int, int, str]] = []
    labels: list[tuple[int, int, str]] = []


_OWN_KEYS = {"tdag", "entities", "relations", "label", "Comments"}
# doccano adds these to what it exports, and we write none of them.
_ITS_MARKS = {"id", "Comments", "annotation_approver"}


def recognises(record: dict[str, Any]) -> bool:
    match record:
        case {"entities": [], "relations": []} | {"entities": [{"start_offset": _}, *_]}:
            return True
        case {"label": [[int(), int(), str()], *_]} | {"label": [], "Comments": list()} | {"label": [], "data": str()}:
            return True
    return _is_older(record)


def _is_older(record: dict[str, Any]) -> bool:
    match record:
        case {"labels": [[int(), int(), str()], *_]} | {"labels": [], "annotation_approver": _}:
            return True
    return False


def read_example(record: Any, default_id: str, annotator: str, place: str, report: ImportReport) -> None:
    sidecar = shaped(record, _Example).tdag or Sidecar()
    own_keys = _OWN_KEYS | {"labels"} if _is_older(record) else _OWN_KEYS
    meta = {key: value for key, value in record.items() if key not in own_keys}
    if _is_older(record) and isinstance(meta.get("meta"), dict):
        meta = meta.pop("meta") | {key: value for key, value in meta.items() if value is not None}
    # Some versions call the text “data”.
    if "data" in meta and not report.options.text_column and not text_candidates(list(meta), None):
        meta["text"] = meta.pop("data")
    text, identifier = pick_text(meta, report)
    author = Author(annotator, handled=not _ITS_MARKS.isdisjoint(record))

    def read_labelling() -> Labelling | None:
        labels = shaped({key: record[key] for key in own_keys & record.keys()}, _Labels)
        spans = [Span(str(span.id), span.start_offset, span.end_offset, span.label) for span in labels.entities]
        spans += [Span(str(number), *triple) for number, triple in enumerate(labels.label + labels.labels, 1)]
        links = [Link(str(link.from_id), str(link.to_id), link.type) for link in labels.relations]
        # Scripts that prepare files for doccano mostly count code points.
        countings = [Counting(text, utf16=True), Counting(text)]
        annotation = annotation_from(text, spans, links, countings, place, report)
        return sidecar.labelling(annotation, author, place, report) if annotation else None

    serial = not identifier or ("Comments" in record and isinstance(record.get("id"), int))
    identifier = identifier or default_id
    if serial and sidecar.id is None:
        report.serial_id(identifier)
    report.add(place, sidecar.document(identifier, text, meta), [(place, read_labelling)])


def write(documents: Iterable[Document], stream: IO[bytes], *, closure: bool = False) -> None:
    examples = (
        _example(document, labelling, closure) for document in documents for labelling in document.labellings or (None,)
    )
    write_lines(examples, stream)


def _example(document: Document, labelling: Labelling | None, closure: bool) -> dict[str, Any]:
    units = Counting(document.text, utf16=True).outward
    entities = [
        {"id": index, "label": SEGMENT_LABEL, "start_offset": units(start), "end_offset": units(end)}
        for index, (start, end) in enumerate(labelling.annotation.segments if labelling else ())
    ]
    relations = [
        {"id": index, "from_id": earlier, "to_id": later, "type": EDGE_LABEL}
        for index, (earlier, later) in enumerate(edges_of(labelling.annotation, closure) if labelling else ())
    ]
    return {
        "text": document.text,
        "entities": entities,
        "relations": relations,
        "tdag": sidecar_record(document, labelling),
    }

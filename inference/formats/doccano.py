"""doccano's JSON Lines for spans and relations: a line for each annotation. Its offsets count UTF-16 units."""

from collections.abc import Iterable
from typing import IO, Any

from msgspec import Struct

from inference.corpus import Document, Labelling
from inference.formats.corpus_json import edges_of
from inference.formats.plumbing.columns import pick_text
from inference.formats.plumbing.json_syntax import write_lines
from inference.formats.plumbing.offsets import Counting
from inference.formats.plumbing.report import ImportReport
from inference.formats.plumbing.sidecar import Sidecar, sidecar_record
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
    # Projects without relations write [start, end, label].
    label: list[tuple[int, int, str]] = []


_OWN_KEYS = {*_Example.__struct_fields__, *_Labels.__struct_fields__, "Comments"}


def recognises(record: dict[str, Any]) -> bool:
    match record:
        case {"entities": [], "relations": []} | {"entities": [{"start_offset": _}, *_]}:
            return True
        case {"label": [[int(), int(), str()], *_]} | {"label": [], "Comments": list()}:
            return True
    return False


def read_example(record: Any, default_id: str, annotator: str, place: str, report: ImportReport) -> None:
    sidecar = shaped(record, _Example).tdag or Sidecar()
    meta = {key: value for key, value in record.items() if key not in _OWN_KEYS}
    text, identifier = pick_text(meta, report)

    def read_labelling() -> Labelling | None:
        labels = shaped(record, _Labels)
        spans = [Span(str(span.id), span.start_offset, span.end_offset, span.label) for span in labels.entities]
        spans += [Span(str(number), *triple) for number, triple in enumerate(labels.label, 1)]
        links = [Link(str(link.from_id), str(link.to_id), link.type) for link in labels.relations]
        # Scripts that prepare files for doccano mostly count code points.
        countings = [Counting(text, utf16=True), Counting(text)]
        annotation = annotation_from(text, spans, links, countings, place, report)
        return sidecar.labelling(annotation, annotator) if annotation else None

    report.add(place, sidecar.document(identifier or default_id, text, meta), [(place, read_labelling)])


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

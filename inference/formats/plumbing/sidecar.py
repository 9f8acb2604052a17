"""What other tools' formats have no place for. It travels in a field or a file of our own, which they ignore."""

from typing import Any

from msgspec import Struct

from inference.corpus import Document, Labelling, Status
from inference.formats import corpus_json, schema
from inference.graph.annotation import Annotation


class Sidecar(Struct):
    """Empty for a file that we did not write; the reader's own values then apply."""

    version: int = schema.VERSION
    id: str | None = None
    meta: dict[str, Any] = {}
    candidates: list[schema.Offset] | None = None
    annotation: schema.AuthorshipRecord | None = None
    leading_feff: bool = False

    def document(self, identifier: str, text: str, meta: dict[str, Any]) -> Document:
        corpus_json.check_header({"version": self.version})
        known = identifier if self.id is None else self.id
        return corpus_json.document_from(
            {"id": known, "text": text, "meta": self.meta | meta, "candidates": self.candidates}
        )

    def labelling(self, annotation: Annotation, annotator: str, status: Status = Status.SUBMITTED) -> Labelling:
        return corpus_json.labelling_from(annotation, self.annotation or schema.AuthorshipRecord(annotator, status))


def sidecar_record(document: Document | None, labelling: Labelling | None) -> dict[str, Any]:
    """The JSON of a `Sidecar`."""
    record: dict[str, Any] = {"version": schema.VERSION}
    if document:
        record |= corpus_json.identity_record(document)
    if labelling:
        record["annotation"] = corpus_json.authorship_record(labelling)
    return record

"""What other tools' formats have no place for. It travels in a field or a file of our own, which they ignore.

Because they ignore it, it comes back as it left even when someone has changed the annotation there. So what it says
of an annotation's author is believed only while the annotation is unchanged.
"""

import hashlib
from collections.abc import Collection
from dataclasses import replace
from itertools import accumulate
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from inference.corpus import Document, Labelling, Layers, Origin, Status
from inference.formats import corpus_json, schema
from inference.formats.plumbing.report import ImportReport
from inference.graph.annotation import Annotation


class Author(NamedTuple):
    """Who the tool says made an annotation. `handled` is set where the file shows that it has been in the tool."""

    name: str
    status: Status = Status.SUBMITTED
    handled: bool = False


class Sidecar(Struct):
    """Empty for a file that we did not write; the reader's own values then apply.

    `times` and `central` name a segment by the number of characters before it, white space apart: tools change that.
    """

    version: int = schema.VERSION
    id: str | None = None
    meta: dict[str, Any] = {}
    candidates: list[schema.Offset] | None = None
    annotation: schema.AuthorshipRecord | None = None
    # Of the annotation as it left. Release 0.1.0 wrote none.
    fingerprint: str | None = None
    times: list[tuple[int, str]] = []
    central: int | None = None
    leading_feff: bool = False

    def document(self, identifier: str, text: str, meta: dict[str, Any]) -> Document:
        corpus_json.check_header({"version": self.version})
        known = identifier if self.id is None else self.id
        return corpus_json.document_from(
            {"id": known, "text": text, "meta": self.meta | meta, "candidates": self.candidates}
        )

    def labelling(self, annotation: Annotation, author: Author, place: str, report: ImportReport) -> Labelling:
        annotation = self.with_times(annotation, place, report)
        if self.annotation is None:
            return Labelling(author.name, annotation, author.status)
        exported = corpus_json.labelling_from(annotation, self.annotation)
        if self.fingerprint == fingerprint(annotation) if self.fingerprint else not author.handled:
            if author.handled and exported.annotator != author.name:
                whose = f"“{exported.annotator}” ({exported.status})"
                report.warn(place, f"it is unchanged since it was exported, so it stays that of {whose}")
            return exported
        labelling = begun_from(exported, author)
        if (labelling.annotator, labelling.status) != (exported.annotator, exported.status):
            change = "was changed" if self.fingerprint else "may have been changed"
            dropped = (exported.pins, exported.notes) != (labelling.pins, labelling.notes)
            report.warn(
                place,
                f"it was exported as that of “{exported.annotator}” ({exported.status}) and {change} since, so it is "
                f"now that of “{author.name}” ({author.status}){', without the pins and notes' * dropped}",
            )
        return labelling

    def with_times(self, annotation: Annotation, place: str, report: ImportReport) -> Annotation:
        if not self.times and self.central is None:
            return annotation
        index = {position: index for index, position in enumerate(positions(annotation))}
        times = {index[position]: time for position, time in self.times if position in index}
        central = None if self.central is None else index.get(self.central)
        if len(times) < len(self.times):
            report.warn(place, "a segment that had a time no longer starts where it did, so that time is dropped")
        if self.central is not None and central is None:
            report.warn(place, "the central event no longer starts where it did, so there is none")
        return annotation.with_times(times, central)


def begun_from(exported: Labelling, author: Author) -> Labelling:
    """The work of someone who started from an exported annotation. Pins and notes stay only with their own author."""
    if exported.annotator == author.name and exported.status != Status.PROPOSAL:
        return replace(exported, status=author.status)
    layers = exported.origin.layers
    if layers == Layers.SEGMENTS and exported.annotation.edges:
        layers = Layers.BOTH
    origin = replace(exported.origin, layers=layers)
    if exported.status == Status.PROPOSAL:
        origin = Origin(layers, assisted=True, model=exported.origin.model or exported.annotator)
    return Labelling(author.name, exported.annotation, author.status, origin)


def positions(annotation: Annotation) -> list[int]:
    """For each segment, the number of characters before it that are not white space."""
    lengths = (len("".join(annotation.text[start:end].split())) for start, end in annotation.segments[:-1])
    return [0, *accumulate(lengths)]


def fingerprint(annotation: Annotation) -> str:
    times = [time and str(time) for time in annotation.times]
    content = msgspec.json.encode([positions(annotation), annotation.edges, times, annotation.central])
    return hashlib.sha256(content).hexdigest()[:16]


def sidecar_record(document: Document | None, labelling: Labelling | None, *, times: bool = True) -> dict[str, Any]:
    """The JSON of a `Sidecar`. Without `times`, the caller keeps those elsewhere."""
    record: dict[str, Any] = {"version": schema.VERSION}
    if document:
        record |= corpus_json.identity_record(document)
    if labelling:
        annotation = labelling.annotation
        record |= {"annotation": corpus_json.authorship_record(labelling), "fingerprint": fingerprint(annotation)}
        if times and annotation.has_times:
            record |= times_record(annotation, range(len(annotation.segments)), positions(annotation))
    return record


def times_record(annotation: Annotation, segments: Collection[int], starts: list[int]) -> dict[str, Any]:
    """The keys of a `Sidecar` that hold the times of some segments. `starts` are the annotation's `positions`."""
    times = [(starts[index], str(annotation.times[index])) for index in segments if annotation.times[index]]
    record: dict[str, Any] = {"times": times} if times else {}
    if annotation.central is not None and annotation.central in segments:
        record["central"] = starts[annotation.central]
    return record

"""Label Studio's JSON: a list of tasks, each with its annotations and predictions."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import IO, Any, Literal, NamedTuple

import msgspec
from msgspec import Struct

from inference.corpus import Document, Labelling, Status
from inference.errors import InputError
from inference.formats.corpus_json import edges_of, labelling_from
from inference.formats.plain_text import is_address
from inference.formats.plumbing.columns import pick_text, text_candidates
from inference.formats.plumbing.json_syntax import write_array
from inference.formats.plumbing.offsets import Counting
from inference.formats.plumbing.report import UNNAMED_ANNOTATOR, ImportReport, LabellingReader
from inference.formats.plumbing.sidecar import Author, Sidecar, begun_from, positions, sidecar_record, times_record
from inference.formats.plumbing.spans import EDGE_LABEL, SEGMENT_LABEL, Link, Span, annotation_from
from inference.formats.schema import shaped
from inference.graph.annotation import Annotation

# On one line and in single quotes, so that it can be copied straight out of the JSON.
CONFIGURATION = (
    f"<View><Relations><Relation value='{EDGE_LABEL}'/></Relations>"
    f"<Labels name='label' toName='text'><Label value='{SEGMENT_LABEL}'/></Labels>"
    "<Text name='text' value='$text'/></View>"
)


class _Meta(Struct):
    tdag: Sidecar | None = None


class _Task(Struct):
    data: dict[str, Any]
    id: int | str | None = None
    meta: _Meta | None = None
    annotations: list[Any] = []
    # What annotations were called before version 1.0.
    completions: list[Any] = []
    predictions: list[Any] = []
    drafts: list[Any] = []


class _User(Struct):
    email: str


class _Work(Struct):
    result: list[dict[str, Any]] = []
    completed_by: int | str | _User | None = None
    model_version: str | None = None
    was_cancelled: bool = False
    skipped: bool | None = None
    ground_truth: bool | None = None
    # ISO 8601, or in older versions seconds since 1970. Either sorts as text.
    created_at: str | float | None = None
    updated_at: str | float | None = None


class _Value(Struct):
    start: int
    end: int
    text: str | None = None
    labels: list[str] = []


class _Region(Struct):
    value: _Value
    id: str | int | None = None
    meta: _Meta | None = None


class _Relation(Struct):
    from_id: str | int
    to_id: str | int
    direction: Literal["right", "left", "bi"] = "right"
    labels: list[str] | None = None


class _Done(NamedTuple):
    labelling: Labelling
    place: str
    saved: str


def recognises(record: dict[str, Any], text_column: str | None) -> bool:
    return isinstance(record.get("data"), dict) and not text_candidates(list(record), text_column)


def read_task(record: Any, default_id: str, place: str, report: ImportReport) -> None:
    task = shaped(record, _Task)
    meta = dict(task.data)
    text, given_id = pick_text(meta, report)
    sidecar = (task.meta and task.meta.tdag) or Sidecar()
    if is_address(text) and sidecar.id is None:
        raise InputError(
            "the task holds only the address of its text, which stayed in Label Studio; "
            "put each file's text in place of its address"
        )
    if task.drafts:
        report.warn(place, "it has drafts that were never submitted; they are ignored")
    done: list[_Done] = []
    faults = len(report.faults)
    for kind, works in (("annotation", task.annotations + task.completions), ("prediction", task.predictions)):
        for number, work in enumerate(works, 1):
            with report.attempt(work_place := f"{place}, {kind} {number}"):
                done += _read_work(text, work, kind, work_place, report)
    if len(report.faults) > faults and not done:
        return
    identifier = sidecar.id or given_id or report.serial_id(default_id if task.id is None else str(task.id))
    report.add(place, sidecar.document(identifier, text, meta), _latest(done, report))


def _latest(done: list[_Done], report: ImportReport) -> Iterator[tuple[str, LabellingReader]]:
    """Label Studio keeps each time that a person submits. Where it names nobody, each may be another person's."""

    def slot(each: _Done) -> Hashable:
        labelling = each.labelling
        return labelling.annotator, labelling.origin.layers, labelling.status

    last = {slot(each): each for each in sorted(done, key=lambda each: each.saved)}
    unnamed = 0
    for each in done:
        labelling = each.labelling
        if labelling.annotator == UNNAMED_ANNOTATOR and (unnamed := unnamed + 1) > 1:
            labelling = replace(labelling, annotator=f"{UNNAMED_ANNOTATOR}-{unnamed}")
        elif labelling.annotator != UNNAMED_ANNOTATOR and last[slot(each)] is not each:
            report.warn(each.place, "the task has a later annotation by the same author, so this one is ignored")
            continue
        yield each.place, partial(replace, labelling)


def _read_work(text: str, record: Any, kind: str, place: str, report: ImportReport) -> Iterator[_Done]:
    if isinstance(record, int):
        report.warn(place, "the file gives only its number, so it is ignored")
        return
    work = shaped(record, _Work)
    if work.was_cancelled or work.skipped:
        report.warn(place, "the annotator skipped the task, so it is ignored")
        return
    regions = [shaped(result, _Region) for result in work.result if result.get("type") == "labels"]
    relations = [shaped(result, _Relation) for result in work.result if result.get("type") == "relation"]
    if len(regions) + len(relations) < len(work.result):
        report.warn(place, "it has results that are neither text spans nor relations; they are ignored")
    spans = [_span(region, number) for number, region in enumerate(regions, 1)]
    countings = [Counting(text, utf16=utf16, crlf_once=once) for once in (False, True) for utf16 in (False, True)]
    if annotation := annotation_from(text, spans, list(map(_link, relations)), countings, place, report):
        labelling = _labelling(annotation, work, kind, _sidecar(regions), place, report)
        yield _Done(labelling, place, str(work.updated_at or work.created_at or ""))


def _sidecar(regions: list[_Region]) -> Sidecar:
    """Each region holds its own time, so that deleting one loses no other's."""
    parts = [region.meta.tdag for region in regions if region.meta and region.meta.tdag]
    return msgspec.structs.replace(
        next((part for part in parts if part.annotation), Sidecar()),
        times=[time for part in parts for time in part.times],
        central=next((part.central for part in parts if part.central is not None), None),
    )


def _labelling(
    annotation: Annotation, work: _Work, kind: str, sidecar: Sidecar, place: str, report: ImportReport
) -> Labelling:
    """Whether it is a prediction, and whether it is ground truth, is Label Studio's to say even if it is unchanged."""
    if kind == "prediction":
        author = Author(work.model_version or "model", Status.PROPOSAL)
    else:
        status = Status.GOLD if work.ground_truth else Status.SUBMITTED
        author = Author(_annotator(work), status, handled=work.completed_by is not None)
    if sidecar.annotation and (sidecar.annotation.status == Status.PROPOSAL) != (kind == "prediction"):
        # Someone began from our prediction, and its regions were copied into their work; or the other way round.
        exported = labelling_from(sidecar.with_times(annotation, place, report), sidecar.annotation)
        return begun_from(exported, author)
    labelling = sidecar.labelling(annotation, author, place, report)
    if (
        work.ground_truth is not None
        and kind != "prediction"
        and work.ground_truth != (labelling.status == Status.GOLD)
    ):
        return replace(labelling, status=author.status)
    return labelling


def _span(region: _Region, number: int) -> Span:
    value = region.value
    return Span(
        str(number if region.id is None else region.id), value.start, value.end, " ".join(value.labels), value.text
    )


def _link(relation: _Relation) -> Link:
    """Turning an arrow round in Label Studio changes `direction` and leaves the ids as they were."""
    ends = [str(relation.from_id), str(relation.to_id)]
    source, target = reversed(ends) if relation.direction == "left" else ends
    return Link(source, target, "both ways" if relation.direction == "bi" else " ".join(relation.labels or ()))


def _annotator(work: _Work) -> str:
    if isinstance(work.completed_by, _User):
        return work.completed_by.email
    if isinstance(work.completed_by, int):
        return f"label-studio-{work.completed_by}"
    return work.completed_by or UNNAMED_ANNOTATOR


def write(documents: Iterable[Document], stream: IO[bytes], *, closure: bool = False) -> None:
    write_array((_task(document, index == 0, closure) for index, document in enumerate(documents)), stream)
    stream.write(b"\n")


def _task(document: Document, first: bool, closure: bool) -> dict[str, Any]:
    meta = {"labeling_config": CONFIGURATION} if first else {}
    annotations: list[dict[str, Any]] = []
    predictions: list[dict[str, Any]] = []
    for labelling in document.labellings:
        result = list(_results(labelling, closure))
        if labelling.status == Status.PROPOSAL:
            predictions.append({"model_version": labelling.annotator, "result": result})
        else:
            # No `completed_by`: Label Studio refuses a file that names someone who has no account there.
            annotations.append({"ground_truth": labelling.status == Status.GOLD, "result": result})
    return {
        "meta": meta | {"tdag": sidecar_record(document, None)},
        "data": {"id": document.id, "text": document.text},
        "annotations": annotations,
        "predictions": predictions,
    }


def _results(labelling: Labelling, closure: bool) -> Iterator[dict[str, Any]]:
    annotation = labelling.annotation
    starts = positions(annotation) if annotation.has_times else []
    for index, (start, end) in enumerate(annotation.segments):
        value = {"start": start, "end": end, "text": annotation.text[start:end], "labels": [SEGMENT_LABEL]}
        region = {"id": f"s{index}", "type": "labels", "from_name": "label", "to_name": "text", "value": value}
        # Label Studio drops unknown keys of an annotation, but keeps a region's `meta`.
        own = {} if index else sidecar_record(None, labelling, times=False)
        own |= times_record(annotation, [index], starts)
        yield region | {"meta": {"tdag": own}} if own else region
    for earlier, later in edges_of(annotation, closure):
        ends = {"from_id": f"s{earlier}", "to_id": f"s{later}"}
        yield {"type": "relation", **ends, "direction": "right", "labels": [EDGE_LABEL]}

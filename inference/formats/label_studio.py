"""Label Studio's JSON: a list of tasks, each with its annotations and predictions."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO, Any, Literal

from msgspec import Struct

from inference.corpus import Document, Labelling, Status
from inference.formats.corpus_json import edges_of
from inference.formats.plumbing.columns import pick_text, text_candidates
from inference.formats.plumbing.json_syntax import write_array
from inference.formats.plumbing.offsets import Counting
from inference.formats.plumbing.report import UNNAMED_ANNOTATOR, ImportReport
from inference.formats.plumbing.sidecar import Sidecar, sidecar_record
from inference.formats.plumbing.spans import EDGE_LABEL, SEGMENT_LABEL, Link, Span, annotation_from
from inference.formats.schema import shaped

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
    predictions: list[Any] = []
    drafts: list[Any] = []


class _User(Struct):
    email: str


class _Work(Struct):
    result: list[dict[str, Any]] = []
    completed_by: int | str | _User | None = None
    model_version: str | None = None
    was_cancelled: bool = False
    ground_truth: bool = False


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


def recognises(record: dict[str, Any], text_column: str | None) -> bool:
    return isinstance(record.get("data"), dict) and not text_candidates(list(record), text_column)


def read_task(record: Any, default_id: str, place: str, report: ImportReport) -> None:
    task = shaped(record, _Task)
    meta = dict(task.data)
    text, given_id = pick_text(meta, report)
    sidecar = (task.meta and task.meta.tdag) or Sidecar()
    if task.drafts:
        report.warn(place, "it has drafts that were never submitted; they are ignored")
    readers = [
        (f"{place}, {kind} {number}", partial(_read_work, text, work, kind, f"{place}, {kind} {number}", report))
        for kind, works in (("annotation", task.annotations), ("prediction", task.predictions))
        for number, work in enumerate(works, 1)
    ]
    identifier = given_id or (default_id if task.id is None else str(task.id))
    report.add(place, sidecar.document(identifier, text, meta), readers)


def _read_work(text: str, record: Any, kind: str, place: str, report: ImportReport) -> Labelling | None:
    if isinstance(record, int):
        report.warn(place, "the file gives only its number, so it is ignored")
        return None
    work = shaped(record, _Work)
    if work.was_cancelled:
        report.warn(place, "the annotator skipped the task, so it is ignored")
        return None
    regions = [shaped(result, _Region) for result in work.result if result.get("type") == "labels"]
    relations = [shaped(result, _Relation) for result in work.result if result.get("type") == "relation"]
    if len(regions) + len(relations) < len(work.result):
        report.warn(place, "it has results that are neither text spans nor relations; they are ignored")
    spans = [_span(region, number) for number, region in enumerate(regions, 1)]
    countings = [Counting(text, utf16=utf16, crlf_once=once) for once in (False, True) for utf16 in (False, True)]
    annotation = annotation_from(text, spans, list(map(_link, relations)), countings, place, report)
    if annotation is None:
        return None
    sidecar = next((region.meta.tdag for region in regions if region.meta and region.meta.tdag), Sidecar())
    if kind == "prediction":
        return sidecar.labelling(annotation, work.model_version or "model", Status.PROPOSAL)
    if sidecar.annotation and sidecar.annotation.status == Status.PROPOSAL:
        # Someone began from our prediction, and its regions were copied into their work.
        sidecar = Sidecar()
    return sidecar.labelling(annotation, _annotator(work), Status.GOLD if work.ground_truth else Status.SUBMITTED)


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
    for index, (start, end) in enumerate(annotation.segments):
        value = {"start": start, "end": end, "text": annotation.text[start:end], "labels": [SEGMENT_LABEL]}
        region = {"id": f"s{index}", "type": "labels", "from_name": "label", "to_name": "text", "value": value}
        # Label Studio drops unknown keys of an annotation, but keeps a region's `meta`.
        yield region if index else region | {"meta": {"tdag": sidecar_record(None, labelling)}}
    for earlier, later in edges_of(annotation, closure):
        ends = {"from_id": f"s{earlier}", "to_id": f"s{later}"}
        yield {"type": "relation", **ends, "direction": "right", "labels": [EDGE_LABEL]}

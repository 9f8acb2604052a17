"""One annotation's counts against another, from the library's scoring loop, kept until either of them changes."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from django.db import DatabaseError, transaction

from annotator import jobs
from annotator.learning import model_files, proposals
from annotator.models import Annotation, Document, Job, Project, ScoreCounts, TrainedModel
from inference import corpus
from inference.corpus import Layers
from inference.errors import InputError
from inference.graph.annotation import Annotation as Graph
from inference.graph.draft import Draft
from inference.learning.evaluation import scoring
from inference.learning.evaluation.scoring import Attempt, Counts
from inference.learning.examples import text_fingerprint

# Raise this when the scoring loop counts otherwise: everything is then counted again.
FORMAT = 1
# A page leaves more than these to a job, and all that run a model.
MOST_WHILE_WAITING = 60
TRAINED_ON = "it was trained on the text"
_BATCH = 500


@dataclass(frozen=True, eq=False)
class Item:
    """Something to count on a document. `inputs` holds all that the counts depend on."""

    document: int
    subject: str
    inputs: tuple[Any, ...]
    count: Callable[[Document], Counts]
    runs_model: bool = False

    @property
    def state(self) -> str:
        return hashlib.sha256(repr((FORMAT, self.inputs)).encode()).hexdigest()


# An item's counts, or why it has none.
Results = dict[Item, Counts | str]


def against(reference: Graph, own: Graph, layers: Layers) -> Counts:
    """Only `layers` are judged. Where the cuts were given, clauses would count them as the author's."""
    document = corpus.Document("", reference.text, labellings=(corpus.Labelling("reference", reference),))
    attempt = Attempt(None if layers == Layers.ORDER else own, None if layers == Layers.SEGMENTS else own)
    counts = scoring.count(document, attempt)
    return counts._replace(clauses=Counts().clauses) if layers == Layers.ORDER else counts


def version_of(row: Annotation) -> tuple[Any, ...]:
    return row.pk, row.version, row.updated.isoformat()


def graph_of(row: Annotation, document: Document) -> Graph:
    return _read_graph(document, row.snapshot)


def starting_graph(row: Annotation, document: Document) -> Graph:
    """What the work began from. Without an edit there is no log, and it is still that."""
    start = row.edits.filter(operation__type="begin").order_by("version").values_list("snapshot", flat=True).last()
    return _read_graph(document, start or row.snapshot)


def proposed(version: TrainedModel | None, document: Document, reference: Graph, layers: Layers) -> Graph:
    """What a built-in model proposes for the task. Of the reference it gets the segments, if it is to order them."""
    model = model_files.load(version)
    if text_fingerprint(document.text) in model.card["texts"]:
        raise InputError(TRAINED_ON)
    given = Draft(Graph(document.text, reference.segments, ())) if layers == Layers.ORDER else None
    calendar, candidates = proposals.calendar_of(document), proposals.candidates_of(document)
    return model.propose(
        document.text, candidates=candidates, draft=given, keep_segments=given is not None, **calendar
    ).annotation


def now(items: Sequence[Item]) -> Results:
    results = _kept(items)
    return results | _count_and_keep(item for item in items if item not in results)


def so_far(project: Project, items: Sequence[Item], work: jobs.Work, title: str) -> tuple[Results, Job | None]:
    """What can be had quickly, and the job that counts the rest. `work` passes the same items to `in_job`."""
    results = _kept(items)
    quick = [item for item in items if item not in results and not item.runs_model]
    if len(quick) <= MOST_WHILE_WAITING:
        results |= _count_and_keep(quick)
    if len(results) == len(items):
        return results, None
    with transaction.atomic():
        project.lock()
        job = jobs.unfinished(project, work).first()
        return results, job or jobs.start(project=project, user=None, title=title, function=work, background=True)


def in_job(job: Job, items: Sequence[Item]) -> None:
    kept = _kept(items)
    missing = sorted((item for item in items if item not in kept), key=lambda item: (item.runs_model, item.document))
    for done in range(0, len(missing), 10):
        jobs.report(job, done=done, total=len(missing))
        _count_and_keep(missing[done : done + 10])


def total(parts: Iterable[Counts]) -> Counts:
    sums: list[Any] = [sum(part) for part in zip(Counts(), *parts, strict=True)]
    return Counts(*sums)


def _kept(items: Sequence[Item]) -> Results:
    wanted = {(item.document, item.subject, item.state): item for item in items}
    ids, results = sorted({item.document for item in items}), {}
    for start in range(0, len(ids), _BATCH):
        for row in ScoreCounts.objects.filter(document__in=ids[start : start + _BATCH]):
            if item := wanted.get((row.document_id, row.subject, row.state)):
                results[item] = Counts(*map(np.array, row.counts)) if row.counts else row.left_out
    return results


def _count_and_keep(items: Iterable[Item]) -> Results:
    """The states were read before the work is, so a change in between can only cause another count."""
    results: Results = {}
    for pk, own in groupby(items, lambda item: item.document):
        document = Document.objects.select_related("project").filter(pk=pk).first()
        results |= {item: _count(item, document) if document else "it was deleted" for item in own}
    rows = [
        ScoreCounts(document_id=item.document, subject=item.subject, state=item.state, **_stored(result))
        for item, result in results.items()
    ]
    if rows:
        # The page does not need them kept, should the disk be full or a document have just been deleted.
        with suppress(DatabaseError), transaction.atomic():
            ScoreCounts.objects.bulk_create(
                rows,
                update_conflicts=True,
                unique_fields=["document", "subject"],
                update_fields=["state", "counts", "left_out"],
            )
    return results


def _count(item: Item, document: Document) -> Counts | str:
    try:
        return item.count(document)
    except InputError as fault:
        return str(fault).rstrip(".")
    except Annotation.DoesNotExist:
        return "it was deleted"


def _read_graph(document: Document, snapshot: dict[str, Any]) -> Graph:
    try:
        return Draft.from_snapshot(document.text, snapshot).annotation
    except (InputError, KeyError, TypeError, ValueError) as fault:
        raise InputError(f"a stored annotation is damaged: {fault}") from fault


def _stored(result: Counts | str) -> dict[str, Any]:
    return {"left_out": result} if isinstance(result, str) else {"counts": [part.tolist() for part in result]}

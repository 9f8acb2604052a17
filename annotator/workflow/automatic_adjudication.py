"""Segmentations that are all in and all alike need no adjudicator: they become the settled segments."""

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotator.corpus import progress
from annotator.models import Annotation, Document, Kind, Project
from annotator.workflow.locking import project_lock
from inference.corpus import Layers
from inference.graph.draft import Draft

_BATCH = 200


def settle_project(*, project: Project) -> None:
    """Move on the documents that an import or a change of settings has made complete, in short turns."""
    ids = list(_complete(project).values_list("pk", flat=True))
    for start in range(0, len(ids), _BATCH):
        with project_lock(project):
            _settle(project, ids[start : start + _BATCH])


def after_change(annotation: Annotation) -> None:
    """Call this in the project's turn, once work has been added, removed or given a new status."""
    progress.recount(Document.objects.filter(pk=annotation.document_id))
    if annotation.kind == Kind.WORK and annotation.layers != Layers.ORDER:
        _settle(annotation.project, [annotation.document_id])


def _complete(project: Project) -> QuerySet[Document]:
    own = Annotation.objects.filter(document=OuterRef("pk"))
    states = [progress.State.ANNOTATED, progress.State.TO_ADJUDICATE]
    documents = progress.with_progress(project).filter(settled=False, state__in=states)  # type: ignore[misc]
    return documents.filter(Exists(own.finished().filter(layers=Layers.SEGMENTS)), ~Exists(own.filter(kind=Kind.GOLD)))


def _settle(project: Project, ids: list[int]) -> None:
    progress.lock(Document.objects.filter(pk__in=ids))  # An adjudicator may be beginning on one.
    golds = []
    for document in _complete(project).filter(pk__in=ids):
        work = list(document.annotations.finished().order_by("pk"))
        if len({one.graph.segments for one in work}) == 1:
            gold = Annotation(project=project, document=document, annotator_id=work[0].annotator_id, kind=Kind.GOLD)
            gold.layers, gold.status, gold.submitted_at = Layers.SEGMENTS, Annotation.Status.SUBMITTED, timezone.now()
            gold.snapshot = Draft(work[0].graph.with_edges(())).to_snapshot()
            golds.append(gold)
    if golds:
        Annotation.objects.bulk_create(golds)
        progress.recount(Document.objects.filter(pk__in=ids))

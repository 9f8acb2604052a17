"""Cuts that are all in and all alike need no adjudicator: they become the document's settled segments.

Only work brings that about: the last submission, or else the first ordering. A setting or an import never adds gold.
"""

from django.utils import timezone

from annotator.corpus import progress
from annotator.models import Annotation, Document, Kind
from annotator.workflow import basis, transitions
from inference.corpus import Layers
from inference.graph.annotation import Annotation as Graph
from inference.graph.draft import Draft


def settle_if_unanimous(document: Document) -> None:
    """Call this under the document's lock."""
    if not document.cuts_agree:
        return
    if progress.with_progress(document.project).filter(progress.READY_TO_ORDER, pk=document.pk).exists():
        work = list(document.annotations.finished().order_by("pk"))
        document.annotations.create(
            project=document.project,
            annotator_id=work[0].annotator_id,
            kind=Kind.GOLD,
            layers=Layers.SEGMENTS.value,
            status=Annotation.Status.SUBMITTED,
            submitted_at=timezone.now(),
            snapshot=Draft(Graph(document.text, work[0].graph.segments, ())).to_snapshot(),
            basis=basis.of(work),
        )
        transitions.recount(document)

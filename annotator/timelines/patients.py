"""A project's patients, and one patient's notes merged into a timeline.

A patient is addressed by any one of their documents, which keeps record numbers out of addresses and logs.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Max, Min, Q, QuerySet
from django.http import Http404

from annotator import access_log
from annotator.access_log import Event
from annotator.core import access
from annotator.corpus.search import containing
from annotator.models import Annotation, Document, Kind, Project, User
from annotator.workflow.patient_order import in_date_order
from inference.corpus import Layers
from inference.graph.timeline import TimelineRow
from inference.graph.timeline_chart import dated_rows


@dataclass(frozen=True)
class Note:
    """One of a patient's documents, with the annotation that stands for it."""

    document: Document
    annotation: Annotation | None
    dated: int
    # Its times that are only distances from a central event that has no date.
    unanchored: int


@dataclass(frozen=True)
class Record:
    patient: str
    notes: list[Note]
    rows: list[tuple[Note, TimelineRow]]

    def log(self, event: Event, project: Project) -> None:
        names = [note.document.external_id for note in self.notes]
        access_log.record(event, "A patient’s notes", project=project, documents=names)


def listed(project: Project, search: str = "") -> QuerySet[Document, Any]:
    if not project.patient_column:
        raise Http404
    documents, dated = project.documents.exclude(patient=""), ~Q(date="")
    return (
        documents.filter(containing(search, "patient"))
        .values("patient")
        .annotate(
            document=Min("pk"), notes=Count("pk"), first=Min("date", filter=dated), last=Max("date", filter=dated)
        )
        .order_by("patient")
    )


def record_of(*, document: Document, user: User) -> Record:
    """The notes of the document's patient, and their dated segments in the work that `user` may see."""
    project = document.project
    if not document.patient:
        raise Http404
    documents = {note.pk: note for note in in_date_order(project.documents.filter(patient=document.patient))}
    chosen = _best_work(project, user, document.patient) if project.times else {}
    for pk in chosen.keys() & documents.keys():
        chosen[pk].document = documents[pk]
    graphs = {pk: chosen[pk].graph for pk in documents if pk in chosen}
    rows = dated_rows(graphs.items())
    dated: dict[int, set[int]] = defaultdict(set)
    for pk, row in rows:
        dated[pk].add(row.segment)
    timed = {pk: sum(map(bool, graph.times)) for pk, graph in graphs.items()}
    notes = {
        pk: Note(note, chosen.get(pk), len(dated[pk]), timed.get(pk, 0) - len(dated[pk]))
        for pk, note in documents.items()
    }
    return Record(document.patient, list(notes.values()), [(notes[pk], row) for pk, row in rows])


def _best_work(project: Project, user: User, patient: str) -> dict[int, Annotation]:
    """By document: its gold, or else the first submitted work, a draft, or an imported proposal."""

    def rank(annotation: Annotation) -> tuple[bool, bool, bool, int]:
        submitted = annotation.status == Annotation.Status.SUBMITTED
        return annotation.kind != Kind.PROPOSAL, submitted, submitted and annotation.kind == Kind.GOLD, -annotation.pk

    visible = access.annotations_visible(user, project).filter(
        document__in=project.documents.filter(patient=patient),
        status__in=[Annotation.Status.DRAFT, Annotation.Status.SUBMITTED],
    )
    usable = visible.exclude(layers=Layers.SEGMENTS).exclude(kind=Kind.PRACTICE).select_related("annotator")
    return {annotation.document_id: annotation for annotation in sorted(usable, key=rank)}

"""Assignment: which documents are open to whom. A document needs a number of annotators at each of its stages."""

from django.db.models import Exists, F, OrderBy, OuterRef, Q, QuerySet

from annotator.corpus import progress
from annotator.models import Annotation, Document, Kind, Project, QueueOrder, User
from annotator.workflow import practice
from inference.corpus import Layers

Status, SkipCause = Annotation.Status, Annotation.SkipCause

# A condition on the documents of `progress.with_progress`: the next annotator will order the segments.
ORDERING = Q(settled=True) | progress.READY_TO_ORDER


def unfinished(*, project: Project, user: User) -> QuerySet[Annotation]:
    return Annotation.objects.filter(project=project, annotator=user, kind=Kind.WORK).unfinished().order_by("pk")


def has_next(*, project: Project, user: User) -> bool:
    """Whether Next document has something for the person."""
    queues = (unfinished, practice.unfinished, practice.due, open_to)
    return any(queue(project=project, user=user).exists() for queue in queues)


def queue_order(project: Project) -> list[OrderBy]:
    doubtful = [F("uncertainty").desc(nulls_last=True)] if project.queue_order == QueueOrder.DOUBTFUL else []
    return [*doubtful, F("pk").asc()]


def open_to(*, project: Project, user: User) -> QuerySet[Document]:
    """The documents that need an annotator, and that the queue may hand to this person."""
    own = Annotation.objects.filter(document=OuterRef("pk"), annotator=user)
    documents = progress.needing_annotators(project).exclude(~ORDERING & Exists(barring(own, ordering=False)))
    return documents.exclude(ORDERING & Exists(barring(own, ordering=True)))


def barring(annotations: QuerySet[Annotation], *, ordering: bool) -> QuerySet[Annotation]:
    """The work that keeps the queue from handing its document to its author again.

    Nobody gets a stage twice, or a document that they skipped. Whoever is still cutting must finish before they see
    the settled segments. Having left the project for a time bars nothing. Practice on a document bars it for good.
    """
    work = Q(kind=Kind.WORK) & ~Q(skip_cause=SkipCause.LEFT)
    if ordering:
        work &= Q(layers=Layers.ORDER) | Q(status__in=Annotation.UNFINISHED) | Q(skip_cause=SkipCause.SKIPPED)
    return annotations.filter(work | Q(kind=Kind.PRACTICE))


def held_by(*, document: Document, user: User) -> Annotation | None:
    """The person's unfinished work on the document, or else what they did at its present stage."""
    own = document.annotations.filter(kind=Kind.WORK, annotator=user).order_by("pk")
    if at_work := own.unfinished().first():
        return at_work
    if is_ordering(document):
        return own.filter(layers=Layers.ORDER).first()
    if submitted := own.filter(status=Status.SUBMITTED).first():
        return submitted
    # An ordering of segments that are being settled anew waits for them.
    return own.filter(layers=document.stage).first() or own.exclude(layers=Layers.ORDER).first()


def needs_annotator(document: Document) -> bool:
    return progress.needing_annotators(document.project).filter(pk=document.pk).exists()


def is_ordering(document: Document) -> bool:
    return document.settled or (
        document.cuts_agree and progress.with_progress(document.project).filter(ORDERING, pk=document.pk).exists()
    )

"""Who has which practice documents before them.

Practice is an annotation of its own kind, which nothing counts but its score. It ends by showing the gold, so nobody
both practises on a document and works on it.
"""

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.core import access
from annotator.models import Annotation, Document, Kind, Project, Role, User

Status, SkipCause = Annotation.Status, Annotation.SkipCause

# A condition on practice: its author can still finish it.
_OPEN = Q(status__in=Annotation.UNFINISHED) | Q(skip_cause=SkipCause.LEFT)


def marked(project: Project) -> QuerySet[Document]:
    return Document.objects.filter(practice__project=project).order_by("practice__marked", "pk")


def remaining(*, project: Project, user: User) -> QuerySet[Document]:
    """The practice documents that the person may do. One whose gold is reopened waits for it."""
    own = Annotation.objects.filter(document=OuterRef("pk"), annotator=user).exclude(kind=Kind.PROPOSAL)
    return marked(project).filter(has_gold=True).exclude(Exists(own.exclude(_OPEN, kind=Kind.PRACTICE)))


def due(*, project: Project, user: User) -> QuerySet[Document]:
    """Those that come before any other document: the person is an annotator who was new when they were marked."""
    # Asked at each Next document, inside the lock, and most projects have none.
    if not project.practice_documents.exists() or access.role_in(user, project) != Role.ANNOTATOR:
        return Document.objects.none()
    when = OuterRef("practice__marked")
    # Imported and reopened work has no time of submission.
    undated = Q(created__lt=when) & (Q(reopened=True) | Q(status=Status.SUBMITTED, submitted_at=None))
    earlier = project.annotations.filter(Q(submitted_at__lt=when) | undated, annotator=user, kind=Kind.WORK)
    return remaining(project=project, user=user).exclude(Exists(earlier))


def unfinished(*, project: Project, user: User) -> QuerySet[Annotation]:
    return Annotation.objects.filter(project=project, annotator=user, kind=Kind.PRACTICE).unfinished().order_by("pk")


def held_by(*, document: Document, user: User) -> Annotation | None:
    return document.annotations.filter(kind=Kind.PRACTICE, annotator=user).first()

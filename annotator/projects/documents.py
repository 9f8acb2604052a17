"""Finding and deleting a project's documents."""

from collections.abc import Collection
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Prefetch, Q, QuerySet, TextChoices
from django.db.models.functions import Left

from annotator import access_log
from annotator.access_log import Event
from annotator.core import access
from annotator.core.errors import ConflictError
from annotator.corpus import control_share, metadata, progress
from annotator.corpus import search as text_search
from annotator.learning import encodings
from annotator.models import Annotation, Document, Edit, Kind, Project, Role, User
from annotator.workflow import assignment, held_up, practice
from annotator.workflow.locking import project_lock


class OwnState(TextChoices):
    """What anyone may filter by. How far others have come is for adjudicators and managers."""

    AVAILABLE = "available", "Open to me"
    UNFINISHED = "unfinished", "Mine, unfinished"
    SUBMITTED = "submitted", "Mine, submitted"


SKIPPED, HELD_UP, PRACTICE, CONTROL = "skipped", "held-up", "practice", "control"
FILTERS = [
    *OwnState.choices,
    *progress.State.choices,
    (SKIPPED, "Skipped by someone"),
    (HELD_UP, "Held up"),
    (PRACTICE, "For practice"),
    (CONTROL, "Controls"),
]


def filters_for(*, project: Project, user: User) -> list[tuple[str, Any]]:
    return FILTERS if access.has_role(user, project, Role.ADJUDICATOR) else OwnState.choices


def find(
    *,
    project: Project,
    user: User,
    search: str = "",
    show: str = "",
    annotator: str = "",
    column: str = "",
    value: str = "",
) -> QuerySet[Document]:
    """Documents in the order they were added. `show` is one of `filters_for`; `column` and `value` are metadata."""
    if show and show not in dict(filters_for(project=project, user=user)):
        raise PermissionDenied("Only adjudicators and managers see how far others have come.")
    if show == OwnState.AVAILABLE:
        documents = assignment.open_to(project=project, user=user)
    else:
        documents = held_up.documents(project) if show == HELD_UP else progress.with_progress(project)
    visible = access.annotations_visible(user, project).filter(kind=Kind.WORK)
    wanted = {
        OwnState.UNFINISHED: assignment.unfinished(project=project, user=user),
        OwnState.SUBMITTED: visible.filter(annotator=user, status=Annotation.Status.SUBMITTED),
        SKIPPED: visible.filter(skip_cause=Annotation.SkipCause.SKIPPED),
    }
    if show in wanted:
        documents = documents.filter(pk__in=wanted[show].values("document"))
    elif show in (PRACTICE, CONTROL):
        chosen = practice.marked(project) if show == PRACTICE else control_share.controls(project)
        documents = documents.filter(pk__in=chosen.values("pk"))
    elif show in progress.State.values:
        documents = documents.filter(state=show)  # type: ignore[misc]
    if annotator:
        documents = documents.filter(pk__in=visible.filter(annotator__username=annotator).values("document"))
    if value:
        documents = metadata.having(documents, column, value)
    for word in search.split()[:10]:
        documents = documents.filter(text_search.containing(word, "external_id", "text"))
    return documents.order_by("pk")


def with_work(*, project: Project, user: User, ids: Collection[int]) -> QuerySet[Document]:
    """A few documents, each with its `opening` words and the `visible` annotations, without their snapshots."""
    visible = access.annotations_visible(user, project).select_related("annotator").defer("snapshot").order_by("pk")
    visible = visible.annotate(is_begun=Q(snapshot__isnull=False))
    documents = progress.with_progress(project).filter(pk__in=ids).annotate(opening=Left("text", 200))
    return documents.prefetch_related(Prefetch("annotations", visible, to_attr="visible")).order_by("pk")


def losses(*, project: Project, document: Document | None = None) -> dict[str, int]:
    """What deleting the project, or one of its documents, takes with it."""
    annotations = (document or project).annotations.exclude(kind=Kind.PROPOSAL)
    counts = {
        "documents": 1 if document else project.documents.count(),
        "submitted annotations": annotations.finished().filter(kind=Kind.WORK).count(),
        "gold annotations": annotations.finished().filter(kind=Kind.GOLD).count(),
        "unfinished or skipped annotations": annotations.exclude(status=Annotation.Status.SUBMITTED).count(),
        "logged edits": Edit.objects.filter(annotation__in=annotations).count(),
    }
    if practised := annotations.filter(kind=Kind.PRACTICE, status=Annotation.Status.SUBMITTED).count():
        counts["submitted practice annotations"] = practised
    if document is None:
        counts["trained models"] = project.versions.filter(removed=False).count()
    return counts


def require_confirmation(*, project: Project, document: Document | None = None, given: str | None) -> None:
    """A script confirms a deletion by naming what it deletes."""
    name = str(document or project)
    if given != name:
        message = f"This cannot be undone. To go ahead, repeat the request with `confirm` set to: {name}"
        raise ConflictError(message, details=losses(project=project, document=document))


def delete_documents(*, project: Project, ids: Collection[int]) -> None:
    doomed = project.documents.filter(pk__in=ids)
    with project_lock(project):
        # An adjudication or an edit that is being stored goes first, and is then deleted with the rest.
        progress.lock(doomed)
        list(project.annotations.filter(document__in=ids).select_for_update().values_list("pk"))
        if names := list(doomed.order_by("pk").values_list("external_id", flat=True)):
            access_log.record(Event.DELETED, "With all annotations", project=project, documents=names)
        doomed.only("pk").delete()
    encodings.sweep()

"""The life of an annotation: taken, begun, submitted, skipped, reopened."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from annotator.core import access
from annotator.core.errors import ConflictError
from annotator.corpus import progress
from annotator.learning import proposals, training
from annotator.models import Annotation, Document, Kind, Project, QueueOrder, Role, User
from annotator.workflow import assignment, automatic_adjudication
from annotator.workflow.locking import project_lock
from inference.corpus import Layers
from inference.errors import InputError
from inference.graph.annotation import Annotation as Graph

Status = Annotation.Status


def next_document(*, project: Project, user: User) -> Annotation | None:
    """The person's oldest unfinished work, or else a place on a document that needs one."""
    with project_lock(project):
        annotation = assignment.unfinished(project=project, user=user).first()
        if annotation is None:
            doubtful = [F("uncertainty").desc(nulls_last=True)] if project.queue_order == QueueOrder.DOUBTFUL else []
            free = assignment.open_to(project=project, user=user).order_by(*doubtful, "pk")
            if (chosen := free.values_list("pk", flat=True).first()) is None:
                return None
            annotation = _take(project.documents.get(pk=chosen), user)
    return _begin(annotation)


def start(*, document: Document, user: User) -> Annotation:
    """The person's work on one document, taking a place on it if need be. A manager may exceed the places."""
    with project_lock(document.project):
        document.refresh_from_db(fields=["settled"])
        annotation = assignment.held_by(document=document, user=user)
        if annotation is None:
            if not can_start(document=document, user=user):
                raise ConflictError(f"{document} has all the annotators it needs. A manager can still assign it.")
            annotation = _take(document, user)
    return _begin(annotation)


def can_start(*, document: Document, user: User) -> bool:
    if assignment.held_by(document=document, user=user):
        return False
    return assignment.has_place(document) or access.has_role(user, document.project, Role.MANAGER)


def assign(*, document: Document, name: str) -> Annotation:
    """Put a document in a member's queue, however many annotators it has. Work that they skipped returns to them."""
    with project_lock(document.project):
        user = User.objects.filter(username=name, memberships__project=document.project).first()
        if user is None:
            raise InputError(f"No member of {document.project} is called “{name}”.")
        document.refresh_from_db(fields=["settled"])
        annotation = assignment.held_by(document=document, user=user)
        if annotation is None:
            return _take(document, user)
        if annotation.status == Status.SUBMITTED:
            raise ConflictError(f"{user} has submitted {document} already. Reopen that work instead.")
        if annotation.status != Status.SKIPPED:
            raise ConflictError(f"{user} has {document} already.")
        _return_to_author(annotation)
        return annotation


def submit(*, annotation: Annotation, version: int) -> Annotation:
    """Finish the work, provided that it is still as its author last saw it. Repeating the request does no harm."""
    with _changing(annotation):
        if annotation.status == Status.SUBMITTED and annotation.version == version + 1:
            return annotation
        if annotation.status != Status.DRAFT:
            raise ConflictError(f"Only work in progress can be submitted; this is {annotation.status}.")
        if annotation.version != version:
            raise ConflictError("This annotation was changed elsewhere. Look it over, then submit again.")
        _change(annotation, Status.SUBMITTED, submitted_at=timezone.now())
    training.after_submit(project=annotation.project)
    return annotation


def skip(*, annotation: Annotation, user: User, reason: str) -> Annotation:
    """Give the place to someone else. What was done so far is kept."""
    _require_author_or_manager(annotation, user)
    if not reason.strip():
        raise InputError("Say why the document is skipped, so that the manager can act on it.")
    with _changing(annotation):
        if annotation.kind != Kind.WORK or annotation.status not in Annotation.UNFINISHED:
            raise ConflictError("Only an annotator's unfinished work can be skipped.")
        _change(annotation, Status.SKIPPED, skip_reason=reason.strip())
    return annotation


def reopen(*, annotation: Annotation, user: User) -> Annotation:
    """Return submitted or skipped work to its author. An adjudication becomes the task of whoever reopens it."""
    _require_author_or_manager(annotation, user)
    with _changing(annotation):
        if annotation.status in Annotation.UNFINISHED:
            return annotation
        if annotation.kind == Kind.PROPOSAL:
            raise ConflictError("A model's proposal has no author to return it to.")
        if annotation.kind == Kind.GOLD:
            _check_nothing_rests_on(annotation)
            _change(annotation, Status.DRAFT, submitted_at=None, annotator=user)
        else:
            if not access.has_role(user, annotation.project, Role.MANAGER):
                _check_author_may_reopen(annotation)
            _return_to_author(annotation)
    return annotation


def release_all(*, project: Project, user: User) -> None:
    """Free the places that a departing member holds."""
    with project_lock(project):
        for annotation in assignment.unfinished(project=project, user=user).select_for_update():
            _change(annotation, Status.SKIPPED, skip_reason="Left the project.")


def delete(*, annotation: Annotation) -> None:
    with project_lock(annotation.project):
        Annotation.objects.filter(pk=annotation.pk).delete()
        automatic_adjudication.after_change(annotation)


@contextmanager
def _changing(annotation: Annotation) -> Iterator[None]:
    """The project's turn, with the annotation as it is now and no edit coming in between."""
    with project_lock(annotation.project):
        changing = ["status", "version", "snapshot"]
        annotation.refresh_from_db(fields=changing, from_queryset=Annotation.objects.select_for_update())
        yield


def _require_author_or_manager(annotation: Annotation, user: User) -> None:
    if not (access.can_edit(user, annotation) or access.has_role(user, annotation.project, Role.MANAGER)):
        raise PermissionDenied("Only its author or a manager can skip or reopen an annotation.")


def _take(document: Document, user: User) -> Annotation:
    annotation = document.annotations.create(project=document.project, annotator=user, layers=document.stage.value)
    progress.recount(Document.objects.filter(pk=document.pk))
    return annotation


def _begin(annotation: Annotation) -> Annotation:
    """Fill in the starting point. The model may run here, so no transaction is open meanwhile."""
    if annotation.status != Status.ASSIGNED:
        return annotation
    document, layers = annotation.document, Layers(annotation.layers)
    settled = _settled_segments(document) if layers == Layers.ORDER else None
    draft, origin = proposals.starting_point(
        document=document, layers=layers, settled=settled, assisted=document.gets_proposals
    )
    snapshot = draft.to_snapshot()
    unchanged = Annotation.objects.filter(pk=annotation.pk, status=Status.ASSIGNED, version=annotation.version)
    with transaction.atomic():
        is_begun = unchanged.update(
            status=Status.DRAFT,
            snapshot=snapshot,
            assisted=origin.assisted,
            model_name=origin.model,
            proposal=origin.proposal,
            updated=timezone.now(),
        )
        if is_begun and annotation.edits.exists():
            # A second beginning, on other segments. Undo stops here.
            annotation.edits.create(
                key=f"begin-{annotation.version}",
                user=annotation.annotator,
                version=annotation.version,
                operation={"type": "begin"},
                snapshot=snapshot,
            )
    annotation.refresh_from_db()
    return annotation


def _change(annotation: Annotation, status: str, **fields: Any) -> None:
    fields |= {"status": status, "version": annotation.version + 1, "updated": timezone.now()}
    for name, value in fields.items():
        setattr(annotation, name, value)
    annotation.save(update_fields=fields)
    automatic_adjudication.after_change(annotation)


def _settled_segments(document: Document) -> Graph | None:
    gold = document.annotations.finished().filter(kind=Kind.GOLD, layers=Layers.SEGMENTS).first()
    return gold.graph if gold else None


def _return_to_author(annotation: Annotation) -> None:
    """An ordering of segments that have since changed begins again. Its log keeps what it was."""
    if not access.has_role(annotation.annotator, annotation.project, Role.ANNOTATOR):
        raise ConflictError(f"{annotation.annotator} is not a member of this project, so could not finish the work.")
    snapshot = annotation.snapshot
    if annotation.layers == Layers.ORDER:
        if annotation.document.annotations.unfinished().filter(kind=Kind.GOLD, layers=Layers.SEGMENTS).exists():
            raise ConflictError("The segments are being adjudicated. Finish that before anyone orders them.")
        settled = _settled_segments(annotation.document)
        is_outdated = snapshot and settled and settled.segments != annotation.graph.segments
        if is_outdated and annotation.status == Status.SKIPPED:
            snapshot = None
    status = Status.ASSIGNED if snapshot is None else Status.DRAFT
    _change(annotation, status, snapshot=snapshot, submitted_at=None, skip_reason="")


def _check_nothing_rests_on(gold: Annotation) -> None:
    if gold.layers != Layers.SEGMENTS:
        return
    ordering = gold.document.annotations.filter(layers=Layers.ORDER)
    if ordering.filter(kind=Kind.GOLD).exists():
        raise ConflictError("These segments cannot change any more: their order has gone on to adjudication.")
    if ordering.filter(kind=Kind.WORK).exclude(status=Status.SKIPPED).exists():
        raise ConflictError(
            "These segments cannot change while people have their order. A manager must first take that work back, "
            "reopening any that is submitted."
        )


def _check_author_may_reopen(annotation: Annotation) -> None:
    golds = annotation.document.annotations.filter(kind=Kind.GOLD)
    if (golds.exclude(layers=Layers.SEGMENTS) if annotation.layers == Layers.ORDER else golds).exists():
        raise ConflictError("This work is settled or under adjudication. A manager can still reopen it.")
    if annotation.status == Status.SKIPPED and not assignment.has_place(annotation.document):
        raise ConflictError("Someone else has taken your place on this document. A manager can still reopen it.")

"""Handing out documents, and the life of an annotation: begun, submitted, skipped, reopened."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from annotator.models import Annotation, Document, Kind, Project, QueueOrder, Role, User
from annotator.services import access, progress, proposals, training
from annotator.services.errors import ConflictError
from inference.corpus import Layers
from inference.errors import InputError
from inference.graph.draft import Draft

Status = Annotation.Status


def next_document(*, project: Project, user: User) -> Annotation | None:
    """The person's oldest unfinished work, or else a place on a document that needs one."""
    with _turn(project):
        annotation = unfinished(project=project, user=user).first()
        if annotation is None:
            doubtful = [F("uncertainty").desc(nulls_last=True)] if project.queue_order == QueueOrder.DOUBTFUL else []
            chosen = open_to(project=project, user=user).order_by(*doubtful, "pk").values_list("pk", flat=True).first()
            if chosen is None:
                return None
            annotation = _take(project.documents.get(pk=chosen), user)
    return _begin(annotation)


def start(*, document: Document, user: User) -> Annotation:
    """The person's work on one document, taking a place on it if need be. A manager may exceed the places."""
    with _turn(document.project):
        document.refresh_from_db(fields=["settled"])
        annotation = _work_on(document, user)
        if annotation is None:
            if not can_start(document=document, user=user):
                raise ConflictError(f"{document} has all the annotators it needs. A manager can still assign it.")
            annotation = _take(document, user)
    return _begin(annotation)


def can_start(*, document: Document, user: User) -> bool:
    if _work_on(document, user):
        return False
    return _has_place(document) or access.has_role(user, document.project, Role.MANAGER)


def assign(*, document: Document, name: str) -> Annotation:
    """Put a document in a member's queue, however many annotators it has."""
    user = User.objects.filter(username=name, memberships__project=document.project).first()
    if user is None:
        raise InputError(f"No member of {document.project} is called “{name}”.")
    with _turn(document.project):
        document.refresh_from_db(fields=["settled"])
        if _work_on(document, user):
            raise ConflictError(f"{user} has had {document} already. Reopen that work instead.")
        return _take(document, user)


def submit(*, annotation: Annotation, version: int) -> Annotation:
    """Finish the work, provided that it is still as its author last saw it. Repeating the request does no harm."""
    with _turn(annotation.project, annotation):
        if annotation.status == Status.SUBMITTED and annotation.version == version + 1:
            return annotation
        if annotation.status != Status.DRAFT:
            raise ConflictError(f"Only work in progress can be submitted; this is {annotation.status}.")
        if annotation.version != version:
            raise ConflictError("This annotation was changed elsewhere. Look it over, then submit again.")
        _change(annotation, Status.SUBMITTED, submitted_at=timezone.now())
        if annotation.kind == Kind.WORK and annotation.layers == Layers.SEGMENTS:
            _settle_if_unanimous(annotation.project.documents.filter(pk=annotation.document_id))
    training.after_submit(project=annotation.project)
    return annotation


def skip(*, annotation: Annotation, user: User, reason: str) -> Annotation:
    """Give the place to someone else. What was done so far is kept."""
    _require_author_or_manager(annotation, user)
    if not reason.strip():
        raise InputError("Say why the document is skipped, so that the manager can act on it.")
    with _turn(annotation.project, annotation):
        if annotation.kind != Kind.WORK or annotation.status not in (Status.ASSIGNED, Status.DRAFT):
            raise ConflictError("Only an annotator's unfinished work can be skipped.")
        _change(annotation, Status.SKIPPED, skip_reason=reason.strip())
    return annotation


def reopen(*, annotation: Annotation, user: User) -> Annotation:
    """Return submitted or skipped work to its author."""
    _require_author_or_manager(annotation, user)
    with _turn(annotation.project, annotation):
        if annotation.status in (Status.ASSIGNED, Status.DRAFT):
            return annotation
        _check_reopening(annotation, access.has_role(user, annotation.project, Role.MANAGER))
        status = Status.ASSIGNED if annotation.snapshot is None else Status.DRAFT
        _change(annotation, status, submitted_at=None, skip_reason="")
    return annotation


def release_all(*, project: Project, user: User) -> None:
    """Free the places that a departing member holds."""
    with _turn(project):
        for annotation in unfinished(project=project, user=user):
            _change(annotation, Status.SKIPPED, skip_reason="Left the project.")


def settle_unanimous(*, project: Project) -> None:
    """Move on the documents that a lower number of annotators has made complete."""
    with _turn(project):
        _settle_if_unanimous(project.documents.all())


def unfinished(*, project: Project, user: User) -> QuerySet[Annotation]:
    return Annotation.objects.filter(project=project, annotator=user, kind=Kind.WORK).unfinished().order_by("pk")


def open_to(*, project: Project, user: User) -> QuerySet[Document]:
    """Documents with a free place at a stage that this person has not had."""
    own = Annotation.objects.filter(document=OuterRef("pk"), annotator=user, kind=Kind.WORK)
    documents = progress.with_places(project).exclude(Exists(own), settled=False)
    return documents.exclude(Exists(own.filter(layers=Layers.ORDER)), settled=True)


@contextmanager
def _turn(project: Project, annotation: Annotation | None = None) -> Iterator[None]:
    """Places in a project change one request at a time, so that no document is overfilled or miscounted."""
    with transaction.atomic():
        Project.objects.select_for_update(no_key=True).only("pk").get(pk=project.pk)
        if annotation:
            changing = ["status", "version", "snapshot"]
            annotation.refresh_from_db(fields=changing, from_queryset=Annotation.objects.select_for_update())
        yield


def _require_author_or_manager(annotation: Annotation, user: User) -> None:
    if not (access.can_edit(user, annotation) or access.has_role(user, annotation.project, Role.MANAGER)):
        raise PermissionDenied("Only its author or a manager can skip or reopen an annotation.")


def _work_on(document: Document, user: User) -> Annotation | None:
    work = document.annotations.filter(annotator=user, kind=Kind.WORK)
    return (work.filter(layers=Layers.ORDER) if document.settled else work).first()


def _has_place(document: Document) -> bool:
    return progress.with_places(document.project).filter(pk=document.pk).exists()


def _take(document: Document, user: User) -> Annotation:
    annotation = document.annotations.create(project=document.project, annotator=user, layers=document.stage.value)
    progress.recount(Document.objects.filter(pk=document.pk))
    return annotation


def _begin(annotation: Annotation) -> Annotation:
    """Fill in the starting point. The model may run here, so no transaction is open."""
    if annotation.status != Status.ASSIGNED:
        return annotation
    document, settled = annotation.document, None
    if annotation.layers == Layers.ORDER:
        settled = document.annotations.get(kind=Kind.GOLD, layers=Layers.SEGMENTS).draft.annotation
    draft, origin = proposals.starting_point(document=document, settled=settled, assisted=document.gets_proposals)
    Annotation.objects.filter(pk=annotation.pk, status=Status.ASSIGNED).update(
        status=Status.DRAFT,
        snapshot=draft.to_snapshot(),
        assisted=origin.assisted,
        model_name=origin.model,
        proposal=origin.proposal,
        updated=timezone.now(),
    )
    annotation.refresh_from_db()
    return annotation


def _change(annotation: Annotation, status: str, **fields: Any) -> None:
    fields |= {"status": status, "version": annotation.version + 1, "updated": timezone.now()}
    for name, value in fields.items():
        setattr(annotation, name, value)
    annotation.save(update_fields=fields)
    progress.recount(Document.objects.filter(pk=annotation.document_id))


def _check_reopening(annotation: Annotation, is_manager: bool) -> None:
    others = annotation.document.annotations
    if annotation.kind == Kind.PROPOSAL:
        raise ConflictError("A model's proposal has no author to return it to.")
    if annotation.kind == Kind.GOLD:
        if annotation.layers == Layers.SEGMENTS and others.filter(layers=Layers.ORDER).exists():
            raise ConflictError("These segments cannot change any more: people have been asked to order them.")
    elif not access.has_role(annotation.annotator, annotation.project, Role.ANNOTATOR):
        raise ConflictError(f"{annotation.annotator} is not a member of this project, so could not finish the work.")
    elif is_manager:
        return
    elif others.filter(kind=Kind.GOLD, layers=annotation.layers).exists():
        raise ConflictError("This document has gone on to adjudication. A manager can still reopen your work.")
    elif annotation.status == Status.SKIPPED and not _has_place(annotation.document):
        raise ConflictError("Someone else has taken your place on this document. A manager can still reopen it.")


def _settle_if_unanimous(documents: QuerySet[Document]) -> None:
    """Segmentations that are all in and all alike need no adjudicator."""
    cutting = Annotation.objects.filter(document__in=documents.filter(settled=False), layers=Layers.SEGMENTS)
    for document in Document.objects.filter(pk__in=cutting.values("document")).select_related("project"):
        found = progress.with_progress(document.project).filter(pk=document.pk)
        if not found.filter(state__in=[progress.State.ANNOTATED, progress.State.TO_ADJUDICATE]).exists():
            continue
        work = list(document.annotations.finished())
        if len({one.draft.annotation.segments for one in work}) > 1 or document.annotations.filter(kind=Kind.GOLD):
            continue
        document.annotations.create(
            project=document.project,
            annotator=work[0].annotator,
            kind=Kind.GOLD,
            status=Status.SUBMITTED,
            layers=Layers.SEGMENTS.value,
            snapshot=Draft(work[0].draft.annotation.with_edges(())).to_snapshot(),
            submitted_at=timezone.now(),
        )
        progress.recount(Document.objects.filter(pk=document.pk))

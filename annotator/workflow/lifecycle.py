"""The life of an annotation: taken, begun, submitted, skipped, taken back, reopened. `policy` says when each may be."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from annotator import access_log
from annotator.access_log import Event
from annotator.core.errors import ConflictError
from annotator.learning import proposals, training
from annotator.models import Annotation, Document, Kind, Project, User
from annotator.workflow import assignment, basis, patient_order, policy, practice, transitions
from annotator.workflow.automatic_adjudication import settle_if_unanimous
from annotator.workflow.locking import annotation_lock, document_lock, project_lock
from annotator.workflow.policy import Action
from inference.corpus import Layers
from inference.errors import InputError
from inference.graph.annotation import Annotation as Graph
from inference.graph.draft import Draft

Status, SkipCause = Annotation.Status, Annotation.SkipCause
_BY_PEOPLE = (Kind.WORK, Kind.GOLD, Kind.PRACTICE)


def next_document(*, project: Project, user: User) -> Annotation | None:
    """The person's practice, then their oldest unfinished work, or else a document that needs an annotator."""
    with project_lock(project):
        policy.require(user, Action.NEXT_DOCUMENT, project)
        annotation = _next_practice(project, user) or assignment.unfinished(project=project, user=user).first()
        if annotation is None:
            free = assignment.open_to(project=project, user=user).order_by(*assignment.queue_order(project))
            if (chosen := patient_order.next_note(project=project, user=user, queue=free)) is None:
                return None
            annotation = _take(project.documents.select_for_update(no_key=True).get(pk=chosen), user)
    return _begin(annotation)


def start(*, document: Document, user: User) -> Annotation:
    """The person's work on one document, which they take now if they have not had it."""
    with document_lock(document):
        annotation = assignment.held_by(document=document, user=user)
        if annotation is None or annotation.skip_cause == SkipCause.LEFT:
            policy.require(user, Action.ANNOTATE, document)
            annotation = _take(document, user)
    return _begin(annotation)


def start_practice(*, document: Document, user: User) -> Annotation:
    """The person's practice on one document, which they begin now if they have not."""
    with document_lock(document):
        policy.require(user, Action.PRACTISE, document)
        annotation = _take_practice(document, user)
    return _begin(annotation)


def assign(*, document: Document, name: str, by: User | None = None) -> Annotation:
    """Put a document in a member's queue, however many annotators it has. Work that they skipped returns to them."""
    with document_lock(document):
        user = User.objects.filter(username=name, memberships__project=document.project).first()
        if user is None:
            raise InputError(f"No member of {document.project} is called “{name}”.")
        policy.require(by, Action.ASSIGN, document, to=user)
        return _take(document, user)


def submit(*, annotation: Annotation, version: int, user: User | None = None) -> Annotation:
    """Finish the work, provided that it is still as `user`, by default its author, last saw it.

    Repeating the request does no harm.
    """
    if annotation.kind == Kind.GOLD:
        with annotation_lock(annotation):  # A step of its own, which a refusal below must not roll back.
            basis.follow(annotation)
    with annotation_lock(annotation):
        user = user or annotation.annotator
        if (annotation.status, annotation.version, annotation.annotator) == (Status.SUBMITTED, version + 1, user):
            return annotation
        policy.require(user, Action.SUBMIT, annotation)
        if annotation.version != version or (annotation.kind == Kind.GOLD and basis.is_outdated(annotation)):
            what = "annotation" if annotation.kind != Kind.GOLD else "adjudication, or the work that it compares,"
            raise ConflictError(f"This {what} was changed elsewhere. Look it over, then submit again.")
        transitions.change(annotation, status=Status.SUBMITTED, submitted_at=timezone.now(), annotator=user)
        if annotation.kind == Kind.PRACTICE:
            return annotation
        basis.follow_work(annotation.document)
        settle_if_unanimous(annotation.document)
    training.after_submit(project=annotation.project)
    return annotation


def skip(*, annotation: Annotation, user: User, reason: str) -> Annotation:
    """Let the document go to someone else. What was done so far is kept. Done to another's work, it is taking back."""
    is_own = annotation.annotator_id == user.pk
    with annotation_lock(annotation):
        policy.require(user, Action.SKIP if is_own else Action.TAKE_BACK, annotation)
        if not reason.strip():
            raise InputError("Say why the document is skipped, so that the manager can act on it.")
        _set_aside(annotation, SkipCause.SKIPPED if is_own else SkipCause.TAKEN_BACK, reason.strip())
    return annotation


def reopen(
    *, annotation: Annotation, user: User, version: int | None = None, warned_of: str | None = None
) -> Annotation:
    """Return submitted or skipped work to its author. An adjudication becomes the task of whoever reopens it.

    A page passes the `version` and the `policy.reopening_warning` that it showed.
    """
    with annotation_lock(annotation):
        if annotation.status in Annotation.UNFINISHED and policy.is_author_or_manager(user, annotation):
            return annotation
        policy.require(user, Action.REOPEN, annotation)
        warning = policy.reopening_warning(annotation)
        if version not in (None, annotation.version) or warned_of not in (None, warning):
            raise ConflictError("This work, or its adjudication, has changed since that page was shown. Look again.")
        if annotation.kind == Kind.GOLD:
            _open(annotation, status=Status.DRAFT, annotator=user)
        else:
            _return_to_author(annotation)
        basis.follow_work(annotation.document)
        annotation.refresh_from_db(fields=["version", "snapshot", "basis"])
    return annotation


def release(*, project: Project, user: User, kinds: tuple[Kind, ...] = _BY_PEOPLE) -> None:
    """Set aside the unfinished work of someone who can no longer do it. Call this under the project lock."""
    for annotation in list(
        project.annotations.filter(annotator=user, kind__in=kinds).unfinished().order_by("document")
    ):
        with annotation_lock(annotation):
            _set_aside(annotation, SkipCause.LEFT, "Left the project." if Kind.WORK in kinds else "")


def restore(*, project: Project, user: User) -> None:
    """Give a returning member the work that nobody has taken over meanwhile. Call this under the project lock."""
    left = project.annotations.filter(annotator=user, kind=Kind.WORK, skip_cause=SkipCause.LEFT)
    for annotation in list(left.order_by("document")):
        with annotation_lock(annotation):
            is_wanted = annotation.reopened or assignment.needs_annotator(annotation.document)
            if is_wanted and policy.allows(None, Action.REOPEN, annotation):
                _return_to_author(annotation)


def delete(*, annotation: Annotation) -> None:
    with document_lock(annotation.document):
        if Annotation.objects.filter(pk=annotation.pk).delete()[0]:
            detail, names = f"Only the annotation by {annotation.annotator}", [annotation.document.external_id]
            access_log.record(Event.DELETED, detail, project=annotation.project, documents=names)
        transitions.recount(annotation.document)
        basis.follow_work(annotation.document)


def _take(document: Document, user: User) -> Annotation:
    settle_if_unanimous(document)
    if held := assignment.held_by(document=document, user=user):
        _return_to_author(held)
        return held
    annotation = document.annotations.create(project=document.project, annotator=user, layers=document.stage.value)
    transitions.recount(document)
    return annotation


def _next_practice(project: Project, user: User) -> Annotation | None:
    if begun := practice.unfinished(project=project, user=user).first():
        return begun
    document = practice.due(project=project, user=user).first()
    return _take_practice(document, user) if document else None


def _take_practice(document: Document, user: User) -> Annotation:
    """Practice is always to cut and to order, whatever the protocol."""
    held = practice.held_by(document=document, user=user)
    if held is None:
        return document.annotations.create(project=document.project, annotator=user, kind=Kind.PRACTICE)
    if held.status == Status.SKIPPED:
        _return_to_author(held)
    return held


def _begin(annotation: Annotation) -> Annotation:
    """Fill in the starting point. The model may run here, so no transaction is open meanwhile."""
    if annotation.status != Status.ASSIGNED:
        return annotation
    document, layers = annotation.document, Layers(annotation.layers)
    settled = basis.settled_segments(document) if layers == Layers.ORDER else None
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
            randomised=document.project.has_both_arms and origin.assisted == document.gets_proposals,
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


def _set_aside(annotation: Annotation, cause: str, reason: str) -> None:
    transitions.change(annotation, status=Status.SKIPPED, skip_cause=cause, skip_reason=reason)
    basis.follow_work(annotation.document)


def _open(annotation: Annotation, **fields: Any) -> None:
    reopened = annotation.reopened or annotation.status == Status.SUBMITTED
    transitions.change(annotation, submitted_at=None, skip_cause="", skip_reason="", reopened=reopened, **fields)


def _return_to_author(work: Annotation) -> None:
    """Work that was set aside joins the document at its present stage. Its log keeps what it was."""
    document, layers, snapshot = work.document, Layers(work.layers), work.snapshot
    if work.kind == Kind.WORK and work.status == Status.SKIPPED and layers not in (document.stage, Layers.ORDER):
        layers = document.stage  # The others began under another protocol. The cuts serve for either.
        if snapshot:
            cuts = Draft(Graph(document.text, work.graph.segments, ()), notes=work.draft.notes)
            transitions.replace_draft(work, cuts, why="begin", can_undo=False)
            snapshot = work.snapshot
    elif work.status == Status.SKIPPED and layers == Layers.ORDER and snapshot:
        settled = basis.settled_segments(document)
        if settled and settled.segments != work.graph.segments:
            snapshot = None
    _open(work, status=Status.DRAFT if snapshot else Status.ASSIGNED, layers=layers.value, snapshot=snapshot)

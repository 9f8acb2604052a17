"""Adjudication: a gold annotation that starts from what the annotators agree on. Their own work is only read.

An adjudication belongs to whoever took it up, which keeps it out of their colleagues' queues. Any adjudicator may
edit it, and the gold is credited to the one who submits it.
"""

from django.db.models import Exists, OuterRef, QuerySet

from annotator.corpus import progress
from annotator.models import Annotation, Document, Kind, Project, Role, User
from annotator.workflow import basis, held_up, policy, transitions
from annotator.workflow.locking import document_lock, project_lock
from annotator.workflow.policy import Action
from inference.corpus import Layers
from inference.graph.questions import Review
from inference.review.adjudication import open_differences
from inference.review.time_differences import time_differences

Status = Annotation.Status


def start(*, document: Document, user: User) -> Annotation:
    """The document's adjudication at its present stage, begun now if nobody has begun it.

    One that was given back, or left by someone who can no longer adjudicate, passes to `user`.
    """
    with document_lock(document):
        gold = policy.adjudication_of(document)
        if gold and gold.status == Status.SUBMITTED:
            return gold
        policy.require(user, Action.ADJUDICATE, document)
        if gold is None:
            return _begin(document, user)
        gold = document.annotations.select_for_update().get(pk=gold.pk)
        if not _claimed(document.project).filter(pk=gold.pk).exists():
            transitions.change(gold, status=Status.DRAFT, annotator=user, skip_cause="", skip_reason="")
        basis.follow(gold)
        return gold


def start_next(*, project: Project, user: User) -> Annotation | None:
    """Go on with one's own adjudication, or begin one that nobody has."""
    with project_lock(project):
        policy.require(user, Action.NEXT_ADJUDICATION, project)
        if own := _own(project=project, user=user):
            basis.follow(project.annotations.select_for_update().get(pk=own.pk))
            own.refresh_from_db()
            return own
        document = waiting(project=project, user=user).order_by("pk").first()
        return start(document=document, user=user) if document else None


def has_next(*, project: Project, user: User) -> bool:
    return bool(_own(project=project, user=user)) or waiting(project=project, user=user).exists()


def waiting(*, project: Project, user: User) -> QuerySet[Document]:
    """Documents whose annotators have all finished, and that no other adjudicator is at work on."""
    taken = _claimed(project).filter(document=OuterRef("pk")).exclude(annotator=user)
    ready = progress.with_progress(project).filter(state=progress.State.TO_ADJUDICATE)  # type: ignore[misc]
    return ready.exclude(Exists(taken))


def questions(annotation: Annotation) -> Review:
    """The differences that a gold annotation has still to settle, heaviest first."""
    work = {row.annotator.username: row.graph for row in basis.work_on(annotation.document, annotation.layers)}
    review = open_differences(annotation.draft, work, Layers(annotation.layers))
    if annotation.project.times and annotation.layers != Layers.SEGMENTS and not review.more:
        return review._replace(questions=[*review.questions, *time_differences(annotation.draft, work)])
    return review


def follow_all(*, project: Project) -> None:
    """Bring the unfinished adjudications in line with work that an import has added."""
    for document in project.documents.filter(pk__in=_claimed(project).values("document")):
        with document_lock(document):
            basis.follow_work(document)


def layers_to_settle(document: Document) -> Layers:
    """The document's stage, unless all that was submitted is an imported ordering."""
    done = set(document.annotations.finished().filter(kind=Kind.WORK).values_list("layers", flat=True))
    return Layers.ORDER if done == {Layers.ORDER} else document.stage


def _begin(document: Document, user: User) -> Annotation:
    layers = layers_to_settle(document)
    work = basis.work_on(document, layers)
    gold = document.annotations.create(
        project=document.project,
        annotator=user,
        kind=Kind.GOLD,
        status=Status.DRAFT,
        layers=layers.value,
        snapshot=basis.starting_point(document, layers, work).to_snapshot(),
        basis=basis.of(work),
    )
    transitions.recount(document)
    return gold


def _own(*, project: Project, user: User) -> Annotation | None:
    """The person's oldest adjudication that does not wait for reopened work."""
    own = project.annotations.filter(kind=Kind.GOLD, annotator=user).unfinished().order_by("pk")
    return next((gold for gold in own if not basis.awaited(gold)), None)


def _claimed(project: Project) -> QuerySet[Annotation]:
    return project.annotations.filter(
        kind=Kind.GOLD, annotator__in=held_up.able(project, Role.ADJUDICATOR)
    ).unfinished()

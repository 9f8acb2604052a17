"""Adjudication: a gold annotation that starts from what the annotators agree on. Their own work is only read."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.core.errors import ConflictError
from annotator.corpus import progress
from annotator.models import Annotation, Document, Kind, Project, Role, User
from inference.agreement.adjudication import open_differences
from inference.agreement.differences import common_ground
from inference.corpus import Layers
from inference.graph.annotation import Annotation as Graph
from inference.graph.draft import Draft
from inference.graph.questions import Question


def start(*, document: Document, user: User) -> Annotation:
    """The document's adjudication at its present stage, begun now if nobody has begun it.

    One that was left unfinished by someone who can no longer adjudicate passes to `user`.
    """
    with transaction.atomic():
        document.refresh_from_db(fields=["settled"], from_queryset=Document.objects.select_for_update(no_key=True))
        if begun := gold_of(document):
            if _abandoned(document.project).filter(pk=begun.pk).update(annotator=user):
                begun.annotator = user
            return begun
        layers = _layers_to_settle(document)
        work = _work_on(document, layers)
        if not work:
            raise ConflictError(f"{document} has no submitted work to adjudicate yet.")
        agreed = common_ground(list(work.values()))
        return document.annotations.create(
            project=document.project,
            annotator=user,
            kind=Kind.GOLD,
            status=Annotation.Status.DRAFT,
            layers=layers.value,
            snapshot=Draft(agreed.with_edges(()) if layers == Layers.SEGMENTS else agreed).to_snapshot(),
        )


def gold_of(document: Document) -> Annotation | None:
    """The adjudication of the document's present stage, finished or not."""
    golds = document.annotations.filter(kind=Kind.GOLD)
    return (golds.exclude(layers=Layers.SEGMENTS) if document.settled else golds).last()


def start_next(*, project: Project, user: User) -> Annotation | None:
    """Go on with one's own adjudication, or begin one that nobody has."""
    if own := project.annotations.filter(kind=Kind.GOLD, annotator=user).unfinished().order_by("pk").first():
        return own
    document = waiting(project=project, user=user).order_by("pk").first()
    return start(document=document, user=user) if document else None


def waiting(*, project: Project, user: User) -> QuerySet[Document]:
    """Documents whose annotators have all finished, and that no other adjudicator is at work on."""
    begun = Annotation.objects.filter(document=OuterRef("pk"), kind=Kind.GOLD).unfinished()
    taken = begun.filter(_by_an_adjudicator(project)).exclude(annotator=user)
    shared = progress.with_progress(project).filter(submitted__gt=1)
    return shared.filter(state=progress.State.TO_ADJUDICATE).exclude(Exists(taken))  # type: ignore[misc]


def questions(annotation: Annotation) -> list[Question]:
    """The differences that a gold annotation has still to settle, heaviest first."""
    layers = Layers(annotation.layers)
    return open_differences(annotation.draft, _work_on(annotation.document, layers), layers)


def _by_an_adjudicator(project: Project) -> Q:
    members = project.memberships.filter(role__in=[role for role in Role if role.includes(Role.ADJUDICATOR)])
    return Q(annotator__is_active=True) & (Q(annotator__is_superuser=True) | Q(annotator__in=members.values("user")))


def _abandoned(project: Project) -> QuerySet[Annotation]:
    return project.annotations.filter(kind=Kind.GOLD).unfinished().exclude(_by_an_adjudicator(project))


def _submitted(document: Document) -> QuerySet[Annotation]:
    return document.annotations.finished().filter(kind=Kind.WORK)


def _layers_to_settle(document: Document) -> Layers:
    """The document's stage, unless all its work was imported, or done under the other protocol."""
    done = set(_submitted(document).values_list("layers", flat=True))
    if document.settled or document.stage in done:
        return document.stage
    return next((layers for layers in (Layers.BOTH, Layers.ORDER) if layers in done), Layers.SEGMENTS)


def _work_on(document: Document, layers: Layers) -> dict[str, Graph]:
    """By annotator, the submitted work that has a say on `layers`."""
    rows = _submitted(document).filter(layers__in={layers, Layers.BOTH}).select_related("annotator")
    work = {row.annotator.username: row.graph for row in rows.order_by("annotator__username", "pk")}
    if layers == Layers.ORDER and (
        settled := document.annotations.finished().filter(kind=Kind.GOLD, layers=Layers.SEGMENTS).first()
    ):
        segments = settled.graph.segments
        return {name: graph for name, graph in work.items() if graph.segments == segments}
    return work

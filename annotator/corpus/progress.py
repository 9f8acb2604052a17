"""How far each document has come. Counters on the document spare lists and queues from reading annotations."""

from django.db import connection, transaction
from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Subquery, TextChoices, Value, When
from django.db.models.expressions import Expression
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact

from annotator.models import Annotation, Document, Kind, Project
from inference.corpus import Layers


class State(TextChoices):
    NEW = "new", "Not started"
    UNDER_WAY = "under-way", "Under way"
    ANNOTATED = "annotated", "Annotated"
    TO_ADJUDICATE = "to-adjudicate", "Ready to adjudicate"
    GOLD = "gold", "Gold"


# Conditions on the documents of `with_progress`.
_COMPLETE = Q(submitted__gte=F("wanted")) & Q(submitted=F("taken"))
READY_TO_ORDER = _COMPLETE & Q(cuts_agree=True)
NEEDS_ANNOTATOR = Q(has_gold=False) & (Q(taken__lt=F("wanted")) | READY_TO_ORDER)


def lock(documents: QuerySet[Document]) -> None:
    """Wait for whoever is changing the documents' work, so that the next query sees it. SQLite has one writer."""
    if connection.features.has_select_for_update:
        list(documents.select_for_update(no_key=True).order_by("pk").values_list("pk"))


@transaction.atomic(savepoint=False)
def recount(documents: QuerySet[Document]) -> None:
    """Bring the counters in line. Once segments are settled, only work on the order counts."""
    own = Annotation.objects.filter(document=OuterRef("pk"))
    gold = own.filter(kind=Kind.GOLD, status=Annotation.Status.SUBMITTED)
    work = own.filter(kind=Kind.WORK).exclude(status=Annotation.Status.SKIPPED)
    settled = Exists(gold.filter(layers=Layers.SEGMENTS))

    def count(annotations: QuerySet[Annotation]) -> Case:
        ordering = annotations.filter(layers=Layers.ORDER)
        return Case(When(settled, then=_count(ordering)), default=_count(annotations))

    cutting = work.filter(layers=Layers.SEGMENTS)
    submitted = work.filter(status=Annotation.Status.SUBMITTED)
    segmentations = _count(submitted, Count("snapshot__segments", distinct=True))
    lock(documents)
    documents.update(
        settled=settled,
        has_gold=Exists(gold.exclude(layers=Layers.SEGMENTS)),
        taken=count(work),
        submitted=count(submitted),
        begun_as=Case(
            When(Exists(cutting), then=Value(Layers.SEGMENTS.value)),
            When(Exists(work), then=Value(Layers.BOTH.value)),
            default=Value(""),
        ),
        cuts_agree=Case(
            When(~Exists(cutting) | Exists(own.filter(kind=Kind.GOLD)), then=False),
            default=Exact(segmentations, 1),
        ),
    )


def with_progress(project: Project) -> QuerySet[Document]:
    """The project's documents, each with the number of annotators `wanted` and its `state`."""
    wanted: Expression = Value(project.annotators_per_document)
    if project.annotators_per_document == 1:
        wanted = Case(When(double_draw__lt=project.double_share, then=2), default=1)
    state = Case(
        When(has_gold=True, then=Value(State.GOLD)),
        When(taken=0, settled=False, then=Value(State.NEW)),
        When(~_COMPLETE | READY_TO_ORDER, then=Value(State.UNDER_WAY)),
        When(Q(submitted__gt=1) | Q(settled=False, begun_as=Layers.SEGMENTS), then=Value(State.TO_ADJUDICATE)),
        default=Value(State.ANNOTATED),
    )
    return project.documents.annotate(wanted=wanted).annotate(state=state)


def needing_annotators(project: Project) -> QuerySet[Document]:
    """Documents that need another annotator."""
    return with_progress(project).filter(NEEDS_ANNOTATOR)


def count_states(project: Project) -> dict[State, int]:
    counts = dict(with_progress(project).values_list("state").annotate(Count("pk")))  # type: ignore[misc]
    return {state: counts.get(state, 0) for state in State}


def _count(annotations: QuerySet[Annotation], total: Count | None = None) -> Coalesce:
    return Coalesce(Subquery(annotations.values("document").annotate(total=total or Count("pk")).values("total")), 0)

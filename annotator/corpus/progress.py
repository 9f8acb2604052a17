"""How far each document has come. Counters on the document spare lists and queues from reading annotations."""

from collections import defaultdict
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import Case, Count, F, Q, QuerySet, TextChoices, Value, When
from django.db.models.expressions import Expression

from annotator.models import Annotation, Document, Kind, Project
from inference.corpus import Layers

Status = Annotation.Status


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


class _Row(NamedTuple):
    kind: str
    status: str
    layers: str


class _Counters(NamedTuple):
    settled: bool
    has_gold: bool
    taken: int
    submitted: int
    begun_as: str
    cuts_agree: bool


@transaction.atomic(savepoint=False)
def recount(documents: QuerySet[Document]) -> None:
    """Bring the counters in line. Not as one UPDATE, which Django takes 20 ms to build while others wait."""
    lock(documents)
    rows: dict[int, list[_Row]] = defaultdict(list)
    for pk, *row in documents.values_list("pk", "annotations__kind", "annotations__status", "annotations__layers"):
        rows[pk].append(_Row(*row))
    alike: dict[_Counters, list[int]] = defaultdict(list)
    for pk, own in rows.items():
        alike[_counters(pk, own)].append(pk)
    for counters, ids in alike.items():
        Document.objects.filter(pk__in=ids).update(**counters._asdict())


def _counters(document: int, rows: list[_Row]) -> _Counters:
    """Once segments are settled, only work on the order counts."""
    gold = [row.layers for row in rows if row.kind == Kind.GOLD and row.status == Status.SUBMITTED]
    work = [row for row in rows if row.kind == Kind.WORK and row.status != Status.SKIPPED]
    settled, is_cut_first = Layers.SEGMENTS in gold, any(row.layers == Layers.SEGMENTS for row in work)
    counted = [row for row in work if row.layers == Layers.ORDER or not settled]
    return _Counters(
        settled=settled,
        has_gold=any(layers != Layers.SEGMENTS for layers in gold),
        taken=len(counted),
        submitted=sum(row.status == Status.SUBMITTED for row in counted),
        begun_as=Layers.SEGMENTS.value if is_cut_first else Layers.BOTH.value if work else "",
        cuts_agree=is_cut_first and all(row.kind != Kind.GOLD for row in rows) and _is_cut_alike(document),
    )


def _is_cut_alike(document: int) -> bool:
    submitted = Annotation.objects.filter(document=document, kind=Kind.WORK, status=Status.SUBMITTED)
    return len(set(map(str, submitted.values_list("snapshot__segments", flat=True)))) == 1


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

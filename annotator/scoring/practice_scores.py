"""Marking gold documents for practice, and how people did on them. Scores follow the gold as it now is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Q

from annotator.core import access
from annotator.models import Annotation, Document, Kind, PracticeDocument, Project, Role, User
from annotator.scoring import counting
from annotator.scoring.counting import Item
from annotator.workflow import policy, practice
from annotator.workflow.locking import document_lock
from inference.corpus import Layers
from inference.graph.annotation import Annotation as Graph
from inference.learning.evaluation import scoring
from inference.learning.evaluation.scoring import Counts

_BULKY = ("document__text", "document__meta", "document__candidates")


class PracticeScore(NamedTuple):
    """There are no counts until it is submitted, nor while its gold is reopened."""

    annotation: Annotation
    counts: Counts | None
    counts_at_start: Counts | None

    @property
    def figures(self) -> dict[str, Any] | None:
        return None if self.counts is None else scoring.figures([self.counts])

    @property
    def corrections_at_start(self) -> float | None:
        return scoring.figures([self.counts_at_start] if self.counts_at_start else [])["corrections"]


@dataclass
class Trainee:
    annotator: str
    # The practice documents that they must still finish before any other.
    due: int
    practice: list[PracticeScore]

    @cached_property
    def figures(self) -> dict[str, Any]:
        counts = [one.counts for one in self.practice if one.counts]
        return {**scoring.figures(counts), "documents": len(counts)}


def mark(*, document: Document, wanted: bool, by: User | None = None) -> None:
    """Taking the mark away keeps all practice, and whoever has begun can finish."""
    with document_lock(document):
        policy.require(by, policy.Action.MARK_PRACTICE, document, wanted=wanted)
        if wanted:
            PracticeDocument.objects.get_or_create(document=document, project=document.project)
        else:
            PracticeDocument.objects.filter(document=document).delete()


def trainees(*, project: Project, user: User) -> list[Trainee]:
    """Those who have practised or must. An annotator sees only themselves."""
    people = [user]
    if access.has_role(user, project, Role.ADJUDICATOR):
        authors = project.annotations.filter(kind=Kind.PRACTICE).values("annotator")
        members = project.memberships.values("user")
        people = list(User.objects.filter(Q(pk__in=authors) | Q(pk__in=members)).order_by("username"))
    found = (trainee(project=project, user=person) for person in people)
    return [one for one in found if one.due or one.practice]


def trainee(*, project: Project, user: User) -> Trainee:
    own = project.annotations.filter(annotator=user, kind=Kind.PRACTICE).select_related("annotator", "document")
    rows = list(own.defer("snapshot", *_BULKY).order_by("pk"))
    return Trainee(user.username, practice.due(project=project, user=user).count(), scored(rows))


def scored(rows: Sequence[Annotation]) -> list[PracticeScore]:
    submitted = [row for row in rows if row.status == Annotation.Status.SUBMITTED]
    finished = Annotation.objects.finished().filter(kind=Kind.GOLD, document__in={row.document_id for row in submitted})
    golds = {gold.document_id: gold for gold in finished.exclude(layers=Layers.SEGMENTS).order_by("pk")}
    judged = [(row, golds[row.document_id]) for row in submitted if row.document_id in golds]
    ends = {row: _item("practice", row, gold, counting.graph_of) for row, gold in judged}
    starts = {row: _item("start", row, gold, counting.starting_graph) for row, gold in judged if row.assisted}
    results = counting.now([*ends.values(), *starts.values()])

    def counts(item: Item | None) -> Counts | None:
        return result if item and isinstance(result := results[item], Counts) else None

    return [PracticeScore(row, counts(ends.get(row)), counts(starts.get(row))) for row in rows]


def _item(what: str, row: Annotation, gold: Annotation, graph: Callable[[Annotation, Document], Graph]) -> Item:
    def count(document: Document) -> Counts:
        return counting.against(counting.graph_of(gold, document), graph(row, document), Layers.BOTH)

    return Item(row.document_id, f"{what} {row.pk}", (counting.version_of(row), counting.version_of(gold)), count)

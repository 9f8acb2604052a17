"""The effort that a project's work has taken, by annotator and by task."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, NamedTuple

from django.db.models import Count, Q, Sum

from annotator.core import access
from annotator.models import Annotation, Kind, Project, User
from inference.corpus import Layers

Status = Annotation.Status
Row = dict[str, Any]
_COUNTS = ("done", "unfinished", "skipped", "seconds", "edits_made")


@dataclass(frozen=True)
class Means:
    """Over the `timed` annotations: those submitted here. Nobody measured the time of imported work."""

    timed: int
    mean_seconds: float | None
    mean_edits: float | None


@dataclass(frozen=True)
class AnnotatorEffort(Means):
    annotator: str
    submitted: int
    unfinished: int
    skipped: int
    active_seconds: float
    edits: int


@dataclass(frozen=True)
class TaskEffort(Means):
    layers: str
    assisted: bool | None


class Efforts(NamedTuple):
    annotators: list[AnnotatorEffort]
    tasks: list[TaskEffort]


def effort(*, project: Project, user: User) -> Efforts:
    """Everyone's for adjudicators and managers; an annotator's own otherwise."""
    submitted = Q(status=Status.SUBMITTED)
    timed = submitted & Q(active_seconds__gt=0)
    rows: list[Any] = list(
        access.annotations_visible(user, project)
        .filter(kind=Kind.WORK)
        .values("annotator", "layers", "assisted")
        .annotate(
            done=Count("pk", filter=submitted),
            skipped=Count("pk", filter=Q(skip_cause=Annotation.SkipCause.SKIPPED)),
            unfinished=Count("pk", filter=Q(status__in=Annotation.UNFINISHED)),
            seconds=Sum("active_seconds"),
            edits_made=Sum("edit_count"),
            timed=Count("pk", filter=timed),
            timed_seconds=Sum("active_seconds", filter=timed, default=0),
            timed_edits=Sum("edit_count", filter=timed, default=0),
        )
    )
    people = User.objects.in_bulk([row["annotator"] for row in rows])
    by_name = _totals(rows, lambda row: people[row["annotator"]].username)
    annotators = [
        AnnotatorEffort(*_means(sums), name, *(sums[column] for column in _COUNTS)) for name, sums in by_name.items()
    ]
    by_task = _totals(rows, itemgetter("layers", "assisted"))
    tasks = [TaskEffort(*_means(sums), *task) for task, sums in by_task.items() if sums["timed"]]
    return Efforts(
        sorted(annotators, key=lambda one: one.annotator),
        sorted(tasks, key=lambda task: (list(Layers).index(Layers(task.layers)), not task.assisted)),
    )


def _totals(rows: list[Row], key: Callable[[Row], Any]) -> dict[Any, Row]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    columns = [*_COUNTS, "timed", "timed_seconds", "timed_edits"]
    return {name: {column: sum(row[column] for row in group) for column in columns} for name, group in groups.items()}


def _means(sums: Row) -> tuple[int, float | None, float | None]:
    count = sums["timed"]
    return (count, sums["timed_seconds"] / count, sums["timed_edits"] / count) if count else (0, None, None)

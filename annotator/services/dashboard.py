"""A project's progress and effort, in figures."""

from dataclasses import dataclass

from django.db.models import Count, Q, Sum

from annotator.models import Annotation, Kind, Project, User
from annotator.services import access

Status = Annotation.Status


@dataclass(frozen=True)
class Effort:
    """One annotator's totals. Averages leave out imported work, whose time nobody measured."""

    annotator: str
    submitted: int
    unfinished: int
    skipped: int
    active_seconds: float
    edits: int
    seconds_per_document: float | None
    edits_per_document: float | None


def effort(*, project: Project, user: User) -> list[Effort]:
    """Everyone's for adjudicators and managers; an annotator's own otherwise."""
    submitted = Q(status=Status.SUBMITTED)
    timed = submitted & Q(active_seconds__gt=0)
    rows = list(
        access.annotations_visible(user, project)
        .filter(kind=Kind.WORK)
        .values("annotator")
        .annotate(
            done=Count("pk", filter=submitted),
            skipped=Count("pk", filter=Q(status=Status.SKIPPED)),
            total=Count("pk"),
            seconds=Sum("active_seconds"),
            edits=Sum("edit_count"),
            timed=Count("pk", filter=timed),
            timed_seconds=Sum("active_seconds", filter=timed),
            timed_edits=Sum("edit_count", filter=timed),
        )
    )
    people = User.objects.in_bulk([row["annotator"] for row in rows])
    totals = (
        Effort(
            annotator=people[row["annotator"]].username,
            submitted=row["done"],
            unfinished=row["total"] - row["done"] - row["skipped"],
            skipped=row["skipped"],
            active_seconds=row["seconds"],
            edits=row["edits"],
            seconds_per_document=row["timed_seconds"] / row["timed"] if row["timed"] else None,
            edits_per_document=row["timed_edits"] / row["timed"] if row["timed"] else None,
        )
        for row in rows
    )
    return sorted(totals, key=lambda one: one.annotator)

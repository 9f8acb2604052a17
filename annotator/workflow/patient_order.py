"""Handing out a patient's notes together, in date order, so that an annotator reads one story at a time."""

from collections import defaultdict
from itertools import chain, zip_longest

from django.db.models import Q, QuerySet

from annotator.corpus import progress
from annotator.models import Document, Kind, Project, User


def in_date_order(documents: QuerySet[Document]) -> QuerySet[Document]:
    """Those without a date come last."""
    return documents.alias(undated=Q(date="")).order_by("undated", "date", "pk")


def next_note(*, project: Project, user: User, queue: QuerySet[Document]) -> int | None:
    """The id of the document to hand out from `queue`, which is in the project's order.

    It is the earliest note of the person's last patient, or else of the patient whose turn it is.
    """
    if not project.patient_column:
        return queue.values_list("pk", flat=True).first()

    def earliest(patient: str | None) -> int | None:
        return in_date_order(queue.filter(patient=patient)).values_list("pk", flat=True).first() if patient else None

    own = project.annotations.filter(annotator=user, kind=Kind.WORK).order_by("-pk")
    if note := earliest(own.values_list("document__patient", flat=True).first()):
        return note
    first, patient = queue.values_list("pk", "patient").first() or (None, "")
    return earliest(patient) or first


def with_next_notes(project: Project, upcoming: list[int], count: int) -> list[int]:
    """`upcoming`, with the `count` notes that keeping patients together may bring forward."""
    if not project.patient_column:
        return upcoming
    at_work = project.annotations.filter(kind=Kind.WORK).unfinished().values_list("document__patient", flat=True)
    queued = dict(project.documents.filter(pk__in=upcoming).values_list("pk", "patient"))
    patients = list(dict.fromkeys(filter(None, chain(at_work[:count], map(queued.get, upcoming)))))[:count]
    notes = defaultdict(list)
    waiting = in_date_order(progress.needing_annotators(project).filter(patient__in=patients))
    for pk, patient in waiting.values_list("pk", "patient"):
        notes[patient].append(pk)
    in_turn = filter(None, chain.from_iterable(zip_longest(*(notes[patient] for patient in patients))))
    return list(dict.fromkeys([*list(in_turn)[: 2 * count], *upcoming]))

"""A project's agreement report, from its submitted work."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from annotator.models import Annotation, Document, Job, Kind, Project, User
from annotator.services import jobs
from inference import corpus
from inference.agreement import report as reports
from inference.agreement.comparison import candidates_for
from inference.errors import InputError

BATCH = 200


@dataclass(frozen=True)
class LeftOut:
    """Stored work that can no longer be read."""

    document: str
    annotator: str
    reason: str


@dataclass(frozen=True)
class ProjectReport(reports.Report):
    left_out: list[LeftOut]


def report_of(project: Project) -> ProjectReport:
    """Paging through a report asks for it again and again, so it is kept until any submitted work changes."""
    authors = _submitted_work().filter(project=project).values_list("annotator", flat=True).distinct()
    names = User.objects.filter(pk__in=authors).order_by("pk").values_list("username", flat=True)
    work = _submitted_work().filter(document__in=_shared(project)).order_by("pk")
    state = work.values_list("pk", "version", "updated", "annotator", "document__external_id")
    return _report(project, tuple(names), hash(tuple(state)))


def item_labels(project: Project) -> Iterator[reports.ItemLabels]:
    return reports.item_labels(_documents(project, left_out=[]))


def prepare(project: Project) -> Job | None:
    """Imported documents get their candidates on first use. If that would keep a page waiting, a job does it."""
    if len(_without_candidates(project)) <= BATCH:
        return None
    return jobs.unfinished(project, find_candidates).first() or jobs.start(
        project=project, user=None, title="Find clauses for the agreement report", function=find_candidates
    )


def find_candidates(job: Job) -> dict[str, Any]:
    ids = _without_candidates(job.project)
    for done in range(0, len(ids), BATCH):
        jobs.report(job, done=done, total=len(ids))
        _store_candidates(list(Document.objects.filter(pk__in=ids[done : done + BATCH])))
    return {"message": f"Found the clauses of {len(ids):,} documents."}


@lru_cache(maxsize=2)
def _report(project: Project, names: tuple[str, ...], state: int) -> ProjectReport:
    left_out: list[LeftOut] = []
    found = reports.report(_documents(project, left_out), names)
    return ProjectReport(**vars(found), left_out=left_out)


def _submitted_work() -> QuerySet[Annotation]:
    return Annotation.objects.finished().filter(kind=Kind.WORK)


def _shared(project: Project) -> QuerySet[Document, int]:
    """The ids of the documents that two people may have submitted. A settled one's count leaves out its first stage."""
    return project.documents.filter(Q(submitted__gt=1) | Q(settled=True)).order_by("pk").values_list("pk", flat=True)


def _without_candidates(project: Project) -> list[int]:
    documents = Document.objects.filter(pk__in=_shared(project), candidates__isnull=True)
    return list(documents.values_list("pk", flat=True))


def _documents(project: Project, left_out: list[LeftOut]) -> Iterator[corpus.Document]:
    """In short reads, so that memory stays flat and no transaction stays open."""
    ids = list(_shared(project))
    work = _submitted_work().prefetch_related("annotator").defer("created", "updated", "submitted_at")
    for done in range(0, len(ids), BATCH):
        documents = Document.objects.order_by("pk").in_bulk(ids[done : done + BATCH])
        _store_candidates(list(documents.values()))
        labellings = defaultdict(list)
        for row in work.filter(document__in=list(documents)).order_by("pk"):
            row.document = documents[row.document_id]
            try:
                labellings[row.document_id].append(row.to_labelling())
            except (InputError, KeyError, TypeError) as fault:
                left_out.append(LeftOut(row.document.external_id, row.annotator.username, f"it is damaged: {fault}"))
        yield from (document.to_value(labellings[pk]) for pk, document in documents.items())


def _store_candidates(documents: list[Document]) -> None:
    """Find what is missing first, and then keep it in one short write."""
    missing = [document for document in documents if document.candidates is None]
    if not missing:
        return
    for document in missing:
        document.candidates = list(candidates_for(document.text, None))
    with transaction.atomic():
        for document in missing:
            Document.objects.filter(pk=document.pk, candidates__isnull=True).update(candidates=document.candidates)

"""A project's agreement report, from its submitted work."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db.models import Count

from annotator import jobs
from annotator.agreement import cache
from annotator.models import Document, Job, Project, User
from inference.agreement import counting
from inference.agreement.report import Report, report

# A page or an import leaves more documents than these to a job. Finding clauses takes ten times as long as counting.
MOST_WITHOUT_CANDIDATES = 100
MOST_UNCOUNTED = 1_000


@dataclass(frozen=True)
class LeftOut:
    """Stored work that can no longer be read."""

    document: str
    annotator: str
    reason: str


@dataclass(frozen=True)
class ProjectReport(Report):
    left_out: list[LeftOut]


def report_of(project: Project, *, all_cores: bool = False) -> ProjectReport:
    """`all_cores` is for a command: a server's cores are for its annotators."""
    authors = cache.submitted_work().filter(project=project).values("annotator").distinct()
    names = User.objects.filter(pk__in=authors).values_list("username", flat=True)
    return _report(project, frozenset(names), tuple(cache.states(project).items()), all_cores)


def item_labels(project: Project) -> Iterator[counting.ItemLabels]:
    documents = cache.read(list(cache.states(project)))
    return counting.item_labels(document for _, document, _ in documents)


def prepare(project: Project) -> Job | None:
    """The job that must end before a report can be had quickly, if there is that much to count."""
    # The subquery finds them in an index. Without it, SQLite reads every document of the project.
    documents = Document.objects.filter(pk__in=cache.shared(project))
    shared = documents.aggregate(all=Count("pk"), with_candidates=Count("candidates"))
    if shared["all"] - shared["with_candidates"] <= MOST_WITHOUT_CANDIDATES and (
        shared["all"] <= MOST_UNCOUNTED or len(cache.uncounted(project, cache.states(project))) <= MOST_UNCOUNTED
    ):
        return None
    return jobs.unfinished(project, count_ahead).first() or jobs.start(
        project=project, user=None, title="Prepare the agreement report", function=count_ahead
    )


def count_ahead(job: Job) -> dict[str, Any]:
    states = cache.states(job.project)
    ids = cache.uncounted(job.project, states)
    for done in range(0, len(ids), MOST_WITHOUT_CANDIDATES):
        jobs.report(job, done=done, total=len(ids))
        cache.count_and_keep({pk: states[pk] for pk in ids[done : done + MOST_WITHOUT_CANDIDATES]})
    return {"message": "The agreement report is ready."}


@lru_cache(maxsize=2)
def _report(
    project: Project, names: frozenset[str], states: tuple[tuple[int, str], ...], all_cores: bool
) -> ProjectReport:
    """Paging through a report asks for it again and again."""
    counted = cache.counts_of(project, dict(states), all_cores=all_cores)
    left_out = [LeftOut(counts.document, *fault) for counts, damaged in counted for fault in damaged]
    return ProjectReport(**vars(report((one.counts for one in counted), names)), left_out=left_out)

"""Queue slow work, cancel it, and find it again."""

from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404

from annotator import tasks
from annotator.core import access
from annotator.core.errors import ConflictError
from annotator.jobs import registry, runner
from annotator.jobs.registry import Work
from annotator.models import Project, Role, User
from annotator.models.jobs import Job


@transaction.atomic
def start(
    *,
    project: Project,
    user: User | None,
    title: str,
    function: Work,
    arguments: dict[str, Any] | None = None,
    background: bool = False,
) -> Job:
    """Queue `function(job, **arguments)`. It returns the result: a "message", a "link" and whatever else.

    The function must be listed in `registry.JOBS`.
    """
    job = Job.objects.create(
        project=project,
        user=user,
        title=title,
        function=registry.name_of(function),
        arguments=arguments or {},
        background=background,
    )
    enqueue(job)
    return job


@transaction.atomic
def run_again(*, job: Job) -> None:
    fresh = {"done": 0, "total": None, "message": "", "finished": None, "cancelled": False, "attempt": F("attempt") + 1}
    if not Job.objects.filter(pk=job.pk, status=Job.Status.FAILED).update(status=Job.Status.QUEUED, **fresh):
        raise ConflictError("Only a job that has failed or was cancelled can be run again.")
    job.refresh_from_db()
    enqueue(job)


def cancel(*, job: Job) -> None:
    if not runner.fail(
        Job.objects.filter(pk=job.pk, status=Job.Status.QUEUED), "Cancelled before it began.", cancelled=True
    ):
        raise ConflictError("Only a job that is still waiting can be cancelled.")
    job.refresh_from_db()


def get(user: access.Visitor, job_id: int) -> Job:
    runner.fail_stale_jobs()
    job = get_object_or_404(Job, pk=job_id)
    job.project = access.get_project(user, job.project_id, Role.MANAGER)
    return job


def of(project: Project) -> QuerySet[Job]:
    runner.fail_stale_jobs()
    return Job.objects.filter(project=project).select_related("user").defer("arguments")


def history(project: Project, function: Work) -> QuerySet[Job]:
    return of(project).filter(function=registry.name_of(function))


def unfinished(project: Project, function: Work) -> QuerySet[Job]:
    return history(project, function).filter(status__in=[Job.Status.QUEUED, Job.Status.RUNNING]).defer(None)


def enqueue(job: Job) -> None:
    if job.function in registry.IN_THREADS:
        return  # `worker.start_threads` finds it.
    # The queue is a table too, so the job and its task are committed together.
    tasks.run_job.using(priority=-1 if job.background else 0).enqueue(job.pk)

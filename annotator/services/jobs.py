"""Start slow work, and follow it."""

import logging
from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string
from django_tasks import task

from annotator.models import Project, User
from annotator.models.jobs import Job
from inference.errors import InputError

logger = logging.getLogger(__name__)


@transaction.atomic
def start(
    *,
    project: Project,
    user: User | None,
    title: str,
    function: Callable[..., dict[str, Any]],
    arguments: dict[str, Any] | None = None,
) -> Job:
    """Queue `function(job, **arguments)`. It returns the result: a "message", a "link" and whatever else."""
    job = Job.objects.create(
        project=project,
        user=user,
        title=title,
        function=f"{function.__module__}.{function.__qualname__}",
        arguments=arguments or {},
    )
    run.enqueue(job.pk)
    return job


def report(job: Job, *, done: int | None = None, total: int | None = None, message: str | None = None) -> None:
    """Say how far a job has come."""
    progress = {"done": done, "total": total, "message": message}
    Job.objects.filter(pk=job.pk).update(**{name: value for name, value in progress.items() if value is not None})


@task()
def run(job_id: int) -> None:
    jobs = Job.objects.filter(pk=job_id)
    if not jobs.filter(status=Job.Status.QUEUED).update(status=Job.Status.RUNNING, heartbeat=timezone.now()):
        return
    job = jobs.get()
    try:
        result = import_string(job.function)(job, **job.arguments)
    except InputError as error:
        jobs.update(status=Job.Status.FAILED, message=str(error), finished=timezone.now())
    else:
        jobs.update(status=Job.Status.DONE, result=result, message=result.get("message", ""), finished=timezone.now())


def run_queued() -> None:
    """Do all waiting jobs in this process, and those that they start."""
    while job := Job.objects.filter(status=Job.Status.QUEUED).last():
        run.call(job.pk)

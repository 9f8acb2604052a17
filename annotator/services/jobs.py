"""Start slow work, run it, and notice when its worker has died."""

import os
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

from django.db import DatabaseError, connection, transaction
from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.module_loading import import_string
from django_tasks import task

from annotator.models import Project, Role, User
from annotator.models.jobs import Job
from annotator.services import access, faults
from annotator.services.errors import ConflictError
from inference.errors import InputError

HEARTBEAT_SECONDS = 3
# Longer than a job may hold SQLite's write lock, which stops its own heartbeat too.
SILENCE_OF_THE_DEAD = timedelta(seconds=60)
STOPPED = "The worker stopped before this job was finished. You can run it again."

Work = Callable[..., dict[str, Any]]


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
    """Queue `function(job, **arguments)`. It returns the result: a "message", a "link" and whatever else."""
    job = Job.objects.create(
        project=project,
        user=user,
        title=title,
        function=_path(function),
        arguments=arguments or {},
        background=background,
    )
    _enqueue(job)
    return job


@transaction.atomic
def run_again(*, job: Job) -> None:
    fresh = {"done": 0, "total": None, "message": "", "finished": None, "attempt": F("attempt") + 1}
    if not Job.objects.filter(pk=job.pk, status=Job.Status.FAILED).update(status=Job.Status.QUEUED, **fresh):
        raise ConflictError("Only a job that has failed can be run again.")
    job.refresh_from_db()
    _enqueue(job)


def cancel(*, job: Job) -> None:
    if not _fail(Job.objects.filter(pk=job.pk, status=Job.Status.QUEUED), "Cancelled before it began."):
        raise ConflictError("Only a job that is still waiting can be cancelled.")
    job.refresh_from_db()


def report(job: Job, *, done: int | None = None, total: int | None = None, message: str | None = None) -> None:
    """Say how far a job has come."""
    progress = {"done": done, "total": total, "message": message}
    changes = {name: value for name, value in progress.items() if value is not None}
    _attempt_of(job).update(heartbeat=timezone.now(), **changes)


def get(user: access.Visitor, job_id: int) -> Job:
    fail_silent()
    job = get_object_or_404(Job, pk=job_id)
    job.project = access.get_project(user, job.project_id, Role.MANAGER)
    return job


def of(project: Project) -> QuerySet[Job]:
    fail_silent()
    return Job.objects.filter(project=project).select_related("user").defer("arguments")


def unfinished(project: Project, function: Work) -> QuerySet[Job]:
    return of(project).filter(function=_path(function), status__in=[Job.Status.QUEUED, Job.Status.RUNNING]).defer(None)


def fail_silent() -> None:
    """Fail the jobs whose heartbeat has stopped: soon if their worker has left this machine, else after a long wait."""
    now = timezone.now()
    silent = Job.objects.filter(status=Job.Status.RUNNING, heartbeat__lt=now - timedelta(seconds=2 * HEARTBEAT_SECONDS))
    for pk, worker, heartbeat in silent.values_list("pk", "worker", "heartbeat"):
        if _is_gone(worker) or (heartbeat and now - heartbeat > SILENCE_OF_THE_DEAD):
            _fail(silent.filter(pk=pk), STOPPED)


def fail_held_by(pid: int) -> None:
    """Fail the job of a worker on this machine that is known to have ended."""
    _fail(Job.objects.filter(status=Job.Status.RUNNING, worker=_worker_name(pid)), STOPPED)


def fail_unfinished(reason: str) -> None:
    _fail(Job.objects.filter(status__in=[Job.Status.QUEUED, Job.Status.RUNNING]), reason)


@task()
def run(job_id: int) -> None:
    claim = {"status": Job.Status.RUNNING, "worker": _worker_name(os.getpid()), "heartbeat": timezone.now()}
    if not Job.objects.filter(pk=job_id, status=Job.Status.QUEUED).update(**claim):
        return
    job = Job.objects.get(pk=job_id)
    try:
        with _heartbeat(job):
            result = import_string(job.function)(job, **job.arguments)
        _attempt_of(job).update(
            status=Job.Status.DONE, result=result, message=result.get("message", ""), finished=timezone.now()
        )
    except InputError as error:
        _fail(_attempt_of(job), str(error))
    except Exception as error:
        _fail(_attempt_of(job), (faults.explain(error) or faults.UNEXPECTED).message)
        raise


def run_queued() -> None:
    """Do all waiting jobs in this process, and those that they start."""
    while job := Job.objects.filter(status=Job.Status.QUEUED).order_by("background", "id").first():
        run.call(job.pk)


@contextmanager
def _heartbeat(job: Job) -> Iterator[None]:
    over = threading.Event()

    def beat() -> None:
        while not over.wait(HEARTBEAT_SECONDS):
            with suppress(DatabaseError):  # A missed beat is made up for by the next.
                report(job)
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        over.set()


def _enqueue(job: Job) -> None:
    # The queue is a table too, so the job and its task are committed together.
    run.using(priority=-1 if job.background else 0).enqueue(job.pk)


def _attempt_of(job: Job) -> QuerySet[Job]:
    """The job's row, unless it has been started again since: a worker taken for dead must not speak for the new one."""
    return Job.objects.filter(pk=job.pk, attempt=job.attempt)


def _fail(jobs: QuerySet[Job], message: str) -> int:
    return jobs.update(status=Job.Status.FAILED, message=message, finished=timezone.now())


def _path(function: Work) -> str:
    return f"{function.__module__}.{function.__qualname__}"


def _is_gone(worker: str) -> bool:
    host, _, pid = worker.rpartition(":")
    if host != socket.gethostname() or os.name != "posix":
        return False
    try:
        os.kill(int(pid), 0)  # Signal 0 only asks.
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


def _worker_name(pid: int) -> str:
    return f"{socket.gethostname()}:{pid}"

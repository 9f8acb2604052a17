"""Run a job, and notice when its worker has died."""

import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

import psutil
from django.db import DatabaseError, InterfaceError, OperationalError, connection
from django.db.models import QuerySet
from django.utils import timezone

from annotator.core import faults
from annotator.jobs import registry
from annotator.models import Job
from inference.errors import InputError

HEARTBEAT_SECONDS = 3
# Longer than a job may hold SQLite's write lock, which stops its own heartbeat too.
HEARTBEAT_TIMEOUT = timedelta(seconds=60)
STOPPED = "The worker stopped before this job was finished. You can run it again."


def run(job_id: int) -> None:
    claim = {"status": Job.Status.RUNNING, "worker": _worker_name(os.getpid()), "heartbeat": timezone.now()}
    if not Job.objects.filter(pk=job_id, status=Job.Status.QUEUED).update(**claim):
        return
    job = Job.objects.get(pk=job_id)
    try:
        with _heartbeat(job):
            result = registry.function_named(job.function)(job, **job.arguments)
        _finish(job, Job.Status.DONE, result.get("message", ""), result=result)
    except InputError as error:
        _finish(job, Job.Status.FAILED, str(error))
    except Exception as error:
        _finish(job, Job.Status.FAILED, (faults.explain(error) or faults.UNEXPECTED).message)
        raise


def run_queued() -> None:
    """Do all waiting jobs in this process, and those that they start."""
    while job := Job.objects.filter(status=Job.Status.QUEUED).order_by("background", "id").first():
        run(job.pk)


def report(job: Job, *, done: int | None = None, total: int | None = None, message: str | None = None) -> None:
    """Say how far a job has come."""
    progress = {"done": done, "total": total, "message": message}
    changes = {name: value for name, value in progress.items() if value is not None}
    _attempt_of(job).update(heartbeat=timezone.now(), **changes)


def fail_stale_jobs() -> None:
    """Fail the jobs whose heartbeat has stopped: soon if their worker has left this machine, else after a long wait."""
    now = timezone.now()
    stale = Job.objects.filter(status=Job.Status.RUNNING, heartbeat__lt=now - timedelta(seconds=2 * HEARTBEAT_SECONDS))
    for pk, worker, heartbeat in stale.values_list("pk", "worker", "heartbeat"):
        if _is_gone(worker) or (heartbeat and now - heartbeat > HEARTBEAT_TIMEOUT):
            fail(stale.filter(pk=pk), STOPPED)


def fail_held_by(pid: int) -> None:
    """Fail the job of a worker on this machine that is known to have ended."""
    fail(Job.objects.filter(status=Job.Status.RUNNING, worker=_worker_name(pid)), STOPPED)


def fail_unfinished(reason: str) -> None:
    fail(Job.objects.filter(status__in=[Job.Status.QUEUED, Job.Status.RUNNING]), reason)


def fail(jobs: QuerySet[Job], message: str, *, cancelled: bool = False) -> int:
    return jobs.update(status=Job.Status.FAILED, message=message, cancelled=cancelled, finished=timezone.now())


def _finish(job: Job, status: str, message: str, **fields: Any) -> None:
    """Record how the job ended. If the database has gone away, wait for as long as the job would be thought alive."""
    deadline = timezone.now() + HEARTBEAT_TIMEOUT
    while True:
        try:
            _attempt_of(job).update(status=status, message=message, finished=timezone.now(), **fields)
        except (OperationalError, InterfaceError):
            if timezone.now() > deadline:
                raise
            connection.close()
            time.sleep(1)
        else:
            return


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


def _attempt_of(job: Job) -> QuerySet[Job]:
    """The job's row, unless it has been started again since: a worker taken for dead must not speak for the new one."""
    return Job.objects.filter(pk=job.pk, attempt=job.attempt)


def _is_gone(worker: str) -> bool:
    host, _, pid = worker.rpartition(":")
    return host == socket.gethostname() and not psutil.pid_exists(int(pid))


def _worker_name(pid: int) -> str:
    return f"{socket.gethostname()}:{pid}"

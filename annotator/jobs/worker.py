"""The worker's loop. It outlives its database going away, and finds the jobs that the task queue has lost."""

import logging
import threading
import time
from collections.abc import Callable
from datetime import timedelta

from django.core.management import call_command
from django.db import Error, connection
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from annotator.jobs import queue, registry, runner
from annotator.models import Job

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.5
RETRY_SECONDS = 2
RECOVERY_SECONDS = 5
KEEP_TASKS_FOR = timedelta(days=1)


def run_jobs(*, verbosity: int) -> None:
    """Run jobs as they come, until a signal ends the process."""
    while True:
        try:
            call_command("db_worker", interval=POLL_SECONDS, startup_delay=False, verbosity=verbosity)
        except Error:
            _wait_for_database()
        else:
            return


def repeat(step: Callable[[], bool | None], *, pause: float) -> None:
    """Call `step` again and again, in a thread that no long job holds up. It returns True to go on without a pause."""
    threading.Thread(target=_repeat, args=(step, pause), daemon=True).start()


def _repeat(step: Callable[[], bool | None], pause: float) -> None:
    while True:
        try:
            if step():
                continue
        except Error:
            _wait_for_database()
        except Exception:
            logger.exception("The worker's %s failed, and will be tried again.", step.__name__)
            time.sleep(RECOVERY_SECONDS)
        time.sleep(pause)


def start_threads() -> None:
    """Start each waiting job that has a thread of its own. Only one worker can claim it."""
    for pk in Job.objects.filter(status=Job.Status.QUEUED, function__in=registry.IN_THREADS).values_list(
        "pk", flat=True
    ):
        in_thread(runner.run, pk)


def in_thread(work: Callable[[int], None], key: int) -> None:
    def run() -> None:
        try:
            work(key)
        except Exception:
            logger.exception("The worker's %s failed.", work.__name__)
        finally:
            connection.close()

    threading.Thread(target=run, daemon=True).start()


def recover() -> None:
    """Queue again each waiting job that has no task: a worker took the task, and died before it took the job.

    A second task for one job does no harm, since only one of them can claim it.
    """
    # Tasks first: a job that a worker takes between the two queries is then no longer waiting at the second.
    ready = DBTaskResult.objects.ready().values_list("args_kwargs", flat=True)
    covered = {arguments["args"][0] for arguments in ready}
    for job in Job.objects.filter(status=Job.Status.QUEUED).only("background", "function").order_by("pk"):
        if job.pk not in covered:
            queue.enqueue(job)
    old = DBTaskResult.objects.filter(started_at__lt=timezone.now() - KEEP_TASKS_FOR).finished()
    if old.exists():  # A delete would take SQLite's write lock even with nothing to do.
        old.delete()


def _wait_for_database() -> None:
    """Say once what is wrong, and return when the database answers."""
    logger.warning("The worker is waiting for the database.", exc_info=True)
    while True:
        connection.close()
        time.sleep(RETRY_SECONDS)
        try:
            Job.objects.exists()
        except Error:
            continue
        return

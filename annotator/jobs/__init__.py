"""Slow work, done by a worker process. Other features call it as `jobs.start`, `jobs.report` and so on."""

from annotator.jobs.queue import cancel, get, history, of, run_again, start, unfinished
from annotator.jobs.registry import Work
from annotator.jobs.runner import fail_held_by, fail_stale_jobs, fail_unfinished, report, run_queued

__all__ = [
    "Work",
    "cancel",
    "fail_held_by",
    "fail_stale_jobs",
    "fail_unfinished",
    "get",
    "history",
    "of",
    "report",
    "run_again",
    "run_queued",
    "start",
    "unfinished",
]

import os
import socket
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.db import OperationalError
from django.urls import reverse
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from annotator import jobs
from annotator.jobs import registry, runner
from annotator.jobs import worker as jobs_worker
from annotator.models import Job
from benchmarks.site.server import wait_for
from inference.errors import InputError

pytestmark = pytest.mark.django_db


def count(job, *, to):
    jobs.report(job, done=to, total=to)
    return {"message": f"Counted to {to}.", "link": {"label": "See <them>", "url": "/counted/"}}


def refuse_once(job):
    if job.attempt == 1:
        raise InputError("notes.txt, line 3: <b>no</b>")
    return {"message": "Better."}


def crash(job):
    raise KeyError("She fell")


def overtaken(job):
    jobs.fail_held_by(os.getpid())
    jobs.run_again(job=Job.objects.get(pk=job.pk))
    return {"message": "From the attempt that was given up."}


def stay_silent(job):
    wait_for(lambda: Job.objects.get(pk=job.pk).heartbeat > job.heartbeat, seconds=20)
    return {}


@pytest.fixture
def start(cast, monkeypatch):
    def start(function, **options):
        monkeypatch.setitem(registry.JOBS, function.__name__, f"{__name__}.{function.__name__}")
        return jobs.start(project=cast.project, user=cast.manager, title="A job", function=function, **options)

    return start


@pytest.fixture
def manager(cast, signed_in):
    return signed_in(cast.manager)


def test_a_job_shows_its_result_on_its_page_and_in_the_api(start, manager, run_jobs, cast):
    job = start(count, arguments={"to": 3})
    assert manager.get(reverse("api:job", args=[job.pk])).json()["status"] == "queued"
    run_jobs()

    (found,) = manager.get(reverse("api:jobs", args=[cast.project.pk])).json()["results"]
    assert (found["status"], found["done"], found["total"], found["message"]) == ("done", 3, 3, "Counted to 3.")
    assert 'href="/counted/">See &lt;them&gt;' in manager.get(job.get_absolute_url()).text


def test_a_refused_job_says_why_and_can_be_run_again_once(start, manager, run_jobs):
    job = start(refuse_once)
    run_jobs()
    assert "notes.txt, line 3: &lt;b&gt;no" in manager.get(job.get_absolute_url()).text

    again = reverse("api:job-run-again", args=[job.pk])
    assert [manager.post(again).status_code for _ in range(2)] == [200, 409]
    run_jobs()
    assert "Better." in manager.get(job.get_absolute_url()).text


def test_a_crash_fails_the_job_without_quoting_the_exception(start, run_jobs):
    start(crash)
    with pytest.raises(KeyError):
        run_jobs()
    assert Job.objects.get().status == Job.Status.FAILED
    assert "She fell" not in Job.objects.get().message


def test_a_cancelled_job_never_runs(start, manager):
    job = start(count, arguments={"to": 3})
    manager.post(reverse("job-cancel", args=[job.pk]))
    runner.run(job.pk)
    assert Job.objects.values_list("status", "done").get() == ("failed", 0)
    for page in (job.get_absolute_url(), reverse("jobs", args=[job.project_id])):
        text = manager.get(page).text
        assert (">Cancelled<" in text, "Failed" in text) == (True, False)


def test_the_list_shows_a_jobs_whole_verdict(start, manager):
    job, verdict = start(count, arguments={"to": 3}), "Scored. " * 40 + "It is now in use."
    Job.objects.update(status=Job.Status.DONE, message=verdict)
    assert verdict in manager.get(reverse("jobs", args=[job.project_id])).text


@pytest.mark.parametrize(
    ("worker", "silence", "status"),
    [
        ("elsewhere:1", 40, "running"),
        ("elsewhere:1", 70, "failed"),
        (f"{socket.gethostname()}:{os.getpid()}", 10, "running"),
        (f"{socket.gethostname()}:{2**30}", 10, "failed"),
    ],
    ids=["quiet", "long-silent", "quiet-but-alive-here", "gone-from-here"],
)
def test_a_job_is_taken_for_dead_when_its_heartbeat_stops(start, manager, worker, silence, status):
    job = start(crash)
    Job.objects.update(status=Job.Status.RUNNING, worker=worker, heartbeat=timezone.now() - timedelta(seconds=silence))
    assert manager.get(reverse("api:job", args=[job.pk])).json()["status"] == status


@pytest.mark.django_db(transaction=True)
def test_a_job_that_reports_nothing_still_has_a_heartbeat(start, run_jobs, monkeypatch):
    monkeypatch.setattr(runner, "HEARTBEAT_SECONDS", 0.01)
    start(stay_silent)
    run_jobs()
    assert Job.objects.get().status == Job.Status.DONE


def test_an_attempt_that_was_given_up_does_not_speak_for_the_next(start):
    runner.run(start(overtaken).pk)
    assert Job.objects.values_list("status", "message").get() == ("queued", "")


def test_background_jobs_wait_for_the_others(start):
    background, urgent = start(crash, background=True), start(crash)
    assert [task.args_kwargs["args"] for task in DBTaskResult.objects.ready()] == [[urgent.pk], [background.pk]]


def test_the_list_takes_a_bounded_number_of_queries(start, manager, cast, django_assert_max_num_queries):
    for _ in range(60):
        start(crash)
    with django_assert_max_num_queries(10):
        assert 'value="1" min="1" max="2"' in manager.get(reverse("jobs", args=[cast.project.pk])).text


def test_every_listed_job_can_be_found_by_its_name():
    assert [registry.name_of(registry.function_named(name)) for name in registry.JOBS] == list(registry.JOBS)


def test_a_job_from_a_later_release_fails_and_says_why(start, run_jobs):
    start(crash)
    Job.objects.update(function="from-the-future")
    run_jobs()
    assert "does not know the job “from-the-future”" in Job.objects.get().message


def test_a_job_whose_task_was_taken_by_a_worker_that_died_is_queued_again(start):
    lost = start(crash)
    DBTaskResult.objects.get().claim("a worker that then died")
    waiting = start(crash)
    jobs_worker.recover()
    jobs_worker.recover()
    assert sorted(task.args_kwargs["args"] for task in DBTaskResult.objects.ready()) == [[lost.pk], [waiting.pk]]


@pytest.mark.django_db(transaction=True)
def test_a_result_is_recorded_once_the_database_is_back(start, run_jobs, monkeypatch):
    attempt_of, outages = runner._attempt_of, [OperationalError("database is locked")]

    def unreliable(job):
        if outages:
            raise outages.pop()
        return attempt_of(job)

    Job.objects.filter(pk=start(refuse_once).pk).update(attempt=2)
    monkeypatch.setattr(runner, "_attempt_of", unreliable)
    run_jobs()
    assert Job.objects.values_list("status", "message").get() == ("done", "Better.")


def test_a_lock_that_outlasts_the_timeout_does_not_end_the_worker(monkeypatch):
    outcomes = [None, OperationalError("database is locked")]
    monkeypatch.setattr(jobs_worker, "call_command", Mock(side_effect=reversed(outcomes)))
    monkeypatch.setattr(jobs_worker, "RETRY_SECONDS", 0)
    monkeypatch.setattr(jobs_worker, "connection", Mock())
    jobs_worker.run_jobs(verbosity=0)
    assert jobs_worker.call_command.call_count == 2

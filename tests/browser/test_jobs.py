from playwright.sync_api import expect

from annotator import jobs
from annotator.jobs import registry, runner
from annotator.models import Job


def succeed(job):
    return {"message": "Added 3 documents.", "link": {"label": "See the documents", "url": "/"}}


def test_a_job_page_follows_the_job_without_a_reload(cast, visit, run_jobs, assert_accessible, monkeypatch):
    monkeypatch.setitem(registry.JOBS, "succeed", f"{__name__}.succeed")
    job = jobs.start(project=cast.project, user=cast.manager, title="Import notes.zip", function=succeed)
    page = visit(cast.manager, job.get_absolute_url())
    expect(page.get_by_text("when a worker is free")).to_be_visible()

    Job.objects.update(status=Job.Status.RUNNING, done=1200, total=3000)
    expect(page.get_by_text("1,200 of 3,000")).to_be_visible()
    assert_accessible(page)

    jobs.fail_unfinished(runner.STOPPED)
    page.get_by_role("button", name="Run again").click()
    expect(page.get_by_text("2nd attempt")).to_be_visible()
    run_jobs()
    expect(page.get_by_role("link", name="See the documents")).to_be_visible()

    page.get_by_role("link", name="All jobs").click()
    expect(page.get_by_role("cell", name="Added 3 documents.")).to_be_visible()
    assert_accessible(page)

"""The task queue stores this function's path, so it must never move or be renamed. What it calls may."""

from django_tasks import task


@task()
def run_job(job_id: int) -> None:
    from annotator.jobs import runner  # Not above: that package imports this module, to queue the task.

    runner.run(job_id)

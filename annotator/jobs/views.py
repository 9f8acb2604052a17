"""A project's jobs, and each one's progress."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from annotator import jobs
from annotator.core import access
from annotator.models import Role


@require_safe
def job_list(request: HttpRequest, project_id: int) -> HttpResponse:
    project = access.get_project(request.user, project_id, Role.MANAGER)
    page = Paginator(jobs.of(project), 50).get_page(request.GET.get("page"))
    active = any(job.is_active for job in page)
    return render(request, "jobs/list.html", {"project": project, "page": page, "active": active})


@require_safe
def job_page(request: HttpRequest, job_id: int) -> HttpResponse:
    job = jobs.get(request.user, job_id)
    return render(request, "jobs/job.html", {"project": job.project, "job": job})


@require_POST
def run_again(request: HttpRequest, job_id: int) -> HttpResponse:
    job = jobs.get(request.user, job_id)
    jobs.run_again(job=job)
    return redirect(job)


@require_POST
def cancel(request: HttpRequest, job_id: int) -> HttpResponse:
    job = jobs.get(request.user, job_id)
    jobs.cancel(job=job)
    return redirect(job)


urlpatterns = [
    path("projects/<int:project_id>/jobs/", job_list, name="jobs"),
    path("jobs/<int:job_id>/", job_page, name="job"),
    path("jobs/<int:job_id>/run-again/", run_again, name="job-run-again"),
    path("jobs/<int:job_id>/cancel/", cancel, name="job-cancel"),
]

"""Follow slow work: imports, bulk proposals and training."""

from typing import Any

from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import access_log, jobs
from annotator.core import access
from annotator.core.api.errors import ErrorSerializer
from annotator.models import Job, Role


class JobSerializer(serializers.ModelSerializer[Job]):
    class Meta:
        model = Job
        fields = [
            "id",
            "project",
            "title",
            "status",
            "cancelled",
            "done",
            "total",
            "message",
            "result",
            "created",
            "finished",
        ]
        read_only_fields = fields


class JobList(generics.ListAPIView[Job]):
    """A project's jobs, the newest first."""

    serializer_class = JobSerializer
    queryset = Job.objects.none()

    def get_queryset(self) -> QuerySet[Job]:
        return jobs.of(access.get_project(self.request.user, self.kwargs["project_id"], Role.MANAGER))

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        return [_logged(job) for job in super().paginate_queryset(queryset) or ()]


class JobDetail(APIView):
    @extend_schema(responses=JobSerializer)
    def get(self, request: Request, job_id: int) -> Response:
        """A job's progress. Ask until `status` is `done` or `failed`."""
        return Response(JobSerializer(_logged(jobs.get(request.user, job_id))).data)


class RunAgain(APIView):
    @extend_schema(request=None, responses={200: JobSerializer, 409: ErrorSerializer})
    def post(self, request: Request, job_id: int) -> Response:
        """Queue a failed job again."""
        job = jobs.get(request.user, job_id)
        jobs.run_again(job=job)
        return Response(JobSerializer(job).data)


class Cancel(APIView):
    @extend_schema(request=None, responses={200: JobSerializer, 409: ErrorSerializer})
    def post(self, request: Request, job_id: int) -> Response:
        """Cancel a job that is still waiting."""
        job = jobs.get(request.user, job_id)
        jobs.cancel(job=job)
        return Response(JobSerializer(job).data)


def _logged(job: Job) -> Job:
    """An import's report holds the opening words of some documents."""
    if samples := (job.result or {}).get("samples"):
        access_log.listed(job.project, (sample["id"] for sample in samples), "An import’s report", is_search=False)
    return job


urlpatterns = [
    path("projects/<int:project_id>/jobs/", JobList.as_view(), name="jobs"),
    path("jobs/<int:job_id>/", JobDetail.as_view(), name="job"),
    path("jobs/<int:job_id>/run-again/", RunAgain.as_view(), name="job-run-again"),
    path("jobs/<int:job_id>/cancel/", Cancel.as_view(), name="job-cancel"),
]

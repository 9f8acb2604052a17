"""Follow slow work: imports, bulk proposals and training."""

from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import jobs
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


class JobDetail(APIView):
    @extend_schema(responses=JobSerializer)
    def get(self, request: Request, job_id: int) -> Response:
        """A job's progress. Ask until `status` is `done` or `failed`."""
        return Response(JobSerializer(jobs.get(request.user, job_id)).data)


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


urlpatterns = [
    path("projects/<int:project_id>/jobs/", JobList.as_view(), name="jobs"),
    path("jobs/<int:job_id>/", JobDetail.as_view(), name="job"),
    path("jobs/<int:job_id>/run-again/", RunAgain.as_view(), name="job-run-again"),
    path("jobs/<int:job_id>/cancel/", Cancel.as_view(), name="job-cancel"),
]

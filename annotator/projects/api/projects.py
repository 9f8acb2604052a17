"""Projects, their settings and their progress."""

from typing import Any

from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_serializer
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.core import access
from annotator.core.api.bodies import checked
from annotator.core.api.errors import ErrorSerializer
from annotator.corpus import progress, statistics
from annotator.jobs.api import JobSerializer
from annotator.models import Project, Role
from annotator.projects import dashboard, documents, projects

CONFIRM = OpenApiParameter("confirm", str, description="Without it, 409 says what would be deleted.")


class ProjectSerializer(serializers.ModelSerializer[Project]):
    class Meta:
        model = Project
        fields = ["id", *projects.SETTINGS, "guidelines", "created"]


@extend_schema_serializer(component_name="Project")  # A PATCH's body is named apart, as PatchedProjectRequest.
class ChangedProjectSerializer(ProjectSerializer):
    seen = serializers.DictField(
        write_only=True,
        required=False,
        help_text="The values that you last saw, by field. If someone has changed one that you change, you get 409.",
    )

    class Meta(ProjectSerializer.Meta):
        fields = [*ProjectSerializer.Meta.fields, "seen"]


class MeansSerializer(serializers.Serializer[Any]):
    timed = serializers.IntegerField(help_text="The annotations submitted here, over which the means are taken.")
    mean_seconds = serializers.FloatField(allow_null=True)
    mean_edits = serializers.FloatField(allow_null=True)


class AnnotatorEffortSerializer(MeansSerializer):
    annotator = serializers.CharField()
    submitted = serializers.IntegerField()
    unfinished = serializers.IntegerField()
    skipped = serializers.IntegerField()
    active_seconds = serializers.FloatField()
    edits = serializers.IntegerField()


class TaskEffortSerializer(MeansSerializer):
    layers = serializers.CharField()
    assisted = serializers.BooleanField(allow_null=True)


class ProgressSerializer(serializers.Serializer[Any]):
    documents = serializers.DictField(child=serializers.IntegerField(), help_text="How many are in each state.")
    annotators = AnnotatorEffortSerializer(many=True)
    tasks = TaskEffortSerializer(many=True)


class Projects(generics.ListAPIView[Project]):
    """The projects that you take part in."""

    serializer_class = ProjectSerializer
    queryset = Project.objects.none()

    def get_queryset(self) -> QuerySet[Project]:
        return access.projects_of(self.request.user)

    @extend_schema(responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Create a project, with you as its manager."""
        manager = access.require_project_creator(request.user)
        project = projects.create_project(manager=manager, **checked(ProjectSerializer, request.data))
        return Response(ProjectSerializer(project).data, 201)


class ProjectDetail(APIView):
    serializer_class = ProjectSerializer

    def get(self, request: Request, project_id: int) -> Response:
        """A project's settings and guidelines."""
        return Response(ProjectSerializer(access.get_project(request.user, project_id)).data)

    @extend_schema(request=ChangedProjectSerializer)
    def patch(self, request: Request, project_id: int) -> Response:
        """Change settings or guidelines."""
        project = access.get_project(request.user, project_id, Role.MANAGER)
        settings = checked(ChangedProjectSerializer, request.data, instance=project, partial=True)
        seen = {name: projects.fingerprint(value) for name, value in settings.pop("seen", {}).items()}
        project = projects.update_project(
            project_id=project_id, by=access.signed_in(request.user), seen=seen, **settings
        )
        return Response(ProjectSerializer(project).data)

    @extend_schema(parameters=[CONFIRM], responses={204: None, 409: ErrorSerializer})
    def delete(self, request: Request, project_id: int) -> Response:
        """Delete a project with all its documents and annotations. `confirm` must be its name."""
        project = access.get_project(request.user, project_id, Role.MANAGER)
        documents.require_confirmation(project=project, given=request.query_params.get("confirm"))
        projects.delete_project(project=project)
        return Response(status=204)


class Progress(APIView):
    @extend_schema(responses=ProgressSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """Documents by state, and effort by annotator and by task. An annotator gets their own effort alone."""
        project, user = access.get_project(request.user, project_id), access.signed_in(request.user)
        states = progress.count_states(project) if access.has_role(user, project, Role.ADJUDICATOR) else {}
        figures = {"documents": states, **dashboard.effort(project=project, user=user)._asdict()}
        return Response(ProgressSerializer(figures).data)


class Describe(APIView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Count the finished work's sentences, segments, boundaries and relations. The job's result has `counts`."""
        project = access.get_project(request.user, project_id, Role.MANAGER)
        job = statistics.start(project=project, user=access.signed_in(request.user))
        return Response(JobSerializer(job).data, 202)


urlpatterns = [
    path("projects/", Projects.as_view(), name="projects"),
    path("projects/<int:project_id>/", ProjectDetail.as_view(), name="project"),
    path("projects/<int:project_id>/progress/", Progress.as_view(), name="progress"),
    path("projects/<int:project_id>/describe/", Describe.as_view(), name="describe"),
]

"""A project's models: training, choosing, moving and removing them, and proposing ahead."""

import io
from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.core import access
from annotator.core.api.bodies import checked
from annotator.core.api.files import FileView
from annotator.jobs.api import JobSerializer
from annotator.learning import proposals, registry, training
from annotator.models import Project, Proposal, Role, TrainedModel
from inference.errors import InputError


class ScoresSerializer(serializers.Serializer[Any]):
    corrections = serializers.FloatField(
        allow_null=True,
        help_text="Cuts to add or remove plus segments to move, for a mean document. Null if scored by release 0.1.0.",
    )
    overall = serializers.FloatField(allow_null=True, help_text="The mean of the next two. All three are percentages.")
    boundary_f = serializers.FloatField(allow_null=True)
    pair_accuracy = serializers.FloatField(allow_null=True)


class TrialSerializer(serializers.Serializer[Any]):
    documents = serializers.IntegerField(help_text="How many held-out documents were scored.")
    scores = ScoresSerializer()
    rival = serializers.IntegerField(allow_null=True, help_text="The number of the version in use then; null: default.")
    rival_scores = ScoresSerializer(allow_null=True)


class CurvePointSerializer(ScoresSerializer):
    version = serializers.IntegerField(allow_null=True, help_text="A version's number; null for the default model.")
    documents = serializers.IntegerField(help_text="How many of the project's documents it trained on.")


class ModelVersionSerializer(serializers.ModelSerializer[TrainedModel]):
    trial = TrialSerializer(allow_null=True, read_only=True)
    curve = CurvePointSerializer(many=True, read_only=True)

    class Meta:
        model = TrainedModel
        fields = ["id", "project", "number", "name", "source", "size", "documents", "created"]
        fields += ["trial", "curve", "took_over", "removed"]
        read_only_fields = fields


class ModelUploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(write_only=True, help_text="A .tdag-model file.")
    model = ModelVersionSerializer(read_only=True)
    job = JobSerializer(read_only=True, help_text="Scores it, and lets it take over if it is no worse.")


class ModelInUseSerializer(serializers.Serializer[Any]):
    model = serializers.IntegerField(source="model_id", allow_null=True, help_text="A version's id; null: default.")
    pinned = serializers.BooleanField(
        required=False, help_text="No new version takes over. If left out, any choice but the newest version pins."
    )
    fault = serializers.CharField(read_only=True, help_text="Why the model cannot be used; empty if it can.")
    finished_documents = serializers.IntegerField(read_only=True)
    awaiting_proposals = serializers.IntegerField(read_only=True, allow_null=True)


class ProposalJobsSerializer(serializers.Serializer[Any]):
    jobs = JobSerializer(many=True, help_text="One for each batch of documents; none if nothing is left to do.")


class ProposalSerializer(serializers.Serializer[Any]):
    document = serializers.IntegerField(source="document_id")
    model_name = serializers.CharField()
    uncertainty = serializers.FloatField(source="document.uncertainty", help_text="From 0, sure, to 1.")
    segments = serializers.ListField(
        source="snapshot.segments",
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="[start, end]",
    )
    edges = serializers.ListField(
        source="snapshot.edges",
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="[earlier, later]",
    )


def _managed(request: Request, project_id: int) -> Project:
    return access.get_project(request.user, project_id, Role.MANAGER)


@extend_schema_view(get=extend_schema(description="A project's versions of the model, the newest first."))
class Versions(generics.ListAPIView[TrainedModel]):
    serializer_class = ModelVersionSerializer
    parser_classes = [MultiPartParser]
    queryset = TrainedModel.objects.none()

    def get_queryset(self) -> QuerySet[TrainedModel]:
        return _managed(self.request, self.kwargs["project_id"]).versions.all()

    @extend_schema(request=ModelUploadSerializer, responses={201: ModelUploadSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Upload a model file as a new version."""
        project = _managed(request, project_id)
        file = checked(ModelUploadSerializer, request.data)["file"]
        version, job = training.upload(project=project, user=access.signed_in(request.user), file=file)
        return Response(ModelUploadSerializer({"model": version, "job": job}).data, 201)


class Version(APIView):
    @extend_schema(responses=ModelVersionSerializer)
    def get(self, request: Request, model_id: int) -> Response:
        """A version, with its scores and learning curve."""
        return Response(ModelVersionSerializer(registry.get(request.user, model_id)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, model_id: int) -> Response:
        """Remove a version's file. Its scores stay on record, and no annotation changes."""
        registry.remove(version=registry.get(request.user, model_id))
        return Response(status=204)


class VersionFile(FileView):
    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, model_id: int) -> FileResponse:
        """Download a version's file."""
        name, data = registry.download(registry.get(request.user, model_id))
        return FileResponse(io.BytesIO(data), as_attachment=True, filename=name)


class ModelInUse(APIView):
    @extend_schema(responses=ModelInUseSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """Which model proposes, and whether it works."""
        return Response(ModelInUseSerializer(training.overview(_managed(request, project_id))).data)

    @extend_schema(request=ModelInUseSerializer, responses=ModelInUseSerializer)
    def put(self, request: Request, project_id: int) -> Response:
        """Choose the model, as when rolling back. Work that has been begun does not change."""
        project = _managed(request, project_id)
        given = checked(ModelInUseSerializer, request.data)
        model_id = given["model_id"]
        version = project.versions.filter(pk=model_id).first()
        if model_id is not None and version is None:
            raise InputError(f"{project} has no version with the id {model_id}.")
        registry.use(project=project, version=version, pinned=given.get("pinned"))
        return self.get(request, project_id)


class Training(APIView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Train a new version on the finished documents. The job's result has `model` and `took_over`."""
        job = training.start(project=_managed(request, project_id), user=access.signed_in(request.user))
        return Response(JobSerializer(job).data, 202)


@extend_schema_view(get=extend_schema(description="The latest proposal for each document that has one."))
class Proposals(generics.ListAPIView[Proposal]):
    serializer_class = ProposalSerializer
    queryset = Proposal.objects.none()

    def get_queryset(self) -> QuerySet[Proposal]:
        kept = Proposal.objects.filter(document__project=_managed(self.request, self.kwargs["project_id"]))
        return kept.select_related("document").only("model_name", "snapshot", "document__uncertainty").order_by("pk")

    @extend_schema(request=None, responses={202: ProposalJobsSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Propose for every document that has no gold, and no proposal from the model in use."""
        started = proposals.propose_all(project=_managed(request, project_id), user=access.signed_in(request.user))
        return Response(ProposalJobsSerializer({"jobs": started}).data, 202)


urlpatterns = [
    path("projects/<int:project_id>/models/", Versions.as_view(), name="models"),
    path("projects/<int:project_id>/model-in-use/", ModelInUse.as_view(), name="model-in-use"),
    path("projects/<int:project_id>/training/", Training.as_view(), name="training"),
    path("projects/<int:project_id>/proposals/", Proposals.as_view(), name="proposals"),
    path("models/<int:model_id>/", Version.as_view(), name="model"),
    path("models/<int:model_id>/file/", VersionFile.as_view(), name="model-file"),
]

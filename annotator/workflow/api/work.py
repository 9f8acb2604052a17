"""Taking, assigning, submitting, skipping and reopening work."""

from typing import Any

from django.urls import path, reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.core import access
from annotator.core.api.bodies import checked
from annotator.core.api.errors import ErrorSerializer
from annotator.models import Annotation, Role
from annotator.workflow import lifecycle, policy
from inference.limits import MAX_NOTE_CHARACTERS


class AnnotationSerializer(serializers.ModelSerializer[Annotation]):
    annotator = serializers.CharField(read_only=True)
    url = serializers.SerializerMethodField(help_text="The editor's page.")
    skip_cause = serializers.ChoiceField(
        ["", *Annotation.SkipCause.values], read_only=True, help_text="Empty unless the status is `skipped`."
    )

    class Meta:
        model = Annotation
        fields = [
            "id",
            "url",
            "project",
            "document",
            "annotator",
            "kind",
            "status",
            "layers",
            "version",
            "assisted",
            "skip_reason",
            "skip_cause",
            "active_seconds",
            "edit_count",
            "submitted_at",
        ]
        read_only_fields = fields

    def get_url(self, annotation: Annotation) -> str:
        return reverse("editor", args=[annotation.pk])


class ReopenedSerializer(AnnotationSerializer):
    warning = serializers.CharField(read_only=True, help_text="What rested on the work; empty if nothing did.")

    class Meta(AnnotationSerializer.Meta):
        fields = [*AnnotationSerializer.Meta.fields, "warning"]


class NextSerializer(serializers.Serializer[Any]):
    annotation = AnnotationSerializer(allow_null=True)


class AssignSerializer(serializers.Serializer[Any]):
    annotator = serializers.CharField()


class SubmitSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField(help_text="The version that you last saw.")


class SkipSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=MAX_NOTE_CHARACTERS)


RESPONSES = {200: AnnotationSerializer, 409: ErrorSerializer}


class NextDocument(APIView):
    @extend_schema(request=None, responses=NextSerializer)
    def post(self, request: Request, project_id: int) -> Response:
        """Your practice, then your oldest unfinished work, or else a new document; null when none is left for you."""
        project = access.get_project(request.user, project_id)
        annotation = lifecycle.next_document(project=project, user=access.signed_in(request.user))
        return Response(NextSerializer({"annotation": annotation}).data)


class Start(APIView):
    @extend_schema(request=None, responses=RESPONSES)
    def post(self, request: Request, document_id: int) -> Response:
        """Begin, or return to, your work on a document."""
        document = access.get_document(request.user, document_id)
        return _show(lifecycle.start(document=document, user=access.signed_in(request.user)))


class Assign(APIView):
    @extend_schema(request=AssignSerializer, responses=RESPONSES)
    def post(self, request: Request, document_id: int) -> Response:
        """Put a document in a member's queue."""
        document = access.get_document(request.user, document_id, Role.MANAGER)
        return _show(
            lifecycle.assign(
                document=document,
                name=checked(AssignSerializer, request.data)["annotator"],
                by=access.signed_in(request.user),
            )
        )


class AnnotationDetail(APIView):
    @extend_schema(responses=AnnotationSerializer)
    def get(self, request: Request, annotation_id: int) -> Response:
        """Whose an annotation is and how far it has come. Its segments and edges are under `state/`."""
        return _show(access.get_annotation(request.user, annotation_id))


class Submit(APIView):
    @extend_schema(request=SubmitSerializer, responses=RESPONSES)
    def post(self, request: Request, annotation_id: int) -> Response:
        """Finish your work, or an adjudication."""
        annotation = access.get_annotation(request.user, annotation_id)
        user = access.signed_in(request.user)
        return _show(lifecycle.submit(annotation=annotation, user=user, **checked(SubmitSerializer, request.data)))


class Skip(APIView):
    @extend_schema(request=SkipSerializer, responses=RESPONSES)
    def post(self, request: Request, annotation_id: int) -> Response:
        """Give up unfinished work or an adjudication, or as a manager take it back, so that it goes to someone else."""
        user = access.signed_in(request.user)
        annotation = access.get_annotation(user, annotation_id)
        return _show(lifecycle.skip(annotation=annotation, user=user, **checked(SkipSerializer, request.data)))


class Reopen(APIView):
    @extend_schema(request=None, responses={200: ReopenedSerializer, 409: ErrorSerializer})
    def post(self, request: Request, annotation_id: int) -> Response:
        """Return submitted or skipped work to its author."""
        user = access.signed_in(request.user)
        annotation = access.get_annotation(user, annotation_id)
        warning = policy.reopening_warning(annotation)
        lifecycle.reopen(annotation=annotation, user=user)
        return Response(AnnotationSerializer(annotation).data | {"warning": warning})


def _show(annotation: Annotation) -> Response:
    return Response(AnnotationSerializer(annotation).data)


urlpatterns = [
    path("projects/<int:project_id>/next/", NextDocument.as_view(), name="next-document"),
    path("documents/<int:document_id>/start/", Start.as_view(), name="start-document"),
    path("documents/<int:document_id>/assign/", Assign.as_view(), name="assign"),
    path("annotations/<int:annotation_id>/", AnnotationDetail.as_view(), name="annotation"),
    path("annotations/<int:annotation_id>/submit/", Submit.as_view(), name="annotation-submit"),
    path("annotations/<int:annotation_id>/skip/", Skip.as_view(), name="annotation-skip"),
    path("annotations/<int:annotation_id>/reopen/", Reopen.as_view(), name="annotation-reopen"),
]

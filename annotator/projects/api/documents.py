"""A project's documents, with the work on them that the caller may see."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import access_log
from annotator.core import access
from annotator.core.api.bodies import checked
from annotator.core.api.errors import ErrorSerializer
from annotator.corpus import progress
from annotator.models import Document, Project, Role, User
from annotator.projects import documents
from annotator.projects.api.projects import CONFIRM
from annotator.workflow.api.work import AnnotationSerializer


class DocumentSerializer(serializers.ModelSerializer[Document]):
    state = serializers.ChoiceField(progress.State.choices, required=False, help_text="Not shown to annotators.")
    annotations = AnnotationSerializer(many=True, source="visible")

    class Meta:
        model = Document
        fields = ["id", "project", "external_id", "text", "meta", "state", "annotations"]


class DocumentFilterSerializer(serializers.Serializer[Any]):
    search = serializers.CharField(required=False, allow_blank=True, max_length=200, help_text="Words of id or text.")
    show = serializers.ChoiceField(documents.FILTERS, required=False)
    annotator = serializers.CharField(required=False, allow_blank=True)
    column = serializers.CharField(required=False, allow_blank=True, help_text="A key of `meta`; the default is any.")
    value = serializers.CharField(required=False, allow_blank=True, max_length=500, help_text="What it must hold.")


class Documents(generics.GenericAPIView[Document]):
    queryset = Document.objects.none()

    @extend_schema(parameters=[DocumentFilterSerializer], responses=DocumentSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """A project's documents, in the order they were added."""
        project, user = access.get_project(request.user, project_id), access.signed_in(request.user)
        wanted = checked(DocumentFilterSerializer, request.query_params)
        found = documents.find(project=project, user=user, **wanted)
        ids: Any = self.paginate_queryset(found.values_list("pk", flat=True))
        described = _describe(project, user, ids)
        is_search = bool(wanted.get("search") or wanted.get("value"))
        access_log.listed(project, (one["external_id"] for one in described), "Whole texts", is_search=is_search)
        return self.get_paginated_response(described)


class DocumentDetail(APIView):
    @extend_schema(responses=DocumentSerializer)
    def get(self, request: Request, document_id: int) -> Response:
        """A document."""
        document = access.get_document(request.user, document_id)
        if not (described := _describe(document.project, access.signed_in(request.user), [document_id])):
            raise Document.DoesNotExist
        access_log.opened(document, unless_recent=True)
        return Response(described[0])

    @extend_schema(parameters=[CONFIRM], responses={204: None, 409: ErrorSerializer})
    def delete(self, request: Request, document_id: int) -> Response:
        """Delete a document with all its annotations. `confirm` must be its `external_id`."""
        document = access.get_document(request.user, document_id, Role.MANAGER)
        project = document.project
        documents.require_confirmation(project=project, document=document, given=request.query_params.get("confirm"))
        documents.delete_documents(project=project, ids=[document_id])
        return Response(status=204)


def _describe(project: Project, user: User, ids: list[int]) -> list[dict[str, Any]]:
    described = DocumentSerializer(documents.with_work(project=project, user=user, ids=ids), many=True).data
    hidden = None if access.has_role(user, project, Role.ADJUDICATOR) else "state"
    return [{key: value for key, value in document.items() if key != hidden} for document in described]


urlpatterns = [
    path("projects/<int:project_id>/documents/", Documents.as_view(), name="documents"),
    path("documents/<int:document_id>/", DocumentDetail.as_view(), name="document"),
]

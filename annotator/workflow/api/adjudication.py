"""Beginning an adjudication. The editor's routes carry it on."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.core import access
from annotator.core.api.errors import ErrorSerializer
from annotator.models import Role
from annotator.workflow import adjudication
from annotator.workflow.api.work import AnnotationSerializer, NextSerializer


class Adjudicate(APIView):
    @extend_schema(request=None, responses={200: AnnotationSerializer, 409: ErrorSerializer})
    def post(self, request: Request, document_id: int) -> Response:
        """Begin, or return to, the gold annotation. Its `review/` lists the differences that are left."""
        document = access.get_document(request.user, document_id, Role.ADJUDICATOR)
        gold = adjudication.start(document=document, user=access.signed_in(request.user))
        return Response(AnnotationSerializer(gold).data)


class AdjudicateNext(APIView):
    @extend_schema(request=None, responses=NextSerializer)
    def post(self, request: Request, project_id: int) -> Response:
        """Your unfinished adjudication, or else a new one; null when no document is waiting."""
        project = access.get_project(request.user, project_id, Role.ADJUDICATOR)
        gold = adjudication.start_next(project=project, user=access.signed_in(request.user))
        return Response(NextSerializer({"annotation": gold}).data)


urlpatterns = [
    path("documents/<int:document_id>/adjudicate/", Adjudicate.as_view(), name="adjudicate"),
    path("projects/<int:project_id>/adjudicate-next/", AdjudicateNext.as_view(), name="adjudicate-next"),
]

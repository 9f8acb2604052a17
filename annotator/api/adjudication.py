"""Comparing two annotations, and beginning an adjudication. The editor's routes carry it on."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.api.agreement import DocumentAgreementSerializer
from annotator.api.bodies import checked
from annotator.api.errors import ErrorSerializer
from annotator.api.work import AnnotationSerializer, NextSerializer
from annotator.models import Role
from annotator.services import access, adjudication, comparison
from inference.agreement.items import Measure


class ComparisonQuerySerializer(serializers.Serializer[Any]):
    a = serializers.CharField(required=False, allow_blank=True, help_text="An annotator's name.")
    b = serializers.CharField(required=False, allow_blank=True, help_text="Another's. The default is the first two.")
    measure = serializers.ChoiceField([one.value for one in Measure], required=False, help_text="Picks the stage.")


class DifferingCutSerializer(serializers.Serializer[Any]):
    offset = serializers.IntegerField()
    cut_by = serializers.CharField()


class MisplacedSerializer(serializers.Serializer[Any]):
    start = serializers.IntegerField(help_text="Where the segment starts.")
    pairs = serializers.IntegerField(help_text="How many pairs differ because of it.")


class ComparisonSerializer(serializers.Serializer[Any]):
    annotations = AnnotationSerializer(many=True)
    agreement = DocumentAgreementSerializer()
    differing_cuts = DifferingCutSerializer(many=True)
    differing_places = MisplacedSerializer(many=True)


class Compare(APIView):
    @extend_schema(parameters=[ComparisonQuerySerializer], responses={200: ComparisonSerializer, 422: ErrorSerializer})
    def get(self, request: Request, document_id: int) -> Response:
        """Where two people's submitted work on a document differs. For adjudicators and managers."""
        document = access.get_document(request.user, document_id, Role.ADJUDICATOR)
        found = comparison.side_by_side(document=document, **checked(ComparisonQuerySerializer, request.query_params))
        described = {
            "annotations": found.work,
            "agreement": found.agreement,
            "differing_cuts": [
                {"offset": piece.start, "cut_by": found.annotators[piece.cut_by.index(True)]}
                for piece in found.contrast.pieces
                if not all(piece.cut_by)
            ],
            "differing_places": found.contrast.misplaced if found.has_order else [],
        }
        return Response(ComparisonSerializer(described).data)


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
    path("documents/<int:document_id>/compare/", Compare.as_view(), name="compare"),
    path("documents/<int:document_id>/adjudicate/", Adjudicate.as_view(), name="adjudicate"),
    path("projects/<int:project_id>/adjudicate-next/", AdjudicateNext.as_view(), name="adjudicate-next"),
]

"""Scores against gold, practice, and the control share's figures."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import access_log
from annotator.agreement.api import describe_differences
from annotator.core import access
from annotator.core.api.errors import ErrorSerializer
from annotator.models import Role
from annotator.scoring import control, differences, gold, practice_scores
from annotator.scoring.api import serializers
from annotator.workflow import lifecycle, practice
from annotator.workflow.api.work import RESPONSES, AnnotationSerializer


@extend_schema(tags=["scoring"])
class GoldScores(APIView):
    @extend_schema(responses=serializers.GoldScoresSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """Each annotator and proposer against gold. While `job` is not null, ask again for the rest."""
        project = access.get_project(request.user, project_id, Role.ADJUDICATOR)
        return Response(serializers.GoldScoresSerializer(gold.scores_of(project)).data)


@extend_schema(tags=["scoring"])
class AgainstGold(APIView):
    @extend_schema(responses={200: serializers.AgainstGoldSerializer, 409: ErrorSerializer})
    def get(self, request: Request, annotation_id: int) -> Response:
        """Where submitted work or a proposal differs from the gold. An annotator may ask only about their practice."""
        annotation = access.get_annotation(request.user, annotation_id)
        found = differences.against_gold(annotation=annotation, user=access.signed_in(request.user))
        access_log.opened(annotation.document, "Against gold")
        return Response(serializers.AgainstGoldSerializer(found._asdict() | describe_differences(found.sides)).data)


@extend_schema(tags=["scoring"])
class Practice(APIView):
    @extend_schema(responses=serializers.PracticeSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """The practice documents, and how people did on them. An annotator sees only their own scores."""
        project = access.get_project(request.user, project_id)
        found = {
            "documents": practice.marked(project).values_list("pk", flat=True),
            "trainees": practice_scores.trainees(project=project, user=access.signed_in(request.user)),
        }
        return Response(serializers.PracticeSerializer(found).data)


@extend_schema(tags=["scoring"])
class PracticeMark(APIView):
    @extend_schema(request=None, responses={204: None, 409: ErrorSerializer})
    def put(self, request: Request, document_id: int) -> Response:
        """Use a gold document for practice."""
        return self._mark(request, document_id, wanted=True)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, document_id: int) -> Response:
        """Stop handing a document out for practice. The scores on it are kept."""
        return self._mark(request, document_id, wanted=False)

    def _mark(self, request: Request, document_id: int, *, wanted: bool) -> Response:
        document = access.get_document(request.user, document_id, Role.MANAGER)
        practice_scores.mark(document=document, wanted=wanted, by=access.signed_in(request.user))
        return Response(status=204)


@extend_schema(tags=["scoring"])
class Practise(APIView):
    @extend_schema(request=None, responses=RESPONSES)
    def post(self, request: Request, document_id: int) -> Response:
        """Begin, or return to, your practice on a document."""
        document = access.get_document(request.user, document_id)
        annotation = lifecycle.start_practice(document=document, user=access.signed_in(request.user))
        return Response(AnnotationSerializer(annotation).data)


@extend_schema(tags=["scoring"])
class ControlShare(APIView):
    @extend_schema(responses=serializers.ControlPanelSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """Effort with and without a proposal, and how close the work is to it. While `job` is not null, ask again."""
        project = access.get_project(request.user, project_id, Role.ADJUDICATOR)
        return Response(serializers.ControlPanelSerializer(control.panel_of(project)).data)


urlpatterns = [
    path("projects/<int:project_id>/gold-scores/", GoldScores.as_view(), name="gold-scores"),
    path("projects/<int:project_id>/practice/", Practice.as_view(), name="practice"),
    path("projects/<int:project_id>/control-share/", ControlShare.as_view(), name="control-share"),
    path("annotations/<int:annotation_id>/against-gold/", AgainstGold.as_view(), name="against-gold"),
    path("documents/<int:document_id>/practice/", PracticeMark.as_view(), name="mark-practice"),
    path("documents/<int:document_id>/practise/", Practise.as_view(), name="practise"),
]

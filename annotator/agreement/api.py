"""A project's agreement report, its files, and the comparison of two annotations."""

from typing import Any

from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.urls import path
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import access_log
from annotator.access_log import Event
from annotator.agreement import comparison, differing_times, downloads
from annotator.core import access
from annotator.core.api.bodies import checked
from annotator.core.api.errors import ErrorSerializer
from annotator.core.api.files import FileView
from annotator.models import Role
from annotator.workflow.api.work import AnnotationSerializer
from inference.agreement.items import Measure
from inference.formats.plumbing.archives import file_name

Serializer = serializers.Serializer[Any]


class FigureSerializer(Serializer):
    items = serializers.IntegerField()
    documents = serializers.IntegerField(help_text="Those that gave at least one item.")
    reason = serializers.CharField(allow_null=True, help_text="Why the figure is null.")
    interval = serializers.ListField(child=serializers.FloatField(), allow_null=True, help_text="95%: low, high.")


class KappaSerializer(FigureSerializer):
    kappa = serializers.FloatField(allow_null=True)
    observed = serializers.FloatField(allow_null=True)
    expected = serializers.FloatField(allow_null=True)
    coverage = serializers.FloatField(allow_null=True)
    labels = serializers.ListField(child=serializers.CharField())
    confusion = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()), help_text="Rows are the first annotator's."
    )


class AlphaSerializer(FigureSerializer):
    alpha = serializers.FloatField(allow_null=True)


class KappasSerializer(Serializer):
    boundary = KappaSerializer()
    order = KappaSerializer()
    clause = KappaSerializer()


class TimeAgreementSerializer(Serializer):
    documents = serializers.IntegerField(help_text="Those in which both gave times.")
    same_central = serializers.IntegerField(help_text="Documents in which they chose the same central event.")
    same = serializers.IntegerField(help_text="Segments to which they gave the same time.")
    compatible = serializers.IntegerField(help_text="The times are not the same, but neither is surely earlier.")
    different = serializers.IntegerField()
    one_only = serializers.IntegerField(help_text="Segments to which only one of them gave a time.")


class DocumentAgreementSerializer(KappasSerializer):
    document = serializers.CharField(help_text="Its external id.")
    assistance = serializers.ListField(child=serializers.CharField(), help_text="Two kinds, if its stages differed.")
    shared_proposal = serializers.BooleanField()
    times = TimeAgreementSerializer(allow_null=True)


class PairAgreementSerializer(KappasSerializer):
    annotators = serializers.ListField(child=serializers.CharField())
    shared_proposals = serializers.IntegerField(help_text="Documents that both began from the same proposal.")
    by_assistance = serializers.DictField(child=KappasSerializer(), help_text="unassisted, mixed, assisted, unknown")
    by_document = DocumentAgreementSerializer(many=True, help_text="Worst first.")
    times = TimeAgreementSerializer(allow_null=True)


class LeftOutSerializer(Serializer):
    document = serializers.CharField()
    annotator = serializers.CharField()
    reason = serializers.CharField()


class AgreementReportSerializer(Serializer):
    format = serializers.CharField()
    version = serializers.IntegerField()
    project = serializers.CharField()
    annotators = serializers.ListField(child=serializers.CharField())
    pairs = PairAgreementSerializer(many=True)
    alpha = serializers.DictField(child=AlphaSerializer(), help_text="boundary, order, clause")
    left_out = LeftOutSerializer(many=True)


class Report(APIView):
    @extend_schema(responses=AgreementReportSerializer)
    def get(self, request: Request, project_id: int) -> HttpResponse:
        """Kappa for every pair of annotators, and alpha for all. For adjudicators and managers."""
        project = access.get_project(request.user, project_id, Role.ADJUDICATOR)
        return HttpResponse(downloads.report_json(project), content_type="application/json")


class ReportFile(FileView):
    @extend_schema(
        operation_id="projects_agreement_file",
        parameters=[OpenApiParameter("name", str, OpenApiParameter.PATH, enum=list(downloads.FILES))],
        responses={(200, "text/csv"): OpenApiTypes.STR, (200, "application/json"): OpenApiTypes.OBJECT},
    )
    def get(self, request: Request, project_id: int, name: str) -> StreamingHttpResponse:
        """Download the report, or the labels of every item, from which it can be recomputed."""
        project = access.get_project(request.user, project_id, Role.ADJUDICATOR)
        if name not in downloads.FILES:
            raise Http404
        access_log.record(Event.DOWNLOADED, f"Agreement as {name}", project=project)
        kind = "text/csv; charset=utf-8" if name.endswith("csv") else "application/json"
        response = StreamingHttpResponse(downloads.FILES[name](project), content_type=kind)
        saved_as = f"{file_name(project.name)}-agreement-{name}"
        response["Content-Disposition"] = str(content_disposition_header(as_attachment=True, filename=saved_as))
        return response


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


class DifferingTimeSerializer(serializers.Serializer[Any]):
    start = serializers.IntegerField(help_text="Where the segment starts.")
    times = serializers.ListField(child=serializers.CharField(), help_text="Each annotator's, in words.")
    match = serializers.CharField(help_text="compatible, different or one_only")


class ComparisonSerializer(serializers.Serializer[Any]):
    annotations = AnnotationSerializer(many=True)
    agreement = DocumentAgreementSerializer()
    differing_cuts = DifferingCutSerializer(many=True)
    differing_places = MisplacedSerializer(many=True)
    differing_times = DifferingTimeSerializer(many=True)


@extend_schema(tags=["adjudication"])
class Compare(APIView):
    @extend_schema(parameters=[ComparisonQuerySerializer], responses={200: ComparisonSerializer, 422: ErrorSerializer})
    def get(self, request: Request, document_id: int) -> Response:
        """Where two people's submitted work on a document differs. For adjudicators and managers."""
        document = access.get_document(request.user, document_id, Role.ADJUDICATOR)
        found = comparison.side_by_side(document=document, **checked(ComparisonQuerySerializer, request.query_params))
        access_log.opened(document, "Two annotations side by side")
        described = {
            "annotations": found.work,
            "agreement": found.agreement,
            **describe_differences(found),
        }
        return Response(ComparisonSerializer(described).data)


def describe_differences(found: comparison.TwoSides) -> dict[str, Any]:
    return {
        "differing_cuts": [
            {"offset": piece.start, "cut_by": found.annotators[piece.cut_by.index(True)]}
            for piece in found.contrast.pieces
            if not all(piece.cut_by)
        ],
        "differing_places": found.contrast.misplaced if found.has_order else [],
        "differing_times": differing_times.between(found).segments,
    }


urlpatterns = [
    path("documents/<int:document_id>/compare/", Compare.as_view(), name="compare"),
    path("projects/<int:project_id>/agreement/", Report.as_view(), name="agreement"),
    path("projects/<int:project_id>/agreement/<str:name>", ReportFile.as_view(), name="agreement-file"),
]

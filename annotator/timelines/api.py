"""Timelines, as data and as files, and a project's patients."""

from typing import Any

from django.http import Http404, HttpResponse
from django.urls import path
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import access_log
from annotator.access_log import Event
from annotator.core import access
from annotator.core.api.bodies import checked
from annotator.core.api.errors import ErrorSerializer
from annotator.core.api.files import FileView
from annotator.editor import rules, times
from annotator.models import Document
from annotator.timelines import downloads, patients, serializers
from inference.formats.plumbing.archives import file_name
from inference.graph.timeline_chart import chart_of

EXTENSION = OpenApiParameter("extension", str, OpenApiParameter.PATH, enum=list(downloads.MEDIA_TYPES))
FILE_RESPONSES = {(200, media_type): OpenApiTypes.BINARY for media_type in downloads.MEDIA_TYPES.values()} | {
    (422, "application/json"): ErrorSerializer
}


@extend_schema(tags=["timelines"])
class Timeline(APIView):
    @extend_schema(responses={200: serializers.TimelineSerializer, 422: ErrorSerializer})
    def get(self, request: Request, annotation_id: int) -> Response:
        """An annotation's segments in time order, with the axis to draw beside them."""
        annotation = access.get_annotation(request.user, annotation_id)
        times.require_on(annotation)
        chart = chart_of(rules.begun_draft(annotation).annotation)
        return Response(serializers.TimelineSerializer({**vars(chart), "version": annotation.version}).data)


class TimelineFileView(FileView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if kwargs["extension"] not in downloads.MEDIA_TYPES:
            raise Http404

    def attachment(self, content: bytes, name: str, extension: str) -> HttpResponse:
        headers = {"Content-Disposition": content_disposition_header(True, f"{file_name(name)}-timeline.{extension}")}
        return HttpResponse(content, content_type=downloads.MEDIA_TYPES[extension], headers=headers)


@extend_schema(tags=["timelines"])
class TimelineFile(TimelineFileView):
    @extend_schema(
        operation_id="annotations_timeline_file",
        parameters=[EXTENSION, serializers.TimelineFileQuerySerializer],
        responses=FILE_RESPONSES,
    )
    def get(self, request: Request, annotation_id: int, extension: str) -> HttpResponse:
        """An annotation's timeline as a figure or a CSV."""
        annotation = access.get_annotation(request.user, annotation_id)
        times.require_on(annotation)
        rules.begun_draft(annotation)
        untimed = checked(serializers.TimelineFileQuerySerializer, request.query_params)["untimed"] == "yes"
        content = downloads.of_annotation(annotation, extension, untimed=untimed)
        name = annotation.document.external_id
        access_log.record(Event.DOWNLOADED, f"Timeline as {extension}", project=annotation.project, documents=[name])
        return self.attachment(content, name, extension)


@extend_schema(tags=["timelines"])
class Patients(generics.GenericAPIView[Document]):
    queryset = Document.objects.none()

    @extend_schema(parameters=[serializers.PatientQuerySerializer], responses=serializers.PatientSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """The patients of a project that has a patient column."""
        project = access.get_project(request.user, project_id)
        wanted = checked(serializers.PatientQuerySerializer, request.query_params)
        found: Any = patients.listed(project, **wanted)
        access_log.listed(project, [], "Patients", is_search=bool(wanted.get("search")))
        return self.get_paginated_response(serializers.PatientSerializer(self.paginate_queryset(found), many=True).data)


@extend_schema(tags=["timelines"])
class Patient(APIView):
    @extend_schema(responses=serializers.PatientRecordSerializer)
    def get(self, request: Request, document_id: int) -> Response:
        """The notes of this document's patient, and their dated segments in the work that you may see."""
        record = _record(request, document_id, Event.OPENED)
        segments = [{**vars(row), "document": note.document.pk} for note, row in record.rows]
        return Response(serializers.PatientRecordSerializer({**vars(record), "segments": segments}).data)


@extend_schema(tags=["timelines"])
class PatientFile(TimelineFileView):
    @extend_schema(operation_id="documents_patient_file", parameters=[EXTENSION], responses=FILE_RESPONSES)
    def get(self, request: Request, document_id: int, extension: str) -> HttpResponse:
        """The timeline of this document's patient as a figure or a CSV."""
        record = _record(request, document_id, Event.DOWNLOADED)
        return self.attachment(downloads.of_patient(record, extension), record.patient, extension)


def _record(request: Request, document_id: int, event: Event) -> patients.Record:
    document = access.get_document(request.user, document_id)
    record = patients.record_of(document=document, user=access.signed_in(request.user))
    record.log(event, document.project)
    return record


urlpatterns = [
    path("annotations/<int:annotation_id>/timeline/", Timeline.as_view(), name="timeline"),
    path("annotations/<int:annotation_id>/timeline/<str:extension>/", TimelineFile.as_view(), name="timeline-file"),
    path("projects/<int:project_id>/patients/", Patients.as_view(), name="patients"),
    path("documents/<int:document_id>/patient/", Patient.as_view(), name="patient"),
    path("documents/<int:document_id>/patient/<str:extension>/", PatientFile.as_view(), name="patient-file"),
]

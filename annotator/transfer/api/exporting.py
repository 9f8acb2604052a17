"""Export a project, at once or by a job."""

from typing import Any

from django.http import FileResponse, StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.core import access
from annotator.core.api.bodies import checked
from annotator.core.api.errors import ErrorSerializer
from annotator.jobs.api import JobSerializer
from annotator.models import Role, StoredFiles
from annotator.transfer import exporting, stored_files
from inference.errors import InputError
from inference.formats.writing import WRITE_FORMATS

_FILE: dict[Any, Any] = {(200, "*/*"): OpenApiTypes.BINARY}


class ExportSerializer(serializers.Serializer[Any]):
    format = serializers.ChoiceField(list(WRITE_FORMATS), default="json")
    work = serializers.ChoiceField(exporting.Work.choices, default="all")
    closure = serializers.BooleanField(default=False, help_text="Write every implied edge, not just the reduction.")


class Export(APIView):
    @extend_schema(parameters=[ExportSerializer], responses=_FILE | {422: ErrorSerializer})
    def get(self, request: Request, project_id: int) -> FileResponse:
        """The file, unless it is large: then POST. The header `TDAG-Export` says what it holds and leaves out."""
        project = access.get_project(request.user, project_id, Role.MANAGER)
        choice = _choice(request.query_params)
        if exporting.is_large(project=project, choice=choice):
            raise InputError("This export is too large to wait for. POST the same options here to start a job.")
        return FileResponse(
            exporting.export_corpus(project=project, choice=choice),
            as_attachment=True,
            filename=exporting.name_of(project=project, choice=choice),
            headers={"TDAG-Export": str(exporting.contents(project=project, choice=choice))},
        )

    @extend_schema(request=ExportSerializer, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Start an export of any size. The finished job's `result` has the id of its `download`, and `left_out`."""
        project = access.get_project(request.user, project_id, Role.MANAGER)
        job = exporting.start(project=project, user=access.signed_in(request.user), choice=_choice(request.data))
        return Response(JobSerializer(job).data, 202)


class Download(APIView):
    @extend_schema(responses=_FILE)
    def get(self, request: Request, download_id: int) -> StreamingHttpResponse:
        """A file that an export job made. It is kept for a day."""
        return stored_files.as_response(stored_files.get(request.user, StoredFiles.Purpose.DOWNLOAD, download_id))


def _choice(data: Any) -> exporting.Choice:
    return exporting.Choice(**checked(ExportSerializer, data))


urlpatterns = [
    path("projects/<int:project_id>/export/", Export.as_view(), name="export"),
    path("downloads/<int:download_id>/", Download.as_view(), name="download"),
]

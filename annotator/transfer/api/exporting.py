"""Export a project, at once or by a job."""

from dataclasses import replace
from typing import Any

from django.http import FileResponse, StreamingHttpResponse
from django.http.request import MediaType
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotAcceptable
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.core import access
from annotator.core.api.bodies import checked
from annotator.core.api.errors import ErrorSerializer
from annotator.core.api.files import FileView
from annotator.jobs.api import JobSerializer
from annotator.models import Role, StoredFiles
from annotator.transfer import exporting, stored_files
from inference.errors import InputError
from inference.formats.splitting import Split
from inference.formats.writing import WRITE_FORMATS

_FILE: dict[Any, Any] = {(200, "*/*"): OpenApiTypes.BINARY}
_NOT_ACCEPTABLE = OpenApiResponse(ErrorSerializer, "`Accept` names no type that the route can give.")
# The first is for a caller who accepts anything.
_BY_MEDIA_TYPE = {
    **{WRITE_FORMATS[name].media_type: name for name in ("json", "jsonl", "csv", "brat")},
    "application/x-ndjson": "jsonl",
    "application/octet-stream": "json",
}


class ExportSerializer(serializers.Serializer[Any]):
    format = serializers.ChoiceField(list(WRITE_FORMATS), default="json")
    work = serializers.ChoiceField(exporting.Work.choices, default="all")
    closure = serializers.BooleanField(default=False, help_text="Write every implied edge, not just the reduction.")
    split = serializers.CharField(
        required=False,
        allow_blank=True,
        help_text="Percentages for train, dev and test, such as `80/10/10`. Gives a zip.",
    )

    def validate_split(self, written: str) -> str:
        try:
            return written and str(Split.parse(written))
        except InputError as error:
            raise serializers.ValidationError(str(error)) from None


class Export(FileView):
    @extend_schema(parameters=[ExportSerializer], responses=_FILE | {406: _NOT_ACCEPTABLE, 422: ErrorSerializer})
    def get(self, request: Request, project_id: int) -> FileResponse:
        """The file, unless it is large: then POST. The header `TDAG-Export` says what it holds and leaves out.

        Without `format`, `Accept` chooses: `application/json`, `application/jsonl`, `text/csv` (pairs) or
        `application/zip` (brat).
        """
        project = access.get_project(request.user, project_id, Role.MANAGER)
        choice = exporting.Choice(**checked(ExportSerializer, request.query_params))
        if "format" not in request.query_params and not choice.split:
            choice = replace(choice, format=_accepted_format(request))
        if exporting.is_large(project=project, choice=choice):
            raise InputError("This export is too large to wait for. POST the same options here to start a job.")
        return FileResponse(
            exporting.export_corpus(project=project, choice=choice),
            as_attachment=True,
            filename=exporting.name_of(project=project, choice=choice),
            content_type=exporting.media_type(choice),
            headers={"TDAG-Export": str(exporting.contents(project=project, choice=choice)), "Vary": "Accept"},
        )

    @extend_schema(request=ExportSerializer, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Start an export of any size. The finished job's `result` has the id of its `download`, and `left_out`.

        The options may be in the body, or in the address as for GET.
        """
        project = access.get_project(request.user, project_id, Role.MANAGER)
        job = exporting.start(project=project, user=access.signed_in(request.user), choice=_posted_choice(request))
        return Response(JobSerializer(job).data, 202)


class Download(FileView):
    @extend_schema(responses=_FILE)
    def get(self, request: Request, download_id: int) -> StreamingHttpResponse:
        """A file that an export job made. It is kept for a day."""
        return stored_files.as_response(stored_files.get(request.user, StoredFiles.Purpose.DOWNLOAD, download_id))


def _accepted_format(request: Request) -> str:
    """Of the media types' parameters only the weight counts, so a charset does no harm."""
    for accepted in request._request.accepted_types if request.headers.get("Accept") else [MediaType("*/*")]:
        for media_type, format in _BY_MEDIA_TYPE.items():
            if MediaType(f"{accepted.main_type}/{accepted.sub_type}").match(media_type):
                return format
    raise NotAcceptable(f"An export is one of {', '.join(_BY_MEDIA_TYPE)}. Accept one, or name a `format`.")


def _posted_choice(request: Request) -> exporting.Choice:
    in_address = checked(ExportSerializer, request.query_params.dict(), partial=True)
    in_body = checked(ExportSerializer, request.data, partial=True)
    if differing := [name for name in in_address if in_body.get(name, in_address[name]) != in_address[name]]:
        raise serializers.ValidationError(dict.fromkeys(differing, "The address and the body give different values."))
    return exporting.Choice(**in_address | in_body)


urlpatterns = [
    path("projects/<int:project_id>/export/", Export.as_view(), name="export"),
    path("downloads/<int:download_id>/", Download.as_view(), name="download"),
]

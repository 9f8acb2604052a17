"""Import files in one step, or upload them, look at what was found, and then import."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_serializer
from rest_framework import parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.core import access
from annotator.core.api.bodies import checked
from annotator.core.api.errors import ErrorSerializer
from annotator.core.api.parsers import JSONParser
from annotator.jobs.api import JobSerializer
from annotator.models import Job, Role, StoredFiles
from annotator.transfer import stored_files, uploads
from annotator.transfer.import_plan import RepeatedTexts
from inference import limits
from inference.formats.plumbing.checks import check_label
from inference.formats.plumbing.headers import MAX_HEADER_ROW
from inference.formats.plumbing.projection import OUTCOMES
from inference.formats.plumbing.relations import MEANINGS
from inference.formats.recognition import READ_FORMATS


class RelationsField(serializers.DictField):
    def to_internal_value(self, data: Any) -> dict[str, Any]:
        meanings = super().to_internal_value(data)
        for label in meanings:
            check_label(label)
        return meanings


class ReadOptionsSerializer(serializers.Serializer[Any]):
    """Blank or missing means recognised from the files."""

    format = serializers.ChoiceField(READ_FORMATS, required=False, allow_blank=True)
    encoding = serializers.CharField(required=False, allow_blank=True, max_length=40)
    text_column = serializers.CharField(required=False, allow_blank=True, max_length=limits.MAX_ID_CHARACTERS)
    id_column = serializers.CharField(required=False, allow_blank=True, max_length=limits.MAX_ID_CHARACTERS)
    sheet = serializers.CharField(
        required=False,
        allow_blank=True,
        trim_whitespace=False,
        max_length=limits.MAX_ID_CHARACTERS,
        help_text="Of a workbook.",
    )
    header_row = serializers.IntegerField(
        required=False,
        allow_null=True,
        min_value=0,
        max_value=MAX_HEADER_ROW,
        help_text="As a spreadsheet numbers it; 0 for none.",
    )
    relations = RelationsField(
        child=serializers.ChoiceField(MEANINGS),
        required=False,
        help_text="What another tool's relation labels mean. In a form, send `relations.LABEL`.",
    )
    repeated_texts = serializers.ChoiceField(
        RepeatedTexts.choices,
        required=False,
        allow_blank=True,
        help_text="For a text that the project has under another id.",
    )


class NewUploadSerializer(ReadOptionsSerializer):
    """Files, a text, or both."""

    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), default=list)
    text = serializers.CharField(required=False, trim_whitespace=False, help_text="One document.")
    id = serializers.CharField(
        source="identifier", required=False, max_length=limits.MAX_ID_CHARACTERS, help_text="The id of `text`."
    )


class ConfirmImportSerializer(serializers.Serializer[Any]):
    skip_invalid = serializers.BooleanField(default=False, help_text="Import the good documents despite faults.")


class NewImportSerializer(NewUploadSerializer, ConfirmImportSerializer):
    """Files, a text, or both."""


@extend_schema_serializer(component_name="Remark")  # As generated clients know it.
class DiagnosticSerializer(serializers.Serializer[Any]):
    place = serializers.CharField()
    message = serializers.CharField()


class FileSummarySerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    format = serializers.CharField()
    encoding = serializers.CharField()
    documents = serializers.IntegerField()
    columns = serializers.ListField(child=serializers.CharField())
    text_column = serializers.CharField()
    id_column = serializers.CharField()
    sheets = serializers.ListField(child=serializers.CharField(), required=False)


class SampleSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    known_as = serializers.CharField(required=False, allow_null=True, help_text="Its id, if the project has it.")
    start = serializers.CharField(help_text="The first words.")
    text = serializers.CharField(required=False, help_text="The whole text; only in a preview.")
    characters = serializers.IntegerField()
    meta = serializers.ListField(child=serializers.CharField(), help_text="Its keys.")
    annotators = serializers.ListField(child=serializers.CharField())


class RelationLabelSerializer(serializers.Serializer[Any]):
    label = serializers.CharField()  # type: ignore[assignment]
    count = serializers.IntegerField()
    meaning = serializers.ChoiceField(
        MEANINGS, allow_null=True, help_text="Null where it is not known, and so ignored."
    )


class GridRowSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    cells = serializers.ListField(child=serializers.CharField(allow_blank=True))


class GridSerializer(serializers.Serializer[Any]):
    """The top of a table, with long cells cut short."""

    file = serializers.CharField()
    sheet = serializers.CharField(allow_blank=True)
    header_row = serializers.IntegerField()
    rows = GridRowSerializer(many=True)


class ImportReportSerializer(serializers.Serializer[Any]):
    message = serializers.CharField(required=False, help_text="Only once the import is done.")
    documents = serializers.IntegerField(help_text="New to the project.")
    annotations = serializers.IntegerField(help_text="New to the project.")
    known_documents = serializers.IntegerField()
    known_annotations = serializers.IntegerField()
    annotators = serializers.ListField(child=serializers.CharField())
    encodings = serializers.DictField(child=serializers.IntegerField(), help_text="The number of files in each.")
    file_count = serializers.IntegerField()
    files = FileSummarySerializer(many=True, help_text="The first 20.")
    samples = SampleSerializer(many=True)
    grid = GridSerializer(required=False, allow_null=True, help_text="Only in a preview.")
    repeated_texts = serializers.IntegerField(required=False, help_text="Texts that are there under another id too.")
    relations = RelationLabelSerializer(many=True, required=False, help_text="The 50 commonest labels.")
    links = serializers.DictField(
        child=serializers.IntegerField(),
        required=False,
        help_text=f"The links of a corpus of events, by what became of them: {', '.join(OUTCOMES)}.",
    )
    fault_count = serializers.IntegerField()
    faults = DiagnosticSerializer(many=True, help_text="The first 1,000.")
    warnings = DiagnosticSerializer(many=True)


class UploadSerializer(serializers.Serializer[StoredFiles]):
    id = serializers.IntegerField()
    project = serializers.IntegerField(source="project_id")
    options = ReadOptionsSerializer()
    preview = ImportReportSerializer(allow_null=True, help_text="Null until `job` has read a large upload.")
    job = serializers.IntegerField(source="job_id", allow_null=True)


_IMPORTED = {200: ImportReportSerializer, 202: JobSerializer, 409: ErrorSerializer, 422: ErrorSerializer}


class Import(APIView):
    parser_classes = [parsers.MultiPartParser, JSONParser]

    @extend_schema(request=NewImportSerializer, responses=_IMPORTED)
    def post(self, request: Request, project_id: int) -> Response:
        """Import everything or nothing. A refusal's `details` are the report; a large import becomes a job."""
        project = access.get_project(request.user, project_id, Role.MANAGER)
        given = checked(NewImportSerializer, request.data)
        skip_invalid = given.pop("skip_invalid")
        upload = uploads.receive(project=project, **given)
        try:
            return _import(request, upload, skip_invalid)
        finally:
            if upload.job is None:
                stored_files.discard(upload)


class Uploads(APIView):
    parser_classes = [parsers.MultiPartParser, JSONParser]

    @extend_schema(request=NewUploadSerializer, responses={201: UploadSerializer, 422: ErrorSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Upload files and see what importing them would do. They are kept for a day."""
        project = access.get_project(request.user, project_id, Role.MANAGER)
        upload = uploads.receive(project=project, **checked(NewUploadSerializer, request.data))
        uploads.preview(upload=upload, user=access.signed_in(request.user))
        return _show(upload, 201)


class Upload(APIView):
    @extend_schema(responses=UploadSerializer)
    def get(self, request: Request, upload_id: int) -> Response:
        """What was found in the files."""
        return _show(_upload(request, upload_id))

    @extend_schema(request=ReadOptionsSerializer, responses={200: UploadSerializer, 409: ErrorSerializer})
    def patch(self, request: Request, upload_id: int) -> Response:
        """Read the files again with other options."""
        upload = _upload(request, upload_id)
        uploads.preview(
            upload=upload, user=access.signed_in(request.user), **checked(ReadOptionsSerializer, request.data)
        )
        return _show(upload)

    @extend_schema(responses={204: None, 409: ErrorSerializer})
    def delete(self, request: Request, upload_id: int) -> Response:
        """Drop the files without importing them."""
        uploads.discard(upload=_upload(request, upload_id))
        return Response(status=204)


class ImportUpload(APIView):
    @extend_schema(request=ConfirmImportSerializer, responses=_IMPORTED)
    def post(self, request: Request, upload_id: int) -> Response:
        """Import the files as previewed, and drop them. A large import becomes a job."""
        return _import(request, _upload(request, upload_id), **checked(ConfirmImportSerializer, request.data))


def _show(upload: StoredFiles, status: int = 200) -> Response:
    uploads.log_preview(upload)
    return Response(UploadSerializer(upload).data, status)


def _upload(request: Request, upload_id: int) -> StoredFiles:
    return stored_files.get(request.user, StoredFiles.Purpose.UPLOAD, upload_id)


def _import(request: Request, upload: StoredFiles, skip_invalid: bool) -> Response:
    uploads.log_preview(upload)  # The report has samples too, whether it tells of an import or a refusal.
    outcome = uploads.confirm(upload=upload, user=access.signed_in(request.user), skip_invalid=skip_invalid)
    if isinstance(outcome, Job):
        return Response(JobSerializer(outcome).data, 202)
    return Response(ImportReportSerializer(outcome).data)


urlpatterns = [
    path("projects/<int:project_id>/import/", Import.as_view(), name="import"),
    path("projects/<int:project_id>/uploads/", Uploads.as_view(), name="uploads"),
    path("uploads/<int:upload_id>/", Upload.as_view(), name="upload"),
    path("uploads/<int:upload_id>/import/", ImportUpload.as_view(), name="upload-import"),
]

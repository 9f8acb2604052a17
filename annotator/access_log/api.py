"""The access log of a project, or of the whole site."""

from typing import Any

from django.http import StreamingHttpResponse
from django.urls import path
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator import access_log
from annotator.access_log import reading
from annotator.core.api.bodies import checked
from annotator.core.api.files import FileView
from annotator.models import AccessEntry
from inference.formats.plumbing.archives import file_name


class AccessFilterSerializer(serializers.Serializer[Any]):
    user = serializers.CharField(required=False, allow_blank=True, help_text="A name, in full.")
    event = serializers.ChoiceField(AccessEntry.Event.choices, required=False, allow_blank=True)
    document = serializers.CharField(required=False, allow_blank=True, help_text="An `external_id`, in full.")
    project = serializers.CharField(required=False, allow_blank=True, help_text="A name, in full.")
    since = serializers.DateField(required=False, help_text="The first day, in UTC.")
    until = serializers.DateField(required=False, help_text="The last day, in UTC.")


class AccessEntrySerializer(serializers.ModelSerializer[AccessEntry]):
    user = serializers.CharField(source="user_name", help_text="For a command, the operating system's account.")
    project = serializers.CharField(source="project_name")
    documents = serializers.ListField(source="document_ids", child=serializers.CharField(), help_text="External ids.")

    class Meta:
        model = AccessEntry
        fields = [
            *("id", "time", "event", "user", "user_id", "channel", "address"),
            *("project", "project_id", "documents", "detail"),
        ]


_OPTIONS: dict[str, Any] = {"tags": ["access log"], "parameters": [AccessFilterSerializer]}


@extend_schema(**_OPTIONS, responses=AccessEntrySerializer(many=True))
class Entries(generics.GenericAPIView[AccessEntry]):
    queryset = AccessEntry.objects.none()

    def get(self, request: Request, project_id: int | None = None) -> Response:
        """The access log, newest first: a project's for its managers, and the whole site's for admins."""
        project = reading.project_to_read(request.user, project_id)
        found = reading.find(project, **checked(AccessFilterSerializer, request.query_params))
        return self.get_paginated_response(AccessEntrySerializer(self.paginate_queryset(found), many=True).data)


@extend_schema(**_OPTIONS, responses={(200, "text/csv"): OpenApiTypes.STR})
class EntriesFile(FileView):
    def get(self, request: Request, project_id: int | None = None) -> StreamingHttpResponse:
        """The access log as CSV, oldest first, with a row for each document of each entry."""
        project = reading.project_to_read(request.user, project_id)
        wanted = checked(AccessFilterSerializer, request.query_params)
        access_log.record(access_log.Event.DOWNLOADED, "The access log", project=project)
        name = f"{file_name(project.name) if project else 'site'}-access-log.csv"
        return StreamingHttpResponse(
            reading.as_csv(reading.find(project, **wanted), document=wanted.get("document", "")),
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": content_disposition_header(True, name)},
        )


urlpatterns = [
    path("access-log/", Entries.as_view(), name="site-access-log"),
    path("access-log.csv", EntriesFile.as_view(), name="site-access-log-file"),
    path("projects/<int:project_id>/access-log/", Entries.as_view(), name="access-log"),
    path("projects/<int:project_id>/access-log.csv", EntriesFile.as_view(), name="access-log-file"),
]

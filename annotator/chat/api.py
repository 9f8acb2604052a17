"""A project's use of a chat server. The servers themselves are set up only in the site admin."""

from typing import Any

from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator.chat import choices, overview, proposing, scoring
from annotator.core import access
from annotator.core.api.bodies import checked
from annotator.jobs.api import JobSerializer
from annotator.models import ChatChoice, ChatRequest, ChatServer, Document, Project, Role, User


class ChatServerSerializer(serializers.ModelSerializer[ChatServer]):
    destination = serializers.CharField(read_only=True, help_text="Stands for this address and model.")

    class Meta:
        model = ChatServer
        fields = ["id", "name", "address", "model", "notice", "destination"]
        read_only_fields = fields


class ChatChoiceSerializer(serializers.Serializer[Any]):
    server = serializers.IntegerField(source="server_id", min_value=1, max_value=2**63 - 1)
    destination = serializers.CharField(help_text="The server's. Sending it confirms that the texts may go there.")
    scope = serializers.ChoiceField(ChatChoice.Scope.choices)
    outage = serializers.CharField(read_only=True, help_text="Why the last job failed; empty after an answer.")
    resume_at = serializers.DateTimeField(read_only=True, allow_null=True, help_text="When the next job may start.")


class ChatScoresSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    corrections = serializers.FloatField(help_text="Cuts to add or remove plus segments to move, for a mean document.")
    interval = serializers.ListField(child=serializers.FloatField(), allow_null=True, help_text="95%, of corrections.")
    boundary_f = serializers.FloatField(allow_null=True)
    pair_accuracy = serializers.FloatField(allow_null=True)
    time_recall = serializers.FloatField(allow_null=True)


class ChatComparisonSerializer(serializers.Serializer[Any]):
    scored = serializers.DateTimeField()
    documents = serializers.IntegerField()
    unanswered = serializers.IntegerField(help_text="Held-out documents that are left out, for want of an answer.")
    began_from_it = serializers.IntegerField(help_text="Documents with work that began from this server's proposal.")
    began_from_others = serializers.IntegerField()
    rows = ChatScoresSerializer(many=True, help_text="The server's, then the models'.")


class ChatOverviewSerializer(serializers.Serializer[Any]):
    servers = ChatServerSerializer(many=True, help_text="Those that the site has.")
    choice = ChatChoiceSerializer(allow_null=True)
    hindrance = serializers.CharField(help_text="Why nothing may be sent; empty if something may.")
    has_given_up = serializers.BooleanField(help_text="No job starts until someone tries again.")
    answered = serializers.IntegerField()
    failed = serializers.IntegerField()
    due = serializers.IntegerField(help_text="Documents that the next job would ask about.")
    proposing = JobSerializer(allow_null=True)
    scoring = JobSerializer(allow_null=True)
    comparison = ChatComparisonSerializer(allow_null=True)


class ChatDocumentSerializer(serializers.Serializer[Any]):
    document = serializers.IntegerField(source="document.pk")
    status = serializers.CharField(help_text=f"One of {', '.join([*ChatRequest.Status.values, overview.UNASKED])}.")
    message = serializers.CharField()
    attempts = serializers.IntegerField()


class ChatDiscardedSerializer(serializers.Serializer[Any]):
    discarded = serializers.IntegerField()


def _managed(request: Request, project_id: int) -> tuple[Project, User]:
    return access.get_project(request.user, project_id, Role.MANAGER), access.signed_in(request.user)


def _overview(project: Project) -> Response:
    return Response(ChatOverviewSerializer(overview.of(project)).data)


class Chat(APIView):
    @extend_schema(responses=ChatOverviewSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """The site's chat servers, the project's choice, its progress and its last scores."""
        return _overview(_managed(request, project_id)[0])

    @extend_schema(request=ChatChoiceSerializer, responses=ChatOverviewSerializer)
    def put(self, request: Request, project_id: int) -> Response:
        """Choose a server. The project's texts, its guidelines and some gold documents then go to it."""
        project, user = _managed(request, project_id)
        choices.choose(project=project, user=user, **checked(ChatChoiceSerializer, request.data))
        proposing.start_if_due(project=project, user=user)
        return _overview(project)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int) -> Response:
        """Send nothing more. The proposals that came stay."""
        project, user = _managed(request, project_id)
        choices.stop(project=project, user=user)
        return Response(status=204)


class Documents(generics.ListAPIView[Document]):
    serializer_class = ChatDocumentSerializer
    queryset = Document.objects.none()

    @extend_schema(parameters=[OpenApiParameter("status", str, description="Only those with such a request.")])
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        """Each document's state with the chat server."""
        project, _ = _managed(request, kwargs["project_id"])
        listed: QuerySet[Document] = overview.documents(project, request.query_params.get("status", ""))
        states = overview.states(project, self.paginate_queryset(listed) or [])
        return self.get_paginated_response(ChatDocumentSerializer(states, many=True).data)


class TryAgain(APIView):
    @extend_schema(request=None, responses=ChatOverviewSerializer)
    def post(self, request: Request, project_id: int) -> Response:
        """End a pause after an outage, and ask again about the documents that failed."""
        project, user = _managed(request, project_id)
        choices.try_again(project=project, user=user)
        proposing.start_if_due(project=project, user=user)
        return _overview(project)


class Discard(APIView):
    @extend_schema(request=None, responses=ChatDiscardedSerializer)
    def post(self, request: Request, project_id: int) -> Response:
        """Delete chat servers' proposals that no work began from. A server that is still chosen is asked anew."""
        project, user = _managed(request, project_id)
        return Response({"discarded": choices.discard(project=project, user=user)})


class Score(APIView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Score the chosen server on the held-out documents, beside the project's models."""
        project, user = _managed(request, project_id)
        return Response(JobSerializer(scoring.start(project=project, user=user)).data, 202)


urlpatterns = [
    path("projects/<int:project_id>/chat/", Chat.as_view(), name="chat"),
    path("projects/<int:project_id>/chat/documents/", Documents.as_view(), name="chat-documents"),
    path("projects/<int:project_id>/chat/try-again/", TryAgain.as_view(), name="chat-try-again"),
    path("projects/<int:project_id>/chat/discard/", Discard.as_view(), name="chat-discard"),
    path("projects/<int:project_id>/chat/score/", Score.as_view(), name="chat-score"),
]

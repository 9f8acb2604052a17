"""The editor's routes. Replies are already plain data, so the serializers only describe them."""

from django.http import Http404, HttpResponse
from django.urls import path
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotator import access_log
from annotator.access_log import Event
from annotator.core import access
from annotator.core.api.bodies import checked
from annotator.core.api.errors import ErrorSerializer
from annotator.core.api.files import FileView
from annotator.editor import editing, review, rules, serializers, times
from annotator.editor import state as editor_state
from inference.formats.drawing import MEDIA_TYPES, PictureFormat, draw

_LAYOUT = OpenApiParameter(
    "layout", enum=["folded"], description="Give a node for each run that follows the text, not for each segment."
)


def _wants_folded(request: Request) -> bool:
    return request.query_params.get("layout") == "folded"


@extend_schema(tags=["editing"])
class StateView(APIView):
    @extend_schema(parameters=[_LAYOUT], responses={200: serializers.EditorStateSerializer, 422: ErrorSerializer})
    def get(self, request: Request, annotation_id: int) -> Response:
        """An annotation's segments, graph, pins, notes and layout."""
        annotation = access.get_annotation(request.user, annotation_id)
        may_edit = access.can_edit(request.user, annotation)
        return Response(editor_state.state_of(annotation, may_edit=may_edit, folded=_wants_folded(request)))


@extend_schema(tags=["editing"])
class TextView(APIView):
    @extend_schema(responses=serializers.EditorTextSerializer)
    def get(self, request: Request, annotation_id: int) -> Response:
        """The document in tokens, with its candidate boundaries and time expressions."""
        annotation = access.get_annotation(request.user, annotation_id)
        access_log.opened(annotation.document, "In the editor", unless_recent=True)
        return Response(editor_state.text_of(annotation))


@extend_schema(tags=["editing"])
class EditsView(APIView):
    @extend_schema(
        parameters=[_LAYOUT],
        request=serializers.EditRequestSerializer,
        responses={200: serializers.EditorStateSerializer, 409: ErrorSerializer, 422: ErrorSerializer},
    )
    def post(self, request: Request, annotation_id: int) -> Response:
        """Apply one edit. A stale version gets 409 with `details.state`; a cycle, 422 with its `path` and `repair`."""
        annotation = access.get_annotation(request.user, annotation_id)
        edit = checked(serializers.EditRequestSerializer, request.data)
        state = editing.apply_edit(
            annotation=annotation,
            user=access.signed_in(request.user),
            key=edit["id"],
            version=edit["version"],
            operation=edit["operation"],
            follows=edit.get("follows", ()),
            segments=edit.get("segments", ()),
            folded=_wants_folded(request),
        )
        return Response(state)


@extend_schema(tags=["editing"])
class PreviewView(APIView):
    @extend_schema(
        request=serializers.OperationRequestSerializer,
        responses={200: serializers.EditPreviewSerializer, 422: ErrorSerializer},
    )
    def post(self, request: Request, annotation_id: int) -> Response:
        """What a change of order would do. Nothing is stored."""
        annotation = access.get_annotation(request.user, annotation_id)
        operation = checked(serializers.OperationRequestSerializer, request.data)["operation"]
        return Response(rules.preview(annotation, operation))


@extend_schema(tags=["editing"])
class ReadTimeView(APIView):
    @extend_schema(
        request=serializers.TypedTimeSerializer,
        responses={200: serializers.UnderstoodTimeSerializer, 422: ErrorSerializer},
    )
    def post(self, request: Request, annotation_id: int) -> Response:
        """What a time means as a person typed it. Nothing is stored: send `time` in a `time` operation."""
        annotation = access.get_annotation(request.user, annotation_id)
        asked = checked(serializers.TypedTimeSerializer, request.data)
        return Response(times.interpret(annotation, rules.begun_draft(annotation).annotation, **asked))


@extend_schema(tags=["editing"])
class ReviewView(APIView):
    @extend_schema(responses=serializers.ReviewSerializer)
    def get(self, request: Request, annotation_id: int) -> Response:
        """The model's doubts about a draft or, for an adjudication, the differences still to settle."""
        annotation = access.get_annotation(request.user, annotation_id)
        access_log.opened(annotation.document, "In the editor", unless_recent=True)  # Questions quote the text.
        return Response(review.review_of(annotation))


@extend_schema(tags=["editing"])
class ActiveTimeView(APIView):
    @extend_schema(request=serializers.ActiveTimeSerializer, responses={204: None})
    def post(self, request: Request, annotation_id: int) -> Response:
        """Add to the time spent on a draft."""
        annotation = access.get_annotation(request.user, annotation_id)
        seconds = checked(serializers.ActiveTimeSerializer, request.data)["seconds"]
        editing.add_active_time(annotation=annotation, user=access.signed_in(request.user), seconds=seconds)
        return Response(status=204)


@extend_schema(tags=["editing"])
class DrawingView(FileView):
    @extend_schema(
        parameters=[OpenApiParameter("extension", str, OpenApiParameter.PATH, enum=list(MEDIA_TYPES))],
        responses={(200, media_type): OpenApiTypes.BINARY for media_type in MEDIA_TYPES.values()}
        | {(422, "application/json"): ErrorSerializer},
    )
    def get(self, request: Request, annotation_id: int, extension: PictureFormat) -> HttpResponse:
        """The graph as a file."""
        annotation = access.get_annotation(request.user, annotation_id)
        if extension not in MEDIA_TYPES:
            raise Http404
        title = annotation.document.external_id
        drawing = draw(rules.begun_draft(annotation).annotation, extension, title=title)
        access_log.record(Event.DOWNLOADED, f"Graph as {extension}", project=annotation.project, documents=[title])
        name = f"{slugify(title, allow_unicode=True) or 'graph'}.{extension}"
        headers = {"Content-Disposition": content_disposition_header(True, name)}
        return HttpResponse(drawing, content_type=MEDIA_TYPES[extension], headers=headers)


urlpatterns = [
    path("annotations/<int:annotation_id>/state/", StateView.as_view(), name="editor-state"),
    path("annotations/<int:annotation_id>/text/", TextView.as_view(), name="editor-text"),
    path("annotations/<int:annotation_id>/edits/", EditsView.as_view(), name="editor-edits"),
    path("annotations/<int:annotation_id>/preview/", PreviewView.as_view(), name="editor-preview"),
    path("annotations/<int:annotation_id>/read-time/", ReadTimeView.as_view(), name="editor-read-time"),
    path("annotations/<int:annotation_id>/review/", ReviewView.as_view(), name="editor-review"),
    path("annotations/<int:annotation_id>/active-time/", ActiveTimeView.as_view(), name="editor-active-time"),
    path("annotations/<int:annotation_id>/drawing/<str:extension>/", DrawingView.as_view(), name="editor-drawing"),
]

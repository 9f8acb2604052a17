"""The OpenAPI schema. It holds no project's data, so anyone may read it."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.urls import path
from django.views.decorators.http import require_safe

from annotator.services import api_schema


@login_not_required
@require_safe
def schema(request: HttpRequest) -> JsonResponse:
    return JsonResponse(api_schema.served_at(request), json_dumps_params={"indent": 1})


urlpatterns = [path("schema/", schema, name="schema")]

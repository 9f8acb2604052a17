"""The OpenAPI schema, which the API serves and the reference page shows."""

from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.urls import get_script_prefix, path
from django.views.decorators.http import require_safe


@cache
def generate() -> dict[str, Any]:
    from drf_spectacular.generators import SchemaGenerator

    return SchemaGenerator().get_schema(public=True)


def served_at(request: HttpRequest) -> dict[str, Any]:
    """With the site's address, which may have a sub-path."""
    return generate() | {"servers": [{"url": request.build_absolute_uri(get_script_prefix()).rstrip("/")}]}


@login_not_required
@require_safe
def schema(request: HttpRequest) -> JsonResponse:
    """It holds no project's data, so anyone may read it."""
    return JsonResponse(served_at(request), json_dumps_params={"indent": 1})


urlpatterns = [path("schema/", schema, name="schema")]

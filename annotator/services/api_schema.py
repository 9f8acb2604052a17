"""The OpenAPI schema, which the API serves and the reference page shows."""

from functools import cache
from typing import Any

from django.http import HttpRequest
from django.urls import get_script_prefix


@cache
def generate() -> dict[str, Any]:
    from drf_spectacular.generators import SchemaGenerator

    return SchemaGenerator().get_schema(public=True)


def served_at(request: HttpRequest) -> dict[str, Any]:
    """With the site's address, which may have a sub-path."""
    return generate() | {"servers": [{"url": request.build_absolute_uri(get_script_prefix()).rstrip("/")}]}

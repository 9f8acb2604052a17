"""Checking what a request carries."""

from typing import Any

from rest_framework.serializers import Serializer


def checked(serializer: type[Serializer[Any]], data: Any, **options: Any) -> dict[str, Any]:
    """The validated fields, or a 400 that names the faulty ones."""
    given = serializer(data=data, **options)
    given.is_valid(raise_exception=True)
    return given.validated_data

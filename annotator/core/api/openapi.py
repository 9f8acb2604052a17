"""What the OpenAPI schema says of every route, so that no view need repeat it."""

from typing import Any

from drf_spectacular.openapi import AutoSchema

from annotator.core.api.errors import ErrorSerializer

REFUSALS = {
    "400": "A field or parameter is invalid; `details` has the faults of each.",
    "401": "The token is missing, unknown or revoked.",
    "403": "Your role does not allow this.",
    "404": "There is no such thing, or it is not yours to see.",
    "409": "The request rests on a state that no longer holds. Nothing was changed.",
    "413": "The request is larger than the site allows.",
    "415": "The body is not of a type that the route takes.",
    "422": "The request is well formed but refused; `message` says why. Nothing was changed.",
}


class Schema(AutoSchema):
    def get_tags(self) -> list[str]:
        """The view's feature or, where a feature's API is a package, its module."""
        return [self.view.__module__.removesuffix(".api").rpartition(".")[2]]

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            content = {"application/json": {"schema": self.resolve_serializer(ErrorSerializer(), "response").ref}}
            for status, description in REFUSALS.items():
                operation["responses"][status] = {"description": description, "content": content}
        return operation

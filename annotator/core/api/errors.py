"""The API's one error shape: {"error": {"code", "message", "details"}}."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotator.core.errors import JUST_DELETED, ConflictError
from inference.errors import InputError


class ProblemSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    message = serializers.CharField()
    details = serializers.DictField()


class ErrorSerializer(serializers.Serializer[Any]):
    error = ProblemSerializer()


def describe(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, InputError):
        code, status = ("conflict", 409) if isinstance(error, ConflictError) else ("refused", 422)
        return Response(shape(code, str(error), getattr(error, "details", None)), status)
    if isinstance(error, (Http404, *JUST_DELETED)):
        error = exceptions.NotFound()
    elif isinstance(error, PermissionDenied):
        error = exceptions.PermissionDenied(*error.args)
    response = exception_handler(error, context)
    if response is None or not isinstance(error, exceptions.APIException):
        return None
    if isinstance(error, exceptions.ValidationError):
        fields: Any = error.detail if isinstance(error.detail, dict) else {"non_field_errors": error.detail}
        response.data = shape("invalid", f"These fields are invalid: {', '.join(fields)}.", fields)
    else:
        response.data = shape(error.default_code, str(error.detail))
    return response


def shape(code: str, message: str, details: dict[str, Any] | None = None) -> dict[str, Any]:
    return {"error": {"code": code, "message": message, "details": details or {}}}

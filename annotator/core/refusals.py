"""A refusal that no form caught becomes a page that says why."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from annotator.core.errors import JUST_DELETED, ConflictError
from inference.errors import InputError


class InputErrorMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, JUST_DELETED):
            return render(request, "404.html", status=404)
        if not isinstance(error, InputError):
            return None
        status = 409 if isinstance(error, ConflictError) else 422
        return render(request, "refused.html", {"reason": str(error)}, status=status)

"""Answers for requests that no view could handle. They need no database, which may be the fault."""

import sys

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from annotator.core import faults
from annotator.core.faults import Fault
from inference.limits import MAX_UPLOAD_BYTES

WRONG_ORIGIN = Fault(
    "wrong_origin",
    403,
    "This form was sent from an address that the site does not know as its own. "
    "Whoever runs the site should set TDAG_URL to the address that people type.",
)
STALE_FORM = Fault(
    "stale_form", 403, "This form has expired, or cookies are blocked. Go back, reload the page and try again."
)
TOO_LARGE = Fault(
    "too_large",
    413,
    f"That is more than one request may hold: {MAX_UPLOAD_BYTES >> 20} MB of files, and "
    f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE >> 20} MB of other data. Send it in parts, or as a zip.",
)
TOO_MANY = Fault(
    "too_many",
    400,
    f"One request may hold {settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files and "
    f"{settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields. Send it in parts, or as a zip.",
)
UNREADABLE = Fault("bad_request", 400, "The request could not be read. Go back, reload the page and try again.")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, TooManyFilesSent | TooManyFieldsSent):
        return show(request, TOO_MANY)
    return show(request, TOO_LARGE if isinstance(exception, RequestDataTooBig) else UNREADABLE)


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    return show(request, (error and faults.explain(error)) or faults.UNEXPECTED)


def is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/v1/")


def show(request: HttpRequest, fault: Fault) -> HttpResponse:
    if is_api(request):
        return JsonResponse(
            {"error": {"code": fault.code, "message": fault.message, "details": {}}}, status=fault.status
        )
    return HttpResponse(render_to_string("fault.html", {"fault": fault}), status=fault.status)

"""Pages for faults of the machine or its set-up. They need no database, which may be the fault."""

import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import REASON_BAD_ORIGIN, REASON_BAD_REFERER
from django.template.loader import render_to_string

from annotator.services import faults
from annotator.services.faults import Fault

WRONG_ORIGIN = Fault(
    "wrong_origin",
    403,
    "This form was sent from an address that the site does not know as its own. "
    "Whoever runs the site should set TDAG_URL to the address that people type.",
)
STALE_FORM = Fault(
    "stale_form", 403, "This form has expired, or cookies are blocked. Go back, reload the page and try again."
)


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    return _show(request, (error and faults.explain(error)) or faults.UNEXPECTED)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    from_elsewhere = reason.startswith(
        tuple(text.partition("%s")[0] for text in (REASON_BAD_ORIGIN, REASON_BAD_REFERER))
    )
    return _show(request, WRONG_ORIGIN if from_elsewhere else STALE_FORM)


def _show(request: HttpRequest, fault: Fault) -> HttpResponse:
    if request.path_info.startswith("/api/v1/"):
        return JsonResponse(
            {"error": {"code": fault.code, "message": fault.message, "details": {}}}, status=fault.status
        )
    return HttpResponse(render_to_string("fault.html", {"fault": fault}), status=fault.status)

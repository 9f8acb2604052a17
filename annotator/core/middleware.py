"""What every request passes through before it reaches the site."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.middleware.gzip import GZipMiddleware

from annotator.core import fault_pages
from inference.limits import MAX_UPLOAD_BYTES

Handler = Callable[[HttpRequest], HttpResponse]

# The key under which the server puts a `Fault` in a request that it will not run.
REFUSAL = "tdag.refusal"
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def protective_headers(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        # Documents must not stay in the cache of a shared computer. Static files bring their own header.
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def explain_wrong_address(get_response: Handler) -> Handler:
    """Name the setting at fault, where Django would give a bare 400 or redirect for ever."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if problem := _address_problem(request):
            return HttpResponseBadRequest(problem + "\n", content_type="text/plain; charset=utf-8")
        return get_response(request)

    return middleware


def _address_problem(request: HttpRequest) -> str | None:
    if request.path_info == "/healthz":  # Monitors ask by IP address and without TLS.
        return None
    try:
        request.get_host()
    except DisallowedHost:
        return (
            "This site does not answer to the host name in your address bar. Whoever runs it should set TDAG_URL "
            "to the address that people type, such as https://example.org/tdag, and start it again."
        )
    if settings.TDAG_URL and settings.SECURE_SSL_REDIRECT and "X-Forwarded-Proto" not in request.headers:
        return (
            f"This site is at {settings.TDAG_URL.geturl()}/ (the TDAG_URL setting). If that is what you typed, "
            "its proxy does not send the X-Forwarded-Proto header, and should."
        )
    return None


def largest_body(content_type: str) -> int:
    """Beside its files, a form may hold as much as any other request."""
    files = MAX_UPLOAD_BYTES if content_type.lower().startswith("multipart/form-data") else 0
    return files + settings.DATA_UPLOAD_MAX_MEMORY_SIZE


def refuse_unread(get_response: Handler) -> Handler:
    """Answer what the server has turned away, and what is too long: Django would spool files of any size to disk."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if fault := request.META.get(REFUSAL):
            return fault_pages.show(request, fault)
        length = str(request.META.get("CONTENT_LENGTH", ""))
        if length.isdecimal() and int(length) > largest_body(request.content_type or ""):
            return fault_pages.show(request, fault_pages.TOO_LARGE)
        return get_response(request)

    return middleware


class CompressText(GZipMiddleware):
    """Pages, scripts and JSON shrink to a quarter; zips and pictures would only cost time."""

    def process_response(self, request: HttpRequest, response: Any) -> Any:
        content_type = response.get("Content-Type", "")
        if response.status_code == 200 and content_type.startswith(("text/", "application/json", "image/svg")):
            return super().process_response(request, response)
        return response

"""A refusal that no form caught becomes a page that says why."""

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import REASON_BAD_ORIGIN, REASON_BAD_REFERER
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin

from annotator.core import fault_pages, unsent_forms
from annotator.core.errors import JUST_DELETED, ConflictError
from inference.errors import InputError

WRONG_METHOD = "This address cannot be opened that way. Use the button on the page that leads here."


class InputErrorMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, JUST_DELETED):
            return render(request, "404.html", status=404)
        if not isinstance(error, InputError):
            return None
        return _refused(request, str(error), 409 if isinstance(error, ConflictError) else 422)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code == 405 and not response.content:
            response.content = _refused(request, WRONG_METHOD, 405).content
        return response


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if reason.startswith(tuple(text.partition("%s")[0] for text in (REASON_BAD_ORIGIN, REASON_BAD_REFERER))):
        return fault_pages.show(request, fault_pages.WRONG_ORIGIN)
    # Signing in again, in another tab, outdates the token of every form that was open.
    if request.COOKIES and (address := unsent_forms.keep(request)):
        return redirect(address)
    return fault_pages.show(request, fault_pages.STALE_FORM)


def _refused(request: HttpRequest, reason: str, status: int) -> HttpResponse:
    return render(request, "refused.html", {"reason": reason, "back": unsent_forms.page_before(request)}, status=status)

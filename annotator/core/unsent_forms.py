"""A form that arrives after its sender's session has ended is kept, and offered again once they have signed in."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth import middleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_safe

from annotator.core import idempotency

_SESSION_KEY = "unsent form"


class LoginRequiredMiddleware(middleware.LoginRequiredMiddleware):
    def process_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if request.method == "POST" and request.session.get(_SESSION_KEY, {}).get("action") == request.get_full_path():
            del request.session[_SESSION_KEY]  # It is being sent again now.
        return super().process_view(request, *args, **kwargs)

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> HttpResponseRedirect:
        if request.method != "POST":
            return super().handle_no_permission(request, view_func)
        return redirect_to_login(keep(request) or page_before(request))


def page_before(request: HttpRequest) -> str:
    referer = request.headers.get("Referer", "")
    return referer if url_has_allowed_host_and_scheme(referer, request.get_host()) else reverse("home")


def keep(request: HttpRequest) -> str | None:
    """Keep the form if this site showed it, and give the address at which it is offered again."""
    if (author := idempotency.shown_to(request)) is None:
        return None
    sent = [(name, value) for name, values in request.POST.lists() for value in values]
    request.session[_SESSION_KEY] = {
        "author": author,
        "action": request.get_full_path(),
        "page": page_before(request),
        "fields": [
            each
            for each in sent
            if each[0] not in ("csrfmiddlewaretoken", idempotency.FIELD) and not _is_password(each[0])
        ],
        "is_whole": not request.FILES and not any(_is_password(name) for name, _ in sent),
    }
    return reverse("unsent-form")


@require_safe
def offer_again(request: HttpRequest) -> HttpResponse:
    form = request.session.get(_SESSION_KEY)
    if not form or form["author"] != request.user.pk:  # What one person typed is not for the next at this browser.
        return redirect("home")
    typed = [value for _, value in form["fields"] if " " in value.strip() and not value.startswith("{")]
    return render(request, "unsent_form.html", {"form": form, "typed": typed})


def _is_password(field: str) -> bool:
    return "password" in field


urlpatterns = [path("unsent-form/", offer_again, name="unsent-form")]

"""Every form acts once. Each one that is shown carries a key, and a repeat of it gets the first one's redirect.

A view need only end a successful POST with a redirect.
"""

import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from django.core import signing
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotator.core import fault_pages, faults
from annotator.models import FormSubmission

FIELD = "idempotency_key"
REMEMBERED_FOR = timedelta(minutes=5)
LONGEST_WAIT_SECONDS = 60
_SALT = "idempotency key"


def new_key(user_id: int | None) -> str:
    return signing.Signer(salt=_SALT).sign(f"{user_id or ''}.{secrets.token_urlsafe(12)}")


def shown_to(request: HttpRequest) -> int | None:
    """The id of the person who was shown the form that `request` sends. Another site cannot forge it."""
    try:
        return int(signing.Signer(salt=_SALT).unsign(request.POST.get(FIELD, "")).partition(".")[0])
    except (signing.BadSignature, ValueError):
        return None


def middleware(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """It goes before the session's middleware, so that a repeated sign-in gets the first one's cookies too."""

    def once(request: HttpRequest) -> HttpResponse:
        if request.method != "POST" or fault_pages.is_api(request) or FIELD not in request.POST:
            return get_response(request)
        FormSubmission.objects.filter(created__lt=timezone.now() - REMEMBERED_FOR).delete()
        digest, deadline = _digest(request), time.monotonic() + LONGEST_WAIT_SECONDS
        while time.monotonic() < deadline:
            submission, is_first = FormSubmission.objects.get_or_create(digest=digest)
            if is_first:
                return _remember(submission, request, get_response(request))
            if submission.location:
                repeat = HttpResponseRedirect(submission.location)
                repeat.cookies.load(submission.cookies)
                return repeat
            time.sleep(0.1)
        return fault_pages.show(request, faults.BUSY)

    return once


def _digest(request: HttpRequest) -> str:
    """A form that is sent again with other values is no repeat. The hash is keyed, since a value may be a password."""
    files = [(file.name, file.size) for _, sent in request.FILES.lists() for file in sent]
    sent = ascii([request.get_full_path(), list(request.POST.lists()), files])
    return salted_hmac(_SALT, sent, algorithm="sha256").hexdigest()


def _remember(submission: FormSubmission, request: HttpRequest, response: HttpResponse) -> HttpResponse:
    stored = FormSubmission.objects.filter(pk=submission.pk)
    with suppress(DatabaseError):  # The form has had its effect, and its sender must hear so.
        if isinstance(response, HttpResponseRedirect):
            # Only new cookies: a repeat is no way into a session that its sender did not begin with this form.
            new = [cookie for name, cookie in response.cookies.items() if cookie.value != request.COOKIES.get(name)]
            stored.update(location=response.url, cookies="; ".join(cookie.OutputString() for cookie in new))
        else:  # A refusal or a download changed nothing, and may be asked for again.
            stored.delete()
    return response

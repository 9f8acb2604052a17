"""Beginning a session, and taking up those that release 0.1.0 began: an upgrade signs nobody out."""

from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY, login
from django.contrib.sessions import middleware
from django.http import HttpRequest, HttpResponse

from annotator import access_log
from annotator.accounts.idle_sessions import BACKGROUND
from annotator.models import User

PASSWORD, PROVIDER = "annotator.backends.PasswordBackend", "annotator.backends.ProviderBackend"
# Kept after signing out, so that the provider asks the next person at this browser who they are.
SIGNED_OUT = "signed out"
# Django's default name, which any other Django site on the same host uses too.
OLD_COOKIE = "sessionid"
OLD_BACKEND = "annotator.services.throttling.ThrottledBackend"


def begin(request: HttpRequest, user: User, backend: str) -> None:
    with access_log.arrival_of(user):
        access_log.record(access_log.Event.SIGNED_IN, "By single sign-on" if backend == PROVIDER else "With a password")
    login(request, user, backend)
    request.session.pop(SIGNED_OUT, None)
    request.session.clear_expired()


class SessionMiddleware(middleware.SessionMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        super().process_request(request)
        if request.session.session_key or OLD_COOKIE not in request.COOKIES:
            return
        # Another site's key is not in our table, and gives an empty session. Its cookie is never touched.
        old = self.SessionStore(request.COOKIES[OLD_COOKIE])
        if BACKEND_SESSION_KEY in old:
            if old[BACKEND_SESSION_KEY] == OLD_BACKEND:
                old[BACKEND_SESSION_KEY] = PASSWORD
            old.modified = True  # The response then sets our own cookie.
            request.session = old

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response = super().process_response(request, response)
        if BACKGROUND in request.headers and request.session.is_empty():
            # Django would delete the dead cookie, and with it one that a sign-in in another tab has just set.
            response.cookies.pop(settings.SESSION_COOKIE_NAME, None)
        return response

"""Sessions, including those that release 0.1.0 began: an upgrade signs nobody out."""

from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.sessions import middleware
from django.http import HttpRequest

# Django's default name, which any other Django site on the same host uses too.
OLD_COOKIE = "sessionid"
OLD_BACKEND = "annotator.services.throttling.ThrottledBackend"


class SessionMiddleware(middleware.SessionMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        super().process_request(request)
        if request.session.session_key or OLD_COOKIE not in request.COOKIES:
            return
        # Another site's key is not in our table, and gives an empty session. Its cookie is never touched.
        old = self.SessionStore(request.COOKIES[OLD_COOKIE])
        if BACKEND_SESSION_KEY in old:
            if old[BACKEND_SESSION_KEY] == OLD_BACKEND:
                old[BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
            old.modified = True  # The response then sets our own cookie.
            request.session = old

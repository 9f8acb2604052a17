"""A signed-in session ends when its person has done nothing for `TDAG_IDLE_SECONDS`. This is the session engine.

The deadline is the session's own expiry date. Activity moves only that column: saving the whole session could
overwrite what a request in another tab has just put there.
"""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends import db
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

# Pages' scripts send it with what they ask for by themselves. static/idle.js reports what the person does.
BACKGROUND = "Background"


def report_seconds() -> float:
    """Activity is noted at most this often, so that few requests cost a write."""
    return min(60, settings.TDAG_IDLE_SECONDS / 10)


class SessionStore(db.SessionStore):  # Stored sessions are signed with this name.
    ends: datetime | None = None

    def _get_session_from_db(self) -> Any:
        stored = super()._get_session_from_db()  # type: ignore[misc]
        self.ends = stored and stored.expire_date
        return stored

    def create_model_instance(self, data: dict[str, Any]) -> Any:
        stored = super().create_model_instance(data)
        # A session that is not signed in lasts longer, since it may hold a typed form.
        if settings.TDAG_IDLE_SECONDS and SESSION_KEY in data:
            stored.expire_date = _deadline()
        self.ends = stored.expire_date
        return stored

    def seconds_left(self) -> float:
        return (self.ends - timezone.now()).total_seconds() if SESSION_KEY in self and self.ends else 0

    def note(self, request: HttpRequest, *, unless_within: float = 0) -> None:
        """Move the deadline if the request is activity, unless some was noted within so many seconds."""
        if not settings.TDAG_IDLE_SECONDS or SESSION_KEY not in self:
            return
        idle = settings.TDAG_IDLE_SECONDS - self.seconds_left()
        began_under_longer_limit = idle < -report_seconds()
        if began_under_longer_limit or (BACKGROUND not in request.headers and idle >= unless_within):
            deadline = _deadline()
            try:
                self.model.objects.filter(pk=self.session_key).update(expire_date=deadline)
            except DatabaseError:  # A full disk need not stop a page that stores nothing.
                return
            self.ends = deadline


def _deadline() -> datetime:
    return timezone.now() + timedelta(seconds=settings.TDAG_IDLE_SECONDS)


def middleware(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def with_activity(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        session: Any = request.session
        if session.accessed and not session.modified:  # Saving it sets the deadline anyway.
            session.note(request, unless_within=report_seconds())
        return response

    return with_activity

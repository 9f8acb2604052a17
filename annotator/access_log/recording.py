"""Writing entries. Each is written before its text leaves, so what cannot be logged is not given.

Services need not pass on who called them: that is the request in hand, or else the job, or else the command.
"""

import getpass
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from datetime import timedelta
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from annotator.core.addresses import address_of
from annotator.models import AccessEntry, Document, Project, Token, User

Event = AccessEntry.Event
Channel = AccessEntry.Channel
RECENT = timedelta(minutes=10)


class _Source(NamedTuple):
    """Without a request it is a job. Without a user it is the request's."""

    request: HttpRequest | None
    user: User | None = None


_source: ContextVar[_Source | None] = ContextVar("source of access", default=None)


def record(
    event: Event,
    detail: str = "",
    *,
    project: Project | None = None,
    documents: Iterable[str] = (),
) -> None:
    """`documents` are external ids. `detail` must quote no text."""
    AccessEntry.objects.create(
        event=event,
        detail=detail,
        project_id=project.pk if project else None,
        project_name=project.name if project else "",
        documents=AccessEntry.pack(documents),
        **_actor(),
    )


def opened(document: Document, detail: str = "", *, unless_recent: bool = False) -> None:
    """`unless_recent` is for what the editor asks for again and again, which must not cost a write each time."""
    if unless_recent:
        actor = {name: value for name, value in _actor().items() if name != "user_name"}
        recent = AccessEntry.objects.filter(**actor, time__gte=timezone.now() - RECENT, event=Event.OPENED)
        if recent.filter(project_id=document.project_id, documents=AccessEntry.pack([document.external_id])).exists():
            return
    record(Event.OPENED, detail, project=document.project, documents=[document.external_id])


def listed(project: Project, documents: Iterable[str], detail: str, *, is_search: bool) -> None:
    """What was found is logged, and not the words that were looked for: those are the documents' own."""
    record(Event.SEARCHED if is_search else Event.LISTED, detail, project=project, documents=documents)


def job_of(user: User | None) -> AbstractContextManager[None]:
    """Within this, entries are credited to a job that `user` asked for."""
    return _coming_from(_Source(None, user))


def arrival_of(user: User | None) -> AbstractContextManager[None]:
    """Within this, the request's entries are credited to someone who is not signed in yet."""
    source = _source.get()
    return _coming_from(source and source._replace(user=user))


def middleware(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def with_source(request: HttpRequest) -> HttpResponse:
        with _coming_from(_Source(request)):
            return get_response(request)

    return with_source


@contextmanager
def _coming_from(source: _Source | None) -> Iterator[None]:
    before = _source.set(source)
    try:
        yield
    finally:
        _source.reset(before)


def _actor() -> dict[str, Any]:
    source = _source.get()
    if source is None:
        return {"channel": Channel.COMMAND, "user_id": None, "user_name": _system_account()}
    request = source.request
    user = source.user or getattr(request, "user", None)
    who = {"user_id": user.pk, "user_name": user.username} if isinstance(user, User) else {"user_id": None}
    if request is None:
        return who | {"channel": Channel.JOB}
    channel = Channel.TOKEN if isinstance(getattr(request, "auth", None), Token) else Channel.BROWSER
    return who | {"channel": channel, "address": address_of(request.META)}


def _system_account() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container may run under a number that has no name.
        return ""

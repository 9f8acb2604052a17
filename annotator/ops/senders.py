"""Who sent a request, for sharing out threads. It lets nobody in: the site checks every request for itself."""

import asyncio
from concurrent.futures import Executor
from typing import NamedTuple

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import Error, connection
from django.http.cookie import parse_cookie

from annotator.accounts import tokens
from annotator.accounts.sessions import OLD_COOKIE
from annotator.core.addresses import address_of
from annotator.models import Token
from annotator.ops.buffering import Environ

REMEMBERED = 10_000


class Sender(NamedTuple):
    """An account, however many sessions and tokens it has; or else an address."""

    user: int | None = None
    address: str = ""


class Senders:
    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self._owners: dict[tuple[str, str], int] = {}

    async def of(self, environ: Environ) -> Sender:
        if environ["PATH_INFO"] in ("/healthz", f"{settings.FORCE_SCRIPT_NAME}/healthz"):
            return Sender(address="monitor")  # It may share its address with everyone who is signing in.
        cookies = parse_cookie(environ.get("HTTP_COOKIE", ""))
        session = cookies.get(settings.SESSION_COOKIE_NAME) or cookies.get(OLD_COOKIE, "")
        credentials = (environ.get("HTTP_AUTHORIZATION", "").rpartition(" ")[2], session)
        user = self._owners.get(credentials)
        if user is None and any(credentials):
            user = await asyncio.get_running_loop().run_in_executor(self._executor, _owner_of, *credentials)
            if len(self._owners) >= REMEMBERED:
                self._owners.clear()
            if user:
                self._owners[credentials] = user
        return Sender(user) if user else Sender(address=address_of(environ))


def _owner_of(token: str, session: str) -> int | None:
    """It only reads, and so never waits for SQLite's write lock."""
    try:
        owner = token and Token.objects.filter(digest=tokens.digest(token)).values_list("user", flat=True).first()
        return int(owner or SessionStore(session).get(SESSION_KEY, 0)) or None
    except Error:
        return None
    finally:
        connection.close()

"""Whole requests in and whole responses out, so that a thread never waits on a client's network."""

import asyncio
import logging
import string
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import quote

from asgiref.wsgi import WsgiToAsgiInstance

from annotator.core import faults
from annotator.core.middleware import REFUSAL

logger = logging.getLogger(__name__)

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Environ = dict[str, Any]

# A body may pause for this long. It has as long to begin with, and earns more time by arriving.
TIMEOUT_SECONDS = 30
SLOWEST_BYTES_PER_SECOND = 1000
# More than this goes to a temporary file, which has no name and so cannot be left behind.
IN_MEMORY_BYTES = 1024**2


class DisconnectedError(Exception):
    """The client went away before its request was whole."""


def new_buffer() -> IO[bytes]:
    return SpooledTemporaryFile(IN_MEMORY_BYTES)


def environ_of(scope: Message, body: IO[bytes]) -> Environ:
    # In WSGI, X_Forwarded_For and X-Forwarded-For are one header, and a proxy vouches only for the second.
    headers = [(name, value) for name, value in scope["headers"] if b"_" not in name]
    query = quote(scope["query_string"], safe=string.punctuation).encode()
    adapter = WsgiToAsgiInstance(None, duplicate_header_limit=None)
    adapter.scope = {**scope, "headers": headers, "query_string": query}
    return adapter.build_environ(adapter.scope, body)


async def read_body(environ: Environ, receive: Receive, *, limit: int) -> None:
    """Fill `wsgi.input` and state its length, which a chunked body does not. Raises `TimeoutError` if it stalls.

    A body over `limit` is left unread. Its length is then at least as great, and the site refuses it.
    """
    body, stated = environ["wsgi.input"], int(environ.get("CONTENT_LENGTH") or 0)
    is_chunked = environ.pop("HTTP_TRANSFER_ENCODING", None)
    if not is_chunked and not 0 < stated <= limit:
        return
    clock = asyncio.get_running_loop().time
    began, more = clock(), True
    while more and body.tell() <= limit:
        async with asyncio.timeout_at(TIMEOUT_SECONDS + min(clock(), began + body.tell() / SLOWEST_BYTES_PER_SECOND)):
            message = await receive()
        if message["type"] != "http.request":
            raise DisconnectedError
        body.write(message.get("body", b""))
        more = message.get("more_body", False)
    if body.tell() < stated:
        raise DisconnectedError
    environ["CONTENT_LENGTH"] = str(body.tell())
    body.seek(0)
    if more:
        body.truncate()


@dataclass
class Response:
    status: int = 500
    headers: list[tuple[bytes, bytes]] = field(default_factory=list)
    body: IO[bytes] = field(default_factory=new_buffer)

    def start(self, status: str, headers: list[tuple[str, str]], error: object = None) -> None:
        self.status = int(status[:3])
        self.headers = [(name.encode("latin-1"), value.strip().encode("latin-1")) for name, value in headers]

    async def send_with(self, send: Send) -> None:
        with self.body:
            left = self.body.tell()
            self.body.seek(0)
            await send({"type": "http.response.start", "status": self.status, "headers": self.headers})
            while True:
                left -= len(chunk := self.body.read(IN_MEMORY_BYTES))
                await send({"type": "http.response.body", "body": chunk, "more_body": left > 0})
                if left <= 0:
                    return


def call(application: Callable[..., Any], environ: Environ) -> Response:
    """Run a WSGI application to its last byte. A download that breaks off is an error, and never half a file."""
    try:
        return _collect(application, environ)
    except Exception as error:
        logger.exception("A response broke off.")
        return _collect(application, environ | {REFUSAL: faults.explain(error) or faults.UNEXPECTED})


def _collect(application: Callable[..., Any], environ: Environ) -> Response:
    response = Response()
    chunks = application(environ, response.start)
    try:
        for chunk in chunks:
            response.body.write(chunk)
    finally:
        chunks.close()
    return response

"""Admission control: a request gets a thread only once it has arrived whole, and nobody gets more than their share.

Waiting, for a slow client or for a thread, happens in the event loop, where it costs next to nothing.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from annotator.core import faults
from annotator.core.faults import Fault
from annotator.core.middleware import REFUSAL, largest_body
from annotator.ops import buffering, senders
from annotator.ops.buffering import Environ, Message, Receive, Response, Send
from annotator.ops.request_gate import RequestGate

# All of these are for one process.
THREADS = 5
THREADS_FOR_REVIEWS = 2
THREADS_PER_SENDER = 2
REQUESTS_PER_SENDER = 100
LONGEST_WAIT_SECONDS = 55  # The editor gives up after 60.
# A thread gives up the interpreter at every query, and waits this long to get it back from a busy one. With Python's
# 5 ms, an edit beside a review would wait longer than it works.
SWITCH_SECONDS = 0.0003

STALLED = Fault("timeout", 408, "The request took too long to arrive, so nothing was changed. Try again.")
TOO_MANY = Fault("too_many_requests", 429, "You have too many requests under way. Wait for those, then try again.")
OVERLOADED = Fault("busy", 503, "The server is too busy, so nothing was changed. Try again in a moment.")


@dataclass
class _Share:
    threads: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(THREADS_PER_SENDER))
    requests: int = 0


class _Lane:
    """Requests that wait for each other at one gate."""

    def __init__(self, threads: int) -> None:
        self.threads, self.gate = asyncio.Semaphore(threads), RequestGate()


class Admission:
    """An ASGI application that serves a WSGI one."""

    def __init__(self, application: Callable[..., Any]) -> None:
        self._application = application
        self._pool = ThreadPoolExecutor(THREADS + THREADS_FOR_REVIEWS, "request")
        # A review runs the model, and the editor asks for one after every edit. No other request queues behind them.
        self._reviews, self._others = _Lane(THREADS_FOR_REVIEWS), _Lane(THREADS)
        # A thread of its own for telling who sent a request, and for refusals: both must work when the rest are taken.
        self._reception = ThreadPoolExecutor(1, "reception")
        self._senders = senders.Senders(self._reception)
        self._shares: dict[senders.Sender, _Share] = {}

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        with buffering.new_buffer() as body, suppress(buffering.DisconnectedError):
            environ = buffering.environ_of(scope, body)
            sender = await self._senders.of(environ)
            share = self._shares.setdefault(sender, _Share())
            share.requests += 1
            try:
                response = await self._answer(environ, receive, sender, share)
                await response.send_with(send)
            finally:
                share.requests -= 1
                if not share.requests:
                    del self._shares[sender]

    async def _answer(self, environ: Environ, receive: Receive, sender: senders.Sender, share: _Share) -> Response:
        if share.requests > REQUESTS_PER_SENDER:
            return await self._refuse(environ, TOO_MANY)
        # Only someone with an account may send files, and so fill the disk with them.
        limit = largest_body(environ.get("CONTENT_TYPE", "") if sender.user else "")
        try:
            await buffering.read_body(environ, receive, limit=limit)
        except TimeoutError:
            return await self._refuse(environ, STALLED)
        except OSError as error:
            return await self._refuse(environ, faults.explain(error) or faults.DISK_FAULT)
        is_review = environ["PATH_INFO"].endswith("/review/")
        try:
            async with self._thread_for(share, self._reviews if is_review else self._others):
                return await self._run(self._pool, self._application, environ)
        except TimeoutError:
            return await self._refuse(environ, OVERLOADED)

    @asynccontextmanager
    async def _thread_for(self, share: _Share, lane: _Lane) -> AsyncIterator[None]:
        async with asyncio.timeout(LONGEST_WAIT_SECONDS) as waiting, share.threads, lane.threads, lane.gate.turn():
            waiting.reschedule(None)  # A thread cannot be stopped, so a request that has begun is let finish.
            yield

    async def _refuse(self, environ: Environ, fault: Fault) -> Response:
        response = await self._run(self._reception, self._application, environ | {REFUSAL: fault})
        response.headers += [(b"Retry-After", b"2"), (b"Connection", b"close")]
        return response

    async def _run(self, pool: ThreadPoolExecutor, application: Callable[..., Any], environ: Environ) -> Response:
        return await asyncio.get_running_loop().run_in_executor(pool, buffering.call, application, environ)

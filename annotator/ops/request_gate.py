"""The request gate: a process starts one request at a time.

Short requests finish soonest one at a time: side by side they fight over the interpreter, even while one of them holds
the database's write lock. But with a single thread, one slow request would hold up everyone behind it.
"""

import threading
import time
from collections.abc import Callable
from typing import Any

HEAD_START_SECONDS = 0.05


class RequestGate:
    """A WSGI application whose requests each wait until the one before has finished, or has had its head start."""

    def __init__(self, application: Callable[..., Any]) -> None:
        self._application = application
        self._line = threading.Lock()
        self._finished, self._head_start_ends = threading.Event(), 0.0

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Any:
        finished = threading.Event()
        with self._line:
            self._finished.wait(max(0, self._head_start_ends - time.monotonic()))
            self._finished, self._head_start_ends = finished, time.monotonic() + HEAD_START_SECONDS
        try:
            return self._application(environ, start_response)
        finally:
            finished.set()

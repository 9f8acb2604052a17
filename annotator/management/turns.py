"""Let a process's threads take turns.

Short requests finish soonest one at a time: side by side they fight over the interpreter, even while one of them holds
the database's write lock. But with a single thread, one slow request would hold up everyone behind it.
"""

import threading
import time
from collections.abc import Callable
from typing import Any

TURN_SECONDS = 0.05


class TakingTurns:
    """A WSGI application whose requests each wait until the one before has finished, or has had its turn."""

    def __init__(self, application: Callable[..., Any]) -> None:
        self._application = application
        self._line = threading.Lock()
        self._finished, self._turn_ends = threading.Event(), 0.0

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Any:
        finished = threading.Event()
        with self._line:
            self._finished.wait(max(0, self._turn_ends - time.monotonic()))
            self._finished, self._turn_ends = finished, time.monotonic() + TURN_SECONDS
        try:
            return self._application(environ, start_response)
        finally:
            finished.set()

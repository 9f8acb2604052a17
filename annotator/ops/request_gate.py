"""The request gate: a process starts one request at a time.

Short requests finish soonest one at a time: side by side they fight over the interpreter, even while one of them holds
the database's write lock. But with a single thread, one slow request would hold up everyone behind it.
`benchmarks.load --no-gate` measures what it gains.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

HEAD_START_SECONDS = 0.05


class RequestGate:
    def __init__(self) -> None:
        self._line = asyncio.Lock()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Wait until the request before has finished, or has had its head start."""
        await self._line.acquire()
        has_let_in = False

        def let_next_in() -> None:
            nonlocal has_let_in
            if not has_let_in:
                has_let_in = True
                self._line.release()

        head_start = asyncio.get_running_loop().call_later(HEAD_START_SECONDS, let_next_in)
        try:
            yield
        finally:
            head_start.cancel()
            let_next_in()

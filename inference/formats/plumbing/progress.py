"""How far an import has come, as a share of the whole."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
_SECONDS_BETWEEN_REPORTS = 0.5


class Progress:
    """Each loop divides the share of the step that it runs in: files within a zip, rows within a file."""

    def __init__(self, tell: Callable[[float], None]) -> None:
        self._tell, self._told = tell, time.monotonic()
        self._start, self._size = 0.0, 1.0

    def through(self, items: Sequence[Item]) -> Iterator[Item]:
        start, size = self._start, self._size
        for index, item in enumerate(items):
            self._start, self._size = start + size * index / len(items), size / len(items)
            self.reach(0)
            yield item
        self._start, self._size = start, size

    def reach(self, share: float) -> None:
        """Note that this share of the present step is done."""
        if (now := time.monotonic()) - self._told >= _SECONDS_BETWEEN_REPORTS:
            self._told = now
            self._tell(self._start + self._size * share)

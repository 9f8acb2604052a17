"""The ways in which other tools count their way into a text."""

import re
from bisect import bisect_left
from functools import cached_property

_PAIRED = "\U00010000-\U0010ffff"


class Counting:
    """Offsets that count code points, unless `utf16` (an emoji is two) or `crlf_once` (CR LF is one) is set.

    `lf_twice` is for a text whose CR LF became LF after it was counted, as happens inside XML.
    `lead` is what the tool counted ahead of the text, such as a byte order mark.

    >>> javascript = Counting("a😀b", utf16=True)
    >>> javascript.outward(2), javascript.inward(3)
    (3, 2)
    """

    def __init__(
        self, text: str, *, utf16: bool = False, crlf_once: bool = False, lf_twice: bool = False, lead: int = 0
    ) -> None:
        self._text, self._crlf_once, self._lead = text, crlf_once, lead
        self._twice = _PAIRED * utf16 + "\n" * lf_twice

    @cached_property
    def _doubled(self) -> list[int]:
        return [match.start() for match in re.finditer(f"[{self._twice}]", self._text)] if self._twice else []

    @cached_property
    def _uncounted(self) -> list[int]:
        return [match.start() for match in re.finditer("\r\n", self._text)] if self._crlf_once else []

    def outward(self, offset: int) -> int:
        """The tool's offset for one of ours."""
        return self._lead + offset + bisect_left(self._doubled, offset) - bisect_left(self._uncounted, offset)

    def inward(self, offset: int) -> int:
        """Our offset for one of the tool's. One that is outside the text stays outside it."""
        if offset < 0 or not (self._doubled or self._uncounted):
            return offset - min(self._lead, max(offset, 0))
        return bisect_left(range(len(self._text) + 1), offset, key=self.outward)

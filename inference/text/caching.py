"""Keeping what has been worked out about the texts in use."""

from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import TypeVar

Text = TypeVar("Text", bound=Hashable)
Result = TypeVar("Result")

# A server is asked about each annotator's text in turn. Long texts take too much memory for it to keep so many.
SHORT_CHARACTERS, SHORT_TEXTS, LONG_TEXTS = 12_000, 80, 8


def for_recent_texts(function: Callable[[Text], Result]) -> Callable[[Text], Result]:
    """`lru_cache` for a function of one text: a string, or something with a `text`."""
    short, long = lru_cache(SHORT_TEXTS)(function), lru_cache(LONG_TEXTS)(function)

    @wraps(function)
    def cached(given: Text) -> Result:
        return (short if len(str(getattr(given, "text", given))) <= SHORT_CHARACTERS else long)(given)

    return cached

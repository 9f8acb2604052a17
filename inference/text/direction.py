"""Which way a document is read. Its segments all follow it, whatever word each one opens with."""

from typing import Literal
from unicodedata import bidirectional

Direction = Literal["ltr", "rtl"]

# Less than half, since clinical Arabic and Hebrew are full of Latin names and units, and the reverse is rare.
_RIGHT_TO_LEFT_SHARE = 0.3
_SAMPLE_CHARACTERS = 5_000


def direction_of(text: str) -> Direction:
    """
    >>> direction_of("ECG طبيعي عند الدخول"), direction_of("سلام was all that she said")
    ('rtl', 'ltr')
    """
    sample = text[:_SAMPLE_CHARACTERS]
    if sample.isascii():
        return "ltr"
    kinds = [bidirectional(word[len(word) // 2]) for word in sample.split()]
    right_to_left = kinds.count("R") + kinds.count("AL")
    return "rtl" if right_to_left > _RIGHT_TO_LEFT_SHARE * (right_to_left + kinds.count("L")) else "ltr"


def embedded(line: str, direction: Direction) -> str:
    """A line with the Unicode controls that make it run this way, for a picture, which has no `dir` attribute."""
    if direction == "rtl":
        return f"\N{RIGHT-TO-LEFT EMBEDDING}{line}\N{POP DIRECTIONAL FORMATTING}"
    if any(bidirectional(character) in ("R", "AL") for character in line):
        return f"\N{LEFT-TO-RIGHT MARK}{line}"
    return line

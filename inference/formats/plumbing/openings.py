"""Segments that are given by their opening words: a person or a language model can quote, but not count."""

import re
from collections.abc import Sequence

from inference.errors import InputError
from inference.formats.plumbing.text_variants import straightened


def find_starts(text: str, openings: Sequence[str | int]) -> tuple[list[int], list[int]]:
    """Where each segment starts, and the indices of those whose words could also be elsewhere.

    An opening is looked for after the one before it, whatever its spacing and quotes. A number is an offset.

    >>> find_starts("She fell. She slept. She woke.", ["She", "She slept", 21])
    ([0, 10, 21], [])
    >>> find_starts("She fell. She slept. She woke.", ["She", "She"])
    ([0, 10], [1])
    """
    text = straightened(text)
    patterns = [_pattern(opening, index) for index, opening in enumerate(openings)]
    spans: list[tuple[int, int]] = []
    for index, (opening, pattern) in enumerate(zip(openings, patterns, strict=True)):
        after = spans[-1][1] if spans else 0
        if pattern is None:
            if int(opening) < after:
                raise InputError(f"segment {index} starts at {opening}, which is not after segment {index - 1} begins")
            spans.append((int(opening), int(opening) + 1))
        elif found := pattern.search(text, after):
            spans.append(found.span())
        else:
            where = f"only before the end of segment {index - 1}'s" if pattern.search(text) else "nowhere"
            raise InputError(
                f"the opening words of segment {index} are {where} in the text; they must be copied exactly"
            )
    if spans and text[: spans[0][0]].strip():
        raise InputError("segment 0 does not open with the first words of the text")
    ends = [*(start for start, _ in spans[1:]), len(text)]
    unsure = [
        index
        for index, pattern in enumerate(patterns)
        if index and pattern and pattern.search(text, spans[index][1], ends[index])
    ]
    return [start for start, _ in spans], unsure


def _pattern(opening: str | int, index: int) -> re.Pattern[str] | None:
    if isinstance(opening, int):
        return None
    if not (words := straightened(opening).split()):
        raise InputError(f"the opening words of segment {index} are empty")
    # Whole words only, in the scripts that put spaces between them.
    letter = "[0-9A-Za-z\xc0-\u07ff]"
    before = f"(?<!{letter})" if re.match(letter, words[0]) else ""
    after = f"(?!{letter})" if re.match(letter, words[-1][-1]) else ""
    return re.compile(before + r"\s+".join(map(re.escape, words)) + after)

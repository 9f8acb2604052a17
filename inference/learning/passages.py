"""Pairs grow with the square of the segments, so a long document is ordered passage by passage."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from inference.graph.annotation import Annotation
from inference.text.analysis import analyse

MAX_PASSAGE_SEGMENTS = 100


class Passage(NamedTuple):
    """A run of segments as a text of its own. `cuts` are offsets into that text, which begins at `start`."""

    segments: slice
    text: str
    cuts: tuple[int, ...]
    start: int = 0


def passages(annotation: Annotation) -> Iterator[Passage]:
    """Each passage that holds a pair. Texts are halved by tokens, so an edit leaves most passages as they were."""
    segments = annotation.segments
    if len(segments) <= MAX_PASSAGE_SEGMENTS:
        if len(segments) > 1:
            yield Passage(slice(0, len(segments)), annotation.text, annotation.cuts)
        return
    analysed = analyse(annotation.text)
    tokens = [analysed.token_at(start) for start, _ in segments]
    for first, stop in _halves(tokens, 0, len(tokens), 0, len(analysed.spans)):
        if stop - first > 1:
            start, end = segments[first].start, segments[stop - 1].end
            cuts = tuple(segment.start - start for segment in segments[first + 1 : stop])
            yield Passage(slice(first, stop), annotation.text[start:end], cuts, start)


def _halves(tokens: list[int], first: int, stop: int, low: int, high: int) -> Iterator[tuple[int, int]]:
    if stop - first <= MAX_PASSAGE_SEGMENTS:
        yield first, stop
        return
    middle = (low + high) // 2
    split = bisect_left(tokens, middle, first, stop) if high - low > 1 else (first + stop) // 2
    yield from _halves(tokens, first, split, low, middle)
    yield from _halves(tokens, split, stop, middle, high)

"""Two annotations side by side: where their cuts differ, and which segments they place differently.

The text is numbered once, at every cut that either made, so that a number means the same words on both sides.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from inference.agreement.differences import causes, describe_place, relations_over
from inference.graph.annotation import Annotation
from inference.graph.matrices import FORWARD
from inference.graph.order import Edge


class Piece(NamedTuple):
    """The text from one cut to the next. `cut_by` says which of the two began a segment here."""

    number: int
    start: int
    end: int
    cut_by: tuple[bool, bool]


class Misplaced(NamedTuple):
    """A segment that both began at `start`, the pairs that differ because of it, and where each put it."""

    number: int
    start: int
    pairs: int
    places: tuple[str, str]


@dataclass(frozen=True)
class Side:
    annotation: Annotation
    # The numbers of each segment's pieces: one number, or a range.
    numbers: list[str]
    # The drawn edges that the other annotation's closure does not hold.
    own_edges: list[Edge]


@dataclass(frozen=True)
class Contrast:
    pieces: list[Piece]
    sides: tuple[Side, Side]
    misplaced: list[Misplaced]


def contrast(first: Annotation, second: Annotation) -> Contrast:
    """
    >>> one = Annotation.from_cuts("a b c", [2, 4], [(0, 1), (1, 2)])
    >>> contrast(one, Annotation.from_cuts("a b c", [4], [(1, 0)])).misplaced
    [Misplaced(number=3, start=4, pairs=1, places=('after 2', 'before 1–2'))]
    """  # noqa: RUF002
    starts = [{segment.start for segment in annotation.segments} for annotation in (first, second)]
    every = sorted(starts[0] | starts[1])
    numbers = {start: number for number, start in enumerate([*every, len(first.text)], 1)}
    pieces = [
        Piece(numbers[start], start, end, (start in starts[0], start in starts[1]))
        for start, end in zip(every, list(numbers)[1:], strict=True)
    ]
    sides = _side(first, second, numbers), _side(second, first, numbers)
    frame = Annotation.from_cuts(first.text, starts[0] & starts[1])
    misplaced = []
    for index, partners in causes(np.not_equal(relations_over(frame, first), relations_over(frame, second))):
        start = frame.segments[index].start
        one, other = (describe_place(side.annotation, side.annotation.index_at(start), side.numbers) for side in sides)
        misplaced.append(Misplaced(numbers[start], start, len(partners), (one, other)))
    return Contrast(pieces, sides, misplaced)


def _side(own: Annotation, other: Annotation, numbers: dict[int, int]) -> Side:
    firsts = [numbers[segment.start] for segment in own.segments]
    spans = zip(firsts, [*firsts, numbers[len(own.text)]][1:], strict=True)
    labels = [str(first) if following == first + 1 else f"{first}–{following - 1}" for first, following in spans]
    theirs = relations_over(own, other)

    def contradicted(earlier: int, later: int) -> bool:
        # Within one of the other's segments there is no order to differ from; that shows as a cut.
        holders = {other.index_at(own.segments[end].start) for end in (earlier, later)}
        return len(holders) == 2 and theirs[earlier, later] != FORWARD

    return Side(own, labels, [edge for edge in own.edges if contradicted(*edge)])

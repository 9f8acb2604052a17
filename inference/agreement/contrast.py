"""Two annotations side by side: where their cuts differ, and which segments they place differently.

The text is numbered once, as in the adjudication, so that a number means the same words on both sides and there. A
cut that the adjudication does not have adds a letter: 2, 2b, 2c.
"""

from bisect import bisect_right
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from inference.agreement.differences import causes, describe_place, relations_over
from inference.graph.annotation import Annotation
from inference.graph.matrices import FORWARD
from inference.graph.order import Edge


class Piece(NamedTuple):
    """The text from one cut to the next. `cut_by` says which of the two began a segment here."""

    label: str
    start: int
    end: int
    cut_by: tuple[bool, bool]


class Misplaced(NamedTuple):
    """A segment that both began at `start`, the pairs that differ because of it, and where each put it."""

    label: str
    start: int
    pairs: int
    places: tuple[str, str]


@dataclass(frozen=True)
class Side:
    annotation: Annotation
    # For each segment, its first piece's label, or a range if it runs on into other numbers.
    labels: list[str]
    # The drawn edges that the other annotation's closure does not hold.
    own_edges: list[Edge]


@dataclass(frozen=True)
class Contrast:
    pieces: list[Piece]
    sides: tuple[Side, Side]
    misplaced: list[Misplaced]

    def piece_at(self, offset: int) -> Piece:
        return self.pieces[max(bisect_right(self.pieces, offset, key=lambda piece: piece.start) - 1, 0)]


def contrast(first: Annotation, second: Annotation, numbered_cuts: Collection[int] | None = None) -> Contrast:
    """`numbered_cuts` each begin a new number. By default they are the cuts that both made.

    >>> one = Annotation.from_cuts("a b c", [2, 4], [(0, 1), (1, 2)])
    >>> other = Annotation.from_cuts("a b c", [4], [(1, 0)])
    >>> contrast(one, other).misplaced
    [Misplaced(label='2', start=4, pairs=1, places=('after 1b', 'before 1'))]
    >>> contrast(one, other, numbered_cuts=[2, 4]).misplaced
    [Misplaced(label='3', start=4, pairs=1, places=('after 2', 'before 1–2'))]
    """  # noqa: RUF002
    starts = [{segment.start for segment in annotation.segments} for annotation in (first, second)]
    every, shared = sorted(starts[0] | starts[1]), starts[0] & starts[1]
    numbered = sorted(shared if numbered_cuts is None else {*every[:1], *numbered_cuts})
    labels = _labels(sorted({*every, *numbered}), numbered)
    pieces = [
        Piece(labels[start], start, end, (start in starts[0], start in starts[1]))
        for start, end in pairwise([*every, len(first.text)])
    ]
    sides = _side(first, second, labels, numbered), _side(second, first, labels, numbered)
    frame = Annotation.from_cuts(first.text, shared)
    misplaced = []
    for index, partners in causes(np.not_equal(relations_over(frame, first), relations_over(frame, second))):
        start = frame.segments[index].start
        one, other = (describe_place(side.annotation, side.annotation.index_at(start), side.labels) for side in sides)
        misplaced.append(Misplaced(labels[start], start, len(partners), (one, other)))
    return Contrast(pieces, sides, misplaced)


def _labels(starts: list[int], numbered: list[int]) -> dict[int, str]:
    labels, part = {}, 0
    for start in starts:
        number = bisect_right(numbered, start)
        part = 0 if numbered[number - 1] == start else part + 1
        labels[start] = f"{number}{_letters(part) if part else ''}"
    return labels


def _letters(index: int) -> str:
    """
    >>> _letters(1), _letters(25), _letters(26)
    ('b', 'z', 'aa')
    """
    rounds, letter = divmod(index, len(ascii_lowercase))
    return (_letters(rounds - 1) if rounds else "") + ascii_lowercase[letter]


def _side(own: Annotation, other: Annotation, labels: dict[int, str], numbered: list[int]) -> Side:
    def label(start: int, end: int) -> str:
        first, last = bisect_right(numbered, start), bisect_right(numbered, end - 1)
        return labels[start] if first == last else f"{labels[start]}–{last}"

    theirs = relations_over(own, other)

    def contradicted(earlier: int, later: int) -> bool:
        # Within one of the other's segments there is no order to differ from; that shows as a cut.
        holders = {other.index_at(own.segments[end].start) for end in (earlier, later)}
        return len(holders) == 2 and theirs[earlier, later] != FORWARD

    return Side(
        own, [label(each.start, each.end) for each in own.segments], [edge for edge in own.edges if contradicted(*edge)]
    )

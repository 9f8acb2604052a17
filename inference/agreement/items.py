"""What agreement counts: the items of each measure, and the label that each annotation gives them.

Kappa, alpha and the downloadable labels all read these, so they cannot drift apart.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inference.graph.annotation import Annotation, trim
from inference.graph.matrices import relation_codes
from inference.graph.order import RELATIONS


class Measure(StrEnum):
    BOUNDARY = "boundary"
    ORDER = "order"
    CLAUSE = "clause"


_RELATIONS = tuple(relation.value for relation in RELATIONS)
LABELS = {Measure.BOUNDARY: ("cut", "no cut"), Measure.ORDER: _RELATIONS, Measure.CLAUSE: (*_RELATIONS, "equal")}
EQUAL = LABELS[Measure.CLAUSE].index("equal")
# The label of an item that an annotation does not have. It arises only among three or more.
ABSENT = 255
# Pairs grow with the square of a document's length, so they come in blocks of about this many.
BLOCK = 500_000


class Items(NamedTuple):
    """`offsets` has one row for a boundary and two for a pair. `labels[a]` is annotation a's index into `LABELS`."""

    offsets: tuple[NDArray[np.intp], ...]
    labels: NDArray[np.uint8]


def items_of(measure: Measure, annotations: Sequence[Annotation], candidates: Iterable[int]) -> Iterator[Items]:
    """The items on which two or more annotations of one text can be compared."""
    if not annotations[0].segments:
        return
    if measure == Measure.ORDER:
        yield from _segment_pairs(annotations)
        return
    cuts = [set(annotation.cuts) for annotation in annotations]
    start, end = annotations[0].segments[0].start, annotations[0].segments[-1].end
    text = annotations[0].text
    # A candidate in white space is the same place as the word after it, where a cut there would fall.
    inside = (offset for offset in candidates if start < offset < end)
    boundaries = sorted({trim(text, at, end).start if text[at].isspace() else at for at in inside}.union(*cuts))
    if measure == Measure.BOUNDARY:
        labels = np.array([[offset not in own for offset in boundaries] for own in cuts], dtype=np.uint8)
        yield Items((np.array(boundaries, dtype=np.intp),), labels)
    else:
        starts = np.array([start, *boundaries])
        holders = [np.array(sorted(own), dtype=np.intp).searchsorted(starts, side="right") for own in cuts]
        yield from _pairs(annotations, starts, holders)


def _segment_pairs(annotations: Sequence[Annotation]) -> Iterator[Items]:
    held = Counter(segment for annotation in annotations for segment in annotation.segments)
    shared = sorted(segment for segment, count in held.items() if count > 1)
    indices = ({segment: index for index, segment in enumerate(annotation.segments)} for annotation in annotations)
    holders = [np.array([index.get(segment, -1) for segment in shared], dtype=np.intp) for index in indices]
    return _pairs(annotations, np.array([segment.start for segment in shared]), holders)


def _pairs(
    annotations: Sequence[Annotation], starts: NDArray[np.intp], holders: list[NDArray[np.intp]]
) -> Iterator[Items]:
    """Every pair of units. `holders[a][u]` is the segment that holds unit u in annotation a, or -1."""
    tables = [_label_table(annotation) for annotation in annotations]
    units = np.arange(len(starts))
    step = max(BLOCK // max(len(units), 1), 1)
    for top in range(0, len(units) - 1, step):
        rows = slice(top, top + step)
        wanted = units[rows, None] < units
        first, second = np.nonzero(wanted)
        labels = [table[holder[rows]][:, holder][wanted] for table, holder in zip(tables, holders, strict=True)]
        yield Items((starts[first + top], starts[second]), np.array(labels))


def _label_table(annotation: Annotation) -> NDArray[np.uint8]:
    """Labels by pair of segments, with a last row and column for index -1."""
    size = len(annotation.segments)
    table = np.full((size + 1, size + 1), ABSENT, dtype=np.uint8)
    table[:size, :size] = relation_codes(annotation.order)
    np.fill_diagonal(table[:size, :size], EQUAL)
    return table

"""Where annotations of one text agree, and which segments cause their differences."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from inference.graph.annotation import Annotation
from inference.graph.matrices import FORWARD, from_matrix, relation_codes


def common_ground(annotations: Sequence[Annotation]) -> Annotation:
    """The cuts that everyone made, and the order that everyone gave. What orders have in common is an order.

    >>> one = Annotation.from_cuts("a b c d", [2, 4], [(0, 1), (1, 2)])
    >>> other = Annotation.from_cuts("a b c d", [2, 4, 6], [(1, 0), (0, 2), (2, 3)])
    >>> agreed = common_ground([one, other])
    >>> agreed.cuts, agreed.edges
    ((2, 4), ((0, 2), (1, 2)))
    """
    cuts = set.intersection(*(set(annotation.cuts) for annotation in annotations))
    agreed = Annotation.from_cuts(annotations[0].text, cuts)
    unanimous = np.logical_and.reduce([relations_over(agreed, annotation) == FORWARD for annotation in annotations])
    return agreed.with_edges(from_matrix(unanimous).reduction())


def disputed_cuts(annotations: Sequence[Annotation]) -> list[int]:
    """The cuts that some made and others did not."""
    cuts = [set(annotation.cuts) for annotation in annotations]
    return sorted(set.union(*cuts) - set.intersection(*cuts))


def relations_over(frame: Annotation, annotation: Annotation) -> NDArray[np.uint8]:
    """How `annotation` orders the places where the segments of `frame` start."""
    holders = np.array([annotation.index_at(segment.start) for segment in frame.segments], dtype=np.intp)
    return relation_codes(annotation.order)[np.ix_(holders, holders)]


def causes(differing: NDArray[np.bool_]) -> Iterator[tuple[int, list[int]]]:
    """Group a symmetric matrix of differing pairs: the segment in most of them with its partners, and so on.

    One flashback placed two ways changes many pairs, but it is one difference.
    """
    left = differing.copy()
    counts = left.sum(axis=1)
    while counts.any():
        # On a tie, the later segment: a reader places each segment against those read before it.
        segment = len(counts) - 1 - int(counts[::-1].argmax())
        partners = np.flatnonzero(left[segment])
        yield segment, partners.tolist()
        left[segment] = left[:, segment] = False
        counts[partners] -= 1
        counts[segment] = 0


def describe_place(annotation: Annotation, segment: int, names: Sequence[str] = ()) -> str:
    """A segment's neighbours in the graph, by `names`, or else numbered from 1 as on a page.

    >>> describe_place(Annotation.from_cuts("a b c d", [2, 4, 6], [(0, 2), (1, 2), (2, 3)]), 2)
    'after 1 and 2, before 4'
    """
    names = names or [str(index + 1) for index in range(len(annotation.segments))]
    sides = {
        "after": [names[earlier] for earlier, later in annotation.edges if later == segment],
        "before": [names[later] for earlier, later in annotation.edges if earlier == segment],
    }
    return ", ".join(f"{side} {in_words(numbers)}" for side, numbers in sides.items() if numbers) or "unordered"


def in_words(names: Sequence[str]) -> str:
    """
    >>> in_words(["ann"]), in_words(["ann", "bob", "cy"])
    ('ann', 'ann, bob and cy')
    """
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))

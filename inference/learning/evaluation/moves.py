"""How many segments must be moved to turn one order into another."""

from bisect import bisect_left

import numpy as np

from inference.graph.annotation import Annotation
from inference.graph.matrices import relation_codes

# The exact count is NP-hard, so a longer document is counted in blocks of this many segments.
BLOCK = 100


def fewest_moves(disagrees: np.ndarray) -> int:
    """The fewest segments whose removal leaves no pair i < j that disagrees: a minimum vertex cover.

    >>> fewest_moves(np.array([[0, 1, 1], [0, 0, 0], [0, 0, 0]], bool))
    1
    """
    blocks = (slice(start, start + BLOCK) for start in range(0, len(disagrees), BLOCK))
    return sum(_smallest_cover(np.argwhere(np.triu(disagrees[block, block], 1))) for block in blocks)


def disagreement(reference: Annotation, proposed: Annotation) -> np.ndarray:
    """Which pairs of the reference's segments the proposal orders otherwise.

    Each takes the place of the proposed segment that covers most of it. Two that share one lack a cut, not a move.
    """
    starts = [segment.start for segment in proposed.segments]

    def covering(start: int, end: int) -> int:
        touched = range(proposed.index_at(start), max(bisect_left(starts, end), 1))
        return max(touched, key=lambda at: min(end, proposed.segments[at].end) - max(start, starts[at]))

    places = np.array([covering(*segment) for segment in reference.segments], int)
    differs = relation_codes(reference.order) != relation_codes(proposed.order)[np.ix_(places, places)]
    return differs & (places != places[:, None])


def _smallest_cover(pairs: np.ndarray) -> int:
    from scipy.optimize import LinearConstraint, milp
    from scipy.sparse import csr_array

    if not len(pairs):
        return 0
    ends = csr_array((np.ones(pairs.size), pairs.ravel(), np.arange(0, pairs.size + 1, 2)))
    each = np.ones(ends.shape[1])
    return round(milp(each, integrality=each, bounds=(0, 1), constraints=LinearConstraint(ends, lb=1)).fun)

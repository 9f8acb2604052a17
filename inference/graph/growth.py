"""Grow an order greedily: take each wished-for relation in turn, unless it contradicts those already taken."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from inference.graph.matrices import BACKWARD, FORWARD, from_matrix
from inference.graph.order import Order, members

# Two segments, and the index in `RELATIONS` of how the first should stand to the second.
Wish = tuple[int, int, int]


def grow(ordered: NDArray[np.bool_], unordered: NDArray[np.bool_], wishes: Iterable[Wish]) -> Order:
    """Extend the transitive matrix `ordered`, leaving null the pairs in the symmetric matrix `unordered`.

    >>> nothing = np.zeros((3, 3), dtype=bool)
    >>> grow(nothing, nothing, [(0, 1, FORWARD), (1, 2, FORWARD), (0, 2, BACKWARD)]).reduction()
    ((0, 1), (1, 2))
    """
    later, earlier, apart = (list(from_matrix(matrix).later) for matrix in (ordered, ordered.T, unordered))
    for first, second, relation in wishes:
        if (later[first] | earlier[first] | apart[first]) >> second & 1:
            continue
        if relation == FORWARD:
            _add_edge(later, earlier, apart, first, second)
        elif relation == BACKWARD:
            _add_edge(later, earlier, apart, second, first)
        else:
            apart[first] |= 1 << second
            apart[second] |= 1 << first
    return Order(tuple(later))


def _add_edge(later: list[int], earlier: list[int], apart: list[int], source: int, target: int) -> None:
    """Order an open pair and close the graph, unless that would order a pair that was taken as null."""
    sources = (earlier[source] | 1 << source) & ~earlier[target]
    targets = (later[target] | 1 << target) & ~later[source]
    if apart[target] & sources or any(apart[segment] & targets for segment in members(sources)):
        return
    for segment in members(sources):
        later[segment] |= targets
    for segment in members(targets):
        earlier[segment] |= sources

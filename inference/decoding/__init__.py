"""From scores for every pair of segments to one valid graph."""

import time
from collections.abc import Callable
from numbers import Real
from typing import NamedTuple

from numpy.typing import ArrayLike

from inference.decoding import full_program, greedy, lazy_program
from inference.decoding.problem import Fixed, Problem, Solution
from inference.errors import InputError
from inference.graph.order import Edge

__all__ = ["METHODS", "Decoded", "decode"]

DEFAULT_TIME_LIMIT = 60.0

_DECODERS: dict[str, Callable[[Problem, float], Solution]] = {
    "ilp": lazy_program.solve,
    "ilp-full": full_program.solve,
    "best-first": lambda problem, deadline: Solution(greedy.best_first(problem), optimal=False),
    "reading-order": lambda problem, deadline: Solution(greedy.reading_order(problem), optimal=False),
}
METHODS = tuple(_DECODERS)


class Decoded(NamedTuple):
    """`edges` is the sorted reduction, as (earlier, later). `optimal` says that no graph can score higher."""

    edges: tuple[Edge, ...]
    optimal: bool


def decode(
    scores: ArrayLike, method: str = "ilp", *, fixed: Fixed | None = None, time_limit: float | None = None
) -> Decoded:
    """Find the transitive graph with the highest sum of scores in which every segment has an edge.

    `scores` has shape (n, n, 3); `scores[i, j]` for i < j is (forward, backward, null), and the rest is not read.
    A score of -inf, as from log(0), marks a relation that is taken only where there is no other way.
    `fixed` maps index pairs, either way round, to the relation that they must have. An exact method that runs out
    of `time_limit` (seconds; a minute unless given) returns a graph that is no worse than best-first's.

    >>> import numpy as np
    >>> scores = np.zeros((3, 3, 3))
    >>> scores[0, 1] = scores[1, 2] = (5, 0, 0)
    >>> scores[0, 2] = (0, 1, 0)
    >>> decode(scores)
    Decoded(edges=((0, 1), (1, 2)), optimal=True)
    >>> decode(scores, fixed={(2, 1): "forward"}).edges
    ((0, 1), (2, 0))
    """
    if method not in METHODS:
        raise InputError(f"unknown decoder {method!r}; choose from {', '.join(METHODS)}")
    if time_limit is not None and not (isinstance(time_limit, Real) and time_limit >= 0):
        raise InputError(f"time_limit must be a number of seconds, not {time_limit!r}")
    deadline = time.monotonic() + (DEFAULT_TIME_LIMIT if time_limit is None else time_limit)
    order, optimal = _DECODERS[method](Problem.of(scores, {} if fixed is None else fixed), deadline)
    return Decoded(order.reduction(), optimal)

"""The greedy decoders (thesis 5.2.1 and 5.2.2): take each relation in turn unless it contradicts those taken."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from inference.decoding.problem import BACKWARD, FORWARD, Problem
from inference.graph.matrices import from_matrix, to_matrix
from inference.graph.order import Order, members

# Every pair of 1,000 segments. A longer document weighs only the pairs nearest in the text, and implies the rest.
MAX_PAIRS = 500_000

Indices = NDArray[np.intp]


def best_first(problem: Problem) -> Order:
    """Relations in falling order of score."""
    first, second = _pairs(len(problem))
    return _grow(problem, first, second, np.argsort(-problem.scores[first, second], axis=None, kind="stable"))


def reading_order(problem: Problem) -> Order:
    """Segments as they are read; each one's relations to those read already in falling order of score."""
    first, second = _pairs(len(problem))
    return _grow(problem, first, second, np.lexsort((-problem.scores[first, second].ravel(), second.repeat(3))))


def rounded(problem: Problem, values: NDArray[np.floating]) -> Order:
    """The better of best-first and a repair of a solver's unfinished answer, where `values[i, j]` is 1 for i → j."""
    first, second = _pairs(len(problem))
    forward, backward = values[first, second], values[second, first]
    support = np.stack([forward, backward, 1 - forward - backward], axis=1).round(3)
    ranking = np.lexsort((-problem.scores[first, second].ravel(), -support.ravel()))
    return max(best_first(problem), _grow(problem, first, second, ranking), key=problem.score)


def _pairs(size: int) -> tuple[Indices, Indices]:
    reach = size if size * (size - 1) <= 2 * MAX_PAIRS else MAX_PAIRS // size
    first, second = np.nonzero(np.tri(size, k=reach, dtype=bool) & ~np.tri(size, dtype=bool))
    return first, second


def _grow(problem: Problem, first: Indices, second: Indices, ranking: Indices) -> Order:
    """`ranking` indexes the (pair, relation) table, flattened."""
    pair, relation = np.divmod(ranking, 3)
    choices = first[pair].tolist(), second[pair].tolist(), relation.tolist()
    grown = _connect(problem, _take(problem, problem.required, zip(*choices, strict=True)))
    if (problem.connectable() & ~grown.any(axis=0) & ~grown.any(axis=1)).any():
        # Fixed nulls left some segment few partners, and the greedy choices used them up: connect first instead.
        grown = _take(problem, _connect(problem, problem.required), zip(*choices, strict=True))
    return from_matrix(grown)


def _take(problem: Problem, start: NDArray[np.bool_], choices: Iterable[tuple[int, int, int]]) -> NDArray[np.bool_]:
    later, earlier, apart = (list(from_matrix(matrix).later) for matrix in (start, start.T, problem.apart))
    for first, second, relation in choices:
        if (later[first] | earlier[first] | apart[first]) >> second & 1:
            continue
        if relation == FORWARD:
            _add_edge(later, earlier, apart, first, second)
        elif relation == BACKWARD:
            _add_edge(later, earlier, apart, second, first)
        else:
            apart[first] |= 1 << second
            apart[second] |= 1 << first
    return to_matrix(Order(tuple(later)))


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


def _connect(problem: Problem, start: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Give each lone segment its best edge out of a first segment or into a last one, which implies no other."""
    graph = start.copy()
    has_later, has_earlier = graph.any(axis=1), graph.any(axis=0)
    for lone in np.flatnonzero(~has_later & ~has_earlier):
        free = ~problem.apart[lone]
        free[lone] = False
        lasts, firsts = np.flatnonzero(free & ~has_later), np.flatnonzero(free & ~has_earlier)
        if has_later[lone] or has_earlier[lone] or not (lasts.size or firsts.size):
            continue
        sources = np.concatenate([np.full_like(lasts, lone), firsts])
        targets = np.concatenate([lasts, np.full_like(firsts, lone)])
        best = problem.gain(sources, targets).argmax()
        graph[sources[best], targets[best]] = has_later[sources[best]] = has_earlier[targets[best]] = True
    return graph

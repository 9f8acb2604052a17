"""The greedy decoders (thesis 5.2.1 and 5.2.2), which differ only in the order in which they take relations."""

import numpy as np
from numpy.typing import NDArray

from inference.decoding.problem import Problem
from inference.graph.growth import grow
from inference.graph.matrices import from_matrix, to_matrix
from inference.graph.order import Order

# Every pair of 1,000 segments. A longer document weighs only the pairs nearest in the text, and implies the rest.
MAX_PAIRS = 500_000

Indices = NDArray[np.intp]


def best_first(problem: Problem) -> Order:
    """Relations in falling order of score."""
    first, second = _pairs(len(problem))
    return _follow(problem, first, second, np.argsort(-problem.scores[first, second], axis=None, kind="stable"))


def reading_order(problem: Problem) -> Order:
    """Segments as they are read; each one's relations to those read already in falling order of score."""
    first, second = _pairs(len(problem))
    return _follow(problem, first, second, np.lexsort((-problem.scores[first, second].ravel(), second.repeat(3))))


def rounded(problem: Problem, *unfinished: NDArray[np.floating]) -> Order:
    """The best of best-first and repairs of a solver's unfinished answers, in which `[i, j]` is 1 for i → j."""
    first, second = _pairs(len(problem))
    orders = [best_first(problem)]
    for values in unfinished:
        forward, backward = values[first, second], values[second, first]
        support = np.stack([forward, backward, 1 - forward - backward], axis=1).round(3)
        ranking = np.lexsort((-problem.scores[first, second].ravel(), -support.ravel()))
        orders.append(_follow(problem, first, second, ranking))
    return max(orders, key=problem.score)


def _pairs(size: int) -> tuple[Indices, Indices]:
    reach = size if size * (size - 1) <= 2 * MAX_PAIRS else MAX_PAIRS // size
    first, second = np.nonzero(np.tri(size, k=reach, dtype=bool) & ~np.tri(size, dtype=bool))
    return first, second


def _follow(problem: Problem, first: Indices, second: Indices, ranking: Indices) -> Order:
    """`ranking` indexes the (pair, relation) table, flattened."""
    pair, relation = np.divmod(ranking, 3)
    wishes = first[pair].tolist(), second[pair].tolist(), relation.tolist()
    grown = _connect(problem, to_matrix(grow(problem.required, problem.apart, zip(*wishes, strict=True))))
    if (problem.connectable() & ~grown.any(axis=0) & ~grown.any(axis=1)).any():
        # Fixed nulls left some segment few partners, and the greedy choices used them up: connect first instead.
        return grow(_connect(problem, problem.required), problem.apart, zip(*wishes, strict=True))
    return from_matrix(grown)


def _connect(problem: Problem, start: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Give each lone segment its best edge out of a first segment or into a last one, which implies no other."""
    graph = start.copy()
    has_later, has_earlier = np.asarray(graph.any(axis=1)), np.asarray(graph.any(axis=0))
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

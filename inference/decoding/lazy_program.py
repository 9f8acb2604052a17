"""The same optimum as the full program, from the few rows and columns that turn out to matter.

Every pair starts at its own best relation. Constraints that this breaks go into a linear program, with the pairs
that they name, and it is solved again from the last basis until none is broken. An optimum of some constraints that
happens to meet all of them is the optimum of all. Integrality is asked for only if that optimum is fractional.
"""

import time

import numpy as np
from numpy.typing import NDArray

from inference.decoding import greedy
from inference.decoding.problem import BACKWARD, FORWARD, NULL, Problem, Solution
from inference.decoding.relaxation import Relaxation
from inference.graph.matrices import from_matrix

# These bound memory. Past either, the answer is a greedy one and is marked as not optimal.
MAX_SEGMENTS = 1_000
MAX_ROWS = 400_000

ROWS_PER_ROUND = 4_000
TOLERANCE = 1e-6


def solve(problem: Problem, deadline: float) -> Solution:
    if len(problem) > MAX_SEGMENTS:
        return Solution(greedy.best_first(problem), optimal=False)
    gain = _gains(problem)
    allowed = ~(problem.apart | problem.required.T)
    worth = np.where(allowed, gain, -np.inf)
    # Between two equally good directions, the reading order wins.
    wins = np.where(np.tri(len(problem), dtype=bool), worth > worth.T, worth >= worth.T)
    relaxation = Relaxation(gain, problem.required, allowed, problem.required | wins & (worth > 0))
    while True:
        values = relaxation.values
        triples, lone = _broken_triples(values, gain), _lone_segments(problem, values)
        if not len(triples) and not len(lone):
            if np.abs(values - values.round()).max(initial=0) < 10 * TOLERANCE:
                return Solution(from_matrix(values > 0.5), optimal=True)
            relaxation.require_integers()
        relaxation.add_transitivity(triples)
        relaxation.add_connectivity(lone)
        if relaxation.rows > MAX_ROWS or not relaxation.solve(deadline - time.monotonic()):
            return Solution(greedy.rounded(problem, relaxation.values), optimal=False)


def _gains(problem: Problem) -> NDArray[np.float64]:
    """`gain[i, j]` is what i → j scores above null."""
    scores = np.where(np.tri(len(problem), dtype=bool)[:, :, None], 0, problem.scores).astype(float, copy=False)
    return scores[:, :, FORWARD] - scores[:, :, NULL] + (scores[:, :, BACKWARD] - scores[:, :, NULL]).T


def _broken_triples(values: NDArray[np.float64], gain: NDArray[np.float64]) -> NDArray[np.intp]:
    """Rows of (i, j, k) where i → j and j → k outweigh i → k. If there are many, the worst for each (i, k)."""
    some = (values > TOLERANCE).astype(np.float32)
    suspect = (some @ some > 0) & (values < 1 - TOLERANCE)
    np.fill_diagonal(suspect, False)
    sources, targets = np.nonzero(suspect)
    found = [np.empty((0, 3), dtype=np.intp)]
    for start in range(0, len(sources), ROWS_PER_ROUND):
        i, k = sources[start : start + ROWS_PER_ROUND], targets[start : start + ROWS_PER_ROUND]
        excess = values[i] + values.T[k] - values[i, k][:, None] - 1
        pair, j = np.nonzero(excess > TOLERANCE)
        if len(pair) > ROWS_PER_ROUND:
            # The surest path is the one least likely to give way, so its row is the likeliest to settle the pair.
            margin = gain - np.maximum(gain.T, 0)
            sureness = np.where(excess > TOLERANCE, np.minimum(margin[i], margin.T[k]), -np.inf)
            pair = np.unique(pair)
            j = sureness.argmax(axis=1)[pair]
        found.append(np.stack([i[pair], j, k[pair]], axis=1))
        if sum(map(len, found)) > ROWS_PER_ROUND:
            break
    return np.concatenate(found)


def _lone_segments(problem: Problem, values: NDArray[np.float64]) -> NDArray[np.intp]:
    lone = values.sum(axis=0) + values.sum(axis=1) < 1 - TOLERANCE
    return np.flatnonzero(lone & problem.connectable() if lone.any() else lone)

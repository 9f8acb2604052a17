"""The same optimum as the full program, from the few rows and columns that turn out to matter.

Every pair starts at its own best relation. Constraints that this breaks go into a linear program, with the pairs
that they name, and it is solved again from the last basis until none is broken. An optimum of some constraints that
happens to meet all of them is the optimum of all. Branching starts only if that optimum is fractional.
"""

from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from inference.decoding import greedy
from inference.decoding.problem import Problem, Solution
from inference.decoding.relaxation import Exhausted, Relaxation
from inference.graph.matrices import BACKWARD, FORWARD, NULL, from_matrix
from inference.graph.order import Edge

# This bounds memory. Past it, the answer is a greedy one and is marked as not optimal.
MAX_SEGMENTS = 1_000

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
    start = problem.required | wins & (worth > 0)
    return _search(problem, Relaxation(problem.scores, gain, problem.required, allowed, start, deadline))


def _search(problem: Problem, relaxation: Relaxation) -> Solution:
    """Branch and bound, depth first. Most documents end at the root.

    HiGHS's own integer solver starts cold for each new row, and overruns its time limit by seconds.
    """
    root, best, to_beat = None, None, -np.inf
    # A branch holds some indicators at 0 or 1, and cannot score above its parent.
    branches: list[tuple[float, dict[Edge, int]]] = [(np.inf, {})]
    with suppress(Exhausted):
        while branches:
            bound, held = branches.pop()
            if bound <= to_beat or not _tighten(problem, relaxation, held, to_beat):
                continue
            values = relaxation.values.copy()
            root = values if root is None else root
            if (pair := _fractional_pair(values, relaxation.gain)) is None:
                best, to_beat = values, relaxation.objective + TOLERANCE / 100
            else:
                nearer = round(values[pair])
                branches += [(relaxation.objective, held | {pair: value}) for value in (1 - nearer, nearer)]
        if best is not None:
            return Solution(from_matrix(best > 0.5), optimal=True)
    unfinished = [values for values in (root, best) if values is not None] or [relaxation.values]
    return Solution(greedy.rounded(problem, *unfinished), optimal=False)


def _fractional_pair(values: NDArray[np.float64], gain: NDArray[np.float64]) -> Edge | None:
    """The undecided indicator with the most at stake."""
    doubt = np.abs(values - values.round())
    fractional = doubt > 10 * TOLERANCE
    if not fractional.any():
        return None
    return divmod(int(np.where(fractional, doubt * np.abs(gain), -1).argmax()), len(values))


def _tighten(problem: Problem, relaxation: Relaxation, held: dict[Edge, int], to_beat: float) -> bool:
    """Add rows until the optimum breaks none. False if this branch cannot score above `to_beat`."""
    if held:
        relaxation.hold(held)
    stale = bool(held)
    while not stale or (relaxation.solve() and relaxation.objective > to_beat):
        triples, lone = _broken_triples(relaxation.values, relaxation.gain), _lone_segments(problem, relaxation.values)
        if not len(triples) and not len(lone):
            return True
        relaxation.add_transitivity(triples)
        relaxation.add_connectivity(lone)
        stale = True
    return False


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
            # Of the worst, the surest path: it is least likely to give way, so its row should settle the pair.
            margin = gain - np.maximum(gain.T, 0)
            worst = excess >= excess.max(axis=1, keepdims=True)
            sureness = np.where(worst, np.minimum(margin[i], margin.T[k]), -np.inf)
            pair = np.unique(pair)
            j = sureness.argmax(axis=1)[pair]
        found.append(np.stack([i[pair], j, k[pair]], axis=1))
        if sum(map(len, found)) > ROWS_PER_ROUND:
            break
    return np.concatenate(found)


def _lone_segments(problem: Problem, values: NDArray[np.float64]) -> NDArray[np.intp]:
    lone = values.sum(axis=0) + values.sum(axis=1) < 1 - TOLERANCE
    return np.flatnonzero(lone & problem.connectable() if lone.any() else lone)

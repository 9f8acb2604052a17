"""The thesis's integer program, equations 5.1 to 5.5, written out in full. It is the reference for `ilp`."""

import time
import warnings
from itertools import combinations, permutations

import numpy as np

from inference.decoding import greedy
from inference.decoding.problem import Problem, Solution
from inference.decoding.scores import typical_margin
from inference.graph.matrices import from_matrix

# There is a row for every triple of segments: half a million at this size.
MAX_SEGMENTS = 80


def solve(problem: Problem, deadline: float) -> Solution:
    import pulp

    size = len(problem)
    if not 2 <= size <= MAX_SEGMENTS:
        return Solution(greedy.best_first(problem), optimal=size < 2)
    scale = typical_margin(problem.scores)
    program = pulp.LpProblem("order", pulp.LpMaximize)
    edge = {(i, j): program.add_variable(f"edge_{i}_{j}", cat=pulp.LpBinary) for i, j in permutations(range(size), 2)}
    null = {(i, j): program.add_variable(f"null_{i}_{j}", cat=pulp.LpBinary) for i, j in combinations(range(size), 2)}
    indicators = {(i, j): (edge[i, j], edge[j, i], null[i, j]) for i, j in null}  # 5.2

    # A pair takes exactly one relation, so measuring from its best changes no choice, and keeps the digits that count.
    scores = {pair: (problem.scores[pair].astype(float) - problem.scores[pair].max()) / scale for pair in null}
    program += pulp.lpSum(pulp.lpDot(scores[pair].tolist(), indicators[pair]) for pair in null)  # 5.1
    for pair in null:
        program += pulp.lpSum(indicators[pair]) == 1  # 5.3
    for i, j, k in permutations(range(size), 3):
        if time.monotonic() > deadline:
            return Solution(greedy.best_first(problem), optimal=False)
        program += edge[i, j] + edge[j, k] - 1 <= edge[i, k]  # 5.4
    for i in np.flatnonzero(problem.connectable()).tolist():
        program += pulp.lpSum(null[pair] for pair in null if i in pair) <= size - 2  # 5.5
    for i, j in np.argwhere(problem.required):
        program += edge[i, j] == 1
    for i, j in np.argwhere(np.triu(problem.apart)):
        program += null[i, j] == 1

    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # PuLP 4 unbundles CBC.
        seconds = float(np.clip(deadline - time.monotonic(), 0.01, 1e9))
        program.solve(pulp.PULP_CBC_CMD(msg=False, timeLimit=seconds, gapRel=0))
    values = np.zeros((size, size))
    for pair, variable in edge.items():
        values[pair] = variable.value() or 0
    if program.sol_status == pulp.LpSolutionOptimal:
        return Solution(from_matrix(values > 0.5), optimal=True)
    return Solution(greedy.rounded(problem, values), optimal=False)

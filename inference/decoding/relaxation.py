"""A linear program in HiGHS that grows. A pair of segments gets its columns when a row first names it."""

import time
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from inference.decoding.scores import typical_margin
from inference.graph.order import Edge

if TYPE_CHECKING:
    import highspy

MAX_ROWS = 400_000


class Exhausted(Exception):
    """The solver ran out of time or room."""


class Relaxation:
    """`values[i, j]` is the indicator of i → j. Null is whatever the two directions leave of 1."""

    def __init__(
        self,
        scores: NDArray[np.floating],
        gain: NDArray[np.float64],
        lower: NDArray[np.bool_],
        upper: NDArray[np.bool_],
        start: NDArray[np.bool_],
        deadline: float,
    ) -> None:
        self.gain, self.lower, self.upper = gain, lower, upper
        self.values = start.astype(float)
        # The score of `values` above all-null, in the solver's scale, once solved.
        self.objective = 0.0
        self._scores, self._deadline = scores, deadline
        self._column = np.full(gain.shape, -1, dtype=np.int32)
        self._columns = 0
        self._held: dict[Edge, int] = {}

    def add_transitivity(self, triples: NDArray[np.intp]) -> None:
        """Thesis 5.4, for each row of (i, j, k)."""
        columns = self._columns_of(triples[:, [0, 1, 0]], triples[:, [1, 2, 2]])
        self._add_rows(columns, [1, 1, -1], -np.inf, 1)

    def add_connectivity(self, segments: NDArray[np.intp]) -> None:
        """Thesis 5.5, for each segment."""
        for segment in segments:
            others = np.delete(np.arange(len(self.gain)), segment)
            outgoing = self._columns_of(np.full_like(others, segment), others)
            columns = np.concatenate([outgoing, self._column[others, segment]])
            self._add_rows(columns[None], [1] * len(columns), 1, np.inf)

    def hold(self, held: dict[Edge, int]) -> None:
        """Hold some indicators at 0 or 1, and free those held before."""
        for pair in self._held.keys() - held.keys():
            self._highs.changeColBounds(self._column[pair], float(self.lower[pair]), float(self.upper[pair]))
        for pair, value in held.items() - self._held.items():
            self._highs.changeColBounds(self._column[pair], value, value)
        self._held = held

    def solve(self) -> bool:
        """Move `values` to the optimum, or return False if there is none. Raises `Exhausted`."""
        from highspy import HighsModelStatus

        highs, seconds = self._highs, self._deadline - time.monotonic()
        if seconds <= 0 or highs.getNumRow() > MAX_ROWS:
            raise Exhausted
        # The solver's clock runs on from earlier solves.
        highs.setOptionValue("time_limit", highs.getRunTime() + seconds)
        highs.run()
        if highs.getModelStatus() == HighsModelStatus.kInfeasible:
            return False
        if highs.getModelStatus() != HighsModelStatus.kOptimal:
            raise Exhausted
        present = self._column >= 0
        self.values[present] = np.array(highs.getSolution().col_value)[self._column[present]]
        self.objective = -highs.getObjectiveValue() - float(self._cost[~present] @ self.values[~present])
        return True

    @cached_property
    def _highs(self) -> "highspy.Highs":
        import highspy

        highs = highspy.Highs()
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("presolve", "off")
        return highs

    @cached_property
    def _cost(self) -> NDArray[np.float64]:
        return -self.gain / typical_margin(self._scores)

    def _columns_of(self, sources: NDArray[np.intp], targets: NDArray[np.intp]) -> NDArray[np.int32]:
        named = np.zeros(self.gain.shape, dtype=bool)
        named[np.minimum(sources, targets), np.maximum(sources, targets)] = True
        pairs = np.argwhere(named & (self._column < 0))
        if len(pairs):
            new, count = (pairs.ravel(), pairs[:, ::-1].ravel()), pairs.size
            columns = np.arange(self._columns, self._columns + count, dtype=np.int32)
            self._column[new] = columns
            self._columns += count
            self._highs.addVars(count, self.lower[new].astype(float), self.upper[new].astype(float))
            self._highs.changeColsCost(count, columns, self._cost[new])
            self._add_rows(columns.reshape(-1, 2), [1, 1], -np.inf, 1)  # Thesis 5.3.
        return self._column[sources, targets]

    def _add_rows(self, columns: NDArray[np.int32], weights: list[int], low: float, high: float) -> None:
        count = len(columns)
        starts = np.arange(0, columns.size, len(weights), dtype=np.int32)
        bounds = np.full(count, low, dtype=float), np.full(count, high, dtype=float)
        self._highs.addRows(
            count, *bounds, columns.size, starts, columns.ravel(), np.tile(weights, count).astype(float)
        )

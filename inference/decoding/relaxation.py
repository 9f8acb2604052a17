"""A linear program in HiGHS that grows. A pair of segments gets its columns when a row first names it."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import highspy


class Relaxation:
    """`values[i, j]` is the indicator of i → j. Null is whatever the two directions leave of 1."""

    def __init__(
        self, gain: NDArray[np.float64], lower: NDArray[np.bool_], upper: NDArray[np.bool_], start: NDArray[np.bool_]
    ) -> None:
        self.gain, self.lower, self.upper = gain, lower, upper
        self.values = start.astype(float)
        self.rows = 0
        self._column = np.full(gain.shape, -1, dtype=np.int32)
        self._columns = 0
        self._integral = False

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

    def require_integers(self) -> None:
        self._integral = True

    def solve(self, seconds: float) -> bool:
        """Update `values`, and say whether they are optimal for the rows so far."""
        import highspy

        if seconds <= 0:
            return False
        highs = self._highs
        if self._integral:
            count = self._columns
            highs.changeColsIntegrality(count, np.arange(count, dtype=np.int32), np.ones(count, dtype=np.uint8))
        # The simplex solver's clock runs on from earlier solves; the integer solver's starts again.
        highs.setOptionValue("time_limit", seconds + (0 if self._integral else highs.getRunTime()))
        highs.run()
        solution = highs.getSolution()
        if solution.value_valid:
            present = self._column >= 0
            self.values[present] = np.array(solution.col_value)[self._column[present]]
        return highs.getModelStatus() == highspy.HighsModelStatus.kOptimal

    @cached_property
    def _highs(self) -> "highspy.Highs":
        import highspy

        highs = highspy.Highs()
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("presolve", "off")
        highs.setOptionValue("mip_rel_gap", 0.0)
        return highs

    @cached_property
    def _cost(self) -> NDArray[np.float64]:
        """The solver minimises, and its tolerances are absolute, so a typical cost is scaled to 1."""
        sizes = np.abs(self.gain[self.gain != 0])
        return -self.gain / (np.partition(sizes, len(sizes) // 2)[len(sizes) // 2] if len(sizes) else 1)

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
        self.rows += count

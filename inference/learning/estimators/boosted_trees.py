"""Boosted trees as plain arrays: scikit-learn grows them, numpy applies them."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

DEPTH = 5
SPLITS, LEAVES = 2**DEPTH - 1, 2**DEPTH
_CELLS_PER_BATCH = 40_000


@dataclass(frozen=True)
class BoostedTrees:
    """Complete binary trees, one per round and output. Node n goes on to 2n + 2 if its column exceeds its threshold,
    and otherwise to 2n + 1. Each array has the shape (rounds, outputs, nodes)."""

    columns: np.ndarray
    thresholds: np.ndarray
    leaves: np.ndarray

    @classmethod
    def blank(cls, rounds: int, outputs: int) -> Self:
        splits = (rounds, outputs, SPLITS)
        leaves = np.zeros((rounds, outputs, LEAVES), np.float32)
        return cls(np.zeros(splits, np.int32), np.zeros(splits, np.float32), leaves)

    @classmethod
    def from_boosting(cls, booster: Any, sample: np.ndarray) -> Self:
        """Copy a fitted histogram gradient booster, and check on `sample` that the copy predicts alike."""
        trees = cls.blank(len(booster._predictors), booster.n_trees_per_iteration_)
        for round_, of_round in enumerate(booster._predictors):
            for output, tree in enumerate(of_round):
                trees._copy_tree((round_, output), tree.nodes)
        trees.leaves[0] += booster._baseline_prediction.reshape(-1, 1)
        if not np.allclose(trees.scores(sample), booster._raw_predict(sample), atol=1e-3):
            raise RuntimeError("this version of scikit-learn stores its trees in a way that cannot be copied")
        return trees

    def scores(self, table: np.ndarray) -> np.ndarray:
        """One row of outputs for each row of `table`."""
        rounds, outputs, _ = self.leaves.shape
        scores = np.zeros((len(table), outputs), np.float32)
        trees = np.arange(rounds * outputs)[:, None]
        step = _CELLS_PER_BATCH // max(len(trees), 1) + 1
        for start in range(0, len(table) if rounds else 0, step):
            batch = np.ascontiguousarray(table[start : start + step], np.float32)
            row_starts = np.arange(len(batch)) * batch.shape[1]
            roots = trees * SPLITS
            nodes = roots
            for _ in range(DEPTH):
                right = batch.take(self.columns.take(nodes) + row_starts) > self.thresholds.take(nodes)
                nodes = 2 * nodes + (1 - roots) + right
            leaves = self.leaves.take(nodes + (trees - SPLITS))
            scores[start : start + step] = leaves.reshape(rounds, outputs, -1).sum(axis=0).T
        return scores

    def _copy_tree(self, tree: tuple[int, int], nodes: np.ndarray) -> None:
        # A leaf above the last level stands for every node below it.
        level = nodes[:1]
        indices = np.zeros(1, np.intp)
        for depth in range(DEPTH):
            here = slice(2**depth - 1, 2 ** (depth + 1) - 1)
            exact, single = level["num_threshold"], level["num_threshold"].astype(np.float32)
            self.columns[tree][here] = level["feature_idx"]
            self.thresholds[tree][here] = np.where(single > exact, np.nextafter(single, -np.inf), single)
            children = [np.where(level["is_leaf"], indices, level[side]) for side in ("left", "right")]
            indices = np.column_stack(children).ravel()
            level = nodes[indices]
        self.leaves[tree] = level["value"]


def fit_boosted_trees(table: np.ndarray, labels: np.ndarray, **settings: Any) -> BoostedTrees:
    """Trees whose scores are log-odds: of label 1 if there are two labels, and otherwise of each."""
    from sklearn.ensemble import HistGradientBoostingClassifier

    booster = HistGradientBoostingClassifier(max_depth=DEPTH, max_bins=63, early_stopping=False, random_state=0)
    return BoostedTrees.from_boosting(booster.set_params(**settings).fit(table, labels), table[:500])

"""Stacking: the predictions of linear base learners become columns for the meta-learners,
which must see them as they would be on unseen documents."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from inference.learning.estimators.boosted_trees import BoostedTrees, fit_boosted_trees
from inference.learning.estimators.linear import fit_logistic
from inference.learning.estimators.network import Network, train_network
from inference.learning.examples import Example
from inference.text.hashing import BUCKETS

if TYPE_CHECKING:
    from scipy.sparse import csr_array

FOLDS = 5


def folds_of(examples: Sequence[Example]) -> np.ndarray:
    return np.unique([example.group for example in examples], return_inverse=True)[1] % FOLDS


def fit_base_learners(
    matrix: "csr_array", targets: np.ndarray, folds: np.ndarray, strength: float
) -> tuple[np.ndarray, np.ndarray]:
    """A column of weights for each yes-or-no target, and each row's log-odds from a fit that never saw its fold."""
    weights, held_out = np.zeros((BUCKETS, targets.shape[1]), np.float32), np.zeros(targets.shape, np.float32)
    for fold in np.unique(folds):
        fitted = fit_logistic(matrix[folds != fold], targets[folds != fold], strength)
        held_out[folds == fold] = matrix[folds == fold] @ fitted
        weights += fitted
    # Two or three digits are all that a weight means, and the file is far smaller for it.
    return (weights / len(np.unique(folds))).round(3).astype(np.float16), held_out


def fit_meta_learners(
    table: np.ndarray, labels: np.ndarray, outputs: int, boosting: dict[str, Any], penalty: float
) -> tuple[BoostedTrees, Network]:
    """Boosted trees and a network, each with half the say. They err in different places."""
    # One made-up average row for each label, so that a corpus that lacks a label still gives it an output.
    every_label = np.arange(max(outputs, 2))
    table = np.vstack([table, np.tile(table.mean(axis=0), (len(every_label), 1))], dtype=np.float32)
    labels = np.concatenate([labels, every_label])
    trees, network = fit_boosted_trees(table, labels, **boosting), train_network(table, labels, penalty)
    return replace(trees, leaves=trees.leaves / 2), replace(network, output=network.output / 2)


def split_like(rows: np.ndarray, lengths: Sequence[int]) -> list[np.ndarray]:
    return np.split(rows, np.cumsum(lengths)[:-1])


def neighbour(rows: np.ndarray, step: int, edge: float = 0) -> np.ndarray:
    """For each row, the one `step` places further on, or `edge` where there is none."""
    moved = np.full_like(rows, edge)
    if step > 0:
        moved[:-step] = rows[step:]
    else:
        moved[-step:] = rows[:step]
    return moved

"""Logistic regression on hashed features."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from inference.text.hashing import BUCKETS

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def stack_rows(matrices: Iterable["csr_array"]) -> "csr_array":
    from scipy.sparse import vstack

    return vstack(list(matrices), format="csr")


def common_columns(matrix: "csr_array", at_least: int = 2) -> np.ndarray:
    """The buckets that several rows use. The rest teach nothing, and would make the model file far larger."""
    return np.flatnonzero(np.bincount(matrix.indices, minlength=BUCKETS) >= at_least)


def fit_logistic(matrix: "csr_array", targets: np.ndarray, strength: float) -> np.ndarray:
    """For each column of yes-or-no targets, a weight per bucket; a row's sum of them is its log-odds.

    A low `strength` keeps the weights small. A target that never varies gets none.
    """
    from sklearn.linear_model import LogisticRegression

    regression = LogisticRegression(
        C=strength, solver="liblinear", dual=True, fit_intercept=False, tol=0.1, max_iter=1000, random_state=0
    )
    weights, columns = np.zeros((BUCKETS, targets.shape[1]), np.float32), common_columns(matrix)
    common = matrix[:, columns].astype(float)
    for index in np.flatnonzero(targets.any(axis=0) & ~targets.all(axis=0)):
        weights[columns, index] = regression.fit(common, targets[:, index]).coef_[0]
    return weights

"""Logistic regression on hashed features."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from inference.text.bags import BUCKETS

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def stack_rows(matrices: Iterable["csr_array"]) -> "csr_array":
    from scipy.sparse import vstack

    return vstack(list(matrices), format="csr")


def common_columns(matrix: "csr_array", at_least: int = 2) -> np.ndarray:
    """The buckets that several rows use. The rest teach nothing, and would make the model file far larger."""
    return np.flatnonzero(np.bincount(matrix.indices, minlength=BUCKETS) >= at_least)


def fit_logistic(matrix: "csr_array", labels: np.ndarray, strength: float) -> np.ndarray:
    """One weight per bucket, whose sum over a row is the log-odds of its label. A low `strength` keeps them small."""
    from sklearn.linear_model import LogisticRegression

    weights = np.zeros(BUCKETS, np.float32)
    if labels.any() and not labels.all():
        columns = common_columns(matrix)
        regression = LogisticRegression(C=strength, solver="liblinear", dual=True, fit_intercept=False, tol=0.1)
        weights[columns] = regression.set_params(random_state=0, max_iter=1000).fit(matrix[:, columns], labels).coef_[0]
    return weights

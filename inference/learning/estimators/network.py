"""A neural network of one hidden layer, as plain arrays: scikit-learn trains it, numpy applies it."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np

MEMBERS, UNITS = 3, 64
# Standard deviations: a column far outside what training saw must not outweigh the rest.
_FURTHEST = 4
_BATCH = 200
_FEWEST_STEPS, _MOST_PASSES = 1_000, 60


@dataclass(frozen=True)
class Network:
    """`standard` holds each column's mean and spread. The last row of `hidden` and of `output` is the bias."""

    standard: np.ndarray
    hidden: np.ndarray
    output: np.ndarray

    @classmethod
    def blank(cls, outputs: int) -> Self:
        """For a table of no columns."""
        return cls(*(np.zeros(shape, np.float32) for shape in ((2, 0), (1, 0), (1, outputs))))

    def scores(self, table: np.ndarray) -> np.ndarray:
        return _layer(np.maximum(_layer(_standardised(table, self.standard), self.hidden), 0), self.output)


def train_network(table: np.ndarray, labels: np.ndarray, penalty: float) -> Network:
    """The mean log-odds of several small networks, set side by side as one."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    standard = np.array([table.mean(axis=0), table.std(axis=0)], np.float32)
    inputs, batch = _standardised(table, standard), min(_BATCH, len(table))
    passes = int(np.clip(_FEWEST_STEPS * batch / len(table), 5, _MOST_PASSES))
    with warnings.catch_warnings():
        # Stopping early is the point: converged, it would have learned its training documents by heart.
        warnings.simplefilter("ignore", ConvergenceWarning)
        members = [
            MLPClassifier((UNITS,), alpha=penalty, batch_size=batch, max_iter=passes, random_state=seed).fit(
                inputs, labels
            )
            for seed in range(MEMBERS)
        ]
    hidden = np.hstack([np.vstack([member.coefs_[0], member.intercepts_[0]]) for member in members])
    output = np.vstack([*(member.coefs_[1] for member in members), sum(member.intercepts_[1] for member in members)])
    return Network(standard, hidden, output / MEMBERS)


def _layer(inputs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    if not inputs.size:
        # Summing over an empty axis, einsum still reads one value from memory, which may be NaN.
        return np.tile(weights[-1], (len(inputs), 1))
    # Not `@`: BLAS would start threads, which fight the other processes of a server or a batch for the cores.
    return np.einsum("ri,io->ro", inputs, weights[:-1]) + weights[-1]


def _standardised(table: np.ndarray, standard: np.ndarray) -> np.ndarray:
    mean, spread = standard
    return ((table - mean) / (np.abs(spread) + 1e-3)).clip(-_FURTHEST, _FURTHEST).astype(np.float32)

"""Comparing two groups of documents on a measure that grows with their length: an analysis of covariance.

Each group gets a least-squares line of its own, and the two lines are read at one length. The errors are of the
heteroscedasticity-consistent kind HC3, since long documents vary more than short ones.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

# With fewer, a line's error says next to nothing.
FEWEST = 4


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


class Contrast(NamedTuple):
    first: Estimate
    second: Estimate
    # The first less the second.
    difference: Estimate


class _Reading(NamedTuple):
    value: float
    variance: float
    freedom: float


def contrast(first: Sequence[tuple[float, float]], second: Sequence[tuple[float, float]], at: float) -> Contrast | None:
    """Each group has a length and a measure for each document. Both are estimated for the length `at`.

    >>> found = contrast([(1, 10), (2, 20), (3, 30), (4, 40)], [(3, 60), (4, 80), (5, 100), (6, 120)], at=3.5)
    >>> [round(estimate.value) for estimate in found]
    [35, 70, -35]
    """
    if min(len(first), len(second)) < FEWEST:
        return None
    one, other = _read(first, at), _read(second, at)
    variance = one.variance + other.variance
    # Welch's degrees of freedom.
    spread = sum(each.variance**2 / each.freedom for each in (one, other))
    difference = _Reading(one.value - other.value, variance, variance**2 / spread if spread else 1)
    return Contrast(*map(_with_interval, (one, other, difference)))


def _read(group: Sequence[tuple[float, float]], at: float) -> _Reading:
    lengths, measures = np.array(group, float).T
    design = np.column_stack([np.ones(len(group)), lengths - at])
    # A slope that rests on one document has no error that could be estimated.
    if np.unique(lengths, return_counts=True)[1].max() >= len(group) - 1:
        design = design[:, :1]
    weights = np.linalg.pinv(design)
    leverage = np.einsum("ij,ji->i", design, weights)
    errors = (measures - design @ (weights @ measures)) / (1 - leverage)
    return _Reading(weights[0] @ measures, weights[0] ** 2 @ errors**2, len(group) - design.shape[1])


def _with_interval(reading: _Reading) -> Estimate:
    from scipy.special import stdtrit

    margin = stdtrit(reading.freedom, 0.975) * reading.variance**0.5
    return Estimate(*map(float, (reading.value, reading.value - margin, reading.value + margin)))

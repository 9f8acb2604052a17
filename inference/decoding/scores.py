"""Scores as callers give them, made safe for solvers whose tolerances are absolute."""

from math import comb, isfinite

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inference.errors import InputError


def checked_scores(given: ArrayLike) -> NDArray[np.floating]:
    try:
        scores = np.asarray(given)
    except ValueError as error:
        raise InputError(f"scores must be an array of shape (n, n, 3): {error}") from None
    if scores.dtype.kind not in "fiub":
        raise InputError(f"scores must be real numbers, not {scores.dtype}")
    if scores.ndim != 3 or scores.shape != (len(scores), len(scores), 3):
        raise InputError(f"scores must have shape (n, n, 3), not {scores.shape}")
    if scores.dtype not in (np.float32, np.float64):
        scores = scores.astype(float)
    read = ~np.tri(len(scores), dtype=bool)[:, :, None]
    if not (highest := float(scores.max(where=read, initial=-np.inf))) < np.inf:
        first, second, _ = np.argwhere(read & ~(scores < np.inf))[0]
        raise InputError(f"scores[{first}, {second}] must be finite or -inf, not {scores[first, second].tolist()}")
    return _with_a_floor(scores, read, highest)


def typical_margin(scores: NDArray[np.floating]) -> float:
    """What to divide an objective by: how far the best relation leads in the closer pairs. Outliers do not move it."""
    ranked = np.sort(scores[np.triu_indices(len(scores), 1)].astype(float), axis=1)
    steps = np.diff(ranked, axis=1)
    leads = np.where(steps[:, 1] > 0, steps[:, 1], steps[:, 0])
    leads = np.sort(leads[leads > 0])
    # Leads that are only rounding noise must not blow up the rest.
    return float(max(leads[len(leads) // 10], leads[len(leads) // 2] * 1e-6)) if len(leads) else 1.0


def _with_a_floor(scores: NDArray[np.floating], read: NDArray[np.bool_], highest: float) -> NDArray[np.floating]:
    """Raise a score that means "impossible", such as log(0) or -1e30, until it only just outweighs all the others.

    Graphs rank as before: by how few impossible relations they have, and then by the sum of the rest.
    """
    lowest = float(scores.min(where=read, initial=np.inf))
    if not lowest < highest:
        return np.broadcast_to(0.0, scores.shape)
    next_lowest = float(scores.min(where=read & (scores > lowest), initial=np.inf))
    floor = next_lowest - comb(len(scores), 2) * (highest - next_lowest or abs(highest) or 1)
    if not isfinite(floor):
        raise InputError(f"scores from {next_lowest:g} to {highest:g} are too far apart to be added up")
    return scores if lowest >= floor else np.maximum(scores, floor, dtype=float)

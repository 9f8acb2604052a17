"""Cohen's kappa and Krippendorff's alpha, pooled over documents, with intervals from resampling the documents."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inference.agreement.items import LABELS, Measure, items_of
from inference.graph.annotation import Annotation

RESAMPLES = 1_000
Tables = NDArray[np.float64]

NO_DOCUMENTS = "There is no document on which both annotators decided this themselves."
NO_ITEMS = {
    Measure.BOUNDARY: "There is no place for a cut to compare.",
    Measure.ORDER: "The annotations share no two segments, so no pair can be compared.",
    Measure.CLAUSE: "There are no two clauses to compare.",
}


@dataclass(frozen=True)
class Kappa:
    """Agreement between two annotators on one measure. Where `kappa` is None, `reason` says why.

    `confusion[a][b]` counts the items that the first gave `labels[a]` and the second `labels[b]`. `coverage` is the
    share of their items that could be compared; only for order can it be below 1. `documents` counts those that
    gave an item, and the 95% `interval` needs two.
    """

    kappa: float | None
    observed: float | None
    expected: float | None
    items: int
    documents: int
    reason: str | None
    interval: tuple[float, float] | None
    coverage: float | None
    labels: tuple[str, ...]
    confusion: list[list[int]]


@dataclass(frozen=True)
class Alpha:
    """Agreement among any number of annotators, on nominal labels. Where `alpha` is None, `reason` says why."""

    alpha: float | None
    items: int
    documents: int
    reason: str | None
    interval: tuple[float, float] | None


class Tally(NamedTuple):
    """One document's confusion matrix, and the mean number of items that the two annotations have on their own."""

    confusion: NDArray[np.int64]
    offered: float


class Coincidences(NamedTuple):
    """One document's coincidence matrix, and the items behind it."""

    table: Tables
    items: int


def tally(measure: Measure, first: Annotation, second: Annotation, candidates: Iterable[int]) -> Tally:
    size = len(LABELS[measure])
    counts = np.zeros(size * size, dtype=np.int64)
    for _, labels in items_of(measure, (first, second), candidates):
        counts += np.bincount(labels[0] * size + labels[1], minlength=size * size)
    pairs = (comb(len(first.segments), 2) + comb(len(second.segments), 2)) / 2
    return Tally(counts.reshape(size, size), pairs if measure == Measure.ORDER else int(counts.sum()))


def coincidences(measure: Measure, annotations: Sequence[Annotation], candidates: Iterable[int]) -> Coincidences:
    size = len(LABELS[measure])
    table, items = np.zeros((size, size)), 0
    for _, labels in items_of(measure, annotations, candidates):
        votes = np.stack([(labels == label).sum(axis=0) for label in range(size)])
        votes = votes[:, votes.sum(axis=0) > 1]
        shares = votes / (votes.sum(axis=0) - 1)
        table += shares @ votes.T - np.diag(shares.sum(axis=1))
        items += votes.shape[1]
    return Coincidences(table, items)


def kappa(measure: Measure, tallies: Sequence[Tally]) -> Kappa:
    """Pool one tally per document."""
    labels = LABELS[measure]
    tables = [one.confusion for one in tallies if one.confusion.any()]
    pooled = sum(tables, np.zeros((len(labels), len(labels)), dtype=np.int64))
    items, offered = int(pooled.sum()), sum(one.offered for one in tallies)
    reason = _why_undefined(measure, pooled, len(tallies))
    observed, expected = map(float, _observed_and_expected(pooled)) if items else (None, None)
    return Kappa(
        kappa=None if reason else float(_kappa(pooled)),
        observed=observed,
        expected=expected,
        items=items,
        documents=len(tables),
        reason=reason,
        interval=None if reason else _interval(_kappa, tables),
        coverage=items / offered if offered else None,
        labels=labels,
        confusion=pooled.tolist(),
    )


def alpha(measure: Measure, documents: Sequence[Coincidences]) -> Alpha:
    tables = [one.table for one in documents if one.items]
    pooled = sum(tables, np.zeros((len(LABELS[measure]),) * 2))
    reason = _why_undefined(measure, pooled, len(documents))
    return Alpha(
        alpha=None if reason else float(_alpha(pooled)),
        items=sum(one.items for one in documents),
        documents=len(tables),
        reason=reason,
        interval=None if reason else _interval(_alpha, tables),
    )


def _why_undefined(measure: Measure, pooled: NDArray, documents: int) -> str | None:
    used = np.flatnonzero(pooled.sum(axis=0) + pooled.sum(axis=1))
    if len(used) == 1:
        return f"Everyone labelled every item “{LABELS[measure][used[0]]}”, so chance agreement is 1."
    if len(used) == 0:
        return NO_ITEMS[measure] if documents else NO_DOCUMENTS
    return None


def _observed_and_expected(tables: NDArray) -> tuple[Tables, Tables]:
    shares = tables / tables.sum(axis=(-2, -1), keepdims=True)
    observed = tables.trace(axis1=-2, axis2=-1) / tables.sum(axis=(-2, -1))
    return observed, (shares.sum(axis=-1) * shares.sum(axis=-2)).sum(axis=-1)


def _kappa(tables: NDArray) -> Tables:
    observed, expected = _observed_and_expected(tables)
    return (observed - expected) / (1 - expected)


def _alpha(tables: NDArray) -> Tables:
    """On a coincidence matrix, alpha is kappa with a correction for drawing without replacement."""
    values = tables.sum(axis=(-2, -1))
    return 1 - (1 - _kappa(tables)) * (values - 1) / values


def _interval(statistic: Callable[[NDArray], Tables], tables: Sequence[NDArray]) -> tuple[float, float] | None:
    """The percentile bootstrap, seeded so that a report can be repeated. Undefined resamples are left out."""
    count = len(tables)
    if count < 2:
        return None
    stacked, random = np.array(tables, dtype=float), np.random.default_rng(0)
    resampled, batch = [], max(1_000_000 // count, 1)
    for done in range(0, RESAMPLES, batch):
        rows = min(batch, RESAMPLES - done)
        draws = random.integers(count, size=(rows, count)) + count * np.arange(rows)[:, None]
        times_drawn = np.bincount(draws.ravel(), minlength=rows * count).reshape(rows, count)
        resampled.append(np.tensordot(times_drawn, stacked, axes=1))
    with np.errstate(invalid="ignore", divide="ignore"):
        values = statistic(np.concatenate(resampled))
    low, high = np.percentile(values[np.isfinite(values)], [2.5, 97.5])
    return float(low), float(high)

"""Cohen's kappa and Krippendorff's alpha, pooled over documents, with intervals from resampling the documents."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import mul
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from inference.agreement.items import LABELS, Measure
from inference.agreement.tables import Coincidences, Tally

RESAMPLES = 1_000
Table = Sequence[Sequence[float]]
Number = TypeVar("Number", int, float)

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


def kappa(measure: Measure, tallies: Sequence[Tally]) -> Kappa:
    """Pool one tally per document."""
    tables = [one.confusion for one in tallies if any(map(any, one.confusion))]
    pooled = _pool(measure, tables)
    items, offered = sum(map(sum, pooled)), sum(one.offered for one in tallies)
    reason = _why_undefined(measure, pooled, len(tallies))
    observed, expected = _observed_and_expected(pooled) if items else (None, None)
    return Kappa(
        kappa=None if reason else _kappa(pooled),
        observed=observed,
        expected=expected,
        items=items,
        documents=len(tables),
        reason=reason,
        interval=None if reason else _interval(_kappa, tables),
        coverage=items / offered if offered else None,
        labels=LABELS[measure],
        confusion=pooled,
    )


def alpha(measure: Measure, documents: Sequence[Coincidences]) -> Alpha:
    tables = [one.table for one in documents if one.items]
    pooled = _pool(measure, tables)
    reason = _why_undefined(measure, pooled, len(documents))
    return Alpha(
        alpha=None if reason else _alpha(pooled),
        items=sum(one.items for one in documents),
        documents=len(tables),
        reason=reason,
        interval=None if reason else _interval(_alpha, tables),
    )


def _pool(measure: Measure, tables: Sequence[list[list[Number]]]) -> list[list[Number]]:
    if len(tables) < 2:
        return tables[0] if tables else [[0] * len(LABELS[measure]) for _ in LABELS[measure]]
    return [list(map(sum, zip(*rows, strict=True))) for rows in zip(*tables, strict=True)]


def _why_undefined(measure: Measure, pooled: Table, documents: int) -> str | None:
    margins = zip(LABELS[measure], pooled, zip(*pooled, strict=True), strict=True)
    used = [label for label, row, column in margins if any(row) or any(column)]
    if len(used) == 1:
        return f"Everyone labelled every item “{used[0]}”, so chance agreement is 1."
    if not used:
        return NO_ITEMS[measure] if documents else NO_DOCUMENTS
    return None


def _observed_and_expected(table: Table) -> tuple[float, float]:
    rows, columns = list(map(sum, table)), map(sum, zip(*table, strict=True))
    total = sum(rows)
    return sum(row[index] for index, row in enumerate(table)) / total, sum(map(mul, rows, columns)) / total**2


def _kappa(table: Table) -> float:
    observed, expected = _observed_and_expected(table)
    return (observed - expected) / (1 - expected)


def _alpha(table: Table) -> float:
    """On a coincidence matrix, alpha is kappa with a correction for drawing without replacement."""
    values = sum(map(sum, table))
    return 1 - (1 - _kappa(table)) * (values - 1) / values


def _interval(statistic: Callable[[Any], Any], tables: Sequence[Table]) -> tuple[float, float] | None:
    """The percentile bootstrap. Undefined resamples are left out."""
    count = len(tables)
    if count < 2:
        return None
    stacked, batch = np.array(tables, dtype=float), max(1_000_000 // count, 1)
    draws = (_times_drawn(count, min(batch, RESAMPLES - done), done) for done in range(0, RESAMPLES, batch))
    # One table, whose every cell is an array over the resamples.
    resampled = np.concatenate([np.tensordot(stacked, times, axes=(0, 1)) for times in draws], axis=-1)
    with np.errstate(invalid="ignore", divide="ignore"):
        values = statistic(resampled)
    low, high = np.percentile(values[np.isfinite(values)], [2.5, 97.5])
    return float(low), float(high)


@lru_cache(maxsize=2)
def _times_drawn(documents: int, resamples: int, seed: int) -> NDArray[np.float64]:
    """How often each resample holds each document. It is seeded, so that a report can be repeated."""
    draws = np.random.default_rng(seed).integers(documents, size=(resamples, documents))
    draws += documents * np.arange(resamples)[:, None]
    return np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape).astype(float)

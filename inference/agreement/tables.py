"""One document's items, counted: a confusion matrix for two annotations, and a coincidence matrix for any number."""

from collections.abc import Iterable, Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from inference.agreement.items import LABELS, Measure, items_of
from inference.graph.annotation import Annotation


class Tally(NamedTuple):
    """A confusion matrix, and the mean number of items that the two annotations have on their own."""

    confusion: list[list[int]]
    offered: float


class Coincidences(NamedTuple):
    """A coincidence matrix, and the items behind it."""

    table: list[list[float]]
    items: int


def tally(measure: Measure, first: Annotation, second: Annotation, candidates: Iterable[int]) -> Tally:
    size = len(LABELS[measure])
    counts = np.zeros(size * size, dtype=np.int64)
    for _, labels in items_of(measure, (first, second), candidates):
        counts += np.bincount(labels[0] * size + labels[1], minlength=size * size)
    pairs = (comb(len(first.segments), 2) + comb(len(second.segments), 2)) / 2
    return Tally(counts.reshape(size, size).tolist(), pairs if measure == Measure.ORDER else int(counts.sum()))


def coincidences(measure: Measure, annotations: Sequence[Annotation], candidates: Iterable[int]) -> Coincidences:
    size = len(LABELS[measure])
    table, items = np.zeros((size, size)), 0
    for _, labels in items_of(measure, annotations, candidates):
        votes = np.stack([(labels == label).sum(axis=0) for label in range(size)])
        votes = votes[:, votes.sum(axis=0) > 1]
        shares = votes / (votes.sum(axis=0) - 1)
        table += shares @ votes.T - np.diag(shares.sum(axis=1))
        items += votes.shape[1]
    return Coincidences(table.tolist(), items)


def coincidences_of_two(counted: Tally) -> Coincidences:
    """The same as `coincidences`, without going through the items again."""
    confusion = np.array(counted.confusion)
    return Coincidences((confusion + confusion.T).tolist(), int(confusion.sum()))

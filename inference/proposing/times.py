"""A proposer's times, and their say in the order: sure ones fix it, and the others vote."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from inference.errors import InputError
from inference.graph.annotation import Annotation
from inference.graph.chronology import time_order
from inference.graph.draft import Draft
from inference.graph.growth import grow
from inference.graph.matrices import BACKWARD, FORWARD, from_matrix, to_matrix
from inference.graph.order import Edge, Order, Relation
from inference.graph.time_edits import keep_stated_times
from inference.graph.times import Time
from inference.proposing.conditioning import Chances

# From this confidence on, a time orders its segment.
SURE = 0.8
# How much a time's confidence counts beside a pair's probability.
_VOTE = 2


class ProposedTimes(NamedTuple):
    """For each segment a time or None, and the probability that this is right; and the same for the central event."""

    times: Sequence[Time | None]
    central: int | None
    confidences: Sequence[float]
    central_confidence: float = 1.0

    @classmethod
    def of(cls, annotation: Annotation, confidence: float = 0.0) -> Self:
        """The times that an annotation has. With no confidence, they and its order leave each other alone."""
        return cls(annotation.times, annotation.central, [confidence] * len(annotation.times), confidence)


class TimeEvidence:
    """The proposed times of a draft, with its pinned ones in their place, and their say in its order."""

    def __init__(self, draft: Draft, proposed: ProposedTimes) -> None:
        annotation, pins = draft.annotation, draft.pins
        self.timed = keep_stated_times(annotation.with_times(proposed.times, proposed.central), pins)
        self._confidences = np.array(proposed.confidences, np.float32)
        if self._confidences.shape != (len(annotation.segments),):
            raise InputError(f"propose_times must give a confidence for each of {len(annotation.segments)} segments")
        self._confidences[[annotation.index_at(pin.start) for pin in pins.times]] = 1
        if (central := self.timed.central) is not None and not self.timed.times[central]:
            self._confidences[central] = proposed.central_confidence if pins.central is None else 1
        self._earlier = to_matrix(time_order(self.timed))

    def vote(self, scores: Chances) -> None:
        """Raise the score of each order that two times give, by the confidence of the less sure one."""
        for first in np.flatnonzero(self._earlier.any(axis=1) | self._earlier.any(axis=0)):
            confidence = _VOTE * np.minimum(self._confidences, self._confidences[first])
            scores[first, :, FORWARD] += confidence * self._earlier[first]
            scores[first, :, BACKWARD] += confidence * self._earlier[:, first]

    def fixed(self, pinned: Mapping[Edge, Relation]) -> dict[Edge, Relation]:
        """For a decoder: the pinned relations, and as much of the order of the sure times as fits with them."""
        sure = self._confidences >= SURE
        return _with_order(pinned, from_matrix(self._earlier & np.outer(sure, sure)))

    def in_order(self, edges: Iterable[Edge]) -> Annotation:
        """The timed annotation with a decoded order. Of two times that it contradicts, an unsure one is left out."""
        ordered = self.timed.with_edges(edges)
        at_odds = to_matrix(ordered.order).T & self._earlier
        at_odds |= at_odds.T
        times = list(ordered.times)
        for index in np.argsort(self._confidences, kind="stable"):
            if 0 < self._confidences[index] < SURE and index != ordered.central and at_odds[index].any():
                times[index], at_odds[:, index] = None, False
        return ordered.with_times(times, ordered.central)


def _with_order(pinned: Mapping[Edge, Relation], order: Order) -> dict[Edge, Relation]:
    edges = order.reduction()
    if not pinned or not edges:
        return {**pinned, **dict.fromkeys(edges, Relation.FORWARD)}
    size = len(order.later)
    apart, drawn = np.zeros((size, size), bool), []
    for (first, second), relation in pinned.items():
        if relation == Relation.NULL:
            apart[first, second] = apart[second, first] = True
        else:
            drawn.append((first, second) if relation == Relation.FORWARD else (second, first))
    # A refused edge takes with it the order that it implied, so the closure is tried after the reduction.
    wanted = ((*edge, FORWARD) for edges in (edges, order.closure()) for edge in edges)
    grown = grow(to_matrix(Order.from_edges(size, drawn)), apart, wanted)
    return {**pinned, **dict.fromkeys(grown.reduction(), Relation.FORWARD)}

"""A proposer's times, and the order that the sure ones give."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from inference.errors import InputError
from inference.graph.annotation import Annotation
from inference.graph.chronology import time_order
from inference.graph.growth import grow
from inference.graph.matrices import FORWARD, to_matrix
from inference.graph.order import Edge, Order, Relation
from inference.graph.pins import Pins
from inference.graph.times import Time

# From this confidence on, a time orders its segment.
SURE = 0.8


class ProposedTimes(NamedTuple):
    """For each segment a time or None, and the probability that this is right; and the same for the central event."""

    times: Sequence[Time | None]
    central: int | None
    confidences: Sequence[float]
    central_confidence: float = 1.0

    @classmethod
    def of(cls, annotation: Annotation, confidence: float = 0.0) -> Self:
        """The times that an annotation has. Unless they are given a confidence, they have no say in its order."""
        return cls(annotation.times, annotation.central, [confidence] * len(annotation.times), confidence)


def sure_order(timed: Annotation, proposed: ProposedTimes, pins: Pins) -> Order:
    """The order among the times of `timed` that are pinned, or proposed as sure."""
    if len(proposed.confidences) != len(timed.segments):
        raise InputError(f"there are {len(proposed.confidences)} confidences for {len(timed.segments)} segments")
    stated = {timed.index_at(pin.start) for pin in pins.times}
    sure = stated | {index for index, confidence in enumerate(proposed.confidences) if confidence >= SURE}
    order = time_order(timed.with_times({index: timed.times[index] for index in sure}, timed.central))
    central = timed.central
    if central is None or pins.central is not None or proposed.central_confidence >= SURE:
        return order
    if central in sure and timed.times[central]:
        return order
    # Distances keep their order among themselves, whichever segment they count from.
    others = ~(1 << central)
    return Order(tuple(0 if index == central else later & others for index, later in enumerate(order.later)))


def fixed_by_times(order: Order, pinned: Mapping[Edge, Relation]) -> dict[Edge, Relation]:
    """For a decoder's `fixed`: the pinned relations, and as much of `order` as fits with them."""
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

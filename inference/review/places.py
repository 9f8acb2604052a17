"""The places where a segment, or a run of them, could go in an order, and how likely each is."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inference.graph.matrices import BACKWARD, FORWARD, NULL, from_matrix, to_matrix, unpack
from inference.graph.order import Edge, Order, Relation, bit_set, members

# A segment's pairs mostly say the same thing, so their evidence is discounted: by this power of their number.
DISCOUNT = 0.5
TEMPERATURE = 1.0


class Place(NamedTuple):
    """The bit sets of all the segments that come before it, and after it. It is unordered with the rest."""

    earlier: int
    later: int

    def differences(self, other: "Place") -> int:
        """The bit set of the segments that stand differently to the two places."""
        return (self.earlier ^ other.earlier) | (self.later ^ other.later)


class Places:
    """A place follows what some segment follows, with or without that segment, or nothing; and likewise precedes.

    That takes in every move that the editor has. No place changes the order among the other segments.
    """

    def __init__(self, order: Order, pinned: Mapping[Edge, Relation]) -> None:
        self.later = order.later
        self._matrix = to_matrix(order)
        self.earlier = from_matrix(self._matrix.T).later
        self._pinned = [0] * len(order)
        for first, second in pinned:
            self._pinned[first] |= 1 << second
            self._pinned[second] |= 1 << first

    def of(self, run: range) -> Place | None:
        """Where a run stands, if all its segments stand alike to the others."""
        outside = ~bit_set(run)
        places = {Place(self.earlier[segment] & outside, self.later[segment] & outside) for segment in run}
        return places.pop() if len(places) == 1 else None

    def likeliest(
        self, run: range, now: Place, others: NDArray[np.intp], evidence: NDArray[np.floating]
    ) -> tuple[float, Iterator[tuple[Place, float]]]:
        """The probability of the place `now`; and the other places that keep every pin, likeliest first, with theirs.

        `evidence[k]` holds the log probabilities that the run is before, after and unordered with `others[k]`.
        """
        outside = ~bit_set(run)
        pinned = 0
        for segment in run:
            pinned |= self._pinned[segment] & outside
        anchors = others.tolist()
        seen = bit_set(anchors)
        pasts = _sides(self.earlier, now.earlier, outside, pinned, anchors, seen)
        futures = _sides(self.later, now.later, outside, pinned, anchors, seen)
        table = unpack(pasts + futures, len(self.later))[:, others].astype(np.float32)
        past, future = table[: len(pasts)], table[len(pasts) :]
        unordered = (~self._matrix[others][:, others]).astype(np.float32)
        possible = past @ unordered @ future.T == 0
        gain = (past @ (evidence[:, BACKWARD] - evidence[:, NULL]))[:, None] + future @ (
            evidence[:, FORWARD] - evidence[:, NULL]
        )
        past_changes, future_changes = np.abs(past - past[0]), np.abs(future - future[0])
        changed = past_changes.sum(axis=1)[:, None] + future_changes.sum(axis=1) - past_changes @ future_changes.T
        odds = np.where(possible, (gain - gain[0, 0]) / (TEMPERATURE * changed.clip(1) ** DISCOUNT), -np.inf)
        chances = np.exp(odds - odds.max())
        chances /= chances.sum()

        def ranked() -> Iterator[tuple[Place, float]]:
            found = np.flatnonzero(possible)[1:]
            for flat in found[np.argsort(-chances.flat[found], kind="stable")].tolist():
                place = Place(pasts[flat // len(futures)], futures[flat % len(futures)])
                if all(self.later[segment] & place.later == place.later for segment in members(place.earlier)):
                    yield place, float(chances.flat[flat])

        return float(chances[0, 0]), ranked()

    def neighbours(self, place: Place) -> tuple[list[int], list[int]]:
        """The segments that would have an edge to the place, and from it."""
        return (
            [segment for segment in members(place.earlier) if not self.later[segment] & place.earlier],
            [segment for segment in members(place.later) if not self.earlier[segment] & place.later],
        )


def _sides(reach: tuple[int, ...], now: int, outside: int, pinned: int, anchors: list[int], seen: int) -> list[int]:
    """The bit sets that one side of a place could hold, `now` first. No two are alike among the `seen` segments."""
    sides = {now & seen: now}
    for anchor in anchors:
        for side in (reach[anchor], reach[anchor] | 1 << anchor):
            if side & seen not in sides and not (side ^ now) & pinned:
                sides[side & seen] = side & outside
    if not now & pinned:
        sides.setdefault(0, 0)
    return list(sides.values())

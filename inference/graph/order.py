"""A strict partial order over segment indices: closure and reduction.

Sets of segments are integers used as bit sets. Every edit and every kappa closes a graph, and
this keeps that at microseconds; the tests hold it to networkx.
"""

import graphlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from inference.errors import CycleError

Edge = tuple[int, int]


class Relation(StrEnum):
    """How the first segment of a pair stands to the second."""

    FORWARD = "forward"
    BACKWARD = "backward"
    NULL = "null"

    @property
    def converse(self) -> "Relation":
        """The same fact, said of the pair the other way round."""
        return {Relation.FORWARD: Relation.BACKWARD, Relation.BACKWARD: Relation.FORWARD}.get(self, self)


# The last axis of every array of pair scores.
RELATIONS = (Relation.FORWARD, Relation.BACKWARD, Relation.NULL)


def bit_set(indices: Iterable[int]) -> int:
    return sum(1 << index for index in set(indices))


def members(bits: int) -> Iterator[int]:
    """The indices in a bit set, lowest first."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


@dataclass(frozen=True)
class Order:
    """A transitive closure: `later[i]` is the bit set of all segments that start after segment i.

    >>> order = Order.from_edges(3, [(0, 1), (1, 2), (0, 2)])
    >>> order.reduction()
    ((0, 1), (1, 2))
    >>> order.relation(2, 0).value
    'backward'
    """

    later: tuple[int, ...]

    @classmethod
    def from_edges(cls, size: int, edges: Iterable[Edge]) -> Self:
        """Close any acyclic set of edges, or raise `CycleError`."""
        predecessors: list[list[int]] = [[] for _ in range(size)]
        waiting_for = [0] * size
        for first, second in edges:
            predecessors[second].append(first)
            waiting_for[first] += 1
        later = [0] * size
        # Kahn's algorithm, from the last segments back. graphlib takes several times as long, so it only names cycles.
        closed = [segment for segment in range(size) if not waiting_for[segment]]
        for segment in closed:
            reach = later[segment] | 1 << segment
            for predecessor in predecessors[segment]:
                later[predecessor] |= reach
                waiting_for[predecessor] -= 1
                if not waiting_for[predecessor]:
                    closed.append(predecessor)
        if len(closed) < size:
            try:
                graphlib.TopologicalSorter(dict(enumerate(predecessors))).prepare()
            except graphlib.CycleError as cycle:
                raise CycleError(cycle.args[1][:-1]) from None
        return cls(tuple(later))

    def __len__(self) -> int:
        return len(self.later)

    def precedes(self, first: int, second: int) -> bool:
        return bool(self.later[first] >> second & 1)

    def relation(self, first: int, second: int) -> Relation:
        if self.precedes(first, second):
            return Relation.FORWARD
        return Relation.BACKWARD if self.precedes(second, first) else Relation.NULL

    def successors(self, segment: int) -> list[int]:
        """Every segment that starts after this one."""
        return list(members(self.later[segment]))

    def predecessors(self, segment: int) -> list[int]:
        """Every segment that starts before this one."""
        return [other for other, later in enumerate(self.later) if later >> segment & 1]

    def closure(self) -> list[Edge]:
        """Every ordered pair, as (earlier, later), sorted."""
        return [(first, second) for first, later in enumerate(self.later) for second in members(later)]

    def reduction_among(self, edges: Sequence[Edge]) -> tuple[Edge, ...]:
        """The same as `reduction`, and quicker, given edges whose closure this is."""
        later, implied = self.later, [0] * len(self.later)
        for first, second in edges:
            implied[first] |= later[second]
        return tuple(sorted({edge for edge in edges if not implied[edge[0]] >> edge[1] & 1}))

    def reduction(self) -> tuple[Edge, ...]:
        """The fewest edges with this closure, sorted."""
        edges: list[Edge] = []
        for segment, later in enumerate(self.later):
            implied, unseen = 0, later
            while unseen:
                # From both ends, so that a chain takes one step whichever way it runs.
                first, last = (unseen & -unseen).bit_length() - 1, unseen.bit_length() - 1
                implied |= self.later[first] | self.later[last]
                unseen &= ~(implied | 1 << first | 1 << last)
            edges.extend((segment, successor) for successor in members(later & ~implied))
        return tuple(edges)

"""A decoding problem, checked once so that every decoder can trust it."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inference.decoding.scores import checked_scores
from inference.errors import CycleError, InputError
from inference.graph.matrices import BACKWARD, FORWARD, NULL, relation_codes, to_matrix
from inference.graph.order import RELATIONS, Edge, Order, Relation

# Each value is a Relation, its name, or its index on the last axis of the scores.
Fixed = Mapping[Edge, Relation | str | int]


class Solution(NamedTuple):
    order: Order
    optimal: bool


@dataclass(frozen=True)
class Problem:
    scores: NDArray[np.floating]
    # required[i, j]: the fixed relations put i before j. It is transitive.
    required: NDArray[np.bool_]
    # apart[i, j], and apart[j, i]: the pair is fixed as null.
    apart: NDArray[np.bool_]

    @classmethod
    def of(cls, scores: ArrayLike, fixed: Fixed) -> Self:
        checked = checked_scores(scores)
        return cls(checked, *_check_fixed(len(checked), fixed))

    def __len__(self) -> int:
        return len(self.scores)

    def score(self, order: Order) -> float:
        chosen = np.take_along_axis(self.scores, relation_codes(order)[:, :, None], axis=2)
        return float(np.triu(chosen[:, :, 0], 1).sum(dtype=float))

    def gain(self, earlier: ArrayLike, later: ArrayLike) -> NDArray[np.floating]:
        """How much more each pair scores in this order than as null."""
        first, second = np.minimum(earlier, later), np.maximum(earlier, later)
        direction = np.where(first == earlier, FORWARD, BACKWARD)
        return np.subtract(self.scores[first, second, direction], self.scores[first, second, NULL], dtype=float)

    def connectable(self) -> NDArray[np.bool_]:
        """The segments that the fixed relations allow an edge; connectivity binds only these.

        A segment that can precede another can precede the last one after that, and likewise for following. So it
        is enough to look at first and last segments, and edges to those never get in each other's way.
        """
        has_later, has_earlier = self.required.any(axis=1), self.required.any(axis=0)
        partners = ~self.apart & ~(has_later & has_earlier)
        np.fill_diagonal(partners, False)
        return np.asarray(has_later | has_earlier | partners.any(axis=1))


def _check_fixed(size: int, fixed: Fixed) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    if not isinstance(fixed, Mapping):
        raise InputError(f"fixed must map pairs of indices to relations; it is a {type(fixed).__name__}")
    apart = np.zeros((size, size), dtype=bool)
    edges = []
    for pair, value in fixed.items():
        first, second = _check_pair(size, pair)
        relation = _check_relation(pair, value)
        if relation == Relation.NULL:
            apart[first, second] = apart[second, first] = True
        else:
            edges.append((first, second) if relation == Relation.FORWARD else (second, first))
    if not edges:
        return np.zeros_like(apart), apart
    try:
        required = to_matrix(Order.from_edges(size, edges))
    except CycleError as cycle:
        raise CycleError(cycle.path, f"the fixed relations contradict each other: {cycle}") from None
    for first, second in np.argwhere(required & apart)[:1]:
        raise InputError(
            f"the fixed relations contradict each other: ({first}, {second}) is fixed as null, "
            f"but they also put {first} before {second}"
        )
    return required, apart


def _check_pair(size: int, pair: Any) -> Edge:
    indices = isinstance(pair, tuple) and all(isinstance(index, Integral) and 0 <= int(index) < size for index in pair)
    if not indices or len(pair) != 2 or pair[0] == pair[1]:
        raise InputError(f"fixed pair {pair!r} must be two different segments; there are {size}, counted from 0")
    return int(pair[0]), int(pair[1])


def _check_relation(pair: Edge, value: Any) -> Relation:
    if isinstance(value, str) and value in RELATIONS:
        return Relation(value)
    if isinstance(value, Integral) and not isinstance(value, bool) and 0 <= int(value) < len(RELATIONS):
        return RELATIONS[int(value)]
    raise InputError(f'fixed pair {pair!r} must be "forward", "backward" or "null" (or 0, 1 or 2), not {value!r}')

"""Orders as arrays, for the code that looks at every pair at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from inference.graph.order import Order

# Indices into `RELATIONS`.
FORWARD, BACKWARD, NULL = range(3)


def to_matrix(order: Order) -> NDArray[np.bool_]:
    """`matrix[i, j]` says that segment i starts before segment j.

    >>> to_matrix(Order.from_edges(2, [(1, 0)])).tolist()
    [[False, False], [True, False]]
    """
    return unpack(order.later, len(order))


def unpack(bit_sets: Sequence[int], size: int) -> NDArray[np.bool_]:
    """A row of `size` flags for each bit set."""
    width = (size + 7) // 8
    packed = np.frombuffer(b"".join(bits.to_bytes(width, "little") for bits in bit_sets), np.uint8)
    return np.unpackbits(packed.reshape(len(bit_sets), width), axis=1, count=size, bitorder="little").view(np.bool_)


def from_matrix(matrix: NDArray[np.bool_]) -> Order:
    """The inverse of `to_matrix`, for a matrix that is already transitive."""
    return Order(tuple(int.from_bytes(row, "little") for row in np.packbits(matrix, axis=1, bitorder="little")))


def relation_codes(order: Order) -> NDArray[np.uint8]:
    """`codes[i, j]` is the index in `RELATIONS` of how i stands to j."""
    matrix = to_matrix(order).view(np.uint8)
    return 2 - 2 * matrix - matrix.T

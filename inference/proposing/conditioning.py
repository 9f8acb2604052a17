"""What a proposer's pair probabilities become once a person has placed some segments."""

import numpy as np
from numpy.typing import NDArray

from inference.agreement.differences import relations_over
from inference.graph.annotation import Annotation
from inference.graph.draft import Draft
from inference.graph.matrices import BACKWARD, FORWARD, NULL

Chances = NDArray[np.float32]

# How far a surprise about one segment shifts the log-odds of its neighbours in the text.
CARRY_OVER = 1.0
# When the graph is solved again, how far a placed segment's pairs are taken as right. Above one half, it stays where it
# was put, whatever the proposer thinks; below 1, a segment that the proposer is sure of can still move past it.
STAYING = 0.7
_CONVERSE = [BACKWARD, FORWARD, NULL]
_CERTAIN = np.eye(3, dtype=np.float32)


def row_of(chances: Chances, segment: int) -> Chances:
    """How `segment` stands to every other, from an array that holds each pair once."""
    return np.concatenate([chances[:segment, segment][:, _CONVERSE], chances[segment, segment:]])


def around_placed(chances: Chances, known: NDArray[np.bool_], annotation: Annotation, draft: Draft) -> None:
    """Condition on the places chosen in `draft`, for an annotation that has kept those segments."""
    placed = {annotation.index_at(start) for start in draft.pins.placed}
    condition(chances, known, relations_over(annotation, draft.annotation), placed, STAYING)


def condition(
    chances: Chances, known: NDArray[np.bool_], drawn: NDArray[np.uint8], placed: set[int], trust: float
) -> None:
    """Move the pairs of each `placed` segment towards the relations `drawn`, by the share `trust`, in place.

    A flashback is often longer than one segment, so a neighbour that the proposer saw alike moves some way with it.
    `known` marks the pairs i < j that the proposer has an opinion on.
    """
    rows = {segment: row_of(chances, segment) for segment in sorted(placed)}
    for segment, believed in rows.items():
        surprise = _CERTAIN[drawn[segment]] - believed
        for neighbour in {segment - 1, segment + 1}.intersection(range(len(chances))) - placed:
            own = row_of(chances, neighbour)
            open_pairs = known[neighbour] | known[:, neighbour]
            open_pairs[segment] = False
            alike = np.minimum(own, believed).sum(axis=1, keepdims=True)
            shifted = own.clip(1e-6) * np.exp(CARRY_OVER * alike * surprise)
            _set_row(
                chances, neighbour, np.where(open_pairs[:, None], shifted / shifted.sum(axis=1, keepdims=True), own)
            )
    for segment, believed in rows.items():
        _set_row(chances, segment, believed + trust * (_CERTAIN[drawn[segment]] - believed))


def _set_row(chances: Chances, segment: int, row: Chances) -> None:
    chances[:segment, segment] = row[:segment][:, _CONVERSE]
    chances[segment, segment + 1 :] = row[segment + 1 :]

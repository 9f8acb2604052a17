"""Giving an answer: the operation itself, and then its consequences for the order of the other segments."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from inference.agreement.differences import in_words
from inference.decoding import decode
from inference.errors import InputError
from inference.graph import operations
from inference.graph.chronology import time_order
from inference.graph.draft import Draft
from inference.graph.matrices import BACKWARD, FORWARD, from_matrix, relation_codes, to_matrix
from inference.graph.operations import Operation
from inference.graph.order import Order, Relation
from inference.proposing.proposer import Proposer, decoder_scores, pair_chances
from inference.review.wording import describe_pins

# An answer is an edit, so it must be quick: only this many segments, the nearest in the text, are solved again.
WINDOW = 80
SECONDS = 1.0
# A drawn relation is given up only for one that scores this much more.
INERTIA = 0.05


class PinConflictError(InputError):
    """An answer would drop a pin, and its author has not agreed to that."""

    def __init__(self, pins: tuple[str, ...]) -> None:
        others = [f"{len(pins) - 3} more"] if len(pins) > 4 else pins[3:]
        super().__init__(f"That goes against what is pinned: {in_words([*pins[:3], *others])}.")
        self.details = {"releases": pins}


def give_answer(proposer: Proposer | None, draft: Draft, operation: Operation) -> Draft:
    """Apply `operation`, keeping every pin unless it says `release`. With a proposer, solve again around the pins."""
    answered = operations.apply(draft, operation)
    if (lost := describe_pins(draft.annotation, draft.pins - answered.pins)) and operation.get("release") is not True:
        raise PinConflictError(lost)
    if proposer is None or answered.annotation == draft.annotation:
        return answered
    recut = set(answered.annotation.segments).difference(draft.annotation.segments)
    touched = {answered.annotation.index_at(segment.start) for segment in recut}
    for start in answered.pins.placed - draft.pins.placed:
        moved = answered.annotation.index_at(start)
        touched.update(range(max(moved - 1, 0), min(moved + 2, len(answered.annotation.segments))))
    return _solve_again(proposer, answered, sorted(touched)) if touched else answered


def _solve_again(proposer: Proposer, draft: Draft, touched: list[int]) -> Draft:
    """The proposer has a new say on the `touched` segments. Any other pair changes only if it is in their way."""
    annotation = draft.annotation
    size = len(annotation.segments)
    first = min(max(touched[0] - WINDOW // 2, 0), max(size - WINDOW, 0))
    window = slice(first, min(first + WINDOW, size))
    chances = pair_chances(proposer, annotation)
    scores: np.ndarray = decoder_scores(proposer, chances, annotation, draft)[window, window]
    is_drawn = np.eye(3, dtype=bool)[relation_codes(annotation.order)[window, window]]
    is_touched = np.isin(np.arange(size), touched)[window]
    untouched = ~(is_touched[:, None] | is_touched)[..., None]
    scores = np.where(is_drawn & untouched, scores.max(axis=2, keepdims=True), scores) + INERTIA * is_drawn

    matrix = to_matrix(annotation.order).copy()
    required, allowed = _bounds(matrix, window)
    scores[..., FORWARD][~allowed] = scores[..., BACKWARD][~allowed.T] = -np.inf
    fixed = {
        (one - first, other - first): relation
        for (one, other), relation in draft.fixed_relations(annotation).items()
        if window.start <= one < other < window.stop
    }
    fixed |= dict.fromkeys(from_matrix(required).reduction(), Relation.FORWARD)
    if annotation.has_times:
        # The proposer's scores know nothing of the times, which a person may have given.
        by_times = (to_matrix(time_order(annotation)) & matrix)[window, window]
        fixed |= dict.fromkeys(from_matrix(by_times).reduction(), Relation.FORWARD)
    edges, optimal = decode(scores, fixed=fixed, time_limit=SECONDS)
    solved = to_matrix(Order.from_edges(len(scores), edges))
    if not optimal or (solved & ~allowed).any():
        return draft
    matrix[window, window] = solved
    return replace(draft, annotation=annotation.with_edges(from_matrix(matrix).reduction()))


def _bounds(matrix: NDArray[np.bool_], window: slice) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which i → j within the window must hold, and which may, if no pair with a segment outside it is to change."""
    later = np.delete(matrix[window], window, axis=1).astype(np.float32)
    earlier = np.delete(matrix.T[window], window, axis=1).astype(np.float32)
    return later @ earlier.T > 0, (1 - later) @ later.T + earlier @ (1 - earlier).T == 0

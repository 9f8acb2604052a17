"""The clicks, drags and keys that the same annotator would need in Label Studio. They are reckoned, not driven.

Every doubt is settled in its favour: selecting a label or a region to resize is free, a relation that the reference
only implies may stay, and the annotator keeps whichever regions save the most work.
"""

from inference.graph.annotation import Annotation

# A drag.
NEW_REGION = MOVED_END = 1
# A click and Backspace. Its relations go with it.
DELETED_REGION = 2
# A click on one region, the key for a relation, and a click on the other.
NEW_RELATION = 3
# A click in the list of relations.
DELETED_RELATION = REVERSED_RELATION = 1


def from_blank(reference: Annotation) -> int:
    return NEW_REGION * len(reference.segments) + NEW_RELATION * len(reference.edges)


def from_proposal(proposal: Annotation, reference: Annotation) -> int:
    """With the proposal imported as a prediction. Where it would be quicker to ignore that, it is ignored."""
    overlaps = [
        (given, wanted)
        for given, (start, end) in enumerate(proposal.segments)
        for wanted in range(reference.index_at(start), reference.index_at(end - 1) + 1)
    ]

    def cost(kept: dict[int, int]) -> int:
        return _correcting(proposal, reference, kept)

    kept: dict[int, int] = {}
    for given, wanted in overlaps:
        kept = _keeping(kept, given, wanted)
    while cost(best := min((_keeping(kept, *pair) for pair in overlaps), key=cost, default=kept)) < cost(kept):
        kept = best
    return min(cost(kept), from_blank(reference))


def _keeping(kept: dict[int, int], given: int, wanted: int) -> dict[int, int]:
    return {other: target for other, target in kept.items() if target != wanted} | {given: wanted}


def _correcting(proposal: Annotation, reference: Annotation, kept: dict[int, int]) -> int:
    """`kept` says which of the reference's segments each surviving region becomes."""
    moved_ends = sum(
        ours != theirs
        for given, wanted in kept.items()
        for ours, theirs in zip(proposal.segments[given], reference.segments[wanted], strict=True)
    )
    drawn = {(kept[earlier], kept[later]) for earlier, later in proposal.edges if earlier in kept and later in kept}
    wrong = {edge for edge in drawn if not reference.order.precedes(*edge)}
    missing = set(reference.edges) - drawn
    reversed_edges = len({edge[::-1] for edge in wrong} & missing)
    return (
        MOVED_END * moved_ends
        + NEW_REGION * (len(reference.segments) - len(kept))
        + DELETED_REGION * (len(proposal.segments) - len(kept))
        + REVERSED_RELATION * reversed_edges
        + DELETED_RELATION * (len(wrong) - reversed_edges)
        + NEW_RELATION * (len(missing) - reversed_edges)
    )

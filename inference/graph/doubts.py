"""What the model is least sure of in a draft, as questions. A weight estimates the pairs that a mistake would spoil."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import chain, combinations

import numpy as np
from numpy.typing import NDArray

from inference.graph.draft import Draft
from inference.graph.matrices import relation_codes
from inference.graph.order import RELATIONS, Edge
from inference.graph.questions import Choice, Question

# Something is in doubt when the model gives at least this chance that the draft has it wrong.
DOUBTFUL = 0.3


def boundary_doubts(draft: Draft, cut_probabilities: Mapping[int, float]) -> list[Question]:
    """Doubtful candidates that nobody has settled. A wrong boundary adds or loses one segment, with all its pairs."""
    annotation = draft.annotation
    cuts, settled = set(annotation.cuts), draft.pins.cuts | draft.pins.joins
    questions = []
    for offset, probability in cut_probabilities.items():
        is_cut = offset in cuts
        doubt = 1 - probability if is_cut else probability
        if doubt >= DOUBTFUL and offset not in settled:
            choices = (
                Choice("y", "Yes, cut", {"type": "confirm" if is_cut else "split", "offset": offset}, is_cut),
                Choice("n", "No cut", {"type": "merge" if is_cut else "confirm", "offset": offset}, not is_cut),
            )
            weight = float(doubt) * len(annotation.segments)
            questions.append(Question("Does the time change here?", choices, weight, offset=offset))
    return questions


def pair_doubts(draft: Draft, pair_probabilities: NDArray[np.floating]) -> list[Question]:
    """Doubtful pairs of neighbours that nobody has settled; the relations of other pairs follow from theirs.

    `pair_probabilities[i, j]`, for i < j, is (forward, backward, null). A wrong pair suggests that one of its segments
    is misplaced, so all the doubt about that segment hangs on it.
    """
    annotation = draft.annotation
    held = np.take_along_axis(pair_probabilities, relation_codes(annotation.order)[..., None].astype(int), axis=2)
    doubt = np.triu(1 - held[..., 0], k=1)
    hanging = doubt.sum(axis=0) + doubt.sum(axis=1)
    settled = draft.pins.fixed_relations(annotation)
    return [
        _pair_question(draft, second, first, float(doubt[first, second] * max(hanging[first], hanging[second])))
        for first, second in sorted(_neighbours(annotation.edges))
        if doubt[first, second] >= DOUBTFUL and (first, second) not in settled
    ]


def _neighbours(edges: tuple[Edge, ...]) -> set[Edge]:
    """Pairs, in reading order, that an edge joins or that have an edge to or from the same segment."""
    successors, predecessors = defaultdict(list), defaultdict(list)
    for earlier, later in edges:
        successors[earlier].append(later)
        predecessors[later].append(earlier)
    groups = chain(edges, successors.values(), predecessors.values())
    return {pair for group in groups for pair in combinations(sorted(group), 2)}


def _pair_question(draft: Draft, subject: int, other: int, weight: float) -> Question:
    starts = draft.annotation.segments[subject].start, draft.annotation.segments[other].start
    labels = (f"Before {other + 1}", f"After {other + 1}", "Unordered")
    choices = tuple(
        Choice(
            label[0].lower(),
            label,
            {"type": "relate", "segment": starts[0], "other": starts[1], "relation": relation.value},
            draft.annotation.relation(subject, other) == relation,
        )
        for label, relation in zip(labels, RELATIONS, strict=True)
    )
    return Question(f"Does {subject + 1} start before or after {other + 1}?", choices, weight, starts)

"""What a proposer is least sure of in a draft, as questions."""

from collections.abc import Sequence
from itertools import islice

from inference.corpus import Layers
from inference.graph.draft import Draft
from inference.graph.questions import Review
from inference.proposing.proposer import Proposer, cut_chances, pair_chances
from inference.review.boundaries import boundary_question, doubtful_boundaries
from inference.review.placements import placement_questions

MAX_BOUNDARY_QUESTIONS = 30
MAX_PLACEMENT_QUESTIONS = 10


def find_doubts(proposer: Proposer, draft: Draft, candidates: Sequence[int], layers: Layers = Layers.BOTH) -> Review:
    """Cuts outweigh places, since a place is only worth asking about once its segment is cut rightly.

    A proposer is asked what it is unsure of. Its second opinion, if it has one, is asked only what it objects to.
    """
    annotation = draft.annotation
    boundaries, placements = [], []
    if layers != Layers.ORDER:
        second = proposer.second_opinion(Layers.SEGMENTS)
        chances = cut_chances(second or proposer, annotation.text, candidates)
        boundaries = doubtful_boundaries(draft, chances, only_objections=second is not None)
    if layers != Layers.SEGMENTS and len(boundaries) <= MAX_BOUNDARY_QUESTIONS:
        second = proposer.second_opinion(Layers.ORDER)
        found = placement_questions(
            draft, pair_chances(second or proposer, annotation), only_objections=second is not None
        )
        placements = list(islice(found, MAX_PLACEMENT_QUESTIONS + 1))
    return Review(
        [boundary_question(draft, offsets, 1 + doubt) for doubt, offsets in boundaries[:MAX_BOUNDARY_QUESTIONS]]
        + placements[:MAX_PLACEMENT_QUESTIONS],
        more=len(boundaries) > MAX_BOUNDARY_QUESTIONS or len(placements) > MAX_PLACEMENT_QUESTIONS,
    )

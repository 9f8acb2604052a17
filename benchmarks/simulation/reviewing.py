"""An annotator who only answers the review, truthfully, and corrects nothing that it does not ask about."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from benchmarks.simulation.actions import recutting
from inference.agreement.differences import relations_over
from inference.corpus import Layers
from inference.graph import operations
from inference.graph.annotation import Annotation
from inference.graph.draft import Draft
from inference.graph.edits import Placement
from inference.graph.matrices import FORWARD, from_matrix, relation_codes
from inference.graph.operations import Operation
from inference.graph.order import RELATIONS
from inference.graph.questions import Question
from inference.proposing.proposer import Proposer
from inference.review.answers import give_answer
from inference.review.doubts import find_doubts


class Corrections(NamedTuple):
    cuts: int
    moves: int


class Reviewed(NamedTuple):
    needed: Corrections
    left: Corrections
    cut_questions: int
    # A question about cuts may cover both ends of a short clause.
    boundaries_asked: int
    place_questions: int
    # Of the place questions, those where no place on offer was the best, so that the annotator picked one.
    elsewhere: int


def corrections(annotation: Annotation, reference: Annotation) -> Corrections:
    """The cuts to add or remove; and once the editor has done that, the fewest segments to move."""
    draft = Draft(annotation)
    for action in recutting(annotation, reference):
        draft = operations.apply(draft, action.operation)
    same = relation_codes(draft.annotation.order) == relation_codes(reference.order)
    agreeing = nx.empty_graph(len(same))
    agreeing.add_edges_from(pair for pair in combinations(range(len(same)), 2) if same[pair])
    moves = len(same) - nx.max_weight_clique(agreeing, weight=None)[1]
    return Corrections(len(set(annotation.cuts) ^ set(reference.cuts)), moves)


def review(proposer: Proposer, start: Annotation, candidates: Sequence[int], reference: Annotation) -> Reviewed:
    """Answer the first question until there is none."""
    draft = Draft(start)
    cut_questions = boundaries = place_questions = elsewhere = 0
    while question := _first_question(proposer, draft, candidates):
        if question.boundaries:
            true_cuts = tuple(offset for offset in question.boundaries if offset in reference.cuts)
            operation = next(choice.operation for choice in question.choices if choice.cuts == true_cuts)
            cut_questions, boundaries = cut_questions + 1, boundaries + len(question.boundaries)
        else:
            operation = _true_place(draft, question, reference)
            place_questions, elsewhere = place_questions + 1, elsewhere + (operation["type"] == "move")
        draft = give_answer(proposer, draft, operation)
    needed, left = corrections(start, reference), corrections(draft.annotation, reference)
    return Reviewed(needed, left, cut_questions, boundaries, place_questions, elsewhere)


def _first_question(proposer: Proposer, draft: Draft, candidates: Sequence[int]) -> Question | None:
    """Cuts come first, so there is no need to look for doubtful places while one is open."""
    for layer in (Layers.SEGMENTS, Layers.ORDER):
        if questions := find_doubts(proposer, draft, candidates, layer).questions:
            return questions[0]
    return None


def _true_place(draft: Draft, question: Question, reference: Annotation) -> Operation:
    """Of the answers that state nothing false, the one that leaves the fewest pairs wrong. On a tie, one on offer."""
    annotation = draft.annotation
    truth = relations_over(annotation, reference)
    holders = np.array([reference.index_at(segment.start) for segment in annotation.segments])
    # The reference says nothing about two parts of one of its segments.
    judged = holders[:, None] != holders

    def faults(operation: Operation) -> tuple[bool, bool, int]:
        answered = operations.apply(draft, operation)
        stated = (answered.pins - draft.pins).fixed_relations(annotation)
        is_false = any(judged[pair] and RELATIONS[truth[pair]] != relation for pair, relation in stated.items())
        wrong = judged & (relation_codes(answered.annotation.order) != truth)
        return bool(draft.pins - answered.pins), is_false, int(wrong.sum())

    offered = [choice.operation for choice in question.choices]
    best = min(offered, key=faults)
    return min([best, *_moves(annotation, question.segments, truth)], key=faults) if any(faults(best)) else best


def _moves(annotation: Annotation, moved: Sequence[int], truth: np.ndarray) -> Iterator[Operation]:
    """What "elsewhere" allows: any one move of the editor's."""
    starts = {index: segment.start for index, segment in enumerate(annotation.segments) if segment.start not in moved}
    move = {"type": "move", "segments": list(moved), "answer": True}
    for anchor in starts.values():
        for placement in (Placement.AFTER, Placement.BEFORE, Placement.SAME_TIME, Placement.BACKGROUND):
            yield move | {"placement": placement.value, "anchor": anchor}
    # Between two segments, of which only the true neighbours are worth trying.
    subject = annotation.index_at(moved[0])
    true_edges = from_matrix(truth == FORWARD).reduction()
    for earlier in (first for first, second in true_edges if second == subject and first in starts):
        for later in (second for first, second in true_edges if first == annotation.index_at(moved[-1])):
            if later in starts and annotation.order.precedes(earlier, later):
                yield move | {"placement": "between", "anchor": starts[earlier], "until": starts[later]}


def review_summary(reviews: Sequence[Reviewed]) -> dict[str, Any]:
    """A correction counts as made if it is needed before the review and not after. New mistakes count against it."""

    def mean(values: Iterable[int]) -> float:
        return round(fmean(values), 2)

    needed = sum(sum(one.needed) for one in reviews)
    made = needed - sum(sum(one.left) for one in reviews)
    places = sum(one.place_questions for one in reviews)
    questions = places + sum(one.cut_questions for one in reviews)
    return {
        "percent_of_corrections_made": round(100 * made / needed, 1) if needed else None,
        "questions_per_correction": round(questions / made, 2) if made > 0 else None,
        "percent_of_places_elsewhere": round(100 * sum(one.elsewhere for one in reviews) / places) if places else None,
        "per_document": {
            "cuts_needed": mean(one.needed.cuts for one in reviews),
            "cuts_left": mean(one.left.cuts for one in reviews),
            "moves_needed": mean(one.needed.moves for one in reviews),
            "moves_left": mean(one.left.moves for one in reviews),
            "cut_questions": mean(one.cut_questions for one in reviews),
            "boundaries_in_them": mean(one.boundaries_asked for one in reviews),
            "place_questions": mean(one.place_questions for one in reviews),
        },
    }

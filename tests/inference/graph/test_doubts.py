import numpy as np
import pytest

from inference.graph import doubts, operations
from inference.graph.annotation import Annotation
from inference.graph.draft import Draft

TEXT = "aa bb cc dd ee"
CHAIN = Draft(Annotation.from_cuts(TEXT, [3, 6, 9], [(0, 1), (1, 2), (2, 3)]))
CUT_CHANCES = {3: 0.95, 6: 0.6, 9: 0.75, 12: 0.45}


def beliefs(**unsure):
    """Sure of reading order, but for the pairs given as p01=(forward, backward, null)."""
    probabilities = np.tile([1.0, 0, 0], (4, 4, 1))
    for name, chances in unsure.items():
        probabilities[int(name[1]), int(name[2])] = chances
    return probabilities


def test_a_boundary_is_doubted_whether_it_is_cut_or_not():
    questions = doubts.boundary_doubts(CHAIN, CUT_CHANCES)
    assert {question.offset: question.weight for question in questions} == pytest.approx({6: 0.4 * 4, 12: 0.45 * 4})
    assert [[choice.current for choice in question.choices] for question in questions] == [[True, False], [False, True]]


def test_every_answer_about_a_boundary_takes_effect_and_settles_it():
    for question in doubts.boundary_doubts(CHAIN, CUT_CHANCES):
        for choice in question.choices:
            answered = operations.apply(CHAIN, choice.operation)
            assert (question.offset in answered.annotation.cuts) == (choice.key == "y")
            assert question.offset not in [left.offset for left in doubts.boundary_doubts(answered, CUT_CHANCES)]


def test_of_two_equal_doubts_the_one_with_more_order_hanging_on_it_weighs_more():
    even = (0.5, 0.5, 0)
    questions = doubts.pair_doubts(CHAIN, beliefs(p01=even, p23=even, p02=(0.2, 0.8, 0), p03=(0.9, 0, 0.1)))
    # 0 and 2 are no neighbours, so their doubt only adds weight: 0.5 + 0.8 + 0.1 on 0, and 0.5 + 0.8 on 2.
    assert {question.segments: question.weight for question in questions} == pytest.approx({(3, 0): 0.7, (9, 6): 0.65})


def test_unordered_segments_are_doubted_where_they_stand_side_by_side():
    forked = Draft(CHAIN.annotation.with_edges([(0, 2), (1, 2)]))
    assert [question.segments for question in doubts.pair_doubts(forked, beliefs())] == [(3, 0)]


def test_every_answer_about_a_pair_takes_effect_and_settles_it():
    probabilities = beliefs(p12=(0.4, 0.3, 0.3))
    (question,) = doubts.pair_doubts(CHAIN, probabilities)
    assert question.prompt == "Does 3 start before or after 2?"
    for choice, relation in zip(question.choices, ["forward", "backward", "null"], strict=True):
        answered = operations.apply(CHAIN, choice.operation)
        assert (answered.annotation.relation(2, 1), choice.current) == (relation, choice.key == "a")
        assert (6, 3) not in [left.segments for left in doubts.pair_doubts(answered, probabilities)]

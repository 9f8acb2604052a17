import numpy as np

from inference import Proposer
from inference.graph.draft import Draft
from inference.graph.operations import apply
from inference.graph.times import parse_time
from inference.proposing.times import ProposedTimes
from inference.review.time_doubts import time_doubts
from tests.inference.graph.timed import lettered, stored

DRAFT = Draft(lettered([None, "-P3W", "P2D", None, "P9D"], central=0))


class Reader(Proposer):
    """Sure of the second segment, unsure of the third, and of another mind on the last two."""

    def cut_probabilities(self, text, candidates):
        return np.ones(len(candidates))

    def pair_probabilities(self, annotation):
        return np.tile([0.8, 0.1, 0.1], (5, 5, 1))

    def propose_times(self, draft, **calendar):
        times = [None, *map(parse_time, ["-P21D", "P2D", "P4D", "P1Y"])]
        return ProposedTimes(times, 0, [0.9, 0.9, 0.5, 0.9, 0.6], central_confidence=0.5)


def asked(draft, **options):
    questions = sorted(time_doubts(Reader(), draft, **options), key=lambda question: -question.weight)
    return [[choice.label for choice in question.choices] for question in questions]


def test_the_central_event_comes_first_then_other_readings_then_doubts():
    assert asked(DRAFT) == [
        ["1 “a”"],
        ["4 days after", "No time"],
        ["9 days after", "1 year after", "No time"],
        ["2 days after", "No time"],
    ]


def test_a_second_opinion_asks_only_where_it_is_sure_of_something_else():
    assert asked(DRAFT, only_objections=True) == [["4 days after", "No time"]]


def test_any_answer_ends_its_question():
    for question in time_doubts(Reader(), DRAFT):
        assert {len(asked(apply(DRAFT, choice.operation))) for choice in question.choices} == {3}


def test_checked_times_are_neither_asked_about_nor_proposed_anew():
    checked = apply(DRAFT, {"type": "check", "segment": 6})
    assert asked(checked) == [["9 days after", "1 year after", "No time"]]
    again = Reader().propose(DRAFT.annotation.text, candidates=[], draft=checked, keep_segments=True)
    assert stored(again.annotation) == [None, "-P3W", "P2D", None, "P1Y"]

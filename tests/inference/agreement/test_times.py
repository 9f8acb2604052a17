import pytest
from hypothesis import given, settings

from inference import Annotation
from inference.agreement.differences import common_ground
from inference.agreement.times import Match, TimeAgreement, compare_times, match, pooled_times
from inference.graph.draft import Draft
from inference.graph.times import parse_time
from inference.review.answers import give_answer
from inference.review.time_differences import time_differences, with_time_answers
from tests.inference.graph.timed import lettered, stored, timed_annotations


@pytest.mark.parametrize(
    ("one", "other", "origin", "expected"),
    [
        ("-P3W", "-P21D", None, Match.SAME),
        ("-P3W", "2014-02-24", "2014-03-17", Match.SAME),
        ("-P10Y", "2004", "2014-03-17", Match.SAME),
        ("-P1M", "-P4W", None, Match.COMPATIBLE),
        ("2014", "2014-03-17", None, Match.COMPATIBLE),
        ("-P3W", "2014-02-25", "2014-03-17", Match.COMPATIBLE),
        ("P10D", "P11D", None, Match.DIFFERENT),
        ("P1D", "P2D", "2014", Match.DIFFERENT),
        ("2014-03-17T23:14", "2014-03-17T23:15", None, Match.DIFFERENT),
        ("-P3W", "2014-02-24", None, Match.DIFFERENT),
    ],
)
def test_two_times_match_unless_one_is_surely_earlier(one, other, origin, expected):
    one, other, origin = parse_time(one), parse_time(other), origin and parse_time(origin)
    assert match(one, other, origin) == match(other, one, origin) == expected


def test_another_central_event_is_one_difference_and_not_one_for_every_distance():
    admission, operation = lettered(["-P1W", None, "P2D"], central=1), lettered(["-P9D", "-P2D", None], central=2)
    assert compare_times(admission, operation) == compare_times(operation, admission) == TimeAgreement(1, 0, 2, 0, 0, 0)


def test_only_starts_that_both_have_count_and_work_without_times_does_not():
    fine = lettered([None, "P1D", "P2D"], central=0)
    coarse = Annotation.from_cuts(fine.text, [2], times=["P0D", "P1D"], central=0)
    counted = compare_times(fine, coarse)
    assert (counted, compare_times(fine, fine.with_times())) == (TimeAgreement(1, 1, 1, 0, 0, 0), None)
    assert pooled_times([counted, None, TimeAgreement(1, 0, 0, 2, 1, 5)]).observed == 3 / 4


def start(team, earlier=None):
    return with_time_answers(Draft(common_ground(list(team.values()))), list(team.values()), earlier)


def test_an_adjudication_begins_with_the_agreed_times_and_asks_about_the_others():
    team = {
        "ann": lettered(["2014-03-17", "-P3W", "P2D", "P5D"], central=0),
        "bob": lettered(["2014-03-17", "2014-02-24", "P3D", None], central=0),
    }
    draft = start(team)
    assert (stored(draft.annotation), draft.annotation.central) == (["2014-03-17", "-P3W", None, None], 0)
    third, fourth = time_differences(draft, team)
    assert [one.label for one in third.choices] == ["As ann: 2 days after", "As bob: 3 days after", "Leave it: no time"]
    assert [(one.label, one.current) for one in fourth.choices][1:] == [("As bob: no time", True)]


def test_an_answer_outlives_new_work_only_while_the_annotators_still_differ():
    team = {"ann": lettered([None, "P1D", "P5D"], central=0), "bob": lettered([None, "P2D", "P6D"], central=0)}
    draft = start(team)
    for question in list(time_differences(draft, team)):
        draft = give_answer(None, draft, question.choices[0].operation)
    team["ann"] = lettered([None, "P1D", "P6D"], central=0)
    resumed = start(team, draft)
    assert (stored(resumed.annotation), list(time_differences(resumed, team))) == ([None, "P1D", "P6D"], [])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(timed_annotations(), timed_annotations())
def test_each_answer_is_accepted_and_the_questions_end(one, other):
    size = min(len(one.times), len(other.times))
    team = {
        name: lettered(each.times[:size], central=each.central and each.central % size)
        for name, each in (("ann", one), ("bob", other))
    }
    draft = start(team)
    for _ in range(size + 1):
        if questions := sorted(time_differences(draft, team), key=lambda question: -question.weight):
            answers = [give_answer(None, draft, choice.operation) for choice in questions[0].choices]
            draft = answers[len(questions) % len(answers)]
    assert list(time_differences(draft, team)) == []

from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from inference.agreement.differences import common_ground
from inference.corpus import Layers
from inference.graph import edits
from inference.graph.annotation import Annotation
from inference.graph.draft import Draft
from inference.graph.operations import apply
from inference.review import adjudication
from tests.inference.graph.strategies import annotations, chain_of, close, graphs, words

teams = st.lists(annotations(3), min_size=2, max_size=3).map(
    lambda work: dict(zip(["ann", "bob", "cy"], work, strict=False))
)


def open_differences(*arguments):
    return adjudication.open_differences(*arguments).questions


def start(team):
    return Draft(common_ground(list(team.values())))


def by_start(annotation):
    return {(annotation.segments[a].start, annotation.segments[b].start) for a, b in close(annotation.edges)}


def moved_to_front(annotation, segment):
    return edits.move(annotation, [segment], edits.Placement.BEFORE, 0)


@given(teams)
def test_the_start_holds_exactly_what_everyone_agrees_on(team):
    agreed = start(team).annotation
    assert set(agreed.cuts) == set.intersection(*(set(one.cuts) for one in team.values()))
    assert by_start(agreed) == set.intersection(*map(by_start, team.values()))


@given(annotations())
def test_annotators_who_agree_leave_nothing_to_settle(annotation):
    team = {"ann": annotation, "bob": annotation}
    assert start(team).annotation == annotation
    assert open_differences(start(team), team) == []


@settings(max_examples=150)
@given(teams)
def test_always_siding_with_one_annotator_gives_their_annotation(team):
    draft = start(team)
    while questions := open_differences(draft, team):
        (choice,) = (choice for choice in questions[0].choices if "bob" in choice.label)
        draft = apply(draft, choice.operation)
    assert draft.annotation == team["bob"]


@settings(max_examples=100)
@given(teams, st.randoms(use_true_random=True))
def test_any_answers_in_any_order_apply_keep_earlier_ones_and_come_to_an_end(team, rng):
    draft = start(team)
    agreed = by_start(draft.annotation)
    while questions := open_differences(draft, team):
        choices = rng.choice(questions).choices
        assert len({choice.key for choice in choices}) == len(choices) > 1
        assert sum(choice.current for choice in choices) == 1
        choice = rng.choice(choices)
        answered = apply(draft, choice.operation)
        assert choice.current == (answered.annotation == draft.annotation)
        assert answered.pins - draft.pins
        assert len(choice.releases) == len((draft.pins - answered.pins).pairs)
        assert not choice.releases or choice.operation["type"] == "merge"
        draft = answered
    assert agreed <= by_start(draft.annotation)


@given(graphs(7), graphs(7), st.randoms(use_true_random=True))
def test_answers_never_order_a_pair_that_all_left_unordered(first, second, rng):
    team = {"ann": words(7, first), "bob": words(7, second)}
    draft = start(team)
    while questions := open_differences(draft, team):
        draft = apply(draft, rng.choice(questions[0].choices).operation)
    assert set(map(frozenset, close(draft.annotation.edges))) <= set(map(frozenset, close(first) | close(second)))


def test_one_flashback_is_one_question_however_many_pairs_it_changes():
    team = {"ann": chain_of(6), "bob": moved_to_front(chain_of(6), 4)}
    (question,) = open_differences(start(team), team)
    assert (question.segments, question.weight) == ((8,), 4)
    assert [(choice.key, choice.label) for choice in question.choices] == [
        ("1", "As ann: after 4 “d”, before 6 “f”"),
        ("2", "As bob: before 1 “a”"),
        ("0", "Leave it: before 6 “f”"),
    ]
    assert [choice.edges for choice in question.choices] == [((6, 8), (8, 10)), ((8, 0),), ((8, 10),)]


def test_cuts_come_first_and_then_segments_by_the_pairs_that_they_affect():
    swapped = edits.move(chain_of(9), [6], edits.Placement.BEFORE, 5)
    team = {"ann": chain_of(9), "bob": edits.merge(moved_to_front(swapped, 3), 8)}
    asked = [(question.offset, question.segments) for question in open_differences(start(team), team)]
    assert asked == [(16, ()), (None, (6,)), (None, (12,))]


def test_accepting_a_cut_asks_no_more_if_the_new_segment_just_follows():
    team = {"ann": chain_of(4), "bob": edits.merge(chain_of(4), 2)}
    (question,) = open_differences(start(team), team)
    draft = apply(start(team), question.choices[0].operation)
    assert (draft.annotation, open_differences(draft, team)) == (chain_of(4), [])


def test_one_annotators_cut_does_not_block_anothers_placement():
    team = {"ann": words(4, [(2, 0), (0, 1), (2, 3)]), "bob": edits.merge(chain_of(4), 3)}
    draft = apply(start(team), {"type": "split", "offset": 6})
    (question,) = open_differences(draft, team)
    assert apply(draft, question.choices[1].operation).annotation == chain_of(4)


def test_an_ordinary_edit_settles_a_difference_or_overrules_everyone():
    team = {"ann": chain_of(4), "bob": moved_to_front(chain_of(4), 1)}
    draft = apply(start(team), {"type": "connect", "earlier": 2, "later": 0})
    draft = apply(draft, {"type": "move", "segments": [6], "placement": "before", "anchor": 2})
    assert open_differences(draft, team) == []


def test_each_stage_of_the_two_stage_protocol_asks_about_its_own_layer():
    team = {"ann": chain_of(3), "bob": Annotation.from_cuts("a b c", [2], [(1, 0)])}
    assert [question.offset for question in open_differences(start(team), team, Layers.SEGMENTS)] == [4]
    assert [question.offset for question in open_differences(start(team), team, Layers.ORDER)] == [None]


def test_a_long_document_gets_its_heaviest_differences_a_few_at_a_time():
    text, cuts = "a " * 500, range(0, 1000, 2)
    story = [index for index in range(500) if index % 5]
    background = [(index, story[0]) for index in range(0, 500, 5)]
    team = {
        "ann": Annotation.from_cuts(text, cuts, pairwise(range(500))),
        "bob": Annotation.from_cuts(text, cuts, [*pairwise(story), *background]),
    }
    questions, more = adjudication.open_differences(start(team), team)
    assert ([question.segments for question in questions], more) == ([(990,), (980,), (970,), (960,)], True)
    assert max(len(choice.label) for question in questions for choice in question.choices) < 80

    team["bob"] = Annotation.from_cuts(text)
    questions, more = adjudication.open_differences(start(team), team)
    assert (len(questions), more) == (30, True)

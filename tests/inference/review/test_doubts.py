import json
from dataclasses import asdict
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inference import Annotation, InputError
from inference.corpus import Layers
from inference.graph import edits
from inference.graph.draft import Draft
from inference.graph.operations import apply
from inference.proposing.imported import ImportedProposer
from inference.review import answers
from inference.review.answers import give_answer
from inference.review.doubts import find_doubts
from tests.beliefs import Believer
from tests.inference.graph.strategies import WORD_STARTS, annotations, chain_of, words

MAYBE_EARLIER, RATHER_EARLIER = (0.55, 0.44, 0.01), (0.2, 0.79, 0.01)


def doubts(proposer, draft, layers=Layers.BOTH):
    return find_doubts(proposer, draft, range(2, len(draft.annotation.text), 2), layers).questions


def flashback(*segments, chances=MAYBE_EARLIER):
    """Beliefs that some segments may be earlier than all that are read before the first of them."""
    return {(2 * other, 2 * segment): chances for segment in segments for other in range(segments[0])}


def move(segment, placement, anchor, **more):
    return {"type": "move", "segments": [2 * segment], "placement": placement, "anchor": 2 * anchor} | more


def test_a_sure_proposer_has_no_doubts():
    assert doubts(Believer(), Draft(chain_of(6))) == []


def test_a_flashback_is_one_question_and_one_answer_places_it():
    believer, draft = Believer(pairs=flashback(4)), Draft(chain_of(6))
    (question,) = doubts(believer, draft)
    assert (question.prompt, question.segments) == ("Where does 5 belong?", (8,))
    assert [(choice.label, choice.current, choice.edges) for choice in question.choices] == [
        ("After 4 “d”, before 6 “f”", True, ((6, 8), (8, 10))),
        ("After 3 “c”, before 4 “d”", False, ((4, 8), (8, 6))),
        ("After 2 “b”, before 3 “c”", False, ((2, 8), (8, 4))),
    ]
    for operation in (*(choice.operation for choice in question.choices), move(4, "before", 0)):
        assert doubts(believer, give_answer(believer, draft, operation)) == []


def test_a_run_that_moves_together_is_one_question():
    believer, draft = Believer(pairs=flashback(3, 4, chances=RATHER_EARLIER)), Draft(chain_of(6))
    question = next(question for question in doubts(believer, draft) if 6 in question.segments)
    assert (question.prompt, question.choices[1].label) == ("Where do 4 and 5 belong?", "First of all, before 1 “a”")
    answered = give_answer(believer, draft, question.choices[1].operation)
    assert answered.annotation.edges == ((0, 1), (1, 2), (2, 5), (3, 4), (4, 0))


def test_an_answer_brings_its_consequences():
    believer = Believer(pairs=flashback(3, 4))
    alone, solved = (give_answer(by, Draft(chain_of(6)), move(3, "before", 0)) for by in (None, believer))
    assert (alone.annotation.relation(4, 0), solved.annotation.relation(4, 0)) == ("backward", "forward")
    assert solved.pins == alone.pins


def test_a_new_segment_goes_where_the_proposer_would_put_it():
    believer, draft = Believer({6: 0.4}, flashback(3, chances=(0.01, 0.98, 0.01))), Draft(edits.merge(chain_of(5), 3))
    (question,) = doubts(believer, draft)
    answered = give_answer(believer, draft, question.choices[0].operation)
    assert answered.annotation == edits.move(chain_of(5), [3], edits.Placement.BEFORE, 0)


def test_both_ends_of_a_short_clause_are_one_question():
    believer, draft = Believer({4: 0.6, 6: 0.4}), Draft(edits.merge(chain_of(5), 3))
    (question,) = doubts(believer, draft)
    assert [(choice.cuts, choice.current) for choice in question.choices] == [
        ((4,), True),
        ((6,), False),
        ((4, 6), False),
        ((), False),
    ]
    for choice in question.choices:
        answered = give_answer(believer, draft, choice.operation)
        assert (answered.annotation.cuts, doubts(believer, answered)) == ((2, *choice.cuts, 8), [])


def test_a_join_says_which_pin_it_would_drop():
    believer, draft = Believer({6: 0.6}), apply(Draft(chain_of(5)), move(3, "before", 0))
    (question,) = doubts(believer, draft)
    assert [choice.releases for choice in question.choices] == [(), ("1 after 4",)]
    assert not give_answer(believer, draft, question.choices[1].operation).pins.pairs


def test_an_answer_that_goes_against_a_pin_needs_consent():
    draft = apply(Draft(chain_of(5)), move(3, "before", 1))
    with pytest.raises(InputError, match=r"That goes against what is pinned: 2 after 4\."):
        give_answer(Believer(), draft, move(1, "before", 0))
    assert give_answer(Believer(), draft, move(1, "before", 0, release=True)).annotation.relation(1, 0) == "forward"


def test_checked_text_is_not_asked_about():
    believer = Believer({4: 0.6, 10: 0.6}, flashback(1))
    assert len(doubts(believer, Draft(chain_of(6)))) == 3
    checked = apply(Draft(chain_of(6)), {"type": "check", "segment": 2})
    assert [question.offset for question in doubts(believer, checked)] == [10]


def test_an_imported_proposal_is_doubted_only_where_the_model_would_decide_otherwise():
    def asked(model):
        questions = doubts(ImportedProposer(chain_of(6), "theirs", model), Draft(chain_of(6)))
        return [(question.offset, question.segments) for question in questions]

    assert asked(Believer({2: 0.6}, flashback(4))) == asked(None) == []
    assert asked(Believer({2: 0.3}, flashback(4, chances=RATHER_EARLIER))) == [(2, ()), (None, (8,))]


@settings(max_examples=40)
@given(annotations(4), st.randoms(use_true_random=True), st.sampled_from([4, 80]))
def test_any_answers_keep_the_pins_ask_nothing_twice_and_come_to_an_end(annotation, rng, window):
    draw = np.random.default_rng(rng.getrandbits(32))
    cuts = {offset: draw.beta(0.3, 0.3) for offset in WORD_STARTS}
    believer = Believer(cuts, {pair: draw.dirichlet([0.5] * 3) for pair in combinations(WORD_STARTS, 2)})
    draft = apply(Draft(annotation), {"type": "check", "segment": rng.choice([None, annotation.cuts[0]])})
    for _ in range(2):
        segment, anchor = (start // 2 for start, _ in rng.sample(annotation.segments, 2))
        draft = apply(draft, move(segment, "before", anchor))
    checked = list(combinations(range(draft.pins.checked_segments(annotation)), 2))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(answers, "WINDOW", window)
        for layer in (Layers.SEGMENTS, Layers.ORDER):
            asked = set()
            while questions := doubts(believer, draft, layer):
                question = rng.choice(questions)
                assert asked.isdisjoint(question.segments + question.boundaries)
                asked.update(question.segments + question.boundaries)
                assert sum(choice.current for choice in question.choices) == 1
                choice = rng.choice(question.choices)
                answered = give_answer(believer, draft, choice.operation)
                assert len((draft.pins - answered.pins).pairs) == len(choice.releases)
                assert answered.pins == answered.pins.true_of(answered.annotation)
                assert all(answered.annotation.relation(*pair) == draft.annotation.relation(*pair) for pair in checked)
                draft = answered


def test_a_long_document_gets_only_its_heaviest_questions():
    story = [index for index in range(250) if index % 5]
    edges = [*pairwise(story), *((index, story[0]) for index in range(0, 250, 5))]
    draft = Draft(Annotation.from_cuts("a " * 250, range(0, 500, 2), edges))
    review = find_doubts(Believer(), draft, draft.annotation.cuts)
    assert (len(review.questions), review.more) == (10, True)
    assert len(json.dumps(list(map(asdict, review.questions)))) < 30_000


@pytest.mark.parametrize("size", [1, 2])
def test_a_document_with_no_edges_can_be_reviewed(size):
    assert len(doubts(Believer(), Draft(words(size)))) == size - 1


def test_no_consequence_of_an_answer_goes_against_the_times():
    timed = Draft(chain_of(6).with_times({0: "2013", 4: "2014"}))
    solved = give_answer(Believer(pairs=flashback(3, 4)), timed, move(3, "before", 0))
    assert solved.annotation.relation(0, 4) == "forward"

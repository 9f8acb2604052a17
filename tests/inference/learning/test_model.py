import subprocess
import sys

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from inference import Annotation, InputError, load_model
from inference.graph.draft import Draft
from inference.graph.order import Relation
from inference.graph.pins import PairPin, Pins
from inference.learning.passages import passages
from inference.proposing import proposer
from inference.text.tokens import token_spans
from tests.stories import narratives, records, reference

STORY = (
    "A 58-year-old woman was admitted to the hospital because of chest pain. "
    "Three weeks before admission, she had had a cough. "
    "Ten years earlier, her gallbladder had been removed. "
    "On examination, she was pale. "
    "On the third hospital day, she was discharged."
)


def test_an_unseen_story_is_cut_and_put_in_order():
    annotation = load_model().annotate(STORY)
    assert [annotation.segment_text(i).split()[0] for i in range(5)] == ["A", "Three", "Ten", "On", "On"]
    assert annotation.edges == ((0, 3), (1, 0), (2, 1), (3, 4))


@pytest.mark.parametrize("decoder", ["ilp", "ilp-full", "best-first", "reading-order"])
def test_two_segments_get_their_edge_from_every_decoder(decoder):
    assert load_model().propose("She fell after she fainted.", decoder=decoder).annotation.edges == ((1, 0),)


@pytest.mark.parametrize(("text", "count"), [("", 0), (" \n", 0), ("Fell.", 1), ("?", 1)])
def test_a_text_with_nothing_to_cut(text, count):
    proposal = load_model().propose(text)
    assert (len(proposal.annotation.segments), proposal.candidates, proposal.uncertainty) == (count, (), 0)


@given(st.text())
@example("She fell \ud83d. She rose.")
def test_any_text_gets_a_proposal(text):
    proposal = load_model().propose(text)
    assert set(proposal.annotation.cuts) <= set(proposal.candidates)
    assert 0 <= proposal.uncertainty <= 1


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace("'", "’").replace(' "', " “").replace('"', "”"),
    ],
)
def test_typography_changes_no_proposal(retype):
    for document in narratives()[8:16]:
        plain, typed = (load_model().annotate(text) for text in (document.text, retype(document.text)))
        assert typed.cuts == tuple(len(retype(document.text[:cut])) for cut in plain.cuts)
        assert typed.edges == plain.edges


@settings(max_examples=25)
@given(st.data())
def test_every_pin_is_honoured(data):
    starts = [start for start, _ in token_spans(STORY)[1:]]
    cuts = data.draw(st.sets(st.sampled_from(starts), min_size=1, max_size=6))
    order = data.draw(st.permutations(range(len(cuts) + 1)))
    pairs = st.lists(st.sampled_from(range(len(order))), min_size=2, max_size=2, unique=True).map(sorted)
    annotation = Annotation.from_cuts(STORY, cuts, [(order[i], order[j]) for i, j in data.draw(st.lists(pairs))])
    pins = Pins(
        frozenset(data.draw(st.sets(st.sampled_from(sorted(cuts))))),
        frozenset(data.draw(st.sets(st.sampled_from(load_model().annotate(STORY).cuts))) - cuts),
        frozenset(PairPin.of(annotation, *pair) for pair in data.draw(st.lists(pairs, max_size=3))),
    )
    assert pins.true_of(load_model().propose(STORY, draft=Draft(annotation, pins)).annotation) == pins


def test_kept_segments_are_only_ordered_even_if_cut_inside_a_word():
    annotation = Annotation.from_cuts(STORY, [3, 4, 40, len(STORY) - 1])
    pins = Pins(pairs=frozenset({PairPin(0, 3, Relation.NULL)}))
    proposed = load_model().propose(STORY, draft=Draft(annotation, pins), keep_segments=True).annotation
    assert proposed.segments == annotation.segments
    assert proposed.edges
    assert proposed.relation(0, 1) == Relation.NULL


def test_only_stored_candidates_are_cut():
    last = STORY.index("On the third")
    assert load_model().propose(STORY, candidates=[last]).annotation.cuts == (last,)
    assert load_model().propose(STORY, candidates=[]).annotation.cuts == ()


def test_cut_probabilities_follow_the_order_asked():
    first, unlikely, likely = 0, STORY.index("hospital"), STORY.index("Three")
    chances = load_model().cut_probabilities(STORY, [likely, first, unlikely])
    assert chances[0] > 0.5 > chances[2] > chances[1] == 0


def test_pair_probabilities_fill_the_upper_triangle():
    totals = load_model().pair_probabilities(reference(records()[0])).sum(axis=2)
    assert totals == pytest.approx(np.triu(np.ones_like(totals), 1), abs=1e-5)


def test_a_long_document_is_ordered_in_passages_that_an_edit_leaves_alone():
    text = "\n\n".join(document.text for document in records()[:8])
    annotation = load_model().annotate(text)
    before, after = (
        {(p.text, p.cuts) for p in passages(a)} for a in (annotation, Annotation.from_cuts(text, annotation.cuts[1:]))
    )
    assert len(before) > 1
    assert max(len(cuts) for _, cuts in before) < 100
    assert len(after - before) == 1
    assert annotation.relation(0, len(annotation.segments) - 1) == Relation.FORWARD


def test_no_more_segments_than_the_limit_are_proposed(monkeypatch):
    monkeypatch.setattr(proposer, "MAX_SEGMENTS", 3)
    assert len(load_model().annotate(STORY).segments) == 3


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"text": b"She fell."}, "must be a string"),
        ({"text": "a" * 500_001}, "the limit is 500,000"),
        ({"text": STORY, "keep_segments": True}, "needs a draft"),
        ({"text": STORY, "draft": Draft(Annotation.from_cuts("Other."))}, "another text"),
        ({"text": STORY, "decoder": "magic"}, "unknown decoder"),
    ],
)
def test_a_bad_request_says_why(request_, message):
    with pytest.raises(InputError, match=message):
        load_model().propose(**request_)


def test_proposing_imports_no_training_library():
    script = f"import sys, inference; inference.load_model().annotate({STORY!r}); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "numpy" in modules
    assert not {"sklearn", "scipy", "nltk", "django", "torch"}.intersection(modules)

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inference import Annotation, InputError, Proposer, load_model
from inference.graph.draft import Draft
from inference.graph.operations import apply
from inference.graph.pins import Pins
from inference.proposing.imported import ImportedProposer
from tests.inference.graph.strategies import TEXT, WORD_STARTS, annotations, chain_of, words


class Fixed(Proposer):
    def __init__(self, cuts, pairs):
        self.cuts, self.pairs = cuts, pairs

    def cut_probabilities(self, text, candidates):
        return self.cuts

    def pair_probabilities(self, annotation):
        return self.pairs


def propose_again(proposer, draft):
    return proposer.propose(draft.annotation.text, candidates=WORD_STARTS, draft=draft).annotation


def has_no_lone_segment(annotation):
    return len({segment for edge in annotation.edges for segment in edge}) == len(annotation.segments)


@pytest.mark.parametrize(
    ("cuts", "pairs", "message"),
    [
        ([0.9], None, r"cut_probabilities must give an array of shape \(2,\), not \(1,\)"),
        (["yes", "no"], None, "cut_probabilities must give an array of numbers"),
        ([0.9, np.nan], None, "cut_probabilities must give numbers from 0 to 1"),
        ([0.9, 0.9], np.full((3, 3, 3), -2.0), "pair_probabilities must give numbers from 0 to 1, not from -2"),
    ],
)
def test_numbers_that_are_no_probabilities_are_refused(cuts, pairs, message):
    with pytest.raises(InputError, match=message):
        Fixed(cuts, pairs).propose("a b c", candidates=[2, 4])


@settings(max_examples=25)
@given(annotations(2).filter(has_no_lone_segment))
def test_an_imported_proposal_is_kept_whatever_the_second_opinion(imported):
    other = ImportedProposer(Annotation.from_cuts(TEXT, [2], [(1, 0)]), "other")
    assert propose_again(ImportedProposer(imported, "theirs", other), Draft(imported)) == imported


@settings(max_examples=25)
@given(st.permutations(range(7)), st.sampled_from(["after", "before", "same_time", "background"]))
def test_proposing_again_leaves_a_moved_segment_where_it_was_put(segments, placement):
    move = {"type": "move", "segments": [2 * segments[0]], "placement": placement, "anchor": 2 * segments[1]}
    moved = apply(Draft(chain_of(7)), move)
    assert propose_again(ImportedProposer(chain_of(7), "theirs"), moved) == moved.annotation


def test_the_second_opinion_orders_the_halves_of_an_imported_segment():
    imported = Annotation.from_cuts("a b c d", [2, 6], [(0, 1), (1, 2)])
    backwards = ImportedProposer(words(4, [(3, 2), (2, 1), (1, 0)]), "backwards")
    cut = apply(Draft(imported), {"type": "split", "offset": 4})
    assert propose_again(ImportedProposer(imported, "theirs", backwards), cut).edges == ((0, 2), (1, 3), (2, 1))


def test_an_imported_proposal_serves_no_other_text():
    with pytest.raises(InputError, match="the proposal of theirs belongs to another text"):
        ImportedProposer(chain_of(3), "theirs").annotate("x y z")


@settings(max_examples=25)
@given(annotations(3), annotations(), st.data())
def test_checked_text_keeps_its_cuts_and_its_order(mine, proposed, data):
    count = data.draw(st.integers(1, len(mine.segments)))
    checked = apply(Draft(mine), {"type": "check", "segment": mine.segments[count - 1].start})
    result = propose_again(ImportedProposer(proposed, "theirs"), checked)
    assert result.segments[:count] == mine.segments[:count]
    assert all(result.relation(a, b) == mine.relation(a, b) for b in range(count) for a in range(b))


def test_the_default_model_knows_only_english():
    assert load_model().knows_language("She was admitted on Monday, and went home two days later.")
    assert not load_model().knows_language("La paciente ingresó el lunes y fue dada de alta dos días después.")


def test_proposing_again_keeps_imported_times_but_for_those_that_a_person_gave():
    imported = Annotation.from_cuts("a b c", [2, 4], [(0, 1), (1, 2)], times=["2014", "P1D", "P2D"], central=0)
    mine = Draft(imported.with_times(["2014", "P1D", "P3D"], 0), Pins.from_json({"times": [[4, "P3D"]]}))
    assert propose_again(ImportedProposer(imported, "theirs"), mine) == mine.annotation

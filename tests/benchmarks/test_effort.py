from hypothesis import given, settings

from benchmarks.effort import Effort, simulate
from benchmarks.simulation import label_studio
from benchmarks.simulation.reviewing import Corrections, corrections, review, review_summary
from inference.graph import edits
from inference.graph.annotation import Annotation
from tests.beliefs import Believer
from tests.inference.graph.strategies import annotations, chain_of, words


@settings(max_examples=15)
@given(annotations(4), annotations(4))
def test_any_reference_is_reached_from_any_start(start, reference):
    assert simulate(start, reference).reached


def test_a_flashback_is_one_drag():
    assert simulate(chain_of(5), edits.move(chain_of(5), [3], edits.Placement.BEFORE, 0)) == Effort(True, 0, 1, 1)


def test_moving_a_run_costs_its_selection_too():
    reference = edits.move(chain_of(8), [4, 5, 6, 7], edits.Placement.BEFORE, 0)
    assert simulate(chain_of(8), reference) == Effort(True, 0, 1, 3)


def test_each_cut_is_a_click_and_a_run_of_joins_is_a_selection_and_a_key():
    whole = Annotation.from_cuts(words(5).text)
    assert simulate(whole, chain_of(5)) == Effort(True, 4, 4, 4)
    assert simulate(chain_of(5), whole) == Effort(True, 1, 1, 3)


def test_corrections_are_the_wrong_cuts_and_then_the_fewest_moves():
    reference = edits.move(chain_of(6), [4], edits.Placement.BEFORE, 0)
    assert corrections(edits.merge(chain_of(6), 1), reference) == Corrections(cuts=1, moves=1)


def test_the_reviewer_corrects_what_is_asked_about_and_nothing_else():
    reference = edits.merge(edits.merge(edits.move(chain_of(8), [3], edits.Placement.BEFORE, 0), 7), 5)
    believer = Believer(cuts={2: 0.6, 14: 0.6}, pairs={(earlier, 6): (0.55, 0.44, 0.01) for earlier in (0, 2, 4)})
    reviewed = review(believer, chain_of(8), range(2, 15, 2), reference)
    assert (reviewed.needed, reviewed.left) == (Corrections(2, 1), Corrections(1, 0))
    summary = review_summary([reviewed])
    assert (summary["percent_of_corrections_made"], summary["questions_per_correction"]) == (66.7, 1.5)


def test_label_studio_is_charged_only_for_what_the_proposal_has_wrong():
    chain = chain_of(8)
    assert (label_studio.from_blank(chain), label_studio.from_proposal(chain, chain)) == (8 + 3 * 7, 0)
    # 3 → 4 is deleted, and 4 → 1 and 3 → 5 are drawn. 4 → 5 is still true.
    assert label_studio.from_proposal(chain, edits.move(chain, [3], edits.Placement.BEFORE, 0)) == 1 + 2 * 3
    # The last region is shortened, and a new one is drawn with a relation to it.
    assert label_studio.from_proposal(edits.merge(chain, 7), chain) == 1 + 1 + 3
    assert label_studio.from_proposal(words(2, [(1, 0)]), chain_of(2)) == 1


@settings(max_examples=15)
@given(annotations(4), annotations(4))
def test_a_proposal_never_counts_against_label_studio(proposal, reference):
    assert 0 <= label_studio.from_proposal(proposal, reference) <= label_studio.from_blank(reference)

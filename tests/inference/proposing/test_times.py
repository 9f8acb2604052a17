from itertools import accumulate

import pytest

from inference import Annotation, InputError, load_model
from inference.graph.chronology import contradictions
from inference.graph.draft import Draft
from inference.graph.order import Relation
from inference.graph.pins import PairPin, Pins, TimePin
from inference.graph.times import parse_time
from inference.proposing.imported import ImportedProposer
from inference.proposing.times import ProposedTimes
from tests.beliefs import Believer

SEGMENTS = Annotation.from_cuts("a b c d", [2, 4, 6])
CHAIN = ((0, 1), (1, 2), (2, 3))


class Timer(Believer):
    """Sure of reading order, whatever its times say."""

    def __init__(self, times, confidence, central=None, central_confidence=1.0):
        super().__init__()
        self.proposed = ProposedTimes(times, central, [confidence] * len(times), central_confidence)

    def propose_times(self, draft, *, written=None, day_first=False):
        return self.proposed


def ordered(proposer, annotation=SEGMENTS, pins=None, **options):
    draft = Draft(annotation, pins or Pins())
    return proposer.propose(annotation.text, draft=draft, keep_segments=True, **options).annotation


def cut(*parts):
    return Annotation.from_cuts("".join(parts), accumulate(map(len, parts)))


@pytest.mark.parametrize("decoder", ["ilp", "best-first", "reading-order"])
def test_segments_whose_sure_times_differ_come_in_that_order(decoder):
    proposal = ordered(Timer(["2014", None, None, "2012"], 0.9), decoder=decoder)
    assert proposal.order.precedes(3, 0)
    assert proposal.times == (parse_time("2014"), None, None, parse_time("2012"))


def test_an_unsure_time_that_loses_the_vote_is_left_out():
    proposal = ordered(Timer(["2014", None, None, "2012"], 0.3))
    assert (proposal.edges, list(contradictions(proposal)), sum(map(bool, proposal.times))) == (CHAIN, [], 1)


def test_unsure_times_win_where_little_speaks_against_them():
    assert ordered(Timer(["2014", "2012", None, None], 0.6)).edges == ((0, 2), (1, 0), (2, 3))


@pytest.mark.parametrize(("confidence", "is_moved"), [(0.9, True), (0.3, False)])
def test_a_distance_is_only_as_sure_of_its_side_as_the_central_event_is(confidence, is_moved):
    assert ordered(Timer([None, None, None, "-P3W"], 0.9, 0, confidence)).order.precedes(3, 0) == is_moved


@pytest.mark.parametrize("relation", [Relation.FORWARD, Relation.NULL])
def test_a_pinned_pair_outweighs_sure_times_and_the_other_times_still_count(relation):
    drawn = SEGMENTS.with_edges([(0, 1)] if relation == Relation.FORWARD else [])
    pins = Pins(pairs=frozenset({PairPin(0, 2, relation)}))
    proposal = ordered(Timer(["2014", "2013", "2012", None], 0.9), drawn, pins)
    assert (proposal.relation(0, 1), proposal.order.precedes(2, 0), proposal.order.precedes(2, 1)) == (relation, 1, 1)


def test_a_pinned_time_replaces_the_proposed_one_and_orders_its_segment():
    pins = Pins(times=frozenset({TimePin(6, parse_time("2001"))}))
    proposal = ordered(Timer(["2014", None, None, "2015"], 0.9), SEGMENTS.with_times({3: "2001"}), pins)
    assert (str(proposal.times[3]), proposal.order.precedes(3, 0)) == ("2001", True)


def test_without_times_none_is_proposed_and_the_order_is_the_same():
    timer = Timer(["2014", None, None, "2012"], 0.9, 0)
    assert ordered(timer, times=False) == ordered(timer).with_times()


def test_a_proposer_can_keep_its_times_out_of_its_order(monkeypatch):
    monkeypatch.setattr(Timer, "orders_by_times", False)
    proposal = ordered(Timer(["2014", None, None, "2012"], 0.9))
    assert (proposal.edges, sum(map(bool, proposal.times))) == (CHAIN, 2)


def test_a_proposer_must_give_a_confidence_for_each_segment():
    timer = Timer([None] * 4, 0.9)
    timer.proposed = timer.proposed._replace(confidences=[1])
    with pytest.raises(InputError, match="each of 4 segments"):
        ordered(timer)


def test_a_documents_date_must_be_a_date():
    with pytest.raises(InputError, match="written must be a date"):
        ordered(Believer(), written="2025-09-02")


def test_an_imported_order_stands_against_its_own_times():
    given = SEGMENTS.with_edges(CHAIN).with_times(["2014", None, None, "2012"])
    assert ImportedProposer(given, "theirs").annotate(given.text) == given


def test_the_model_orders_shifted_years_and_ignores_the_drafts_unpinned_times():
    told = cut(
        "He had a stent placed on [**2147-3-2**]. ",
        "His gallbladder was removed on [**2131-6-9**]. ",
        "He had a stroke on [**2150-5-1**]. ",
        "His knee was replaced on [**2140-7-8**].",
    )
    proposal = ordered(load_model(), told.with_times(["1999"] * 4, 2))
    assert proposal.edges == ((0, 2), (1, 3), (3, 0))
    assert list(map(str, proposal.times)) == ["2147-03-02", "2131-06-09", "2150-05-01", "2140-07-08"]


def test_the_model_keeps_the_central_event_from_which_a_pinned_distance_counts():
    told = cut("A man was admitted to our hospital. ", "He fell. ", "He went home.").with_times({2: "P3D"}, 1)
    pins = Pins(times=frozenset({TimePin.of(told, 2)}))
    assert ordered(load_model(), told, pins).central == 1
    assert ordered(load_model(), told).central == 0

from itertools import permutations

import pytest
from hypothesis import given

from inference import Annotation, InputError
from inference.graph.chronology import contradictions, time_order
from inference.graph.draft import Draft
from inference.graph.operations import apply
from inference.graph.pins import TimePin
from inference.graph.time_edits import follow_words, order_by_times
from inference.graph.times import parse_time
from tests.inference.graph.timed import lettered, stored, timed_annotations


def edited(annotation, *operations):
    return apply(Draft(annotation), {"type": "group", "operations": list(operations)})


def time(start, value):
    return {"type": "time", "segment": start, "time": value}


@pytest.mark.parametrize(
    ("central", "earlier", "later", "ordered"),
    [
        (None, "-P1Y", "-P6M", True),
        (None, "-P1W", "-P5D", True),
        (None, "-P1M", "-P4W", False),
        (None, "P0D", "PT6H", False),
        (None, "2014", "2014-03", False),
        (None, "2014-03-17T23:14", "2014-03-17T23:15", True),
        (None, "2013", "P1D", False),
        ("2014-03-17", "2014-03-17", "P1D", True),
        ("2014-03-17", "-P3W", "2014-02-24", False),
        ("2014-03-17T23:14", "P0D", "PT6H", True),
        ("2014-03-17T23:14", "PT6H", "P1D", False),
    ],
)
def test_two_times_are_ordered_only_if_they_surely_differ(central, earlier, later, ordered):
    order = time_order(lettered([central, earlier, later], central=0))
    assert (order.precedes(1, 2), order.precedes(2, 1)) == (ordered, False)


def test_a_time_is_pinned_as_last_typed_and_so_is_its_removal():
    draft = edited(lettered([None, "P1D", None]), time(0, "2014"), time(0, "2015"), time(2, None))
    assert stored(draft.annotation) == ["2015", None, None]
    assert draft.pins.times == {TimePin(0, parse_time("2015")), TimePin(2, None)}
    assert apply(draft, {"type": "release", "segment": 0}).pins.times == {TimePin(2, None)}


@pytest.mark.parametrize("operation", [time(0, "-P3W"), time(2, "soon"), time(2, 3), {"type": "time", "segment": 2}])
def test_a_bad_time_or_a_distance_on_the_central_event_is_refused(operation):
    with pytest.raises(InputError):
        edited(lettered([None, None], central=0), operation)


def test_a_new_central_event_recounts_every_distance_and_keeps_its_pin():
    draft = edited(lettered(["2014-03-17", "P2D", None], central=0), time(4, "-P1W"), {"type": "central", "segment": 2})
    assert (stored(draft.annotation), draft.annotation.central) == (["2014-03-17", "2014-03-19", "-P9D"], 1)
    assert (draft.pins.times, draft.pins.central) == ({TimePin(4, parse_time("-P9D"))}, 2)


def test_a_join_carries_the_second_halfs_time_and_centre_with_their_pins():
    merge = {"type": "merge", "offset": 2}
    draft = edited(lettered([None, None, None]), {"type": "central", "segment": 2}, time(2, "2014"), merge)
    assert (stored(draft.annotation), draft.annotation.central) == (["2014", None], 0)
    assert (draft.pins.times, draft.pins.central) == ({TimePin(0, parse_time("2014"))}, 0)


def test_after_a_cut_a_pinned_time_goes_with_the_words_that_give_it():
    whole = edited(Annotation.from_cuts("Cough for 3 weeks."), time(0, "-P3W"))
    cut = follow_words(whole, apply(whole, {"type": "split", "offset": 6}), lambda words: "weeks" in words)
    assert (stored(cut.annotation), cut.pins.times) == ([None, "-P3W"], {TimePin(6, parse_time("-P3W"))})


def test_ordering_by_times_moves_a_late_entry_and_keeps_the_untimed_in_place():
    clock = [f"2019-11-08T{at}" if at else None for at in ("23:00", "23:30", None, "23:50", "23:10")]
    draft = edited(lettered(clock, [(0, 1), (1, 2), (2, 3), (3, 4)]), {"type": "order_by_times"})
    assert draft.annotation.edges == ((0, 4), (1, 2), (2, 3), (4, 1))
    assert [pin[:2] for pin in draft.pins.pairs] == [(2, 8)]


@given(timed_annotations())
def test_ordering_by_times_ends_every_contradiction_and_a_second_time_changes_nothing(annotation):
    ordered = order_by_times(annotation)
    assert set(time_order(annotation).closure()) <= set(ordered.order.closure())
    assert order_by_times(ordered) == ordered


@given(timed_annotations())
def test_a_contradiction_is_reported_exactly_when_the_graph_reverses_two_times(annotation):
    by_time, pairs = time_order(annotation), permutations(range(len(annotation.segments)), 2)
    reversed_pairs = {(a, b) for a, b in pairs if annotation.order.precedes(a, b) and by_time.precedes(b, a)}
    reported = set(contradictions(annotation))
    assert reported <= reversed_pairs
    assert bool(reported) == bool(reversed_pairs)

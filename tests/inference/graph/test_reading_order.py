from itertools import combinations, pairwise

from hypothesis import given

from inference.graph.order import Order
from inference.graph.reading_order import departures, main_line, runs
from tests.inference.graph.strategies import annotations, close


@given(annotations())
def test_the_main_line_is_the_first_of_the_longest_chains_in_reading_order(annotation):
    size, ordered = len(annotation.segments), close(annotation.edges)
    choices = (choice for length in range(size, 0, -1) for choice in combinations(range(size), length))
    assert tuple(main_line(annotation.order)) == next(one for one in choices if set(pairwise(one)) <= ordered)


def test_a_flashback_a_plan_and_an_aside_depart_and_a_segment_without_edges_does_not():
    edges = [(2, 0), (0, 1), (1, 4), (4, 6), (1, 5), (5, 6), (6, 7), (7, 3)]
    assert departures(Order.from_edges(9, edges)) == {2: "before", 3: "after", 5: "beside"}


@given(annotations())
def test_folding_hides_no_branch_and_no_departure(annotation):
    departing = departures(annotation.order)
    found = runs(len(annotation.segments), annotation.edges, departing)
    assert sorted(segment for run in found for segment in run) == list(range(len(annotation.segments)))
    for earlier, later in (step for run in found for step in pairwise(run)):
        assert [edge for edge in annotation.edges if edge[0] == earlier or edge[1] == later] == [(earlier, later)]
        assert earlier < later
        assert departing.get(earlier) == departing.get(later)

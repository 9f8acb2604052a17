from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.graph import layout
from inference.graph.order import Order


@st.composite
def graphs(draw):
    ranking = draw(st.permutations(range(draw(st.integers(2, 14)))))
    edges = draw(st.lists(st.sampled_from(list(combinations(ranking, 2))), max_size=25))
    return len(ranking), Order.from_edges(len(ranking), edges).reduction()


def assert_readable(size, edges):
    drawn = layout.lay_out(size, edges)
    for (x, y), (other_x, other_y) in combinations(drawn.nodes, 2):
        assert abs(x - other_x) >= layout.NODE_WIDTH or abs(y - other_y) >= layout.NODE_HEIGHT
    for (earlier, later), points in zip(edges, drawn.edges, strict=True):
        assert drawn.nodes[earlier][1] < drawn.nodes[later][1]
        assert len(points) % 3 == 1
        for (x, y), (end_x, end_y) in ((drawn.nodes[earlier], points[0]), (drawn.nodes[later], points[-1])):
            assert abs(x - end_x) <= layout.NODE_WIDTH / 2 + 2
            assert abs(y - end_y) <= layout.NODE_HEIGHT / 2 + 2


@given(graphs())
def test_nodes_keep_apart_and_edges_run_down_from_node_to_node(graph):
    assert_readable(*graph)


def test_a_chain_is_a_straight_line_with_loose_segments_below():
    nodes = layout.lay_out(4, ((1, 2), (3, 1))).nodes
    assert {x for x, _ in nodes} == {0}
    assert sorted(range(4), key=lambda segment: nodes[segment][1]) == [3, 1, 2, 0]


def test_much_background_to_one_event_is_folded_into_short_rows():
    nodes = layout.lay_out(9, tuple((segment, 0) for segment in range(1, 9))).nodes
    assert len({y for _, y in nodes}) == 5


def test_a_graph_too_big_for_graphviz_is_still_laid_out(monkeypatch):
    monkeypatch.setattr(layout, "run_dot", lambda *arguments: pytest.fail("Graphviz was asked"))
    long_edges = [(segment, 199) for segment in range(200, 260)]
    assert_readable(260, (*pairwise(range(200)), *long_edges))

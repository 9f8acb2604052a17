from itertools import pairwise

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.errors import CycleError, InputError
from inference.graph.annotation import Annotation
from inference.graph.matrices import from_matrix, relation_codes, to_matrix
from inference.graph.order import RELATIONS, Order
from inference.limits import MAX_SEGMENTS
from tests.inference.graph.strategies import close, graphs, relation_in, words


@given(graphs(12))
def test_closure_and_reduction_match_networkx(edges):
    order = Order.from_edges(12, edges)
    assert order.closure() == sorted(close(edges))
    assert list(order.reduction()) == sorted(nx.transitive_reduction(nx.DiGraph(edges)).edges)


@given(graphs(11))
def test_matrices_say_what_the_closure_says(edges):
    order, closure = Order.from_edges(11, edges), close(edges)
    codes = relation_codes(order)
    assert all(RELATIONS[codes[i, j]] == relation_in(closure, i, j) for i in range(11) for j in range(11))
    assert from_matrix(to_matrix(order)) == order


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=9))
def test_exactly_the_cyclic_graphs_are_refused_and_with_a_real_cycle(edges):
    if nx.is_directed_acyclic_graph(nx.DiGraph(edges)):
        assert close(words(6, edges).edges) == close(edges)
        return
    with pytest.raises(CycleError) as refusal:
        words(6, edges)
    assert set(pairwise([*refusal.value.path, refusal.value.path[0]])) <= set(edges)


def test_implied_and_repeated_edges_make_no_difference():
    assert len({words(3, [(0, 1), (1, 2)]), words(3, [(1, 2), (0, 2), (0, 1), (0, 1)])}) == 1


@given(st.text(" \n\u00a0\u2003a\u0301語😀", max_size=12), st.sets(st.integers(0, 12)))
def test_any_cuts_tile_the_text(text, cuts):
    annotation = Annotation.from_cuts(text, {cut for cut in cuts if cut <= len(text)})
    pieces = [annotation.segment_text(index) for index in range(len(annotation.segments))]
    assert all(piece and piece == piece.strip() for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


@pytest.mark.parametrize("cut", [-2, 6])
def test_a_cut_outside_the_text_is_refused(cut):
    with pytest.raises(InputError, match=f"cut at {cut} is outside the text"):
        Annotation.from_cuts("ab cd", [cut])


@pytest.mark.parametrize(
    ("segments", "edges", "message"),
    [
        ([(0, 2)], [], "characters 3 to 5 are in no segment"),
        ([(3, 5)], [], "characters 0 to 2 are in no segment"),
        ([(0, 5), (3, 5)], [], "segment 1 .* overlaps"),
        ([(0, 3), (3, 5)], [], "segment 0 .* white space"),
        ([(0, 2), (3, 9)], [], "outside the text"),
        ([(0, 0)], [], "is empty"),
        ([(0, 2.5), (3, 5)], [], "segments must be pairs of whole numbers"),
        ([(0, 2, 5)], [], "segments must be pairs of whole numbers"),
        ([(0, 2), (3, 5)], [("0", "1")], "edges must be pairs of whole numbers"),
        ([(0, 2), (3, 5)], [(0, 2)], "missing segment"),
        ([(0, 2), (3, 5)], [(-1, 0)], "missing segment"),
        ([(0, 2), (3, 5)], [(1, 1)], "cycle"),
    ],
)
def test_an_annotation_cannot_be_built_invalid(segments, edges, message):
    with pytest.raises(InputError, match=message):
        Annotation("ab cd", segments, edges)


def test_the_longest_chain_closes_either_way_and_a_longer_one_is_refused():
    text = "a" * MAX_SEGMENTS
    backwards = [(index + 1, index) for index in range(MAX_SEGMENTS - 1)]
    for edges in (backwards, [edge[::-1] for edge in backwards]):
        assert list(Annotation.from_cuts(text, range(MAX_SEGMENTS), edges).edges) == edges
    with pytest.raises(InputError, match="the limit is"):
        Annotation.from_cuts(text + "a", range(MAX_SEGMENTS + 1))


def test_the_networkx_graph_keeps_lone_segments_and_their_text():
    annotation = words(4, [(0, 1), (1, 2)])
    assert annotation.to_networkx().nodes[3] == {"start": 6, "end": 7, "text": "d"}
    assert sorted(annotation.to_networkx(closure=True).edges) == [(0, 1), (0, 2), (1, 2)]

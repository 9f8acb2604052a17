from itertools import combinations, pairwise, product

import networkx as nx
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from inference.errors import CycleError, InputError
from inference.graph import edits
from inference.graph.edits import Placement
from inference.graph.order import Relation
from tests.inference.graph.strategies import WORD_STARTS, annotations, chain_of, close, relation_in, words


def some(data, annotation, at_least, at_most=None):
    shuffled = data.draw(st.permutations(range(len(annotation.segments))))
    return shuffled[: data.draw(st.integers(at_least, at_most or at_least))]


def by_start(annotation):
    return {(annotation.segments[a].start, annotation.segments[b].start) for a, b in close(annotation.edges)}


@given(annotations(), st.sampled_from(WORD_STARTS[1:]))
def test_the_second_half_of_a_split_follows_the_first_and_takes_its_successors(annotation, offset):
    assume(offset not in annotation.cuts)
    first, before = max(start for start, _ in annotation.segments if start < offset), by_start(annotation)
    result = edits.split(annotation, offset)
    assert set(result.cuts) == {*annotation.cuts, offset}
    assert by_start(result) == close([*before, (first, offset), *((offset, b) for a, b in before if a == first)])
    assert edits.merge(result, result.index_at(offset)) == annotation


@given(annotations(2), st.data())
def test_merge_keeps_the_place_of_the_first_and_all_other_order(annotation, data):
    cut = data.draw(st.sampled_from(annotation.cuts))
    result = edits.merge(annotation, annotation.index_at(cut))
    assert set(result.cuts) == set(annotation.cuts) - {cut}
    assert by_start(result) == {pair for pair in by_start(annotation) if cut not in pair}


@given(annotations(2), st.data())
def test_connect_adds_an_edge_or_shows_a_shortest_path_that_forbids_it(annotation, data):
    earlier, later = some(data, annotation, 2)
    if (later, earlier) not in close(annotation.edges):
        assert close(edits.connect(annotation, earlier, later).edges) == close([*annotation.edges, (earlier, later)])
        return
    with pytest.raises(CycleError) as refusal:
        edits.connect(annotation, earlier, later)
    assert refusal.value.path in nx.all_shortest_paths(nx.DiGraph(annotation.edges), later, earlier)


@given(annotations(3))
def test_disconnect_loses_what_only_the_edge_implied_and_unorder_only_the_edge(annotation):
    for edge in annotation.edges:
        assert close(edits.disconnect(annotation, *edge).edges) == close(set(annotation.edges) - {edge})
        assert close(edits.unorder(annotation, *edge).edges) == close(annotation.edges) - {edge}


@given(annotations(3), st.sampled_from(Relation), st.data())
def test_relate_reaches_any_relation_and_only_the_subject_loses_order(annotation, relation, data):
    subject, other = some(data, annotation, 2)
    after = close(edits.relate(annotation, subject, other, relation).edges)
    assert relation_in(after, subject, other) == relation
    assert all(subject in pair for pair in close(annotation.edges) - after)


@pytest.mark.parametrize("placement", Placement)
@given(annotations(5), st.data())
def test_move_follows_the_placement_table(placement, annotation, data):
    anchor, until, *moved = some(data, annotation, 3, 5)
    before = close(annotation.edges)
    if (until, anchor) in before:
        anchor, until = until, anchor
    assume(placement != Placement.BETWEEN or (anchor, until) in before)
    kept = {(a, b) for a, b in before if (a in moved) == (b in moved)}
    predecessors, successors = [a for a, b in kept if b == anchor], [b for a, b in kept if a == anchor]
    earlier, later = {
        "after": ([anchor], successors),
        "before": (predecessors, [anchor]),
        "same_time": (predecessors, successors),
        "between": ([anchor], [until]),
        "background": ([], [anchor]),
    }[placement]
    result = edits.move(annotation, moved, placement, anchor, until if placement == Placement.BETWEEN else None)
    after = close(result.edges)
    assert after == close([*kept, *product(earlier, moved), *product(moved, later)])
    assert {(a, b) for a, b in after if (a in moved) == (b in moved)} == kept


@pytest.mark.parametrize(
    ("placement", "anchors", "expected"),
    [
        ("after", [0], [(0, 3), (1, 2), (3, 1)]),
        ("before", [0], [(0, 1), (1, 2), (3, 0)]),
        ("same_time", [1], [(0, 1), (0, 3), (1, 2), (3, 2)]),
        ("between", [0, 2], [(0, 1), (0, 3), (1, 2), (3, 2)]),
        ("background", [2], [(0, 1), (1, 2), (3, 2)]),
    ],
)
def test_moving_the_end_of_a_chain(placement, anchors, expected):
    assert list(edits.move(chain_of(4), [3], Placement(placement), *anchors).edges) == expected


@given(annotations(4), st.data())
def test_chain_orders_a_selection_as_read_and_the_others_lose_no_order(annotation, data):
    chosen = sorted(some(data, annotation, 2, 6))
    after = close(edits.chain(annotation, chosen).edges)
    assert set(combinations(chosen, 2)) <= after
    assert all(set(pair) & set(chosen) for pair in close(annotation.edges) - after)


@given(annotations(4), st.data())
def test_chain_is_a_move_or_an_edge_for_each_pair_in_turn(annotation, data):
    chosen, expected = sorted(some(data, annotation, 2, 8)), annotation
    for first, second in pairwise(chosen):
        if expected.order.precedes(second, first):
            expected = edits.move(expected, [second], Placement.AFTER, first)
        else:
            expected = edits.connect(expected, first, second)
    assert edits.chain(annotation, chosen) == expected


def test_chaining_everything_gives_the_reading_order():
    assert edits.chain(words(4, [(3, 0), (2, 1)]), range(4)).edges == tuple(pairwise(range(4)))


@pytest.mark.parametrize(
    ("edit", "arguments", "message"),
    [
        (edits.split, [1], "No word starts"),
        (edits.split, [99], "No word starts"),
        (edits.split, [2], "Segment 2 already starts"),
        (edits.merge, [0], "nothing before it"),
        (edits.connect, [1, 1], "before itself"),
        (edits.connect, [2, 0], r"1 already comes before 3 \(1 → 2 → 3\)"),
        (edits.disconnect, [0, 2], "No edge is drawn from 1 to 3"),
        (edits.unorder, [1, 0], "No edge is drawn"),
        (edits.relate, [1, 1, Relation.NULL], "against itself"),
        (edits.move, [[0, 1], Placement.AFTER, 1], "relative to itself"),
        (edits.move, [[1], Placement.BETWEEN, 2, 0], "first must come before"),
        (edits.move, [[1], Placement.BETWEEN, 0], "first must come before"),
    ],
)
def test_impossible_edits_say_why(edit, arguments, message):
    with pytest.raises(InputError, match=message):
        edit(chain_of(3), *arguments)

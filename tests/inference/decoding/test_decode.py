from functools import cache
from itertools import combinations, permutations, product

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inference.decoding import METHODS, decode, greedy, lazy_program, relaxation
from inference.errors import InputError
from inference.graph.order import Relation

FORWARD, BACKWARD, NULL = range(3)
QUICK = ["ilp", "best-first", "reading-order"]


@cache
def every_order(size):
    """All strict partial orders, one row of relations each, found by trying every labelling of the pairs."""
    pairs = list(combinations(range(size), 2))
    labels = np.array(list(product(range(3), repeat=len(pairs))), dtype=int)
    before = {}
    for column, (i, j) in enumerate(pairs):
        before[i, j], before[j, i] = labels[:, column] == FORWARD, labels[:, column] == BACKWARD
    valid = np.ones(len(labels), dtype=bool)
    for i, j, k in permutations(range(size), 3):
        valid &= ~(before[i, j] & before[j, k] & ~before[i, k])
    return labels[valid]


def labels_of(size, edges):
    graph = nx.DiGraph(list(edges))
    assert nx.is_directed_acyclic_graph(graph)
    assert list(edges) == sorted(nx.transitive_reduction(graph).edges)
    closure = nx.transitive_closure_dag(graph)
    return {
        (i, j): FORWARD if closure.has_edge(i, j) else BACKWARD if closure.has_edge(j, i) else NULL
        for i, j in combinations(range(size), 2)
    }


def total(scores, decoded):
    return sum(scores[i, j, label] for (i, j), label in labels_of(len(scores), decoded.edges).items())


def brute_force(scores, fixed):
    """The most segments that can have an edge, and the best score that connects so many."""
    size = len(scores)
    pairs, orders = list(combinations(range(size), 2)), every_order(size)
    for pair, label in fixed.items():
        orders = orders[orders[:, pairs.index(pair)] == label]
    connected = sum((orders[:, [i in pair for pair in pairs]] != NULL).any(axis=1) for i in range(size))
    totals = sum(scores[pair][orders[:, column]] for column, pair in enumerate(pairs))
    return connected.max(), totals[connected == connected.max()].max()


def noise(size, seed):
    return np.random.default_rng(seed).normal(size=(size, size, 3))


@st.composite
def problems(draw):
    size = draw(st.sampled_from([5, 4, 5, 3, 2]))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    scores = rng.normal(size=(size, size, 3)) + np.array([0, 0, draw(st.sampled_from([0, -2, 2]))])
    scores = scores.round(draw(st.sampled_from([6, 0]))) * draw(st.sampled_from([1, 1e-7, 1e7]))
    # Pins come from a real order, so they can all hold. Sparse orders strain connectivity most.
    orders = every_order(size)
    truth = max(rng.choice(orders, draw(st.sampled_from([1, 200]))), key=lambda order: (order == NULL).sum())
    share = draw(st.sampled_from([0, 0.3, 0.8]))
    pairs = combinations(range(size), 2)
    return scores, {pair: int(label) for pair, label in zip(pairs, truth, strict=True) if rng.random() < share}


def check_against_brute_force(scores, fixed, method, **options):
    decoded = decode(scores, method, fixed=fixed, **options)
    connectable, best = brute_force(scores, fixed)
    assert fixed.items() <= labels_of(len(scores), decoded.edges).items()
    assert len({segment for edge in decoded.edges for segment in edge}) == connectable
    if decoded.optimal:
        assert total(scores, decoded) == pytest.approx(best, rel=1e-9)
    return decoded


def test_the_reference_counts_the_known_number_of_partial_orders():
    assert [len(every_order(size)) for size in (2, 3, 4, 5)] == [3, 19, 219, 4231]


@pytest.mark.parametrize("method", QUICK)
@settings(max_examples=250)
@given(problems())
def test_output_is_valid_honours_pins_and_is_the_optimum_when_exact(method, problem):
    assert check_against_brute_force(*problem, method).optimal == (method == "ilp")


@settings(max_examples=30)
@given(problems())
def test_the_full_program_finds_the_optimum(problem):
    assert check_against_brute_force(*problem, "ilp-full").optimal


@pytest.mark.parametrize("method", ["ilp", "ilp-full"])
@given(problems())
def test_no_time_still_gives_a_valid_graph(method, problem):
    check_against_brute_force(*problem, method, time_limit=0)


@pytest.mark.parametrize("seed", range(4))
def test_branching_reaches_the_optimum_of_the_full_program(seed, monkeypatch):
    held = []
    hold = relaxation.Relaxation.hold
    monkeypatch.setattr(relaxation.Relaxation, "hold", lambda self, pairs: (held.append(pairs), hold(self, pairs)))
    for attempt in range(200):
        scores = noise(9, [seed, attempt])
        decoded = decode(scores)
        if held:
            break
    assert held
    assert decoded.optimal
    assert total(scores, decoded) == pytest.approx(total(scores, decode(scores, "ilp-full")))


def test_adding_few_rows_a_round_reaches_the_same_optimum(monkeypatch):
    scores = noise(12, 0)
    expected = decode(scores)
    monkeypatch.setattr(lazy_program, "ROWS_PER_ROUND", 5)
    assert decode(scores) == expected


@pytest.mark.parametrize(("method", "limit"), [("ilp", 0), ("ilp", 0.2), ("ilp-full", 0.02)])
def test_running_out_of_time_is_marked_and_no_worse_than_best_first(method, limit):
    scores = noise(70, 1)
    decoded = decode(scores, method, fixed={(9, 3): "forward"}, time_limit=limit)
    assert not decoded.optimal
    assert labels_of(70, decoded.edges)[3, 9] == BACKWARD
    assert total(scores, decoded) >= total(scores, decode(scores, "best-first", fixed={(9, 3): "forward"}))


def test_running_out_of_room_is_marked(monkeypatch):
    monkeypatch.setattr(relaxation, "MAX_ROWS", 10)
    assert not decode(noise(12, 0)).optimal


@pytest.mark.parametrize("method", METHODS)
def test_a_very_long_document_gets_a_graph(method, monkeypatch):
    monkeypatch.setattr(greedy, "MAX_PAIRS", 10_000)
    scores = np.broadcast_to(np.array([1.0, 0, 0]), (1_200, 1_200, 3))
    assert decode(scores, method) == (tuple((i, i + 1) for i in range(1_199)), False)


def test_the_greedy_decoders_differ_as_the_thesis_describes():
    scores = np.zeros((3, 3, 3))
    scores[0, 1], scores[1, 2], scores[0, 2] = (2, 1, 0), (5, 0, 0), (0, 4, 0)
    # Reading order commits to 0 → 1 before it sees the stronger 2 → 0.
    assert decode(scores, "reading-order").edges == ((0, 1), (1, 2))
    assert decode(scores, "best-first").edges == ((1, 2), (2, 0))


@pytest.mark.parametrize("method", METHODS)
def test_connectivity_in_the_smallest_documents(method):
    assert decode(np.zeros((0, 0, 3)), method).edges == decode(np.zeros((1, 1, 3)), method).edges == ()
    prefers_null = [[[0, 0, 0], [1, 2, 9]], [[0, 0, 0], [0, 0, 0]]]
    assert decode(prefers_null, method).edges == ((1, 0),)
    assert decode(prefers_null, method, fixed={(0, 1): "null"}).edges == ()


@pytest.mark.parametrize("method", METHODS)
def test_connectivity_yields_when_the_only_free_partner_would_break_a_pin(method):
    fixed = {(0, 1): "forward", (1, 2): "forward", (0, 3): "null", (2, 3): "null"}
    assert decode(noise(4, 0), method, fixed=fixed).edges == ((0, 1), (1, 2))


@pytest.mark.parametrize("method", QUICK)
def test_a_segment_with_one_possible_partner_keeps_it(method):
    scores = np.broadcast_to(np.array([5.0, 0, 1]), (4, 4, 3)).copy()
    scores[1, 3] = (0, 0, 9)
    assert 3 in np.ravel(decode(scores, method, fixed={(0, 3): "null", (2, 3): "null"}).edges)


@pytest.mark.parametrize(
    "fixed",
    [{(0, 1): Relation.BACKWARD}, {(1, 0): "forward"}, {(np.int64(0), 1): np.int8(1)}, {(0, 1): 1, (1, 0): 0}],
)
def test_fixed_relations_can_be_written_in_several_ways(fixed):
    assert decode(np.broadcast_to([9, 0, 0], (2, 2, 3)), fixed=fixed).edges == ((1, 0),)


@pytest.mark.parametrize("method", METHODS)
def test_only_the_upper_triangle_is_read(method):
    scores = noise(5, 0)
    masked = np.where(np.tri(5, dtype=bool)[:, :, None], np.nan, scores)
    assert decode(masked, method) == decode(scores, method)


@pytest.mark.parametrize("impossible", [-np.inf, -1e9, -1e30, np.finfo(float).min])
@pytest.mark.parametrize("shares", [(0.2, 0.2, 0.2), (0, 0, 1), (0.7, 0.7, 0.7)])
def test_impossible_relations_are_avoided_first_and_the_rest_still_decide(impossible, shares):
    for seed, method in enumerate(["ilp"] * 12 + ["ilp-full", "best-first", "reading-order"]):
        scores, ruled_out = noise(5, seed), np.random.default_rng(seed).random((5, 5, 3)) < shares
        decoded = decode(np.where(ruled_out, impossible, scores), method)
        # Among ten pairs of such scores, 1,000 outweighs all else too.
        penalised = np.where(ruled_out, -1_000, scores)
        if method.startswith("ilp"):
            assert decoded.optimal
            assert total(penalised, decoded) == pytest.approx(brute_force(penalised, {})[1], abs=1e-6)
        else:
            assert decoded == decode(penalised, method)


@pytest.mark.parametrize("method", ["ilp", "ilp-full"])
@pytest.mark.parametrize("shift", [(1e9, 1e9, 1e9), (0, 0, -1e7), (1e7, 1e7, 0)])
def test_a_large_constant_does_not_drown_the_differences(method, shift):
    for seed in range(3):
        scores = noise(5, seed) + shift
        assert total(scores, decode(scores, method)) == pytest.approx(brute_force(scores, {})[1], abs=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_scores_that_are_all_impossible_or_all_certain_give_a_graph(method):
    assert len(decode(np.full((2, 2, 3), -np.inf), method).edges) == 1
    assert decode(np.full((3, 3, 3), [-np.inf, 0, -np.inf]), method).edges == ((1, 0), (2, 1))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"scores": np.zeros((2, 3, 3))}, r"shape \(n, n, 3\), not \(2, 3, 3\)"),
        ({"scores": 4}, "shape"),
        ({"scores": [[1], [1, 2]]}, "shape"),
        ({"scores": "high"}, "real numbers"),
        ({"scores": np.full((2, 2, 3), np.inf)}, r"scores\[0, 1\] must be finite"),
        ({"scores": np.full((2, 2, 3), [0, np.nan, 0])}, r"scores\[0, 1\] must be finite"),
        ({"scores": np.full((3, 3, 3), [-np.inf, -1e308, 1e308])}, "too far apart"),
        ({"method": "magic"}, "choose from ilp, ilp-full, best-first, reading-order"),
        ({"time_limit": -1}, "seconds"),
        ({"time_limit": float("nan")}, "seconds"),
        ({"time_limit": "3"}, "seconds"),
        ({"fixed": [(0, 1)]}, "must map"),
        ({"fixed": {(0, 3): 0}}, "there are 3"),
        ({"fixed": {(-1, 0): 0}}, "there are 3"),
        ({"fixed": {(1, 1): 0}}, "two different"),
        ({"fixed": {1: 0}}, "two different"),
        ({"fixed": {(0, 1): "before"}}, "not 'before'"),
        ({"fixed": {(0, 1): 3}}, "not 3"),
        ({"fixed": {(0, 1): True}}, "not True"),
        ({"fixed": {(0, 1): 0, (1, 0): 0}}, "contradict.*cycle"),
        ({"fixed": {(0, 1): 0, (1, 2): 0, (0, 2): 1}}, "contradict.*cycle"),
        ({"fixed": {(0, 1): 0, (1, 2): 0, (2, 0): 2}}, r"\(0, 2\) is fixed as null"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        decode(**{"scores": np.zeros((3, 3, 3))} | arguments)

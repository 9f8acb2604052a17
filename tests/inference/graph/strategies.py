"""Random annotations for property tests, and networkx's view of them."""

import networkx as nx
from hypothesis import strategies as st

from inference.graph.annotation import Annotation

# Ten words of one letter: word k starts at offset 2k.
TEXT = "a b c d e f g h i j"
WORD_STARTS = range(0, len(TEXT), 2)


def words(size, edges=()):
    """An annotation of `size` one-word segments."""
    return Annotation.from_cuts(TEXT[: 2 * size - 1], WORD_STARTS[:size], edges)


def chain_of(size):
    return words(size, [(index, index + 1) for index in range(size - 1)])


@st.composite
def graphs(draw, size):
    """An acyclic edge list, with implied edges left in."""
    rng, density = draw(st.randoms(use_true_random=True)), draw(st.sampled_from([0.4, 0.15, 0.8]))
    times = rng.sample(range(size), size)
    return [(a, b) for a in range(size) for b in range(size) if times[a] < times[b] and rng.random() < density]


@st.composite
def annotations(draw, min_segments=1):
    cuts = draw(st.sets(st.sampled_from(WORD_STARTS[1:]), min_size=min_segments - 1, max_size=8))
    return Annotation.from_cuts(TEXT, cuts, draw(graphs(len(cuts) + 1)))


def close(edges):
    return set(nx.transitive_closure_dag(nx.DiGraph(list(edges))).edges)


def relation_in(closure, first, second):
    return "forward" if (first, second) in closure else "backward" if (second, first) in closure else "null"

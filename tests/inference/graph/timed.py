"""Small annotations with times. Segment i is one letter, at offset 2i."""

from string import ascii_lowercase

from hypothesis import strategies as st

from inference import Annotation

DATES = ["0001", "2004", "2014", "2014-03", "2014-03-17", "2014-03-18", "2014-03-17T23:14", "2014-03-18T01", "9999-12"]
DISTANCES = ["-P10Y", "-P6M", "-P3W", "-P0.1W", "-P1D", "-PT30M", "P0D", "PT6H", "PT37H", "P1D", "P2W", "P1.5Y"]


def lettered(times, edges=(), central=None):
    text = " ".join(ascii_lowercase[: len(times)])
    return Annotation.from_cuts(text, range(2, len(text), 2), edges, times=times, central=central)


def stored(annotation):
    return [time and str(time) for time in annotation.times]


@st.composite
def timed_annotations(draw):
    times = draw(st.lists(st.none() | st.sampled_from(DATES + DISTANCES), min_size=1, max_size=8))
    index = st.integers(0, len(times) - 1)
    rank = draw(st.permutations(range(len(times))))
    edges = [(a, b) for a, b in draw(st.lists(st.tuples(index, index), max_size=10)) if rank[a] < rank[b]]
    return lettered(times, edges, draw(st.none() | index))

"""Where a graph follows the order of the text, and where it departs from it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from enum import StrEnum

from inference.graph.order import Edge, Order, bit_set, members


class Departure(StrEnum):
    """Where a segment stands in time, compared with where the text tells it."""

    BEFORE = "before"
    AFTER = "after"
    BESIDE = "beside"


def main_line(order: Order) -> list[int]:
    """The most segments that start one after another just as they are read. Of equals, those told first.

    >>> main_line(Order.from_edges(4, [(1, 0), (0, 2), (2, 3)]))
    [0, 2, 3]
    """
    # levels[k] holds the segments that open a line of k + 1. What precedes one in a level precedes one in each below.
    levels: list[int] = []
    for segment in reversed(range(len(order))):
        later = order.later[segment]
        level = bisect_left(levels, True, key=lambda openers: not openers & later)
        if level == len(levels):
            levels.append(0)
        levels[level] |= 1 << segment
    line, allowed = [], -1
    for openers in reversed(levels):
        line.append(segment := next(members(openers & allowed)))
        allowed = order.later[segment] >> segment << segment
    return line


def departures(order: Order) -> dict[int, Departure]:
    """The segments off the main line, other than those that have no edge.

    >>> found = departures(Order.from_edges(4, [(1, 0), (0, 2), (0, 3)]))
    >>> {segment: departure.value for segment, departure in found.items()}
    {1: 'before', 3: 'beside'}
    """
    line = main_line(order)
    on_line, preceded = bit_set(line), 0
    for later in order.later:
        preceded |= later
    found = {}
    for segment, later in enumerate(order.later):
        if on_line >> segment & 1 or not (later or preceded >> segment & 1):
            continue
        place = bisect_left(line, segment)
        if place and order.precedes(segment, line[place - 1]):
            found[segment] = Departure.BEFORE
        elif place < len(line) and order.precedes(line[place], segment):
            found[segment] = Departure.AFTER
        else:
            found[segment] = Departure.BESIDE
    return found


def runs(size: int, edges: tuple[Edge, ...], departing: Mapping[int, Departure]) -> list[list[int]]:
    """All segments, in unbranched chains that go forward in the text and depart from it alike, or not at all.

    >>> runs(5, ((0, 1), (1, 3), (2, 0), (3, 4)), {2: Departure.BEFORE})
    [[0, 1, 3, 4], [2]]
    """
    leaving, arriving = Counter(earlier for earlier, _ in edges), Counter(later for _, later in edges)
    previous = {
        later: earlier
        for earlier, later in edges
        if earlier < later and leaving[earlier] == arriving[later] == 1
        if departing.get(earlier) == departing.get(later)
    }
    run_of: list[list[int]] = []
    for segment in range(size):
        run_of.append(run_of[previous[segment]] if segment in previous else [])
        run_of[segment].append(segment)
    return [run for segment, run in enumerate(run_of) if run[0] == segment]

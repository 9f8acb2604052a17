"""What an annotation's times say about its order, and where its graph says otherwise.

One segment is surely before another if its period ends before the other's begins. Dates and distances can be set
against each other only where the central event has a date.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from operator import or_

from inference.graph.annotation import Annotation
from inference.graph.order import Edge, Order, members
from inference.graph.time_arithmetic import Period, calendar_period, period
from inference.graph.times import Date, Distance


def central_date(annotation: Annotation) -> Date | None:
    time = None if annotation.central is None else annotation.times[annotation.central]
    return time if isinstance(time, Date) else None


def time_order(annotation: Annotation) -> Order:
    """The order that the times alone give.

    >>> timed = Annotation.from_cuts("a b c d", [2, 4, 6], times=[None, "-P3W", "-P20D", "PT6H"], central=0)
    >>> time_order(timed).reduction()
    ((0, 3), (1, 0), (2, 0))
    """
    return _order_on(len(annotation.segments), *_periods(annotation))


def contradictions(annotation: Annotation) -> Iterator[Edge]:
    """The pairs that the graph has as (earlier, later) and the times have the other way round.

    One wrong time or edge puts many pairs at odds, so only the innermost are given: none has another on its path.

    >>> chain = Annotation.from_cuts("a b c", [2, 4], [(0, 1), (1, 2)], times=["2013", "2014", "2012"])
    >>> list(contradictions(chain))
    [(1, 2)]
    """
    if not any(annotation.times):
        return
    later = annotation.order.later
    mirrored = ({index: Period(-high, -low) for index, (low, high) in scale.items()} for scale in _periods(annotation))
    by_time = _order_on(len(later), *mirrored).later
    at_odds = [drawn & timed for drawn, timed in zip(later, by_time, strict=True)]
    if not any(at_odds):
        return
    earlier = _converse(len(later), annotation.edges).later
    at_odds_further_on = [0] * len(later)
    for first, second in sorted(annotation.edges, key=lambda edge: later[edge[0]].bit_count()):
        at_odds_further_on[first] |= at_odds[second] | at_odds_further_on[second]
    for first, seconds in enumerate(at_odds):
        for second in members(seconds & ~at_odds_further_on[first]):
            if not earlier[second] & seconds:
                yield first, second


def _periods(annotation: Annotation) -> tuple[dict[int, Period], dict[int, Period]]:
    """By segment, its period on the calendar, and its period counted from the central event."""
    times = annotation.times
    dates = {index: period(time) for index, time in enumerate(times) if isinstance(time, Date)}
    distances = {index: period(time) for index, time in enumerate(times) if isinstance(time, Distance)}
    if date := central_date(annotation):
        dates = {index: calendar_period(time, date) for index, time in enumerate(times) if time}
        if date.precision.days < 1:
            return dates, {}  # With a clock time, the calendar says all that the distances do, and more exactly.
    if annotation.central is not None:
        distances[annotation.central] = Period(0, 0)
    return dates, distances


def _order_on(size: int, dates: dict[int, Period], distances: dict[int, Period]) -> Order:
    scales = _interval_order(size, dates), _interval_order(size, distances)
    either = Order(tuple(map(or_, scales[0].later, scales[1].later)))
    # Closing is slow where many segments share a time, and is needed only if a path can change scales.
    if either in scales or dates.keys().isdisjoint(distances):
        return either
    return Order.from_edges(size, [edge for order in scales for edge in order.reduction()])


def _interval_order(size: int, periods: dict[int, Period]) -> Order:
    ranked = sorted(periods, key=periods.__getitem__)
    lows = [periods[index].low for index in ranked]
    from_rank = list(accumulate((1 << index for index in reversed(ranked)), or_, initial=0))[::-1]
    later = [0] * size
    for index, (_, high) in periods.items():
        later[index] = from_rank[bisect_left(lows, high)] & ~(1 << index)
    return Order(tuple(later))


def _converse(size: int, edges: tuple[Edge, ...]) -> Order:
    return Order.from_edges(size, [(second, first) for first, second in edges])

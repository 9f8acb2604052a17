"""An annotation as a timeline: its segments in time order, each with its time or the bounds that the graph gives it."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from inference.graph.annotation import Annotation
from inference.graph.chronology import central_date
from inference.graph.order import Edge
from inference.graph.time_arithmetic import DAY, Period, calendar_period, date_of, days_between, period
from inference.graph.time_edits import order_by_times
from inference.graph.times import Date, Distance, Time

_DECIMALS = 4
Bounds = dict[int, tuple[int | None, int | None]]


@dataclass(frozen=True)
class TimelineRow:
    """One segment. `date` is its time on the calendar, and `days` its time from the central event, where known.

    It starts no earlier than `earliest` and no later than `latest`. For a timed segment, both are its own time.
    Otherwise they are the times of the nearest timed segments before and after it; the central event counts as one.
    Bounds are dates where they can be, and otherwise distances.
    """

    segment: int
    start: int
    end: int
    text: str
    central: bool
    time: Time | None
    date: Date | None
    days: float | None
    earliest: Time | None
    latest: Time | None
    earliest_days: float | None
    latest_days: float | None


def timeline(annotation: Annotation) -> list[TimelineRow]:
    """A row for each segment, earliest first. Where an edge contradicts two times, the times decide the order.

    >>> text = "Admitted. Cough for 3 weeks. It grew worse."
    >>> annotation = Annotation.from_cuts(text, [10, 29], [(1, 2), (2, 0)], times={1: "-P3W"}, central=0)
    >>> [(row.segment, row.days, row.earliest_days, row.latest_days) for row in timeline(annotation)]
    [(1, -21.0, -21.0, -21.0), (2, None, -21.0, 0.0), (0, 0.0, 0.0, 0.0)]
    """
    return rows_within(annotation, bounding_segments(annotation))


def bounding_segments(annotation: Annotation) -> Bounds:
    """For each segment, in time order, the timed segments nearest before and after it. A timed one bounds itself."""
    origin = central_date(annotation)
    places = {index: _place(time, origin) for index, time in _known_times(annotation)}
    edges = order_by_times(annotation).edges
    order = list(_in_order(len(annotation.segments), edges, places))
    earliest = _nearest_timed(order, edges, places, lambda own: own.low)
    latest = _nearest_timed(order[::-1], [edge[::-1] for edge in edges], places, lambda own: -own.high)
    # Sorted again, so that untimed segments with the same bounds stand together.
    position: dict[int | None, int] = {index: rank for rank, index in enumerate(order)}
    due = [position.get(bound, len(order)) for bound in latest]
    return {index: (earliest[index], latest[index]) for index in _in_order(len(order), edges, places, due)}


def rows_within(annotation: Annotation, bounds: Bounds) -> list[TimelineRow]:
    origin = central_date(annotation)
    times: dict[int | None, Time] = dict(_known_times(annotation))
    dates = {index: date_of(time, origin) for index, time in times.items()}
    days = {index: _days(time, origin) for index, time in times.items()}
    if annotation.central is not None:
        days[annotation.central] = _Days(0.0, 0.0, 0.0)
    return [
        TimelineRow(
            index,
            *annotation.segments[index],
            text=annotation.segment_text(index),
            central=index == annotation.central,
            time=annotation.times[index],
            date=dates.get(index),
            days=days.get(index, _Days()).likeliest,
            earliest=dates.get(earliest) or times.get(earliest),
            latest=dates.get(latest) or times.get(latest),
            earliest_days=days.get(earliest, _Days()).fewest,
            latest_days=days.get(latest, _Days()).most,
        )
        for index, (earliest, latest) in bounds.items()
    ]


def _known_times(annotation: Annotation) -> Iterator[tuple[int, Time]]:
    for index, time in enumerate(annotation.times):
        if index == annotation.central:
            yield index, central_date(annotation) or Distance(0)
        elif time:
            yield index, time


@dataclass(frozen=True, order=True)
class _Place:
    """Where a time is. Without a central date, dates and distances are on two scales that cannot be compared."""

    from_central: bool
    period: Period


def _place(time: Time, origin: Date | None) -> _Place:
    if isinstance(time, Date):
        return _Place(False, period(time))
    at = calendar_period(time, origin).middle if origin else time.days * DAY
    return _Place(origin is None, Period(at, at))


class _Days(NamedTuple):
    """Days from the central event. The three differ where a date is only a month or a year."""

    fewest: float | None = None
    likeliest: float | None = None
    most: float | None = None


def _days(time: Time, origin: Date | None) -> _Days:
    if isinstance(time, Distance):
        days = round(time.days, _DECIMALS)
        return _Days(days, days, days)
    if origin is None:
        return _Days()
    days = round(days_between(origin, time), _DECIMALS)
    if max(time.precision.days, origin.precision.days) <= 1:
        return _Days(days, days, days)
    own, centre = period(time), period(origin)
    return _Days(own.low // DAY - (centre.high - 1) // DAY, days, (own.high - 1) // DAY - centre.low // DAY)


def _in_order(size: int, edges: tuple[Edge, ...], places: dict[int, _Place], due: Sequence[int] = ()) -> Iterator[int]:
    """A topological order. Untimed segments come as soon as they can, by `due`; those with no edge come last."""
    successors: list[list[int]] = [[] for _ in range(size)]
    waiting_for = [0] * size
    for first, second in edges:
        successors[first].append(second)
        waiting_for[second] += 1
    linked = {end for edge in edges for end in edge}

    def rank(index: int) -> tuple[int, _Place | int, int]:
        if index in places:
            return 1, places[index], index
        return 0 if index in linked else 2, due[index] if due else 0, index

    ready = sorted(rank(index) for index in range(size) if not waiting_for[index])
    while ready:
        *_, index = heapq.heappop(ready)
        yield index
        for successor in successors[index]:
            waiting_for[successor] -= 1
            if not waiting_for[successor]:
                heapq.heappush(ready, rank(successor))


def _nearest_timed(
    order: list[int], edges: Iterable[Edge], places: dict[int, _Place], tightness: Callable[[Period], float]
) -> list[int | None]:
    """For each segment, itself if it is timed, or else the timed segment ahead of it in `order` that bounds it best."""
    position = {index: rank for rank, index in enumerate(order)}
    ahead: list[int | None] = [None] * len(order)

    def tighter(one: int | None, other: int | None) -> int | None:
        if one is None or other is None:
            return other if one is None else one
        if places[one].from_central != places[other].from_central:
            return max(one, other, key=position.__getitem__)
        return max(one, other, key=lambda index: (tightness(places[index].period), position[index]))

    for first, second in sorted(edges, key=lambda edge: position[edge[0]]):
        ahead[second] = tighter(ahead[second], tighter(ahead[first], first if first in places else None))
    return [index if index in places else bound for index, bound in enumerate(ahead)]

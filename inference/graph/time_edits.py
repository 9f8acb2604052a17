"""Pure edits of times: give one, change the central event, and order the segments by their times."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from inference.errors import CycleError, InputError
from inference.graph.annotation import Annotation
from inference.graph.chronology import central_date, time_order
from inference.graph.draft import Draft
from inference.graph.order import Edge, Order
from inference.graph.pins import Pins, TimePin
from inference.graph.time_arithmetic import date_of, distance_between, subtract
from inference.graph.times import Date, Distance, Time


def set_time(annotation: Annotation, segment: int, time: Time | None) -> Annotation:
    if segment == annotation.central and isinstance(time, Distance) and time.amount:
        raise InputError(
            f"Segment {segment + 1} is the central event, so it cannot be before or after it. "
            "Give it a date, or make another segment the central event."
        )
    times = list(annotation.times)
    times[segment] = time
    return annotation.with_times(times, annotation.central)


def shift_to(annotation: Annotation, segment: int) -> Distance | None:
    """How far a segment is from the central event, if the times say."""
    time, origin = annotation.times[segment], central_date(annotation)
    if segment == annotation.central:
        return Distance(0)
    if isinstance(time, Date):
        return distance_between(origin, time) if origin else None
    return time


def recentre(annotation: Annotation, segment: int | None) -> Annotation:
    """Make a segment the central event, and count every distance from it, so that each still means the same moment.

    If the times do not say how far it is from the old one, the two count as simultaneous and no distance changes.

    >>> timed = Annotation.from_cuts("a b c", [2, 4], times=[None, "P2D", "P1W"], central=0)
    >>> [time and str(time) for time in recentre(timed, 1).times]
    ['-P2D', None, 'P5D']
    """
    shift = None if segment is None else shift_to(annotation, segment)
    if segment is None or shift is None or segment == annotation.central:
        return annotation.with_times(annotation.times, segment)
    times = list(annotation.times)
    if shift.amount:
        times = [subtract(time, shift) if isinstance(time, Distance) else time for time in times]
        if annotation.central is not None:
            times[annotation.central] = central_date(annotation) or Distance(-shift.amount, shift.unit)
    times[segment] = date_of(annotation.times[segment], central_date(annotation))
    return annotation.with_times(times, segment)


def order_by_times(annotation: Annotation, preferred: Iterable[Edge] = ()) -> Annotation:
    """Draw the order that the times give, and keep all of the graph that fits with it: `preferred` orderings first.

    >>> chain = Annotation.from_cuts("a b c", [2, 4], [(0, 1), (1, 2)], times=["2014", None, "2012"])
    >>> order_by_times(chain).edges
    ((0, 1), (2, 0))
    """
    timed = time_order(annotation)
    try:
        return annotation.with_edges([*annotation.edges, *timed.reduction()])
    except CycleError:
        return annotation.with_edges(_overrule(annotation.order, timed, preferred).reduction())


def _overrule(drawn: Order, timed: Order, preferred: Iterable[Edge]) -> Order:
    import numpy as np

    from inference.graph.growth import grow
    from inference.graph.matrices import FORWARD, to_matrix

    old = to_matrix(drawn)
    nothing = np.zeros_like(old)
    kept = to_matrix(grow(to_matrix(timed), nothing, ((*edge, FORWARD) for edge in (*preferred, *drawn.reduction()))))
    # A refused edge takes with it the order that it implied, much of which may still fit. Near pairs go first.
    lost, rank = np.argwhere(old & ~kept & ~kept.T), old.sum(axis=0)
    nearest = lost[np.argsort(rank[lost[:, 1]] - rank[lost[:, 0]], kind="stable")]
    return grow(kept, nothing, ((first, second, FORWARD) for first, second in nearest.tolist()))


def keep_stated_times(proposal: Annotation, pins: Pins) -> Annotation:
    """Put a person's central event and times in place of a proposal's. It must have kept their segments."""
    if pins.central is not None:
        proposal = recentre(proposal, proposal.index_at(pins.central))
    stated = {proposal.index_at(start): time for start, time in pins.times}
    return proposal.with_times(dict(enumerate(proposal.times)) | stated, proposal.central)


def carry_times(source: Annotation, target: Annotation) -> Annotation:
    """Give `target`, which may be cut differently, the times of `source`. A segment takes the first that it holds."""
    central = None if source.central is None else target.index_at(source.segments[source.central].start)
    timed = zip(reversed(source.segments), reversed(source.times), strict=True)
    times: dict[int, Time | None] = {target.index_at(segment.start): time for segment, time in timed if time}
    if source.central is not None and central is not None:
        times[central] = source.times[source.central]
    return target.with_times(times, central)


def follow_merge(pins: Pins, merged: Annotation) -> Pins:
    """Move the pins on a time and on the central event to the start of the segment that now holds them."""

    def start_at(offset: int) -> int:
        return merged.segments[merged.index_at(offset)].start

    times = frozenset(TimePin(start_at(start) if time else start, time) for start, time in pins.times)
    return replace(pins, times=times, central=None if pins.central is None else start_at(pins.central))


def follow_words(before: Draft, after: Draft, says_when: Callable[[str], bool]) -> Draft:
    """After a cut, give a segment's time to the first of its parts whose words say when, if that is not the first part.

    >>> whole = Draft(Annotation.from_cuts("She came after 3 weeks of cough.", times=["-P3W"]))
    >>> cut = Draft(Annotation.from_cuts(whole.annotation.text, [9], times=["-P3W", None]))
    >>> [time and str(time) for time in follow_words(whole, cut, lambda words: "3" in words).annotation.times]
    [None, '-P3W']
    """
    old, new = before.annotation, after.annotation
    times, pins = list(new.times), set(after.pins.times)
    for (start, end), time in zip(old.segments, old.times, strict=True):
        first, last = (new.index_at(start), new.index_at(end - 1)) if time else (0, 0)
        if first == last or first == new.central or times[first : last + 1] != [time, *[None] * (last - first)]:
            continue
        heir = next((part for part in range(first, last + 1) if says_when(new.segment_text(part))), first)
        times[first] = None
        times[heir] = time
        if TimePin(start, time) in pins:
            pins.add(TimePin(new.segments[heir].start, time))
    moved = new.with_times(times, new.central)
    return replace(after, annotation=moved, pins=replace(after.pins, times=frozenset(pins)).true_of(moved))

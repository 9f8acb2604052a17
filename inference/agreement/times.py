"""How far annotators' times agree.

A time is that of a segment's start, so two annotations are compared wherever both start a segment. Distances are
first counted from one central event. An annotation with no time and no central event was not asked for any.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from enum import StrEnum
from typing import NamedTuple

from inference.graph.annotation import Annotation
from inference.graph.chronology import central_date
from inference.graph.time_arithmetic import calendar_period, date_of, period
from inference.graph.time_edits import carry_times, recentre, shift_to
from inference.graph.times import Date, Distance, Time


class Match(StrEnum):
    """Compatible times are not the same, yet neither is surely before the other, as with 2014 and March 2014."""

    SAME = "same"
    COMPATIBLE = "compatible"
    DIFFERENT = "different"
    ONE_ONLY = "one_only"


class TimePair(NamedTuple):
    start: int
    times: tuple[Time | None, Time | None]
    match: Match


@dataclass(frozen=True)
class TimeAgreement:
    """Documents, those with the same central event, and the segments of each kind of `Match`."""

    documents: int
    same_central: int
    same: int
    compatible: int
    different: int
    one_only: int

    @property
    def both_timed(self) -> int:
        return self.same + self.compatible + self.different

    @property
    def matching(self) -> int:
        return self.same + self.compatible

    @property
    def observed(self) -> float | None:
        """Of the segments to which both gave a time, the share whose times match."""
        return self.matching / self.both_timed if self.both_timed else None


def compare_times(first: Annotation, second: Annotation) -> TimeAgreement | None:
    """None unless both have times.

    >>> one = Annotation.from_cuts("a b c d", [2, 4, 6], times=["2014-03-17", "-P3W", "P2D", "P5D"], central=0)
    >>> compare_times(one, one.with_times(["2014-03", "2014-02-24", "P3D", None], 0))
    TimeAgreement(documents=1, same_central=1, same=1, compatible=1, different=1, one_only=1)
    """
    if not (first.has_times and second.has_times):
        return None
    counts = Counter(pair.match for pair in time_pairs(first, second))
    return TimeAgreement(1, int(have_same_central(first, second)), *(counts[match] for match in Match))


def pooled_times(figures: Iterable[TimeAgreement | None]) -> TimeAgreement | None:
    counts = [astuple(one) for one in figures if one]
    return TimeAgreement(*map(sum, zip(*counts, strict=True))) if counts else None


def have_same_central(first: Annotation, second: Annotation) -> bool:
    """Whether one's central event starts within the other's, or neither has one."""
    ways = (first, second), (second, first)
    return any(one.central == _holder(one, central_start(other)) for one, other in ways)


def time_pairs(first: Annotation, second: Annotation) -> Iterator[TimePair]:
    """For each start that both have and either timed: their times, counted from one central event."""
    holder = _holder(second, central_start(first))
    if holder is not None and shift_to(second, holder) is not None:
        second = counted_from(second, central_start(first))
    else:
        first = counted_from(first, central_start(second))
    origin = central_date(first) or central_date(second)
    ours, theirs = _by_start(first), _by_start(second)
    for start in sorted(ours.keys() & theirs.keys()):
        if ours[start] or theirs[start]:
            yield TimePair(start, (ours[start], theirs[start]), match(ours[start], theirs[start], origin))


def match(one: Time | None, other: Time | None, origin: Date | None) -> Match:
    """`origin` is the central event's date, without which a date and a distance cannot be compared."""
    if one is None or other is None:
        return Match.SAME if one == other else Match.ONE_ONLY
    if isinstance(one, Distance) and isinstance(other, Distance):
        is_same = math.isclose(one.days, other.days)
    else:
        is_same = date_of(one, origin) == date_of(other, origin)
    if is_same:
        return Match.SAME
    if type(one) is type(other):
        overlap = period(one).overlaps(period(other))
    else:
        overlap = origin is not None and calendar_period(one, origin).overlaps(calendar_period(other, origin))
    return Match.COMPATIBLE if overlap else Match.DIFFERENT


def central_start(annotation: Annotation) -> int | None:
    return None if annotation.central is None else annotation.segments[annotation.central].start


def counted_from(annotation: Annotation, offset: int | None) -> Annotation:
    """The same moments, with the segment that holds `offset` as the central event."""
    return annotation if offset is None else recentre(annotation, annotation.index_at(offset))


def times_over(frame: Annotation, annotation: Annotation) -> dict[int, Time | None]:
    """The times that `annotation` gives the segments of `frame` that it also starts, from the frame's central event."""
    carried = _by_start(carry_times(counted_from(annotation, central_start(frame)), frame))
    own = {segment.start for segment in annotation.segments}
    return {index: time for index, (start, time) in enumerate(carried.items()) if start in own}


def with_agreed_times(frame: Annotation, annotations: Sequence[Annotation]) -> Annotation:
    """`frame` with the central event that most chose, and the times that are the same for everyone."""
    timed = [annotation for annotation in annotations if annotation.has_times]
    votes = Counter(_holder(frame, central_start(one)) for one in timed if one.central is not None)
    frame = frame.with_times((), max(votes, key=votes.__getitem__, default=None))
    views = [times_over(frame, annotation) for annotation in timed]

    def agreed(index: int | None, origin: Date | None) -> Time | None:
        first, *others = [view[index] for view in views if index in view] or [None]
        return first if all(match(first, other, origin) == Match.SAME for other in others) else None

    origin = date_of(agreed(frame.central, None), None)
    return frame.with_times([agreed(index, origin) for index in range(len(frame.segments))], frame.central)


def _holder(annotation: Annotation, offset: int | None) -> int | None:
    return None if offset is None else annotation.index_at(offset)


def _by_start(annotation: Annotation) -> dict[int, Time | None]:
    """To give the central event a distance of zero says nothing."""
    times = list(annotation.times)
    if annotation.central is not None:
        times[annotation.central] = central_date(annotation)
    return {segment.start: time for segment, time in zip(annotation.segments, times, strict=True)}

"""A timeline as it is shown: rows with their times in words, and the axis beside them.

The editor's tab, a patient's page and the downloaded figure all draw from this.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, TypeVar

from inference.graph.annotation import Annotation
from inference.graph.chronology import central_date
from inference.graph.time_arithmetic import period, seconds_in
from inference.graph.time_axis import Moment, Section, sections
from inference.graph.time_wording import CENTRAL, describe, describe_both_ways
from inference.graph.timeline import TimelineRow, bounding_segments, rows_within, timeline
from inference.graph.times import Date, Distance, Unit

Key = TypeVar("Key")


class ChartRow(NamedTuple):
    """`when` is a time, or the bounds on the first of a span's rows, or nothing on the others."""

    segment: int
    text: str
    when: str
    timed: bool
    central: bool
    # The document, where a chart has several.
    source: str = ""


class Span(NamedTuple):
    """A run of untimed rows, `first` to `last`, that start between two timed rows. None is an open end."""

    first: int
    last: int
    earliest: int | None
    latest: int | None


@dataclass(frozen=True)
class Chart:
    rows: list[ChartRow]
    sections: list[Section]
    spans: list[Span]


def chart_of(annotation: Annotation, *, untimed: bool = True) -> Chart:
    """
    >>> timed = Annotation.from_cuts("Seen. Cough. Worse.", [6, 13], [(1, 2), (2, 0)], times={1: "-P3W"}, central=0)
    >>> [row.when for row in chart_of(timed).rows]
    ['3 weeks before', 'between 3 weeks before and the central event', 'central event']
    """
    origin = central_date(annotation)
    bounds = bounding_segments(annotation)
    listed = [row for row in rows_within(annotation, bounds) if untimed or row.time or row.central]
    place = {row.segment: position for position, row in enumerate(listed)}

    def name(segment: int | None) -> str:
        if segment is None:
            return ""
        time = annotation.times[segment]
        return f"the {CENTRAL}" if time is None or (segment == annotation.central and not origin) else describe(time)

    rows, spans = [], []
    for (earliest, latest), run in groupby(listed, lambda row: bounds[row.segment]):
        first, *others = run
        if first.time or first.central:
            when = describe_both_ways(first.time, origin, central=first.central)
            rows.append(ChartRow(first.segment, first.text, when, True, first.central))
            continue
        if earliest is not None or latest is not None:
            ends = (None if end is None else place[end] for end in (earliest, latest))
            spans.append(Span(len(rows), len(rows) + len(others), *ends))
        rows.append(ChartRow(first.segment, first.text, _between(name(earliest), name(latest)), False, False))
        rows += [ChartRow(row.segment, row.text, "", False, False) for row in others]
    spans = [span for span in spans if not _is_open_and_far(span, rows)]
    return Chart(rows, sections([_moment(row, origin) for row in listed]), spans)


def dated_rows(annotations: Iterable[tuple[Key, Annotation]]) -> list[tuple[Key, TimelineRow]]:
    """The segments of several documents that have a place in the calendar, merged in date order."""
    rows = [(period(row.date).low, name, row) for name, one in annotations for row in timeline(one) if row.date]
    return [(name, row) for _, name, row in sorted(rows, key=lambda item: item[0])]


def merged_chart(rows: Sequence[tuple[str, TimelineRow]]) -> Chart:
    """A chart of what `dated_rows` gives."""
    dated = [(name, row, row.date) for name, row in rows if row.date]
    shown = [ChartRow(row.segment, row.text, describe(date), True, row.central, name) for name, row, date in dated]
    return Chart(shown, sections([Moment(period(date).low, True, date.precision) for *_, date in dated]), [])


def _is_open_and_far(span: Span, rows: Sequence[ChartRow]) -> bool:
    """Background has only a later bound, often far down. Its words say so, and shading would cover the whole axis."""
    if span.earliest is None:
        return any(row.timed for row in rows[span.last : span.latest])
    return span.latest is None and any(row.timed for row in rows[span.earliest + 1 : span.first])


def _between(earliest: str, latest: str) -> str:
    if earliest and latest:
        return f"between {earliest} and {latest}"
    if earliest or latest:
        return f"later than {earliest}" if earliest else f"earlier than {latest}"
    return "not placed in time"


def _moment(row: TimelineRow, origin: Date | None) -> Moment | None:
    if isinstance(row.time, Date):
        return Moment(period(row.time).low, True, row.time.precision)
    if row.central:
        return Moment(0, False, Unit.SECOND)
    if not isinstance(row.time, Distance):
        return None
    start = period(origin).low if origin else 0
    return Moment(start + round(row.time.amount * seconds_in(row.time.unit)), origin is not None, row.time.unit)

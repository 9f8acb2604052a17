"""Sums on times: the period that a time covers, the days between two dates, and the date at a distance."""

import calendar
import math
from datetime import MAXYEAR, MINYEAR, datetime, timedelta
from typing import NamedTuple

from inference.graph.times import Date, Distance, Time, Unit

DAY = 86_400
_MONTHS_IN = {Unit.YEAR: 12, Unit.MONTH: 1}
# A recounted distance keeps its unit if rounding to it errs by no more than this share.
_ROUNDING = 0.05


class Period(NamedTuple):
    """Seconds, end exclusive: from the start of the calendar for a date, and from the central event for a distance."""

    low: float
    high: float

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2

    def holds(self, other: "Period") -> bool:
        return self.low <= other.low and other.high <= self.high

    def overlaps(self, other: "Period") -> bool:
        return self.low < other.high and other.low < self.high


def seconds_in(unit: Unit) -> int:
    return round(unit.days * DAY)


def period(time: Time) -> Period:
    """When a segment with this time may have started.

    A distance is a round figure, good to a tenth of itself or half of its unit, whichever is less. A number of days
    names a whole day, and zero weeks or hours the whole week or hour.

    >>> [[seconds / DAY for seconds in period(time)] for time in (Distance(-3, Unit.WEEK), Distance(1))]
    [[-23.1, -18.9], [0.5, 1.5]]
    """
    if isinstance(time, Distance):
        unit = seconds_in(time.unit)
        slack = 0.5 if time.unit == Unit.DAY or not time.amount else min(abs(time.amount) / 10, 0.5)
        return Period(round((time.amount - slack) * unit, 3), round((time.amount + slack) * unit, 3))
    start = time.start
    if time.precision == Unit.YEAR:
        length = (365 + calendar.isleap(start.year)) * DAY
    elif time.precision == Unit.MONTH:
        length = calendar.monthrange(start.year, start.month)[1] * DAY
    else:
        length = seconds_in(time.precision)
    low = (start - datetime.min).total_seconds()
    return Period(low, low + length)


def calendar_period(time: Time, central: Date) -> Period:
    """The period of any time, counted from the start of the calendar."""
    own, whole = period(time), period(central)
    if isinstance(time, Date):
        return own
    # Days are counted by the calendar: one day after the 17th is the 18th, whatever the hour.
    if central.precision.days <= 1 <= time.unit.days:
        noon = (whole.low // DAY + 0.5) * DAY
        return Period(noon + own.low, noon + own.high)
    return Period(whole.low + own.low, whole.high + own.high)


def date_at(seconds: float, precision: Unit) -> Date | None:
    """The date that holds a moment, counted as `period` counts; None outside the calendar."""
    try:
        return Date(datetime.min + timedelta(seconds=seconds), precision)
    except OverflowError:
        return None


def coarser(one: Unit, other: Unit) -> Unit:
    return max(one, other, key=seconds_in)


def days_between(origin: Date, date: Date) -> float:
    """Exact for two clock times, and otherwise whole days. A month or a year counts from its middle.

    >>> days_between(Date(datetime(2014, 3, 17, 23, 14), Unit.MINUTE), Date(datetime(2014, 3, 18)))
    1.0
    """
    first, second = period(origin), period(date)
    if second.holds(first):
        return 0.0
    if coarser(origin.precision, date.precision).days < 1:
        return (second.low - first.low) / DAY
    return second.middle // DAY - first.middle // DAY


def date_of(time: Time | None, central: Date | None) -> Date | None:
    """A time on the calendar, no more precise than what it is worked out from.

    >>> admitted = Date(datetime(2014, 3, 1))
    >>> [str(date_of(Distance(-3, unit), admitted)) for unit in (Unit.WEEK, Unit.MONTH, Unit.YEAR)]
    ['2014-02-08', '2013-12', '2011']
    """
    if not isinstance(time, Distance):
        return time
    if central is None:
        return None
    precision = coarser(central.precision, Unit.DAY if time.unit == Unit.WEEK else time.unit)
    if time.unit == Unit.HOUR and central.precision != Unit.HOUR and precision == Unit.HOUR:
        precision = Unit.MINUTE  # People write 21:14, never 21h.
    middle = period(central).middle
    if time.unit in _MONTHS_IN and (now := date_at(middle, Unit.MONTH)):
        year, month = divmod(now.start.year * 12 + now.start.month - 1 + round(time.amount * _MONTHS_IN[time.unit]), 12)
        return Date(datetime(year, month + 1, 1), precision) if MINYEAR <= year <= MAXYEAR else None
    return date_at(middle + time.days * DAY, precision)


def distance_between(origin: Date, date: Date) -> Distance:
    """In the unit that both are precise to."""
    unit = coarser(origin.precision, date.precision)
    first, second = (period(Date(one.start, unit)).low for one in (origin, date))
    return Distance(round((second - first) / seconds_in(unit)), unit)


def subtract(distance: Distance, shift: Distance) -> Distance:
    """Count a distance from a point `shift` later. It keeps its unit unless that is too coarse to show the change.

    >>> [str(subtract(Distance(-3, unit), Distance(2))) for unit in (Unit.DAY, Unit.WEEK, Unit.YEAR)]
    ['-P5D', '-P23D', '-P3Y']
    """
    exact = distance.days - shift.days
    if distance.unit == shift.unit:
        return Distance(distance.amount - shift.amount, distance.unit)
    own = Distance(distance.amount - round(shift.days / distance.unit.days), distance.unit)
    if distance.unit.days < shift.unit.days or math.isclose(own.days, exact, rel_tol=_ROUNDING):
        return own
    return Distance(round(distance.days / shift.unit.days) - shift.amount, shift.unit)

"""The sums that normalisation needs, in the units that a person would choose."""

from inference.graph.time_arithmetic import DAY, date_at, date_of, distance_between, period, subtract
from inference.graph.times import Date, Distance, Time, Unit
from inference.text.times.expressions import TimeExpression
from inference.text.times.quantities import unit_of

_MOST_MINUTES = 120
_LONGEST_DAYS = 1_000 * Unit.YEAR.days


def step_of(expression: TimeExpression) -> Distance:
    """An expression's offset, in the unit of its words. A part of a day, as in "on admission", is no step."""
    unit = unit_of(expression.phrase) or (Unit.YEAR if expression.days > 300 else Unit.DAY)
    amount = max(min(expression.days, _LONGEST_DAYS), -_LONGEST_DAYS) / unit.days
    return Distance(round(amount, 2) if abs(amount) > 0.2 else 0, unit)


def negated(step: Distance) -> Distance:
    return Distance(-step.amount, step.unit)


def moved(time: Time, step: Distance) -> Time | None:
    """None where that is further than any story goes.

    >>> [str(moved(Distance(2), step)) for step in (Distance(2, Unit.WEEK), Distance(1, Unit.YEAR))]
    ['P16D', 'P1Y']
    """
    if isinstance(time, Date):
        return date_of(step, time)
    if abs(time.days + step.days) > _LONGEST_DAYS:
        return None
    if not time.amount or not step.amount:
        return time if time.amount else step
    finer, coarser = sorted((time, step), key=lambda distance: distance.unit.days)
    return subtract(coarser, negated(finer))


def at_clock(day: Date, minutes: int) -> Date | None:
    """So many minutes after the midnight that begins a day."""
    return date_at(period(Date(day.start)).low + minutes * 60, Unit.MINUTE)


def distance_from(origin: Date, date: Date) -> Distance:
    """
    >>> from datetime import datetime
    >>> str(distance_from(*(Date(datetime(2001, 7, 1, hour, 10), Unit.MINUTE) for hour in (5, 2))))
    '-PT3H'
    """
    distance = distance_between(origin, date)
    if distance.unit == Unit.MINUTE and (abs(distance.amount) > _MOST_MINUTES or distance.amount % 60 == 0):
        return Distance(round(distance.amount / 60, 1), Unit.HOUR)
    return distance


def days_apart(origin: Date, date: Date) -> float:
    """Zero if one holds the other."""
    first, second = period(origin), period(date)
    return 0 if first.overlaps(second) else (second.middle - first.middle) / DAY

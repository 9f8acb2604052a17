"""Times in words, as pages and figures show them."""

from inference.graph.time_arithmetic import date_of, days_between, distance_between
from inference.graph.times import Date, Distance, Time, Unit

CENTRAL = "central event"
# Not strftime's, which follow the server's locale.
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_SEVERAL = 2
_CLOCKS = {Unit.HOUR: " %Hh", Unit.MINUTE: " %H:%M", Unit.SECOND: " %H:%M:%S"}


def describe(time: Time) -> str:
    """
    >>> from inference.graph.times import parse_time
    >>> [describe(parse_time(value)) for value in ("-P3W", "PT1H", "P0D", "2014-03", "2014-03-17T23:14")]
    ['3 weeks before', '1 hour after', 'same day', 'Mar 2014', '17 Mar 2014 23:14']
    """
    return _describe_date(time) if isinstance(time, Date) else _describe_distance(time)


def with_weekday(date: Date) -> str:
    """For a date that “last Thursday” is counted from.

    >>> from inference.graph.times import parse_time
    >>> [with_weekday(parse_time(value)) for value in ("2014-03-17", "2014-03")]
    ['Mon 17 Mar 2014', 'Mar 2014']
    """
    return describe(date) if date.precision.days > 1 else f"{_WEEKDAYS[date.start.weekday()]} {describe(date)}"


def describe_both_ways(time: Time | None, origin: Date | None, *, central: bool = False) -> str:
    """A time, and what it comes to where the central event has the date `origin`.

    >>> from inference.graph.times import parse_time
    >>> [describe_both_ways(parse_time(value), parse_time("2014-03-17")) for value in ("-P3W", "2014-03-19", "2004")]
    ['3 weeks before (24 Feb 2014)', '19 Mar 2014 (2 days after)', '2004 (10 years before)']
    """
    if central or time is None:
        return f"{describe(time)} ({CENTRAL})" if isinstance(time, Date) else CENTRAL if central else "no time"
    other = date_of(time, origin) if isinstance(time, Distance) else origin and _round_distance(origin, time)
    return f"{describe(time)} ({describe(other)})" if other else describe(time)


def _round_distance(origin: Date, date: Date) -> Distance | None:
    """In the largest unit of which there are several, and none finer than the two dates."""
    exact = distance_between(origin, date)
    if not exact.amount:
        return exact if exact.unit == Unit.DAY else None
    days = days_between(origin, date)
    units = (unit for unit in Unit if unit != Unit.WEEK and unit.days > exact.unit.days)
    unit = next((unit for unit in units if abs(days) >= _SEVERAL * unit.days), None)
    return Distance(round(days / unit.days), unit) if unit else exact


def _describe_distance(distance: Distance) -> str:
    if distance == Distance(0, Unit.DAY):
        return "same day"
    plural = "" if abs(distance.amount) == 1 else "s"
    return f"{distance.magnitude} {distance.unit}{plural} {'before' if distance.amount < 0 else 'after'}"


def _describe_date(date: Date) -> str:
    start = date.start
    if date.precision == Unit.YEAR:
        return str(date)
    month = f"{MONTHS[start.month - 1]} {start.year:04}"
    if date.precision == Unit.MONTH:
        return month
    return f"{start.day} {month}{start.strftime(_CLOCKS.get(date.precision, ''))}"

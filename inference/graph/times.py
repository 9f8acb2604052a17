"""When a segment starts: a calendar date as precise as the text, or a signed distance from the central event.

`str` of either gives the ISO 8601 form that corpus JSON holds, and `parse_time` reads it back.
"""

import re
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import lru_cache

from inference.errors import InputError


class Unit(StrEnum):
    """The unit of a distance, or the precision of a date."""

    YEAR = "year"
    MONTH = "month"
    WEEK = "week"
    DAY = "day"
    HOUR = "hour"
    MINUTE = "minute"
    SECOND = "second"

    @property
    def days(self) -> float:
        """Its mean length."""
        return _DAYS[self]


_DAYS = dict(zip(Unit, (365.25, 365.25 / 12, 7, 1, 1 / 24, 1 / 1440, 1 / 86400), strict=True))
_DESIGNATORS = dict(zip(Unit, ("Y", "M", "W", "D", "TH", "TM", "TS"), strict=True))
_UNITS = {designator: unit for unit, designator in _DESIGNATORS.items()}
# In the order of datetime's fields. No date is precise to the week.
_PRECISIONS = tuple(unit for unit in Unit if unit != Unit.WEEK)
_ISO_LENGTHS: dict[Unit, int] = dict(zip(_PRECISIONS, (4, 7, 10, 13, 16, 19), strict=True))
_FIELD_DEFAULTS = (1, 1, 1, 0, 0, 0)
_MAX_YEARS = 10_000
_DECIMALS = 4

_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d)(?:T(\d\d)(?::(\d\d)(?::(\d\d))?)?)?)?)?", re.ASCII)
_DISTANCE = re.compile(r"([+-]?)P(T?)(\d{1,12}(?:\.\d{1,12})?)([YMWDHS])", re.ASCII)


@dataclass(frozen=True)
class Date:
    """A local date or date and time. `start` is cut back to the start of the year, month, day or minute that it is in.

    >>> str(Date(datetime(2014, 3, 17, 23, 14), Unit.MONTH))
    '2014-03'
    """

    start: datetime
    precision: Unit = Unit.DAY

    def __post_init__(self) -> None:
        if self.precision not in _PRECISIONS:
            raise InputError(f"a date cannot be precise to the {self.precision}")
        known = _PRECISIONS.index(self.precision) + 1
        object.__setattr__(self, "start", _moment(self.start.timetuple()[:known]))

    def __str__(self) -> str:
        return self.start.isoformat()[: _ISO_LENGTHS[self.precision]]


@dataclass(frozen=True)
class Distance:
    """How long after the central event, in one unit; negative for before.

    >>> str(Distance(-3, Unit.WEEK)), str(Distance(1.5, Unit.HOUR)), Distance(-3, Unit.WEEK).days
    ('-P3W', 'PT1.5H', -21.0)
    """

    amount: float
    unit: Unit = Unit.DAY

    def __post_init__(self) -> None:
        if not abs(self.amount * self.unit.days) <= _MAX_YEARS * Unit.YEAR.days:
            raise InputError(f"a distance from the central event can be at most {_MAX_YEARS:,} years")
        # Adding 0.0 turns -0.0 into 0.0.
        object.__setattr__(self, "amount", round(float(self.amount), _DECIMALS) + 0.0)

    @property
    def days(self) -> float:
        return self.amount * self.unit.days

    @property
    def magnitude(self) -> str:
        """The amount as it is written: no sign, exponent or needless zeros."""
        return f"{abs(self.amount):.{_DECIMALS}f}".rstrip("0").rstrip(".")

    def __str__(self) -> str:
        designator = _DESIGNATORS[self.unit]
        return f"{'-' * (self.amount < 0)}P{designator[:-1]}{self.magnitude}{designator[-1]}"


Time = Date | Distance


@lru_cache(maxsize=4096)
def parse_time(value: str) -> Time:
    """Read the stored form of a time, or raise `InputError`.

    >>> parse_time("2014-03").precision.value, parse_time("-PT30M").unit.value
    ('month', 'minute')
    """
    if found := _DATE.fullmatch(value):
        fields = tuple(int(field) for field in found.groups() if field)
        try:
            return Date(_moment(fields), _PRECISIONS[len(fields) - 1])
        except ValueError as error:
            raise InputError(f"the time {value!r} is not in the calendar: {error}") from None
    if (found := _DISTANCE.fullmatch(value)) and found[2] + found[4] in _UNITS:
        return Distance(float(found[1] + found[3]), _UNITS[found[2] + found[4]])
    raise InputError(
        f"the time {value[:40]!r} is neither a local date such as 2014-03 or 2014-03-17T23:14, "
        "nor a distance in one unit such as -P3W or PT6H"
    )


def _moment(fields: tuple[int, ...]) -> datetime:
    year, month, day, hour, minute, second = fields + _FIELD_DEFAULTS[len(fields) :]
    return datetime(year, month, day, hour, minute, second)

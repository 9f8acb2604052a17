"""Dates as a person types them, or as a table's date column holds them."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache

from inference.errors import InputError
from inference.graph.times import Date, Unit, parse_time

MAX_TYPED_CHARACTERS = 100
_FIELDS = ("year", "month", "day", "hour", "minute", "second")
# dateutil fills in what is left out, so it is given two defaults: a field that comes back the same was written.
_DEFAULTS = (datetime(2000, 1, 1, 1, 1, 1), datetime(2004, 3, 9, 2, 2, 2))
_MASK = re.compile(r"\[\*\*|\*\*\]")
# 0950 and 2314h, alone or after a date. Four digits that could be a year need the h, unless a year comes first.
_FOUR_DIGIT_CLOCK = re.compile(r"(?<![^ ])(?:(0\d)([0-5]\d)|([01]\d|2[0-3])([0-5]\d) ?(?:h|hrs?|hours))$")
_CLOCK_AFTER_YEAR = re.compile(r"(\d{4}\b.*|\d+[/.-]\d+\S*) ([01]\d|2[0-3])([0-5]\d)$")
# A year of two digits is the latest that is no more than this far ahead.
_YEARS_AHEAD = 10


@lru_cache(maxsize=4096)
def read_date(written: str, *, day_first: bool = False) -> Date | None:
    """A date that names its year, or None.

    >>> [str(read_date(cell, day_first=True)) for cell in ("4/3/2015", "2015-03-04", "[**2151-3-4**]", "soon")]
    ['2015-03-04', '2015-03-04', '2151-03-04', 'None']
    """
    try:
        return parse_date(written, day_first=day_first)
    except InputError:
        return None


def parse_date(typed: str, *, near: Date | None = None, day_first: bool = False) -> Date:
    """Read a date, a clock time or both. A year or a day that is left out is the one that brings it closest to `near`.

    >>> arrival = Date(datetime(2014, 12, 31, 23, 14), Unit.MINUTE)
    >>> [str(parse_date(typed, near=arrival)) for typed in ("17 Mar 2014", "jan 2", "0130", "8p")]
    ['2014-03-17', '2015-01-02', '2015-01-01T01:30', '2014-12-31T20:00']
    """
    text = " ".join(_MASK.sub(" ", typed).split())
    if len(text) > MAX_TYPED_CHARACTERS:
        raise InputError(f"A time has at most {MAX_TYPED_CHARACTERS} characters.")
    text = _with_plain_clock(text, near)
    with suppress(InputError):
        if isinstance(stored := parse_time(text), Date):
            return stored
    fields = _written_fields(text, day_first)
    if "hour" in fields:
        fields.setdefault("minute", 0)
        if not fields.get("second"):
            fields.pop("second", None)
    names = [name for name in _FIELDS if name in fields]
    if not names or names[0] not in ("year", "month", "hour") or " ".join(names) not in " ".join(_FIELDS):
        raise InputError(f"“{typed.strip()}” is not a date that can be read.")
    precision = Unit(names[-1])
    if names[0] == "year":
        if near and not re.search(r"\d{4}", text):
            fields["year"] = _latest_with_digits(fields["year"] % 100, near.start.year + _YEARS_AHEAD)
        return _closest(typed, [fields], precision, near)
    if near is None or (names[0] == "hour" and near.precision.days > 1):
        missing = "year" if names[0] == "month" else "day"
        raise InputError(f"“{typed.strip()}” has no {missing}. Add it, or give the central event a date first.")
    return _closest(typed, _completions(fields, near), precision, near)


def _with_plain_clock(text: str, near: Date | None) -> str:
    text = re.sub(r"(?i)\b(?:noon|midday)\b", "12:00", re.sub(r"(?i)\bmidnight\b", "00:00", text)).replace("@", "at ")
    if near and re.fullmatch(r"\d{4}", text) and int(text) > near.start.year + _YEARS_AHEAD:
        text += "h"
    text = _FOUR_DIGIT_CLOCK.sub(lambda found: f"{found[1] or found[3]}:{found[2] or found[4]}", text)
    return _CLOCK_AFTER_YEAR.sub(r"\1 \2:\3", text)


def _written_fields(text: str, day_first: bool) -> dict[str, int]:
    from dateutil import parser

    # No one writes year, day, month.
    day_first = day_first and not re.match(r"\d{4}", text)
    text = re.sub(r"['’](\d\d)\b", r"20\1", text)
    try:
        one, other = (parser.parse(text, default=default, dayfirst=day_first, ignoretz=True) for default in _DEFAULTS)
    except (ValueError, OverflowError, ArithmeticError):
        return {}
    return {name: getattr(one, name) for name in _FIELDS if getattr(one, name) == getattr(other, name)}


def _latest_with_digits(last_two: int, limit: int) -> int:
    return limit - (limit - last_two) % 100


def _completions(fields: dict[str, int], near: Date) -> list[dict[str, int]]:
    if "month" in fields:
        # Four years either way, so that 29 February finds one.
        return [{"year": near.start.year + step, **fields} for step in range(-4, 5)]
    days = []
    for step in (0,) if near.precision == Unit.DAY else (-1, 0, 1):
        with suppress(OverflowError):
            days.append(near.start + timedelta(days=step))
    return [{"year": day.year, "month": day.month, "day": day.day, **fields} for day in days]


def _closest(typed: str, choices: list[dict[str, int]], precision: Unit, near: Date | None) -> Date:
    moments = []
    for fields in choices:
        with suppress(ValueError):
            moments.append(datetime(**{"month": 1, "day": 1, **fields}))  # type: ignore[arg-type]
    if not moments:
        raise InputError(f"“{typed.strip()}” is not in the calendar.")
    if near is None:
        return Date(moments[0], precision)
    # A year alone stands for its middle, or December would fall in the year before.
    middle = near.start.replace(month=7) if near.precision == Unit.YEAR else near.start
    return Date(min(moments, key=lambda moment: abs(moment - middle)), precision)

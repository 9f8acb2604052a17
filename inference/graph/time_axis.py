"""A broken axis for a timeline. Time runs evenly along each section, and a new one begins where years meet hours.

Nothing here is in pixels. A section reaches from its first timed row to its last, wherever a page or a figure has put
them, and marks and ticks are shares of that length.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby, pairwise
from typing import NamedTuple

from inference.graph.time_arithmetic import date_at, period, seconds_in
from inference.graph.time_wording import MONTHS, describe
from inference.graph.times import Date, Distance, Unit

# What a break must gain in log likelihood. Between two gaps alone, it takes a ratio of about 50.
_BREAK_COST = 2.5
_MOST_MOMENTS = 40
_MOST_TICKS = 10
_STEPS = [
    Distance(amount, unit)
    for unit, amounts in {
        Unit.SECOND: (1, 5, 15),
        Unit.MINUTE: (1, 5, 15, 30),
        Unit.HOUR: (1, 3, 6, 12),
        Unit.DAY: (1, 2),
        Unit.WEEK: (1, 2),
        Unit.MONTH: (1, 3, 6),
        Unit.YEAR: (1, 2, 5, 10, 20, 50, 100, 500, 2000, 10_000),
    }.items()
    for amount in amounts
]
_SYMBOLS = dict(zip(Unit, ("y", "mo", "wk", "d", "h", "min", "s"), strict=True))


class Moment(NamedTuple):
    """Seconds from the start of the calendar or else from the central event, and how precisely that is known."""

    seconds: float
    on_calendar: bool
    precision: Unit


class Mark(NamedTuple):
    row: int
    share: float


class Tick(NamedTuple):
    share: float
    label: str


@dataclass(frozen=True)
class Section:
    marks: list[Mark]
    ticks: list[Tick]


def sections(moments: Sequence[Moment | None]) -> list[Section]:
    """The axis for some rows in time order. An untimed row has no moment.

    >>> hours = [-90_000, -70_000, -45_000, 0, 2, 6]
    >>> [[mark.row for mark in part.marks] for part in sections([Moment(h * 3600, False, Unit.HOUR) for h in hours])]
    [[0, 1, 2], [3, 4, 5]]
    """
    timed = [(row, moment) for row, moment in enumerate(moments) if moment]
    found = []
    for on_calendar, run in groupby(timed, lambda item: item[1].on_calendar):
        own = dict(run)
        places = _ascending(own)
        for low, high in _even_stretches(sorted(set(places.values()))):
            rows = [row for row, place in places.items() if low <= place <= high]
            marks = [Mark(row, (places[row] - low) / (high - low or 1)) for row in rows]
            finest = min(seconds_in(own[row].precision) for row in rows)
            most = min(rows[-1] - rows[0] + 1, _MOST_TICKS)
            found.append(Section(marks, list(_ticks(low, high, on_calendar, finest, most))))
    return found


def _ascending(moments: dict[int, Moment]) -> dict[int, float]:
    """The graph may put “2014” after “March 2014”. The vaguer time then gives way, so that no mark runs backwards."""
    rows: list[int] = []
    places: list[float] = []
    for row in sorted(moments, key=lambda row: moments[row].precision.days):
        at = bisect_left(rows, row)
        lowest, highest = places[at - 1] if at else -math.inf, places[at] if at < len(places) else math.inf
        rows.insert(at, row)
        places.insert(at, min(max(moments[row].seconds, lowest), highest))
    return dict(zip(rows, places, strict=True))


def _even_stretches(places: list[float]) -> list[tuple[float, float]]:
    """Change-point detection by optimal partitioning: a section's gaps are taken as exponential, with its own mean."""
    gaps = [math.inf, *(after - before for before, after in pairwise(places)), math.inf]

    def cost(first: int, last: int) -> float:
        opening = math.log(gaps[first]) + _BREAK_COST if first else 0
        if first == last:
            return opening
        mean = (places[last] - places[first]) / (last - first)
        # A break belongs in a long gap, not in a short one beside it.
        misplaced = sum(max(math.log(mean) - math.log(gap) - 1, 0) for gap in (gaps[first], gaps[last + 1]))
        return opening + (last - first) * math.log(mean) + misplaced

    best = [(0.0, 0)]
    for last in range(len(places)):
        firsts = range(max(last - _MOST_MOMENTS, 0), last + 1)
        best.append(min((best[first][0] + cost(first, last), first) for first in firsts))
    stretches, end = [], len(places)
    while end:
        first = best[end][1]
        stretches.append((places[first], places[end - 1]))
        end = first
    return stretches[::-1]


def _ticks(low: float, high: float, on_calendar: bool, finest: int, most: int) -> Iterator[Tick]:
    if low == high:
        return
    shortest = max((high - low) / most, finest)
    step = next((step for step in _STEPS if step.amount * seconds_in(step.unit) >= shortest), _STEPS[-1])
    ticks = _calendar_ticks(low, high, step) if on_calendar else _distance_ticks(low, high, step)
    yield from (Tick((at - low) / (high - low), label) for at, label in ticks if low <= at <= high)


def _distance_ticks(low: float, high: float, step: Distance) -> Iterator[tuple[float, str]]:
    length = step.amount * seconds_in(step.unit)
    for number in range(math.ceil(low / length), math.floor(high / length) + 1):
        label = f"{number * step.amount:+g} {_SYMBOLS[step.unit]}".replace("-", "−")
        yield number * length, label if number else "0"


def _calendar_ticks(low: float, high: float, step: Distance) -> Iterator[tuple[float, str]]:
    first, last = date_at(low, Unit.MONTH), date_at(high, Unit.MONTH)
    if first is None or last is None:
        return
    if step.unit in (Unit.YEAR, Unit.MONTH):
        months = int(step.amount) * (12 if step.unit == Unit.YEAR else 1)
        start, end = (date.start.year * 12 + date.start.month - 1 for date in (first, last))
        for month in range(-(-start // months) * months, end + 1, months):
            date = Date(datetime(month // 12, month % 12 + 1, 1), step.unit)
            yield period(date).low, describe(date)
        return
    for at, _ in _distance_ticks(low, high, step):
        if found := date_at(at, Unit.SECOND):
            moment = found.start
            clock = moment.strftime("%H:%M:%S" if step.unit == Unit.SECOND else "%H:%M")
            yield at, clock if moment.time() != moment.time().min else f"{moment.day} {MONTHS[moment.month - 1]}"

"""A story's reference time, from which its other times are counted: the admission, or the time of writing."""

from collections.abc import Sequence
from math import floor
from typing import NamedTuple, Self

from inference.text.spans import TextSpan
from inference.text.tense import Tense
from inference.text.times.dates import WrittenDate
from inference.text.times.expressions import Kind, is_stated_age
from inference.text.times.quantities import MONTH, YEAR

# Only differences between days matter, so any recent year will do for a story that names none.
_USUAL_YEAR = 2022
_OLD_AGE = 75 * YEAR
_PREGNANCY = ("gestation", "pregnan", "amenorr", "gravid", "antenatal", "prenatal", "obstetric")


class ReferenceTime(NamedTuple):
    """Days count from year 0. The present is `dated` if the text gives its date, and is otherwise a guess."""

    segment: int
    day: float
    dated: bool
    birth: float
    day_first: bool
    tells_of_pregnancy: bool
    # News opens with its latest event; other stories run on from their first.
    is_news: bool

    @classmethod
    def of(cls, segments: Sequence[TextSpan]) -> Self:
        # The first arrival near the start of the text, or else the first segment.
        arrivals = (
            i for i, segment in enumerate(segments[:8]) if "arrival" in segment.kinds and not segment.is_perfect
        )
        central = next(arrivals, 0)
        dates = [
            expression for segment in segments for expression in segment.expressions if expression.kind == Kind.DATE
        ]
        day_first = any(
            expression.date.day > 12 and expression.phrase.startswith(str(expression.date.day)) for expression in dates
        )
        own = next((one.date for one in segments[central].expressions if one.date.year or one.date.month), None)
        date = own or _first_date_of_the_stay(segments) or _likeliest_month(segments)
        day = day_of(date._replace(year=date.year or _likeliest_year(segments)), day_first)
        pregnancy = any(term.startswith(_PREGNANCY) for segment in segments for term in segment.terms)
        is_timed = "arrival" in segments[central].kinds or any(
            a.kind == Kind.CLOCK for a in segments[central].expressions
        )
        is_news = not is_timed and any("telling" in one.kinds or one.tense == Tense.FUTURE for one in segments)
        return cls(central, day, own is not None, _birth(segments, central, day), day_first, pregnancy, is_news)


def day_of(date: WrittenDate, day_first: bool) -> float:
    """Noon on a date, or in the middle of its month or year."""
    _, month, day, *_ = date.in_order(day_first)
    return floor(date.year * YEAR) + floor((month - 1) * MONTH + (day or 15) if month else YEAR / 2) + 0.5


def is_at_the_bedside(segment: TextSpan) -> bool:
    return "examination" in segment.kinds[:8] or "vitals" in segment.kinds[:8]


def _first_date_of_the_stay(segments: Sequence[TextSpan]) -> WrittenDate | None:
    """Dates told before the examination are history. The story goes on from the present to those told after it."""
    examined, history = False, WrittenDate()
    for segment in segments:
        examined = examined or is_at_the_bedside(segment)
        for date in (expression.date for expression in segment.expressions if expression.date.year):
            if examined and not segment.is_perfect and date >= history:
                return WrittenDate(date.year, date.month or 1, 1)
            history = max(history, date)
    return None


def _likeliest_year(segments: Sequence[TextSpan]) -> int:
    past = (
        expression.date.year
        for segment in segments
        if segment.tense != Tense.FUTURE
        for expression in segment.expressions
    )
    latest = max(past, default=0)
    return latest + 1 if latest and not _has_relative_years(segments) else max(latest + 2, _USUAL_YEAR)


def _has_relative_years(segments: Sequence[TextSpan]) -> bool:
    return any(
        expression.kind in (Kind.NOW, Kind.WEEKDAY) for segment in segments for expression in segment.expressions
    )


def _likeliest_month(segments: Sequence[TextSpan]) -> WrittenDate:
    """The month soonest after the past ones that the text names, and soonest before the future ones."""
    named = [
        (expression.date.month, 1 if segment.tense == Tense.FUTURE else -1)
        for segment in segments
        for expression in segment.expressions
        if expression.date.month and not expression.date.year
    ]
    month = min(range(12, 0, -1), key=lambda now: sum((side * (month - now) - 1) % 12 for month, side in named))
    return WrittenDate(month=month)


def _birth(segments: Sequence[TextSpan], central: int, now: float) -> float:
    for segment in segments:
        year = next((expression.date.year for expression in segment.expressions if expression.date.year), 0)
        if year and "born" in segment.terms[:12]:
            return day_of(WrittenDate(year), False)
    ages = [
        (i, expression)
        for i, segment in enumerate(segments)
        for expression in segment.expressions
        if expression.kind == Kind.AGE
    ]
    current = (age.days for i, age in ages if age.days and (i <= central + 1 or is_stated_age(age)))
    return now - next(current, max([_OLD_AGE, *(age.days for _, age in ages)]))

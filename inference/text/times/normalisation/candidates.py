"""Every time that a segment's words could give."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from inference.graph.time_arithmetic import date_of
from inference.graph.times import Date, Distance, Time, Unit
from inference.text.headings import Section
from inference.text.tense import Tense
from inference.text.times.expressions import Kind, TimeExpression, is_stated_age
from inference.text.times.normalisation.arithmetic import at_clock, days_apart, moved, negated, step_of
from inference.text.times.normalisation.frame import Frame
from inference.text.times.normalisation.story import Story
from inference.text.times.quantities import ORDINAL, is_vague
from inference.text.vocabulary import kind_of

# Beyond the first few, a segment's expressions are seldom about its start.
_MOST_EXPRESSIONS = 5
_DAY_MINUTES = 1440
_NUMBERED_DAY = re.compile(rf"\bday (?!\w+ (?:after|post))|\b{ORDINAL} day")
_EITHER_HALF_OF_THE_DAY = re.compile(r"(?:[1-9]|1[01])(?:[:.]\d\d| o'clock)")
_VAGUE_PERIOD = re.compile(r"\d0s$|infancy|child|adolescence|teen|as a (?:boy|girl)")
# How many words before an expression may name a relative, or a treatment.
_RELATIVE_WORDS, _TREATMENT_WORDS = 8, 4
_NEARBY_DAYS = 31
_OTHER_YEAR = re.compile("last|next|following|previous")
_NO_CLOCK_TIME = ("dawn", "dusk", "lunchtime")
# The upper ends of the ranges into which the days between two times are sorted.
_GAPS = (0.05, 0.2, 0.5, 0.8, 1.5, 8, 45, 120, 240, 366)


class Candidate(NamedTuple):
    """`rule` made `time` from `expression` and `anchor`. `grounds` are the anchor's roles, or how far off each lies.

    `clock` is a second expression, which gave the time of day.
    """

    time: Time | None
    rule: str = "none"
    expression: TimeExpression | None = None
    anchor: Time | None = None
    grounds: Sequence[str] = ()
    clock: TimeExpression | None = None


def telling_expressions(story: Story, index: int) -> list[TimeExpression]:
    expressions = [one for one in story.frame.segments[index].expressions if _can_tell_when(story.frame, index, one)]
    # A date is worth looking at wherever it stands.
    later_dates = [one for one in expressions[_MOST_EXPRESSIONS:] if one.kind == Kind.DATE]
    return expressions[:_MOST_EXPRESSIONS] + later_dates[:1]


def candidates(story: Story, index: int) -> list[Candidate]:
    """The first is to give no time. The central event can have only a date."""
    expressions = telling_expressions(story, index)
    clocks = [expression for expression in expressions if expression.kind == Kind.CLOCK]
    found = [one for own in expressions if own not in clocks for one in _from_expression(story, index, own)]
    found += [timed for candidate in found for timed in _with_clock(story, candidate, clocks)]
    # A clock time that stands beside its day is on no other day.
    beside = {one.clock for one in found if one.clock and one.expression and _names_its_day(one.expression, one.clock)}
    found += [one for clock in clocks if clock not in beside for one in _completed(story, index, clock)]
    # "Since then", "currently" and the like take up a time that has been told.
    for anchor, roles in story.anchors(index, None).items():
        found.append(Candidate(_whole_day(anchor), "taken up", None, anchor, roles))
    kinds = Date if index == story.central else Time
    return [Candidate(None), *(candidate for candidate in found if isinstance(candidate.time, kinds))]


def gap_name(days: float | None) -> str:
    """
    >>> [gap_name(days) for days in (-3, 0, 0.1, 400)]
    ['-8', '0', '+0.2', '+far']
    """
    if not days:
        return "unknown" if days is None else "0"
    return f"{'-' if days < 0 else '+'}{next((gap for gap in _GAPS if abs(days) <= gap), 'far')}"


def _can_tell_when(frame: Frame, index: int, expression: TimeExpression) -> bool:
    """Vague words give no time. Nor does a relative's age, or the one that says who, as in "a 40-year-old"."""
    if is_vague(expression.phrase) or _VAGUE_PERIOD.search(expression.phrase):
        return False
    if expression.kind == Kind.DURATION:
        return not _is_a_course(frame, index, expression)
    if expression.kind != Kind.AGE:
        return True
    if is_stated_age(expression) and frame.stated_age and expression.days == frame.stated_age.days:
        return False
    before = frame.words_before(expression, _RELATIVE_WORDS)
    sentence = takewhile(lambda word: word != ".", reversed(before))
    of_a_relative = frame.sections[index] == Section.FAMILY or "family" in map(kind_of, sentence)
    return not of_a_relative or before[-1] == "was" or not expression.days


def _is_a_course(frame: Frame, index: int, duration: TimeExpression) -> bool:
    """How long a drug was given, or is to be, does not say when. "Has taken it for a year" does."""
    if frame.segments[index].is_perfect or not duration.phrase.startswith(("for ", "x ", "× ")):
        return False
    is_treatment = "treatment" in map(kind_of, frame.words_before(duration, _TREATMENT_WORDS))
    return frame.is_planned(index) or (is_treatment and frame.segments[index].tense != Tense.PRESENT)


def _from_expression(story: Story, index: int, expression: TimeExpression) -> Iterator[Candidate]:
    if expression.date.year:
        yield Candidate(story.frame.date_of(expression), "date", expression)
    elif expression.kind in (Kind.DATE, Kind.WEEKDAY):
        yield from _completed(story, index, expression)
    else:
        yield from _counted(story, index, expression)


def _counted(story: Story, index: int, expression: TimeExpression) -> Iterator[Candidate]:
    """An offset from each anchor, forwards and backwards; a duration may also start at its anchor."""
    step = step_of(expression)
    steps = {"as written": step}
    if step.amount and expression.kind not in (Kind.NOW, Kind.AGE):
        steps |= {"reversed": negated(step), "from": Distance(0)}
    if expression.kind == Kind.ELAPSED and step.unit == Unit.DAY and _NUMBERED_DAY.search(expression.phrase):
        steps |= {"from day 1": Distance(step.amount - 1), "back to day 1": Distance(1 - step.amount)}
    for anchor, roles in story.anchors(index, expression).items():
        for rule, own in steps.items():
            time = moved(anchor, own)
            yield Candidate(_dated(story, time), rule, expression, anchor, roles)
            # Ten days after an admission "in 2012" is better told as a distance.
            if story.date and anchor == story.date and story.date.precision.days > max(own.unit.days, 1):
                yield Candidate(own, rule, expression, anchor, [*roles, "finer"])


def _completed(story: Story, index: int, expression: TimeExpression) -> Iterator[Candidate]:
    """A date with no year, a weekday or a clock time: each that lies near an anchor."""
    anchors = story.anchors(index, expression)
    dated = {anchor: date for anchor in anchors if (date := story.on_calendar(anchor, expression.kind))}
    if expression.kind == Kind.DATE and expression.date.precision == Unit.DAY:
        # "Stopped smoking in 2017" does not say in which year the "1/29" of another sentence was.
        dated = {
            anchor: date
            for anchor, date in dated.items()
            if date.precision != Unit.YEAR or {"present", "last in sentence"}.intersection(anchors[anchor])
        }
    seen = set()
    for anchor, near in dated.items():
        for rule, date in _near(story, expression, near):
            if date is None or (time := story.as_told(anchor, date)) in seen:
                continue
            seen.add(time)
            grounds = [
                f"{role} {gap}"
                for other, origin in dated.items()
                if type(other) is type(anchor)
                for gap in _gaps(expression, origin, date)
                for role in anchors[other]
            ]
            yield Candidate(time, rule, expression, anchor, grounds)


def _near(story: Story, expression: TimeExpression, near: Date) -> Iterator[tuple[str, Date | None]]:
    if expression.kind == Kind.DATE and expression.date.month:
        dates = [date for step in (0, -1, 1) if (date := story.frame.date_of(expression, near.start.year + step))]
        # A day within weeks of the anchor is not the one a year off, unless the words say so.
        nearby = [date for date in dates if date.precision == Unit.DAY and abs(days_apart(near, date)) <= _NEARBY_DAYS]
        is_nearby = nearby and near.precision.days <= 1 and not _OTHER_YEAR.search(expression.phrase)
        yield from (("year", date) for date in (nearby if is_nearby else dates))
    elif expression.kind == Kind.DATE and near.precision != Unit.YEAR:
        months = filter(None, (date_of(Distance(step, Unit.MONTH), near) for step in (0, -1, 1)))
        yield from (("month", story.frame.date_of(expression, one.start.year, one.start.month)) for one in months)
    elif expression.kind == Kind.WEEKDAY and near.precision.days <= 1:
        ahead = (expression.days - near.start.weekday()) % 7
        steps = {"last": [ahead - 7], "next": [ahead or 7]}.get(
            expression.phrase.split()[0], [ahead - 7, ahead or 7, ahead]
        )
        yield from (("weekday", date_of(Distance(days), near)) for days in steps)
    elif expression.kind == Kind.CLOCK and near.precision.days <= 1:
        for rule, minutes in _minutes(expression):
            yield from ((rule, at_clock(near, minutes + step * _DAY_MINUTES)) for step in (0, -1, 1))


def _gaps(expression: TimeExpression, origin: Date, date: Date) -> list[str]:
    days = days_apart(origin, date)
    gaps = [gap_name(days), "before" if days < 0 else "not before"]
    if expression.kind == Kind.DATE:
        return [
            *gaps,
            f"nearest {abs(days) < Unit.YEAR.days / 2}",
            f"years {max(min(date.start.year - origin.start.year, 2), -2)}",
        ]
    if expression.kind == Kind.CLOCK and origin.precision.days < 1:
        return [f"clock {gap}" for gap in (*gaps, "nearest" if abs(days) <= 0.5 else "not nearest")]
    return [*gaps, f"days {max(min((date.start.date() - origin.start.date()).days, 2), -2)}"]


def _minutes(clock: TimeExpression) -> Iterator[tuple[str, int]]:
    if clock.phrase not in _NO_CLOCK_TIME:
        minutes = _DAY_MINUTES if clock.phrase == "midnight" else round(clock.days * _DAY_MINUTES)
        yield "clock", minutes
        if _EITHER_HALF_OF_THE_DAY.fullmatch(clock.phrase):
            yield "afternoon", minutes + _DAY_MINUTES // 2


def _with_clock(story: Story, candidate: Candidate, clocks: Sequence[TimeExpression]) -> Iterator[Candidate]:
    """A day that one expression gives, at the clock time that stands nearest to it."""
    expression, time = candidate.expression, candidate.time
    if not clocks or not expression or not time or expression.kind in (Kind.CLOCK, Kind.DURATION, Kind.LOOKBACK):
        return
    day = story.on_calendar(time, Kind.CLOCK)
    if day and day.precision == Unit.DAY:
        clock = min(clocks, key=lambda clock: words_apart(expression, clock))
        for _, minutes in _minutes(clock):
            if date := at_clock(day, minutes):
                yield candidate._replace(time=story.as_told(time, date), clock=clock)


def _names_its_day(expression: TimeExpression, clock: TimeExpression) -> bool:
    """The night is left out: 2 am "last night" was today."""
    names_a_day = expression.kind in (Kind.DATE, Kind.WEEKDAY, Kind.NOW) and "night" not in expression.phrase
    return names_a_day and words_apart(expression, clock) <= 1


def words_apart(one: TimeExpression, other: TimeExpression) -> int:
    return max(one.start - other.end, other.start - one.end, 0)


def _dated(story: Story, time: Time | None) -> Time | None:
    """A distance as a date, if the central event's is precise enough to lose nothing."""
    if isinstance(time, Distance) and story.date and story.date.precision.days <= max(time.unit.days, 1):
        return date_of(time, story.date)
    return time


def _whole_day(time: Time) -> Time:
    return Date(time.start) if isinstance(time, Date) and time.precision.days < 1 else time

"""A rough time for each segment, found by following its expressions along the story.

The times are guesses for the orderer to weigh, not answers: it learns how far to trust each kind.
"""

import re
from collections.abc import Sequence
from math import floor
from typing import NamedTuple

from inference.text.spans import TextSpan
from inference.text.tense import Tense
from inference.text.times.dates import hour
from inference.text.times.expressions import Kind, TimeExpression, is_stated_age
from inference.text.times.quantities import YEAR
from inference.text.times.reference import ReferenceTime, day_of, is_at_the_bedside
from inference.text.vocabulary import kind_of

_ASIDES = frozenset({"who", "which", "whose", "that", "after", "having", "since", "following", "although", "because"})
_CHILDHOOD = 16 * YEAR
_SOON = 10


class Moment(NamedTuple):
    """`day` counts from year 0. It is `dated` if it rests on a date rather than on a guess at the present.

    `expression` is None where the time is only carried on. `source` is the segment that it was counted from, or -1.
    """

    day: float
    dated: bool = False
    expression: TimeExpression | None = None
    source: int = -1

    def plus(self, days: float) -> "Moment":
        return self._replace(day=self.day + days)


def timeline(segments: Sequence[TextSpan], reference: ReferenceTime) -> list[Moment]:
    story = _Story(segments, reference)
    for segment in segments:
        story.advance(segment)
    return story.moments


def _tells_when(expression: TimeExpression, segment: TextSpan) -> bool:
    return not is_stated_age(expression) and not (expression.kind == Kind.AGE and "family" in segment.kinds[:3])


def _in_context(expression: TimeExpression, segment: TextSpan) -> TimeExpression:
    """In "| a week after the alarm was removed", the offset leads to this segment's event, not from it."""
    opens_clause = expression.start == segment.start and not segment.opens_sentence and "," not in segment.terms[:-1]
    return (
        expression._replace(kind=Kind.CLAUSE)
        if expression.kind == Kind.EVENT and opens_clause and segment.verbs
        else expression
    )


def _looks_back(expression: TimeExpression | None) -> bool:
    if expression is None or expression.kind == Kind.NOW:
        return False
    return expression.kind in (Kind.LOOKBACK, Kind.CLAUSE) or expression.days < -300


class _Story:
    def __init__(self, segments: Sequence[TextSpan], reference: ReferenceTime) -> None:
        self.segments, self.reference = segments, reference
        self.moments: list[Moment] = []
        self.now = Moment(reference.day, reference.dated)
        # The segment just read, and the main line of the story, which an aside leaves where it was.
        self.last = self.main = self.now
        self.last_month: Moment | None = None
        self.last_clock: Moment | None = None
        self.weekday: float | None = None
        self.conception: Moment | None = None

    def advance(self, segment: TextSpan) -> None:
        is_central = len(self.moments) == self.reference.segment
        is_aside = segment.is_perfect or (not segment.opens_sentence and segment.terms[0] in _ASIDES)
        # Beyond the first few, a segment's expressions are seldom about its start.
        expressions = [
            _in_context(expression, segment) for expression in segment.expressions if _tells_when(expression, segment)
        ][:3]
        for expression in sorted(expressions, key=lambda expression: expression.kind):
            if moment := self._placed(segment, expression):
                moment = self._at_hour(moment._replace(expression=expression), expressions)
                break
        else:
            moment = (self.now if is_central else self._carried(segment, is_aside))._replace(expression=None)
        self.moments.append(moment)
        self.last = moment._replace(source=len(self.moments) - 1)
        if not is_aside and not _looks_back(moment.expression) and segment.tense != Tense.FUTURE:
            self.main = self.last
            if moment.expression and moment.expression.date.month:
                self.last_month = moment
        elif is_central:
            self.main = self.now

    def _carried(self, segment: TextSpan, is_aside: bool) -> Moment:
        if segment.tense == Tense.FUTURE and (segment.opens_sentence or self.last.day <= self.now.day):
            return self._latest().plus(_SOON)
        if not segment.opens_sentence or is_aside:
            return self.last
        if is_at_the_bedside(segment) or segment.tense == Tense.PRESENT:
            return self._latest()
        return self.main if self.main.day > self.last.day else self.last

    def _latest(self) -> Moment:
        """The present, once a story that began earlier has caught up with it; then the main line."""
        return self.now if self.main.day < self.now.day else self.main

    def _placed(self, segment: TextSpan, expression: TimeExpression) -> Moment | None:
        follows_on = not segment.opens_sentence or (
            expression.days and (segment.is_perfect or self.last.day > self.main.day)
        )
        onward = self.last if follows_on else self.main
        is_history = (
            expression.kind == Kind.LOOKBACK or segment.is_perfect or len(self.moments) <= self.reference.segment + 1
        )
        match expression.kind:
            case Kind.DATE if not expression.date.year and not expression.date.month:
                return None
            case Kind.DATE:
                return Moment(self._on_date(segment, expression), dated=True)
            case Kind.WEEKDAY:
                return self.now.plus(self._on_weekday(segment, expression))
            case Kind.AGE:
                return self.now._replace(day=self.reference.birth + expression.days)
            case Kind.NOW:
                return self.now.plus(expression.days)
            case Kind.EVENT:
                return (self._event(expression.event) or (self.last if follows_on else self._latest())).plus(
                    expression.days
                )
            case Kind.CLAUSE:
                return self.last.plus(expression.days if segment.opens_sentence else -expression.days)
            case Kind.STORY:
                return (onward if expression.days >= 0 else self._looking_back(segment)).plus(expression.days)
            case Kind.CLOCK:
                return onward
            case Kind.ELAPSED:
                return self._count_start(segment, expression).plus(expression.days)
        if self._is_gestation(expression):
            return self._count_start(segment, expression).plus(expression.days)
        return self._looking_back(segment).plus(-expression.days) if is_history else None

    def _looking_back(self, segment: TextSpan) -> Moment:
        """What "earlier" counts from: the last time told, unless the sentence starts afresh from the present."""
        kind = self.last.expression.kind if self.last.expression else None
        if kind == Kind.DATE or (not segment.opens_sentence and kind not in (Kind.LOOKBACK, Kind.DURATION)):
            return self.last
        if self.moments and self.segments[len(self.moments) - 1].tense == Tense.FUTURE:
            return self.last
        return self.main if self.main.dated else self._latest()

    def _is_gestation(self, expression: TimeExpression) -> bool:
        in_weeks = "week" in expression.phrase or "wk" in expression.phrase
        return self.reference.tells_of_pregnancy and in_weeks and 56 <= expression.days <= 301

    def _count_start(self, segment: TextSpan, expression: TimeExpression) -> Moment:
        """What "at 6 months" and "on day 9" count from."""
        if self._is_gestation(expression):
            self.conception = self.conception or self.main.plus(-expression.days)
            return self.conception
        if expression.phrase.startswith("in "):
            return self._latest() if segment.tense in (Tense.FUTURE, Tense.NONE) else self.main
        age, in_history = self.now.day - self.reference.birth, segment.is_perfect or self.main.day <= self.now.day
        if expression.phrase.startswith("at ") and in_history and 50 < expression.days < age < _CHILDHOOD:
            return self.now._replace(day=self.reference.birth)
        if self.main.day < self.now.day:
            return self.last if segment.is_perfect else self.main
        counts = (
            m.plus(-m.expression.days)
            for m in reversed(self.moments)
            if m.expression and m.expression.kind == Kind.ELAPSED
        )
        start = next(counts, None) or (self._event("surgery") if expression.days > 20 else self.now)
        start = start if start and start.day >= self.now.day else self.now
        return start if segment.is_perfect or start.day + expression.days >= self.main.day else self.main

    def _event(self, word: str) -> Moment | None:
        """The time of the latest segment that tells of the event which a word names."""
        kind = kind_of(word)
        if kind == "arrival" or word in ("consultation", "evaluation", "visit"):
            return self.now
        for index in range(len(self.moments) - 1, -1, -1):
            segment, expression = self.segments[index], self.moments[index].expression
            if (
                expression
                and expression.event
                and (expression.event == word or kind_of(expression.event) == kind != "")
            ):
                return self.moments[index].plus(-expression.days)
            if (kind and kind in segment.kinds) or (len(word) > 3 and any(t[:5] == word[:5] for t in segment.terms)):
                is_old_history = self.moments[index].day < self.now.day - YEAR and self.main.day > self.now.day
                return None if is_old_history else self.moments[index]._replace(source=index)
        return None

    def _on_date(self, segment: TextSpan, expression: TimeExpression) -> float:
        """A date without a year is taken in the year that its tense and the story so far make likeliest."""
        day, words = day_of(expression.date, self.reference.day_first), set(expression.phrase.split())
        if expression.date.year:
            return day
        if words & {"that", "same", "following", "previous"}:
            reference = self.last.day
        elif words & {"last", "this", "next"} or segment.tense == Tense.PRESENT_PERFECT:
            reference = self.now.day
        else:
            keeps_a_diary = self.last_month and abs(self.last_month.day - self.main.day) < YEAR
            reference = (
                self.main.day if keeps_a_diary and not 0 < self.now.day - self.main.day < 300 else self._latest().day
            )
        step = bool(words & {"next", "following"}) - bool(words & {"last", "previous"})
        if words & {"year", "that", "this"}:
            return day + floor(YEAR * (floor(reference / YEAR) + step))
        if segment.tense == Tense.FUTURE or step > 0:
            earliest = reference - 20 if "following" in words else max(reference, self.now.day) - 20
        elif step < 0 or (not self.now.dated and self.now.day - reference < YEAR):
            earliest = max(reference, self.now.day) - YEAR + 10
        else:
            earliest = reference - (
                YEAR - 40 if segment.is_perfect else YEAR - 120 if reference == self.now.day else 150
            )
        return day + floor(YEAR * -((day - earliest) // YEAR))

    def _on_weekday(self, segment: TextSpan, expression: TimeExpression) -> float:
        """Days from the present, which is taken to be the first weekday named."""
        ahead = segment.tense == Tense.FUTURE or "next" in expression.phrase
        if self.weekday is None:
            self.weekday = (expression.days + (0 if len(self.moments) < 2 else -3 if ahead else 3)) % 7
        back = (self.weekday - expression.days) % 7
        if not (
            ahead or self.reference.is_news or segment.is_perfect or expression.phrase.startswith(("last", "the prev"))
        ):
            reached = floor(self.main.day) - floor(self.now.day)
            # Up to four days on is a step ahead; any more is likelier a short step back.
            return reached + (2 - back - reached) % 7 - 2 if abs(reached) < 14 else -back
        return 7 - back if ahead else -(back or 7 * ("last" in expression.phrase or "previous" in expression.phrase))

    def _at_hour(self, moment: Moment, expressions: Sequence[TimeExpression]) -> Moment:
        """Add the time of day. A clock time by itself is taken to lie near the last one, unless a new day was named."""
        clock = next((expression for expression in expressions if expression.kind == Kind.CLOCK), None)
        if clock is None:
            parts = (
                expression.phrase.split()[-1] for expression in expressions if expression.kind in (Kind.STORY, Kind.NOW)
            )
            named = hour(next(filter(str.isalpha, parts), ""))
            return moment if named == 12 else moment._replace(day=floor(moment.day) + named / 24)
        moment = moment._replace(day=floor(moment.day) + clock.days)
        told = self.main.expression
        if (
            moment.expression is clock
            and self.last_clock
            and not (told and (told.date.day or told.kind == Kind.WEEKDAY))
        ):
            # "2:17" could be in either half of the day.
            period = 0.5 if re.fullmatch(r"[1-9][:.]\d\d", clock.phrase) else 1
            earliest = self.last_clock.day - 0.58 * period
            return self.last_clock._replace(day=earliest + (clock.days - earliest) % period, expression=clock)
        self.last_clock = moment
        return moment

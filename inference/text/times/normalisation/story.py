"""The times told so far, and the anchors that they offer: the points from which an expression may count."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from inference.graph.time_arithmetic import date_of
from inference.graph.times import Date, Distance, Time, Unit
from inference.text.headings import Section
from inference.text.tense import Tense
from inference.text.times.expressions import Kind, TimeExpression, is_stated_age
from inference.text.times.normalisation.arithmetic import at_clock, days_apart, distance_from, moved, negated, step_of
from inference.text.times.normalisation.frame import Frame
from inference.text.vocabulary import kind_of

# Each time, with the roles in which it stands.
Anchors = dict[Time, list[str]]

# A named event is looked for this many segments back.
_REACH = 60
_HISTORY = (Section.COMPLAINT, Section.PRESENT_ILLNESS, Section.PAST_HISTORY)
_GESTATION_DAYS = (56, 301)
_ARRIVALS = ("consultation", "evaluation", "visit")
# It stands in for a date that the text does not give. It is a Monday, in a year that has 29 February.
_ANY_DAY = datetime(2004, 7, 5)


class Told(NamedTuple):
    """A segment's time, and the expression and the anchor that gave it."""

    index: int
    time: Time
    expression: TimeExpression | None = None
    anchor: Time | None = None


class Story:
    """It is told the segments' times in reading order. `date` is the central event's."""

    def __init__(self, frame: Frame, central: int, date: Date | None) -> None:
        self.frame, self.central, self.date = frame, central, date
        self.present: Time = date or Distance(0)
        self.last: Told | None = None
        self.last_clock: Told | None = None
        self.last_counted: Told | None = None
        # The furthest that the story has come, plans aside.
        self.main: Time = self.present
        # For each segment so far: its own time, or else that of the story when it was told.
        self._reached: list[tuple[Time, bool]] = []
        self._origins = dict(self._stated_origins())
        self._stand_in, self._stand_in_tells = (date, set(Kind)) if date else self._undated_origin()

    def advance(self, told: Told | None) -> None:
        index = len(self._reached)
        if told is None:
            is_history = index < self.central and self.last
            self._reached.append((self.last.time if self.last and is_history else self.main, index == self.central))
            return
        self._reached.append((told.time, True))
        self.last = told
        if (told.expression and told.expression.kind == Kind.CLOCK) or _has_clock(told.time):
            self.last_clock = told
        if told.expression and told.anchor and told.expression.kind in (Kind.EVENT, Kind.ELAPSED, Kind.STORY):
            self.last_counted = told
        is_planned = self.frame.segments[index].tense == Tense.FUTURE or self.frame.sections[index] == Section.PLAN
        if not is_planned and (self.gap(self.main, told.time) or 0) > 0:
            self.main = told.time

    def anchors(self, index: int, expression: TimeExpression | None) -> Anchors:
        anchors: Anchors = {}
        for role, time in self._roles(index, expression):
            if time:
                anchors.setdefault(time, []).append(role)
        return anchors

    def gap(self, origin: Time, time: Time) -> float | None:
        """The days from one time to another, if they can be set against each other."""
        if isinstance(origin, Distance) and isinstance(time, Distance):
            return time.days - origin.days
        first, second = date_of(origin, self.date), date_of(time, self.date)
        return days_apart(first, second) if first and second else None

    def on_calendar(self, anchor: Time, kind: Kind) -> Date | None:
        """An anchor as a date. For an undated story it is a stand-in, if that is good for this kind of expression."""
        return date_of(anchor, self._stand_in if kind in self._stand_in_tells else None)

    def as_told(self, anchor: Time, date: Date) -> Time:
        """The inverse of `on_calendar`, for a date that was worked out from an anchor."""
        if isinstance(anchor, Date) or self.date or not self._stand_in:
            return date
        return distance_from(self._stand_in, date)

    def _roles(self, index: int, expression: TimeExpression | None) -> Iterator[tuple[str, Time | None]]:
        frame = self.frame
        if expression and expression.kind == Kind.AGE:
            yield "birth", frame.labelled.get("birth")
            yield "stated age", self._origins.get("birth")
            return
        yield "present", self._now(index, expression)
        if self.last:
            yield "last", self.last.time
            if (
                frame.analysed.sentence_of[frame.segments[self.last.index].start]
                == (frame.analysed.sentence_of[frame.segments[index].start])
            ):
                yield "last in sentence", self.last.time
            elif self.last.index == index - 1:
                yield "last beside", self.last.time
        if index > self.central:
            yield "main", self.main
        if index == self.central or (expression and expression.event and _is_arrival(expression.event)):
            yield "admission", frame.labelled.get("admission")
        if expression is None:
            if "discharge" in frame.segments[index].kinds:
                yield "discharge", frame.labelled.get("discharge")
        elif expression.kind == Kind.CLOCK:
            yield "last clock", self.last_clock and self.last_clock.time
        elif expression.kind == Kind.DATE:
            yield "latest", frame.latest
        elif expression.kind != Kind.WEEKDAY:
            yield from self._events(expression)

    def _now(self, index: int, expression: TimeExpression | None) -> Time:
        """What "yesterday" counts from. A stay's history was taken on arrival, and the rest written at the end."""
        is_from_writing = expression and expression.kind in (Kind.NOW, Kind.WEEKDAY, Kind.DATE)
        is_from_writing = is_from_writing or (expression and expression.phrase.startswith("in "))
        written = self.frame.written
        if not written or not is_from_writing or self.gap(self.present, written) == 0:
            return self.present
        return self.present if self.date and self.frame.sections[index] in _HISTORY else written

    def _events(self, expression: TimeExpression) -> Iterator[tuple[str, Time | None]]:
        event = self._event_of(expression)
        yield "stated origin", self._origins.get(event)
        if expression.days >= 0:
            yield "discharge", self.frame.labelled.get("discharge")
        if (counted := self.last_counted) and counted.expression:
            yield "same event" if self._event_of(counted.expression) == event else "other event", counted.anchor
        if expression.kind not in (Kind.EVENT, Kind.ELAPSED):
            return
        word, role = (expression.event, "named") if expression.event else ("surgery", "operation")
        kind = "arrival" if _is_arrival(word) else kind_of(word)
        told = range(max(len(self._reached) - _REACH, 0), len(self._reached))
        segments = self.frame.segments
        by_word = [one for one in told if len(word) > 3 and any(term[:5] == word[:5] for term in segments[one].terms)]
        by_kind = [one for one in told if kind and kind in segments[one].kinds]
        for way, found in (("word", by_word), ("kind", by_kind)):
            if found:
                yield f"first {role} by {way}", self._reached[found[0]][0]
                yield f"last {role} by {way}", self._reached[found[-1]][0]
        if timed := [one for one in sorted({*by_word, *by_kind}) if self._reached[one][1]]:
            yield f"timed {role}", self._reached[timed[-1]][0]

    def _event_of(self, expression: TimeExpression) -> str:
        """One name for all the ways to mention what an expression counts from."""
        if expression.kind == Kind.AGE:
            return "birth"
        low, high = _GESTATION_DAYS
        if self.frame.tells_of_pregnancy and step_of(expression).unit == Unit.WEEK and low <= expression.days <= high:
            return expression.event or "conception"
        return "arrival" if _is_arrival(expression.event) else kind_of(expression.event) or expression.event

    def _stated_origins(self) -> Iterator[tuple[str, Time | None]]:
        """What the opening says of the present, as in "a 40-year-old" and "POD 3", puts those events in the past.

        Where two speak of one event, the better one comes later.
        """
        segments = self.frame.segments
        own = [one for index in {0, self.central} for one in segments[index].expressions]
        ages = [one for segment in segments for one in segment.expressions if is_stated_age(one)]
        for expression in (*reversed(own), *ages[:1]):
            event = self._event_of(expression)
            counts_up = expression.kind in (Kind.AGE, Kind.EVENT, Kind.ELAPSED) or event == "conception"
            if counts_up and expression.days > 0:
                yield event, moved(self.present, negated(step_of(expression)))

    def _undated_origin(self) -> tuple[Date | None, set[Kind]]:
        """A stand-in date with the day, weekday and clock time that the central event has, and which of them it has."""
        first = {one.kind: one for one in reversed(self.frame.segments[self.central].expressions)}
        date, tells = Date(_ANY_DAY), set()
        if Kind.DATE in first and first[Kind.DATE].date.month and not first[Kind.DATE].date.year:
            date, tells = self.frame.date_of(first[Kind.DATE], _ANY_DAY.year) or date, {Kind.DATE}
        elif Kind.WEEKDAY in first:
            date, tells = date_of(Distance(first[Kind.WEEKDAY].days), date) or date, {Kind.WEEKDAY}
        if Kind.CLOCK in first and date.precision == Unit.DAY:
            return at_clock(date, round(first[Kind.CLOCK].days * 1440)), tells | {Kind.CLOCK}
        return date, tells


def _is_arrival(word: str) -> bool:
    return word in _ARRIVALS or kind_of(word) == "arrival"


def _has_clock(time: Time) -> bool:
    return isinstance(time, Date) and time.precision.days < 1

"""The times told so far, and the anchors that they offer: the points from which an expression may count."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from inference.graph.time_arithmetic import date_of
from inference.graph.times import Date, Distance, Time, Unit
from inference.text.headings import Section
from inference.text.times.expressions import Kind, TimeExpression, is_stated_age
from inference.text.times.normalisation.arithmetic import at_clock, days_apart, distance_from, moved, negated, step_of
from inference.text.times.normalisation.frame import Frame
from inference.text.times.reference import is_at_the_bedside
from inference.text.vocabulary import kind_of

# Each time, with the roles in which it stands.
Anchors = dict[Time, list[str]]

# A named event is looked for this many segments back.
_REACH = 60
_HISTORY = (Section.COMPLAINT, Section.PRESENT_ILLNESS, Section.PAST_HISTORY)
_STAGES = ("arrival", "examination", "diagnosis")
_NEAR_WRITING = (Kind.NOW, Kind.WEEKDAY, Kind.DATE)
_LONGEST_STAY_DAYS = 120
_JUST_TOLD = ("last in sentence", "last beside", "admission", "discharge", "stated origin")
_GESTATION_DAYS = (56, 301)
_ARRIVALS = ("consultation", "evaluation", "visit")
# It stands in for a date that the text does not give. It is a Monday, in a year that has 29 February.
_ANY_DAY = datetime(2004, 7, 5)


class Told(NamedTuple):
    """A segment's time, and the expression and the anchor that gave it."""

    segment: int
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
        # Whether the story has come back to the present since the last time that it told.
        self._has_moved_on = False
        # How far the visit has come, as an index into `_STAGES`.
        self.stage = 0
        self._birth: Time | None = None
        self._origins = dict(self._stated_origins())
        self._stand_in, self._stand_in_tells = (date, set(Kind)) if date else self._undated_origin()

    def advance(self, told: Told | None) -> None:
        index = len(self._reached)
        if index >= self.central:
            reached = (_STAGES.index(kind) for kind in self.frame.segments[index].kinds if kind in _STAGES)
            self.stage = max(self.stage, max(reached, default=0))
        if told is None:
            is_history = index < self.central and self.last
            self._reached.append((self.last.time if self.last and is_history else self.main, index == self.central))
            segment = self.frame.segments[index]
            self._has_moved_on |= index == self.central or (segment.opens_sentence and is_at_the_bedside(segment))
            return
        self._reached.append((told.time, True))
        self.last, self._has_moved_on = told, False
        if "born" in self.frame.segments[index].terms and not (told.expression and told.expression.days):
            self._birth = told.time
        if (told.expression and told.expression.kind == Kind.CLOCK) or _has_clock(told.time):
            self.last_clock = told
        if told.expression and told.anchor and told.expression.kind in (Kind.EVENT, Kind.ELAPSED, Kind.STORY):
            self.last_counted = told
        if not self.frame.is_planned(index) and (self.gap(self.main, told.time) or 0) > 0:
            self.main = told.time

    def anchors(self, index: int, expression: TimeExpression | None) -> Anchors:
        anchors: Anchors = {}
        roles = [(role, time) for role, time in self._roles(index, expression) if time]
        if expression and _is_arrival(expression.event) and index > self.central:
            # "Hospital day 3" is of this stay, unless an old one was told just now.
            roles = [(role, time) for role, time in roles if role in _JUST_TOLD or not self._is_long_ago(time)]
        # Where the opening has placed the event, as "POD 3" does, the other anchors are worth less.
        is_placed = any(role == "stated origin" for role, _ in roles)
        for role, time in roles:
            anchors.setdefault(time, []).append("rival" if is_placed and role != "stated origin" else role)
        return {time: list(dict.fromkeys(own)) for time, own in anchors.items()}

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
            yield from self._births()
            return
        yield "present", self.now(index, expression)
        if expression and _is_from_writing(expression) and frame.written:
            return
        if self.last:
            yield from ((role, self.last.time) for role in self._roles_of_last(index, self.last))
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
        elif expression.kind in (Kind.NOW, Kind.WEEKDAY):
            yield "heading", frame.first_date(0)
            yield "discharge", frame.labelled.get("discharge")
        else:
            yield from self._events(expression)

    def _is_long_ago(self, time: Time) -> bool:
        """A date that cannot be set against the present is taken to be history."""
        days = self.gap(self.present, time)
        return days is None or days < -_LONGEST_STAY_DAYS

    def _roles_of_last(self, index: int, last: Told) -> list[str]:
        frame = self.frame
        sentence, own = (frame.analysed.sentence_of[frame.segments[one].start] for one in (last.segment, index))
        if sentence == own:
            return ["last", "last in sentence"]
        is_left = self._has_moved_on or frame.sections[last.segment] != frame.sections[index]
        if is_left and last.time != self.main:
            return ["left behind"]
        return ["last", "last beside"] if last.segment == index - 1 else ["last"]

    def _births(self) -> list[tuple[str, Time | None]]:
        """A story that gives no age and no birth is often a newborn's."""
        stated = self._origins.get("birth")
        births = [("birth", self.frame.labelled.get("birth") or self._birth), ("stated age", stated)]
        is_newborn = self.frame.tells_of_a_birth and not any(time for _, time in births[:1])
        return [*births, ("newborn" if stated is None else "newborn or stated", self.present if is_newborn else None)]

    def now(self, index: int, expression: TimeExpression | None) -> Time:
        """What "yesterday" counts from. A stay's history was taken on arrival, and the rest written at the end."""
        written = self.frame.written
        # A plan counts from the writing too, and a date with no year lies near it.
        applies = expression and (expression.kind in _NEAR_WRITING or expression.phrase.startswith("in "))
        if not written or not applies or self.gap(self.present, written) == 0:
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
        if expression.phrase.startswith(("at ", "by ")):
            yield from self._births()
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
        frame = self.frame
        own = sorted(frame.segments[self.central].expressions, key=is_stated_age, reverse=True)
        heading = frame.segments[0].expressions if frame.has_sections else ()
        for expression in filter(None, (*reversed(heading), frame.stated_age, *reversed(own))):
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


def _is_from_writing(expression: TimeExpression) -> bool:
    """Words such as "yesterday" and "last Thursday" count from nothing else, once the document's date is known."""
    return expression.kind == Kind.NOW or (
        expression.kind in _NEAR_WRITING and expression.phrase.startswith(("last ", "next ", "this "))
    )


def _is_arrival(word: str) -> bool:
    return word in _ARRIVALS or kind_of(word) == "arrival"


def _has_clock(time: Time) -> bool:
    return isinstance(time, Date) and time.precision.days < 1

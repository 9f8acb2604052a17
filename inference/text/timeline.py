"""A rough time for each segment, found by following its anchors along the story.

The times are guesses for the orderer to weigh, not answers: it learns how far to trust each kind.
"""

import re
from collections.abc import Sequence
from math import floor
from typing import NamedTuple

from inference.text.anchors import Anchor, Kind
from inference.text.dates import hour
from inference.text.present import Present, day_of, is_at_the_bedside, is_stated_age
from inference.text.quantities import YEAR
from inference.text.stretches import Stretch
from inference.text.tense import Tense
from inference.text.vocabulary import kind_of

_ASIDES = frozenset({"who", "which", "whose", "that", "after", "having", "since", "following", "although", "because"})
_CHILDHOOD = 16 * YEAR
_SOON = 10


class Moment(NamedTuple):
    """`day` counts from year 0. It is `dated` if it rests on a date rather than on a guess at the present.

    `anchor` is None where the time is only carried on. `source` is the segment that it was counted from, or -1.
    """

    day: float
    dated: bool = False
    anchor: Anchor | None = None
    source: int = -1

    def plus(self, days: float) -> "Moment":
        return self._replace(day=self.day + days)


def timeline(segments: Sequence[Stretch], present: Present) -> list[Moment]:
    story = _Story(segments, present)
    for segment in segments:
        story.advance(segment)
    return story.moments


def _tells_when(anchor: Anchor, segment: Stretch) -> bool:
    return not is_stated_age(anchor) and not (anchor.kind == Kind.AGE and "family" in segment.kinds[:3])


def _in_context(anchor: Anchor, segment: Stretch) -> Anchor:
    """In "| a week after the alarm was removed", the offset leads to this segment's event, not from it."""
    opens_clause = anchor.start == segment.start and not segment.opens_sentence and "," not in segment.terms[:-1]
    return anchor._replace(kind=Kind.CLAUSE) if anchor.kind == Kind.EVENT and opens_clause and segment.verbs else anchor


def _looks_back(anchor: Anchor | None) -> bool:
    if anchor is None or anchor.kind == Kind.NOW:
        return False
    return anchor.kind in (Kind.LOOKBACK, Kind.CLAUSE) or anchor.days < -300


class _Story:
    def __init__(self, segments: Sequence[Stretch], present: Present) -> None:
        self.segments, self.present = segments, present
        self.moments: list[Moment] = []
        self.now = Moment(present.day, present.dated)
        # The segment just read, and the main line of the story, which an aside leaves where it was.
        self.last = self.main = self.now
        self.last_month: Moment | None = None
        self.last_clock: Moment | None = None
        self.weekday: float | None = None
        self.conception: Moment | None = None

    def advance(self, segment: Stretch) -> None:
        is_central = len(self.moments) == self.present.segment
        is_aside = segment.is_perfect or (not segment.opens_sentence and segment.terms[0] in _ASIDES)
        # Beyond the first few, a segment's anchors are seldom about its start.
        anchors = [_in_context(anchor, segment) for anchor in segment.anchors if _tells_when(anchor, segment)][:3]
        for anchor in sorted(anchors, key=lambda anchor: anchor.kind):
            if moment := self._anchored(segment, anchor):
                moment = self._at_hour(moment._replace(anchor=anchor), anchors)
                break
        else:
            moment = (self.now if is_central else self._carried(segment, is_aside))._replace(anchor=None)
        self.moments.append(moment)
        self.last = moment._replace(source=len(self.moments) - 1)
        if not is_aside and not _looks_back(moment.anchor) and segment.tense != Tense.FUTURE:
            self.main = self.last
            if moment.anchor and moment.anchor.date.month:
                self.last_month = moment
        elif is_central:
            self.main = self.now

    def _carried(self, segment: Stretch, is_aside: bool) -> Moment:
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

    def _anchored(self, segment: Stretch, anchor: Anchor) -> Moment | None:
        follows_on = not segment.opens_sentence or (
            anchor.days and (segment.is_perfect or self.last.day > self.main.day)
        )
        onward = self.last if follows_on else self.main
        is_history = anchor.kind == Kind.LOOKBACK or segment.is_perfect or len(self.moments) <= self.present.segment + 1
        match anchor.kind:
            case Kind.DATE:
                return Moment(self._on_date(segment, anchor), dated=True)
            case Kind.WEEKDAY:
                return self.now.plus(self._on_weekday(segment, anchor))
            case Kind.AGE:
                return self.now._replace(day=self.present.birth + anchor.days)
            case Kind.NOW:
                return self.now.plus(anchor.days)
            case Kind.EVENT:
                return (self._event(anchor.event) or (self.last if follows_on else self._latest())).plus(anchor.days)
            case Kind.CLAUSE:
                return self.last.plus(anchor.days if segment.opens_sentence else -anchor.days)
            case Kind.STORY:
                return (onward if anchor.days >= 0 else self._looking_back(segment)).plus(anchor.days)
            case Kind.CLOCK:
                return onward
            case Kind.ELAPSED:
                return self._count_start(segment, anchor).plus(anchor.days)
        if self._is_gestation(anchor):
            return self._count_start(segment, anchor).plus(anchor.days)
        return self._looking_back(segment).plus(-anchor.days) if is_history else None

    def _looking_back(self, segment: Stretch) -> Moment:
        """What "earlier" counts from: the last time told, unless the sentence starts afresh from the present."""
        kind = self.last.anchor.kind if self.last.anchor else None
        if kind == Kind.DATE or (not segment.opens_sentence and kind not in (Kind.LOOKBACK, Kind.DURATION)):
            return self.last
        if self.moments and self.segments[len(self.moments) - 1].tense == Tense.FUTURE:
            return self.last
        return self.main if self.main.dated else self._latest()

    def _is_gestation(self, anchor: Anchor) -> bool:
        in_weeks = "week" in anchor.phrase or "wk" in anchor.phrase
        return self.present.tells_of_pregnancy and in_weeks and 56 <= anchor.days <= 301

    def _count_start(self, segment: Stretch, anchor: Anchor) -> Moment:
        """What "at 6 months" and "on day 9" count from."""
        if self._is_gestation(anchor):
            self.conception = self.conception or self.main.plus(-anchor.days)
            return self.conception
        if anchor.phrase.startswith("in "):
            return self._latest() if segment.tense in (Tense.FUTURE, Tense.NONE) else self.main
        age, in_history = self.now.day - self.present.birth, segment.is_perfect or self.main.day <= self.now.day
        if anchor.phrase.startswith("at ") and in_history and 50 < anchor.days < age < _CHILDHOOD:
            return self.now._replace(day=self.present.birth)
        if self.main.day < self.now.day:
            return self.last if segment.is_perfect else self.main
        counts = (m.plus(-m.anchor.days) for m in reversed(self.moments) if m.anchor and m.anchor.kind == Kind.ELAPSED)
        start = next(counts, None) or (self._event("surgery") if anchor.days > 20 else self.now)
        start = start if start and start.day >= self.now.day else self.now
        return start if segment.is_perfect or start.day + anchor.days >= self.main.day else self.main

    def _event(self, word: str) -> Moment | None:
        """The time of the latest segment that tells of the event which a word names."""
        kind = kind_of(word)
        if kind == "arrival" or word in ("consultation", "evaluation", "visit"):
            return self.now
        for index in range(len(self.moments) - 1, -1, -1):
            segment, anchor = self.segments[index], self.moments[index].anchor
            if anchor and anchor.event and (anchor.event == word or kind_of(anchor.event) == kind != ""):
                return self.moments[index].plus(-anchor.days)
            if (kind and kind in segment.kinds) or (len(word) > 3 and any(t[:5] == word[:5] for t in segment.terms)):
                is_old_history = self.moments[index].day < self.now.day - YEAR and self.main.day > self.now.day
                return None if is_old_history else self.moments[index]._replace(source=index)
        return None

    def _on_date(self, segment: Stretch, anchor: Anchor) -> float:
        """A date without a year is taken in the year that its tense and the story so far make likeliest."""
        day, words = day_of(anchor.date, self.present.day_first), set(anchor.phrase.split())
        if anchor.date.year:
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

    def _on_weekday(self, segment: Stretch, anchor: Anchor) -> float:
        """Days from the present, which is taken to be the first weekday named."""
        ahead = segment.tense == Tense.FUTURE or "next" in anchor.phrase
        if self.weekday is None:
            self.weekday = (anchor.days + (0 if len(self.moments) < 2 else -3 if ahead else 3)) % 7
        back = (self.weekday - anchor.days) % 7
        if not (ahead or self.present.is_news or segment.is_perfect or anchor.phrase.startswith(("last", "the prev"))):
            reached = floor(self.main.day) - floor(self.now.day)
            # Up to four days on is a step ahead; any more is likelier a short step back.
            return reached + (2 - back - reached) % 7 - 2 if abs(reached) < 14 else -back
        return 7 - back if ahead else -(back or 7 * ("last" in anchor.phrase or "previous" in anchor.phrase))

    def _at_hour(self, moment: Moment, anchors: Sequence[Anchor]) -> Moment:
        """Add the time of day. A clock time by itself is taken to lie near the last one, unless a new day was named."""
        clock = next((anchor for anchor in anchors if anchor.kind == Kind.CLOCK), None)
        if clock is None:
            parts = (anchor.phrase.split()[-1] for anchor in anchors if anchor.kind in (Kind.STORY, Kind.NOW))
            named = hour(next(filter(str.isalpha, parts), ""))
            return moment if named == 12 else moment._replace(day=floor(moment.day) + named / 24)
        moment = moment._replace(day=floor(moment.day) + clock.days)
        told = self.main.anchor
        if moment.anchor is clock and self.last_clock and not (told and (told.date.day or told.kind == Kind.WEEKDAY)):
            # "2:17" could be in either half of the day.
            period = 0.5 if re.fullmatch(r"[1-9][:.]\d\d", clock.phrase) else 1
            earliest = self.last_clock.day - 0.58 * period
            return self.last_clock._replace(day=earliest + (clock.days - earliest) % period, anchor=clock)
        self.last_clock = moment
        return moment

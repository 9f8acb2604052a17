"""A time as an annotator types it: “3 wks before”, “17 Mar 2014”, “day 5”, “2 days after #7”."""

import re
from contextlib import suppress
from dataclasses import dataclass

from inference.errors import InputError
from inference.graph.annotation import Annotation
from inference.graph.chronology import central_date
from inference.graph.time_arithmetic import date_of, subtract
from inference.graph.times import Date, Distance, Time, Unit, parse_time
from inference.graph.typed_dates import MAX_TYPED_CHARACTERS, parse_date

_SPELLINGS = {
    Unit.YEAR: "y yr yrs year years",
    Unit.MONTH: "m mo mos mth mths month months",
    Unit.WEEK: "w wk wks week weeks",
    Unit.DAY: "d day days night nights",
    Unit.HOUR: "h hr hrs hour hours",
    Unit.MINUTE: "min mins minute minutes",
    Unit.SECOND: "s sec secs second seconds",
}
_UNITS = {word: unit for unit, words in _SPELLINGS.items() for word in words.split()}
# British notes write three days as 3/7, two weeks as 2/52, six months as 6/12 and four hours as 4/24.
_DENOMINATORS = {"7": "days", "52": "weeks", "12": "months", "24": "hours"}
_SMALL = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_NUMBERS = {word: str(number) for number, word in enumerate([*_SMALL.split(), "eighteen", "nineteen", "twenty"], 1)}
_PHRASES = {
    r"\b(?:about|around|approx(?:imately|\.)?|roughly|on|the)\b|~": " ",
    r"\bhalf an?\b": "0.5",
    r"\ba fortnight\b": "2 weeks",
    r"^(?:next|following) (?=day|week|month|year)": "in 1 ",
    r"^(?:last|previous|past) (?=day|week|month|year)": "for 1 ",
    r"^(?=(?:day|week|month|year) (?:before|after)\b)": "1 ",
    r"\ban? (?=[a-z])": "1 ",
}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_FROM_WRITING = {"yesterday": -1, "last night": -1, "today": 0, "tonight": 0, "now": 0, "tomorrow": 1}

_NUMBER = r"\d{1,6}(?:\.\d{1,6})?"
_LENGTH = re.compile(rf"({_NUMBER})(?: ?(?:-|to|or) ?({_NUMBER}))?[ -]?({'|'.join(_UNITS)})(?![a-z])\.?(?:,| and)? ?")
_DISTANCE = re.compile(
    rf"(?:(?P<lead>[-+x]|in|after|(?:for|over)(?: last| past)?) ?)?(?P<lengths>(?:{_LENGTH.pattern})+)"
    r"(?:(?P<before>before|ago|prior(?: to)?|earlier(?: than)?|previously|pta|history|hx)"
    r"|(?P<after>after(?:wards?)?|later(?: than)?|post))?"
    r"(?: (?:admission|presentation|arrival|central event)| (?:#|seg(?:ment)? ?)?(?P<segment>\d{1,4}))?"
)
_COUNTED = re.compile(r"(?:hospital )?(hd|d|day|week|wk|month|year) ?#? ?([-+]?) ?(\d{1,5})")
_AGE = re.compile(r"(?:at )?aged? (\d{1,3})(?: of (\d{1,3}))?")
_STATED_AGE = re.compile(r"(?i)\b(\d{1,3})(?:[- ]?(?:years?|yrs?)[- ]old| ?y/?o\b| ?y\.o\.|(?-i:[MF])\b)")
_EXAMPLES = "Try “3 wks before”, “day 5”, “17 Mar 2014” or “2 days after #4”."


@dataclass(frozen=True)
class TimeContext:
    """What a typed time is read against: the segment that it is for, and the document's own date."""

    annotation: Annotation
    segment: int
    written: Date | None = None
    day_first: bool = False

    def date_of_segment(self, index: int) -> Date | None:
        return date_of(self.annotation.times[index], central_date(self.annotation))


def read_time(typed: str, context: TimeContext) -> Time | None:
    """None for nothing typed. What cannot be read raises `InputError`, with what to type instead.

    >>> context = TimeContext(Annotation.from_cuts("a b c", [2, 4], times={1: "P1W"}, central=0), segment=2)
    >>> [str(read_time(typed, context)) for typed in ("3 wks before", "day 5", "17 Mar 2014", "2 days after #2")]
    ['-P3W', 'P4D', '2014-03-17', 'P9D']
    """
    if len(typed) > MAX_TYPED_CHARACTERS:
        raise InputError(f"A time has at most {MAX_TYPED_CHARACTERS} characters.")
    if not typed.strip():
        return None
    with suppress(InputError):
        if isinstance(stored := parse_time(typed.strip().upper()), Distance):
            return stored
    words = _plain(typed)
    for read in (_named_day, _counted, _distance, _same_as, _age):
        if time := read(words, context):
            return time
    try:
        return parse_date(typed, near=_nearest_date(context), day_first=context.day_first)
    except InputError as error:
        raise InputError(f"{error} {_EXAMPLES}") from None


def _plain(typed: str) -> str:
    """Lower case, with numbers as digits and without the words that change nothing."""
    words = " ".join(_NUMBERS.get(word, word) for word in re.split(r"\s+|(?<=[a-z])-(?=[a-z])", typed.lower()))
    words = words.replace("−", "-").replace("–", "-").replace("×", "x").rstrip(". ")
    for pattern, replacement in _PHRASES.items():
        words = " ".join(re.sub(pattern, replacement, words).split())
    # Alone, 3/7 is a date; 2/52 cannot be one.
    if re.search(r"[a-z]|^[-+]|/52$", words):
        words = re.sub(r"(?<![\d/])(\d+)/(7|52|12|24)(?![\d/])", lambda m: f"{m[1]} {_DENOMINATORS[m[2]]}", words)
    return words


def _named_day(words: str, context: TimeContext) -> Time | None:
    if words in ("same day", "same time", "0"):
        return Distance(0)
    today = context.written or central_date(context.annotation)
    if words in _DAYS_FROM_WRITING:
        distance = Distance(_DAYS_FROM_WRITING[words])
        return date_of(distance, context.written) or distance
    lead, _, name = words.rpartition(" ")
    weekday = next((number for number, day in enumerate(_WEEKDAYS) if len(name) > 2 and day.startswith(name)), None)
    if weekday is None or lead not in ("", "last", "next"):
        return None
    if today is None or today.precision.days > 1:
        raise InputError("A weekday needs a day to count from. Give the central event a date first.")
    ahead = (weekday - today.start.weekday()) % 7
    days = {"next": ahead or 7, "last": ahead - 7, "": ahead and ahead - 7}[lead]
    return date_of(Distance(days), today)


def _counted(words: str, context: TimeContext) -> Time | None:
    """Day 1 is the day of the central event. With a sign, as in “day +12”, that day is day 0."""
    if re.fullmatch(r"(?:pod|post ?op(?:erative)? day) ?#? ?\d+", words):
        raise InputError("Count it from the operation's segment, as in “2 days after #4”.")
    if not (found := _COUNTED.fullmatch(words)):
        return None
    number = int(found[2] + found[3])
    return Distance(number if found[2] else max(number - 1, 0), _UNITS.get(found[1], Unit.DAY))


def _distance(words: str, context: TimeContext) -> Time | None:
    """A length with no direction is a duration up to the central event, and so gives a time before it."""
    found = _DISTANCE.fullmatch(words)
    if not found or re.fullmatch(r"(?:[01]\d|2[0-3])[0-5]\d ?h\w*", words):  # 2314h is a clock time.
        return None
    parts = [
        Distance((float(low) + float(high or low)) / 2, _UNITS[unit])
        for low, high, unit in _LENGTH.findall(found["lengths"])
    ]
    unit = min((part.unit for part in parts), key=lambda unit: unit.days)
    later = found["after"] or (found["lead"] in ("+", "in", "after") and not found["before"])
    distance = Distance(sum(part.days for part in parts) / unit.days * (1 if later else -1), unit)
    if not found["segment"]:
        return distance
    origin = _time_of(int(found["segment"]), context)
    if isinstance(origin, Distance):
        return subtract(distance, Distance(-origin.amount, origin.unit))
    if (date := date_of(distance, origin)) is None:
        raise InputError("That is outside the calendar.")
    return date


def _same_as(words: str, context: TimeContext) -> Time | None:
    found = re.fullmatch(r"(?:#|(?:=|same (?:time )?as) ?(?:#|seg(?:ment)? ?)?)(\d{1,4})", words)
    return _time_of(int(found[1]), context) if found else None


def _age(words: str, context: TimeContext) -> Time | None:
    if not (found := _AGE.fullmatch(words)):
        return None
    stated = _STATED_AGE.search(context.annotation.text)
    if not (present := found[2] or (stated and stated[1])):
        raise InputError(f"Add the age at the central event, as in “age {found[1]} of 54”.")
    return Distance(int(found[1]) - int(present), Unit.YEAR)


def _time_of(number: int, context: TimeContext) -> Time:
    annotation = context.annotation
    if not 1 <= number <= len(annotation.segments):
        raise InputError(f"There is no segment {number}.")
    if number - 1 == annotation.central:
        return central_date(annotation) or Distance(0)
    if (time := annotation.times[number - 1]) is None:
        raise InputError(f"Segment {number} has no time to count from.")
    return time


def _nearest_date(context: TimeContext) -> Date | None:
    """What a date with no year, or a clock time with no day, is taken to be close to.

    A clock time follows on from the last one above it, which carries a night's notes across midnight.
    """
    above = (context.date_of_segment(index) for index in range(context.segment, -1, -1))
    clock = next((date for date in above if date and date.precision.days < 1), None)
    return clock or central_date(context.annotation) or context.written

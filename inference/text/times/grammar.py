"""The grammar of time expressions: a pattern for each form, with its kind and what it says by itself."""

import re
from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import Any

from inference.text.times import dates
from inference.text.times.quantities import CARDINAL, LENGTH, ORDINAL, UNIT, YEAR, length_in_days


class Kind(IntEnum):
    """In order of how firmly each one places a segment."""

    DATE = 0
    WEEKDAY = 1
    EVENT = 2  # two days before admission; hospital day 3
    NOW = 3  # a week ago; tomorrow
    AGE = 4
    CLAUSE = 5  # two years after she left
    STORY = 6  # two days later; the year before
    ELAPSED = 7  # at 6 months; on day 9
    LOOKBACK = 8  # a 3-week history
    CLOCK = 9
    DURATION = 10


Meaning = Callable[[str], dict[str, Any]]

_EARLIER = re.compile(r"\b(?:before|beforehand|prior|earlier|previous|previously|preceding|pta|last|back|ago)\b")
_LINK = "before|prior to|preceding|after|following|post|into"
_ADMISSION = "admission|presentation|hospitali[sz]ation|consultation|referral|arrival|evaluation"
_WHOSE = "(?:(?:the|his|her|their|its|this|that|our|my|current|present|initial|first|last|patient's|hospital) )*"
_POINT = rf"(?:{LENGTH}|(?:the )?(?:{ORDINAL} )?{UNIT}|shortly|just|soon|immediately)"
_PART = "morning|afternoon|evening|night"
_POSTOPERATIVE = "post ?(?:op|operative|operatively|surgery|surgical|procedure|natal|partum|transplant)"
_NUMBERED = rf"(?:# )?(?:{CARDINAL}|{ORDINAL})"
_DISCHARGE = "discharge|d / c"
_SEX = "(?:fe)?male|(?:wo)?man|boy|girl|[mf]"
STATED_AGE = re.compile(rf"(?:old|y [/.] o(?: \.)?|yo[mf]?| (?:{_SEX}))$")
_ABOUT = "(?:(?:about|only|just|approximately|approx|around|nearly|almost|over|more than|at least|~) )?"


def _length(phrase: str) -> dict[str, Any]:
    return {"days": length_in_days(phrase)}


def _offset(phrase: str) -> dict[str, Any]:
    days = length_in_days(phrase) or 0.1
    return {"days": -days if _EARLIER.search(phrase) else days}


def _from_named_event(phrase: str) -> dict[str, Any]:
    # The event's own words, as in "after the last dose", do not give the direction.
    lead = re.split(rf"( (?:{_LINK})) ", phrase, maxsplit=1)
    return _offset("".join(lead[:2])) | {"event": phrase.split()[-1]}


def _from(event: str, first_day: int = 0) -> Meaning:
    return lambda phrase: {"days": _offset(phrase)["days"] - first_day, "event": event}


def _fixed(days: float, event: str = "") -> Meaning:
    return lambda phrase: {"days": days, "event": event}


def _signed_day(phrase: str) -> dict[str, Any]:
    return {"days": int(phrase.split()[-1]) * (-1 if "–" in phrase else 1), "event": "transplant"}


def _day_of_cycle(phrase: str) -> dict[str, Any]:
    return {"days": int(phrase.split()[-1]) - 1, "event": "cycle"}


def _gestation(phrase: str) -> dict[str, Any]:
    weeks, days = map(int, re.findall(r"\d+", phrase))
    return {"days": 7 * weeks + days}


def _day_of_life(phrase: str) -> dict[str, Any]:
    return {"days": max(length_in_days(phrase) - 1, 0)}


def _age(phrase: str) -> dict[str, Any]:
    return _length(phrase if re.search(rf"\b{UNIT}\b", phrase) else f"{phrase} years")


# Where two rules match at one place, the first wins.
RULES: list[tuple[Kind, str, Meaning]] = [
    (Kind.DATE, dates.RANGE, lambda phrase: {"date": dates.parse_range(phrase)}),
    (Kind.DATE, dates.DATE, lambda phrase: {"date": dates.parse(phrase)}),
    (Kind.WEEKDAY, dates.WEEKDAY, lambda phrase: {"days": dates.weekday(phrase)}),
    (Kind.CLOCK, dates.CLOCK, lambda phrase: {"days": dates.hour(phrase) / 24}),
    (Kind.AGE, rf"(?:dol|day of life) {_NUMBERED}|(?:the )?{ORDINAL} day of life", _day_of_life),
    (Kind.AGE, rf"(?:the )?aged? (?:of |: )?(?:{LENGTH}|{CARDINAL})|{_POINT} (?:of age|of life|old)", _age),
    (Kind.AGE, rf"{CARDINAL} (?:y [/.] o(?: \.)?|yo[mf]?|(?:years?|yrs?) (?:{_SEX}))", _age),
    (Kind.AGE, rf"(?:at|s?he was) {CARDINAL} yrs of age|{ORDINAL} birthday|(?:his|her) (?:early |late )?\d0s", _age),
    (Kind.AGE, rf"{CARDINAL} hol", lambda phrase: _length(phrase.replace("hol", "hours"))),
    (
        Kind.AGE,
        r"(?:at|since|from|day of) birth|(?:s?he|patient) was (?:born|delivered at)|born (?:at|to)|infancy",
        _fixed(0),
    ),
    (Kind.AGE, r"childhood|as a (?:child|boy|girl)", _fixed(8 * YEAR)),
    (Kind.AGE, r"adolescence|as a teenager|(?:his|her) teens", _fixed(15 * YEAR)),
    (Kind.EVENT, rf"(?:{_POSTOPERATIVE} {UNIT}|pod|ppd(?= #| \d )) (?:number )?{_NUMBERED}", _from("surgery")),
    (Kind.EVENT, rf"(?:the )?{ORDINAL} (?:{_POSTOPERATIVE} {UNIT}|pod)", _from("surgery")),
    (Kind.EVENT, rf"(?:{_POINT}|day {CARDINAL}) (?:{_POSTOPERATIVE}|pp)", _from("surgery")),
    (Kind.EVENT, rf"(?:days?|d) [+–] \d{{1,3}}(?! {UNIT}\b)", _signed_day),
    (Kind.EVENT, r"cycle \d\d? (?:, )?day \d\d?", _day_of_cycle),
    (Kind.ELAPSED, r"(?:at )?[1-4]\d \+ [0-6] (?:weeks|wks|gestational weeks)", _gestation),
    (Kind.EVENT, rf"(?:hospital day|hd) {_NUMBERED}(?! times)|{ORDINAL} hospital (?:day|week)", _from("admission", 1)),
    (Kind.EVENT, rf"(?:{ORDINAL} day|day {CARDINAL}) of {_WHOSE}(?:{_ADMISSION})", _from("admission", 1)),
    (Kind.EVENT, rf"(?:the )?(?:day|{_PART}) of {_WHOSE}(?:{_ADMISSION})", _fixed(-0.05, "admission")),
    (Kind.EVENT, rf"(?:on|at|upon|since) {_WHOSE}(?:{_ADMISSION})", _fixed(0.01, "admission")),
    (Kind.EVENT, rf"(?:(?:the )?(?:day|{_PART}|time) of|at|upon) (?:{_DISCHARGE})", _fixed(0, "discharge")),
    (Kind.EVENT, rf"(?:{LENGTH}|day|{_PART}) pta", _from("admission")),
    (Kind.STORY, rf"{_POINT} (?:before|after) (?:that|this|it)(?= [,.;]| s?he )", _offset),
    (Kind.CLAUSE, rf"{_POINT} (?:before|after)(?= (?:he|she|they|we|i|it|[a-z]+ing) )", _offset),
    (Kind.EVENT, rf"(?:{_POINT}|day {CARDINAL}) (?:{_LINK}) {_WHOSE}[a-z]+", _from_named_event),
    (Kind.NOW, rf"{_POINT} (?:ago|back)", _offset),
    (Kind.NOW, rf"(?<!the )(?<!at )(?<!his )(?<!her )(?:last {UNIT}|next (?:week|month|year|season))", _offset),
    (Kind.NOW, rf"yesterday(?:'s)?(?: (?:{_PART}))?", _fixed(-1)),
    (Kind.NOW, rf"tomorrow(?:'s)?(?: (?:{_PART}))?|mane(?= [,.;]|$)|in (?:the )?am", _fixed(1)),
    (Kind.NOW, rf"today(?:'s)?|tonight|this {UNIT}", _fixed(0)),
    (Kind.STORY, rf"{_POINT} (?:later|earlier|previously|prior|before(?:hand)?|after(?:wards?)?|thereafter)", _offset),
    (Kind.LOOKBACK, rf"(?:(?:the )?(?:past|last|previous|preceding|prior)|since) {_ABOUT}{LENGTH}", _length),
    (Kind.LOOKBACK, rf"(?:the )?(?:past|last) {UNIT}|{LENGTH}(?: '|'s)? (?:history|hx|duration)", _length),
    (Kind.STORY, rf"(?:the )?(?:next|following|subsequent|ensuing|previous|preceding) (?:{LENGTH}|{UNIT})", _offset),
    (Kind.STORY, rf"(?:after|within) {_ABOUT}{LENGTH}|overnight", _offset),
    (Kind.STORY, rf"(?:that|the same) {UNIT}", _fixed(0)),
    (
        Kind.ELAPSED,
        rf"(?:at|by|in) (?:the )?{_ABOUT}{LENGTH}|{LENGTH} (?:of )?(?:follow up|visit|review|check)",
        _length,
    ),
    (Kind.ELAPSED, rf"(?:day|week|wk|month) {_NUMBERED}|{ORDINAL} {UNIT}", _length),
    (Kind.DURATION, rf"(?:for|over|during) {_ABOUT}(?:{LENGTH}|years|months)|[x×] {_ABOUT}{LENGTH}", _length),
    (Kind.DURATION, rf"(?!an? ){LENGTH}", _length),
]
# Every expression has one of these words within its first few, so the rules need be tried only near them.
TRIGGER = (
    rf"\d|(?<![^ ])(?:{UNIT}|{dates.NAME}|{CARDINAL}|{_ADMISSION}|to(?:day|night|morrow)|yesterday|overnight|pod|hd"
    r"|birth(?:day)?|born|delivered|infancy|child(?:hood)?|boy|girl|adolescence|teen(?:ager|s)|before|after|later"
    r"|earlier|prior|following|thereafter|afterwards?|discharge|pta|mane|am|post\w*)\b"
)
LEAD_WORDS = 4


@cache
def any_rule() -> re.Pattern[str]:
    return re.compile(f"(?:{'|'.join(f'({pattern})' for _, pattern, _ in RULES)})(?![^ ])")

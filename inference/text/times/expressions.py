"""Time expressions: the phrases that tell a time, and what each one says by itself."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from enum import IntEnum
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

from inference.text.analysis import AnalysedText, analyse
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


class TimeExpression(NamedTuple):
    """Tokens `start` to `end`. `days` is an offset, an age, a weekday from Monday, or a time of day, by `kind`."""

    start: int
    end: int
    kind: Kind
    phrase: str
    days: float = 0
    event: str = ""
    date: dates.Date = dates.Date()


Meaning = Callable[[str], dict[str, Any]]

_EARLIER = re.compile(r"\b(?:before|beforehand|prior|earlier|previous|previously|preceding|pta|last|back|ago)\b")
_LINK = "before|prior to|preceding|after|following|post|into"
_ADMISSION = "admission|presentation|hospitali[sz]ation|consultation|referral|arrival|evaluation"
_WHOSE = "(?:(?:the|his|her|their|its|this|that|our|my|current|present|initial|first|last|patient's|hospital) )*"
_POINT = rf"(?:{LENGTH}|(?:the )?(?:{ORDINAL} )?{UNIT}|shortly|just|soon|immediately)"
_PART = "morning|afternoon|evening|night"
_POSTOPERATIVE = "post ?(?:op|operative|operatively|surgery|surgical|natal|partum|transplant)"
_NUMBERED = rf"(?:# )?(?:{CARDINAL}|{ORDINAL})"
# "At sixteen she left" gives an age; "at 0.9" and "at 16 mg" give measures.
_BARE_AGE = rf"(?!\d+\.|\d{{3}}|one|[12] ){CARDINAL}(?= [,.;]| (?:he|she|and|when|to|after|with|i|in|but)\b|$)"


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


def _age(phrase: str) -> dict[str, Any]:
    return _length(phrase if re.search(rf"\b{UNIT}\b", phrase) else f"{phrase} years")


# Where two rules match at one place, the first wins.
_RULES: list[tuple[Kind, str, Meaning]] = [
    (Kind.DATE, dates.DATE, lambda phrase: {"date": dates.parse(phrase)}),
    (Kind.WEEKDAY, dates.WEEKDAY, lambda phrase: {"days": dates.weekday(phrase)}),
    (Kind.CLOCK, dates.CLOCK, lambda phrase: {"days": dates.hour(phrase) / 24}),
    (Kind.AGE, rf"(?:the )?aged? (?:of )?{CARDINAL}(?: {UNIT})?|{_POINT} (?:of age|of life|old)", _age),
    (Kind.AGE, rf"{CARDINAL} (?:y / o|yo)|{ORDINAL} birthday|(?:his|her) (?:early |late )?\d0s", _age),
    (Kind.AGE, rf"(?:at|s?he was(?: about)?) {_BARE_AGE}", _age),
    (Kind.AGE, r"(?:at|since|from) birth|(?:s?he|patient) was (?:born|delivered at)|born (?:at|to)|infancy", _fixed(0)),
    (Kind.AGE, r"childhood|as a (?:child|boy|girl)", _fixed(8 * YEAR)),
    (Kind.AGE, r"adolescence|as a teenager|(?:his|her) teens", _fixed(15 * YEAR)),
    (Kind.EVENT, rf"(?:{_POSTOPERATIVE} {UNIT}|pod) {_NUMBERED}|{ORDINAL} {_POSTOPERATIVE} {UNIT}", _from("surgery")),
    (Kind.EVENT, rf"(?:{_POINT}|day {CARDINAL}) {_POSTOPERATIVE}", _from("surgery")),
    (Kind.EVENT, rf"(?:hospital day|hd) {_NUMBERED}|{ORDINAL} hospital (?:day|week)", _from("admission", 1)),
    (Kind.EVENT, rf"(?:{ORDINAL} day|day {CARDINAL}) of {_WHOSE}(?:{_ADMISSION})", _from("admission", 1)),
    (Kind.EVENT, rf"(?:the )?(?:day|{_PART}) of {_WHOSE}(?:{_ADMISSION})", _fixed(-0.05, "admission")),
    (Kind.EVENT, rf"(?:on|at|upon) {_WHOSE}(?:{_ADMISSION})", _fixed(0.01, "admission")),
    (Kind.EVENT, rf"{LENGTH} pta", _from("admission")),
    (Kind.STORY, rf"{_POINT} (?:before|after) (?:that|this|it)(?= [,.;]| s?he )", _offset),
    (Kind.CLAUSE, rf"{_POINT} (?:before|after)(?= (?:he|she|they|we|i|it|[a-z]+ing) )", _offset),
    (Kind.EVENT, rf"(?:{_POINT}|day {CARDINAL}) (?:{_LINK}) {_WHOSE}[a-z]+", _from_named_event),
    (Kind.NOW, rf"{_POINT} (?:ago|back)", _offset),
    (Kind.NOW, rf"(?<!the )(?<!at )(?<!his )(?<!her )(?:last {UNIT}|next (?:week|month|year|season))", _offset),
    (Kind.NOW, rf"yesterday(?:'s)?(?: (?:{_PART}))?", _fixed(-1)),
    (Kind.NOW, rf"tomorrow(?:'s)?(?: (?:{_PART}))?", _fixed(1)),
    (Kind.NOW, rf"today(?:'s)?|tonight|this {UNIT}", _fixed(0)),
    (Kind.STORY, rf"{_POINT} (?:later|earlier|previously|prior|before(?:hand)?|after(?:wards?)?|thereafter)", _offset),
    (Kind.LOOKBACK, rf"(?:(?:the )?(?:past|last|previous|preceding)|since) {LENGTH}", _length),
    (Kind.LOOKBACK, rf"(?:the )?(?:past|last) {UNIT}|{LENGTH}(?: '|'s)? (?:history|hx|duration)", _length),
    (Kind.STORY, rf"(?:the )?(?:next|following|subsequent|ensuing|previous|preceding) (?:{LENGTH}|{UNIT})", _offset),
    (Kind.STORY, rf"(?:after|within) (?:about |only |just |approximately )?{LENGTH}|overnight", _offset),
    (Kind.STORY, rf"(?:that|the same) {UNIT}", _fixed(0)),
    (Kind.ELAPSED, rf"(?:at|by|in) (?:the )?{LENGTH}|{LENGTH} (?:of )?(?:follow up|visit|review|check)", _length),
    (Kind.ELAPSED, rf"(?:day|week|month) {_NUMBERED}|{ORDINAL} {UNIT}", _length),
    (Kind.DURATION, rf"(?:for|over|during) (?:about |nearly |almost |more than )?(?:{LENGTH}|years|months)", _length),
    (Kind.DURATION, rf"(?!an? ){LENGTH}", _length),
]
# Every expression has one of these words within its first few, so the rules need be tried only near them.
_TRIGGER = (
    rf"\d|(?<![^ ])(?:{UNIT}|{dates.NAME}|{CARDINAL}|{_ADMISSION}|to(?:day|night|morrow)|yesterday|overnight|pod|hd"
    r"|birth(?:day)?|born|delivered|infancy|child(?:hood)?|boy|girl|adolescence|teen(?:ager|s)|before|after|later"
    r"|earlier|prior|following|thereafter|afterwards?|post\w*)\b"
)
_LEAD_WORDS = 4
# These give way to an expression that starts inside them and runs on: "for [two weeks] before admission".
_OPEN_ENDED = (Kind.ELAPSED, Kind.LOOKBACK, Kind.DURATION, Kind.STORY)


def find_expressions(reading: AnalysedText) -> tuple[TimeExpression, ...]:
    """
    >>> expressions = find_expressions(analyse("Two weeks before admission, and 3 days later"))
    >>> [(expression.kind.name, expression.days) for expression in expressions]
    [('EVENT', -14), ('STORY', 3.0)]
    """
    words = [word.lower().replace("-", " ") if word != "-" else "–" for word in reading.words]
    line = " ".join(words)
    starts = list(accumulate((len(word) + 1 for word in words), initial=0))
    triggers = {bisect_right(starts, match.start()) - 1 for match in re.finditer(_TRIGGER, line)}
    nearby = {trigger - lead for trigger in triggers for lead in range(min(trigger, _LEAD_WORDS) + 1)}
    expressions: list[TimeExpression] = []
    end = 0
    for token in sorted(nearby):
        found = _grammar().match(line, starts[token]) if token >= end or expressions[-1].kind in _OPEN_ENDED else None
        if found and found.lastindex and found.end() >= starts[end]:
            if token < end:
                expressions.pop()
            kind, _, meaning = _RULES[found.lastindex - 1]
            end = bisect_left(starts, found.end())
            expressions.append(TimeExpression(token, end, kind, found[0], **meaning(found[0])))
    return tuple(expressions)


def time_expressions(text: str) -> list[tuple[int, int]]:
    """The spans of the phrases that tell a time, in order and without overlap."""
    reading = analyse(text)
    return [
        (reading.spans[expression.start][0], reading.spans[expression.end - 1][1])
        for expression in find_expressions(reading)
    ]


@cache
def _grammar() -> re.Pattern[str]:
    return re.compile(f"(?:{'|'.join(f'({pattern})' for _, pattern, _ in _RULES)})(?![^ ])")

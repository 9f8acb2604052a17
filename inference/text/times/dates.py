"""Dates, weekdays and clock times. The patterns are for lower-case words, with a space for each hyphen."""

import re
from typing import NamedTuple

from inference.text.vocabulary import listed

_MONTHS = listed("january february march april may june july august september october november december")
_WEEKDAYS = listed("monday tuesday wednesday thursday friday saturday sunday")
# The month and day that each of these stands for, in the northern hemisphere.
_SEASONS = {"spring": (4, 15), "summer": (7, 15), "autumn": (10, 15), "fall": (10, 15), "winter": (1, 15)}
_FEASTS = {"christmas": (12, 25), "easter": (4, 8), "thanksgiving": (11, 25), "halloween": (10, 31), "new": (1, 1)}
_HOURS = {
    **{"midnight": 23.9, "dawn": 5.5, "breakfast": 7.5, "morning": 9, "noon": 12, "midday": 12, "lunchtime": 13},
    **{"afternoon": 15, "dusk": 18.5, "evening": 19.5, "night": 22.5, "tonight": 21},
}
_WITHIN_MONTH = {"early": 5, "beginning": 3, "start": 3, "late": 25, "end": 28}

_FULL_MONTH = "|".join(month for month in _MONTHS if month != "may")
_MONTH = rf"(?:{'|'.join(_MONTHS)}|(?:{'|'.join(month[:3] for month in _MONTHS)}|sept)(?: \.(?= \d))?)"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?"
_YEAR = r"(?:1[6-9]|20)\d\d(?! (?:[mµμnk]?[glm]|[cm]m|iu|u|units|cc|hrs|hours|h|cells|per|people|/|%)(?![^ ]))"
_OF_YEAR = rf"(?: (?:, |of )?(?:{_YEAR}|' \d\d|(?:last|next|this|that|the (?:same|following|previous|next)) year))"
_LEAD = r"(?:(?:last|next|this|that|the following|the previous|early|late|mid|the (?:end|start|beginning) of) )"
_PREPOSITIONS = listed("in on since until from by of for to during over around before after")
_AFTER_PREPOSITION = "(?:" + "|".join(rf"(?<=\b{word} )" for word in _PREPOSITIONS) + ")"
_SEASON = "|".join(_SEASONS)

NAME = rf"{_MONTH}|{_SEASON}|{'|'.join([*_WEEKDAYS, *_FEASTS, *_HOURS])}"
DATE = "|".join(
    (
        r"(?:19|20)\d\d[ /][01]\d[ /][0-3]\d|[0-3]?\d[/. ][0-3]?\d[/. ](?:19|20)\d\d|[0-3]?\d[/.][0-3]?\d[/.]\d\d",
        rf"[01]?\d/(?:19|20)\d\d|(?<=\bon )[0-3]?\d/[0-3]?\d|{_AFTER_PREPOSITION}[01]?\d/(?:1[3-9]|2\d|3[01])",
        rf"(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY}){_OF_YEAR}?",
        rf"{_LEAD}?(?:{_MONTH}|(?:the )?(?:{_SEASON})){_OF_YEAR}",
        rf"{_LEAD}(?:{_MONTH}|{_SEASON}|christmas|easter|{_YEAR})",
        rf"{_FULL_MONTH}|{_AFTER_PREPOSITION}(?:{_MONTH}|the (?:spring|summer|autumn|winter))|(?<=\bin )the fall",
        rf"christmas|easter|thanksgiving|halloween|new year(?:'s)?|{_YEAR}s?",
    )
)
WEEKDAY = rf"(?:(?:last|next|this|the following|the previous) )?(?:{'|'.join(_WEEKDAYS)})(?:'s)?"
_MERIDIEM = r"[ap](?:m| \. m(?: \.)?)"
CLOCK = "|".join(
    (
        rf"[01]?\d(?:[:.][0-5]\d)? ?{_MERIDIEM}|[0-2]?\d:[0-5]\d(?::\d\d)?|[0-2]\d[0-5]\d (?:hrs|hours|h)",
        r"(?<=\bat )0\d[0-5]\d|[01]?\d o'clock|midnight|dawn|noon|midday|lunchtime|dusk",
    )
)


class Date(NamedTuple):
    """Zero is a part that the text leaves out. `swappable` marks 4/8, whose day and month could change places."""

    year: int = 0
    month: int = 0
    day: int = 0
    swappable: bool = False


def parse(phrase: str) -> Date:
    """Read a phrase that matches `DATE`. Numbers are read month first unless they cannot be, or are dotted.

    >>> [parse(phrase)[:3] for phrase in ("17th october 2022", "1/22/19", "late july", "2004")]
    [(2022, 10, 17), (2019, 1, 22), (0, 7, 25), (2004, 0, 0)]
    """
    words = phrase.split()
    numbers = [int(digits) for digits in re.findall(r"\d+", phrase)]
    year = next((number for number in numbers if number > 999), 0)
    small = [number for number in numbers if number <= 999]
    if small and not year and ("'" in words or len(small) == 3):
        year = small.pop()
        year += 2000 if year < 50 else 1900
    for word in words:
        if named := _SEASONS.get(word) or _FEASTS.get(word):
            return Date(year, *named)
        if month := next((i for i, name in enumerate(_MONTHS, 1) if len(word) > 2 and name.startswith(word)), 0):
            return Date(year, month, small[0] if small else max(_WITHIN_MONTH.get(word, 0) for word in words))
    if len(small) < 2:
        return Date(year, small[0] if small else {"early": 2, "late": 11}.get(words[0], 0))
    if small[0] > 12 or ("." in phrase and small[1] <= 12):
        return Date(year, small[1], small[0])
    return Date(year, small[0], small[1], swappable=small[1] <= 12 and numbers[0] != year)


def weekday(phrase: str) -> int:
    return next(index for index, name in enumerate(_WEEKDAYS) if name in phrase)


def hour(phrase: str) -> float:
    """The hour of the day that a clock time or a word such as "evening" gives; 12 if there is neither.

    >>> hour("4.30 pm"), hour("0730 hrs"), hour("that evening")
    (16.5, 7.5, 19.5)
    """
    if clock := re.match(r"(\d\d?)[:.]?(\d\d)?(?::\d\d)? ?([ap](?=m| \.))?", phrase):
        hours = int(clock[1]) % 12 + 12 * (clock[3] == "p") if clock[3] else int(clock[1])
        return hours + int(clock[2] or 0) / 60
    return next((_HOURS[word] for word in phrase.split() if word in _HOURS), 12)

"""Dates, weekdays and clock times. The patterns are for words as `spelling` and `senses` leave them."""

import re
from typing import NamedTuple

from inference.graph.times import Unit
from inference.text.vocabulary import listed

MONTHS = listed("january february march april may june july august september october november december")
WEEKDAYS = listed("monday tuesday wednesday thursday friday saturday sunday")
MONTH_NUMBERS = {name: number for number, month in enumerate(MONTHS, 1) for name in (month, month[:3])} | {"sept": 9}
# The month and day that each of these stands for, in the northern hemisphere.
SEASONS = {"spring": (4, 15), "summer": (7, 15), "autumn": (10, 15), "fall": (10, 15), "winter": (1, 15)}
FEASTS = {"christmas": (12, 25), "easter": (4, 8), "thanksgiving": (11, 25), "halloween": (10, 31), "new": (1, 1)}
_MOVABLE_FEASTS = ("easter", "thanksgiving")
_HOURS = {
    **{"midnight": 23.9, "dawn": 5.5, "breakfast": 7.5, "morning": 9, "noon": 12, "midday": 12, "lunchtime": 13},
    **{"afternoon": 15, "dusk": 18.5, "evening": 19.5, "night": 22.5, "tonight": 21},
}
_WITHIN_MONTH = {"early": 5, "beginning": 3, "start": 3, "late": 25, "end": 28}

MONTH_NAME = "|".join(sorted(MONTH_NUMBERS, key=len, reverse=True))
DAY_NUMBER = r"(?:[12]\d|3[01]|0?[1-9])"
MONTH_NUMBER = r"(?:1[0-2]|0?[1-9])"
# De-identified records shift their dates into the 22nd and 23rd centuries.
YEAR_NUMBER = r"(?:1[6-9]|2[0-2])\d\d"
_MONTH = rf"(?:(?:{'|'.join(MONTHS)})|(?:{MONTH_NAME})(?: \.(?= [\d']))?)"
_DAY = rf"{DAY_NUMBER}(?:st|nd|rd|th)?"
_RELATIVE_YEAR = "(?:last|next|this|that|the (?:same|following|previous|next)) year"
_OF_YEAR = rf"(?: (?:, |of |/ )?(?:{YEAR_NUMBER}|' \d\d|{_RELATIVE_YEAR}))"
_LEAD = r"(?:(?:last|next|this|that|the following|the previous|early|late|mid|the (?:end|start|beginning) of) )"
_PREPOSITIONS = listed("in on since until from by of for to during over around before after")
_AFTER_PREPOSITION = "(?:" + "|".join(rf"(?<=\b{word} )" for word in _PREPOSITIONS) + ")"
_SEASON = "|".join(SEASONS)
_TO = "(?:–|to|through|thru|until|till|and|or)"
_NOT_A_COUNT = r"(?! (?:minute|hour|day|week|month|year)s?\b)"
_DOTTED = rf"(?:{MONTH_NUMBER}\.{DAY_NUMBER}|{DAY_NUMBER}\.{MONTH_NUMBER})"
_SLASHED = rf"(?:{MONTH_NUMBER}/{DAY_NUMBER}|{DAY_NUMBER}/{MONTH_NUMBER})"
_NAMED_DAY = rf"(?:{_DAY} (?:of |/ )?{_MONTH}|{_MONTH} (?:the )?{_DAY}{_NOT_A_COUNT})"
_NUMERIC_DAY = rf"(?:(?:{_SLASHED}/|{_DOTTED}\.)(?:{YEAR_NUMBER}|\d\d)|{_SLASHED})"

NAME = rf"{_MONTH}|{_SEASON}|{'|'.join([*WEEKDAYS, *FEASTS, *_HOURS])}"
# A range is one expression where its start borrows a month or a year from its end.
RANGE = "|".join(
    (
        rf"{_DAY} {_TO} (?:the )?{_DAY} (?:of )?{_MONTH}{_OF_YEAR}?",
        rf"{_MONTH} {_DAY} {_TO} {_DAY}(?:{_OF_YEAR}|(?= [,.;)]|$))",
        rf"(?:{_NAMED_DAY} {_TO} {_NAMED_DAY}|{_MONTH} {_TO} {_MONTH}){_OF_YEAR}",
        rf"{_SLASHED} {_TO} {_SLASHED}/(?:{YEAR_NUMBER}|\d\d)",
        rf"{_NUMERIC_DAY} – {_NUMERIC_DAY}|{YEAR_NUMBER} – {YEAR_NUMBER}|{_MONTH} – {_MONTH}",
    )
)
DATE = "|".join(
    (
        rf"{YEAR_NUMBER}[/.]{MONTH_NUMBER}[/.]{DAY_NUMBER}|{_NUMERIC_DAY}|{MONTH_NUMBER}/{YEAR_NUMBER}",
        rf"{_NAMED_DAY}{_OF_YEAR}?",
        rf"{_LEAD}?(?:{_MONTH}|(?:the )?(?:{_SEASON})|christmas|easter){_OF_YEAR}",
        rf"{_LEAD}(?:{_MONTH}|{_SEASON}|christmas|easter|{YEAR_NUMBER})",
        rf"{_MONTH}|{_AFTER_PREPOSITION}the (?:{_SEASON})",
        rf"christmas|easter|thanksgiving|halloween|new year(?:'?s)?|{YEAR_NUMBER}s?",
        rf"(?:{_AFTER_PREPOSITION}the|(?:{'|'.join(WEEKDAYS)})(?: the)?) {DAY_NUMBER}(?:st|nd|rd|th)"
        r"(?= [,.;)]| (?:to|for|at|with|when|s?he|i|we|they)\b|$)",
    )
)
WEEKDAY = rf"(?:(?:last|next|this|the following|the previous) )?(?:{'|'.join(WEEKDAYS)})(?:'s)?"
_MERIDIEM = r"[ap](?:m| \. m(?: \.)?)"
_HOUR_AND_MINUTE = r"(?:2[0-4]|[01]?\d):[0-5]\d"
CLOCK = "|".join(
    (
        rf"(?:1[0-2]|0?\d)(?:[:.]?[0-5]\d)?(?::[0-5]\d)?(?: o'clock)? ?{_MERIDIEM}",
        rf"{_HOUR_AND_MINUTE}(?::\d\d)?(?: – {_HOUR_AND_MINUTE})?(?: (?:hrs|hours|h))?",
        r"(?:1[0-2]|0?\d) o'clock|midnight|dawn|noon|midday|lunchtime|dusk",
    )
)


class WrittenDate(NamedTuple):
    """Zero is a part that the text leaves out. `swappable` marks 4/8, whose day and month could change places.

    Parts finer than `precision` are only typical: "late July" has the 25th.
    """

    year: int = 0
    month: int = 0
    day: int = 0
    swappable: bool = False
    precision: Unit = Unit.DAY

    def in_order(self, day_first: bool) -> "WrittenDate":
        return self._replace(month=self.day, day=self.month, swappable=False) if self.swappable and day_first else self


def parse(phrase: str) -> WrittenDate:
    """Read a phrase that matches `DATE`. Numbers are read month first unless they cannot be, or are dotted.

    >>> [parse(phrase)[:3] for phrase in ("17th october 2022", "1/22/19", "late july", "2004")]
    [(2022, 10, 17), (2019, 1, 22), (0, 7, 25), (2004, 0, 0)]
    """
    words = phrase.split()
    numbers = [int(digits) for digits in re.findall(r"\d+", phrase)]
    year = next((number for number in numbers if number > 999), 0)
    small = [number for number in numbers if number <= 999]
    if small and not year and ("'" in words or len(small) == 3):
        year = full_year(small.pop())
    for word in words:
        if word in SEASONS:
            return WrittenDate(year, *SEASONS[word], precision=Unit.YEAR)
        if word in FEASTS:
            return WrittenDate(year, *FEASTS[word], precision=Unit.MONTH if word in _MOVABLE_FEASTS else Unit.DAY)
        if word in MONTH_NUMBERS:
            day = small[0] if small else max(_WITHIN_MONTH.get(word, 0) for word in words)
            return WrittenDate(year, MONTH_NUMBERS[word], day, precision=Unit.DAY if small else Unit.MONTH)
    if not small:
        return WrittenDate(year, {"early": 2, "late": 11}.get(words[0], 0), precision=Unit.YEAR)
    if len(small) == 1:
        return WrittenDate(year, small[0], precision=Unit.MONTH) if year else WrittenDate(day=small[0])
    if numbers[0] != year and (small[0] > 12 or ("." in phrase and small[1] <= 12)):
        return WrittenDate(year, small[1], small[0])
    return WrittenDate(year, small[0], small[1], swappable=small[1] <= 12 and numbers[0] != year)


def parse_range(phrase: str) -> WrittenDate:
    """The start of a phrase that matches `RANGE`.

    >>> [parse_range(phrase)[:3] for phrase in ("3 and 9 june 2018", "november to february 2013")]
    [(2018, 6, 3), (2012, 11, 0)]
    """
    first, last = re.split(f" {_TO} ", phrase, maxsplit=1)
    start, end = parse(first), parse(last)
    if not start.month and start.day:
        return end._replace(day=start.day)
    if start.year or not end.year:
        return start
    # In 28/11 to 2/12, one date shows which way the other is written.
    either_order = start.swappable or end.swappable
    runs_past_new_year = all(start.in_order(order).month > end.in_order(order).month for order in {False, either_order})
    return start._replace(year=end.year - runs_past_new_year)


def full_year(two_digits: int) -> int:
    return two_digits + (2000 if two_digits < 50 else 1900)


def written_day_first(phrase: str) -> bool | None:
    """What a date in figures shows of its writer's habit: 25/3 is day first, 3/25 is not, and 3/4 does not tell."""
    found = re.match(r"(\d\d?)[/.](\d\d?)(?!\d)", phrase)
    return int(found[1]) > 12 if found and max(int(found[1]), int(found[2])) > 12 else None


def weekday(phrase: str) -> int:
    return next(index for index, name in enumerate(WEEKDAYS) if name in phrase)


def hour(phrase: str) -> float:
    """The hour of the day that a clock time or a word such as "evening" gives; 12 if there is neither.

    >>> hour("4.30 pm"), hour("07:30 hrs"), hour("that evening")
    (16.5, 7.5, 19.5)
    """
    if clock := re.match(r"(\d\d??)[:.]?(\d\d)?(?!\d)(?::\d\d)?(?: o'clock)? ?([ap](?=m| \.))?", phrase):
        hours = int(clock[1]) % 12 + 12 * (clock[3] == "p") if clock[3] else int(clock[1])
        return hours + int(clock[2] or 0) / 60
    return next((_HOURS[word] for word in phrase.split() if word in _HOURS), 12)

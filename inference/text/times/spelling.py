"""One spelling for the many ways in which notes write a time: "x3d" becomes "x 3 days", and a date loses its mask."""

import re
from functools import lru_cache
from typing import NamedTuple

from inference.text.analysis import AnalysedText
from inference.text.times.dates import (
    DAY_NUMBER,
    MONTH_NAME,
    MONTH_NUMBER,
    MONTHS,
    WEEKDAYS,
    YEAR_NUMBER,
    full_year,
)
from inference.text.times.quantities import UNIT

# Stands for a word that tells no time, whatever it looks like.
BLANK = "_"

_MASK = re.compile(r"\[\*\*([^\[\]*]{0,80})\*\*\]")
_MASKED_DATE = re.compile(rf"(?:({YEAR_NUMBER})-)?({MONTH_NUMBER})-(?:({DAY_NUMBER})|/({YEAR_NUMBER}))")
_BEFORE_RATE_OR_PANEL = re.compile(r"(?:\bq \.|/|\bfig(?:ure)?s?(?: (?:[.,–-]|and|\d[\w-]*))*)$")
_LONGEST_WORD = 40
_SHORT_UNITS = {"d": "days", "w": "weeks", "y": "years", "mth": "month", "mths": "months", "dys": "days"}
_SHORT_WEEKDAYS = {day[:length]: day for day in WEEKDAYS for length in (3, 4, 5)} | {"weds": "wednesday"}
_ALSO_WORDS = ("mon", "wed", "sat", "sun")
_BEFORE_WEEKDAYS = ("last", "next", "this", "on", "since", "until", "by")
# Elsewhere, D3 is a vitamin, a vertebra or a part of the duodenum.
_NUMBERED_DAY, _BEFORE_NUMBERED_DAYS = re.compile(r"[dD]\d{1,3}"), ("on", "by", "until", "since")
_BEFORE_PARTS_OF_DAY = ("this", "yesterday", "tomorrow", "next", "following", "that", "last")
_SHORT_PARTS_OF_DAY = {"am": "morning", "pm": "evening", "noc": "night"}
_AGE_SUFFIX = "yo[mf]?"
_UNIT_WORD = re.compile(rf"{UNIT}|old")
# Tried in turn on each lower-case word that has a digit.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^(\d{4}-\d\d-\d\d)t(\d\d:\d\d).*", r"\1 \2"),
        (r"^(\d{4})-(\d\d?)-(\d\d?)(?![\d-])", r"\1/\2/\3"),
        (rf"^({YEAR_NUMBER})-(0[1-9]|1[0-2])$", r"\2/\1"),
        (r"^(\d\d?)-(\d\d?)-(\d\d|\d{4})$", r"\1/\2/\3"),
        (rf"^(\d\d?)-?({MONTH_NAME})-?(\d\d)$", lambda date: f"{date[1]} {date[2]} {full_year(int(date[3]))}"),
        (rf"^(\d\d?)?({MONTH_NAME})(\d{{4}}|\d\d?)?$", r"\1 \2 \3"),
        (r"^c(\d\d?)d(\d\d?)$", r"cycle \1 day \2"),
        (r"^(\d\d)w([0-6])d$", r"\1 weeks \2 days"),
        (r"^(x|hd|pod|ppd|dol|day|wk|week)(?=\d)", r"\1 "),
        (rf"(?<![^ -])(\d+(?:\.\d)?)({UNIT}|{_AGE_SUFFIX})(?![^ -])", r"\1 \2"),
        (r"^(\d\d?:\d\d[ap])$", r"\1m"),
        (rf"^\d{{4}}[-+]\d*(?!{MONTH_NAME})[a-z].*", BLANK),
        (r"(?<=\d)-(?=\d)", " – "),
    )
]
# In capitals these are other things: 2D echo, 5W lamp.
_GLUED_LETTER = re.compile(rf"(x?[\d.-]*\d)({'|'.join(_SHORT_UNITS)})|([xX]\d+)([DWY])")


class Word(NamedTuple):
    """Tokens `start` to `end`, as `written` and as `spelled` for the patterns. It may be spelled as several words."""

    start: int
    end: int
    written: str
    spelled: str
    masked: bool = False


def spell(analysed: AnalysedText) -> list[Word]:
    """A word for each token, but one for a whole de-identification mask.

    >>> from inference.text.analysis import analyse
    >>> [word.spelled for word in spell(analyse("Dr. [**Name 2031**] on [**2151-3-14**], HD3, x2wks"))]
    ['dr', '.', '_', 'on', 'march 14 2151', ',', 'hd 3', ',', 'x 2 wks']
    """
    masks = {analysed.token_at(mask.start()): mask for mask in _MASK.finditer(analysed.text)}
    written = ["", *analysed.words, "", ""]
    words: list[Word] = []
    end = 0
    for token, word in enumerate(analysed.words):
        if token < end:
            continue
        if mask := masks.get(token):
            end = analysed.token_at(mask.end() - 1) + 1
            words.append(Word(token, end, mask[1].strip(), _unmasked(mask[1].strip()), masked=True))
        elif word not in "-–—" or not _UNIT_WORD.fullmatch(written[token + 2]):
            spelled = _in_context(*written[token : token + 4]) if len(word) < 6 else None
            if word[0].isdigit() and word[-1].isalpha() and _is_a_rate_or_a_panel(analysed.words, token):
                spelled = BLANK
            words.append(Word(token, token + 1, word, spelled or _spelled(word)))
    return words


def _is_a_rate_or_a_panel(words: list[str], token: int) -> bool:
    """As in "q.6h" and "1g/12h", which tell how often and not when, and in "Fig. 3b-3d"."""
    lead = " ".join(words[max(token - 6, 0) : token]).lower()
    return words[token].endswith(("h", "hr", "hrs", "d")) and bool(_BEFORE_RATE_OR_PANEL.search(lead))


def _unmasked(content: str) -> str:
    """Masked dates are always month first, so the month is named."""
    if date := _MASKED_DATE.fullmatch(content):
        return " ".join(filter(None, (MONTHS[int(date[2]) - 1], date[3], date[1] or date[4])))
    return content if re.fullmatch(YEAR_NUMBER, content) else BLANK


def _in_context(before: str, word: str, after: str, after_next: str) -> str | None:
    """Abbreviations that tell a time only beside certain words."""
    lower = word.lower()
    if word in _SHORT_UNITS or (word[-1] == "y" and word[:-1].isdigit()):
        if after in ("/", ".") and after_next.lower() == "o":
            return f"{word[:-1]} y".strip()
        if before[-1:].isdigit() and after != "/":
            return _SHORT_UNITS.get(word)
        if word == "d" and before.lower() in _BEFORE_NUMBERED_DAYS and after.isdigit():
            return "day"
    elif _NUMBERED_DAY.fullmatch(word):
        if before.lower() in _BEFORE_NUMBERED_DAYS or after.lower().startswith("post"):
            return f"day {word[1:]}"
    elif lower in _SHORT_WEEKDAYS:
        if lower not in _ALSO_WORDS or (word.istitle() and before.lower() in _BEFORE_WEEKDAYS and after[:1] != "9"):
            return _SHORT_WEEKDAYS[lower]
    elif lower in _SHORT_PARTS_OF_DAY and before.lower() in _BEFORE_PARTS_OF_DAY:
        return _SHORT_PARTS_OF_DAY[lower]
    elif word == "HR" and (after[:1].isdigit() or after in (":", "=")):
        return BLANK
    elif lower == "mn" and before.lower() in ("at", "after", "since", "until", "@"):
        return "midnight"
    return None


@lru_cache(maxsize=50_000)
def _spelled(word: str) -> str:
    if len(word) > _LONGEST_WORD:
        return BLANK
    if word in "-–—":
        return "–"
    spelled = word.lower()
    if glued := _GLUED_LETTER.fullmatch(word):
        spelled = f"{glued[1] or glued[3]} {_SHORT_UNITS[(glued[2] or glued[4]).lower()]}".lower()
    if not word.isalpha():
        for pattern, replacement in _REWRITES:
            spelled = pattern.sub(replacement, spelled)
    return " ".join(spelled.replace("-", " ").split())

"""Word sense disambiguation for words that may tell a time: 2015 is a year, a clock time or a platelet count.

The word's shape gives its possible senses, and weights learned from labelled times choose one by its context.
"""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from inference.text.analysis import AnalysedText
from inference.text.times import dates
from inference.text.times.quantities import CARDINAL
from inference.text.times.sense_features import Surroundings
from inference.text.times.spelling import BLANK, Word, spell
from inference.text.times.weights import Features, Weights, probabilities


class Sense(StrEnum):
    NONE = "none"
    YEAR = "year"
    MONTH = "month"
    DAY = "day"
    CLOCK = "clock"
    LENGTH = "length"
    AGE = "age"


class Ambiguity(NamedTuple):
    """The word at `position`, and how it is spelled in each sense that its `shape` allows."""

    position: int
    shape: str
    spellings: dict[Sense, str]


_Shaped = tuple[str, dict[Sense, str]]

_CLOCK = r"([01]\d|2[0-3])([0-5]\d)"
# British clinical shorthand: 3/7 is three days, and 3/52 three weeks.
_DENOMINATORS = {"24": "hours", "7": "days", "52": "weeks", "12": "months"}
_NAMES = {*dates.MONTH_NUMBERS, *dates.SEASONS, *dates.FEASTS, "dawn"} - {"new"}
_ONLY_MONTHS = set(dates.MONTHS) - {"march", "april", "may", "june", "august"}
_BARE_AGE = re.compile(rf"(?!\d+\.|\d{{3}}|0|one$|[12]$){CARDINAL}")
_AFTER_BARE_AGE = re.compile(r"[,.;)]|he|she|and|when|while|to|after|with|i|in|but|")
_DAY = re.compile(rf"(?:{dates.DAY_NUMBER} – )?{dates.DAY_NUMBER}(?:st|nd|rd|th)?")
_YEAR = re.compile(dates.YEAR_NUMBER)
_CLOCK_WORDS = ("am", "pm", "hrs")


def disambiguated(analysed: AnalysedText, weights: Weights) -> list[Word]:
    """The words of a text, each ambiguous one spelled in its likeliest sense."""
    words = spell(analysed)
    chosen = words.copy()
    for ambiguity, options in sense_options(analysed, words):
        chances = probabilities(weights, options)
        spelled = list(ambiguity.spellings.values())[chances.index(max(chances))]
        chosen[ambiguity.position] = words[ambiguity.position]._replace(spelled=spelled)
    return chosen


def sense_options(analysed: AnalysedText, words: Sequence[Word]) -> Iterator[tuple[Ambiguity, list[Features]]]:
    """Each ambiguous word, with the features of each of its senses."""
    surroundings = Surroundings(analysed, words)
    for index in range(len(words)):
        if shaped := _shaped(surroundings, index):
            shape, spellings = shaped
            if len(spellings) == 1:
                yield Ambiguity(index, shape, spellings), [[]]
                continue
            options: list[Sequence[str]] = [
                [] if sense == Sense.NONE else surroundings.features(index, shape, sense, spelled)
                for sense, spelled in spellings.items()
            ]
            yield Ambiguity(index, shape, spellings), options


def _shaped(around: Surroundings, index: int) -> _Shaped | None:
    word = around.words[index]
    if word.masked:
        # Masking takes any two numbers for a date, as in "[**2-3**] days" and "[**8-10**] pain".
        is_pair = re.fullmatch(r"\d\d?-\d\d?", word.written)
        return ("mask", {Sense.NONE: word.written.replace("-", " – "), Sense.DAY: word.spelled}) if is_pair else None
    if word.spelled.count("/") == 2 and around.is_measured(index):
        return "ratio", {Sense.NONE: BLANK}
    if shaped := _by_shape(word.spelled, word.written[-1]):
        sure = _sure_sense(around, index, shaped[0])
        spellings = {Sense.NONE: BLANK} | shaped[1]
        return shaped[0], {sure: spellings[sure]} if sure in spellings else spellings
    leads_to_age = around.spelled(index - 1) == "at" or (
        around.spelled(index - 1) == "was" and around.spelled(index - 2) in ("he", "she", "i")
    )
    if leads_to_age and _BARE_AGE.fullmatch(word.spelled) and _AFTER_BARE_AGE.fullmatch(around.spelled(index + 1)):
        return "number", {Sense.NONE: word.spelled, Sense.AGE: f"{word.spelled} yrs of age"}
    return None


@lru_cache(maxsize=50_000)
def _by_shape(word: str, last_letter: str) -> _Shaped | None:
    if word in _NAMES:
        return "name", {Sense.MONTH: word}
    if word == "o'clock":
        return "o'clock", {Sense.CLOCK: word}
    if not word[:1].isdigit():
        return None
    if re.fullmatch(r"\d{4}(?: – \d{4})?", word):
        shaped = "four digits", _four_digits(word)
    elif fraction := re.fullmatch(r"(\d\d?)/(\d\d?)", word):
        shaped = "fraction", _fraction(fraction[1], fraction[2])
    elif re.fullmatch(r"(?:[01]?\d|2[0-3])[:.][0-5]\d", word):
        shaped = "colon" if ":" in word else "decimal", {Sense.CLOCK: word.replace(".", ":")}
    elif re.fullmatch(r"(?:1[0-2]|[1-9])[ap]", word):
        shaped = "letter", {Sense.CLOCK: f"{word}m"}
    elif re.fullmatch(r"(?:10|[1-9])?\d[mf]", word) and last_letter.isupper():
        shaped = "sex", {Sense.AGE: f"{word[:-1]} yo"}
    else:
        return None
    return shaped if shaped[1] else None


def _four_digits(word: str) -> dict[Sense, str]:
    numbers, spellings = word.split(" – "), {}
    if all(map(_YEAR.fullmatch, numbers)):
        spellings[Sense.YEAR] = word
    if all(re.fullmatch(_CLOCK, number) for number in numbers):
        spellings[Sense.CLOCK] = re.sub(_CLOCK, r"\1:\2", word)
    return spellings


def _fraction(first: str, second: str) -> dict[Sense, str]:
    low, high = sorted((int(first), int(second)))
    spellings = {}
    if 1 <= low <= 12 and high <= 31:
        spellings[Sense.DAY] = f"{first}/{second}"
    if 1 <= int(first) <= 12 and len(second) == 2:
        spellings[Sense.MONTH] = f"{first}/{dates.full_year(int(second))}"
    if second in _DENOMINATORS and first[0] != "0":
        spellings[Sense.LENGTH] = f"{first} {_DENOMINATORS[second]}"
    return spellings


def _sure_sense(around: Surroundings, index: int, shape: str) -> Sense | None:
    """The sense that a word has as part of a longer date, a clock time or a person's name."""
    before, after = around.spelled(index - 1), around.spelled(index + 1)
    if shape == "name":
        if around.spelled(index) in _ONLY_MONTHS or _is_in_a_date(around, index):
            return Sense.MONTH
        return Sense.NONE if around.follows_a_title(index) else None
    if after in _CLOCK_WORDS or (after in ("a", "p") and around.spelled(index + 3) == "m"):
        return Sense.CLOCK
    if shape == "four digits" and around.is_measured(index):
        return Sense.NONE
    if shape == "four digits":
        lead = index - 1 - (before in (",", "of", ".", "/"))
        has_day = bool(_DAY.fullmatch(around.spelled(lead).rpartition(" ")[2]))
        month = lead - has_day - (has_day and around.spelled(lead - 1) == ".")
        if around.spelled(month).rpartition(" ")[2] in dates.MONTH_NUMBERS:
            return Sense.YEAR
    return None


def _is_in_a_date(around: Surroundings, index: int) -> bool:
    word = around.words[index]
    following = index + 1 + (around.spelled(index + 1) in (".", ",", "of", "/"))
    has_day = bool(_DAY.fullmatch(around.spelled(following)))
    year = following + has_day + (has_day and around.spelled(following + 1) == ",")
    if _YEAR.fullmatch(around.spelled(year)) and not around.is_measured(year):
        return word.spelled != "fall" or around.spelled(index - 1) not in ("a", "his", "her")
    beside_day = (has_day and following == index + 1) or _DAY.fullmatch(around.spelled(index - 1))
    return bool(beside_day) and word.written.istitle() and word.spelled in dates.MONTH_NUMBERS

"""Numbers and lengths of time as people write them: "twenty one days", "a few wks", "4 to 6 weeks"."""

import re

from inference.graph.times import Unit
from inference.text.vocabulary import listed

_CARDINALS = listed("""one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""")
_ORDINALS = listed("""first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""")
_TENS = listed("twenty thirty forty fifty sixty seventy eighty ninety")
_VAGUE = {"a": 1, "an": 1, "couple": 2, "few": 3, "several": 4, "some": 4, "many": 8, "half": 0.5}
_VALUES: dict[str, float] = {
    **{word: value for words in (_CARDINALS, _ORDINALS) for value, word in enumerate(words, 1)},
    **{word: 10 * value for value, word in enumerate(_TENS, 2)},
}
YEAR = 365.25
MONTH = YEAR / 12
UNIT_DAYS = {
    **dict.fromkeys(("minute", "min"), 1 / 1440),
    **dict.fromkeys(("hour", "hr", "h"), 1 / 24),
    **dict.fromkeys(("day", "night", "morning", "afternoon", "evening"), 1),
    **dict.fromkeys(("week", "wk", "weekend"), 7),
    "fortnight": 14,
    **dict.fromkeys(("month", "mo"), MONTH),
    **dict.fromkeys(("year", "yr", "season"), YEAR),
    "decade": 10 * YEAR,
}

# Patterns for lower-case words with single spaces between them.
_TEN = "|".join(_TENS)
CARDINAL = rf"(?:\d{{1,3}}(?:\.\d{{1,2}})?|(?:{_TEN})(?: (?:{'|'.join(_CARDINALS[:9])}))?|{'|'.join(_CARDINALS)})"
ORDINAL = rf"(?:\d{{1,3}}(?:st|nd|rd|th)|(?:(?:{_TEN}) )?(?:{'|'.join(_ORDINALS)}))"
UNIT = rf"(?:{'|'.join(UNIT_DAYS)})s?"
_COUNT = (
    rf"(?:between {CARDINAL} and {CARDINAL}|{CARDINAL}(?: (?:to |or |– |(?<!\d )(?!\d)){CARDINAL}| and a half)?"
    r"|(?:a )?few|a couple(?: of)?|several|some|many|half an?|an?)"
)
_MORE = "(?:(?:more|further|additional|consecutive|full|whole) )?"
_REMAINDER = rf"(?: and a half|(?<=years) (?:and )?{CARDINAL} months?|(?<=weeks) (?:and )?[1-6] days?)?"
LENGTH = rf"(?:{_COUNT} {_MORE}{UNIT}{_REMAINDER})"
_RANGE = re.compile(rf"\b({CARDINAL}) (?:(?:to|or|and|–) )?({CARDINAL}) {_MORE}$")
_UNIT = re.compile(rf"(?<![^ ])({'|'.join(UNIT_DAYS)})(s?)(?:'s)?(?![^ ])")
_VAGUE_COUNT = re.compile(r"\b(?:few|several|some|many|shortly|just|soon|immediately)\b")
_DIGITS = re.compile(r"\d+(?:\.\d+)?")


def number_value(phrase: str) -> float | None:
    """The first number in a phrase.

    >>> [number_value(phrase) for phrase in ("the twenty first day", "2.5 years", "a few days", "days")]
    [21, 2.5, 3, None]
    """
    words = phrase.split()
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if digits := _DIGITS.match(word):
            return float(digits[0][:9])
        if word in _VALUES:
            return _VALUES[word] + (_VALUES[following] if word in _TENS and _VALUES.get(following, 10) < 10 else 0)
    return next((_VAGUE[word] for word in sorted(words, key=len, reverse=True) if word in _VAGUE), None)


def length_in_days(phrase: str) -> float:
    """Of a range, the middle.

    >>> [length_in_days(phrase) for phrase in ("two weeks", "4 to 6 wks", "a week and a half", "morning", "days")]
    [14, 35.0, 10.5, 1, 3]
    """
    unit = _UNIT.search(phrase)
    if not unit:
        return number_value(phrase) or 0
    before, after = phrase[: unit.start()], phrase[unit.end() :]
    count = _middle(before) or number_value(before) or number_value(after) or (3 if unit[2] else 1)
    if "and a half" in phrase:
        count += 0.5
    elif (rest := _UNIT.search(after)) and UNIT_DAYS[rest[1]] < UNIT_DAYS[unit[1]] and number_value(before):
        count += (number_value(after) or 0) * UNIT_DAYS[rest[1]] / UNIT_DAYS[unit[1]]
    return count * UNIT_DAYS[unit[1]]


def unit_of(phrase: str) -> Unit | None:
    """The unit in which a phrase counts.

    >>> unit_of("a fortnight ago").value, unit_of("on admission")
    ('week', None)
    """
    found = _UNIT.search(phrase)
    return found and next(unit for unit in Unit if unit.days <= UNIT_DAYS[found[1]])


def is_vague(phrase: str) -> bool:
    """Whether a length has no number, as in "a few days later" and "years ago"."""
    unit = _UNIT.search(phrase)
    return bool(_VAGUE_COUNT.search(phrase) or (unit and unit[2] and number_value(phrase) is None))


def _middle(count: str) -> float | None:
    found = _RANGE.search(count)
    low, high = (number_value(found[1]) or 0, number_value(found[2]) or 0) if found else (0, 0)
    # "Twenty one" is no range, since it does not rise.
    return (low + high) / 2 if low < high else None

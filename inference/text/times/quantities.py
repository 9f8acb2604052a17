"""Numbers and lengths of time as people write them: "twenty one days", "a few wks", "3/52"."""

import re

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
# Clinical shorthand: 3/7 is three days, 3/52 three weeks.
_FRACTION_DAYS = {"7": 1, "52": 7, "12": MONTH}

# Patterns for lower-case words with single spaces between them.
_TEN = "|".join(_TENS)
CARDINAL = rf"(?:\d{{1,3}}(?:\.\d{{1,2}})?|(?:{_TEN})(?: (?:{'|'.join(_CARDINALS[:9])}))?|{'|'.join(_CARDINALS)})"
ORDINAL = rf"(?:\d{{1,3}}(?:st|nd|rd|th)|(?:(?:{_TEN}) )?(?:{'|'.join(_ORDINALS)}))"
UNIT = rf"(?:{'|'.join(UNIT_DAYS)})s?"
_COUNT = (
    rf"(?:{CARDINAL}(?: (?:to |or |– )?{CARDINAL}| and a half)?|(?:a )?few|a couple of|several|some|many|half an?|an?)"
)
LENGTH = rf"(?:{_COUNT} (?:more |further |additional |consecutive )?{UNIT}|\d{{1,2}}/52)"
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
    """
    >>> [length_in_days(phrase) for phrase in ("two weeks", "3/52", "the next morning", "days")]
    [14, 21.0, 1, 3]
    """
    for word in phrase.split():
        if days := UNIT_DAYS.get(word.removesuffix("s")) or _FRACTION_DAYS.get(word.partition("/")[2]):
            return (number_value(phrase) or (3 if word.endswith("s") else 1)) * days
    return number_value(phrase) or 0

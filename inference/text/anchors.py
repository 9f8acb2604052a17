"""Time expressions."""

import re

UNIT_DAYS = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 30.4, "year": 365.25}
_CARDINALS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_ORDINALS = [
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
]
_NUMBERS = {word: value for words in (_CARDINALS, _ORDINALS) for value, word in enumerate(words, 1)}
_EXPRESSION = re.compile(
    rf"\b(?:(?:\d+|{'|'.join(_NUMBERS)})[\s-](?:{'|'.join(UNIT_DAYS)})s?(?!-old)(?:\s(?:later|earlier|ago))?"
    r"|(?:19|20)\d\d|yesterday|today|tomorrow)\b",
    re.IGNORECASE,
)


def number_value(word: str) -> float | None:
    return float(word) if word.isdecimal() else _NUMBERS.get(word)


def time_expressions(text: str) -> list[tuple[int, int]]:
    """The spans of the phrases that tell a time, in order and without overlap."""
    return [match.span() for match in _EXPRESSION.finditer(text)]

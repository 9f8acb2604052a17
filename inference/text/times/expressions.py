"""Time expressions: the phrases that tell a time, and what each one says by itself."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate
from typing import NamedTuple

from inference.text.analysis import AnalysedText, analyse
from inference.text.times import dates
from inference.text.times.grammar import LEAD_WORDS, RULES, STATED_AGE, TRIGGER, Kind, any_rule
from inference.text.times.senses import disambiguated
from inference.text.times.weights import TimeModel, default_time_model

__all__ = ["Kind", "TimeExpression", "find_expressions", "is_stated_age", "time_expressions"]

# These give way to an expression that starts inside them and runs on: "for [two weeks] before admission".
_OPEN_ENDED = (Kind.ELAPSED, Kind.LOOKBACK, Kind.DURATION, Kind.STORY)


class TimeExpression(NamedTuple):
    """Tokens `start` to `end`. `days` is an offset, an age, a weekday from Monday, or a time of day, by `kind`.

    `phrase` is the words in one spelling, which need not be the text's: "3/52" is "3 weeks".
    """

    start: int
    end: int
    kind: Kind
    phrase: str
    days: float = 0
    event: str = ""
    date: dates.WrittenDate = dates.WrittenDate()


def find_expressions(analysed: AnalysedText, model: TimeModel | None = None) -> tuple[TimeExpression, ...]:
    """
    >>> expressions = find_expressions(analyse("Two weeks before admission, and 3 days later"))
    >>> [(expression.kind.name, expression.days) for expression in expressions]
    [('EVENT', -14), ('STORY', 3.0)]
    """
    words = disambiguated(analysed, (model or default_time_model()).senses)
    line = " ".join(word.spelled for word in words)
    starts = list(accumulate((len(word.spelled) + 1 for word in words), initial=0))
    triggers = {bisect_right(starts, match.start()) - 1 for match in re.finditer(TRIGGER, line)}
    nearby = {trigger - lead for trigger in triggers for lead in range(min(trigger, LEAD_WORDS) + 1)}
    expressions: list[TimeExpression] = []
    reached = 0
    for index in sorted(nearby):
        start = starts[index]
        # One token may hold two expressions, as 2019-04-07T10:30 does.
        while start < starts[index + 1] and (start >= reached or expressions[-1].kind in _OPEN_ENDED):
            found = any_rule().match(line, start)
            if not found or not found.lastindex or found.end() <= reached:
                break
            if start < reached:
                expressions.pop()
            kind, _, meaning = RULES[found.lastindex - 1]
            reached, start = found.end(), found.end() + 1
            last = words[bisect_left(starts, reached) - 1]
            expressions.append(TimeExpression(words[index].start, last.end, kind, found[0], **meaning(found[0])))
    return tuple(expressions)


def is_stated_age(expression: TimeExpression) -> bool:
    """An age such as "a 40-year-old" says who, not when."""
    return expression.kind == Kind.AGE and bool(STATED_AGE.search(expression.phrase))


def time_expressions(text: str) -> list[tuple[int, int]]:
    """The spans of the phrases that tell a time, in order and without overlap."""
    analysed = analyse(text)
    spans: list[tuple[int, int]] = []
    for expression in find_expressions(analysed):
        start, end = analysed.spans[expression.start][0], analysed.spans[expression.end - 1][1]
        spans.append((spans.pop()[0] if spans and start < spans[-1][1] else start, end))
    return spans

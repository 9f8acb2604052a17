"""Examples of ambiguous words in their right senses: inferred from segments' times, and from written sentences."""

import re
from collections.abc import Iterator
from pathlib import Path

from inference.graph.annotation import Annotation
from inference.graph.times import Date, Distance, Time, Unit
from inference.learning.estimators.log_linear import Choice
from inference.text.analysis import analyse
from inference.text.times import dates
from inference.text.times.quantities import YEAR, length_in_days
from inference.text.times.senses import Sense, sense_options
from inference.text.times.spelling import spell

SENTENCES_PATH = Path(__file__).with_name("time_senses.txt")
_MARK = re.compile(r"\{([^{}|]+)\|(\w+)\}")
_WRITTEN_WEIGHT = 2
# A segment has one time, so a second one in it goes unlabelled. These shapes are still more often no time at all.
_DOUBTED_SHAPES = ("four digits", "fraction", "decimal", "number")
_DOUBTED_WEIGHT = 0.3


def inferred_senses(annotation: Annotation) -> Iterator[Choice]:
    """Distant supervision: a sense is right if it gives its segment's time, and none is if the segment has no time."""
    analysed = analyse(annotation.text)
    words = spell(analysed)
    central = annotation.times[annotation.central or 0]
    for ambiguity, options in sense_options(analysed, words):
        index = annotation.index_at(analysed.spans[words[ambiguity.position].start][0])
        time, senses = annotation.times[index], ambiguity.spellings
        no_time = [sense == Sense.NONE for sense in senses]
        if ambiguity.shape == "sex":
            continue
        if time is None:
            # Without a date, a clock time has no label either.
            if index != annotation.central and (central or ambiguity.shape != "colon"):
                yield Choice(options, no_time)
        elif any(right := [_gives(sense, spelled, time, central) for sense, spelled in senses.items()]):
            yield Choice(options, right)
        elif ambiguity.shape in _DOUBTED_SHAPES and index != annotation.central:
            yield Choice(options, no_time, _DOUBTED_WEIGHT)


def written_senses() -> Iterator[Choice]:
    """From sentences in which each word that tells a time is marked, as in {2015|year}."""
    for line in SENTENCES_PATH.read_text(encoding="utf-8").splitlines():
        if not line or line.startswith("#"):
            continue
        marked = {len(_MARK.sub(r"\1", line[: mark.start()])): Sense(mark[2]) for mark in _MARK.finditer(line)}
        analysed = analyse(_MARK.sub(r"\1", line))
        words = spell(analysed)
        for ambiguity, options in sense_options(analysed, words):
            wanted = marked.get(analysed.spans[words[ambiguity.position].start][0], Sense.NONE)
            yield Choice(options, [sense == wanted for sense in ambiguity.spellings], _WRITTEN_WEIGHT)


def _gives(sense: Sense, spelled: str, time: Time, central: Time | None) -> bool:
    spelled = spelled.partition(" – ")[0]
    match sense, time:
        case Sense.CLOCK, Date(start, Unit.MINUTE):
            return spelled == "o'clock" or round(dates.hour(spelled) * 60) == start.hour * 60 + start.minute
        case Sense.CLOCK, Distance():
            return abs(time.days) <= 1 and (time.unit.days < 1 or "." not in spelled)
        case Sense.YEAR | Sense.MONTH | Sense.DAY, Date():
            return any(_is_part_of(dates.parse(spelled).in_order(order), time) for order in (False, True))
        case Sense.LENGTH, Distance():
            return abs(abs(time.days) / length_in_days(spelled) - 1) < 0.2
        case Sense.LENGTH, Date() if isinstance(central, Date):
            days, length = abs((time.start - central.start).days), length_in_days(spelled)
            return abs(days - length) <= max(time.precision.days, length / 10)
        case Sense.AGE, Distance():
            return time.days < -YEAR
        case Sense.AGE, Date():
            return time.precision == Unit.YEAR
    return False


def _is_part_of(written: dates.WrittenDate, time: Date) -> bool:
    if written.precision == Unit.YEAR:
        return written.year == time.start.year or (not written.year and time.precision.days > 1)
    same_day = written.precision == Unit.MONTH or (written.day == time.start.day and time.precision.days <= 1)
    return written.year in (0, time.start.year) and written.month == time.start.month and same_day

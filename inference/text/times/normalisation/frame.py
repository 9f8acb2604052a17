"""What a whole document says about its times, before any segment has one."""

import re
from datetime import MAXYEAR, MINYEAR, datetime
from functools import cached_property

from inference.graph.annotation import Annotation
from inference.graph.times import Date, Unit
from inference.text.analysis import analyse
from inference.text.headings import Section
from inference.text.sections import outline
from inference.text.spans import text_spans
from inference.text.tense import Tense
from inference.text.times import dates
from inference.text.times.expressions import Kind, TimeExpression, is_stated_age

# The words before a date that say whose it is, as a note's header has them.
_LABELS = {
    "birth": re.compile(r"\b(?:birth|dob|born)\b"),
    "discharge": re.compile(r"\b(?:discharged?|d / c)\b"),
    "admission": re.compile(r"\b(?:admission|admitted|admit|adm|doa|dos|service|visit|consultation)\b"),
}
_LABEL_WORDS = 3
_PREGNANCY = re.compile(r"gestation|pregnan|gravid|amenorr|ante(?:partum|natal)|g\d+p\d|0wd$")
_BIRTH_WORDS = frozenset({"born", "newborn", "neonate", "apgar", "apgars"})
# A year of two digits is the latest that is no more than this far ahead of the document's other years.
_YEARS_AHEAD, _RECENT_YEAR = 10, 2025


class Frame:
    """`written` is the document's own date. `day_first` holds unless the text shows otherwise, as 3/25 does."""

    def __init__(self, annotation: Annotation, written: Date | None = None, day_first: bool = False) -> None:
        self.analysed = analyse(annotation.text)
        self.segments = text_spans(self.analysed, self.analysed.pieces(annotation.cuts))
        sections = outline(self.analysed).sections
        self.sections = [Section(sections[segment.start]) for segment in self.segments]
        self.has_sections = any(self.sections)
        self.written = written
        self._dates = [one for segment in self.segments for one in segment.expressions if one.kind == Kind.DATE]
        habits = [dates.written_day_first(word) for one in self._dates for word in one.phrase.split()]
        lead = habits.count(True) - habits.count(False)
        self.day_first = lead > 0 if lead else day_first
        years = [int(year) for one in self._dates for year in re.findall(r"\d{4}", one.phrase)]
        self._last_year = max(_RECENT_YEAR, written.start.year if written else 0, *years) + _YEARS_AHEAD

    def date_of(self, expression: TimeExpression, year: int = 0, month: int = 0) -> Date | None:
        """The date that an expression names, given the parts that it leaves out. None if the calendar has none."""
        named = expression.date.in_order(self.day_first)
        if named.year and not re.search(r"\d{4}", expression.phrase):
            year = self._last_year - (self._last_year - named.year) % 100
        elif named.year:
            year = named.year
        if not MINYEAR < year < MAXYEAR:
            return None
        try:
            return Date(datetime(year, named.month or month or 1, named.day or 1), named.precision)
        except ValueError:
            return None

    def first_date(self, index: int) -> Date | None:
        """The first date in a segment that names its year."""
        return next(filter(None, map(self.date_of, self.segments[index].expressions)), None)

    def is_planned(self, index: int) -> bool:
        return self.segments[index].tense == Tense.FUTURE or self.sections[index] == Section.PLAN

    def words_before(self, expression: TimeExpression, count: int) -> list[str]:
        return ([""] * count + self.analysed.terms[max(expression.start - count, 0) : expression.start])[-count:]

    def words_after(self, expression: TimeExpression, count: int) -> list[str]:
        return (self.analysed.terms[expression.end : expression.end + count] + [""] * count)[:count]

    def label_of(self, expression: TimeExpression) -> str:
        lead = " ".join(self.words_before(expression, _LABEL_WORDS))
        return next((label for label, pattern in _LABELS.items() if pattern.search(lead)), "")

    @cached_property
    def labelled(self) -> dict[str, Date]:
        """The first whole date that is labelled as the birth, the admission and the discharge."""
        found = ((self.label_of(one), self.date_of(one)) for one in reversed(self._dates))
        return {label: date for label, date in found if label and date and date.precision == Unit.DAY}

    @cached_property
    def latest(self) -> Date | None:
        """The document's own date, or else the latest that its text names."""
        return self.written or max(filter(None, map(self.date_of, self._dates)), key=str, default=None)

    @cached_property
    def stated_age(self) -> TimeExpression | None:
        """The first age that says who, as in "a 40-year-old"."""
        return next((one for segment in self.segments for one in segment.expressions if is_stated_age(one)), None)

    @cached_property
    def tells_of_a_birth(self) -> bool:
        return not _BIRTH_WORDS.isdisjoint(self.analysed.terms)

    @cached_property
    def tells_of_a_stay(self) -> bool:
        """Such a text is written at its end, some time after the central event."""
        return Section.COURSE in self.sections or "discharged" in self.analysed.terms

    @cached_property
    def tells_of_pregnancy(self) -> bool:
        return any(map(_PREGNANCY.match, self.analysed.terms))

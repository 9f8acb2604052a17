"""A corpus of events: marked words, and links that say how they stand in time. It has no segments."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

from inference.corpus import Document, Labelling, Origin, Status
from inference.errors import InputError
from inference.formats.plumbing.offsets import Counting
from inference.formats.plumbing.report import ImportReport
from inference.graph.times import Date, parse_time
from inference.graph.typed_dates import read_date

# The id of the time at which the document was written, where a format has none for it.
CREATION_TIME = "creation time"
# The name under which a projection is imported, and by which a later import knows it.
PROJECTED = "projected-links"
# The keys of `meta` that hold a document's date and patient, in the formats that have a place for those.
DATE, PATIENT = "date", "patient"
_MIN_FITTING = 0.6
_DATE = re.compile(r"\d{4}(?:-\d\d(?:-\d\d(?:T\d\d(?::\d\d){0,2})?)?)?(?=$|[TZ.]|(?<=:\d\d)[+-]|[+-]\d\d:|(?:-XX)+)")


class Start(Enum):
    """Where one thing starts, as seen from another."""

    EARLIER = auto()
    SAME = auto()
    WITHIN = auto()
    LATER = auto()
    # The two share some time, and either may start first.
    NEAR = auto()


# For each type of link: where the source starts as seen from the target, and the target as seen from the source.
LinkTypes = dict[str, tuple[Start, Start]]
BEFORE, AFTER = (Start.EARLIER, Start.LATER), (Start.LATER, Start.EARLIER)
INCLUDES, INCLUDED = (Start.EARLIER, Start.WITHIN), (Start.WITHIN, Start.EARLIER)
TOGETHER, OVERLAP = (Start.SAME, Start.SAME), (Start.NEAR, Start.NEAR)
# The THYME scheme, which E3C follows too. What BEGINS-ON says of two starts depends on how long the target lasts.
THYME: LinkTypes = {
    "BEFORE": BEFORE,
    "AFTER": AFTER,
    "CONTAINS": INCLUDES,
    "CONTAINS-SUBEVENT": INCLUDES,
    "BEGINS-ON": TOGETHER,
    "ENDS-ON": INCLUDES,
    "SIMULTANEOUS": TOGETHER,
    "OVERLAP": OVERLAP,
    "NOTED-ON": OVERLAP,
    "BEFORE/OVERLAP": INCLUDES,
    "BEFORE-OVERLAP": INCLUDES,
}


class Mention(NamedTuple):
    """An event or a time expression. One outside the text, such as the creation time, has no `span`."""

    span: tuple[int, int] | None
    is_time: bool = False
    date: Date | None = None


class EventLink(NamedTuple):
    """`stated` is false for one that is an attribute of an event, and so is not counted among the file's links."""

    source: str
    type: str
    target: str
    stated: bool = True


@dataclass
class Events:
    types: LinkTypes
    mentions: dict[str, Mention] = field(default_factory=lambda: {CREATION_TIME: Mention(None, is_time=True)})
    links: list[EventLink] = field(default_factory=list)

    def locate(self, text: str, countings: Sequence[Counting]) -> None:
        """Turn the file's offsets into ours, by the counting under which most mentions are whole words."""
        spans = {name: mention.span for name, mention in self.mentions.items() if mention.span}

        def fitting(counting: Counting) -> int:
            return sum(_is_whole(text, *map(counting.inward, span)) for span in spans.values())

        best = max(countings, key=fitting)
        if fitting(best) < _MIN_FITTING * len(spans):
            raise InputError("most of its offsets do not select whole words; was the text changed afterwards?")
        for name, span in spans.items():
            start, end = map(best.inward, span)
            if 0 <= start <= end <= len(text):
                self.mentions[name] = self.mentions[name]._replace(span=(start, end))
            else:
                del self.mentions[name]


def _is_whole(text: str, start: int, end: int) -> bool:
    def splits_a_word(offset: int) -> bool:
        return 0 < offset < len(text) and all(
            each.isalpha() and each < "\u0800" for each in text[offset - 1 : offset + 1]
        )

    inside = 0 <= start < end <= len(text)
    return inside and not (text[start].isspace() or splits_a_word(start) or splits_a_word(end))


def offsets_in(value: str | None) -> tuple[int, int] | None:
    """From the first to the last offset of an attribute, which may list several pieces.

    >>> offsets_in("12,15;20,24"), offsets_in("_ _")
    ((12, 24), None)
    """
    numbers = [int(number) for number in re.findall(r"\d{1,9}", value or "")]
    return (min(numbers), max(numbers)) if len(numbers) > 1 else None


def date_in(value: str | None) -> Date | None:
    """The calendar date in a TIMEX3 value or a FHIR date, in its local time. A week or a season is none.

    >>> [str(date_in(value)) for value in ("2014-03-17TMO", "1987-11-19T00:22:16.8-05:00", "2014-W11", "P3W")]
    ['2014-03-17', '1987-11-19T00:22:16', 'None', 'None']
    """
    found = _DATE.match((value or "").strip().replace(" ", "T", 1))
    try:
        date = parse_time(found[0]) if found else None
    except InputError:
        return None
    return date if isinstance(date, Date) else None


def with_date_and_patient(document: Document) -> Document:
    return replace(document, date=read_date(document.meta.get(DATE, "")), patient=document.meta.get(PATIENT, ""))


def add_projected(
    document: Document, events: Events, place: str, report: ImportReport, countings: Sequence[Counting] = ()
) -> None:
    """Keep a document, with its links as a proposal. `countings` are the ways the file may count its offsets."""
    document = with_date_and_patient(document)

    def read_labelling() -> Labelling | None:
        from inference.formats.plumbing.projection import project

        if not any(link.stated for link in events.links):
            report.warn(place, "it has no temporal links, so only its text is imported")
            return None
        if countings:
            events.locate(document.text, countings)
        annotation, outcomes = project(document, events, report.proposer)
        report.link_outcomes += outcomes
        return Labelling(PROJECTED, annotation, Status.PROPOSAL, Origin(model=PROJECTED))

    report.add(place, document, [(place, read_labelling)])

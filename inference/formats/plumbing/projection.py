"""From links between events to an order of the model's segments.

Each link that says which of two events starts first is a vote on the pair of segments that they are in. Links to
time expressions vote through those: two events on different dates are ordered. The decoder then finds the graph that
keeps the most votes, and takes the model's view where there are none.
"""

import calendar
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from inference.corpus import Document
from inference.formats.plumbing.events import EventLink, Events, Mention, Start
from inference.graph.annotation import Annotation
from inference.graph.order import Edge
from inference.graph.times import Date

if TYPE_CHECKING:
    from inference.proposing.proposer import Proposer

KEPT, CONTRADICTED, TO_A_TIME, SAME_SEGMENT, NO_ORDER, BROKEN = OUTCOMES = (
    "kept",
    "contradicted",
    "to_a_time",
    "same_segment",
    "no_order",
    "broken",
)
_PHRASES = {
    CONTRADICTED: "contradicted by other links",
    TO_A_TIME: "to a time expression, used for times and order",
    SAME_SEGMENT: "within one segment",
    NO_ORDER: "that do not say which event starts first",
    BROKEN: "of an unknown type, or to something that is no event or time",
}
# An order that follows from time expressions outweighs the model's view of that pair, which is at most about 1.
_WORTH_THROUGH_TIMES = 3.0


def describe(outcomes: Counter[str]) -> str:
    """
    >>> describe(Counter(kept=3, contradicted=1))
    'Links kept as an order of two segments: 3 of 4. The rest: 1 contradicted by other links.'
    """
    if not outcomes.total():
        return ""
    rest = "; ".join(f"{outcomes[name]:,} {phrase}" for name, phrase in _PHRASES.items() if outcomes[name])
    sentence = f"Links kept as an order of two segments: {outcomes[KEPT]:,} of {outcomes.total():,}."
    return f"{sentence} The rest: {rest}." if rest else sentence


def project(document: Document, events: Events, proposer: "Proposer") -> tuple[Annotation, Counter[str]]:
    """The proposal, and how many of the file's links had each outcome."""
    # Its order is only a start, so the cheapest decoder will do.
    annotation = proposer.propose(document.text, decoder="reading-order", times=False).annotation
    outcomes: Counter[str] = Counter()
    votes: Counter[Edge] = Counter()
    anchors = _Anchors(annotation, events.mentions)
    for link in events.links:
        outcome = _sort(link, events, anchors)
        if isinstance(outcome, tuple):
            votes[outcome] += 1
        elif link.stated:
            outcomes[outcome] += 1
    annotation = _ordered(annotation, proposer, votes, anchors.ordered_pairs())
    for edge, count in votes.items():
        outcomes[KEPT if annotation.order.precedes(*edge) else CONTRADICTED] += count
    if dates := anchors.dates():
        annotation = annotation.with_times(dict(enumerate(annotation.times)) | dates, annotation.central)
    return annotation, outcomes


def _sort(link: EventLink, events: Events, anchors: "_Anchors") -> Edge | str:
    """The pair of segments that a link orders, or else its outcome."""
    source, target = events.mentions.get(link.source), events.mentions.get(link.target)
    starts = events.types.get(link.type.strip().upper())
    if not (source and target and starts):
        return BROKEN
    if source.is_time or target.is_time:
        anchors.add(link.source, starts[0], link.target)
        anchors.add(link.target, starts[1], link.source)
        return TO_A_TIME
    first, second = anchors.segment_of(source), anchors.segment_of(target)
    if first is None or second is None:
        return BROKEN
    if first == second:
        return SAME_SEGMENT
    if Start.EARLIER not in starts:
        return NO_ORDER
    return (first, second) if starts[0] == Start.EARLIER else (second, first)


def _ordered(annotation: Annotation, proposer: "Proposer", votes: Counter[Edge], implied: Iterator[Edge]) -> Annotation:
    import numpy as np

    from inference.decoding import decode
    from inference.proposing.proposer import DECODING_SECONDS, pair_chances

    scores = pair_chances(proposer, annotation) * np.array(proposer.relation_worth, float)
    for earlier, later in implied:
        scores[min(earlier, later), max(earlier, later), int(earlier > later)] += _WORTH_THROUGH_TIMES
    # One link outweighs all the rest, so a link gives way only to other links.
    link_worth = scores.max(axis=2).sum() + 1
    for (earlier, later), count in votes.items():
        scores[min(earlier, later), max(earlier, later), int(earlier > later)] += count * link_worth
    return annotation.with_edges(decode(scores, time_limit=DECODING_SECONDS).edges)


class _Anchors:
    """What the links to time expressions say: each has a first and a last point, and segments start between points."""

    def __init__(self, annotation: Annotation, mentions: dict[str, Mention]) -> None:
        self._annotation, self._mentions = annotation, mentions
        self._not_after: list[tuple[Hashable, Hashable]] = []
        self._starts_before: dict[int, set[Hashable]] = defaultdict(set)
        self._starts_from: dict[Hashable, set[int]] = defaultdict(set)
        self._dates: dict[int, list[Date]] = defaultdict(list)

    def segment_of(self, mention: Mention) -> int | None:
        return self._annotation.index_at(mention.span[0]) if mention.span else None

    def add(self, name: str, start: Start, time_name: str) -> None:
        """Note where an event or a time starts, as seen from a time."""
        mention, time = self._mentions[name], self._mentions[time_name]
        if not time.is_time:
            return
        first, last = self._points(time_name)
        lower = {Start.SAME: first, Start.WITHIN: first, Start.LATER: last}.get(start)
        upper = None if start == Start.LATER else first if start == Start.EARLIER else last
        if mention.is_time:
            own = self._points(name)[0]
            self._not_after += [pair for pair in ((lower, own), (own, upper)) if None not in pair]
        elif (segment := self.segment_of(mention)) is not None:
            if lower is not None:
                self._starts_from[lower].add(segment)
            if upper is not None:
                self._starts_before[segment].add(upper)
            # A segment has a time only if its own words give one.
            if time.date and start not in (Start.EARLIER, Start.LATER) and self.segment_of(time) == segment:
                self._dates[segment].append(time.date)

    def dates(self) -> dict[int, Date]:
        return {segment: min(dates, key=lambda date: date.start) for segment, dates in self._dates.items()}

    def ordered_pairs(self) -> Iterator[Edge]:
        """Those in which an event of one segment starts before a point, and an event of the other at or after it."""
        import networkx as nx

        extents = [self._points(name) for name, mention in self._mentions.items() if mention.is_time]
        on_calendar = sorted({point for extent in extents for point in extent if isinstance(point, float)})
        points = nx.DiGraph([*self._not_after, *extents, *pairwise(on_calendar)])
        for segment, uppers in self._starts_before.items():
            later_points = (point for layer in nx.bfs_layers(points, list(uppers)) for point in layer)
            later = set().union(*(self._starts_from.get(point, ()) for point in later_points))
            yield from ((segment, other) for other in sorted(later) if other != segment)

    def _points(self, name: str) -> tuple[Hashable, Hashable]:
        """Those of a date are days on the calendar, so that equal dates meet."""
        if (date := self._mentions[name].date) is None:
            return (name, "first"), (name, "last")
        moment = date.start
        first = moment.toordinal() + (moment.hour * 3600 + moment.minute * 60 + moment.second) / 86400
        return first, first + _length(date)


def _length(date: Date) -> float:
    """Its length in days, a little short, so that it ends before the next one of its kind begins."""
    year, month = date.start.year, date.start.month
    exact = {"year": 365 + calendar.isleap(year), "month": calendar.monthrange(year, month)[1]}
    return exact.get(date.precision, date.precision.days) - 1e-6

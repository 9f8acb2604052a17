"""From another tool's labelled spans and links, which may be anything, to an annotation, which must be valid."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from inference import limits
from inference.errors import CycleError, InputError
from inference.formats.plumbing.checks import check_label
from inference.formats.plumbing.offsets import Counting
from inference.formats.plumbing.relations import AFTER, BEFORE, meaning_of
from inference.formats.plumbing.report import ImportReport
from inference.graph.annotation import Annotation, Segment, trim
from inference.graph.order import Edge, Order

SEGMENT_LABEL = "Segment"
EDGE_LABEL = "Before"


class Span(NamedTuple):
    """`quote` is the text that the tool says is between the offsets."""

    id: str
    start: int
    end: int
    label: str
    quote: str | None = None


class Link(NamedTuple):
    source: str
    target: str
    label: str


def annotation_from(
    text: str,
    spans: Sequence[Span],
    links: Sequence[Link],
    countings: Sequence[Counting],
    place: str,
    report: ImportReport,
) -> Annotation | None:
    """None if no span is a segment. `countings` are the ways the tool may have counted, the likeliest first."""
    segments = [span for span in spans if is_segment(span.label)]
    if len(segments) < len(spans):
        outcome = ", which are ignored" if segments else " but no segments, so only its text is imported"
        report.warn(place, f"it has events or other spans not labelled {SEGMENT_LABEL}{outcome}")
    if not segments:
        return None
    if len(segments) > limits.MAX_SEGMENTS:
        raise InputError(f"there are {len(segments):,} segments; the limit is {limits.MAX_SEGMENTS:,}")
    segments.sort(key=lambda span: span.start)
    if links and len({span.id for span in segments}) < len(segments):
        raise InputError("two spans have the same id")
    located = _locate(text, segments, countings)
    # A double click in the tool marks the same words twice.
    extents = list(dict.fromkeys(located))
    if len(extents) < len(located):
        report.warn(place, "the same words are marked as a segment twice; they count once")
    position = {extent: index for index, extent in enumerate(extents)}
    index = {span.id: position[extent] for span, extent in zip(segments, located, strict=True)}
    segments = [segments[located.index(extent)] for extent in extents] if len(extents) < len(located) else segments
    edges = _edges(index, {span.id for span in spans}, links, place, report)
    if faults := _overlaps(segments, extents) + _cycles(segments, edges):
        raise InputError("; ".join(faults))
    annotation = Annotation.from_cuts(text, [extent.start for extent in extents[1:]], edges)
    if annotation.segments != tuple(extents):
        report.warn(place, "some text is in no span; it joins the segment before it, or at the start the first")
    return annotation


def is_segment(label: str) -> bool:
    return "segment" in label.lower() or label.lower() in ("", "seg")


def _locate(text: str, spans: list[Span], countings: Sequence[Counting]) -> list[Segment]:
    """Use the counting that agrees with every quote. Without quotes, prefer one by which the spans tile the text."""
    fitting: list[list[Segment]] = []
    faults: list[str] = []
    for counting in countings:
        try:
            extents = [_extent(text, span, counting) for span in spans]
        except InputError as error:
            faults.append(str(error))
            continue
        if all(span.quote for span in spans) or _tiles(text, list(dict.fromkeys(extents))):
            return extents
        fitting.append(extents)
    if not fitting:
        raise InputError(faults[0])
    return fitting[0]


def _extent(text: str, span: Span, counting: Counting) -> Segment:
    start, end = counting.inward(span.start), counting.inward(span.end)
    if not 0 <= start < end <= len(text):
        raise InputError(f"{_name(span)} is empty or outside the text, which has {len(text)} characters")
    if span.quote and _letters(span.quote) != _letters(text[start:end]):
        raise InputError(f"{_name(span)} quotes other text than its offsets select; was the text changed afterwards?")
    extent = trim(text, start, end)
    if extent.start >= extent.end:
        raise InputError(f"{_name(span)} holds only white space")
    return extent


def _letters(text: str) -> str:
    """Tools quote white space in their own ways; Label Studio writes a line break as a backslash and an n."""
    return "".join(text.replace("\\n", "").split())


def _tiles(text: str, extents: list[Segment]) -> bool:
    bounds = [Segment(0, 0), *extents, Segment(len(text), len(text))]
    return all(one.end <= other.start and not text[one.end : other.start].strip() for one, other in pairwise(bounds))


def _edges(index: dict[str, int], ids: set[str], links: Sequence[Link], place: str, report: ImportReport) -> list[Edge]:
    """`index` gives the segment of each span that is one."""
    if missing := {end for link in links for end in (link.source, link.target)} - ids:
        raise InputError(f"a relation names the span {min(missing)[:80]!r}, which is missing")
    between = [link for link in links if link.source in index and link.target in index]
    if len(between) < len(links):
        report.warn(place, "it has relations to spans that are not segments; they are ignored")
    labels = Counter(link.label for link in between)
    meanings = {label: meaning_of(label, report.options.relations) for label in labels}
    for label, meaning in meanings.items():
        check_label(label)
        if meaning is None:
            ignored = f"relations labelled “{label}” are not known to mean before or after, so they are ignored"
            report.warn(place, f"{ignored}; say what the label means (--relation LABEL=before)")
    report.relation_labels.update(labels)
    return [
        (index[source], index[target]) if meanings[label] == BEFORE else (index[target], index[source])
        for source, target, label in between
        if meanings[label] in (BEFORE, AFTER)
    ]


def _overlaps(spans: list[Span], extents: list[Segment]) -> list[str]:
    faults, furthest = [], 0
    for index in range(1, len(spans)):
        if extents[index].start < extents[furthest].end:
            faults.append(f"{_name(spans[index])} overlaps {_name(spans[furthest])}")
        if extents[index].end > extents[furthest].end:
            furthest = index
    return faults


def _cycles(spans: list[Span], edges: list[Edge]) -> list[str]:
    try:
        Order.from_edges(len(spans), edges)
    except CycleError as cycle:
        return ["the relations form a cycle: " + " → ".join(spans[i].id for i in [*cycle.path, cycle.path[0]])]
    return []


def _name(span: Span) -> str:
    return f"span {span.id} ({span.start} to {span.end})"

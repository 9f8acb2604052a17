"""From another tool's labelled spans and links, which may be anything, to an annotation, which must be valid."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from inference import limits
from inference.errors import CycleError, InputError
from inference.formats.plumbing.offsets import Counting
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
    segments = [span for span in spans if _is_segment(span.label)]
    if len(segments) < len(spans):
        outcome = ", which are ignored" if segments else " but no segments, so only its text is imported"
        report.warn(place, f"it has events or other spans not labelled {SEGMENT_LABEL}{outcome}")
    if not segments:
        return None
    if len(segments) > limits.MAX_SEGMENTS:
        raise InputError(f"there are {len(segments):,} segments; the limit is {limits.MAX_SEGMENTS:,}")
    segments.sort(key=lambda span: span.start)
    extents = _locate(text, segments, countings)
    edges = _edges(segments, {span.id for span in spans}, links, place, report)
    if faults := _overlaps(segments, extents) + _cycles(segments, edges):
        raise InputError("; ".join(faults))
    annotation = Annotation.from_cuts(text, [extent.start for extent in extents[1:]], edges)
    if annotation.segments != tuple(extents):
        report.warn(place, "some text is in no span; it joins the segment before it, or at the start the first")
    return annotation


def _is_segment(label: str) -> bool:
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
        if all(span.quote for span in spans) or _tiles(text, extents):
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


def _edges(segments: list[Span], ids: set[str], links: Sequence[Link], place: str, report: ImportReport) -> list[Edge]:
    index = {span.id: position for position, span in enumerate(segments)}
    if links and len(index) < len(segments):
        raise InputError("two spans have the same id")
    edges = []
    for source, target, label in links:
        if missing := {source, target} - ids:
            raise InputError(f"a relation names the span {min(missing)[:80]!r}, which is missing")
        if source in index and target in index:
            kind = label.lower()
            if not kind or "before" in kind or "preced" in kind:
                edges.append((index[source], index[target]))
            elif "after" in kind or "follow" in kind:
                edges.append((index[target], index[source]))
    if len(edges) < len(links):
        report.warn(place, "it has relations that do not put one segment before or after another; they are ignored")
    return edges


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

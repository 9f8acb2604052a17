"""Pure edits from one annotation to the next. Segments are indices here; messages count them from 1, as pages do."""

from collections.abc import Collection, Iterable
from enum import StrEnum
from itertools import pairwise

from inference.errors import CycleError, InputError
from inference.graph.annotation import Annotation
from inference.graph.order import Edge, Order, Relation, bit_set
from inference.graph.times import Time


class Placement(StrEnum):
    """Where `move` puts segments, relative to an anchor."""

    AFTER = "after"
    BEFORE = "before"
    SAME_TIME = "same_time"
    BETWEEN = "between"
    BACKGROUND = "background"


def split(annotation: Annotation, offset: int) -> Annotation:
    """Cut at `offset`. The second half follows the first and takes over its successors.

    A time is that of a segment's start, so the first half keeps it, and stays the central event if the whole was.
    """
    if not 0 <= offset < len(annotation.text) or annotation.text[offset].isspace():
        raise InputError(f"No word starts at character {offset}.")
    cut = annotation.index_at(offset)
    if annotation.segments[cut].start == offset:
        raise InputError(f"Segment {cut + 1} already starts there.")
    edges = [(first + (first >= cut), second + (second > cut)) for first, second in annotation.edges]
    times = [*annotation.times[: cut + 1], None, *annotation.times[cut + 1 :]]
    central = None if annotation.central is None else annotation.central + (annotation.central > cut)
    cuts = [*annotation.cuts, offset]
    return Annotation.from_cuts(annotation.text, cuts, [*edges, (cut, cut + 1)], times=times, central=central)


def merge(annotation: Annotation, second: int) -> Annotation:
    """Join a segment to the one before it in the text, which keeps its place in the graph."""
    if second == 0:
        raise InputError("The first segment has nothing before it to merge with.")
    edges = [(a - (a > second), b - (b > second)) for a, b in lift_out(annotation.order, [second]).reduction()]
    removed = annotation.segments[second].start
    times = [*annotation.times[: second - 1], _merged_time(annotation, second), *annotation.times[second + 1 :]]
    central = None if annotation.central is None else annotation.central - (annotation.central >= second)
    cuts = (cut for cut in annotation.cuts if cut != removed)
    return Annotation.from_cuts(annotation.text, cuts, edges, times=times, central=central)


def connect(annotation: Annotation, earlier: int, later: int) -> Annotation:
    """Add an edge, or raise `CycleError` with the path from `later` to `earlier` that forbids it."""
    if earlier == later:
        raise InputError("A segment cannot come before itself.")
    if annotation.order.precedes(later, earlier):
        steps = path(annotation, later, earlier)
        shown = " → ".join(str(step + 1) for step in steps)
        raise CycleError(steps, f"That would make a cycle: {later + 1} already comes before {earlier + 1} ({shown}).")
    return annotation.with_edges([*annotation.edges, (earlier, later)])


def disconnect(annotation: Annotation, earlier: int, later: int) -> Annotation:
    """Remove a drawn edge, and the order that only it implied."""
    _require_edge(annotation, earlier, later)
    return annotation.with_edges(edge for edge in annotation.edges if edge != (earlier, later))


def unorder(annotation: Annotation, earlier: int, later: int) -> Annotation:
    """Make the two ends of a drawn edge unordered, keeping every other ordering."""
    _require_edge(annotation, earlier, later)
    return relate(annotation, earlier, later, Relation.NULL)


def relate(annotation: Annotation, subject: int, other: int, relation: Relation) -> Annotation:
    """Give any pair a relation. Where order must be given up for it, only `subject` loses any."""
    if subject == other:
        raise InputError("A segment cannot be ordered against itself.")
    if annotation.relation(subject, other) == relation:
        return annotation
    edges = list(_separate(annotation.order, subject, other).reduction())
    if relation != Relation.NULL:
        edges.append((subject, other) if relation == Relation.FORWARD else (other, subject))
    return annotation.with_edges(edges)


def move(
    annotation: Annotation, moved: Collection[int], placement: Placement, anchor: int, until: int | None = None
) -> Annotation:
    """Take segments out and put them back at `anchor`; `until` is the later anchor of `BETWEEN`."""
    if anchor in moved or until in moved:
        raise InputError("A segment cannot be placed relative to itself.")
    order = annotation.order
    if placement == Placement.BETWEEN:
        if until is None or not order.precedes(anchor, until):
            raise InputError("To go between two segments, the first must come before the second.")
        return place(annotation, moved, [anchor], [until])
    earlier, later = {
        Placement.AFTER: ([anchor], order.successors(anchor)),
        Placement.BEFORE: (order.predecessors(anchor), [anchor]),
        Placement.SAME_TIME: (order.predecessors(anchor), order.successors(anchor)),
        Placement.BACKGROUND: ([], [anchor]),
    }[placement]
    return place(annotation, moved, earlier, later)


def place(annotation: Annotation, moved: Collection[int], earlier: Iterable[int], later: Iterable[int]) -> Annotation:
    """Take segments out, keeping their inner order, and put them after `earlier` and before `later`."""
    edges: list[Edge] = list(lift_out(annotation.order, moved).reduction())
    edges += [(other, segment) for other in set(earlier).difference(moved) for segment in moved]
    edges += [(segment, other) for other in set(later).difference(moved) for segment in moved]
    return annotation.with_edges(edges)


def chain(annotation: Annotation, segments: Iterable[int]) -> Annotation:
    """Order segments as they are read. One that now runs against that is moved just after the one before it."""
    chosen, order = sorted(set(segments)), annotation.order
    staying = 0
    # For each segment that stays, the last of those that move in behind it.
    last_behind: dict[int, int] = {}
    for segment in chosen:
        if order.later[segment] & staying:
            last_behind[staying.bit_length() - 1] = segment
        else:
            staying |= 1 << segment
    moved = bit_set(chosen) & ~staying
    rest = Order(tuple(0 if moved >> index & 1 else later & ~moved for index, later in enumerate(order.later)))
    edges = [(last_behind.get(earlier, earlier), later) for earlier, later in rest.reduction()]
    return annotation.with_edges([*edges, *pairwise(chosen)])


def lift_out(order: Order, segments: Iterable[int]) -> Order:
    """Leave `segments` unordered with the others, keeping the order within each of the two groups.

    >>> lift_out(Order.from_edges(3, [(0, 1), (1, 2)]), [1]).reduction()
    ((0, 2),)
    """
    lifted = bit_set(segments)
    return Order(tuple(later & (lifted if lifted >> index & 1 else ~lifted) for index, later in enumerate(order.later)))


def path(annotation: Annotation, earlier: int, later: int) -> list[int]:
    """A shortest chain of drawn edges that puts `earlier` before `later`."""
    import networkx as nx

    return list(nx.shortest_path(nx.DiGraph(annotation.edges), earlier, later))


def _merged_time(annotation: Annotation, second: int) -> Time | None:
    """The first half's time, or else the second's. The central event keeps its own, since distances count from it."""
    if annotation.central in (second - 1, second):
        return annotation.times[annotation.central]
    return annotation.times[second - 1] or annotation.times[second]


def _separate(order: Order, subject: int, other: int) -> Order:
    """Unorder `subject` with `other` and with everything between them, which keeps the closure transitive."""
    later = list(order.later)
    if order.precedes(subject, other):
        later[subject] &= ~bit_set([other, *order.predecessors(other)])
    elif order.precedes(other, subject):
        for segment in [other, *order.successors(other)]:
            later[segment] &= ~(1 << subject)
    return Order(tuple(later))


def _require_edge(annotation: Annotation, earlier: int, later: int) -> None:
    if (earlier, later) not in annotation.edges:
        raise InputError(f"No edge is drawn from {earlier + 1} to {later + 1}.")

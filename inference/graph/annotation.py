"""An annotation: segments that tile a text, the order in which they start, and optionally their times."""

import copy
import operator
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from numbers import Integral
from typing import TYPE_CHECKING, NamedTuple, Self

from inference.errors import InputError
from inference.graph.order import Edge, Order, Relation
from inference.graph.times import Time, parse_time
from inference.limits import MAX_SEGMENTS

if TYPE_CHECKING:
    import networkx as nx

# A time for each segment, or for some by index. Each is a value, its ISO 8601 form, or None.
Times = Iterable[Time | str | None] | Mapping[int, Time | str | None]


class Segment(NamedTuple):
    """Offsets in Unicode code points, end exclusive."""

    start: int
    end: int


@dataclass(frozen=True, init=False)
class Annotation:
    """An immutable, always valid segmentation and graph. `edges` is the sorted reduction of the edges given.

    `times` has a time or None for each segment, and `central` is the index of the central event, if there is one.

    >>> annotation = Annotation("She fell after she fainted.", [(0, 8), (9, 27)], [(1, 0)])
    >>> annotation.segment_text(1), annotation.relation(0, 1).value
    ('after she fainted.', 'backward')
    """

    text: str = field(repr=False)
    segments: tuple[Segment, ...]
    edges: tuple[Edge, ...]
    order: Order = field(repr=False, compare=False)
    times: tuple[Time | None, ...] = field(repr=False)
    central: int | None = field(repr=False)

    def __init__(
        self,
        text: str,
        segments: Iterable[Sequence[int]],
        edges: Iterable[Sequence[int]] = (),
        *,
        times: Times = (),
        central: int | None = None,
    ) -> None:
        spans = tuple(map(Segment._make, _whole_pairs("segments", segments)))
        pairs = _whole_pairs("edges", edges)
        _check_tiling(text, spans)
        _check_edges(len(spans), pairs)
        order = Order.from_edges(len(spans), pairs)
        reduction = order.reduction_among(pairs)
        for name, value in (("text", text), ("segments", spans), ("edges", reduction), ("order", order)):
            object.__setattr__(self, name, value)
        self._set_times(times, central)

    def _set_times(self, times: Times, central: int | None) -> None:
        size = len(self.segments)
        object.__setattr__(self, "times", _checked_times(size, times))
        object.__setattr__(self, "central", None if central is None else _checked_index(size, central, "central"))

    @classmethod
    def from_cuts(
        cls,
        text: str,
        cuts: Iterable[int] = (),
        edges: Iterable[Sequence[int]] = (),
        *,
        times: Times = (),
        central: int | None = None,
    ) -> Self:
        """Segment `text` at the given offsets. White space between segments belongs to neither."""
        offsets = sorted({0, *cuts, len(text)})
        if offsets[0] < 0 or offsets[-1] > len(text):
            raise InputError(f"the cut at {offsets[0] or offsets[-1]} is outside the text of {len(text)} characters")
        pieces = (trim(text, start, end) for start, end in pairwise(offsets))
        return cls(text, [piece for piece in pieces if piece.start < piece.end], edges, times=times, central=central)

    @property
    def cuts(self) -> tuple[int, ...]:
        """The start of every segment but the first."""
        return tuple(segment.start for segment in self.segments[1:])

    @property
    def has_times(self) -> bool:
        """Whether it has a central event or any time."""
        return self.central is not None or any(self.times)

    def segment_text(self, index: int) -> str:
        start, end = self.segments[index]
        return self.text[start:end]

    def index_at(self, offset: int) -> int:
        """The last segment that starts at or before `offset`; the first, for an offset ahead of them all."""
        return max(bisect_right(self.segments, offset, key=lambda segment: segment.start) - 1, 0)

    def relation(self, first: int, second: int) -> Relation:
        """How two segments stand in the transitive closure."""
        return self.order.relation(first, second)

    def with_edges(self, edges: Iterable[Sequence[int]]) -> Self:
        """The same segments and times in another order."""
        return type(self)(self.text, self.segments, edges, times=self.times, central=self.central)

    def with_times(self, times: Times = (), central: int | None = None) -> Self:
        """The same segments and order with other times and another central event; given neither, with none."""
        changed = copy.copy(self)
        changed._set_times(times, central)
        return changed

    def to_networkx(self, *, closure: bool = False) -> "nx.DiGraph":
        """A graph of segment indices, each with `start`, `end` and `text`; edges run from earlier to later.

        A timed segment also has `time`, in ISO 8601 form, and the central event has `central`.
        """
        import networkx as nx

        graph = nx.DiGraph()
        for index, (start, end) in enumerate(self.segments):
            graph.add_node(index, start=start, end=end, text=self.text[start:end])
            if time := self.times[index]:
                graph.nodes[index]["time"] = str(time)
        if self.central is not None:
            graph.nodes[self.central]["central"] = True
        graph.add_edges_from(self.order.closure() if closure else self.edges)
        return graph

    def _repr_svg_(self) -> str:
        """How a notebook shows it."""
        from inference.formats.drawing import draw

        return draw(self).decode()


def trim(text: str, start: int, end: int) -> Segment:
    """Shrink a span past the white space at its ends. A blank span comes back with start >= end."""
    piece = text[start:end]
    return Segment(end - len(piece.lstrip()), start + len(piece.rstrip()))


def _whole_pairs(name: str, pairs: Iterable[Sequence[int]]) -> list[tuple[int, int]]:
    given = list(pairs)
    try:
        return [(operator.index(first), operator.index(second)) for first, second in given]
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be pairs of whole numbers: {error}") from None


def _checked_times(size: int, times: Times) -> tuple[Time | None, ...]:
    if not isinstance(times, Mapping):
        listed = list(times)
        if listed and len(listed) != size:
            raise InputError(f"there are {len(listed)} times for {size} segments; give None where there is no time")
        times = {index: time for index, time in enumerate(listed) if time is not None}
    checked: list[Time | None] = [None] * size
    for key, time in times.items():
        index = _checked_index(size, key, "a time")
        try:
            checked[index] = time if time is None or isinstance(time, Time) else parse_time(str(time))
        except InputError as error:
            raise InputError(f"segment {index}: {error}") from None
    return tuple(checked)


def _checked_index(size: int, index: int, name: str) -> int:
    if not isinstance(index, Integral) or not 0 <= index < size:
        raise InputError(f"{name} names segment {index!r}, which is missing; there are {size}, counted from 0")
    return int(index)


def _check_tiling(text: str, segments: tuple[Segment, ...]) -> None:
    if len(segments) > MAX_SEGMENTS:
        raise InputError(f"there are {len(segments):,} segments; the limit is {MAX_SEGMENTS:,}")
    covered = 0
    for index, (start, end) in enumerate(segments):
        if not 0 <= start < end <= len(text):
            fault = f"is empty or outside the text, which has {len(text)} characters"
        elif start < covered:
            fault = f"overlaps or comes before segment {index - 1}, which ends at {covered}"
        elif text[start].isspace() or text[end - 1].isspace():
            fault = "begins or ends with white space"
        else:
            _check_blank(text, covered, start)
            covered = end
            continue
        raise InputError(f"segment {index} ({start} to {end}) {fault}")
    _check_blank(text, covered, len(text))


def _check_blank(text: str, start: int, end: int) -> None:
    if text[start:end].strip():
        gap = trim(text, start, end)
        raise InputError(f"characters {gap.start} to {gap.end} are in no segment")


def _check_edges(size: int, edges: list[Edge]) -> None:
    for first, second in edges:
        if not (0 <= first < size and 0 <= second < size):
            raise InputError(f"edge [{first}, {second}] names a missing segment; there are {size}, counted from 0")

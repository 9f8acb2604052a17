"""Pins: what a person stated, which no later proposal may undo. They name segments by start offset."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from inference.graph.annotation import Annotation
from inference.graph.order import Edge, Relation
from inference.graph.times import Time, parse_time


class PairPin(NamedTuple):
    """The relation of two segments, `first` being the one that is read first."""

    first: int
    second: int
    relation: Relation

    @classmethod
    def of(cls, annotation: Annotation, one: int, other: int) -> Self:
        """Pin the relation that two segments, given by index, have now."""
        first, second = sorted((one, other))
        return cls(
            annotation.segments[first].start, annotation.segments[second].start, annotation.relation(first, second)
        )


class TimePin(NamedTuple):
    """The time of the segment that starts at `start`, or with None, that it has no time."""

    start: int
    time: Time | None

    @classmethod
    def of(cls, annotation: Annotation, index: int) -> Self:
        """Pin the time that a segment has now."""
        return cls(annotation.segments[index].start, annotation.times[index])


@dataclass(frozen=True)
class Pins:
    """Stated cuts, absences of a cut (`joins`), relations and times, and the start of the stated central event.

    A `placed` segment is one that a person put in its place: while a pair pin names it, it stays there, though
    others may move past it. `checked` is the last character that a person has read and accepted, with the cuts and
    the order down to it.
    """

    cuts: frozenset[int] = frozenset()
    joins: frozenset[int] = frozenset()
    pairs: frozenset[PairPin] = frozenset()
    times: frozenset[TimePin] = frozenset()
    central: int | None = None
    placed: frozenset[int] = frozenset()
    checked: int | None = None

    def __bool__(self) -> bool:
        return self != Pins()

    def __or__(self, other: "Pins") -> "Pins":
        cuts, joins, pairs = self.cuts | other.cuts, self.joins | other.joins, self.pairs | other.pairs
        central = self.central if other.central is None else other.central
        checked = self.checked if other.checked is None else other.checked
        return Pins(cuts, joins, pairs, self.times | other.times, central, self.placed | other.placed, checked)

    def __sub__(self, other: "Pins") -> "Pins":
        cuts, joins, pairs = self.cuts - other.cuts, self.joins - other.joins, self.pairs - other.pairs
        central = None if self.central == other.central else self.central
        checked = None if self.checked == other.checked else self.checked
        return Pins(cuts, joins, pairs, self.times - other.times, central, self.placed - other.placed, checked)

    def true_of(self, annotation: Annotation) -> "Pins":
        """The pins that `annotation` satisfies."""
        index = _index_by_start(annotation)
        pairs = frozenset(
            pin
            for pin in self.pairs
            if pin.first in index
            and pin.second in index
            and pin.first < pin.second
            and annotation.relation(index[pin.first], index[pin.second]) == pin.relation
        )
        joins = (offset for offset in self.joins if 0 < offset < len(annotation.text) and offset not in index)
        times = (pin for pin in self.times if pin.start in index and annotation.times[index[pin.start]] == pin.time)
        central = self.central if self.central in index and index[self.central] == annotation.central else None
        cuts = self.cuts.intersection(annotation.cuts)
        checked = self.checked if index and self.checked in range(len(annotation.text)) else None
        placed = self.placed.intersection(start for pin in pairs for start in (pin.first, pin.second))
        return Pins(cuts, frozenset(joins), pairs, frozenset(times), central, placed, checked)

    def with_offsets(self, move: Callable[[int], int]) -> "Pins":
        """The same pins in another form of the text, where `move` gives each offset's counterpart."""
        pairs = frozenset(PairPin(move(pin.first), move(pin.second), pin.relation) for pin in self.pairs)
        times = frozenset(TimePin(move(pin.start), pin.time) for pin in self.times)
        cuts, joins, placed = (frozenset(map(move, offsets)) for offsets in (self.cuts, self.joins, self.placed))
        central, checked = (None if offset is None else move(offset) for offset in (self.central, self.checked))
        return Pins(cuts, joins, pairs, times, central, placed, checked)

    def checked_segments(self, annotation: Annotation) -> int:
        """How many segments, from the first, have been checked."""
        return 0 if self.checked is None else annotation.index_at(self.checked) + 1

    def named_segments(self, annotation: Annotation) -> set[int]:
        """The segments that a pin on a relation, a time or the central event names."""
        named = [start for pin in self.pairs for start in (pin.first, pin.second)] + [pin.start for pin in self.times]
        return {annotation.index_at(start) for start in (*named, self.central) if start is not None}

    def fixed_cuts(self, annotation: Annotation, candidates: Iterable[int]) -> dict[int, bool]:
        """Where a new proposal must cut (True) or must not. A segment that a pin names stays whole."""
        whole = self.named_segments(annotation).union(range(self.checked_segments(annotation)))
        fixed = {offset: False for offset in candidates if annotation.index_at(offset) in whole}
        fixed |= dict.fromkeys(self.joins, False) | dict.fromkeys(self.cuts, True)
        return fixed | {cut: True for index, cut in enumerate(annotation.cuts) if index in whole or index + 1 in whole}

    def fixed_relations(self, annotation: Annotation) -> dict[Edge, Relation]:
        """The pinned pairs as indices into `annotation`, for a decoder's `fixed`."""
        index = _index_by_start(annotation)
        return {(index[pin.first], index[pin.second]): pin.relation for pin in self.pairs}

    def to_json(self) -> dict[str, Any]:
        pairs = [[first, second, relation.value] for first, second, relation in sorted(self.pairs)]
        data: dict[str, Any] = {"cuts": sorted(self.cuts), "joins": sorted(self.joins), "pairs": pairs}
        if self.times:
            data["times"] = [[start, time and str(time)] for start, time in sorted(self.times, key=lambda pin: pin[0])]
        optional = {"central": self.central, "placed": sorted(self.placed) or None, "checked": self.checked}
        return data | {key: value for key, value in optional.items() if value is not None}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        """The inverse of `to_json`, for data whose shape has been checked."""
        pairs = (PairPin(first, second, Relation(relation)) for first, second, relation in data.get("pairs", ()))
        times = (TimePin(start, None if time is None else parse_time(time)) for start, time in data.get("times", ()))
        cuts, joins, placed = (frozenset(data.get(key, ())) for key in ("cuts", "joins", "placed"))
        return cls(cuts, joins, frozenset(pairs), frozenset(times), data.get("central"), placed, data.get("checked"))


def _index_by_start(annotation: Annotation) -> dict[int, int]:
    return {segment.start: index for index, segment in enumerate(annotation.segments)}

"""Pins: what a person stated, which no later proposal may undo. They name segments by start offset."""

from collections.abc import Iterable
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
    """Stated cuts, absences of a cut (`joins`), relations and times, and the start of the stated central event."""

    cuts: frozenset[int] = frozenset()
    joins: frozenset[int] = frozenset()
    pairs: frozenset[PairPin] = frozenset()
    times: frozenset[TimePin] = frozenset()
    central: int | None = None

    def __bool__(self) -> bool:
        return bool(self.cuts or self.joins or self.pairs or self.times) or self.central is not None

    def __or__(self, other: "Pins") -> "Pins":
        cuts, joins, pairs = self.cuts | other.cuts, self.joins | other.joins, self.pairs | other.pairs
        central = self.central if other.central is None else other.central
        return Pins(cuts, joins, pairs, self.times | other.times, central)

    def __sub__(self, other: "Pins") -> "Pins":
        cuts, joins, pairs = self.cuts - other.cuts, self.joins - other.joins, self.pairs - other.pairs
        central = None if self.central == other.central else self.central
        return Pins(cuts, joins, pairs, self.times - other.times, central)

    def true_of(self, annotation: Annotation) -> "Pins":
        """The pins that `annotation` satisfies."""
        index = _index_by_start(annotation)
        pairs = (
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
        return Pins(cuts, frozenset(joins), frozenset(pairs), frozenset(times), central)

    def fixed_cuts(self, annotation: Annotation, candidates: Iterable[int]) -> dict[int, bool]:
        """Where a new proposal must cut (True) or must not. A segment that a pin names stays whole."""
        named = [start for pin in self.pairs for start in (pin.first, pin.second)] + [pin.start for pin in self.times]
        whole = {annotation.index_at(start) for start in (*named, self.central) if start is not None}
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
        return data if self.central is None else data | {"central": self.central}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        """The inverse of `to_json`, for data whose shape has been checked."""
        pairs = (PairPin(first, second, Relation(relation)) for first, second, relation in data.get("pairs", ()))
        times = (TimePin(start, None if time is None else parse_time(time)) for start, time in data.get("times", ()))
        cuts, joins = frozenset(data.get("cuts", ())), frozenset(data.get("joins", ()))
        return cls(cuts, joins, frozenset(pairs), frozenset(times), data.get("central"))


def _index_by_start(annotation: Annotation) -> dict[int, int]:
    return {segment.start: index for index, segment in enumerate(annotation.segments)}

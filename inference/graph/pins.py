"""Pins: what a person stated, which no later proposal may undo. They name segments by start offset."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from inference.graph.annotation import Annotation
from inference.graph.order import Edge, Relation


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


@dataclass(frozen=True)
class Pins:
    """Stated cuts, stated absences of a cut (`joins`), and stated relations."""

    cuts: frozenset[int] = frozenset()
    joins: frozenset[int] = frozenset()
    pairs: frozenset[PairPin] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.cuts or self.joins or self.pairs)

    def __or__(self, other: "Pins") -> "Pins":
        return Pins(self.cuts | other.cuts, self.joins | other.joins, self.pairs | other.pairs)

    def __sub__(self, other: "Pins") -> "Pins":
        return Pins(self.cuts - other.cuts, self.joins - other.joins, self.pairs - other.pairs)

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
        return Pins(self.cuts.intersection(annotation.cuts), frozenset(joins), frozenset(pairs))

    def fixed_cuts(self, annotation: Annotation, candidates: Iterable[int]) -> dict[int, bool]:
        """Where a new proposal must cut (True) or must not. A segment that a pair names stays whole."""
        whole = {annotation.index_at(start) for pin in self.pairs for start in (pin.first, pin.second)}
        fixed = {offset: False for offset in candidates if annotation.index_at(offset) in whole}
        fixed |= dict.fromkeys(self.joins, False) | dict.fromkeys(self.cuts, True)
        return fixed | {cut: True for index, cut in enumerate(annotation.cuts) if index in whole or index + 1 in whole}

    def fixed_relations(self, annotation: Annotation) -> dict[Edge, Relation]:
        """The pinned pairs as indices into `annotation`, for a decoder's `fixed`."""
        index = _index_by_start(annotation)
        return {(index[pin.first], index[pin.second]): pin.relation for pin in self.pairs}

    def to_json(self) -> dict[str, list[Any]]:
        pairs = [[first, second, relation.value] for first, second, relation in sorted(self.pairs)]
        return {"cuts": sorted(self.cuts), "joins": sorted(self.joins), "pairs": pairs}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        """The inverse of `to_json`, for data whose shape has been checked."""
        pairs = (PairPin(first, second, Relation(relation)) for first, second, relation in data.get("pairs", ()))
        return cls(frozenset(data.get("cuts", ())), frozenset(data.get("joins", ())), frozenset(pairs))


def _index_by_start(annotation: Annotation) -> dict[int, int]:
    return {segment.start: index for index, segment in enumerate(annotation.segments)}

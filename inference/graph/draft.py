"""A draft: an annotation with its author's pins and notes. It is what an editor holds and the edit log stores."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

from inference.graph.annotation import Annotation
from inference.graph.order import Edge, Order, Relation, members
from inference.graph.pins import Pins, TimePin


class Note(NamedTuple):
    """A remark on the boundary at `offset`, or on the segment that holds it. It outlives a merge."""

    offset: int
    target: Literal["segment", "boundary"]
    text: str


@dataclass(frozen=True)
class Draft:
    annotation: Annotation
    pins: Pins = field(default_factory=Pins)
    notes: tuple[Note, ...] = ()

    def fixed_relations(self, annotation: Annotation) -> dict[Edge, Relation]:
        """What a new order for `annotation` must keep: the pinned pairs, and the order among the checked segments."""
        count = self.pins.checked_segments(self.annotation)
        checked = (1 << count) - 1
        order = Order(tuple(later & checked for later in self.annotation.order.later[:count]))
        # The drawn edges imply the other orderings.
        fixed = {(min(edge), max(edge)): order.relation(min(edge), max(edge)) for edge in order.reduction()}
        for first, later in enumerate(order.later):
            not_later = members(checked & ~later & -2 << first)
            fixed |= {(first, second): Relation.NULL for second in not_later if not order.precedes(second, first)}
        return fixed | self.pins.fixed_relations(annotation)

    def stated_times(self) -> Pins:
        """The pins, with one more on each checked segment's time. In a draft with no times, none was there to check."""
        annotation = self.annotation
        checked = range(self.pins.checked_segments(annotation) if annotation.has_times else 0)
        central = next((annotation.segments[index].start for index in checked if index == annotation.central), None)
        return self.pins | Pins(times=frozenset(TimePin.of(annotation, index) for index in checked), central=central)

    def to_snapshot(self) -> dict[str, Any]:
        """Everything but the text, as compact JSON data."""
        snapshot: dict[str, Any] = {
            "segments": [list(segment) for segment in self.annotation.segments],
            "edges": [list(edge) for edge in self.annotation.edges],
            "pins": self.pins.to_json(),
            "notes": [note._asdict() for note in self.notes],
        }
        if self.annotation.has_times:
            snapshot["times"] = [time and str(time) for time in self.annotation.times]
            snapshot["central"] = self.annotation.central
        return snapshot

    @classmethod
    def from_snapshot(cls, text: str, snapshot: dict[str, Any]) -> Self:
        times, central = snapshot.get("times", ()), snapshot.get("central")
        return cls(
            Annotation(text, snapshot["segments"], snapshot["edges"], times=times, central=central),
            Pins.from_json(snapshot["pins"]),
            tuple(Note(**note) for note in snapshot["notes"]),
        )

"""Whether a document's gold was made from the work of whoever is scored against it. That flatters the score."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from annotator.models import Annotation
from inference.corpus import Layers


class Source(StrEnum):
    OWN = "own"
    UNKNOWN = "unknown"
    OTHERS = "others"


@dataclass
class GoldDocument:
    """A document's finished annotations, without their snapshots."""

    pk: int
    name: str
    date: str
    golds: list[Annotation] = field(default_factory=list)
    work: list[Annotation] = field(default_factory=list)
    proposals: list[Annotation] = field(default_factory=list)

    @property
    def reference(self) -> Annotation:
        """Gold that has an order has the settled segments too."""
        return max(self.golds, key=lambda gold: (gold.layers != Layers.SEGMENTS, gold.pk))

    def judged(self, layers: str) -> Layers | None:
        """Those of `layers` that the gold decides."""
        cuts = layers != Layers.ORDER and any(gold.layers != Layers.ORDER for gold in self.golds)
        order = layers != Layers.SEGMENTS and self.reference.layers != Layers.SEGMENTS
        return Layers.BOTH if cuts and order else Layers.SEGMENTS if cuts else Layers.ORDER if order else None

    def source_for_annotator(self, own: list[Annotation]) -> Source:
        def source(gold: Annotation, work: Annotation) -> Source:
            if gold.annotator_id == work.annotator_id or str(work.pk) in (gold.basis or {}):
                return Source.OWN
            came_later = work.submitted_at and work.created > (gold.submitted_at or gold.created)
            return Source.UNKNOWN if gold.basis is None and not came_later else Source.OTHERS

        return _closest(source(gold, work) for gold in self.golds for work in own)

    def source_for_proposer(self, began_from_it: Callable[[Annotation], bool]) -> Source:
        def source(work: Annotation) -> Source:
            if work.assisted is None:
                return Source.UNKNOWN
            return Source.OWN if work.assisted and began_from_it(work) else Source.OTHERS

        return _closest(source(work) for gold in self.golds for work in self._behind(gold))

    def _behind(self, gold: Annotation) -> list[Annotation]:
        """Imported gold does not say what it compared: it may be any of the work, or have begun from a proposal."""
        if gold.basis is not None:
            return [work for work in self.work if str(work.pk) in gold.basis]
        return self.work if self.work and gold.assisted is None else [gold, *self.work]


def _closest(sources: Iterable[Source]) -> Source:
    return min(sources, key=list(Source).index, default=Source.OTHERS)

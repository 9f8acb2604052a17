"""A proposer made from one finished annotation, such as an imported proposal or a chat server's answer."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from inference.agreement.differences import relations_over
from inference.corpus import Layers
from inference.errors import InputError
from inference.graph.annotation import Annotation
from inference.graph.draft import Draft
from inference.graph.time_edits import carry_times
from inference.graph.times import Date
from inference.proposing.proposer import NOT_COMPARED, Proposer, pair_chances
from inference.proposing.times import ProposedTimes

# An annotation holds no probabilities, so all that it says counts as this sure.
CONFIDENCE = 0.999
# How far a pair that it is silent on leans. So little that no number of them outweighs a pair that it states.
_LEANING = 0.001


class ImportedProposer(Proposer):
    """It proposes `annotation`, changed only as far as pins force.

    The review asks where `second_opinion` disagrees with it. That proposer also orders what the annotation is silent
    on: two parts of one of its segments, and a segment that has no edge.

    >>> given = Annotation.from_cuts("She fell after she fainted.", [9], [(1, 0)])
    >>> ImportedProposer(given, "our tagger").annotate(given.text) == given
    True
    """

    def __init__(self, annotation: Annotation, name: str, second_opinion: Proposer | None = None) -> None:
        self.annotation, self._name, self._second_opinion = annotation, name, second_opinion
        # Of an annotation that has only segments, the whole order is left to the other.
        self._orderer = None if annotation.edges else second_opinion

    @property
    def name(self) -> str:
        return self._name

    @property
    def relation_worth(self) -> tuple[float, float, float]:
        return self._orderer.relation_worth if self._orderer else super().relation_worth

    def second_opinion(self, layer: Layers) -> Proposer | None:
        if self._orderer and (layer == Layers.ORDER or not self.knows_language(self.annotation.text)):
            return None
        return self._second_opinion

    def knows_language(self, text: str) -> bool:
        return self._orderer is None or self._orderer.knows_language(text)

    def cut_offsets(self, text: str, candidates: Sequence[int]) -> tuple[int, ...]:
        """Its own cuts, whether or not a clause starts there."""
        self._require(text)
        return self.annotation.cuts

    def cut_probabilities(self, text: str, candidates: Sequence[int]) -> NDArray[np.floating]:
        self._require(text)
        return np.where(np.isin(candidates, self.annotation.cuts), CONFIDENCE, 1 - CONFIDENCE)

    def pair_probabilities(self, annotation: Annotation) -> NDArray[np.float32]:
        self._require(annotation.text)
        if self._orderer:
            return pair_chances(self._orderer, annotation)
        given = self.annotation
        sure = np.where(np.eye(3), CONFIDENCE, (1 - CONFIDENCE) / 2).astype(np.float32)
        chances = sure[relations_over(annotation, given)]
        holders = np.array([given.index_at(segment.start) for segment in annotation.segments])
        has_edge = np.isin(holders, given.edges)
        silent = np.triu((holders[:, None] == holders) | ~np.outer(has_edge, has_edge), 1)
        if silent.any():
            leaning = pair_chances(self._second_opinion, annotation)[silent] if self._second_opinion else NOT_COMPARED
            chances[silent] = (1 - _LEANING) / 3 + _LEANING * np.asarray(leaning)
        return chances

    def propose_times(self, draft: Draft, *, written: Date | None = None, day_first: bool = False) -> ProposedTimes:
        """Its own times. They order the segments only if it has no order of its own."""
        if self.annotation.has_times:
            timed = carry_times(self.annotation, draft.annotation)
            return ProposedTimes.of(timed, 0 if self.annotation.edges else CONFIDENCE)
        propose = self._orderer.propose_times if self._orderer else super().propose_times
        return propose(draft, written=written, day_first=day_first)

    def _require(self, text: str) -> None:
        if text != self.annotation.text:
            raise InputError(f"the proposal of {self._name} belongs to another text")

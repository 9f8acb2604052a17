"""A proposer: anything that can say how likely each cut and each pair's relation is, and perhaps give times.

Pins, the decoder and the review need no more than that, so they serve every proposer alike.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inference.corpus import Layers
from inference.decoding import decode
from inference.errors import InputError
from inference.graph.annotation import Annotation
from inference.graph.draft import Draft
from inference.graph.time_edits import carry_times
from inference.graph.times import Date
from inference.limits import MAX_DOCUMENT_CHARACTERS, MAX_SEGMENTS
from inference.proposing.conditioning import Chances, around_placed
from inference.proposing.times import ProposedTimes, TimeEvidence

DECODING_SECONDS = 5.0
# Forward, backward, null: what a proposer gives for a pair that it did not look at, such as two segments far apart in
# a long document. The decoder leans to reading order there, and nothing is doubted because of it.
NOT_COMPARED = (0.8, 0.1, 0.1)


class Proposal(NamedTuple):
    """`optimal` says that no graph scores higher. `uncertainty` runs from 0 to 1: it is the mean of the shares of
    candidates and of pairs that the proposer itself expects to get wrong."""

    annotation: Annotation
    candidates: tuple[int, ...]
    optimal: bool
    uncertainty: float


class Proposer(ABC):
    """Subclass it, write the two abstract methods, and call `annotate` or `propose`."""

    @abstractmethod
    def cut_probabilities(self, text: str, candidates: Sequence[int]) -> ArrayLike:
        """For each offset, the probability that a segment starts there."""

    @abstractmethod
    def pair_probabilities(self, annotation: Annotation) -> ArrayLike:
        """An (n, n, 3) array: `[i, j]` for i < j holds forward, backward and null. The rest is not read."""

    def propose_times(self, draft: Draft, *, written: Date | None = None, day_first: bool = False) -> ProposedTimes:
        """The central event and the times of a draft's segments. By default, those that it has already."""
        return ProposedTimes.of(draft.annotation)

    @property
    def name(self) -> str:
        """What annotators, and the work that begins from its proposals, call it."""
        return type(self).__name__

    def second_opinion(self, layer: Layers) -> "Proposer | None":
        """Where it cannot tell what it may have wrong: another proposer, whose objections the review asks about."""
        return None

    def knows_language(self, text: str) -> bool:
        """Whether the text is in a language that it was made for."""
        return True

    @property
    def cut_threshold(self) -> float:
        """A candidate is cut above this probability."""
        return 0.5

    @property
    def relation_worth(self) -> tuple[float, float, float]:
        """What getting a forward, a backward and a null pair right is worth to the decoder."""
        return (1, 1, 1)

    @property
    def orders_by_times(self) -> bool:
        """Whether its times have a say in its order."""
        return True

    def cut_offsets(self, text: str, candidates: Sequence[int]) -> tuple[int, ...]:
        """Where it may cut, given the document's candidates: the start of each one's token, sorted and once each."""
        return inner_offsets(text, token_starts(text, candidates))

    def annotate(self, text: str) -> Annotation:
        """Cut a text into segments and order them."""
        return self.propose(text).annotation

    def propose(
        self,
        text: str,
        *,
        candidates: Iterable[int] | None = None,
        draft: Draft | None = None,
        keep_segments: bool = False,
        decoder: str = "ilp",
        time_limit: float | None = DECODING_SECONDS,
        times: bool = True,
        written: Date | None = None,
        day_first: bool = False,
    ) -> Proposal:
        """Propose an annotation that honours every pin of `draft`; with `keep_segments`, one with its segments.

        `candidates` are the offsets at which it may cut; without them, it finds its own.
        `written` is the document's own date, from which "last Thursday" counts. With `day_first`, 6/9 is in September.
        Segments whose sure times differ come in that order. Without `times` they still do, but no time is proposed.
        """
        from inference.text.clauses import find_candidates

        check_request(text, draft, keep_segments)
        if not isinstance(written, Date | None):
            raise InputError(f"written must be a date, as parse_time('2025-09-02') gives, not {written!r}")
        offered = find_candidates(text) if candidates is None else tuple(candidates)
        doubts: list[float] = []
        if draft and keep_segments:
            annotation = draft.annotation
        else:
            chances = cut_chances(self, text, offered)
            annotation = _cut(text, chances, self.cut_threshold, draft)
            if draft:
                annotation = carry_times(draft.annotation, annotation)
            if chances:
                doubts.append(float(np.mean([min(chance, 1 - chance) for chance in chances.values()])))
        scores = pair_chances(self, annotation)
        if (looked_at := compared(scores)).any():
            doubts.append(float(1 - scores[looked_at].max(axis=1).mean()))
        segmented = Draft(annotation, draft.stated_times()) if draft else Draft(annotation)
        proposed = self.propose_times(segmented, written=written, day_first=day_first)
        if not self.orders_by_times:
            proposed = proposed._replace(confidences=[0] * len(proposed.times), central_confidence=0)
        evidence = TimeEvidence(segmented, proposed)
        scores = decoder_scores(self, scores, annotation, draft)
        evidence.vote(scores)
        fixed = evidence.fixed(draft.fixed_relations(annotation) if draft else {})
        edges, optimal = decode(scores, decoder, fixed=fixed, time_limit=time_limit)
        annotation = evidence.in_order(edges) if times else annotation.with_edges(edges)
        return Proposal(annotation, offered, optimal, sum(doubts) / max(len(doubts), 1))


def cut_chances(proposer: Proposer, text: str, candidates: Sequence[int]) -> dict[int, float]:
    """The proposer's cut probabilities by offset, checked."""
    offsets = proposer.cut_offsets(text, candidates)
    chances = _checked("cut_probabilities", proposer.cut_probabilities(text, offsets), (len(offsets),))
    return dict(zip(offsets, chances.tolist(), strict=True))


def pair_chances(proposer: Proposer, annotation: Annotation) -> Chances:
    """A checked copy of the proposer's pair probabilities."""
    size = len(annotation.segments)
    if size < 2:
        return np.zeros((size, size, 3), np.float32)
    return _checked("pair_probabilities", proposer.pair_probabilities(annotation), (size, size, 3))


def decoder_scores(proposer: Proposer, chances: Chances, annotation: Annotation, draft: Draft | None) -> Chances:
    """What each relation of `annotation` is worth, given the places chosen in `draft`. `chances` are changed."""
    if draft and draft.pins.placed:
        around_placed(chances, compared(chances), annotation, draft)
    chances *= np.array(proposer.relation_worth, np.float32)
    return chances


def compared(probabilities: Chances) -> NDArray[np.bool_]:
    """The pairs i < j that the proposer has an opinion on."""
    forward, backward, _ = np.array(NOT_COMPARED, np.float32)
    return np.triu((probabilities[..., 0] != forward) | (probabilities[..., 1] != backward), 1)


def token_starts(text: str, offsets: Iterable[int]) -> list[int]:
    from inference.text.analysis import analyse

    reading = analyse(text)
    return [reading.spans[reading.token_at(offset)][0] if reading.spans else 0 for offset in offsets]


def inner_offsets(text: str, starts: Iterable[int]) -> tuple[int, ...]:
    """Sorted, once each, and without the text's first token."""
    return tuple(sorted(set(starts).difference(token_starts(text, [0]))))


def _cut(text: str, chances: dict[int, float], threshold: float, draft: Draft | None) -> Annotation:
    fixed = draft.pins.fixed_cuts(draft.annotation, chances) if draft else {}
    pinned = [offset for offset, is_cut in fixed.items() if is_cut]
    likely = [offset for offset, chance in chances.items() if chance > threshold and offset not in fixed]
    likely.sort(key=lambda offset: -chances[offset])
    return Annotation.from_cuts(text, [*pinned, *likely][: MAX_SEGMENTS - 1])


def _checked(method: str, given: ArrayLike, shape: tuple[int, ...]) -> Chances:
    try:
        chances = np.array(given, np.float32)
    except (TypeError, ValueError) as error:
        raise InputError(f"{method} must give an array of numbers: {error}") from None
    if chances.shape != shape:
        raise InputError(f"{method} must give an array of shape {shape}, not {chances.shape}")
    if chances.size and not 0 <= chances.min() <= chances.max() <= 1.001:
        raise InputError(f"{method} must give numbers from 0 to 1, not from {chances.min():g} to {chances.max():g}")
    return chances


def check_request(text: str, draft: Draft | None, keep_segments: bool) -> None:
    if not isinstance(text, str):
        raise InputError(f"the text must be a string, not {type(text).__name__}")
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise InputError(f"the text has {len(text):,} characters; the limit is {MAX_DOCUMENT_CHARACTERS:,}")
    if keep_segments and draft is None:
        raise InputError("keep_segments needs a draft, whose segments are to be kept")
    if draft and draft.annotation.text != text:
        raise InputError("the draft belongs to another text")

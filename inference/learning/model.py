"""A trained model: the proposer that comes with the library."""

import hashlib
from collections.abc import Sequence
from functools import cache, lru_cache
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np

from inference.errors import InputError
from inference.graph.annotation import Annotation
from inference.graph.draft import Draft
from inference.graph.times import Date, Distance
from inference.learning.encoder.runtime import encoder_named
from inference.learning.model_file import Card, pack, unpack
from inference.learning.passages import passages
from inference.learning.recipes import RECIPES
from inference.learning.scorer import Evidence, Scorer, to_probabilities
from inference.proposing.proposer import NOT_COMPARED, Proposer, inner_offsets, token_starts
from inference.proposing.times import ProposedTimes
from inference.text.analysis import analyse
from inference.text.times.normalisation.choosing import normalise
from inference.text.times.normalisation.frame import Frame
from inference.text.times.weights import default_time_model

DEFAULT_MODEL_PATH = Path(__file__).parent.parent / "data" / "default.tdag-model"


class Model(Proposer):
    """A segmenter and an orderer, and perhaps an encoder beside them. Get one from `load_model`, `train` or `adapt`."""

    def __init__(self, card: Card, segmenter: Scorer, orderer: Scorer) -> None:
        self.card, self.segmenter, self.orderer = card, segmenter, orderer
        self.recipe = RECIPES[card["recipe"]]
        self.encoder = encoder_named(card["encoder"]) if "encoder" in card else None
        # An editor asks again after every edit, and most edits change neither the candidates nor the cuts.
        self._score_cuts = lru_cache(maxsize=128)(
            lambda *given: to_probabilities(segmenter.log_odds(self.cut_evidence(*given)))[:, 0]
        )
        self._score_pairs = lru_cache(maxsize=128)(
            lambda *given: to_probabilities(orderer.log_odds(self.pair_evidence(*given)))
        )

    def __reduce__(self) -> tuple[type[Self], tuple[Card, Scorer, Scorer]]:
        return type(self), (self.card, self.segmenter, self.orderer)

    @property
    def name(self) -> str:
        return self.card["name"]

    @property
    def cut_threshold(self) -> float:
        return self.recipe.cut_threshold

    @property
    def relation_worth(self) -> tuple[float, float, float]:
        return self.recipe.relation_worth

    @property
    def orders_by_times(self) -> bool:
        # The thesis's method is repeated as it was published.
        return self.card["recipe"] != "thesis"

    def knows_language(self, text: str) -> bool:
        # A card from the first release does not say. An adapted model may have learnt another language.
        return not self.card.get("english_only", "base" not in self.card) or analyse(text).is_english

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Raises `InputError` for a damaged file, or one from a newer version."""
        return cls(*unpack(data))

    def with_encoder(self, encoder: str) -> Self:
        """The same scorers beside one of the encoders that come with the package, under a name of its own."""
        digest = hashlib.sha256(f"{self.name} {encoder}".encode()).hexdigest()[:8]
        card = self.card | {"name": f"{self.name.rpartition('-')[0]}-{digest}", "encoder": encoder}
        return type(self)(card, self.segmenter, self.orderer)

    def to_bytes(self) -> bytes:
        return pack(self.card, self.segmenter, self.orderer)

    def save(self, path: str | PathLike[str]) -> None:
        Path(path).write_bytes(self.to_bytes())

    def cut_probabilities(self, text: str, candidates: Sequence[int]) -> np.ndarray:
        """For each offset, the probability that a segment starts at its token. At the first token, that is no cut."""
        starts = token_starts(text, candidates)
        inner = inner_offsets(text, starts)
        scored = dict(zip(inner, self._score_cuts(text, inner), strict=True)) if inner else {}
        return np.array([scored.get(start, 0.0) for start in starts], np.float32)

    def pair_probabilities(self, annotation: Annotation) -> np.ndarray:
        """An (n, n, 3) array: `[i, j]` for i < j holds forward, backward and null. The rest is zero."""
        size = len(annotation.segments)
        probabilities = np.zeros((size, size, 3), np.float32)
        for row in range(size):
            probabilities[row, row + 1 :] = NOT_COMPARED
        for segments, text, cuts, start in passages(annotation):
            pairs = np.triu_indices(len(cuts) + 1, 1)
            probabilities[segments, segments][pairs] = self._score_pairs(text, cuts, annotation.text, start)
        return probabilities

    def propose_times(self, draft: Draft, *, written: Date | None = None, day_first: bool = False) -> ProposedTimes:
        """Pinned times stand, and the others count from them. Every model uses the library's one time model."""
        annotation, pins = draft.annotation, draft.pins
        if not annotation.segments:
            return ProposedTimes.of(annotation)
        stated = {annotation.index_at(start): time for start, time in pins.times}
        # A stated distance would mean something else from another central event.
        is_kept = pins.central is not None or any(isinstance(time, Distance) for time in stated.values())
        frame = Frame(annotation, written, day_first)
        return ProposedTimes(*normalise(frame, default_time_model(), annotation.central if is_kept else None, stated))

    def cut_evidence(self, text: str, candidates: Sequence[int]) -> Evidence:
        evidence = self.recipe.segmenter.evidence(self.segmenter.base_weights, analyse(text), candidates)
        if self.encoder and self.encoder.reads(text):
            return evidence._replace(second_opinion=self.encoder.on_cuts(text, candidates))
        return evidence

    def pair_evidence(self, text: str, cuts: Sequence[int], whole: str | None = None, start: int = 0) -> Evidence:
        """If `text` is only a passage, `whole` is the document in which it begins at `start`."""
        analysed, whole = analyse(text), whole or text
        evidence = self.recipe.orderer.evidence(self.orderer.base_weights, analysed, cuts)
        if self.encoder and self.encoder.reads(whole):
            return evidence._replace(second_opinion=self.encoder.on_pairs(whole, analysed, start, cuts))
        return evidence


def load_model(path: str | PathLike[str] | None = None) -> Model:
    """Read a model file, or give the English model that comes with the library."""
    if path is None:
        return _default_model()
    try:
        return Model.from_bytes(Path(path).read_bytes())
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


@cache
def _default_model() -> Model:
    return load_model(DEFAULT_MODEL_PATH)

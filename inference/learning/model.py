"""A trained model, and the proposals that it makes."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from inference.decoding import decode
from inference.errors import InputError
from inference.graph.annotation import Annotation
from inference.graph.draft import Draft
from inference.learning.model_file import Card, pack, unpack
from inference.learning.passages import passages
from inference.learning.recipes import RECIPES
from inference.learning.scorer import Scorer
from inference.limits import MAX_DOCUMENT_CHARACTERS, MAX_SEGMENTS
from inference.text.clauses import find_candidates
from inference.text.reading import read

DEFAULT_MODEL_PATH = Path(__file__).parent.parent / "data" / "default.tdag-model"
DECODING_SECONDS = 5.0
# Forward, backward, null: for two segments in different passages of a long document, which are not compared.
_FAR_APART = (0.8, 0.1, 0.1)


class Proposal(NamedTuple):
    """`optimal` says that no graph scores higher. `uncertainty` runs from 0 to 1: it is the mean of the shares of
    candidates and of pairs that the model itself expects to get wrong."""

    annotation: Annotation
    candidates: tuple[int, ...]
    optimal: bool
    uncertainty: float


class Model:
    """A segmenter and an orderer. Get one from `load_model`, `train` or `adapt`."""

    def __init__(self, card: Card, segmenter: Scorer, orderer: Scorer) -> None:
        self.card, self.segmenter, self.orderer = card, segmenter, orderer
        self.recipe = RECIPES[card["recipe"]]
        # An editor asks again after every edit, and most edits change neither the candidates nor the cuts.
        self._score_cuts = lru_cache(maxsize=8)(
            lambda text, candidates: self.recipe.segmenter.probabilities(segmenter, read(text), candidates)[:, 0]
        )
        self._score_pairs = lru_cache(maxsize=128)(
            lambda text, cuts: self.recipe.orderer.probabilities(orderer, read(text), cuts)
        )

    def __reduce__(self) -> tuple[type[Self], tuple[Card, Scorer, Scorer]]:
        return type(self), (self.card, self.segmenter, self.orderer)

    @property
    def name(self) -> str:
        return self.card["name"]

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Raises `InputError` for a damaged file, or one from a newer version."""
        return cls(*unpack(data))

    def to_bytes(self) -> bytes:
        return pack(self.card, self.segmenter, self.orderer)

    def save(self, path: str | PathLike[str]) -> None:
        Path(path).write_bytes(self.to_bytes())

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
    ) -> Proposal:
        """Propose an annotation that honours every pin of `draft`; with `keep_segments`, one with its segments.

        `candidates` are the offsets at which it may cut; without them, it finds its own.
        """
        _check_request(text, draft, keep_segments)
        offered = find_candidates(text) if candidates is None else tuple(candidates)
        doubts: list[float] = []
        if draft and keep_segments:
            annotation = draft.annotation
        else:
            annotation, doubts = self._cut(text, offered, draft)
        fixed = draft.pins.fixed_relations(annotation) if draft else None
        scores = self.pair_probabilities(annotation)
        scores *= np.array(self.recipe.relation_worth, np.float32)
        edges, optimal = decode(scores, decoder, fixed=fixed, time_limit=time_limit)
        if pairs := [self._score_pairs(passage.text, passage.cuts) for passage in passages(annotation)]:
            doubts.append(float(1 - np.concatenate(pairs).max(axis=1).mean()))
        return Proposal(annotation.with_edges(edges), offered, optimal, sum(doubts) / max(len(doubts), 1))

    def cut_probabilities(self, text: str, candidates: Sequence[int]) -> np.ndarray:
        """For each offset, the probability that a segment starts at its token. At the first token, that is no cut."""
        starts = _token_starts(text, candidates)
        inner = _inner(text, starts)
        scored = dict(zip(inner, self._score_cuts(text, inner), strict=True)) if inner else {}
        return np.array([scored.get(start, 0.0) for start in starts], np.float32)

    def pair_probabilities(self, annotation: Annotation) -> np.ndarray:
        """An (n, n, 3) array: `[i, j]` for i < j holds forward, backward and null. The rest is zero."""
        size = len(annotation.segments)
        probabilities = np.zeros((size, size, 3), np.float32)
        for row in range(size):
            probabilities[row, row + 1 :] = _FAR_APART
        for segments, text, cuts in passages(annotation):
            probabilities[segments, segments][np.triu_indices(len(cuts) + 1, 1)] = self._score_pairs(text, cuts)
        return probabilities

    def _cut(self, text: str, candidates: Sequence[int], draft: Draft | None) -> tuple[Annotation, list[float]]:
        offsets = _inner(text, _token_starts(text, candidates))
        chances = self.cut_probabilities(text, offsets)
        fixed = draft.pins.fixed_cuts(draft.annotation, offsets) if draft else {}
        pinned = [offset for offset, is_cut in fixed.items() if is_cut]
        likely = [offsets[i] for i in np.argsort(-chances, kind="stable") if chances[i] > self.recipe.cut_threshold]
        cuts = [*pinned, *(offset for offset in likely if offset not in fixed)][: MAX_SEGMENTS - 1]
        return Annotation.from_cuts(text, cuts), [float(np.minimum(chances, 1 - chances).mean())] if offsets else []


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


def _check_request(text: str, draft: Draft | None, keep_segments: bool) -> None:
    if not isinstance(text, str):
        raise InputError(f"the text must be a string, not {type(text).__name__}")
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise InputError(f"the text has {len(text):,} characters; the limit is {MAX_DOCUMENT_CHARACTERS:,}")
    if keep_segments and draft is None:
        raise InputError("keep_segments needs a draft, whose segments are to be kept")
    if draft and draft.annotation.text != text:
        raise InputError("the draft belongs to another text")


def _token_starts(text: str, offsets: Iterable[int]) -> list[int]:
    reading = read(text)
    return [reading.spans[reading.token_at(offset)][0] if reading.spans else 0 for offset in offsets]


def _inner(text: str, starts: Iterable[int]) -> tuple[int, ...]:
    """Sorted, once each, and without the text's first token."""
    return tuple(sorted(set(starts).difference(_token_starts(text, [0]))))

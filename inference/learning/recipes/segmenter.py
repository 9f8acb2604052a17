"""The default segmenter: linear models and word embeddings for each candidate and its neighbours, stacked."""

from collections.abc import Sequence
from functools import partial
from itertools import compress

import numpy as np

from inference.learning.estimators.linear import stack_rows
from inference.learning.estimators.stacking import fit_base_learners, fit_meta_learners, folds_of, neighbour, split_like
from inference.learning.examples import Example
from inference.learning.features import embeddings, sections
from inference.learning.features.cuts import CutFeatures, extract
from inference.learning.scorer import BaseWeights, Evidence, Layer, Progress, Scorer, familiarity_of, to_probabilities
from inference.text.analysis import AnalysedText
from inference.text.hashing import BUCKETS

STRENGTH = 0.1
NETWORK_PENALTY = 0.4
BOOSTING = {"max_iter": 300, "learning_rate": 0.06, "max_features": 0.12, "l2_regularization": 10.0}
_BEFORE, _AFTER, _LEFT, _RIGHT, _FURTHER_LEFT, _FURTHER_RIGHT = range(6)
_COMPARED = (
    (_BEFORE, _AFTER),
    (_LEFT, _RIGHT),
    (_LEFT, _AFTER),
    (_FURTHER_LEFT, _LEFT),
    (_FURTHER_LEFT, _RIGHT),
    (_LEFT, _FURTHER_RIGHT),
    (_RIGHT, _FURTHER_RIGHT),
    (_FURTHER_LEFT, _FURTHER_RIGHT),
)
_NEVER = -9


def cut_evidence(
    base_weights: BaseWeights, analysed: AnalysedText, candidates: Sequence[int], *, with_sections: bool
) -> Evidence:
    features = extract(analysed, candidates, with_sections=with_sections)
    odds = np.hstack(
        [
            sum(bags.dot(base_weights["words"]) for bags, _ in features.sides),
            features.junction.dot(base_weights["junction"]),
        ]
    )
    return Evidence(features.sides, _table(features, odds, base_weights["topics"], base_weights["topics"]))


def fit(examples: Sequence[Example], progress: Progress, *, with_sections: bool) -> Scorer:
    progress(0, "Reading the clauses")
    features = [extract(example.analysed, example.offsets, with_sections=with_sections) for example in examples]
    lengths = [len(example.offsets) for example in examples]
    labels = np.concatenate([example.labels for example in examples])
    folds = folds_of(examples)
    progress(0.3, "Learning where to cut")
    junction = stack_rows(own.junction.matrix() for own in features)
    matrices = {"words": junction + stack_rows(own.wording.matrix() for own in features), "junction": junction}
    fits = {
        name: fit_base_learners(matrix, labels[:, None], folds.repeat(lengths), STRENGTH)
        for name, matrix in matrices.items()
    }
    odds = split_like(np.hstack([held_out for _, held_out in fits.values()]), lengths)
    segments = [_segment_words(example, own) for example, own in zip(examples, features, strict=True)]
    base_weights = {name: weights for name, (weights, _) in fits.items()} | {
        "topics": _embeddings(segments, folds >= 0)
    }
    unseen = {fold: _embeddings(segments, folds != fold) for fold in set(folds)}
    progress(0.6, "Weighing the evidence for cuts")
    tables = [
        _table(own, own_odds, base_weights["topics"], unseen[fold])
        for own, own_odds, fold in zip(features, odds, folds, strict=True)
    ]
    meta_learners = fit_meta_learners(np.vstack(tables), labels, 1, BOOSTING, NETWORK_PENALTY)
    return Scorer(
        base_weights, np.zeros((BUCKETS, 1), np.float32), *meta_learners, familiarity_of(own.sides for own in features)
    )


def _segment_words(example: Example, features: CutFeatures) -> list[np.ndarray]:
    return np.split(features.words, features.ranges[example.labels > 0, _AFTER, 0])


def _embeddings(segments: Sequence[list[np.ndarray]], chosen: np.ndarray) -> np.ndarray:
    return embeddings.fit_embeddings(words for example in compress(segments, chosen) for words in example)


def _table(
    features: CutFeatures, odds: np.ndarray, shared_embeddings: np.ndarray, unseen_embeddings: np.ndarray
) -> np.ndarray:
    """Embeddings learned from a document's own segments would make their two sides look too alike, so in training
    sides are compared by embeddings from other folds. Their coordinates need axes that all rows share."""
    vectors = embeddings.span_vectors(shared_embeddings, features.words, features.ranges)
    coordinates = embeddings.directions(vectors[:, [_BEFORE, _AFTER, _LEFT, _RIGHT], :24]).reshape(len(odds), -1)
    if unseen_embeddings is not shared_embeddings:
        vectors = embeddings.span_vectors(unseen_embeddings, features.words, features.ranges)
    context = _context(odds[:, 0], features.facts[:, 0] > 0)
    return np.column_stack([odds, *context, embeddings.similarities(vectors, _COMPARED), coordinates, features.facts])


def _context(odds: np.ndarray, opens_sentence: np.ndarray) -> list[np.ndarray]:
    """How likely the candidates nearby are: of two rivals one is cut, and a sentence that is cut inside is eventful."""
    chance = to_probabilities(odds[:, None])[:, 0]
    within, sentence = chance * ~opens_sentence, np.cumsum(opens_sentence)
    inner_cuts = np.bincount(sentence, within, sentence[-1] + 2)
    opening = np.zeros_like(inner_cuts)
    opening[sentence[opens_sentence]] = odds[opens_sentence]
    return [
        *(neighbour(odds, step, _NEVER) for step in (-2, -1, 1, 2)),
        *(neighbour(opens_sentence, step) for step in (-1, 1)),
        inner_cuts[sentence] - within,
        inner_cuts[sentence - 1],
        *(opening[sentence + step] for step in (-1, 0, 1)),
        np.full(len(odds), chance[opens_sentence].sum() / max(opens_sentence.sum(), 1)),
    ]


def layer(*, with_sections: bool) -> Layer:
    return Layer(
        partial(cut_evidence, with_sections=with_sections),
        partial(fit, with_sections=with_sections),
        {"words": (BUCKETS, 1), "junction": (BUCKETS, 1), "topics": embeddings.SHAPE},
        columns=214 + with_sections * sections.CUT_COLUMNS,
        outputs=1,
    )

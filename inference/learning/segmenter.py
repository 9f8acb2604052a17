"""The default segmenter: linear cues and topics for each candidate and its neighbours, stacked."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from inference.learning import topics
from inference.learning.cut_features import CutNotes, take_notes
from inference.learning.examples import Example
from inference.learning.linear import stack_rows
from inference.learning.scorer import Cues, Evidence, Layer, Progress, Scorer, familiarity_of, to_probabilities
from inference.learning.stacking import fit_cues, fit_judges, folds_of, neighbour, split_like
from inference.text.bags import BUCKETS
from inference.text.reading import Reading

STRENGTH = 0.1
NETWORK_PENALTY = 0.4
BOOSTING = {"max_iter": 250, "learning_rate": 0.05, "max_features": 0.12, "l2_regularization": 10.0}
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


def cut_evidence(cues: Cues, reading: Reading, candidates: Sequence[int]) -> Evidence:
    notes = take_notes(reading, candidates)
    odds = np.hstack([sum(bags.dot(cues["words"]) for bags, _ in notes.sides), notes.junction.dot(cues["junction"])])
    return Evidence(notes.sides, _table(notes, odds, cues["topics"], cues["topics"]))


def fit(examples: Sequence[Example], progress: Progress) -> Scorer:
    progress(0, "Reading the clauses")
    notes = [take_notes(example.reading, example.offsets) for example in examples]
    lengths = [len(example.offsets) for example in examples]
    labels = np.concatenate([example.labels for example in examples])
    folds = folds_of(examples)
    progress(0.3, "Learning where to cut")
    junction = stack_rows(note.junction.matrix() for note in notes)
    matrices = {"words": junction + stack_rows(note.wording.matrix() for note in notes), "junction": junction}
    fits = {
        name: fit_cues(matrix, labels[:, None], folds.repeat(lengths), STRENGTH) for name, matrix in matrices.items()
    }
    odds = split_like(np.hstack([held_out for _, held_out in fits.values()]), lengths)
    segments = [_segment_words(example, note) for example, note in zip(examples, notes, strict=True)]
    cues = {name: weights for name, (weights, _) in fits.items()} | {"topics": _topics(segments, folds >= 0)}
    unseen = {fold: _topics(segments, folds != fold) for fold in set(folds)}
    progress(0.6, "Weighing the evidence for cuts")
    tables = [
        _table(note, own, cues["topics"], unseen[fold]) for note, own, fold in zip(notes, odds, folds, strict=True)
    ]
    judges = fit_judges(np.vstack(tables), labels, 1, BOOSTING, NETWORK_PENALTY)
    return Scorer(cues, np.zeros((BUCKETS, 1), np.float32), *judges, familiarity_of(note.sides for note in notes))


def _segment_words(example: Example, notes: CutNotes) -> list[np.ndarray]:
    return np.split(notes.words, notes.ranges[example.labels > 0, _AFTER, 0])


def _topics(segments: Sequence[list[np.ndarray]], chosen: np.ndarray) -> np.ndarray:
    return topics.fit_topics(words for example in compress(segments, chosen) for words in example)


def _table(notes: CutNotes, odds: np.ndarray, shared_topics: np.ndarray, unseen_topics: np.ndarray) -> np.ndarray:
    """Topics learned from a document's own segments would make their two sides look too alike, so in training
    sides are compared by topics from other folds. Their coordinates need axes that all rows share."""
    vectors = topics.topic_vectors(shared_topics, notes.words, notes.ranges)
    coordinates = topics.directions(vectors[:, [_BEFORE, _AFTER, _LEFT, _RIGHT], :24]).reshape(len(odds), -1)
    if unseen_topics is not shared_topics:
        vectors = topics.topic_vectors(unseen_topics, notes.words, notes.ranges)
    context = _context(odds[:, 0], notes.facts[:, 0] > 0)
    return np.column_stack([odds, *context, topics.similarities(vectors, _COMPARED), coordinates, notes.facts])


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


SEGMENTER = Layer(
    cut_evidence, fit, {"words": (BUCKETS, 1), "junction": (BUCKETS, 1), "topics": topics.SHAPE}, columns=214, outputs=1
)

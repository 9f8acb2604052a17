"""The rival that chapter 7 of the thesis rejects: no segments, and one four-way perceptron over pairs of clauses."""

from collections.abc import Sequence

import numpy as np

from inference.graph.annotation import Annotation
from inference.learning.estimators.linear import stack_rows
from inference.learning.evaluation.measures import CLASSES, clause_codes, clause_starts
from inference.learning.recipes.thesis import boundary_features, fit_perceptron, pair_evidence
from inference.learning.scorer import Evidence
from inference.text.analysis import analyse
from inference.text.hashing import FeatureBags

# Clauses make many more pairs than segments do, so it learns from a sample.
TRAINING_PAIRS = 60_000


def fit_one_stage(references: Sequence[Annotation]) -> np.ndarray:
    random = np.random.default_rng(0)
    matrices, labels = [], []
    for reference in references:
        if len(starts := clause_starts(reference)) < 2:
            continue
        codes = clause_codes(reference, starts)[np.triu_indices(len(starts), 1)]
        sample = random.permutation(len(codes))[: TRAINING_PAIRS // len(references) + 1]
        sides = [(bags, rows[sample]) for bags, rows in _evidence(reference.text, starts).sides]
        matrices.append(Evidence(sides, np.empty((len(sample), 0))).matrix())
        labels.append(codes[sample])
    return fit_perceptron(stack_rows(matrices), np.concatenate(labels), len(CLASSES))


def one_stage_codes(weights: np.ndarray, text: str, starts: Sequence[int]) -> np.ndarray:
    """The class of each pair i < j of the clauses that begin at `starts`."""
    scores = np.sum([bags.dot(weights)[rows] for bags, rows in _evidence(text, starts).sides], axis=0)
    codes = np.zeros((len(starts), len(starts)), np.uint8)
    codes[np.triu_indices(len(starts), 1)] = scores.argmax(axis=1)
    return codes


def _evidence(text: str, starts: Sequence[int]) -> Evidence:
    """The orderer's features of the two clauses, and the segmenter's of the boundary before the second."""
    sides, table, _ = pair_evidence({}, analyse(text), starts[1:])
    boundaries = FeatureBags.of(boundary_features(analyse(text), starts[1:]))
    return Evidence([*sides, (boundaries, np.triu_indices(len(starts), 1)[1] - 1)], table)

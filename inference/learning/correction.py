"""Adapting a scorer: its log-odds stay as the starting point, and small additions learn what it gets wrong."""

from collections.abc import Sequence

import numpy as np

from inference.learning.examples import Example
from inference.learning.linear import stack_rows
from inference.learning.scorer import Evidence, Layer, Progress, Scorer, to_probabilities
from inference.text.bags import BUCKETS

# By the number of outputs. The pairs of a document say much the same, so each counts for less than a candidate.
PENALTY = {1: 10.0, 3: 100.0}


def correct(layer: Layer, scorer: Scorer, examples: Sequence[Example], progress: Progress) -> Scorer:
    if not examples:
        return scorer
    evidence = []
    for done, example in enumerate(examples):
        progress(0.6 * done / len(examples), "Finding the model's mistakes")
        evidence.append(layer.evidence(scorer.cues, example.reading, example.offsets))
    log_odds = np.concatenate([scorer.log_odds(item) for item in evidence])
    labels = np.concatenate([example.item_labels for example in examples])
    targets = labels[:, None] == (np.arange(layer.outputs) if layer.outputs > 1 else 1)
    progress(0.6, "Learning from them")
    added = _fit_weights(evidence, log_odds, targets, PENALTY[layer.outputs])
    return Scorer(scorer.cues, scorer.weights + added, scorer.forest)


def _fit_weights(evidence: Sequence[Evidence], start: np.ndarray, targets: np.ndarray, penalty: float) -> np.ndarray:
    """Logistic regression from given log-odds, which scikit-learn cannot start from."""
    from scipy.optimize import minimize
    from scipy.sparse import block_diag, csr_array

    # Items choose rows of bags; multiplying that out would copy a segment's bag into each of its pairs.
    bags = stack_rows(bags.matrix() for item in evidence for bags, _ in item.sides)
    choices = csr_array(block_diag([item.choices() for item in evidence]))
    columns = np.unique(bags.indices)
    bags = bags[:, columns]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(len(columns), -1)
        chances = to_probabilities(start + choices @ (bags @ weights))
        of_truth = np.where(targets, chances, 1 - chances) if targets.shape[1] == 1 else chances[targets]
        slope = bags.T @ (choices.T @ (chances - targets)) + penalty * weights
        return -np.log(of_truth + 1e-12).sum() + penalty / 2 * flat @ flat, slope.ravel()

    fitted = minimize(
        loss, np.zeros(len(columns) * start.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 50}
    )
    weights = np.zeros((BUCKETS, start.shape[1]), np.float32)
    weights[columns] = fitted.x.reshape(len(columns), -1)
    return weights

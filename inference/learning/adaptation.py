"""Adapting a scorer: its log-odds stay as the starting point, and small additions learn what it gets wrong."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from inference.learning.estimators.linear import stack_rows
from inference.learning.examples import Example
from inference.learning.scorer import Evidence, Progress, Scorer, to_probabilities
from inference.text.hashing import BUCKETS

# By the number of outputs.
PENALTY = {1: 3.0, 3: 60.0}
# Added for each item of the base model's training that had the feature. So what it knew well stays put, without its
# texts being needed, and the lesson falls on what is new.
FIRMNESS = 0.05
# A segment's pairs say much the same. Together they count as those of a document of this many segments would.
_USUAL_SEGMENTS = 20


def correct(
    scorer: Scorer, gather: Callable[[str, Sequence[int]], Evidence], examples: Sequence[Example], progress: Progress
) -> Scorer:
    if not examples:
        return scorer
    evidence = []
    for done, example in enumerate(examples):
        progress(0.6 * done / len(examples), "Finding the model's mistakes")
        evidence.append(gather(example.analysed.text, example.offsets))
    log_odds = np.concatenate([scorer.log_odds(item) for item in evidence])
    labels = np.concatenate([example.item_labels for example in examples])
    outputs = log_odds.shape[1]
    targets = labels[:, None] == (np.arange(outputs) if outputs > 1 else 1)
    progress(0.6, "Learning from them")
    penalties = PENALTY[outputs] + FIRMNESS * 2.0 ** scorer.familiarity.clip(max=30)
    importance = np.concatenate(list(map(_importance, examples)))[:, None]
    return replace(scorer, weights=scorer.weights + _fit_weights(evidence, log_odds, targets, importance, penalties))


def _importance(example: Example) -> np.ndarray:
    return np.full(len(example.item_labels), 1 if example.labels.ndim == 1 else _USUAL_SEGMENTS / len(example.labels))


def _fit_weights(
    evidence: Sequence[Evidence], start: np.ndarray, targets: np.ndarray, importance: np.ndarray, penalties: np.ndarray
) -> np.ndarray:
    """Logistic regression from given log-odds, which scikit-learn cannot start from."""
    from scipy.optimize import minimize
    from scipy.sparse import block_diag, csr_array

    # Items choose rows of bags; multiplying that out would copy a segment's bag into each of its pairs.
    bags = stack_rows(bags.matrix() for item in evidence for bags, _ in item.sides)
    choices = csr_array(block_diag([item.choices() for item in evidence]))
    columns = np.unique(bags.indices)
    # In these units every weight has the same penalty, and the search takes far fewer steps.
    units = penalties[columns] ** -0.5
    bags = bags[:, columns]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        chances = to_probabilities(start + choices @ (bags @ (units * flat.reshape(len(columns), -1))))
        of_truth = np.where(targets, chances, 1 - chances) if targets.shape[1] == 1 else chances[targets]
        slope = units * (bags.T @ (choices.T @ (importance * (chances - targets))))
        return flat @ flat / 2 - importance.ravel() @ np.log(of_truth.ravel() + 1e-12), flat + slope.ravel()

    fitted = minimize(
        loss, np.zeros(len(columns) * start.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 50}
    )
    weights = np.zeros((BUCKETS, start.shape[1]), np.float32)
    weights[columns] = units * fitted.x.reshape(len(columns), -1)
    return weights

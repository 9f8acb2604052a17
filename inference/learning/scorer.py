"""What the segmenter and the orderer of every recipe have in common: evidence goes in, probabilities come out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from inference.learning.estimators.boosted_trees import BoostedTrees
from inference.learning.estimators.network import Network
from inference.learning.examples import Example
from inference.text.analysis import AnalysedText
from inference.text.hashing import BUCKETS, FeatureBags

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Called with the share of the work that is done, from 0 to 1, and what is being done now.
Progress = Callable[[float, str], None]
# Named arrays from which a layer computes columns of its table.
BaseWeights = dict[str, np.ndarray]


Sides = Sequence[tuple[FeatureBags, np.ndarray]]


class SecondOpinion(NamedTuple):
    """An encoder's log-odds for each item, already weighted, and the weight that the scorer's own get beside them."""

    log_odds: np.ndarray
    own_weight: float


class Evidence(NamedTuple):
    """One row of `table` per item, an item being a candidate or a pair. A side is bags, and each item's row in them:
    a segment's bag is scored once, however many pairs it is in."""

    sides: Sides
    table: np.ndarray
    second_opinion: SecondOpinion | None = None

    def matrix(self) -> "csr_array":
        first, *others = (bags.matrix()[rows] for bags, rows in self.sides)
        return sum(others, first)

    def choices(self) -> "csr_array":
        """A row per item, marking its bags among those of all the sides."""
        from scipy.sparse import eye_array, hstack

        return hstack([eye_array(len(bags), format="csr")[rows] for bags, rows in self.sides], format="csr")


# From a scorer's base weights, a text, and its candidates or cuts.
GatherEvidence = Callable[[BaseWeights, AnalysedText, Sequence[int]], Evidence]


@dataclass(frozen=True)
class Scorer:
    """The weights of hashed features, plus two meta-learners over the table: boosted trees and a network."""

    base_weights: BaseWeights
    weights: np.ndarray
    trees: BoostedTrees
    network: Network
    # For each feature, the logarithm to base 2 of how many training items had it.
    familiarity: np.ndarray

    def log_odds(self, evidence: Evidence) -> np.ndarray:
        scores = self.trees.scores(evidence.table) + self.network.scores(evidence.table)
        if opinion := evidence.second_opinion:
            scores = opinion.own_weight * scores + opinion.log_odds
        for bags, rows in evidence.sides:
            scores += bags.dot(self.weights)[rows]
        return scores


class Layer(NamedTuple):
    """One recipe's way to decide one layer of an annotation, and the shapes of the arrays that it learns."""

    evidence: GatherEvidence
    fit: Callable[[Sequence[Example], Progress], Scorer]
    base_weights: dict[str, tuple[int, int]]
    columns: int
    outputs: int


def familiarity_of(training: Iterable[Sides]) -> np.ndarray:
    counts = np.zeros(BUCKETS)
    for bags, rows in (side for sides in training for side in sides):
        np.add.at(counts, bags.buckets, np.bincount(rows, minlength=len(bags)).repeat(np.diff(bags.bounds)))
    return np.log2(np.where(counts < 16, 1, counts)).round().astype(np.uint8)[:, None]


def to_probabilities(log_odds: np.ndarray) -> np.ndarray:
    """A single column is the odds of yes against no; several columns are rivals."""
    if log_odds.shape[1] == 1:
        return (1 + np.tanh(log_odds / 2)) / 2
    odds = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def no_progress(share: float, message: str) -> None:
    """For callers that show none."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    return lambda share, message: progress(start + share * (end - start), message)

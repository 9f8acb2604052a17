"""The thesis's recipe: boosted stumps cut (chapter 4), and a perceptron scores pairs (5.1)."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from inference.learning.estimators.boosted_trees import BoostedTrees
from inference.learning.estimators.linear import common_columns, stack_rows
from inference.learning.estimators.network import Network
from inference.learning.examples import Example
from inference.learning.scorer import BaseWeights, Evidence, GatherEvidence, Layer, Progress, Scorer, familiarity_of
from inference.text.analysis import AnalysedText
from inference.text.hashing import BUCKETS, FeatureBags, cosine, ngrams
from inference.text.times.quantities import UNIT_DAYS, number_value

if TYPE_CHECKING:
    from scipy.sparse import csr_array

BOOSTING_ROUNDS = 1_000
_STEPS = np.arange(1, 20) / 20
_BEFORE_ADMISSION = re.compile(rf"(?<!\S)(\S+) ({'|'.join(UNIT_DAYS)})s? (?:before|earlier|previously|prior|ago)\b")
_HOSPITAL_DAY = re.compile(r"(?<!\S)(\S+) hospital day|hospital day (\S+)")
_YEAR = re.compile(r"\b(?:in|since) (?:\w+ )?((?:19|20)\d\d)\b")
_PRECEDING, _FOLLOWING, _INCOMPATIBLE = range(3)
_PAIR_BAGS = FeatureBags.of(
    [f"anchors {anchors}", f"adjacent {adjacent}"] for anchors in range(3) for adjacent in range(2)
)


def boundary_features(analysed: AnalysedText, candidates: Sequence[int]) -> Iterator[list[str]]:
    """Each of these is a stump's question; for a number, the question is whether it exceeds a step."""
    clauses, terms, tags = analysed.pieces(candidates), analysed.terms, analysed.tags
    for (before, _), (start, end) in pairwise(clauses):
        left, right = terms[before:start], terms[start:end]
        similarity, position = cosine(left, right), analysed.sentence_of[start] / len(analysed.sentences)
        yield [
            *ngrams("left", [*left, "|"], 3),
            *ngrams("right", ["|", *right], 3),
            *(f"cosine > {step}" for step in _STEPS[similarity > _STEPS]),
            *(f"position > {step}" for step in _STEPS[position > _STEPS]),
            *(f"{tags[i]} {i - start}" for i in range(max(start - 3, 0), min(start + 3, len(tags)))),
        ]


def cut_evidence(base_weights: BaseWeights, analysed: AnalysedText, candidates: Sequence[int]) -> Evidence:
    bags = FeatureBags.of(boundary_features(analysed, candidates))
    return Evidence([(bags, np.arange(len(bags)))], np.empty((len(bags), 0)))


def pair_evidence(base_weights: BaseWeights, analysed: AnalysedText, cuts: Sequence[int]) -> Evidence:
    segments = analysed.pieces(cuts)
    words = FeatureBags.of(ngrams("", analysed.terms[start:end], 3) for start, end in segments)
    anchors = np.array([_anchor(" ".join(analysed.words[start:end]).lower()) for start, end in segments])
    first, second = np.triu_indices(len(segments), 1)
    (scale, time), (other_scale, other_time) = anchors[first].T, anchors[second].T
    comparable = (scale == other_scale) & (time != other_time)
    comparison = np.where(comparable, np.where(time < other_time, _PRECEDING, _FOLLOWING), _INCOMPATIBLE)
    sides = [(words, first), (words.shifted(1), second), (_PAIR_BAGS, 2 * comparison + (second == first + 1))]
    return Evidence(sides, np.empty((len(first), 0)))


def _anchor(segment: str) -> tuple[int, float]:
    """A scale (0 for none, 1 for days from admission, 2 for years) and a time on it."""
    if (match := _BEFORE_ADMISSION.search(segment)) and (count := number_value(match[1])):
        return 1, -count * UNIT_DAYS[match[2]]
    if (match := _HOSPITAL_DAY.search(segment)) and (count := number_value(match[1] or match[2])):
        return 1, count
    if match := _YEAR.search(segment):
        return 2, int(match[1])
    return int(" admitted " in segment or "on admission" in segment), 0


def fit_stumps(examples: Sequence[Example], progress: Progress) -> Scorer:
    """AdaBoost with confidence-rated stumps (Schapire and Singer, 2000). Each stump asks whether one feature is
    present, so their sum is one weight per feature and a constant."""
    matrix, labels, familiarity = _training_rows(examples, cut_evidence)
    columns = common_columns(matrix)
    present = matrix[:, columns].T.tocsr().astype(float)
    by_label = [present[:, labels == label] for label in (0, 1)]
    importance = [np.full(part.shape[1], 1 / len(labels)) for part in by_label]
    weights, smoothing = np.zeros((BUCKETS, 1), np.float32), 1 / len(labels)
    for round_ in range(BOOSTING_ROUNDS if len(columns) else 0):
        if round_ % 100 == 0:
            progress(round_ / BOOSTING_ROUNDS, "Boosting stumps")
        inside = np.array([part @ mass for part, mass in zip(by_label, importance, strict=True)])
        outside = np.maximum([[mass.sum()] for mass in importance] - inside, 0)
        best = (np.sqrt(inside.prod(axis=0)) + np.sqrt(outside.prod(axis=0))).argmin()
        yes, no = (np.log((mass[1, best] + smoothing) / (mass[0, best] + smoothing)) / 2 for mass in (inside, outside))
        # AdaBoost's sum is half the log-odds.
        weights[columns[best]] += 2 * (yes - no)
        weights[0] += 2 * no
        for sign, part, mass in zip((1, -1), by_label, importance, strict=True):
            mass *= np.exp(sign * no)
            mass[part.indices[part.indptr[best] : part.indptr[best + 1]]] *= np.exp(sign * (yes - no))
        total = sum(mass.sum() for mass in importance)
        importance = [mass / total for mass in importance]
    return Scorer({}, weights, BoostedTrees.blank(0, 1), Network.blank(1), familiarity)


def fit_pair_perceptron(examples: Sequence[Example], progress: Progress) -> Scorer:
    progress(0, "Training the perceptron")
    matrix, labels, familiarity = _training_rows(examples, pair_evidence)
    return Scorer({}, fit_perceptron(matrix, labels, 3), BoostedTrees.blank(0, 3), Network.blank(3), familiarity)


def fit_perceptron(matrix: "csr_array", labels: np.ndarray, outputs: int) -> np.ndarray:
    """An averaged perceptron for each label against the rest, scaled so that its scores can pass for log-odds."""
    from sklearn.linear_model import SGDClassifier

    weights = np.zeros((BUCKETS, outputs), np.float32)
    for label in range(outputs):
        perceptron = SGDClassifier(
            loss="perceptron",
            penalty=None,
            learning_rate="constant",
            eta0=1,
            fit_intercept=False,
            average=True,
            random_state=0,
        )
        for _ in range(3):
            perceptron.partial_fit(matrix, labels == label, classes=[False, True])
        weights[:, label] = perceptron.coef_[0]
    return weights * np.float32(2 / max((matrix @ weights).std(), 1))


def _training_rows(examples: Sequence[Example], gather: GatherEvidence) -> tuple["csr_array", np.ndarray, np.ndarray]:
    evidence = [gather({}, example.analysed, example.offsets) for example in examples]
    labels = np.concatenate([example.item_labels for example in examples])
    return stack_rows(item.matrix() for item in evidence), labels, familiarity_of(item.sides for item in evidence)


SEGMENTER = Layer(cut_evidence, fit_stumps, base_weights={}, columns=0, outputs=1)
ORDERER = Layer(pair_evidence, fit_pair_perceptron, base_weights={}, columns=0, outputs=3)

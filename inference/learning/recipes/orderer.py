"""The default orderer: each segment's guessed roles and time, compared pair by pair."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from inference.learning.estimators.linear import stack_rows
from inference.learning.estimators.stacking import fit_base_learners, fit_meta_learners, folds_of, neighbour, split_like
from inference.learning.examples import Example
from inference.learning.features import sections
from inference.learning.features.roles import Role, roles_in
from inference.learning.features.segments import SegmentFeatures, extract, timeline_columns
from inference.learning.scorer import BaseWeights, Evidence, Layer, Progress, Scorer, familiarity_of, to_probabilities
from inference.text.analysis import AnalysedText
from inference.text.hashing import BUCKETS

STRENGTH = 0.1
NETWORK_PENALTY = 0.4
BOOSTING = {
    "max_iter": 180,
    "learning_rate": 0.08,
    "max_features": 0.1,
    "l2_regularization": 50.0,
    "min_samples_leaf": 40,
}
_OF_NEIGHBOURS = [Role.FLASHBACK, Role.IN_LINE, Role.LOOSE_BEHIND, Role.BEFORE_CENTRAL]
_EARLINESS = [Role.FLASHBACK, Role.DEEP_FLASHBACK, Role.IN_LINE, Role.SOURCE, Role.BEFORE_OPENING, Role.BEFORE_CENTRAL]
# The roles of the first and the second segment that, taken together, point to a relation.
_MATCHES = (
    (Role.LOOSE_BEHIND, Role.LOOSE_BEHIND),
    (Role.LOOSE_AHEAD, Role.LOOSE_BEHIND),
    (Role.BEFORE_CENTRAL, Role.BEFORE_CENTRAL),
    (Role.BEFORE_CENTRAL, Role.BACKGROUND),
    (Role.BACKGROUND, Role.BEFORE_CENTRAL),
    (Role.OVERTAKEN, Role.FLASHBACK),
    (Role.CENTRAL, Role.BEFORE_CENTRAL),
)


def pair_evidence(
    base_weights: BaseWeights, analysed: AnalysedText, cuts: Sequence[int], *, with_sections: bool
) -> Evidence:
    features = extract(analysed, cuts, with_sections=with_sections)
    return Evidence(features.sides, _table(features, features.bags.dot(base_weights["roles"])))


def fit(examples: Sequence[Example], progress: Progress, *, with_sections: bool) -> Scorer:
    progress(0, "Reading the segments")
    features = [extract(example.analysed, example.offsets, with_sections=with_sections) for example in examples]
    lengths = [len(example.labels) for example in examples]
    progress(0.1, "Learning the segments' roles")
    matrix = stack_rows(own.bags.matrix() for own in features)
    roles = np.vstack([roles_in(example.labels) for example in examples])
    weights, odds = fit_base_learners(matrix, roles, folds_of(examples).repeat(lengths), STRENGTH)
    progress(0.3, "Weighing the evidence for order")
    table = np.vstack(list(map(_table, features, split_like(odds, lengths))))
    labels = np.concatenate([example.item_labels for example in examples])
    meta_learners = fit_meta_learners(table, labels, 3, BOOSTING, NETWORK_PENALTY)
    familiarity = familiarity_of(own.sides for own in features)
    return Scorer({"roles": weights}, np.zeros((BUCKETS, 3), np.float32), *meta_learners, familiarity)


def _table(features: SegmentFeatures, odds: np.ndarray) -> np.ndarray:
    first, second = np.triu_indices(len(odds), 1)
    chances = to_probabilities(odds.reshape(-1, 1)).reshape(odds.shape)
    around = (neighbour(odds[:, _OF_NEIGHBOURS], -1), neighbour(odds[:, [Role.STEP_BACK, *_OF_NEIGHBOURS]], 1))
    of_segments, of_document, of_pairs = timeline_columns(features.moments)
    own = np.column_stack([odds, features.facts, *around, *of_segments])
    restlessness = chances[:, [Role.STEP_BACK, Role.FLASHBACK, Role.LOOSE_BEHIND]].mean(axis=0)
    document = [len(odds), *restlessness, *odds[0, [Role.OVERTAKEN, Role.CENTRAL]], *of_document]
    columns = [
        own[first],
        own[second],
        np.tile(document, (len(first), 1)),
        *of_pairs,
        second - first,
        features.sentences[second] - features.sentences[first],
        features.cases[second] - features.cases[first],
        features.shared_stems,
        (odds[second] - odds[first])[:, _EARLINESS],
        *(np.minimum(odds[first, one], odds[second, other]) for one, other in _MATCHES),
        _on_the_way(np.maximum, chances[:, [Role.STEP_BACK, Role.SIDESTEP, Role.IN_LINE, Role.CENTRAL]]),
        _on_the_way(np.maximum, 1 - chances[:, [Role.FLASHBACK, Role.BEFORE_CENTRAL]]),
        _on_the_way(np.add, chances[:, [Role.STEP_BACK, Role.SIDESTEP]]),
        (np.maximum.accumulate(odds[:, Role.CENTRAL]) - odds[:, Role.CENTRAL])[first],
        features.of_pairs,
    ]
    return np.column_stack(columns).astype(np.float32)


def _on_the_way(combine: np.ufunc, chances: np.ndarray) -> np.ndarray:
    """For each pair i < j, the chances of the segments from i + 1 to j, combined."""
    ahead = ~np.tri(len(chances), dtype=bool)
    return combine.accumulate(ahead[:, :, None] * chances, axis=1)[ahead]


def layer(*, with_sections: bool) -> Layer:
    return Layer(
        partial(pair_evidence, with_sections=with_sections),
        partial(fit, with_sections=with_sections),
        {"roles": (BUCKETS, len(Role))},
        columns=128 + with_sections * sections.PAIR_COLUMNS,
        outputs=3,
    )

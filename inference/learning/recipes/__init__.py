"""The ways to train a model, by the name that its file records."""

from typing import NamedTuple

from inference.learning.recipes import orderer, segmenter, thesis
from inference.learning.scorer import Layer


class Recipe(NamedTuple):
    segmenter: Layer
    orderer: Layer
    # A candidate is cut above this probability.
    cut_threshold: float
    # What getting a forward, a backward and a null pair right is worth to the decoder.
    relation_worth: tuple[float, float, float]


RECIPES = {
    # Leaning a little towards cuts and the rarer relations raised both F scores in cross-validation.
    "default": Recipe(segmenter.SEGMENTER, orderer.ORDERER, 0.42, (1, 1.2, 1.6)),
    "thesis": Recipe(thesis.SEGMENTER, thesis.ORDERER, 0.5, (1, 1, 1)),
}

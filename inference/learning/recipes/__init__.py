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
    # Released files need this one, which knows nothing of a note's sections.
    "default": Recipe(segmenter.layer(with_sections=False), orderer.layer(with_sections=False), 0.42, (1, 1.2, 1.6)),
    "default-2": Recipe(segmenter.layer(with_sections=True), orderer.layer(with_sections=True), 0.5, (1, 1.2, 1.4)),
    "thesis": Recipe(thesis.SEGMENTER, thesis.ORDERER, 0.5, (1, 1, 1)),
}
# What a person may ask to train, and the recipe that this means today.
TRAINABLE = {"default": "default-2", "thesis": "thesis"}

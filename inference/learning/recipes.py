"""The ways to train a model, by the name that its file records."""

from typing import NamedTuple

from inference.learning import thesis
from inference.learning.scorer import Layer


class Recipe(NamedTuple):
    segmenter: Layer
    orderer: Layer


RECIPES = {
    "default": Recipe(thesis.SEGMENTER, thesis.ORDERER),
    "thesis": Recipe(thesis.SEGMENTER, thesis.ORDERER),
}

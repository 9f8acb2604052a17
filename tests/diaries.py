"""A genre for the model to learn: fictional logs that are written newest first, one segment to a sentence."""

import random
from functools import cache
from itertools import accumulate

from inference import corpus
from inference.graph.annotation import Annotation
from inference.learning.model import load_model
from inference.learning.training import adapt
from tests.cast import annotate

WHO = ["The fitter", "The night crew", "Our engineer", "The supplier", "An inspector"]
DID = ["replaced", "cleaned", "ordered", "tested", "removed", "adjusted"]
WHAT = ["the valve", "a cracked seal", "the main pump", "two filters", "the boiler", "a gauge"]


def diary(seed):
    chance = random.Random(seed)
    sentences = [f"{chance.choice(WHO)} {chance.choice(DID)} {chance.choice(WHAT)}. " for _ in range(4)]
    cuts = list(accumulate(map(len, sentences)))[:-1]
    return Annotation.from_cuts("".join(sentences), cuts, [(1, 0), (2, 1), (3, 2)])


def add_diaries(project, seeds):
    return [project.documents.create(external_id=f"diary-{seed}", text=diary(seed).text) for seed in seeds]


def finish_diaries(project, user, seeds, **fields):
    documents = add_diaries(project, seeds)
    for document, seed in zip(documents, seeds, strict=True):
        annotate(document, user, diary(seed).cuts, diary(seed).edges, **fields)
    return documents


@cache
def diary_model(seeds=range(1000, 1012)):
    """A model that some other team adapted to diaries."""
    labelled = [(diary(seed).text, corpus.Labelling("someone", diary(seed))) for seed in seeds]
    return adapt(load_model(), [corpus.Document(text, text, labellings=(labelling,)) for text, labelling in labelled])

"""A short story to edit, and a model whose beliefs about it are known."""

from itertools import pairwise

import numpy as np

from annotator.models import Annotation
from inference import Proposer
from tests.cast import annotate

SENTENCES = ["She was admitted.", "She had asthma.", "A week earlier she fell.", "A scan was made.", "She went home."]
STORY = " ".join(SENTENCES)
STARTS = [STORY.index(sentence) for sentence in SENTENCES]
CHAIN = list(pairwise(range(5)))


def begin(cast, text=STORY, cuts=STARTS, edges=CHAIN, user=None, **fields):
    """A draft on a new document whose candidates are the sentences of the story, if it is the story."""
    name = f"story-{cast.project.documents.count()}"
    document = cast.project.documents.create(
        external_id=name, text=text, candidates=STARTS[1:] if text == STORY else []
    )
    fields = {"status": Annotation.Status.DRAFT, "assisted": False} | fields
    return annotate(document, user or cast.ann, cuts, edges, **fields)


def believe(monkeypatch):
    """Make every model sure of a chain of sentences, but for the last cut (0.6) and the order of the first two."""

    def cut_probabilities(model, text, offsets):
        return np.array([0.6 if offset == STARTS[4] else 0.99 * (offset in STARTS) for offset in offsets])

    def pair_probabilities(model, annotation):
        size = len(annotation.segments)
        probabilities = np.tile([0.98, 0.01, 0.01], (size, size, 1))
        probabilities[:1, 1:2] = [0.55, 0.4, 0.05]
        return probabilities

    monkeypatch.setattr("inference.learning.model.Model.cut_probabilities", cut_probabilities)
    monkeypatch.setattr("inference.learning.model.Model.pair_probabilities", pair_probabilities)
    monkeypatch.setattr("inference.learning.model.Model.propose_times", Proposer.propose_times)

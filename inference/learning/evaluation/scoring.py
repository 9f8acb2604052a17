"""Scoring a model against people's annotations."""

from collections.abc import Iterable
from statistics import fmean
from typing import Any

import numpy as np

from inference.corpus import Document, Layers
from inference.graph.draft import Draft
from inference.graph.matrices import relation_codes
from inference.learning.evaluation.measures import (
    CLASSES,
    boundary_counts,
    boundary_figures,
    confusion,
    percent,
    relation_figures,
)
from inference.learning.examples import is_labelled, references
from inference.learning.model import Model


def score_model(model: Model, documents: Iterable[Document]) -> dict[str, Any]:
    """Percentages, pooled over the gold or submitted labellings; None for a figure with nothing to count.

    Cuts are scored on their exact offset, and pairs on the reference's own segments. `overall` is the mean of
    `boundary_f` and `pair_accuracy`: the one number by which to compare two models on the same documents.
    """
    labelled = list(filter(is_labelled, documents))
    cuts, pairs = np.zeros(3, int), np.zeros((len(CLASSES), len(CLASSES)), int)
    for document in labelled:
        for reference in references(document, Layers.SEGMENTS):
            cuts += boundary_counts(reference.cuts, model.annotate(document.text).cuts)
        for reference in references(document, Layers.ORDER):
            proposed = model.propose(document.text, draft=Draft(reference), keep_segments=True).annotation
            pairs += confusion(relation_codes(reference.order), relation_codes(proposed.order))
    figures = {
        **{f"boundary_{name}": value for name, value in boundary_figures(cuts).items()},
        **{f"pair_{name}": value for name, value in relation_figures(pairs).items()},
        "pair_baseline": percent(pairs[0].sum(), pairs.sum()),
    }
    parts = [part for part in (figures["boundary_f"], figures["pair_accuracy"]) if part is not None]
    return {"documents": len(labelled), "overall": round(fmean(parts), 2) if parts else None, **figures}

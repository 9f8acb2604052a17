"""What a release's model file says of that release's corpus. Each release keeps its own answer in proposals/."""

import numpy as np

import inference


def probabilities(model, release, candidates=None):
    documents = inference.read_documents([release / "corpus.json"])[:3]
    candidates = candidates or [list(model.propose(document.text).candidates) for document in documents]
    cuts = [model.cut_probabilities(one.text, own) for one, own in zip(documents, candidates, strict=True)]
    squares = [model.pair_probabilities(document.labellings[0].annotation) for document in documents]
    pairs = [square[np.triu_indices(len(square), 1)].ravel() for square in squares]
    found = {"cuts": cuts, "pairs": pairs}
    return {"candidates": candidates} | {
        name: np.concatenate(own).astype(float).round(3).tolist() for name, own in found.items()
    }

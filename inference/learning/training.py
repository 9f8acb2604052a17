"""Training a model from nothing, and adapting one to a team's documents."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

from inference.corpus import Document
from inference.errors import InputError
from inference.learning.adaptation import correct
from inference.learning.examples import examples_of, labelled, text_fingerprint
from inference.learning.model import Model
from inference.learning.recipes import RECIPES, TRAINABLE
from inference.learning.scorer import Progress, Scorer, no_progress, part_of
from inference.text.analysis import analyse


def train(documents: Iterable[Document], recipe: str = "default", progress: Progress = no_progress) -> Model:
    """Learn from gold labellings, or from submitted ones where there is no gold; never from proposals or drafts.

    `progress(share, message)` is called now and then, with a share from 0 to 1.
    """
    if recipe not in TRAINABLE:
        raise InputError(f"unknown recipe {recipe!r}; choose from {', '.join(TRAINABLE)}")
    usable, recipe = labelled(documents), TRAINABLE[recipe]
    progress(0, "Reading the documents")
    cutting, ordering = examples_of(usable)
    if not cutting or not ordering:
        raise InputError(f"no document has an annotation that {'orders' if cutting else 'cuts'} two or more segments")
    segmenter = RECIPES[recipe].segmenter.fit(cutting, part_of(progress, 0.15, 0.5))
    orderer = RECIPES[recipe].orderer.fit(ordering, part_of(progress, 0.5, 1))
    progress(1, "Done")
    return _model({"recipe": recipe, "documents": len(usable), "texts": []}, usable, segmenter, orderer)


def adapt(base_model: Model, documents: Iterable[Document], progress: Progress = no_progress) -> Model:
    """A new model that corrects `base_model` where the documents show it wrong. Its own texts are not needed.

    A layer that no labelling decides stays as it was.
    """
    usable = labelled(documents)
    progress(0, "Reading the documents")
    cutting, ordering = examples_of(usable)
    segmenter = correct(base_model.segmenter, base_model.cut_evidence, cutting, part_of(progress, 0.15, 0.5))
    orderer = correct(base_model.orderer, base_model.pair_evidence, ordering, part_of(progress, 0.5, 1))
    progress(1, "Done")
    card = base_model.card | {"base": base_model.name, "documents": len(usable)}
    return _model(card, usable, segmenter, orderer)


def _model(card: dict[str, Any], documents: Sequence[Document], segmenter: Scorer, orderer: Scorer) -> Model:
    digest = hashlib.sha256()
    for scorer in (segmenter, orderer):
        digest.update(scorer.weights.tobytes() + scorer.trees.leaves.tobytes())
    name = f"{'adapted' if 'base' in card else card['recipe'].split('-')[0]}-{digest.hexdigest()[:8]}"
    texts = sorted({*card["texts"], *(text_fingerprint(document.text) for document in documents)})
    english_only = card.get("english_only", True) and _nearly_all_english(documents)
    described = {"name": name, "texts": texts, "english_only": english_only}
    return Model({"name": "", **card} | described, segmenter, orderer)


def _nearly_all_english(documents: Sequence[Document]) -> bool:
    sample = documents[:: len(documents) // 100 + 1]
    return sum(analyse(document.text[:2000]).is_english for document in sample) >= 0.8 * len(sample)

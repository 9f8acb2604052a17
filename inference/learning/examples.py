"""What a corpus teaches: which labellings count, and the labels that they give to candidates and pairs."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inference.corpus import Document, Layers, Status
from inference.errors import InputError
from inference.graph.annotation import Annotation
from inference.graph.matrices import relation_codes
from inference.learning.passages import passages
from inference.text.analysis import AnalysedText, analyse
from inference.text.clauses import find_candidates
from inference.text.tokens import plain


class Example(NamedTuple):
    """For the segmenter, `offsets` are candidates and `labels` says which are cuts. For the orderer, `offsets` are
    cuts and `labels[i, j]` indexes `RELATIONS`. Examples from one document share a `group`, and so a fold."""

    analysed: AnalysedText
    offsets: Sequence[int]
    labels: np.ndarray
    group: int

    @property
    def item_labels(self) -> np.ndarray:
        """One label per candidate, or per pair i < j."""
        return self.labels if self.labels.ndim == 1 else self.labels[np.triu_indices(len(self.labels), 1)]


def references(document: Document, layer: Layers) -> list[Annotation]:
    """The annotations to trust for segments or for order: gold if there is any, and otherwise submitted work."""
    decided = [labelling for labelling in document.labellings if labelling.origin.layers in (layer, Layers.BOTH)]
    gold = [labelling.annotation for labelling in decided if labelling.status == Status.GOLD]
    return gold or [labelling.annotation for labelling in decided if labelling.status == Status.SUBMITTED]


def is_labelled(document: Document) -> bool:
    return bool(references(document, Layers.SEGMENTS) or references(document, Layers.ORDER))


def labelled(documents: Iterable[Document]) -> list[Document]:
    if usable := list(filter(is_labelled, documents)):
        return usable
    raise InputError("no document has a gold or submitted annotation")


def trusting_proposal(document: Document) -> Document:
    """Where nobody has annotated it, its last proposal counts as submitted: so a large model teaches a small one."""
    proposals = [labelling for labelling in document.labellings if labelling.status == Status.PROPOSAL]
    if is_labelled(document) or not proposals:
        return document
    return replace(document, labellings=(replace(proposals[-1], status=Status.SUBMITTED),))


def examples_of(documents: Iterable[Document]) -> tuple[list[Example], list[Example]]:
    """The segmenter's examples and the orderer's."""
    cutting, ordering = [], []
    for group, document in enumerate(documents):
        for annotation in references(document, Layers.SEGMENTS):
            if candidates := find_candidates(document.text):
                labels = np.isin(candidates, annotation.cuts).astype(np.uint8)
                cutting.append(Example(analyse(document.text), candidates, labels, group))
        for annotation in references(document, Layers.ORDER):
            codes = relation_codes(annotation.order)
            for segments, text, cuts, _ in passages(annotation):
                ordering.append(Example(analyse(text), cuts, codes[segments, segments].copy(), group))
    return cutting, ordering


def text_fingerprint(text: str) -> str:
    """A short hash that tells whether a model was trained on a text, whatever its spacing and quotes."""
    return hashlib.sha256("".join(plain(text).split()).encode()).hexdigest()[:12]

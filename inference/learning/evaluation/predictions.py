"""Scoring annotations that were made elsewhere. It needs no model and no database."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from inference.corpus import Document
from inference.errors import InputError
from inference.learning.evaluation.scoring import Attempt, count, figures, summary
from inference.learning.examples import labelled


def evaluate(reference: Iterable[Document], predictions: Iterable[Document]) -> dict[str, Any]:
    """Score the last annotation of each predicted document against the reference document with its id.

    The result has the figures by name, their 95% `intervals`, and the same figures `by_document`.
    Raises `InputError` if a reference document has no prediction, or one for another text.
    """
    truths, predicted = labelled(reference), list(predictions)
    _check_ids(truths, "reference")
    _check_ids(predicted, "predictions")
    by_id = {document.id: document for document in predicted if document.labellings}
    if missing := [repr(truth.id) for truth in truths if truth.id not in by_id]:
        some = ", ".join(missing[:5])
        raise InputError(f"the predictions have no annotation for {len(missing):,} of the documents, such as {some}")
    for truth in truths:
        if by_id[truth.id].text != truth.text:
            raise InputError(f"document {truth.id!r} has another text in the predictions than in the reference")
    annotations = (by_id[truth.id].labellings[-1].annotation for truth in truths)
    counts = [count(truth, Attempt(own, own)) for truth, own in zip(truths, annotations, strict=True)]
    cut_alike = sum(figures([own])["boundary_errors"] == 0 for own in counts)
    return {"documents": len(truths), "cut_alike": cut_alike, **summary([truth.id for truth in truths], counts)}


def _check_ids(documents: Sequence[Document], side: str) -> None:
    for name, times in Counter(document.id for document in documents).items():
        if times > 1:
            raise InputError(f"{times} documents in the {side} have the id {name!r}")

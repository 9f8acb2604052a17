"""Proposals for many documents, on all cores."""

import multiprocessing
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

from inference.corpus import Document, Labelling, Origin, Status
from inference.errors import InputError
from inference.graph.annotation import Annotation
from inference.graph.draft import Draft
from inference.learning.model import Model
from inference.proposing.proposer import Proposal

ANNOTATOR = "model"
# About as much text as is proposed in the time that a worker takes to start.
CHARACTERS_PER_WORKER = 20_000

_worker_model: Model


def with_proposals(
    model: Model,
    documents: Sequence[Document],
    *,
    keep_segments: bool = False,
    decoder: str = "ilp",
    workers: int | None = None,
    day_first: bool = False,
) -> Iterator[tuple[Document, bool]]:
    """Each document in turn, with a proposal as its last labelling, and whether its graph is known to be optimal.

    With `keep_segments`, the proposal orders the segments of the document's first labelling.
    A document's `date` anchors its times, and with `day_first`, 6/9 is in September.
    """
    if keep_segments:
        require_segments(documents)
    workers = min(workers or usable_cores(), sum(len(document.text) for document in documents) // CHARACTERS_PER_WORKER)
    if min(workers, len(documents)) < 2:
        yield from (
            _labelled(model, document, _propose(model, keep_segments, decoder, day_first, document))
            for document in documents
        )
        return
    # Forking is not safe once the solver has started threads.
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker, (model,)) as pool:
        proposals = pool.map(partial(_propose_in_worker, keep_segments, decoder, day_first), documents, chunksize=2)
        yield from map(partial(_labelled, model), documents, proposals)


def with_proposal(document: Document, annotation: Annotation, model_name: str) -> Document:
    """The document with this as its last labelling, in place of an earlier one from `predict`."""
    labelling = Labelling(ANNOTATOR, annotation, Status.PROPOSAL, Origin(model=model_name))
    others = [old for old in document.labellings if (old.annotator, old.status) != (ANNOTATOR, Status.PROPOSAL)]
    return replace(document, labellings=(*others, labelling))


def require_segments(documents: Sequence[Document]) -> None:
    for document in documents:
        if not document.labellings:
            raise InputError(f"document {document.id!r} has no annotation whose segments could be kept")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _propose(model: Model, keep_segments: bool, decoder: str, day_first: bool, document: Document) -> Proposal:
    draft = Draft(document.labellings[0].annotation) if keep_segments else None
    # Nobody is waiting at a screen, so the decoder has its own, longer time limit.
    propose = partial(model.propose, decoder=decoder, time_limit=None, written=document.date, day_first=day_first)
    return propose(document.text, candidates=document.candidates, draft=draft, keep_segments=keep_segments)


def _labelled(model: Model, document: Document, proposal: Proposal) -> tuple[Document, bool]:
    return with_proposal(document, proposal.annotation, model.name), proposal.optimal


def _start_worker(model: Model) -> None:
    global _worker_model
    _worker_model = model


def _propose_in_worker(keep_segments: bool, decoder: str, day_first: bool, document: Document) -> Proposal:
    return _propose(_worker_model, keep_segments, decoder, day_first, document)

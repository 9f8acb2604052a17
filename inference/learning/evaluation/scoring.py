"""The one scoring loop: a model, a file of predictions or a person, against gold or submitted annotations.

The leading figure is corrections a document: the cuts to add or remove, plus the segments to move.
"""

from collections.abc import Iterable, Sequence
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from inference.corpus import Document, Layers
from inference.graph.annotation import Annotation
from inference.graph.draft import Draft
from inference.graph.matrices import FORWARD, relation_codes
from inference.learning.evaluation import measures, moves
from inference.learning.evaluation.measures import Figures, percent
from inference.learning.evaluation.time_measures import time_counts
from inference.learning.examples import is_labelled, references
from inference.proposing.proposer import Proposer

RESAMPLES = 1_000
_SQUARE = (len(measures.CLASSES), len(measures.CLASSES))


class Counts(NamedTuple):
    """What one document adds to the figures, or what many do together."""

    # Shared cuts, proposed cuts, reference cuts, documents.
    cuts: np.ndarray = np.zeros(4)
    # Moves and documents, however they are cut.
    moves: np.ndarray = np.zeros(2)
    # Where both have the same segments, and few enough for an exact count: moves, those of a plain chain, documents.
    exact_moves: np.ndarray = np.zeros(3)
    pairs: np.ndarray = np.zeros(_SQUARE)
    clauses: np.ndarray = np.zeros(_SQUARE)
    times: np.ndarray = np.zeros(5)


class Attempt(NamedTuple):
    """What is scored. A model cuts the text for `cut`, and orders the reference's own segments for `ordered`.
    Anyone else has one annotation for both."""

    cut: Annotation | None
    ordered: Annotation | None


def attempt_of(proposer: Proposer, document: Document, decoder: str = "ilp") -> Attempt:
    # Nobody is waiting at a screen, so the decoder has its own, longer time limit.
    propose = partial(proposer.propose, document.text, decoder=decoder, time_limit=None, written=document.date)
    cut = propose().annotation
    for reference in references(document, Layers.ORDER)[:1]:
        # The segments alone: what the reference says of order and times must not reach the proposal.
        segments = Draft(Annotation(reference.text, reference.segments, []))
        return Attempt(cut, propose(draft=segments, keep_segments=True).annotation)
    return Attempt(cut, None)


def count(document: Document, attempt: Attempt) -> Counts:
    """Each layer is held against the first gold annotation that decides it, or else the first submitted one."""
    counts = Counts()
    if attempt.cut is not None and (truths := references(document, Layers.SEGMENTS)):
        counts = counts._replace(cuts=np.append(measures.boundary_counts(truths[0].cuts, attempt.cut.cuts), 1))
    if attempt.ordered is None or not (truths := references(document, Layers.ORDER)):
        return counts
    reference, ordered = truths[0], attempt.ordered
    needed = moves.fewest_moves(moves.disagreement(reference, ordered))
    counts = counts._replace(moves=np.array([needed, 1]))
    if len(starts := measures.clause_starts(reference)) > 1:
        both = (measures.clause_codes(one, starts) for one in (reference, attempt.cut or ordered))
        counts = counts._replace(clauses=measures.confusion(*both))
    if reference.cuts != ordered.cuts:
        return counts
    codes = relation_codes(reference.order)
    if len(codes) <= moves.BLOCK:
        counts = counts._replace(exact_moves=np.array([needed, moves.fewest_moves(codes != FORWARD), 1]))
    pairs = measures.confusion(codes, relation_codes(ordered.order))
    return counts._replace(pairs=pairs, times=time_counts(reference, ordered))


def figures(documents: Sequence[Counts]) -> Figures:
    """Corrections, boundary errors and moves are means for a document; the rest are pooled percentages.

    A figure with nothing to count is None.
    """
    totals: list[Any] = [sum(part) for part in zip(Counts(), *documents, strict=True)]
    return _figures(Counts(*totals))


def intervals(documents: Sequence[Counts]) -> dict[str, tuple[float, float] | None]:
    """For each figure, a 95% bootstrap interval over documents; None with fewer than two."""
    if len(documents) < 2:
        return dict.fromkeys(figures(documents))
    draws = _draws(len(documents))
    totals = (np.tensordot(draws, np.array(part), 1) for part in zip(*documents, strict=True))
    samples = [_figures(Counts(*sample)) for sample in zip(*totals, strict=True)]
    return {name: _middle_95([sample[name] for sample in samples]) for name in samples[0]}


def corrections_interval(documents: Sequence[Counts]) -> tuple[float, float] | None:
    """The one of `intervals` that a page shows for many people, without the cost of the others."""
    if len(documents) < 2:
        return None
    totals = _draws(len(documents)) @ np.array([[*own.cuts, *own.moves] for own in documents])
    return _middle_95([_corrections(sample[:4], sample[4:]) for sample in totals.tolist()])


def summary(ids: Sequence[str], documents: Sequence[Counts]) -> dict[str, Any]:
    """The figures by name, their `intervals`, and the same figures `by_document`."""
    rows = [{"id": name, **figures([own])} for name, own in zip(ids, documents, strict=True)]
    return {**figures(documents), "intervals": intervals(documents), "by_document": rows}


def score_model(model: Proposer, documents: Iterable[Document]) -> dict[str, Any]:
    counts = [count(document, attempt_of(model, document)) for document in filter(is_labelled, documents)]
    return {"documents": len(counts), **figures(counts)}


def _figures(total: Counts) -> Figures:
    shared, proposed, wanted, cut_documents = total.cuts
    errors = (proposed + wanted - 2 * shared, cut_documents)
    exact, chain, small_documents = total.exact_moves
    timed, given, right, untimed, extra = total.times
    found = {
        "corrections": _corrections(total.cuts, total.moves),
        "boundary_errors": _mean(*errors),
        "segments_to_move": _mean(*total.moves),
        "moves": _mean(exact, small_documents),
        "moves_baseline": _mean(chain, small_documents),
        **{f"boundary_{name}": value for name, value in measures.boundary_figures(total.cuts[:3]).items()},
        **{f"pair_{name}": value for name, value in measures.relation_figures(total.pairs).items()},
        "pair_baseline": percent(total.pairs[FORWARD].sum(), total.pairs.sum()),
        "clause_accuracy": percent(total.clauses.trace(), total.clauses.sum()),
        "time_recall": percent(right, timed),
        "time_precision": percent(right, given),
        "time_extra": percent(extra, untimed),
    }
    parts = [part for part in (found["boundary_f"], found["pair_accuracy"]) if part is not None]
    return found | {"overall": round(fmean(parts), 2) if parts else None}


def _corrections(cuts: Iterable[float], moved: Iterable[float]) -> float | None:
    shared, proposed, wanted, cut_documents = cuts
    means = [part / whole for part, whole in ((proposed + wanted - 2 * shared, cut_documents), moved) if whole]
    return round(float(sum(means)), 2) if means else None


def _draws(documents: int) -> np.ndarray:
    """How often each resample has each document."""
    return np.random.default_rng(0).multinomial(documents, np.full(documents, 1 / documents), RESAMPLES)


def _mean(part: float, whole: float) -> float | None:
    return round(float(part / whole), 2) if whole else None


def _middle_95(values: Sequence[float | None]) -> tuple[float, float] | None:
    if not (known := [value for value in values if value is not None]):
        return None
    low, high = np.percentile(known, [2.5, 97.5]).round(2).tolist()
    return low, high

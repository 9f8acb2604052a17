"""How fast exact decoding is beside the full program, on the default model's scores for annotated segments.

The long case is the documents end to end, cut off at 150 segments, with every pair scored by the model.
"""

import argparse
import json
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from inference import Annotation, load_model, read_documents
from inference.decoding import METHODS, decode
from inference.decoding.problem import Problem
from inference.graph.order import Order
from inference.learning.scorer import to_probabilities

LONG = 150
REPEATS = 3


class Run(NamedTuple):
    seconds: float
    score: float
    optimal: bool


def timed(scores: np.ndarray, method: str, time_limit: float | None = None) -> Run:
    """The median of a few runs."""
    seconds = []
    for _ in range(REPEATS):
        began = time.perf_counter()
        edges, optimal = decode(scores, method, time_limit=time_limit)
        seconds.append(time.perf_counter() - began)
    return Run(median(seconds), Problem.of(scores, {}).score(Order.from_edges(len(scores), edges)), optimal)


def on_documents(tables: Sequence[np.ndarray]) -> dict[str, Any]:
    runs = {method: [timed(scores, method) for scores in tables] for method in METHODS}
    pairs = list(zip(runs["ilp"], runs["ilp-full"], strict=True))
    return {
        "documents": len(tables),
        "mean_segments": round(float(np.mean([len(scores) for scores in tables])), 1),
        "mean_ms": {
            method: round(1000 * sum(run.seconds for run in own) / len(own), 2) for method, own in runs.items()
        },
        "reach_the_optimum": {
            method: sum(run.score >= full.score - 1e-4 for run, full in zip(own, runs["ilp-full"], strict=True))
            for method, own in runs.items()
        },
        "speedup": round(sum(full.seconds for _, full in pairs) / sum(fast.seconds for fast, _ in pairs)),
        "least_speedup": round(min(full.seconds / fast.seconds for fast, full in pairs)),
    }


def long_scores(annotations: Sequence[Annotation]) -> np.ndarray:
    """Unlike a proposal, which scores a long text by passages, this compares every pair."""
    pieces = [one.segment_text(index) for one in annotations for index in range(len(one.segments))]
    pieces = [pieces[index % len(pieces)] for index in range(LONG)]
    cuts = tuple(np.cumsum([len(piece) + 1 for piece in pieces[:-1]]).tolist())
    model, scores = load_model(), np.zeros((LONG, LONG, 3))
    scores[np.triu_indices(LONG, 1)] = to_probabilities(
        model.orderer.log_odds(model.pair_evidence(" ".join(pieces), cuts))
    )
    return scores


def against_best_first(scores: np.ndarray, time_limit: float | None = None) -> dict[str, Any]:
    run = timed(scores, "ilp", time_limit)
    gain = run.score - timed(scores, "best-first").score
    return {"seconds": round(run.seconds, 3), "optimal": run.optimal, "score_above_best_first": round(gain, 2)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path)
    documents = read_documents(parser.parse_args().corpus)
    annotations = [document.labellings[0].annotation for document in documents if document.labellings]
    if not annotations:
        parser.error("no document has segments to order")
    result = {
        **on_documents([load_model().pair_probabilities(annotation) for annotation in annotations]),
        "150_segments": against_best_first(long_scores(annotations)),
        "150_segments_from_the_end": against_best_first(long_scores(annotations[::-1])),
        "150_segments_of_noise_within_1_s": against_best_first(np.random.default_rng(0).random((LONG, LONG, 3)), 1),
    }
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()

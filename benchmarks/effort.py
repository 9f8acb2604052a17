"""The edits and gestures that a simulated annotator needs to reach each document's first annotation.

It knows the answer, makes no mistakes and takes no time to read: this is a simulation, not people's time.
A second one only answers the review, and is judged by the share of the needed corrections that this makes.
"""

import argparse
import json
import multiprocessing
from collections.abc import Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from benchmarks.simulation.planning import plan
from benchmarks.simulation.reviewing import Reviewed, review, review_summary
from inference import Annotation, Document, InputError, load_model, read_documents
from inference.graph.draft import Draft
from inference.graph.operations import apply
from inference.learning.batch import usable_cores

# Label Studio's actions: a drag for each segment, and three clicks for each edge.
SEGMENT_COST, EDGE_COST = 1, 3

_model = cache(load_model)


class Effort(NamedTuple):
    reached: bool
    cut_edits: int
    edits: int
    gestures: int


def simulate(start: Annotation, reference: Annotation) -> Effort:
    """Carry out the plan as the site would, and see where it ends."""
    draft, cut_edits, actions = Draft(start), 0, plan(start, reference)
    for action in actions:
        before, draft = draft, apply(draft, action.operation)
        cut_edits += draft.annotation.cuts != before.annotation.cuts
    return Effort(draft.annotation == reference, cut_edits, len(actions), sum(action.gestures for action in actions))


def summary(efforts: Sequence[Effort], label_studio: float) -> dict[str, Any]:
    edits, gestures = fmean(one.edits for one in efforts), fmean(one.gestures for one in efforts)
    return {
        "reached": sum(one.reached for one in efforts),
        "edits_per_document": round(edits, 2),
        "of_which_change_cuts": round(fmean(one.cut_edits for one in efforts), 2),
        "gestures_per_document": round(gestures, 2),
        "times_fewer_edits": round(label_studio / edits, 2) if edits else None,
        "times_fewer_gestures": round(label_studio / gestures, 2) if gestures else None,
    }


def correcting(proposals: Sequence[Annotation], references: Sequence[Annotation], pool: Executor) -> dict[str, Any]:
    blanks = [Annotation.from_cuts(reference.text) for reference in references]
    label_studio = fmean(SEGMENT_COST * len(one.segments) + EDGE_COST * len(one.edges) for one in references)
    assisted, blank = (list(pool.map(simulate, starts, references)) for starts in (proposals, blanks))
    return {
        "label_studio_actions_per_document": round(label_studio, 2),
        **summary(assisted, label_studio),
        "from_blank": summary(blank, label_studio),
    }


def propose_and_review(model_path: Path | None, document: Document) -> tuple[Annotation, Reviewed]:
    """In one process, so that the model reads the text once."""
    model = _model(model_path)
    start, candidates, *_ = model.propose(document.text, candidates=document.candidates)
    return start, review(model, start, candidates, document.labellings[0].annotation)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path)
    parser.add_argument("--model", type=Path, help="default: the model that comes with the library")
    parser.add_argument("--review-only", action="store_true", help="leave out the annotator who corrects everything")
    arguments = parser.parse_args()
    try:
        model, documents = _model(arguments.model), read_documents(arguments.corpus)
    except (InputError, OSError) as error:
        parser.error(str(error))
    documents = [document for document in documents if document.labellings]
    if not documents:
        parser.error("no document has an annotation to reach")
    # Times are not part of either simulation.
    references = [document.labellings[0].annotation.with_times() for document in documents]
    result: dict[str, Any] = {
        "note": "A simulated annotator who knows the answer; not people's time.",
        "model": model.name,
        "documents": len(documents),
    }
    with ProcessPoolExecutor(usable_cores(), multiprocessing.get_context("spawn")) as pool:
        proposals, reviews = zip(*pool.map(partial(propose_and_review, arguments.model), documents), strict=True)
        if not arguments.review_only:
            result |= correcting(proposals, references, pool)
    print(json.dumps(result | {"review_only": review_summary(reviews)}, indent=2))


if __name__ == "__main__":
    main()

"""The edits and gestures that a simulated annotator needs to reach each document's first annotation.

It knows the answer, makes no mistakes and takes no time to read: this is a simulation, not people's time.
Label Studio's actions are reckoned from the same two starts: the proposal, and a blank document.
A second one only answers the review, and is judged by the share of the needed corrections that this makes.
"""

import argparse
import json
import multiprocessing
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from benchmarks.simulation import label_studio
from benchmarks.simulation.planning import plan
from benchmarks.simulation.reviewing import Reviewed, review, review_summary
from inference import Annotation, Document, InputError, Proposer, load_model, read_documents
from inference.graph.draft import Draft
from inference.graph.operations import apply
from inference.learning.batch import usable_cores
from inference.proposing.imported import ImportedProposer
from inference.text.clauses import find_candidates

_model = cache(load_model)


class Effort(NamedTuple):
    reached: bool
    cut_edits: int
    edits: int
    gestures: int


class Measured(NamedTuple):
    """One document. `efforts` holds ours and Label Studio's, by where the annotator starts."""

    efforts: dict[str, tuple[Effort, int]]
    reviewed: Reviewed


def simulate(start: Annotation, reference: Annotation) -> Effort:
    """Carry out the plan as the site would, and see where it ends."""
    draft, cut_edits, actions = Draft(start), 0, plan(start, reference)
    for action in actions:
        before, draft = draft, apply(draft, action.operation)
        cut_edits += draft.annotation.cuts != before.annotation.cuts
    return Effort(draft.annotation == reference, cut_edits, len(actions), sum(action.gestures for action in actions))


def measure(model_path: Path | None, review_only: bool, document: Document, imported: Annotation | None) -> Measured:
    model = _model(model_path)
    proposer: Proposer = ImportedProposer(imported, "imported", model) if imported else model
    candidates = find_candidates(document.text) if document.candidates is None else document.candidates
    # Times are not part of either simulation.
    start = (imported or model.propose(document.text, candidates=candidates).annotation).with_times()
    reference = document.labellings[0].annotation.with_times()
    efforts = {}
    if not review_only:
        efforts["from_proposal"] = simulate(start, reference), label_studio.from_proposal(start, reference)
        efforts["from_blank"] = (
            simulate(Annotation.from_cuts(document.text), reference),
            label_studio.from_blank(reference),
        )
    return Measured(efforts, review(proposer, start, candidates, reference))


def summary(measured: Sequence[Measured]) -> dict[str, Any]:
    return {
        "documents": len(measured),
        **{start: _effort_summary([one.efforts[start] for one in measured]) for start in measured[0].efforts},
        "review_only": review_summary([one.reviewed for one in measured]),
    }


def _effort_summary(efforts: Sequence[tuple[Effort, int]]) -> dict[str, Any]:
    ours, theirs = [effort for effort, _ in efforts], fmean(actions for _, actions in efforts)
    gestures = fmean(one.gestures for one in ours)
    return {
        "reached": sum(one.reached for one in ours),
        "edits_per_document": round(fmean(one.edits for one in ours), 2),
        "of_which_change_cuts": round(fmean(one.cut_edits for one in ours), 2),
        "gestures_per_document": round(gestures, 2),
        "label_studio_gestures_per_document": round(theirs, 2),
        "times_fewer_gestures": round(theirs / gestures, 2) if gestures else None,
    }


def _annotated(path: Path) -> list[Document]:
    if documents := [document for document in read_documents(path) if document.labellings]:
        return documents
    raise InputError(f"{path}: no document has an annotation")


def _imported(path: Path, documents: Sequence[Document]) -> Sequence[Annotation]:
    by_text = {document.text: document.labellings[-1].annotation for document in _annotated(path)}
    if missing := [document.id for document in documents if document.text not in by_text]:
        raise InputError(f"{path} has no proposal for the document {missing[0]!r}")
    return [by_text[document.text] for document in documents]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path)
    parser.add_argument("--model", type=Path, help="default: the model that comes with the library")
    parser.add_argument("--proposals", type=Path, help="start from each document's last annotation in this file")
    parser.add_argument("--review-only", action="store_true", help="leave out the annotator who corrects everything")
    arguments = parser.parse_args()
    try:
        model, corpora = _model(arguments.model), {path: _annotated(path) for path in arguments.corpus}
        documents = [document for corpus in corpora.values() for document in corpus]
        imported = _imported(arguments.proposals, documents) if arguments.proposals else [None] * len(documents)
    except (InputError, OSError) as error:
        parser.error(str(error))
    with ProcessPoolExecutor(usable_cores(), multiprocessing.get_context("spawn")) as pool:
        measured = list(pool.map(partial(measure, arguments.model, arguments.review_only), documents, imported))
    result = {"note": "A simulated annotator who knows the answer; not people's time.", "model": model.name}
    in_turn = iter(measured)
    by_file = {str(path): summary(list(islice(in_turn, len(corpus)))) for path, corpus in corpora.items()}
    print(json.dumps(result | summary(measured) | ({"by_file": by_file} if len(by_file) > 1 else {}), indent=2))


if __name__ == "__main__":
    main()

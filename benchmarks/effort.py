"""The edits and gestures that a simulated annotator needs to reach each document's first annotation.

It knows the answer, makes no mistakes and takes no time to read: this is a simulation, not people's time.
"""

import argparse
import json
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from benchmarks.simulation.planning import plan
from inference import Annotation, InputError, load_model, read_documents
from inference.graph.draft import Draft
from inference.graph.operations import apply

# Label Studio's actions: a drag for each segment, and three clicks for each edge.
SEGMENT_COST, EDGE_COST = 1, 3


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path)
    parser.add_argument("--model", type=Path, help="default: the model that comes with the library")
    arguments = parser.parse_args()
    try:
        model, documents = load_model(arguments.model), read_documents(arguments.corpus)
    except (InputError, OSError) as error:
        parser.error(str(error))
    references = [document.labellings[0].annotation for document in documents if document.labellings]
    if not references:
        parser.error("no document has an annotation to reach")
    proposals = [model.propose(reference.text).annotation for reference in references]
    blanks = [Annotation.from_cuts(reference.text) for reference in references]
    label_studio = fmean(SEGMENT_COST * len(one.segments) + EDGE_COST * len(one.edges) for one in references)
    with ProcessPoolExecutor() as pool:
        assisted, blank = (list(pool.map(simulate, starts, references)) for starts in (proposals, blanks))
    result = {
        "note": "A simulated annotator who knows the answer; not people's time.",
        "model": model.name,
        "documents": len(references),
        "label_studio_actions_per_document": round(label_studio, 2),
        **summary(assisted, label_studio),
        "from_blank": summary(blank, label_studio),
    }
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()

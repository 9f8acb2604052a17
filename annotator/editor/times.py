"""The editor's part in times: what it shows of them, and who may change them. A project with times off gets none."""

from typing import TYPE_CHECKING, Any

from annotator.learning import proposals
from annotator.models import Annotation
from inference.corpus import Layers
from inference.errors import InputError
from inference.graph import time_edits
from inference.graph.annotation import Annotation as Graph
from inference.graph.chronology import central_date, contradictions, time_order
from inference.graph.draft import Draft
from inference.graph.operations import Operation
from inference.graph.questions import Question
from inference.graph.time_wording import describe, describe_both_ways
from inference.graph.times import Time
from inference.graph.typed_times import TimeContext, read_time

if TYPE_CHECKING:
    from inference.proposing.proposer import Proposer

_OPERATIONS = ("time", "central", "order_by_times")
_MOST_CONTRADICTIONS = 100


def are_on(annotation: Annotation) -> bool:
    """Times belong with the order, so a task of cutting alone has none."""
    return annotation.project.times and annotation.layers != Layers.SEGMENTS


def require_on(annotation: Annotation) -> None:
    if not annotation.project.times:
        raise InputError("This project does not annotate times. A manager can turn them on in its settings.")
    if not are_on(annotation):
        raise InputError("This task is to cut the text; times are given once the segments are settled.")


def state_of(graph: Graph) -> dict[str, Any]:
    by_time = time_order(graph).later if any(graph.times) else ()
    return {
        "central": graph.central,
        "segments": [
            _shown(graph, index, time) if time or index == graph.central else None
            for index, time in enumerate(graph.times)
        ],
        "contradictions": list(contradictions(graph))[:_MOST_CONTRADICTIONS],
        "undrawn": sum((timed & ~drawn).bit_count() for timed, drawn in zip(by_time, graph.order.later, strict=False)),
    }


def interpret(annotation: Annotation, graph: Graph, *, segment: int, typed: str) -> dict[str, Any]:
    """What a typed time would be stored as, for the segment that holds the offset `segment`."""
    require_on(annotation)
    index = graph.index_at(segment)
    time = read_time(typed, TimeContext(graph, index, annotation.document.written, annotation.project.day_first))
    timed = time_edits.set_time(graph, index, time)
    others = sorted({other for pair in contradictions(timed) if index in pair for other in pair} - {index})
    return _shown(timed, index, time) | {"contradicts": others}


def doubts(annotation: Annotation, proposer: "Proposer") -> list[Question]:
    """An imported proposal has no confidences, so there the model is asked what it objects to."""
    from inference.proposing.imported import ImportedProposer
    from inference.review.time_doubts import time_doubts

    is_imported = isinstance(proposer, ImportedProposer)
    asked = proposer.second_opinion(Layers.SEGMENTS) if is_imported else proposer
    if asked is None or not asked.knows_language(annotation.document.text):
        return []
    calendar = proposals.calendar_of(annotation.document)
    return list(time_doubts(asked, annotation.draft, only_objections=is_imported, **calendar))


def checked(annotation: Annotation, steps: list[Operation], before: Draft, after: Draft) -> Draft:
    """Refuse an operation on times where they are off, and after a cut let each time follow its words."""
    if any(step["type"] in _OPERATIONS for step in steps):
        require_on(annotation)
        return after
    if any(step["type"] == "split" for step in steps):
        return time_edits.follow_words(before, after, _says_when)
    return after


def _says_when(words: str) -> bool:
    from inference.text.times.expressions import time_expressions

    return bool(time_expressions(words))


def _shown(graph: Graph, index: int, time: Time | None) -> dict[str, Any]:
    return {
        "time": time and str(time),
        "words": describe(time) if time else "",
        "in_full": describe_both_ways(time, central_date(graph), central=index == graph.central),
    }

"""What an operation would make of an annotation, within what its author was asked to decide. Nothing is written."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from annotator.editor import times
from annotator.learning import proposals, proposers
from annotator.models import Annotation, Kind
from inference.corpus import Layers
from inference.errors import CycleError, InputError
from inference.graph import operations
from inference.graph.draft import Draft
from inference.graph.operations import Operation
from inference.graph.order import Order, members

# In a segments task, the other operations would state an order.
_SEGMENT_OPERATIONS = ("split", "merge", "confirm", "check", "release", "note", "propose")


class CycleRefusal(InputError):
    """A refused edge, with the path that forbids it (start offsets) and the move that would give the order wanted."""

    def __init__(self, cycle: CycleError, draft: Draft, steps: list[Operation]) -> None:
        super().__init__(str(cycle))
        path = [draft.annotation.segments[index].start for index in cycle.path]
        # Edges drawn from several segments at once are repaired as one move.
        edges = (step for step in steps if isinstance(step, Mapping) and step.get("type") == "connect")
        drawn = [path[-1], *(edge.get("earlier") for edge in edges if edge.get("later") == path[0])]
        moved = [start for start, _ in draft.annotation.segments if start in drawn and start != path[0]]
        repair = {"type": "move", "segments": moved, "placement": "before", "anchor": path[0]}
        self.details = {"path": path, "repair": repair}


def is_assisted(annotation: Annotation) -> bool:
    """Whether the model may help.

    Work recorded as unassisted stays so, or a study's comparison would be spoilt. In an adjudication, what is not
    pinned is still people's decision.
    """
    if annotation.kind == Kind.GOLD:
        return False
    return annotation.document.gets_proposals if annotation.assisted is None else annotation.assisted


def begun_draft(annotation: Annotation) -> Draft:
    if annotation.snapshot is None:
        raise InputError("This annotation has not been begun.")
    return annotation.draft


def next_draft(annotation: Annotation, operation: Operation) -> Draft:
    before = begun_draft(annotation)
    if operation.get("type") == "propose":
        after = _propose_again(annotation, before)
    else:
        try:
            is_answer = operation.get("answer") is True
            after = _answer(annotation, before, operation) if is_answer else operations.apply(before, operation)
        except CycleError as cycle:
            raise _find_cycle(before, _steps_of(operation)) or cycle from None
    after = times.checked(annotation, _steps_of(operation), before, after)
    if annotation.layers == Layers.ORDER and after.annotation.segments != before.annotation.segments:
        raise InputError("The segments of this document are settled; only their order can be changed.")
    if annotation.layers == Layers.SEGMENTS:
        if any(step["type"] not in _SEGMENT_OPERATIONS for step in _steps_of(operation)):
            raise InputError("This task is to cut the text; the segments are ordered once they are settled.")
        return replace(after, annotation=after.annotation.with_edges(()))
    return after


def preview(annotation: Annotation, operation: Operation) -> dict[str, Any]:
    """The edges that a change of order would leave, and the orderings that it would gain and lose."""
    before = begun_draft(annotation).annotation
    after = None if operation.get("type") == "propose" else next_draft(annotation, operation).annotation
    if after is None or after.segments != before.segments:
        raise InputError("Only a change of order can be previewed.")
    return {
        "edges": after.edges,
        "gained": _only_in(after.order, before.order),
        "lost": _only_in(before.order, after.order),
    }


def _steps_of(operation: Operation) -> list[Operation]:
    return operation["operations"] if operation["type"] == "group" else [operation]


def _find_cycle(draft: Draft, steps: list[Operation]) -> CycleRefusal | None:
    """Go through the steps again, since a cycle's path counts by the segments that the failing step met."""
    for step in steps:
        try:
            draft = operations.apply(draft, step)
        except CycleError as cycle:
            return CycleRefusal(cycle, draft, steps)
    return None


def _only_in(order: Order, other: Order) -> dict[str, Any]:
    rows = [ours & ~theirs for ours, theirs in zip(order.later, other.later, strict=True)]
    later = 0
    for row in rows:
        later |= row
    return {
        "pairs": sum(row.bit_count() for row in rows),
        "earlier": [index for index, row in enumerate(rows) if row],
        "later": list(members(later)),
    }


def _answer(annotation: Annotation, draft: Draft, operation: Operation) -> Draft:
    from inference.review.answers import give_answer

    proposer = None
    if is_assisted(annotation) and annotation.layers != Layers.SEGMENTS:
        # The answer stands even if the model cannot draw its consequences.
        with suppress(InputError):
            proposer = proposers.proposer_for(annotation)
    return give_answer(proposer, draft, operation)


def _propose_again(annotation: Annotation, draft: Draft) -> Draft:
    if not is_assisted(annotation):
        raise InputError("This annotation is made without the model's proposals.")
    document = annotation.document
    proposal = proposers.proposer_for(annotation).propose(
        document.text,
        candidates=proposals.candidates_of(document),
        draft=draft,
        keep_segments=annotation.layers == Layers.ORDER,
        times=times.are_on(annotation),
        **proposals.calendar_of(document),
    )
    return replace(draft, annotation=proposal.annotation)

"""Choosing a short sequence of actions, by beam search."""

from typing import NamedTuple

from benchmarks.simulation.actions import Action, Reordering, recutting
from inference.graph.annotation import Annotation
from inference.graph.draft import Draft
from inference.graph.operations import apply

BEAM = 6


class _State(NamedTuple):
    annotation: Annotation
    actions: tuple[Action, ...]
    # Edits and gestures weigh the same.
    cost: int


def plan(start: Annotation, target: Annotation) -> list[Action]:
    """Put the cuts right, and then the order."""
    draft, cutting = Draft(start), recutting(start, target)
    for action in cutting:
        draft = apply(draft, action.operation)
    return [*cutting, *_order(draft.annotation, Reordering(target))]


def _order(start: Annotation, goal: Reordering) -> tuple[Action, ...]:
    """Each step must leave fewer orderings wrong. Unordering a wrong edge or drawing a missing one always does."""
    best: _State | None = None
    beam = [_State(start, (), 0)]
    while beam:
        found: dict[Annotation, _State] = {}
        for state in beam:
            if state.annotation == goal.target:
                best = state if best is None or state.cost < best.cost else best
                continue
            wrong = _wrong_orderings(state.annotation, goal)
            for action in goal.actions(state.annotation):
                cost = state.cost + 1 + action.gestures
                if best and cost >= best.cost:
                    continue
                result = apply(Draft(state.annotation), action.operation).annotation
                if _wrong_orderings(result, goal) < wrong and (result not in found or cost < found[result].cost):
                    found[result] = _State(result, (*state.actions, action), cost)
        beam = sorted(found.values(), key=lambda state: state.cost + _work_left(state.annotation, goal))[:BEAM]
    return best.actions if best else ()


def _wrong_orderings(current: Annotation, goal: Reordering) -> int:
    return sum((have ^ want).bit_count() for have, want in zip(current.order.later, goal.later, strict=True))


def _work_left(current: Annotation, goal: Reordering) -> float:
    """A guess, from the segments that must move, and the edges and orderings that are wrong."""
    wrong, movers = goal.differences(current), 0
    while any(wrong):
        worst = max(range(goal.size), key=lambda segment: wrong[segment].bit_count())
        wrong = [0 if segment == worst else others & ~(1 << worst) for segment, others in enumerate(wrong)]
        movers += 1
    edges = len(set(current.edges) ^ set(goal.target.edges))
    return movers + edges / 2 + _wrong_orderings(current, goal) / 50

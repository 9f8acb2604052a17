"""Questions about where a doubtful segment, or a run that moves together, belongs."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inference.graph.annotation import Annotation
from inference.graph.draft import Draft
from inference.graph.matrices import relation_codes
from inference.graph.order import bit_set, members
from inference.graph.questions import Choice, Question
from inference.proposing.conditioning import Chances, condition, row_of
from inference.proposing.proposer import compared
from inference.review.places import Place, Places
from inference.review.wording import listed, nearest, quoted, shown_edges

# A run is asked about when the proposer gives at least this chance that it belongs elsewhere.
DOUBTFUL = 0.4
# A segment is looked at only if one of its pairs has at least this chance of being wrong.
UNSURE = 0.15
# The second other place is offered only with at least this chance.
WORTH_OFFERING = 0.03
# How far a placed segment's pairs are taken as right when another segment is in question. Its author saw it among
# the others as they then stood, and any of those may still be misplaced.
TRUST = 0.5
LONGEST_RUN = 8
# These bound the work on a long document: the segments looked at, and those that each is compared with.
MAX_SUSPECTS = 40
MAX_OTHERS = 100


class _Doubt(NamedTuple):
    run: range
    # The chance that the run belongs elsewhere.
    chance: float
    # Its present place, and then the likeliest others.
    places: list[Place]
    is_objection: bool

    @property
    def crossed(self) -> int:
        """The segments that it would stand differently to at the likeliest other place."""
        return self.places[0].differences(self.places[1])

    @property
    def rank(self) -> float:
        return self.chance * math.sqrt(len(self.run))


def placement_questions(draft: Draft, chances: Chances, *, only_objections: bool = False) -> Iterator[Question]:
    """Heaviest first, each weighing less than 1. `chances` are a proposer's pair probabilities, and are changed.

    With `only_objections`, a run is asked about only if some other place is likelier than its own.
    """
    annotation, pins = draft.annotation, draft.pins
    known, drawn = compared(chances), relation_codes(annotation.order)
    placed = {annotation.index_at(start) for start in pins.placed}
    condition(chances, known, drawn, placed, TRUST)
    known |= known.T
    places = Places(annotation.order, pins.fixed_relations(annotation))
    suspects = _suspects(chances, known, drawn, placed.union(range(pins.checked_segments(annotation))))
    logs = {segment: np.log(row_of(chances, segment).clip(1e-3)) for segment in suspects}
    doubts = (_doubt(run, places, logs, known) for run in _runs(suspects))
    asked: list[_Doubt] = []
    # On a tie, the later run: a reader places each segment against those read before it.
    for doubt in sorted(filter(None, doubts), key=lambda doubt: (-round(doubt.rank, 4), -doubt.run[0])):
        if (doubt.is_objection or not only_objections) and not any(_settles(earlier, doubt) for earlier in asked):
            asked.append(doubt)
            yield _question(annotation, places, doubt)


def _suspects(chances: Chances, known: NDArray[np.bool_], drawn: NDArray[np.uint8], settled: set[int]) -> set[int]:
    """The segments with the most doubt on their pairs."""
    first, second = np.nonzero(np.triu(known))
    doubt = 1 - chances[first, second, drawn[first, second]]
    doubt[doubt < UNSURE] = 0
    totals = np.bincount(first, doubt, len(chances)) + np.bincount(second, doubt, len(chances))
    totals[list(settled)] = 0
    return {int(segment) for segment in np.argsort(-totals, kind="stable")[:MAX_SUSPECTS] if totals[segment]}


def _runs(suspects: set[int]) -> Iterator[range]:
    for first in sorted(suspects):
        for last in range(first, first + LONGEST_RUN):
            if last not in suspects:
                break
            yield range(first, last + 1)


def _doubt(run: range, places: Places, logs: dict[int, Chances], known: NDArray[np.bool_]) -> _Doubt | None:
    now = places.of(run)
    if now is None:
        return None
    # No segment is compared with itself, so this leaves out the run's own.
    others = np.flatnonzero(np.asarray(known[run.start : run.stop].all(axis=0)))
    others = others[np.argsort(np.abs(others - run[0]), kind="stable")[:MAX_OTHERS]]
    evidence = sum((logs[segment] for segment in run[1:]), logs[run[0]])[others] / len(run)
    staying, elsewhere = places.likeliest(run, now, others, evidence)
    if 1 - staying < DOUBTFUL:
        return None
    best = list(islice(elsewhere, 2))
    # A run that passes fewer segments than it has is better asked about as those segments.
    if not best or now.differences(best[0][0]).bit_count() < len(run):
        return None
    offered = [now, best[0][0], *(place for place, chance in best[1:] if chance >= WORTH_OFFERING)]
    return _Doubt(run, 1 - staying, offered, is_objection=best[0][1] > staying)


def _settles(asked: _Doubt, other: _Doubt) -> bool:
    """Whether the answer to one question is also the answer to another: the same segments, or the same pairs."""
    return bool(bit_set(asked.run) & bit_set(other.run)) or not other.crossed & ~bit_set(asked.run)


def _question(annotation: Annotation, places: Places, doubt: _Doubt) -> Question:
    run = doubt.run
    starts = tuple(annotation.segments[segment].start for segment in run)
    choices = tuple(
        _choice(str(number), annotation, places, run, place, current=number == 1)
        for number, place in enumerate(doubt.places, 1)
    )
    subject = (
        f"does {run[0] + 1}" if len(run) == 1 else f"do {run[0] + 1} {'and' if len(run) == 2 else 'to'} {run.stop}"
    )
    return Question(f"Where {subject} belong?", choices, doubt.rank / LONGEST_RUN, starts)


def _choice(key: str, annotation: Annotation, places: Places, run: range, place: Place, *, current: bool) -> Choice:
    def starts(segments: list[int] | range) -> list[int]:
        return [annotation.segments[segment].start for segment in segments]

    after, before = (nearest(side, run[0]) for side in places.neighbours(place))
    label, named = _describe(annotation, places, run, place, after, before)
    operation = {
        "type": "place",
        "segments": starts(run),
        "after": starts(after),
        "before": starts(before),
        "others": starts(named),
        "answer": True,
    }
    firsts = [segment for segment in run if not places.earlier[segment] & bit_set(run)]
    lasts = [segment for segment in run if not places.later[segment] & bit_set(run)]
    return Choice(key, label, operation, current, shown_edges(annotation, after, firsts[0], lasts[-1], before))


def _describe(
    annotation: Annotation, places: Places, run: range, place: Place, after: list[int], before: list[int]
) -> tuple[str, list[int]]:
    """A place in words, and the segments that these quote. An answer pins how the run stands to those, and no more."""
    outside = (1 << len(annotation.segments)) - 1 & ~bit_set(run)
    unordered = nearest(members(outside & ~place.earlier & ~place.later), run[0])
    if not after and before:
        return f"{'Background to' if unordered else 'First of all, before'} {listed(annotation, before)}", before[:1]
    for other in unordered:
        if after and place == (places.earlier[other] & outside, places.later[other] & outside):
            return f"At the same time as {quoted(annotation, other)}", [other]
    if not after:
        return f"Unordered with {listed(annotation, unordered)}", unordered[:1]
    if not before:
        opening = "With nothing later, after" if unordered else "Last of all, after"
        return f"{opening} {listed(annotation, after)}", after[:1]
    return f"After {listed(annotation, after)}, before {listed(annotation, before)}", [after[0], before[0]]

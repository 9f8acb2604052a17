"""Questions about doubtful cuts."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from math import prod
from typing import Any

from inference.graph import operations
from inference.graph.draft import Draft
from inference.graph.questions import Choice, Question
from inference.review.wording import describe_pins

# A question is asked when the proposer gives at least this chance that the draft has its answer wrong.
DOUBTFUL = 0.15
# The two ends of a short clause are asked about together, if each has at least this chance of being wrong.
UNSURE = 0.08
SHORT_CLAUSE_CHARACTERS = 160

# By the number of boundaries: the prompt, and each answer's key, label and cuts.
_QUESTIONS = {
    1: ("Does the time change here?", (("y", "Yes, cut", [True]), ("n", "No cut", [False]))),
    2: (
        "Where does the time change?",
        (
            ("1", "Before the marked words", [True, False]),
            ("2", "After them", [False, True]),
            ("3", "At both", [True, True]),
            ("4", "At neither", [False, False]),
        ),
    ),
}


def doubtful_boundaries(
    draft: Draft, chances: Mapping[int, float], *, only_objections: bool = False
) -> list[tuple[float, tuple[int, ...]]]:
    """The chance of a mistake, and the one or two offsets that it concerns, for all that nobody has settled.

    With `only_objections`, an offset counts only if it is likelier wrong than right.
    """
    annotation, pins = draft.annotation, draft.pins
    cuts, settled = set(annotation.cuts), pins.cuts | pins.joins
    checked = pins.checked_segments(annotation)
    # The boundary under the last checked segment is checked with it.
    frontier = annotation.segments[checked].start if checked < len(annotation.segments) else len(annotation.text)
    doubts = {
        offset: 1 - chance if offset in cuts else chance
        for offset, chance in chances.items()
        if offset not in settled and offset > frontier
    }
    unsure = {offset for offset, doubt in doubts.items() if doubt >= (0.5 if only_objections else UNSURE)}
    found = ((1 - prod(1 - doubts[offset] for offset in group), group) for group in _groups(unsure, cuts | settled))
    return sorted((item for item in found if item[0] >= DOUBTFUL), key=lambda item: -item[0])


def boundary_question(draft: Draft, offsets: tuple[int, ...], weight: float) -> Question:
    prompt, answers = _QUESTIONS[len(offsets)]
    choices = (cutting_choice(draft, key, label, dict(zip(offsets, cuts, strict=True))) for key, label, cuts in answers)
    return Question(prompt, tuple(choices), weight, offset=offsets[0], boundaries=offsets)


def _groups(unsure: set[int], barriers: set[int]) -> Iterator[tuple[int, ...]]:
    """Each unsure offset once: with the next one, if only a short clause lies between them, or else alone."""
    neighbours = [
        (first, second)
        for first, second in pairwise(sorted(unsure | barriers))
        if first in unsure and second in unsure and second - first <= SHORT_CLAUSE_CHARACTERS
    ]
    for pair in sorted(neighbours, key=lambda pair: pair[1] - pair[0]):
        if unsure.issuperset(pair):
            unsure.difference_update(pair)
            yield pair
    yield from ((offset,) for offset in sorted(unsure))


def cutting_choice(draft: Draft, key: str, label: str, wanted: dict[int, bool]) -> Choice:
    """The answer that there is a cut (True) or none at each offset. It says which pins a join would drop."""
    annotation = draft.annotation
    steps: list[dict[str, Any]] = []
    for offset, is_cut in wanted.items():
        was_cut = annotation.segments[annotation.index_at(offset)].start == offset
        steps.append({"type": "confirm" if is_cut == was_cut else "split" if is_cut else "merge", "offset": offset})
    # Cutting first lets a boundary that only shifts keep the words after it apart from those before.
    steps.sort(key=lambda step: step["type"] == "merge")
    operation = (steps[0] if len(steps) == 1 else {"type": "group", "operations": steps}) | {"answer": True}
    cuts = tuple(offset for offset, is_cut in wanted.items() if is_cut)
    choice = Choice(key, label, operation, all(step["type"] == "confirm" for step in steps), cuts=cuts)
    # Only a join can drop a pin, and only one on the segments that it joins.
    joined = {
        annotation.index_at(step["offset"]) - side for step in steps if step["type"] == "merge" for side in (0, 1)
    }
    if joined.isdisjoint(draft.pins.named_segments(annotation)):
        return choice
    releases = describe_pins(annotation, draft.pins - operations.apply(draft, operation).pins)
    return replace(choice, operation=operation | {"release": True}, releases=releases) if releases else choice

"""Fit a text into a model's context: with fewer examples if that is enough, and otherwise a window at a time."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise, takewhile
from typing import NamedTuple

from inference.chat.prompt import Example, clause_starts, clause_texts
from inference.chat.tokens import message_tokens, most_tokens

# The least that is worth a request.
FEWEST_TEXT_TOKENS = 400
# Models lose count in longer lists, whatever their context.
MOST_CLAUSES = 400
# A later window is first shown the opening of the central event, and the clauses just before its own.
CENTRAL_CLAUSES, LEAD_IN_CLAUSES = 3, 12
_PER_LINE = 6


class Window(NamedTuple):
    """The indices of the clauses that one request shows, and of those among them that its answer decides."""

    shown: list[int]
    own: range


class Layout:
    """A text's clauses, and the examples that go with them into `room` tokens and at most `most_clauses` lines."""

    def __init__(
        self, text: str, offsets: Iterable[int], examples: Sequence[Example], room: int, most_clauses: int
    ) -> None:
        self.starts = clause_starts(text, offsets)
        self.clauses = clause_texts(text, self.starts)
        self._most_clauses = min(most_clauses, MOST_CLAUSES)
        whole = sum(map(_cost, self.clauses))
        is_whole = whole <= room and len(self.starts) <= self._most_clauses
        self.examples = _fitting(examples, room - whole if is_whole else room // 2)
        self._room = room - sum(map(_example_cost, self.examples))
        # How much of the room its largest request takes.
        self.tokens = min(room, room - self._room + whole)
        if not is_whole:
            self.starts = _without_long_clauses(text, self.starts, self._room // 8)
            self.clauses = clause_texts(text, self.starts)

    def window(self, first: int, central: int | None) -> Window:
        """The window that decides the clauses from `first` on. `central` is the clause that opens the central event."""
        opening = range(0) if central is None else range(central, min(central + CENTRAL_CLAUSES, first))
        before = range(first - 1, -1, -1)[: min(LEAD_IN_CLAUSES, self._most_clauses // 4)]
        context = {*self._within(opening, self._room // 8), *self._within(before, self._room // 8)}
        left = self._room - sum(_cost(self.clauses[index]) for index in context)
        own = self._within(range(first, len(self.clauses))[: self._most_clauses - len(context)], left)
        return Window(sorted({*context, *own}), own)

    def _within(self, indices: range, room: int) -> range:
        """As many of the first as fit, and at least one."""
        totals = accumulate(_cost(self.clauses[index]) for index in indices)
        return indices[: max(sum(1 for _ in takewhile(lambda total: total <= room, totals)), 1)]


def _cost(clause: str) -> int:
    return most_tokens(clause) + _PER_LINE


def _example_cost(example: Example) -> int:
    return message_tokens(*(message["content"] for message in example.messages))


def _fitting(examples: Sequence[Example], room: int) -> list[Example]:
    kept = []
    for example in examples:
        if (cost := _example_cost(example)) <= room:
            kept.append(example)
            room -= cost
    return kept


def _without_long_clauses(text: str, starts: Sequence[int], longest: int) -> list[int]:
    """Break each clause of more than `longest` tokens, between words if it has any."""
    piece = re.compile(rf"\S.{{0,{longest}}}(?!\S)|\S{{{longest}}}", re.DOTALL)
    breaks = (
        found.start()
        for start, end in pairwise([*starts, len(text)])
        if most_tokens(text[start:end]) > longest
        for found in piece.finditer(text, start, end)
    )
    return sorted({*starts, *breaks})

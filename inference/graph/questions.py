"""A question for the editor's review: a proposer's doubt, or a difference between annotators."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from inference.graph.operations import Operation


class Topic(StrEnum):
    GRAPH = "graph"
    TIME = "time"
    CENTRAL = "central"


@dataclass(frozen=True)
class Choice:
    """An answer. `key` is the lower-case letter or digit that gives it; `current` says that the draft has it so.

    A place comes with the `edges` that would lead to it and from it, and a cutting with its `cuts`, all as offsets.
    `releases` names each pin that the answer would drop.
    """

    key: str
    label: str
    operation: Operation
    current: bool = False
    edges: tuple[tuple[int, int], ...] = ()
    cuts: tuple[int, ...] = ()
    releases: tuple[str, ...] = ()


@dataclass(frozen=True)
class Question:
    """It is about the place of `segments` (start offsets), or about `boundaries`, of which `offset` is the first.
    With another `topic`, it is about a segment's time, or which of `segments` is the central event.

    Questions are worked out afresh after every edit, so each answer must leave a pin that stops it being asked again.
    """

    prompt: str
    choices: tuple[Choice, ...]
    weight: float
    segments: tuple[int, ...] = ()
    offset: int | None = None
    boundaries: tuple[int, ...] = ()
    topic: Topic = Topic.GRAPH


class Review(NamedTuple):
    """The heaviest open questions, heaviest first. With `more`, lighter ones wait for these to be answered."""

    questions: list[Question]
    more: bool = False

"""A question for the editor's review: a model's doubt, or a difference between annotators."""

from dataclasses import dataclass

from inference.graph.operations import Operation


@dataclass(frozen=True)
class Choice:
    """An answer. `key` is the lower-case letter or digit that gives it; `current` says that the draft has it so."""

    key: str
    label: str
    operation: Operation
    current: bool = False


@dataclass(frozen=True)
class Question:
    """The editor highlights `segments` (start offsets) and the boundary at `offset`; the heaviest is asked first.

    Questions are worked out afresh after every edit, so each answer must leave a pin that stops it being asked again.
    """

    prompt: str
    choices: tuple[Choice, ...]
    weight: float
    segments: tuple[int, ...] = ()
    offset: int | None = None

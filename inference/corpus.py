"""A corpus as values: documents, and each person's or model's labelling of them."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from inference.graph.annotation import Annotation
from inference.graph.draft import Note
from inference.graph.pins import Pins
from inference.graph.times import Date


class Status(StrEnum):
    PROPOSAL = "proposal"
    DRAFT = "draft"
    SUBMITTED = "submitted"
    GOLD = "gold"


class Layers(StrEnum):
    """What the annotator was asked to decide. Under the thesis's protocol, segments and order are separate tasks."""

    BOTH = "both"
    SEGMENTS = "segments"
    ORDER = "order"


@dataclass(frozen=True)
class Origin:
    """How an annotation came about."""

    layers: Layers = Layers.BOTH
    # None where nobody recorded it, as with most imported work.
    assisted: bool | None = None
    model: str = ""
    # A fingerprint of the proposal that the work began from: equal ones mean a shared start.
    proposal: str = ""


@dataclass(frozen=True)
class Labelling:
    """An annotation, with who made it and how."""

    annotator: str
    annotation: Annotation
    status: Status = Status.SUBMITTED
    origin: Origin = field(default_factory=Origin)
    pins: Pins = field(default_factory=Pins)
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True)
class Document:
    """A text and its labellings. `candidates` are the offsets where a clause starts, if they have been found.

    `date` is when it was written, and `patient` whom it is about. Files hold those in `meta`, under names that a
    project or a caller chooses.
    """

    id: str
    text: str
    meta: dict[str, Any] = field(default_factory=dict)
    labellings: tuple[Labelling, ...] = ()
    candidates: tuple[int, ...] | None = None
    date: Date | None = field(default=None, compare=False)
    patient: str = field(default="", compare=False)

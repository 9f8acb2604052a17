"""The shape of corpus JSON. These types check what is read, give what is written, and make the JSON Schema."""

import json
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from inference.corpus import Layers, Status
from inference.errors import InputError
from inference.graph.order import Relation

FORMAT = "tdag-corpus"
VERSION = 1

Offset = Annotated[int, Meta(ge=0, description="Unicode code points from the start of the text.")]
Index = Annotated[int, Meta(ge=0, description="A segment's position, from 0.")]
IsoTime = Annotated[
    str,
    Meta(
        description="When a segment starts, in ISO 8601: a local date or date and time, as precise as the text, "
        "or a signed distance from the central event in one unit.",
        examples=["2014", "2014-03", "2014-03-17", "2014-03-17T23:14", "-P3W", "P1.5Y", "PT6H", "P0D"],
    ),
]
Shape = TypeVar("Shape")


class SegmentRecord(Struct, omit_defaults=True):
    """End exclusive, without white space at either end. `text`, if given, must be what the offsets select.

    In place of the offsets, `starts_with` may give the segment's opening words. What we write always has offsets.
    """

    start: Offset | None = None
    end: Offset | None = None
    starts_with: str | None = None
    text: str | None = None
    time: IsoTime | None = None


class OriginRecord(Struct, omit_defaults=True):
    """What the annotator was asked to decide, and whether they began from a model's proposal."""

    layers: Layers = Layers.BOTH
    assisted: bool | None = None
    model: str = ""
    proposal: str = ""


class PinsRecord(Struct):
    """What the annotator stated outright, naming segments by start offset. A null time says that there is none."""

    cuts: list[Offset] = []
    joins: list[Offset] = []
    pairs: list[tuple[Offset, Offset, Relation]] = []
    times: list[tuple[Offset, IsoTime | None]] = []
    central: Offset | None = None
    placed: Annotated[list[Offset], Meta(description="The segments that the annotator put in their place.")] = []
    checked: Annotated[Offset, Meta(description="The last character that was read and accepted.")] | None = None


class NoteRecord(Struct):
    """A remark on the boundary at `offset`, or on the segment that holds it."""

    offset: Offset
    target: Literal["segment", "boundary"]
    text: str


class AuthorshipRecord(Struct, omit_defaults=True):
    """All of an annotation but its segments and edges."""

    annotator: str | None = None
    status: Status = Status.SUBMITTED
    origin: OriginRecord | None = None
    pins: PinsRecord | None = None
    notes: list[NoteRecord] = []


class AnnotationRecord(AuthorshipRecord, kw_only=True):
    """Segments in text order over all but white space, acyclic [earlier, later] edges, and the central event."""

    segments: list[SegmentRecord]
    edges: list[tuple[Index, Index]] | msgspec.UnsetType = msgspec.UNSET
    central: Index | None = None


class DocumentRecord(Struct):
    """A text with an id that is unique in the corpus. `candidates` are the offsets at which a clause starts."""

    id: str | int
    text: str
    meta: dict[str, Any] | None = None
    candidates: list[Offset] | None = None


class _AnnotatedDocument(DocumentRecord):
    __doc__ = DocumentRecord.__doc__
    annotations: list[AnnotationRecord] | None = None


class _Corpus(Struct):
    """Documents cut into temporal segments, with the order in which the segments start."""

    format: Literal["tdag-corpus"]
    version: Literal[1]
    documents: list[_AnnotatedDocument]


def json_schema() -> dict[str, Any]:
    """The JSON Schema of corpus JSON. The file corpus.schema.json beside this module is a copy of it."""
    schema = json.dumps(msgspec.json.schema(_Corpus))
    for old, new in (("_Corpus", "Corpus"), ("_AnnotatedDocument", "Document"), ("Record", "")):
        schema = schema.replace(old, new)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **json.loads(schema)}


def shaped(value: Any, shape: type[Shape]) -> Shape:
    """Check parsed JSON against a type, or say where it differs. R and pandas write 8 as 8.0, which is accepted."""
    try:
        return msgspec.convert(value, shape, strict=False)
    except msgspec.ValidationError as error:
        message = str(error).replace("`$.", "`").replace(" - at ", ", at ")
        raise InputError(message[0].lower() + message[1:300]) from None
    except UnicodeError:
        raise InputError("a key or a value holds half of a surrogate pair") from None

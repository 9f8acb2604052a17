"""The shapes of the editor's requests and replies."""

import json
import re
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotator.models.edits import MAX_KEY_CHARACTERS
from inference.graph.operations import OPERATIONS

MAX_OPERATION_CHARACTERS = 1_000_000
MAX_SECONDS_AT_ONCE = 600
# PostgreSQL's JSON cannot hold NUL or half of a surrogate pair.
_UNSTORABLE = re.compile(r"(?<!\\)(?:\\\\)*\\u0000|[\ud800-\udfff]")


def _integers(help_text: str = "") -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), help_text=help_text)


def _rows(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=_integers(), help_text=help_text)


class OperationRequestSerializer(serializers.Serializer[Any]):
    operation = serializers.DictField(
        help_text=f'Its "type" is one of {", ".join(OPERATIONS)}, propose, undo or redo. '
        "It names segments by their start offsets; docs/annotating.md lists each type's fields."
    )

    def validate_operation(self, operation: dict[str, Any]) -> dict[str, Any]:
        written = json.dumps(operation, ensure_ascii=False)
        if len(written) > MAX_OPERATION_CHARACTERS:
            raise serializers.ValidationError(f"An operation may have {MAX_OPERATION_CHARACTERS:,} characters at most.")
        if _UNSTORABLE.search(written):
            raise serializers.ValidationError("An operation cannot hold NUL or an unpaired surrogate.")
        return operation


class EditRequestSerializer(OperationRequestSerializer):
    id = serializers.CharField(
        max_length=MAX_KEY_CHARACTERS,
        help_text="Your own id for this edit, such as a UUID. The same edit sent again changes nothing; another "
        "operation under the same id gets 409.",
    )
    version = serializers.IntegerField(min_value=0, help_text="The version that the edit was made on.")
    follows = serializers.ListField(
        child=serializers.CharField(max_length=MAX_KEY_CHARACTERS),
        required=False,
        help_text="For a queued edit: the ids of the edits that must have made the last versions, in order.",
    )
    segments = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField(), min_length=2, max_length=2),
        required=False,
        help_text="[start, end] of each segment that the edit is about. If one has been cut or joined, it is refused.",
    )


class ActiveTimeSerializer(serializers.Serializer[Any]):
    seconds = serializers.IntegerField(min_value=0, max_value=MAX_SECONDS_AT_ONCE)


class EditorSegmentSerializer(serializers.Serializer[Any]):
    start = serializers.IntegerField()
    end = serializers.IntegerField()


class EditorPinsSerializer(serializers.Serializer[Any]):
    cuts = _integers("Boundaries that a person set or confirmed.")
    joins = _integers("Offsets where a person said that there is no boundary.")
    pairs = serializers.ListField(child=serializers.ListField(), help_text="[start, later start in the text, relation]")
    placed = serializers.ListField(
        child=serializers.IntegerField(), required=False, help_text="The segments that a person put in their place."
    )
    checked = serializers.IntegerField(required=False, help_text="The last character that a person has checked.")


class EditorNoteSerializer(serializers.Serializer[Any]):
    offset = serializers.IntegerField()
    target = serializers.CharField(help_text='"segment" or "boundary"')
    text = serializers.CharField()


class LayoutSerializer(serializers.Serializer[Any]):
    node_width = serializers.IntegerField()
    node_height = serializers.IntegerField()
    row_height = serializers.IntegerField()
    runs = serializers.ListField(child=_integers(), required=False, help_text="If folded: each node's segments.")
    links = serializers.ListField(child=_integers(), required=False, help_text="If folded: the edges, by index of run.")
    nodes = _rows("The centre of each segment's node or, if folded, each run's, in pixels.")
    edges = serializers.ListField(child=_rows(""), help_text="The points of each edge's cubic Bézier spline.")


class ShownTimeSerializer(serializers.Serializer[Any]):
    time = serializers.CharField(allow_null=True, help_text="As corpus JSON holds it, such as 2014-03-17 or -P3W.")
    words = serializers.CharField(allow_blank=True)
    in_full = serializers.CharField(help_text="With the date or the distance that it comes to.")


@extend_schema_field(ShownTimeSerializer)
class ShownTimeField(serializers.JSONField):
    """A field, because the schema drops `allow_null` from a serializer inside a list."""


class TypedTimeSerializer(serializers.Serializer[Any]):
    segment = serializers.IntegerField(min_value=0, help_text="Its start offset.")
    typed = serializers.CharField(allow_blank=True, help_text="Such as “3 wks before”, “17 Mar 2014” or “day 5”.")


class UnderstoodTimeSerializer(ShownTimeSerializer):
    contradicts = _integers("The segments, by index, whose times the graph would then put on the wrong side of it.")


class EditorTimesSerializer(serializers.Serializer[Any]):
    central = serializers.IntegerField(allow_null=True, help_text="The index of the central event.")
    segments = serializers.ListField(child=ShownTimeField(allow_null=True))
    contradictions = _rows("[earlier, later] in the graph, where the times say the opposite.")
    undrawn = serializers.IntegerField(help_text="How many pairs the times order and the graph does not order so.")


class EditStepSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    type = serializers.CharField()


class EditorStateSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField()
    status = serializers.CharField()
    editable = serializers.BooleanField()
    can_undo = serializers.BooleanField()
    can_redo = serializers.BooleanField()
    undo = EditStepSerializer(allow_null=True, help_text="The edit that an undo would take back.")
    redo = EditStepSerializer(allow_null=True, help_text="The edit that a redo would make again.")
    closed_because = serializers.CharField(allow_blank=True, help_text="Why it takes no edits; empty for a draft.")
    segments = EditorSegmentSerializer(many=True)
    edges = _rows("The reduction: [earlier, later], by index from 0.")
    later = _rows("The closure. For each segment, the later ones as runs of indices: from, up to, from, up to…")
    steps = _rows("The segments that have an edge, in time order. Those in one step are unordered.")
    central = serializers.IntegerField(allow_null=True, help_text="The index of the likely central event.")
    times = EditorTimesSerializer(required=False, help_text="Only where the project annotates times.")
    pins = EditorPinsSerializer()
    notes = EditorNoteSerializer(many=True)
    departures = serializers.ListField(
        child=serializers.ListField(),
        help_text='[index, where it stands compared with where it is told: "before", "after" or "beside"]',
    )
    layout = LayoutSerializer()


class EditorTextSerializer(serializers.Serializer[Any]):
    offsets = _integers("Where each token starts, in code points.")
    tokens = serializers.ListField(child=serializers.CharField(), help_text="Each with the white space after it.")
    candidates = _integers("Where a clause starts.")
    likely = _integers("Those of the candidates where a segment is at all likely to start.")
    direction = serializers.CharField(help_text='"ltr" or "rtl"')
    time_expressions = _rows("[start, end]")


class ChoiceSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    operation = serializers.DictField(help_text="Send it as an edit to give this answer.")
    current = serializers.BooleanField()
    edges = _rows("Of a place: the edges that would lead to it and from it, as start offsets. Four a side at most.")
    cuts = _integers("Which of the question's boundaries it cuts at.")
    releases = serializers.ListField(child=serializers.CharField(), help_text="Each pin that it would drop, in words.")


class QuestionSerializer(serializers.Serializer[Any]):
    prompt = serializers.CharField()
    choices = ChoiceSerializer(many=True)
    weight = serializers.FloatField()
    segments = _integers("The start offsets of the segments concerned.")
    offset = serializers.IntegerField(allow_null=True, help_text="The first boundary concerned.")
    boundaries = _integers("All the boundaries concerned: the two ends of a short clause are one question.")
    topic = serializers.CharField(help_text="graph, for cuts and order; time; or central, for the central event.")


class ReviewSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField()
    questions = QuestionSerializer(many=True)
    fault = serializers.CharField(allow_blank=True, help_text="Why the model could not be asked.")
    notice = serializers.CharField(
        allow_blank=True,
        help_text="That the text is not in the model's language; in an adjudication, what was not compared or changed.",
    )
    more = serializers.BooleanField(help_text="Lighter questions wait for these to be answered.")
    caveat = serializers.CharField(allow_blank=True, help_text="What the review cannot promise once it has ended.")


class OrderingsSerializer(serializers.Serializer[Any]):
    pairs = serializers.IntegerField()
    earlier = _integers("The segments that are the earlier of some such pair.")
    later = _integers("The segments that are the later of some such pair.")


class EditPreviewSerializer(serializers.Serializer[Any]):
    edges = _rows("The reduction after the edit.")
    gained = OrderingsSerializer()
    lost = OrderingsSerializer()

"""The shapes of timelines and patients in the API."""

from typing import Any

from rest_framework import serializers

Serializer = serializers.Serializer[Any]


def _lists(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.ListField(), help_text=help_text)


class ChartRowSerializer(Serializer):
    segment = serializers.IntegerField(help_text="Its index, from 0.")
    when = serializers.CharField(allow_blank=True, help_text="Its time or its bounds, in words.")
    timed = serializers.BooleanField()
    central = serializers.BooleanField()


class AxisSectionSerializer(Serializer):
    marks = _lists("[row, share of the section's length]")
    ticks = _lists("[share of the section's length, label]")


class ChartSerializer(Serializer):
    rows = ChartRowSerializer(many=True, help_text="Earliest first.")
    sections = AxisSectionSerializer(many=True, help_text="The axis is broken between sections.")
    spans = _lists("Runs of untimed rows: [first, last, the row that they follow or null, the one that they precede]")


class TimelineSerializer(ChartSerializer):
    version = serializers.IntegerField(help_text="Of the annotation.")


class TimelineFileQuerySerializer(Serializer):
    untimed = serializers.ChoiceField(["yes", "no"], default="yes", help_text="Whether a figure has untimed segments.")


class PatientQuerySerializer(Serializer):
    search = serializers.CharField(required=False, allow_blank=True, max_length=200, help_text="Part of the id.")


class PatientSerializer(Serializer):
    patient = serializers.CharField()
    document = serializers.IntegerField(help_text="One of their documents, by which their timeline is addressed.")
    notes = serializers.IntegerField()
    first = serializers.CharField(allow_null=True, help_text="The date of the earliest note.")
    last = serializers.CharField(allow_null=True)


class PatientNoteSerializer(Serializer):
    document = serializers.IntegerField(source="document.pk")
    external_id = serializers.CharField(source="document.external_id")
    date = serializers.CharField(source="document.date", allow_blank=True)
    annotation = serializers.IntegerField(source="annotation.pk", allow_null=True, help_text="The one that is used.")


class DatedSegmentSerializer(Serializer):
    document = serializers.IntegerField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    text = serializers.CharField()
    date = serializers.CharField()


class PatientRecordSerializer(Serializer):
    patient = serializers.CharField()
    notes = PatientNoteSerializer(many=True, help_text="In date order.")
    segments = DatedSegmentSerializer(many=True, help_text="In date order.")

"""The API's answers on gold, practice and the control share."""

from typing import Any

from rest_framework import serializers

from annotator.agreement.api import DifferingCutSerializer, DifferingTimeSerializer, MisplacedSerializer
from annotator.workflow.api.work import AnnotationSerializer

Serializer = serializers.Serializer[Any]


def _figure(help_text: str | None = None) -> serializers.FloatField:
    return serializers.FloatField(allow_null=True, help_text=help_text)


def _interval() -> serializers.ListField:
    return serializers.ListField(child=serializers.FloatField(), allow_null=True, help_text="95%: low, high.")


def _job() -> serializers.IntegerField:
    return serializers.IntegerField(source="job.pk", allow_null=True, help_text="It counts what is still missing.")


def _reasons() -> serializers.DictField:
    return serializers.DictField(child=serializers.IntegerField(), help_text="How many, for each reason.")


class ScoreFiguresSerializer(Serializer):
    corrections = _figure("A document's cuts to add or remove, plus its segments to move.")
    boundary_errors = _figure()
    segments_to_move = _figure()
    boundary_precision = _figure("This and the rest are percentages.")
    boundary_recall = _figure()
    boundary_f = _figure()
    clause_accuracy = _figure()
    pair_accuracy = _figure("This and the rest count only where both are cut alike.")
    pair_macro_f = _figure()
    time_recall = _figure()
    time_precision = _figure()


class ScoreSummarySerializer(ScoreFiguresSerializer):
    documents = serializers.IntegerField()
    cut_alike = serializers.IntegerField(help_text="Documents whose order was judged on the gold's own segments.")
    corrections_interval = _interval()


class DocumentScoreSerializer(Serializer):
    document = serializers.IntegerField()
    external_id = serializers.CharField()
    annotation = serializers.IntegerField(allow_null=True)
    gold_source = serializers.CharField(help_text="own, others or unknown: whose work the gold was made from.")
    figures = ScoreFiguresSerializer()


class ScoreSerializer(Serializer):
    kind = serializers.CharField(help_text="annotator, built-in model, chat server or imported proposal")
    name = serializers.CharField()
    overall = ScoreSummarySerializer()
    intervals = serializers.DictField(child=_interval(), help_text="Of the overall figures, by name.")
    gold_sources = serializers.DictField(child=serializers.IntegerField(), help_text="Documents, by `gold_source`.")
    independent = ScoreSummarySerializer(help_text="On the gold that was made from others' work.")
    left_out = _reasons()
    waiting = serializers.IntegerField(help_text="Documents that are not yet counted.")
    by_document = DocumentScoreSerializer(many=True)


class GoldScoresSerializer(Serializer):
    gold_documents = serializers.IntegerField()
    scores = ScoreSerializer(many=True)
    job = _job()


class AgainstGoldSerializer(Serializer):
    figures = ScoreFiguresSerializer()
    corrections_at_start = _figure("Of practice that began from a proposal: what that proposal needed.")
    differing_cuts = DifferingCutSerializer(many=True)
    differing_places = MisplacedSerializer(many=True)
    differing_times = DifferingTimeSerializer(many=True)


class PracticeScoreSerializer(Serializer):
    annotation = AnnotationSerializer()
    figures = ScoreFiguresSerializer(allow_null=True, help_text="Null until it is submitted.")
    corrections_at_start = _figure("What the proposal that it began from needed.")


class TraineeSerializer(Serializer):
    annotator = serializers.CharField()
    due = serializers.IntegerField(help_text="The practice documents to finish before any other.")
    figures = ScoreFiguresSerializer()
    practice = PracticeScoreSerializer(many=True)


class PracticeSerializer(Serializer):
    documents = serializers.ListField(child=serializers.IntegerField(), help_text="Those that are marked, in order.")
    trainees = TraineeSerializer(many=True)


class EstimateSerializer(Serializer):
    value = serializers.FloatField()
    low = serializers.FloatField(help_text="Of the 95% interval.")
    high = serializers.FloatField()


class ControlMeasureSerializer(Serializer):
    with_proposal = EstimateSerializer()
    control = EstimateSerializer()
    difference = EstimateSerializer(help_text="With a proposal, less the control.")


class ArmSerializer(Serializer):
    documents = serializers.IntegerField()
    annotations = serializers.IntegerField()
    mean_words = _figure()
    proposers = serializers.ListField(child=serializers.CharField(), help_text="Those its work is held against.")
    compared = serializers.IntegerField(help_text="Documents that were held against a proposal.")
    closeness = ScoreFiguresSerializer(help_text="The proposal's figures, with the work as the reference.")


class ControlTaskSerializer(Serializer):
    layers = serializers.CharField()
    words = serializers.FloatField(help_text="The length for which the measures are estimated.")
    with_proposal = ArmSerializer()
    control = ArmSerializer()
    active_seconds = ControlMeasureSerializer(allow_null=True)
    edits = ControlMeasureSerializer(allow_null=True)
    corrections_from_proposal = ControlMeasureSerializer(allow_null=True)


class ControlPanelSerializer(Serializer):
    documents = serializers.IntegerField()
    controls = serializers.IntegerField()
    tasks = ControlTaskSerializer(many=True)
    not_randomised = serializers.IntegerField(help_text="Submitted annotations whose arm chance did not decide.")
    left_out = _reasons()
    job = _job()

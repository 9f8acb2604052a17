"""A stored text, and how far its annotation has come."""

import random
from collections.abc import Iterable

from django.db import models

from annotator.models.projects import Project, Proposals, Protocol
from inference import corpus
from inference.graph.times import Date, parse_time
from inference.limits import MAX_ID_CHARACTERS

MAX_PATIENT_CHARACTERS = 255
COUNTERS = ("taken", "submitted", "settled", "has_gold", "begun_as", "cuts_agree")


def draw_percentile() -> int:
    return random.randrange(100)


class Document(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="documents")
    external_id = models.CharField("id", max_length=MAX_ID_CHARACTERS)
    # Drawn once, so that raising a project's share keeps the documents that were already in it. An import
    # balances the second: see corpus.control_share.
    double_draw = models.PositiveSmallIntegerField(default=draw_percentile)
    control_draw = models.PositiveSmallIntegerField(default=draw_percentile)
    uncertainty = models.FloatField(null=True, blank=True)
    # Kept by corpus.progress.recount, so that queues and lists need not read annotations.
    taken = models.PositiveIntegerField(default=0)
    submitted = models.PositiveIntegerField(default=0)
    settled = models.BooleanField(default=False)
    has_gold = models.BooleanField(default=False)
    begun_as = models.CharField(max_length=10, blank=True, help_text="The layers of its first stage, once it has work.")
    cuts_agree = models.BooleanField(default=False, help_text="Its submitted cuts are alike, and not yet gold.")
    # Copied from `meta` by corpus.metadata, and blank where the project names no column. The date is ISO 8601.
    date = models.CharField(max_length=19, blank=True)
    patient = models.CharField(max_length=MAX_PATIENT_CHARACTERS, blank=True)
    # Of the text without its spacing, so that an import can tell that the project has it already.
    wording_hash = models.BigIntegerField(null=True, blank=True, editable=False)
    candidates = models.JSONField(null=True, blank=True)
    meta = models.JSONField(default=dict, blank=True)
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "external_id"], name="one_id_per_project")]
        indexes = [
            models.Index(fields=["project", "wording_hash"], name="known_texts"),
            models.Index(
                fields=["project", "id", *COUNTERS, "double_draw", "uncertainty"],
                name="progress_without_text",
            ),
            models.Index(fields=["project", "patient", "date"], name="notes_of_a_patient"),
        ]

    def __str__(self) -> str:
        return self.external_id

    @property
    def stage(self) -> corpus.Layers:
        """What an annotator who takes this document now is asked to decide.

        A document keeps the protocol under which its work began, so that all its annotators do the same task.
        """
        if self.settled:
            return corpus.Layers.ORDER
        if self.begun_as:
            return corpus.Layers(self.begun_as)
        return corpus.Layers.SEGMENTS if self.project.protocol == Protocol.SEGMENTS_FIRST else corpus.Layers.BOTH

    @property
    def written(self) -> Date | None:
        """The document's own date."""
        date = parse_time(self.date) if self.date else None
        return date if isinstance(date, Date) else None

    @property
    def is_control(self) -> bool:
        return self.project.proposals == Proposals.CONTROL and self.control_draw < self.project.control_share

    @property
    def gets_proposals(self) -> bool:
        return self.project.proposals != Proposals.OFF and not self.is_control

    def to_value(self, labellings: Iterable[corpus.Labelling] = ()) -> corpus.Document:
        candidates = None if self.candidates is None else tuple(self.candidates)
        fields = self.external_id, self.text, self.meta, tuple(labellings), candidates
        return corpus.Document(*fields, date=self.written, patient=self.patient)

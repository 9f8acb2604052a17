"""One person's, or one model's, work on one document."""

from typing import Self

from django.db import models
from django.utils import timezone

from annotator.models.documents import Document
from annotator.models.people import User
from annotator.models.projects import Project
from inference import corpus
from inference.graph.annotation import Annotation as Graph
from inference.graph.draft import Draft


class Kind(models.TextChoices):
    WORK = "work"
    GOLD = "gold"
    PROPOSAL = "proposal"
    PRACTICE = "practice"


# Work that was stopped without its author giving it up, and that exports therefore keep as a draft.
INTERRUPTED = models.Q(status="skipped", snapshot__isnull=False) & (
    models.Q(skip_cause="left") | models.Q(skip_cause="taken-back", reopened=True)
)


class AnnotationQuerySet(models.QuerySet["Annotation"]):
    def finished(self) -> Self:
        """Submitted work and finished adjudications: no proposal, and no practice."""
        return self.filter(status=Annotation.Status.SUBMITTED).exclude(kind__in=[Kind.PROPOSAL, Kind.PRACTICE])

    def unfinished(self) -> Self:
        return self.filter(status__in=Annotation.UNFINISHED)


class Annotation(models.Model):
    class Status(models.TextChoices):
        ASSIGNED = "assigned"
        DRAFT = "draft"
        SUBMITTED = "submitted"
        SKIPPED = "skipped"

    class SkipCause(models.TextChoices):
        """Why work has the status `skipped`."""

        SKIPPED = "skipped", "skipped"
        TAKEN_BACK = "taken-back", "taken back"
        LEFT = "left", "left the project"

    UNFINISHED = (Status.ASSIGNED, Status.DRAFT)

    # The document's project again: reports read many annotations and no texts.
    project = models.ForeignKey(Project, models.CASCADE, related_name="annotations")
    document = models.ForeignKey(Document, models.CASCADE, related_name="annotations")
    annotator = models.ForeignKey(User, models.PROTECT, related_name="annotations")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.WORK)
    status = models.CharField(max_length=10, choices=Status, default=Status.ASSIGNED)
    layers = models.CharField(
        max_length=10, choices=[(layers.value, layers.value) for layers in corpus.Layers], default="both"
    )
    version = models.PositiveIntegerField(default=0)
    active_seconds = models.FloatField(default=0)
    edit_count = models.PositiveIntegerField(default=0)
    assisted = models.BooleanField(null=True, blank=True)
    randomised = models.BooleanField(null=True, blank=True, help_text="The control share’s draw decided `assisted`.")
    model_name = models.TextField(blank=True)
    proposal = models.TextField(blank=True)
    skip_reason = models.TextField(blank=True)
    skip_cause = models.CharField(max_length=10, choices=SkipCause, blank=True)
    reopened = models.BooleanField(default=False, help_text="It has been submitted and then reopened.")
    # Of an adjudication: the work that it compares, as a digest for each annotation's id. See workflow.basis.
    basis = models.JSONField(null=True, blank=True)
    created = models.DateTimeField(default=timezone.now)
    updated = models.DateTimeField(default=timezone.now)
    submitted_at = models.DateTimeField(null=True, blank=True)
    snapshot = models.JSONField(null=True, blank=True)

    objects = AnnotationQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["document", "annotator", "layers", "kind"], name="one_annotation_each"),
            models.UniqueConstraint(fields=["document", "layers"], condition=models.Q(kind="gold"), name="one_gold"),
            models.CheckConstraint(
                condition=models.Q(snapshot__isnull=False) | models.Q(status__in=["assigned", "skipped"]),
                name="begun_work_has_a_snapshot",
            ),
        ]
        indexes = [
            models.Index(
                fields=[
                    "project",
                    "annotator",
                    "kind",
                    "status",
                    "skip_cause",
                    "layers",
                    "assisted",
                    "active_seconds",
                    "edit_count",
                ],
                name="effort_without_snapshots",
            ),
            models.Index(fields=["project", "status", "kind"], name="unfinished_or_skipped"),
        ]

    def __str__(self) -> str:
        return f"{self.annotator} on {self.document}"

    @property
    def status_label(self) -> str:
        if self.kind == Kind.PROPOSAL:
            return "proposal"
        if self.status == self.Status.SKIPPED:
            return "given back" if self.kind == Kind.GOLD else self.get_skip_cause_display() or self.status
        return "reopened" if self.reopened and self.status == self.Status.DRAFT else self.status

    @property
    def draft(self) -> Draft:
        if self.snapshot is None:
            raise ValueError("this annotation has not been begun")
        return Draft.from_snapshot(self.document.text, self.snapshot)

    @property
    def graph(self) -> Graph:
        """The segments and their order, without pins and notes."""
        return self.draft.annotation

    @property
    def origin(self) -> corpus.Origin:
        return corpus.Origin(corpus.Layers(self.layers), self.assisted, self.model_name, self.proposal)

    def to_labelling(self) -> corpus.Labelling:
        if self.kind == Kind.PROPOSAL:
            status = corpus.Status.PROPOSAL
        elif self.status != self.Status.SUBMITTED:
            status = corpus.Status.DRAFT
        else:
            status = corpus.Status.GOLD if self.kind == Kind.GOLD else corpus.Status.SUBMITTED
        draft = self.draft
        return corpus.Labelling(self.annotator.username, draft.annotation, status, self.origin, draft.pins, draft.notes)

    @classmethod
    def from_labelling(cls, document: Document, annotator: User, labelling: corpus.Labelling) -> Self:
        """An unsaved row for imported work."""
        kinds = {corpus.Status.GOLD: Kind.GOLD, corpus.Status.PROPOSAL: Kind.PROPOSAL}
        return cls(
            project_id=document.project_id,
            document=document,
            annotator=annotator,
            kind=kinds.get(labelling.status, Kind.WORK),
            status=cls.Status.DRAFT if labelling.status == corpus.Status.DRAFT else cls.Status.SUBMITTED,
            layers=labelling.origin.layers.value,
            assisted=labelling.origin.assisted,
            model_name=labelling.origin.model,
            proposal=labelling.origin.proposal,
            snapshot=Draft(labelling.annotation, labelling.pins, labelling.notes).to_snapshot(),
        )

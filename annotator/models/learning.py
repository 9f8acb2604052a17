"""A project's own versions of the model, and what they proposed."""

from django.conf import settings
from django.db import models


class TrainedModel(models.Model):
    """One version. Its row outlives its file, so that the name on an annotation never comes to mean another model."""

    class Source(models.TextChoices):
        TRAINED = "trained"
        UPLOADED = "uploaded"

    project = models.ForeignKey("Project", models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    source = models.CharField(max_length=10, choices=Source)
    name = models.CharField(max_length=100, help_text="As its card and the annotations that began from it give it.")
    digest = models.CharField(max_length=64, help_text="SHA-256 of the file.")
    size = models.PositiveIntegerField(help_text="Of the file, in bytes.")
    documents = models.PositiveIntegerField(null=True, blank=True, help_text="Project documents it was trained on.")
    trial = models.JSONField(null=True, blank=True, help_text="Its scores beside those of the model then in use.")
    curve = models.JSONField(default=list, blank=True, help_text="Versions up to this one, scored on one set.")
    took_over = models.BooleanField(default=False)
    removed = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["-number", "project_id"]
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_model_per_number")]

    def __str__(self) -> str:
        return f"version {self.number}"


class ModelFile(models.Model):
    """A version's bytes: in the database so that every machine has them, and apart so that no list loads them."""

    version = models.OneToOneField(TrainedModel, models.CASCADE, primary_key=True, related_name="file")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"file of {self.version}"


class Split(models.Model):
    """Whether a text is for training or held out. It goes by the text, so a copy or a second import goes with it."""

    project = models.ForeignKey("Project", models.CASCADE, related_name="+")
    fingerprint = models.CharField(max_length=64)
    held_out = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "fingerprint"], name="one_side_per_text")]

    def __str__(self) -> str:
        return "held out" if self.held_out else "for training"


class Proposal(models.Model):
    """The latest proposal for a document. It is only a cache: work begins from a copy."""

    document = models.OneToOneField("Document", models.CASCADE, primary_key=True, related_name="cached_proposal")
    model_name = models.CharField(max_length=255)
    snapshot = models.JSONField()

    def __str__(self) -> str:
        return f"proposal by {self.model_name}"


class ProposedOrder(models.Model):
    """The latest proposal for the order of segments that were settled or imported. It is only a cache, too."""

    document = models.OneToOneField("Document", models.CASCADE, primary_key=True, related_name="+")
    model_name = models.CharField(max_length=255)
    snapshot = models.JSONField()

    def __str__(self) -> str:
        return f"order by {self.model_name}"


class ProposalClaim(models.Model):
    """A worker is proposing for this document, or failed while it did."""

    document = models.OneToOneField("Document", models.CASCADE, primary_key=True, related_name="+")
    made = models.DateTimeField()

    def __str__(self) -> str:
        return f"claim of {self.made}"

"""The gold documents that annotators practise on, and the scores that have been counted."""

from django.db import models
from django.utils import timezone


class PracticeDocument(models.Model):
    """A manager's mark on a gold document."""

    document = models.OneToOneField("Document", models.CASCADE, primary_key=True, related_name="practice")
    project = models.ForeignKey("Project", models.CASCADE, related_name="practice_documents")
    marked = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"practice on {self.document}"


class ScoreCounts(models.Model):
    """What one document adds to someone's score. It is only a cache: a row counts while `state` matches the work."""

    document = models.ForeignKey("Document", models.CASCADE, related_name="+", db_index=False)
    subject = models.CharField(max_length=50)
    state = models.CharField(max_length=64)
    counts = models.JSONField(null=True, blank=True)
    left_out = models.TextField(blank=True, help_text="Why there are no counts.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "subject"], name="one_score_per_subject")]

    def __str__(self) -> str:
        return f"counts of {self.subject} on {self.document}"

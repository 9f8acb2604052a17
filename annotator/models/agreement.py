"""What the agreement report keeps, so that it need count only new work."""

from django.db import models


class AgreementCounts(models.Model):
    """One document's share of the report. It is only a cache: a row counts while `state` matches the work."""

    document = models.OneToOneField("Document", models.CASCADE, primary_key=True, related_name="+")
    state = models.CharField(max_length=64)
    counts = models.TextField(help_text="JSON.")

    def __str__(self) -> str:
        return f"agreement counts of {self.document}"

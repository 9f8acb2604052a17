"""The append-only log of an annotation's edits."""

from django.db import models
from django.utils import timezone

from annotator.models.annotations import Annotation
from annotator.models.people import User

MAX_KEY_CHARACTERS = 64


class Edit(models.Model):
    """An operation and the draft that it left. A log opens with a row that has no key and holds the starting point."""

    annotation = models.ForeignKey(Annotation, models.CASCADE, related_name="edits", db_index=False)
    # The sender's own id for the edit, by which a repeat is known.
    key = models.CharField(max_length=MAX_KEY_CHARACTERS, blank=True)
    version = models.PositiveIntegerField()
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    # The versions that undo and redo would bring back. Following them walks the two stacks.
    undo_to = models.PositiveIntegerField(null=True, blank=True)
    redo_to = models.PositiveIntegerField(null=True, blank=True)
    operation = models.JSONField()
    snapshot = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["annotation", "key"], name="each_edit_once"),
            models.UniqueConstraint(fields=["annotation", "version"], name="one_edit_per_version"),
        ]

    def __str__(self) -> str:
        return f"{self.operation['type']}, version {self.version}"

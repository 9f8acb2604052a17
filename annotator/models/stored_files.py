"""Files on their way in or out. They are kept in the database, where every web process and worker can reach them."""

from django.db import models
from django.utils import timezone

from annotator.models.jobs import Job
from annotator.models.projects import Project


class StoredFiles(models.Model):
    """Files laid end to end, in chunks small enough to write without holding up anyone's edit."""

    class Purpose(models.TextChoices):
        UPLOAD = "upload", "Waits for a manager to confirm its import"
        DOWNLOAD = "download", "An export that a job has made"

    purpose = models.CharField(max_length=10, choices=Purpose)
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    files = models.JSONField(default=list, help_text="The name and size of each.")
    created = models.DateTimeField(default=timezone.now, db_index=True)
    # Of an upload only; but a download's `options` list its documents, for the access log.
    large = models.BooleanField(default=False, help_text="Read by a job, not while a request waits.")
    options = models.JSONField(default=dict)
    preview = models.JSONField(null=True, blank=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        db_table = "annotator_parcel"

    def __str__(self) -> str:
        """The names of its files. A folder counts as one."""
        first, *others = dict.fromkeys(file["name"].partition("/")[0] for file in self.files) or ["nothing"]
        return f"{first} and {len(others):,} more" if others else str(first)

    @property
    def size(self) -> int:
        return sum(file["size"] for file in self.files)


class Chunk(models.Model):
    stored = models.ForeignKey(StoredFiles, models.CASCADE, related_name="chunks", db_column="parcel_id")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Part of {self.stored}"

"""The project lock."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from annotator.models import Project


@contextmanager
def project_lock(project: Project) -> Iterator[None]:
    """Assignments in a project change one request at a time, so that no document is overfilled or miscounted."""
    with transaction.atomic():
        project.lock()
        yield

"""The locks under which a study changes. They are always taken in this order: project, document, annotation.

On SQLite a write transaction is the only lock there is, and these only read the rows afresh.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from annotator.models import Annotation, Document, Project
from annotator.models.documents import COUNTERS

_CHANGEABLE = [
    "annotator_id",
    "status",
    "layers",
    "version",
    "snapshot",
    "edit_count",
    "skip_cause",
    "reopened",
    "basis",
]


@contextmanager
def project_lock(project: Project) -> Iterator[None]:
    """A project's assignments, members, settings and models change one request at a time."""
    with transaction.atomic():
        project.lock()
        yield


@contextmanager
def document_lock(document: Document) -> Iterator[None]:
    """The project lock, with the document's counters as they now are."""
    with project_lock(document.project):
        document.refresh_from_db(fields=COUNTERS, from_queryset=Document.objects.select_for_update(no_key=True))
        yield


@contextmanager
def annotation_lock(annotation: Annotation) -> Iterator[None]:
    """The document's lock, with the annotation as it now is and no edit coming in between."""
    annotation.project = annotation.document.project
    with document_lock(annotation.document):
        annotation.refresh_from_db(fields=_CHANGEABLE, from_queryset=Annotation.objects.select_for_update())
        yield
